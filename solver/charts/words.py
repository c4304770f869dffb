"""The sentences that every kind of output shares."""

import json
from collections.abc import Collection

from games.drop import DropRules
from games.loading import changed_rules
from games.money import dollars
from games.rules import Rules
from solver.chart import Chart
from solver.solution import Accuracy, Solution

ROUNDING = 1e-12  # smaller errors have digits that differ from machine to machine


def rules_line(rules: Rules, varies: Collection[str] = ()) -> str:
    """The game and every rule that differs from its usual ones, bar those that vary."""
    return f"{rules.name}: {rules_list(rules, varies)}"


def rules_list(rules: Rules, varies: Collection[str] = ()) -> str:
    said = {"seats": f"{rules.seats} seats"}
    if isinstance(rules, DropRules):
        said["weenie"] = f"weenie {on_or_off(rules.weenie)}"
        said["cap"] = "no cap" if rules.cap is None else f"{dollars(rules.cap, short=True)} cap"
    said["ante"] = f"{dollars(rules.ante, short=True)} {'ante' if rules.first_pot else 'a life'}"
    for key, value in changed_rules(rules).items():
        if key == "name":
            said = {"game": f"based on {rules.game}"} | said
        else:
            said.setdefault(key, f"{key} = {toml_value(value)}")
    return ", ".join(text for key, text in said.items() if key not in varies)


def on_or_off(setting: bool) -> str:
    return "on" if setting else "off"


def toml_value(value: object) -> str:
    return json.dumps("none" if value is None else value, ensure_ascii=False)


def chart_subject(chart: Chart) -> str:
    return chart.title + (f", by {chart.column_heading.lower()}" if chart.column_heading else "")


def state_line(solution: Solution) -> str:
    """The pot, and the legs or lives if the game has them."""
    return ", ".join(filter(None, (f"Pot {dollars(solution.pot)}", score_text(solution))))


def score_text(solution: Solution) -> str:
    kind = "lives" if getattr(solution.rules, "lives", 0) else "legs"
    return f"{kind} {','.join(map(str, solution.score))}" if solution.score else ""


def accuracy_line(accuracy: Accuracy) -> str:
    bound, small = accuracy.method == "lower-bound", 0 < accuracy.exploitability < 1e-3
    how = "a lower bound, from a trained reply" if bound else str(accuracy.method)
    if accuracy.interval:
        low, high = (_share(end, small) for end in accuracy.interval)
        how += f"; 95% interval {low} to {high}"
    amount = _share(accuracy.exploitability, small)
    if bound:
        amount = f"at least {amount}"
    elif accuracy.exploitability < ROUNDING:
        amount = f"under {ROUNDING}"
    line = f"Exploitability: {amount} of the pot ({how})."
    missed = f" NOT CONVERGED: the target is {_share(accuracy.target, small)}."
    return line + missed if accuracy.missed else line


def seat_lines(solution: Solution) -> list[str]:
    """What each seat is worth, and where the pot is heading."""
    worth = [money(value) for value in solution.seat_values]
    if len(set(worth)) == 1:
        lines = [f"Each seat is worth {worth[0]}."]
    else:
        lines = [f"Worth of each seat, from seat 0 to the dealer: {', '.join(worth)}."]
    lines += chance_lines(solution)
    if solution.pot_growth is not None:
        lines.append(f"The next pot is {solution.pot_growth:.3f} times this one, on average.")
    return lines


def chance_lines(solution: Solution) -> list[str]:
    """Each seat's chance of winning, where the game has one winner."""
    chances = [f"{chance:.1%}" for chance in solution.details.get("win_chances", ())]
    return [f"Chance of winning, from seat 0 on: {', '.join(chances)}."] if chances else []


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


def _share(share: float, small: bool) -> str:
    return "0" if not share else f"{share:.1e}" if small or share > 0.99 else f"{100 * share:.2g}%"
