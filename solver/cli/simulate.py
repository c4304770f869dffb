"""`guts simulate`"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Annotated, Any

from typer import Option

from games import InputError, Rules
from games.money import dollars, parse_dollars, stake
from solver.charts.text import paragraphs, table
from solver.charts.words import rules_line
from solver.cli import night
from solver.cli.options import Output, TableFlags, format_option, words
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
from solver.files import FORMAT, json_text, rules_keys
from solver.matches.games import USUAL_MAX_HANDS, check_terms
from solver.matches.night import is_safe, my_night, nights
from solver.matches.simulation import USUAL_EVENING, Simulation, simulate
from solver.matches.statistics import Tally

FORMATS = ("table", "json", "png", "svg", "pdf")
MAX_STAKES = 8
SHARES = {0.5: "half the time", 0.9: "9 times in 10", 0.99: "99 times in 100"}
LOOSER = "These figures are for those players only. Looser players lose far more: use --table."

Results = dict[str, Simulation]  # by the stakes, in words


def command(
    flags: TableFlags,
    caps: Annotated[
        str | None,
        Option(metavar="LIST", help="Caps to compare, as in 1,3,none.  [default: its own, none]"),
    ] = None,
    antes: Annotated[
        str | None, Option(metavar="LIST", help="Antes to compare, as in 0.10,0.25.")
    ] = None,
    evening: Annotated[int, Option(metavar="N", help="Games in an evening.")] = USUAL_EVENING,
    bring: Annotated[
        str | None,
        Option(metavar="DOLLARS", help="What each brings: gives the chance of losing it all."),
    ] = None,
    bots: Bots = None,
    against: Against = "equilibrium",
    games: Games = None,
    seed: Seed = 0,
    max_hands: MaxHands = USUAL_MAX_HANDS,
    jobs: Jobs = 1,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """How long a game lasts, how big the pot gets, and how much to bring.

    With --table or --bring, each player's night instead: the expected result, a bad night, and
    what to bring. You are the first player. --caps and --antes then say which stakes suit all.
    """
    form = choose_format(form, output, FORMATS)
    purse = None if bring is None else parse_dollars(bring, "--bring")
    by_night, tables = bool(flags.home or purse or flags.bankroll), _stakes(flags, caps, antes)
    # A file plays only by the rules that it was made for.
    from_file = any(".json" in bot.lower() for bot in [*(bots or ()), against])
    if not (by_night or from_file or caps or antes):
        with suppress(InputError):  # not every game can do without its cap
            tables.setdefault(flags.rules().replace(cap=None), flags)
    results, reads = Results(), dict[Rules, list[str]]()
    for rules, each in tables.items():
        pot = check_terms(rules, games, seed, flags.dollars(), max_hands, jobs)
        players, reads[rules] = lineup(each, bots, against)
        results[_label(rules, antes is not None)] = simulate(
            rules,
            players,
            against=against,
            games=games,
            evening=evening,
            purse=purse,
            seed=seed,
            pot=pot,
            max_hands=max_hands,
            jobs=jobs,
        )
    said = [line for line in reads[rules] if all(line in other for other in reads.values())]
    varied = ["cap"] * bool(caps or not by_night) + ["ante"] * bool(antes)
    heading = [rules_line(flags.rules(), varied), *[LOOSER] * (flags.home is None)]
    if form == "json":
        emit(_json(results, by_night), output)
    elif by_night:
        emit(_nights(results, heading, said, bool(varied), form), output)
    else:
        emit(_games(results, heading, said, form), output)


def _stakes(flags: TableFlags, caps: str | None, antes: str | None) -> dict[Rules, TableFlags]:
    """Each cap with each ante."""
    every_cap = [flags.cap] if caps is None else words(caps)
    every_ante = [flags.ante] if antes is None else words(antes)
    if not 1 <= len(every_cap) * len(every_ante) <= MAX_STAKES:
        raise InputError(
            f"compare 1 to {MAX_STAKES} stakes in all, as in --caps 1,3,none --antes 0.10,0.25"
        )
    tables = [replace(flags, cap=cap, ante=ante) for cap, ante in product(every_cap, every_ante)]
    return {each.rules(): each for each in tables}


def _label(rules: Rules, with_ante: bool) -> str:
    cap = getattr(rules, "cap", None)
    label = "no cap" if cap is None else f"{stake(cap, short=True)} cap"
    return f"{label}, {stake(rules.ante)} ante" if with_ante else label


def _nights(
    results: Results, heading: list[str], reads: list[str], compared: bool, form: str
) -> str | bytes:
    first = next(iter(results.values()))
    heading.insert(1, night.night_line(first))
    if form == "table":
        parts = night.compared_nights(results) if compared else night.own_night(first)
        notes = [*reads, *night.night_notes(list(results.values())), *_endings(results)]
        return "\n\n".join([paragraphs(heading), *parts, paragraphs(notes)])
    from solver.matches.plots import plot_night, plot_stakes

    if not compared:
        return plot_night(my_night(first), paragraphs(heading), form)
    title = paragraphs([*heading, night.verdict(results)])
    return plot_stakes(results, night.night_names(first), title, form)


def _games(results: Results, heading: list[str], reads: list[str], form: str) -> str | bytes:
    tables = list(results.values())
    first, each = tables[0], " for each" * (len(tables) > 1)
    players = (f"{len(kind.players)} x {short_name(kind.bot)}" for kind in first.evenings)
    games = " and ".join(dict.fromkeys(f"{t.games:,}" for t in tables))
    sampled = f"Sampled from {games} games{each}, seed {first.seed}. Players: {', '.join(players)}."
    heading.insert(1, sampled)
    if form != "table":
        from solver.matches.plots import plot_games

        return plot_games(results, paragraphs(heading), form)
    means = (f"{t.mean_hands:.2f} ± {t.mean_hands_interval[1] - t.mean_hands:.2f}" for t in tables)
    rows = [
        *(["", *labels] for labels in zip(*(label.split(", ") for label in results), strict=True)),
        *_rows("Hands in a game", [t.hands for t in tables], "{:.0f}".format),
        ["  mean", *means],
        *_rows("Biggest pot of a game", [t.biggest_pot for t in tables], dollars),
    ]
    for kind in zip(*(t.evenings for t in tables), strict=True):
        whose = f": {short_name(kind[0].bot)}" if len(first.evenings) > 1 else ""
        rows += _rows(
            f"To bring for {first.evening} games{whose}", [k.bring for k in kind], dollars
        )
    figures = table(rows, right=range(1, len(rows[0])))
    return "\n\n".join([paragraphs([*heading, *reads]), figures, paragraphs(_endings(results))])


def _endings(results: Results) -> list[str]:
    named = len(results) > 1 and any(each.cut_short for each in results.values())
    lines = [
        f"With {label}: " * named + cut_short_line(each.cut_short, each.games, each.max_hands)
        for label, each in results.items()
    ]
    lines += [line for each in results.values() for line in unconverged_lines(each.accuracy)]
    return list(dict.fromkeys(lines))


def _rows(title: str, tallies: list[Tally], write: Callable[[float], str]) -> list[list[str]]:
    return [
        [title, *[""] * len(tallies)],
        *(
            [f"  {often}, at most", *(write(tally.quantile(share)) for tally in tallies)]
            for share, often in SHARES.items()
        ),
        ["  the most seen", *(write(tally.largest) for tally in tallies)],
    ]


def _json(results: Results, by_night: bool) -> str:
    tables = []
    for each in results.values():
        figures = [dict(vars(one)) for one in nights(each)]
        evenings = [_keys(vars(one.pop("evenings"))) | {"night": one} for one in figures]
        more = {"bring": each.bring, "evenings": evenings, "safe": each.purse and is_safe(each)}
        tables.append(_keys(vars(each) | rules_keys(each.rules) | more))
    mine = {"night": tables[0]["evenings"][0]["night"]} if by_night else {}
    return json_text({"format": FORMAT, "kind": "simulation"} | mine | {"tables": tables})


def _keys(record: dict[str, Any]) -> dict[str, Any]:
    return {key: _quantiles(v) if isinstance(v, Tally) else v for key, v in record.items()}


def _quantiles(tally: Tally) -> dict[str, Any]:
    quantiles = [
        {"share": s, "value": tally.quantile(s), "interval": tally.quantile_interval(s)}
        for s in SHARES
    ]
    return {"quantiles": quantiles, "largest": tally.largest}
