"""`guts simulate`"""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from games import InputError, Rules
from games.money import dollars
from solver.bots.playing import USUAL_MAX_HANDS
from solver.bots.simulation import USUAL_EVENING, Simulation, simulate
from solver.bots.statistics import Tally
from solver.charts.text import paragraphs, table
from solver.charts.words import rules_line
from solver.cli.options import Output, RuleFlags, words
from solver.cli.results import choose_format, emit
from solver.cli.seating import (
    Against,
    Bots,
    Games,
    Jobs,
    MaxHands,
    Seed,
    cut_short_line,
    unconverged_lines,
)
from solver.files import FORMAT, json_text, rules_keys

MAX_CAPS = 8
LONGEST_NAME = 30  # of a bot, in a table
_SHARES = {0.5: "half the time", 0.9: "9 times in 10", 0.99: "99 times in 100"}


def command(
    flags: RuleFlags,
    caps: Annotated[
        str | None,
        Option(metavar="LIST", help="Caps to compare, as in 1,3,none.  [default: its own, none]"),
    ] = None,
    evening: Annotated[int, Option(metavar="N", help="Games in an evening.")] = USUAL_EVENING,
    bots: Bots = None,
    against: Against = "equilibrium",
    games: Games = None,
    seed: Seed = 0,
    max_hands: MaxHands = USUAL_MAX_HANDS,
    jobs: Jobs = 1,
    form: Annotated[str | None, Option("--format", metavar="table|json|png|svg|pdf")] = None,
    output: Output = None,
) -> None:
    """How long a game lasts, how big the pot gets, and how much to bring."""
    form, rules = choose_format(form, output, ("table", "json", "png", "svg", "pdf")), flags.rules()
    # A file plays only by the rules that it was made for.
    own_cap_only = any(".json" in bot.lower() for bot in [*(bots or ()), against])
    results = {
        _cap_label(each): simulate(
            each,
            bots or (),
            against=against,
            games=games,
            evening=evening,
            seed=seed,
            pot=flags.dollars(),
            max_hands=max_hands,
            jobs=jobs,
        )
        for each in ([rules] if own_cap_only and caps is None else _tables(rules, caps))
    }
    if form == "json":
        records = [_record(each) for each in results.values()]
        emit(json_text({"format": FORMAT, "kind": "simulation", "tables": records}), output)
    elif form == "table":
        emit(_text(results), output)
    else:
        from solver.bots.plots import plot

        emit(plot(results, _heading(results), form), output)


def _tables(rules: Rules, caps: str | None) -> list[Rules]:
    if caps is None:
        return [rules, rules.replace(cap=None)] if getattr(rules, "cap", None) else [rules]
    if not 1 <= len(words(caps)) <= MAX_CAPS:
        raise InputError(f"--caps takes 1 to {MAX_CAPS} caps, as in 1,3,none, not {caps!r}")
    return list(dict.fromkeys(rules.replace(cap=cap) for cap in words(caps)))


def _cap_label(rules: Rules) -> str:
    cap = getattr(rules, "cap", None)
    return "no cap" if cap is None else f"{dollars(cap, short=True)} cap"


def _heading(results: dict[str, Simulation]) -> str:
    first = next(iter(results.values()))
    players = ", ".join(f"{first.bots.count(bot)} x {bot}" for bot in dict.fromkeys(first.bots))
    games = " and ".join(dict.fromkeys(f"{each.games:,}" for each in results.values()))
    played = f"Sampled from {games} games{' a cap' * (len(results) > 1)}, seed {first.seed}."
    return paragraphs([rules_line(first.rules, ["cap"]), f"{played} Players: {players}."])


def _text(results: dict[str, Simulation]) -> str:
    tables = list(results.values())
    means = (f"{t.mean_hands:.2f} ± {t.mean_hands_interval[1] - t.mean_hands:.2f}" for t in tables)
    rows = [
        ["", *results],
        *_rows("Hands in a game", [t.hands for t in tables], "{:.0f}".format),
        ["  mean", *means],
        *_rows("Biggest pot of a game", [t.biggest_pot for t in tables], dollars),
    ]
    for kind in zip(*(t.evenings for t in tables), strict=True):
        whose = f": {kind[0].bot[:LONGEST_NAME]}" if len(tables[0].evenings) > 1 else ""
        title = f"To bring for {tables[0].evening} games{whose}"
        rows += _rows(title, [each.bring for each in kind], dollars)
    endings = [
        f"With {label}: " * (len(tables) > 1 and any(each.cut_short for each in tables))
        + cut_short_line(t.cut_short, t.games, t.max_hands)
        for label, t in results.items()
    ]
    endings += [line for t in tables for line in unconverged_lines(t.accuracy)]
    figures = table(rows, right=range(1, len(rows[0])))
    return "\n\n".join([_heading(results), figures, paragraphs(dict.fromkeys(endings))])


def _rows(title: str, tallies: list[Tally], write: Callable[[float], str]) -> list[list[str]]:
    return [
        [title, *[""] * len(tallies)],
        *(
            [f"  {often}, at most", *(write(tally.quantile(share)) for tally in tallies)]
            for share, often in _SHARES.items()
        ),
        ["  the most seen", *(write(tally.largest) for tally in tallies)],
    ]


def _record(simulation: Simulation) -> dict[str, Any]:
    evenings = [_with_quantiles(vars(each)) for each in simulation.evenings]
    more = {"bring": simulation.bring, "evenings": evenings}
    return _with_quantiles(vars(simulation) | rules_keys(simulation.rules) | more)


def _with_quantiles(record: dict[str, Any]) -> dict[str, Any]:
    return {key: _quantiles(v) if isinstance(v, Tally) else v for key, v in record.items()}


def _quantiles(tally: Tally) -> dict[str, Any]:
    quantiles = [
        {"share": s, "value": tally.quantile(s), "interval": tally.quantile_interval(s)}
        for s in _SHARES
    ]
    return {"quantiles": quantiles, "largest": tally.largest}
