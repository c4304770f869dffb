"""What `guts simulate` says of nights: your own, and everyone's at each of some stakes."""

from collections.abc import Callable, Mapping, Sequence

from games.money import dollars
from solver.charts.text import table, wrap
from solver.cli.seating import short_name
from solver.matches.night import RISK, Night, chance_text
from solver.matches.simulation import Simulation, my_night
from solver.matches.statistics import Estimate

_WAYS = {"best reply": "the best reply", "cautious reply": "with caution", "me": "as you have been"}


def night_line(simulation: Simulation) -> str:
    first, *others = simulation.bots
    playing, against = _WAYS.get(first) or short_name(first), ", ".join(map(short_name, others))
    return f"Your night of {simulation.evening:,} games, playing {playing}, against {against}."


def night_names(simulation: Simulation) -> list[str]:
    first, *others = simulation.nights
    own = "you" if len(first.players) == 1 else short_name(first.bot)
    return [own, *(short_name(each.bot) for each in others)]


def own_night(simulation: Simulation) -> list[str]:
    night = my_night(simulation)
    low, high = (dollars(night.won.quantile(share)) for share in (0.1, 0.9))
    advice = (
        f"Bring {dollars(night.bring)}: it lasts {1 - RISK:.0%} of nights. "
        f"8 nights in 10 end between {low} and {high}."
    )
    return [_figures(night), wrap(advice), _everyone(simulation, "Everyone's night")]


def compared_nights(results: Mapping[str, Simulation]) -> list[str]:
    return [*(_everyone(each, label) for label, each in results.items()), wrap(verdict(results))]


def verdict(results: Mapping[str, Simulation]) -> str:
    """Which of the labelled stakes suit everyone."""
    if (purse := next(iter(results.values())).purse) is None:
        needed = (
            f"{dollars(max(night.bring for night in each.nights))} with {label}"
            for label, each in results.items()
        )
        return f"So that it lasts each of you {1 - RISK:.0%} of nights, bring {'; '.join(needed)}."
    safe, close = (
        "; ".join(label for label, each in results.items() if each.safe is answer)
        for answer in (True, None)
    )
    unsure = f" Too close to call: {close}." if close else ""
    return (
        f"Stakes that keep everyone's chance of losing {dollars(purse, short=True)} under "
        f"{RISK:.0%}: {safe or 'none of these'}.{unsure}"
    )


def night_notes(simulations: Sequence[Simulation]) -> list[str]:
    first = simulations[0]
    counts = " and ".join(dict.fromkeys(f"{s.games // s.evening:,}" for s in simulations))
    leaves = " A player who loses all that they brought is taken to stop there."
    return [
        f"A bad night is the worst 1 in {1 / RISK:.0f}, and what to bring lasts all the others."
        + leaves * (first.purse is not None),
        f"Sampled from {counts} nights, seed {first.seed}. The intervals are the sample's (95%), "
        "and take everyone to play just as described.",
    ]


def _everyone(simulation: Simulation, title: str) -> str:
    purse = simulation.purse
    loses = [] if purse is None else [f"loses all {dollars(purse, short=True)}"]
    rows = [["", "expected", "", "bad night", "to bring", *loses]]
    for name, night in zip(night_names(simulation), simulation.nights, strict=True):
        margin = f"± {night.win.margin:.2f}"
        broke = [chance_text(night.broke.value)] if night.broke else []
        money = map(dollars, (night.bad, night.bring))
        rows.append([name, dollars(night.win.value), margin, *money, *broke])
    length = (
        f"{title}: a game lasts {simulation.hands.mean().value:.1f} hands on average, and "
        f"9 in 10 end within {simulation.hands.quantile(0.9):.0f}."
    )
    return f"{wrap(length)}\n{table(rows, right=(1, 3, 4, 5))}"


def _figures(night: Night) -> str:
    def row(title: str, figure: Estimate, write: Callable[[float], str]) -> list[str]:
        return [title, write(figure.value), " to ".join(map(write, figure.interval))]

    rows = [
        ["", "", "95% interval"],
        row("Expected win", night.win, dollars),
        row("Chance of finishing ahead", night.ahead, chance_text),
    ]
    if night.purse and night.broke:
        title = f"Chance of losing all {dollars(night.purse, short=True)}"
        rows.append(row(title, night.broke, chance_text))
    return table(rows, right=(1,))
