"""`guts simulate`"""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from typer import Option

from games import InputError, Rules
from games.money import dollars, parse_dollars, stake
from solver.charts.text import paragraphs, table
from solver.charts.words import rules_line
from solver.cli.night import SHARES, night_report, simulation_keys
from solver.cli.options import Output, TableFlags, words
from solver.cli.results import choose_format, emit
from solver.cli.seating import (
    Against,
    Bots,
    Games,
    Jobs,
    MaxHands,
    Seed,
    cut_short_line,
    lineup,
    short_name,
    unconverged_lines,
)
from solver.files import FORMAT, json_text
from solver.matches.games import USUAL_MAX_HANDS, check_terms
from solver.matches.simulation import USUAL_EVENING, Simulation, simulate
from solver.matches.statistics import Tally

MAX_CAPS = 8


def command(
    flags: TableFlags,
    caps: Annotated[
        str | None,
        Option(metavar="LIST", help="Caps to compare, as in 1,3,none.  [default: its own, none]"),
    ] = None,
    evening: Annotated[int, Option(metavar="N", help="Games in an evening.")] = USUAL_EVENING,
    bring: Annotated[
        str | None,
        Option(metavar="DOLLARS", help="What you bring: gives the chance of losing it all."),
    ] = None,
    bots: Bots = None,
    against: Against = "equilibrium",
    games: Games = None,
    seed: Seed = 0,
    max_hands: MaxHands = USUAL_MAX_HANDS,
    jobs: Jobs = 1,
    form: Annotated[str | None, Option("--format", metavar="table|json|png|svg|pdf")] = None,
    output: Output = None,
) -> None:
    """How long a game lasts, how big the pot gets, and how much to bring.

    With --table or --bring, your own night instead: the expected win, the chance of finishing
    ahead, and what to bring. You are the first player.
    """
    form, rules = choose_format(form, output, ("table", "json", "png", "svg", "pdf")), flags.rules()
    purse = None if bring is None else parse_dollars(bring, "--bring")
    own_night = flags.home is not None or purse is not None
    if own_night and caps is not None:
        raise InputError("your night is at one table: give --cap, not --caps")
    check_terms(rules, games, seed, flags.dollars(), max_hands, jobs)
    players, reads = lineup(flags, bots, against)
    play = partial(
        simulate,
        bots=players,
        against=against,
        games=games,
        evening=evening,
        purse=purse,
        seed=seed,
        pot=flags.dollars(),
        max_hands=max_hands,
        jobs=jobs,
    )
    if own_night:
        emit(night_report(play(rules), reads, form), output)
        return
    # A file plays only by the rules that it was made for.
    own_cap_only = any(".json" in bot.lower() for bot in [*(bots or ()), against])
    tables = [rules] if own_cap_only and caps is None else _tables(rules, caps)
    emit(_report({_cap_label(each): play(each) for each in tables}, reads, form), output)


def _report(results: dict[str, Simulation], reads: list[str], form: str) -> str | bytes:
    if form == "json":
        records = [simulation_keys(each) for each in results.values()]
        return json_text({"format": FORMAT, "kind": "simulation", "tables": records})
    if form == "table":
        return _text(results, reads)
    from solver.matches.plots import plot

    return plot(results, _heading(results, []), form)


def _tables(rules: Rules, caps: str | None) -> list[Rules]:
    if caps is None:
        return [rules, rules.replace(cap=None)] if getattr(rules, "cap", None) else [rules]
    if not 1 <= len(words(caps)) <= MAX_CAPS:
        raise InputError(f"--caps takes 1 to {MAX_CAPS} caps, as in 1,3,none, not {caps!r}")
    return list(dict.fromkeys(rules.replace(cap=cap) for cap in words(caps)))


def _cap_label(rules: Rules) -> str:
    cap = getattr(rules, "cap", None)
    return "no cap" if cap is None else f"{stake(cap, short=True)} cap"


def _heading(results: dict[str, Simulation], reads: list[str]) -> str:
    first = next(iter(results.values()))
    players = ", ".join(
        f"{first.bots.count(bot)} x {short_name(bot)}" for bot in dict.fromkeys(first.bots)
    )
    games = " and ".join(dict.fromkeys(f"{each.games:,}" for each in results.values()))
    played = f"Sampled from {games} games{' a cap' * (len(results) > 1)}, seed {first.seed}."
    return paragraphs([rules_line(first.rules, ["cap"]), f"{played} Players: {players}.", *reads])


def _text(results: dict[str, Simulation], reads: list[str]) -> str:
    tables = list(results.values())
    means = (f"{t.mean_hands:.2f} ± {t.mean_hands_interval[1] - t.mean_hands:.2f}" for t in tables)
    rows = [
        ["", *results],
        *_rows("Hands in a game", [t.hands for t in tables], "{:.0f}".format),
        ["  mean", *means],
        *_rows("Biggest pot of a game", [t.biggest_pot for t in tables], dollars),
    ]
    for kind in zip(*(t.evenings for t in tables), strict=True):
        whose = f": {short_name(kind[0].bot)}" if len(tables[0].evenings) > 1 else ""
        title = f"To bring for {tables[0].evening} games{whose}"
        rows += _rows(title, [each.bring for each in kind], dollars)
    endings = [
        f"With {label}: " * (len(tables) > 1 and any(each.cut_short for each in tables))
        + cut_short_line(t.cut_short, t.games, t.max_hands)
        for label, t in results.items()
    ]
    endings += [line for t in tables for line in unconverged_lines(t.accuracy)]
    figures = table(rows, right=range(1, len(rows[0])))
    return "\n\n".join([_heading(results, reads), figures, paragraphs(dict.fromkeys(endings))])


def _rows(title: str, tallies: list[Tally], write: Callable[[float], str]) -> list[list[str]]:
    return [
        [title, *[""] * len(tallies)],
        *(
            [f"  {often}, at most", *(write(tally.quantile(share)) for tally in tallies)]
            for share, often in SHARES.items()
        ),
        ["  the most seen", *(write(tally.largest) for tally in tallies)],
    ]
