"""`guts match`"""

from dataclasses import asdict
from typing import Annotated

from games import InputError
from games.money import dollars
from solver.charts.text import paragraphs, table
from solver.charts.words import rules_line
from solver.cli.options import Output, TableFlags, format_option
from solver.cli.results import choose_format, emit
from solver.cli.seating import MatchFlags, cut_short_line, lineup, short_name, unconverged_lines
from solver.files import json_file, rules_keys
from solver.matches.match import Match, match

FORMATS = ("table", "json")


def command(
    flags: TableFlags,
    terms: MatchFlags,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Bots against bots: money a game, with seats rotated over the same deals."""
    form, rules = choose_format(form, output, FORMATS), flags.rules()
    if not (terms.bots or flags.home or flags.bankroll):
        raise InputError("name a bot to measure, as in --bot adaptive --against '22+,A2+'")
    players, reads = lineup(flags, terms)
    result = match(rules, pot=flags.dollars(), **terms.keywords(players))
    keys = asdict(result) | rules_keys(rules)
    emit(json_file("match", keys) if form == "json" else _text(result, reads), output)


def _text(result: Match, reads: list[str]) -> str:
    rows = [["bot", "players", "$ a game", "95% interval"]]
    for each in result.earnings:
        low, high = each.interval
        interval = f"{low:+,.4f} to {high:+,.4f}{' *' * each.rough}"
        rows.append([short_name(each.bot), str(len(each.players)), f"{each.mean:+,.4f}", interval])
    played = (
        f"{result.games:,} games, {result.hands:,} hands, first pot {dollars(result.pot)}, "
        f"seed {result.seed}. Each game's deals were played from every seat."
    )
    notes = [cut_short_line(result.cut_short, result.games, result.max_hands)]
    notes += unconverged_lines(result.accuracy)
    if any(each.rough for each in result.earnings):
        notes.append(
            "* A few games decide this interval, so it may be too narrow. If their pots were "
            "huge, lower --max-hands or set a cap; otherwise play more games."
        )
    heading = paragraphs([rules_line(result.rules), *reads, played])
    return "\n\n".join([heading, table(rows, right=(1, 2)), paragraphs(notes)])
