"""From the flags of `guts chart` to the tables that its page offers, as people come and go."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from games import InputError
from solver.charts.page import PageGame
from solver.charts.page.table import PageTable, page_table
from solver.cli.chart_tables import Tables
from solver.cli.options import TableFlags
from solver.opponents import HomeTable
from solver.results.chart import Chart
from solver.results.reply import ReplyBook

MOST_AWAY = 2


def page_game(
    flags: TableFlags, tables: Tables, card: Chart, reply: ReplyBook | None, seated: int
) -> PageGame:
    """Every game of a page is offered to the `seated` players that it opens with."""
    names = flags.home.names if flags.home else ()
    own = page_table(tables.own, reply=(lambda: reply) if reply else None, players=names)
    if flags.home:
        return PageGame(own, list(_with_some_away(flags.home)), card)
    counts, offered = {rules.seats for rules in tables.charted}, list[PageTable]()
    listed = len(counts) > 1 and flags.seats
    more = set() if listed else {seated, *own.more_seats(asked=len(counts) == 1)}
    for seats, rules in product(sorted(counts | more), tables.charted):
        other_reply = replace(flags, seats=str(seats)).reply if reply else None
        with suppress(InputError):  # more seats than these rules have cards for
            table = page_table(rules.replace(seats=seats), reply=other_reply)
            offered += [replace(table, spare=seats not in counts)] * (table.rules != own.rules)
    return PageGame(own, offered, card)


def _with_some_away(home: HomeTable) -> Iterator[PageTable]:
    for count in range(max(len(home.names) - MOST_AWAY, 1), len(home.names)):
        for names in combinations(home.names, count):
            tonight = home.tonight(names)
            yield page_table(tonight.rules, reply=tonight.reply, players=names, spare=True)
