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
from solver.cli.seating import MatchFlags, cut_short_line, lineup, short_name, unconverged_lines
from solver.files import json_file, rules_keys
from solver.matches.games import check_terms
from solver.matches.night import Night
from solver.matches.simulation import USUAL_EVENING, Simulation, my_night, simulate
from solver.matches.statistics import Tally

FORMATS = ("table", "json", "png", "svg", "pdf")
MAX_STAKES = 8
SHARES = {0.5: "half the time", 0.9: "9 times in 10", 0.99: "99 times in 100"}
NIGHT_FIGURES = ("win", "ahead", "bad", "bring", "purse", "broke")
LOOSER = "These figures are for those players only. Looser players lose far more: use --table."

Results = dict[str, Simulation]  # by the stakes, in words


def command(
    flags: TableFlags,
    terms: MatchFlags,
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
    from_file = any(".json" in bot.lower() for bot in [*(terms.bots or ()), terms.against])
    if not (by_night or from_file or caps or antes):
        with suppress(InputError):  # not every game can do without its cap
            tables.setdefault(flags.rules().replace(cap=None), flags)
    results, reads = Results(), dict[Rules, list[str]]()
    for rules, each in tables.items():
        check_terms(rules, terms.games, terms.seed, flags.dollars(), terms.max_hands, terms.jobs)
        players, reads[rules] = lineup(each, terms)
        seated = terms.keywords(players)
        result = simulate(rules, evening=evening, purse=purse, pot=flags.dollars(), **seated)
        results[_label(rules, antes is not None)] = result
    said = [line for line in reads[rules] if all(line in other for other in reads.values())]
    varied = ["cap"] * bool(caps or not by_night) + ["ante"] * bool(antes)
    played = night.night_line(next(iter(results.values()))) if by_night else _sampled_line(results)
    heading = [rules_line(flags.rules(), varied), played, *[LOOSER] * (flags.home is None)]
    if form == "json":
        emit(_json(results, by_night), output)
    elif form != "table":
        emit(_plot(results, heading, by_night, bool(varied), form), output)
    elif by_night:
        parts = night.compared_nights(results) if varied else night.own_night(result)
        notes = [*said, *night.night_notes(list(results.values())), *_endings(results)]
        emit("\n\n".join([paragraphs(heading), *parts, paragraphs(notes)]), output)
    else:
        parts = [paragraphs([*heading, *said]), _figures(results), paragraphs(_endings(results))]
        emit("\n\n".join(parts), output)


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


def _plot(results: Results, heading: list[str], by_night: bool, compared: bool, form: str) -> bytes:
    from solver.matches.plots import plot_games, plot_night, plot_stakes

    first = next(iter(results.values()))
    if not by_night:
        return plot_games(results, paragraphs(heading), form)
    if not compared:
        return plot_night(my_night(first), paragraphs(heading), form)
    title = paragraphs([*heading, night.verdict(results)])
    return plot_stakes(results, night.night_names(first), title, form)


def _sampled_line(results: Results) -> str:
    first, each = next(iter(results.values())), " for each" * (len(results) > 1)
    players = ", ".join(f"{len(kind.players)} x {short_name(kind.bot)}" for kind in first.nights)
    games = " and ".join(dict.fromkeys(f"{result.games:,}" for result in results.values()))
    return f"Sampled from {games} games{each}, seed {first.seed}. Players: {players}."


def _figures(results: Results) -> str:
    """A column for each of the stakes."""
    tables = list(results.values())
    first, means = tables[0], [t.hands.mean() for t in tables]
    rows = [
        *(["", *labels] for labels in zip(*(label.split(", ") for label in results), strict=True)),
        *_rows("Hands in a game", [t.hands for t in tables], "{:.0f}".format),
        ["  mean", *(f"{mean.value:.2f} ± {mean.margin:.2f}" for mean in means)],
        *_rows("Biggest pot of a game", [t.biggest_pot for t in tables], dollars),
    ]
    for place, kind in enumerate(first.nights):
        whose = f": {short_name(kind.bot)}" if len(first.nights) > 1 else ""
        deepest = [t.nights[place].deepest for t in tables]
        rows += _rows(f"To bring for {first.evening} games{whose}", deepest, dollars)
    return table(rows, right=range(1, len(rows[0])))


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
    tables = list(map(_table_keys, results.values()))
    mine = {"night": tables[0]["evenings"][0]["night"]} if by_night else {}
    return json_file("simulation", mine | {"tables": tables})


def _table_keys(result: Simulation) -> dict[str, Any]:
    keys, mean = vars(result) | rules_keys(result.rules), result.hands.mean()
    keys |= {"hands": _quantiles(result.hands), "biggest_pot": _quantiles(result.biggest_pot)}
    keys |= {"mean_hands": mean.value, "mean_hands_interval": mean.interval}
    evenings = list(map(_night_keys, keys.pop("nights")))
    return keys | {"evenings": evenings, "bring": evenings[0]["bring"], "safe": result.safe}


def _night_keys(each: Night) -> dict[str, Any]:
    figures = {name: getattr(each, name) for name in NIGHT_FIGURES}
    spreads = {"bring": _quantiles(each.deepest), "won": _quantiles(each.won)}
    return {"bot": each.bot, "players": each.players, **spreads, "night": figures}


def _quantiles(tally: Tally) -> dict[str, Any]:
    quantiles = [
        {"share": s, "value": tally.quantile(s), "interval": tally.quantile_interval(s)}
        for s in SHARES
    ]
    return {"quantiles": quantiles, "largest": tally.largest}
