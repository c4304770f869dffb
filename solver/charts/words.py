"""The sentences that every kind of output shares."""

import json
from collections.abc import Collection, Sequence

import numpy as np

from games.loading import headline
from games.money import dollars
from games.rules import Rules
from solver.results.chart import Chart
from solver.results.solution import Accuracy, Solution, Spot

ROUNDING = 1e-9  # of the pot: a smaller gain is the arithmetic's, and differs by machine
LEAST_SHOWN = 1e-6
FAIR = 1e-3  # of the pot: seats that are closer than this are as good as each other


def rules_line(rules: Rules, varies: Collection[str] = ()) -> str:
    """The game and every rule that differs from its usual ones, bar those that vary."""
    return f"{rules.name}: {rules_list(rules, varies)}"


def rules_list(rules: Rules, varies: Collection[str] = ()) -> str:
    return ", ".join(text for key, text in headline(rules).items() if key not in varies)


def varying_rules(tables: Sequence[Rules]) -> tuple[str, ...]:
    dumps = [rules.model_dump() for rules in tables]
    return tuple(key for key in dumps[0] if any(dump[key] != dumps[0][key] for dump in dumps))


def weenie_title(rules: Rules, varies: Collection[str]) -> str:
    """Names a panel, where a chart has the rule both ways."""
    return rules.phrase("weenie").replace(" ", " rule ") if "weenie" in varies else ""


def toml_value(value: object) -> str:
    return json.dumps("none" if value is None else value, ensure_ascii=False)


def chart_subject(chart: Chart) -> str:
    return chart.title + (f", by {chart.column_heading.lower()}" if chart.column_heading else "")


def state_line(solution: Solution) -> str:
    """The pot, and the legs or lives if the game has them."""
    turned = f"{solution.details['turned']} turned" if "turned" in solution.details else ""
    return ", ".join(filter(None, (f"Pot {dollars(solution.pot)}", score_text(solution), turned)))


def score_text(solution: Solution) -> str:
    kind = "lives" if getattr(solution.rules, "lives", 0) else "legs"
    return f"{kind} {','.join(map(str, solution.score))}" if solution.score else ""


def ordinal(seat: int) -> str:
    """A seat as players count: seat 0 is "1st"."""
    place = seat + 1
    ending = "th" if place in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"


def seat_name(seat: int, seats: int | None = None) -> str:
    """Such as "3rd to declare". Given how many `seats` are in play, it also marks the dealer."""
    return f"{ordinal(seat)} to declare{' (dealer)' * (seat + 1 == seats)}"


def turn_name(seat: int, seats: int) -> str:
    """A seat as briefly as a card needs it."""
    return "dealer" if seat == seats - 1 else ordinal(seat)


def spot_name(spot: Spot) -> str:
    """Such as "3rd to declare, after out, in"; empty for the one spot of a plain drop."""
    parts = [] if spot.seat is None else [seat_name(spot.seat)]
    if spot.seat is not None and len(spot.before) > spot.seat:
        parts.append("asked again")
    if spot.before:
        parts.append(f"after {', '.join(spot.before)}")
    return capital(", ".join(filter(None, [*parts, spot.situation])))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def share_text(share: float) -> str:
    """A share of the pot as a percentage with two figures, and never in powers of ten."""
    if 0 < share < LEAST_SHOWN:
        return f"under {share_text(LEAST_SHOWN)}"
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"


def interval_text(accuracy: Accuracy) -> str:
    ends = " to ".join(map(share_text, accuracy.interval or ()))
    return ends and f"95% interval {ends}"


def accuracy_line(accuracy: Accuracy) -> str:
    """How well a result is solved, for a reader who has never met the word exploitability."""
    gain, interval = share_text(accuracy.exploitability), interval_text(accuracy)
    if accuracy.method == "lower-bound" and not interval:
        line = f"By the solver's own estimate, other play gains {gain} of the pot (a lower bound)."
    elif accuracy.method == "lower-bound":
        line = (
            f"A player built to beat the full strategy gained {gain} of the pot, and a better "
            f"one may gain more (a lower bound; {interval})."
        )
        if accuracy.upper_bound is not None:
            line += f" None gains over {share_text(accuracy.upper_bound)}."
    elif accuracy.method == "exact" and accuracy.exploitability < ROUNDING:
        line = "Solved exactly: no other play beats the full strategy."
    else:
        how = "; ".join(filter(None, (accuracy.method, interval)))
        line = f"The best play against the full strategy gains {gain} of the pot ({how})."
    missed = f" NOT CONVERGED: the target is {share_text(accuracy.target)}."
    return line + missed if accuracy.missed else line


def fairness_line(solution: Solution) -> str:
    """Which seat is best and worst, and by how much."""
    chances = solution.details.get("win_chances") or [1] * solution.rules.seats
    values = np.compress(chances, solution.seat_values)  # of those who are still in the game
    gap, pot, seats = np.ptp(values), solution.pot, len(values)
    if gap < FAIR * (pot or solution.rules.ante):
        return "Every seat is as good as any other."
    best, worst = (seat_name(int(seat), seats) for seat in (values.argmax(), values.argmin()))
    share = f", or {share_text(gap / pot)} of the {dollars(pot)} pot" if pot else ""
    if margin := 2 * max(solution.details.get("seat_value_margins", [0])):  # from sampled games
        share += f", give or take {money(margin)}"
    among = "At this score" if len(set(solution.score)) > 1 else f"Of {seats} seats"
    return f"{among}, {best} is the best and {worst} the worst, by {money(gap)}{share}."


def solution_notes(solution: Solution) -> list[str]:
    """What each seat is worth, where the pot is heading, and how well it is all solved."""
    worth = [money(value) for value in solution.seat_values]
    lines = [f"Worth of each seat, from first to declare to dealer: {', '.join(worth)}."]
    if len(set(worth)) == 1:
        lines = [f"Each seat is worth {worth[0]}."]
    if chances := [f"{chance:.1%}" for chance in solution.details.get("win_chances", ())]:
        lines.append(f"Chance of winning, in order of play: {', '.join(chances)}.")
    if solution.pot_growth is not None:
        lines.append(f"The next pot is {solution.pot_growth:.3f} times this one, on average.")
    if "turned" in solution.details:
        lines.append("What is said of the seats and the next pot is from before a card is turned.")
    return [*lines, *solution.notes, accuracy_line(solution.accuracy)]


def money(amount: float) -> str:
    """Dollars, with a tenth of a cent where the amount is under a dollar and needs it."""
    fine = f"{abs(amount):.3f}"
    if abs(amount) >= 1 or fine.endswith("0"):
        return dollars(amount)
    return f"{'-' if amount < 0 else ''}${fine}"


def signed(amount: float) -> str:
    """Dollars in five characters, with as many decimals as fit."""
    if abs(amount) < 0.0005:
        return "0.00"
    if abs(amount) < 0.005:
        return f"{amount:+.3f}".replace("0.", ".")
    for scale, unit in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "B")):
        for decimals in (2, 1, 0):
            if len(text := f"{amount / scale:+.{decimals}f}{unit}") <= 5:
                return text
    return f"{amount:+.0e}"
