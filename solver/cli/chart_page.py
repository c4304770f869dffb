"""From the flags of `guts chart` to the tables that its page offers, as people come and go."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

from games import InputError
from solver.charts.page import PageGame
from solver.charts.page.table import PageTable, page_table
from solver.cli.chart_tables import Tables
from solver.cli.options import TableFlags
from solver.results.chart import Chart
from solver.results.reply import ReplyBook

MOST_AWAY = 2


def page_game(flags: TableFlags, tables: Tables, card: Chart, reply: ReplyBook | None) -> PageGame:
    if reply:
        names = flags.home.names if flags.home else ()
        own = page_table(reply.rules, reply=lambda: reply, players=names)
        return PageGame(own, list(_with_some_away(flags)), card)
    counts = {rules.seats for rules in tables.charted}
    listed = len(counts) > 1 and "seats" in flags.changes()
    more = set() if listed else {*page_table(tables.own).more_seats(asked=len(counts) == 1)}
    spare = []
    for seats, rules in product(sorted(more - counts), tables.charted):
        with suppress(InputError):  # more seats than these rules have cards for
            spare.append(page_table(rules.replace(seats=seats), spare=True))
    return PageGame(tables.own, [*tables.charted, *spare], card)


def _with_some_away(flags: TableFlags) -> Iterator[PageTable]:
    if not (home := flags.home):
        return
    for count in range(max(len(home.names) - MOST_AWAY, 1), len(home.names)):
        for names in combinations(home.names, count):
            tonight = home.tonight(names)
            yield page_table(tonight.rules, reply=tonight.reply, players=names, spare=True)
