"""The user's own declarations that gave up the most, against the players who were there."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from games.table import Table
from solver.opponents.home_table import HomeTable, from_my_left
from solver.opponents.notebook import Notebook, Row

# Each takes a solve. The commonest lineups are priced, at the pots with the most money in them.
MOST_LINEUPS = 3
MOST_POTS = 10


class Declaration(NamedTuple):
    line: int
    pot: float
    hand: str
    before: tuple[str, ...]
    went_in: bool
    cost: float  # in dollars, against the better choice; never by how the cards fell


def own_declarations(notebook: Notebook, table: HomeTable) -> list[Declaration]:
    """Those whose cards are written down, the costliest first."""
    lineups = defaultdict[tuple[str, ...], list[Row]](list)
    for row in notebook.rows:
        if any(entry.player == notebook.me and entry.hand is not None for entry in row.seats):
            others = from_my_left([notebook.names[entry.player] for entry in row.seats])
            lineups[others].append(row)
    commonest = sorted(lineups, key=lambda names: -len(lineups[names]))[:MOST_LINEUPS]
    priced = (_priced(notebook, lineups[names], table.tonight(names)) for names in commonest)
    return sorted((each for some in priced for each in some), key=lambda each: -each.cost)


def _priced(notebook: Notebook, rows: list[Row], table: HomeTable) -> Iterator[Declaration]:
    reply, times = table.reply(), Counter(row.pot for row in rows)
    pots = sorted(times, key=lambda pot: -pot * times[pot])[:MOST_POTS]
    for row in (row for row in rows if row.pot in pots):
        solution = reply.at(row.pot)
        for seat, (entry, before) in enumerate(notebook.declarations(row)):
            if entry.player == notebook.me and entry.hand is not None:
                words = tuple(Table.ACTIONS[action] for action in before)
                gain = float(solution.listed_spot(words, seat).gain[entry.hand])
                cost, hand = max(-gain if entry.went_in else gain, 0.0), solution.hands[entry.hand]
                yield Declaration(row.line, row.pot, hand, words, entry.went_in, cost)
