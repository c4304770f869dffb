"""The user's own declarations that gave up the most."""

from collections.abc import Iterator
from typing import NamedTuple

from games.drop.ranking import hands
from solver.opponents.evidence import spots_of
from solver.opponents.home_table import HomeTable
from solver.opponents.notebook import Notebook


class Declaration(NamedTuple):
    line: int
    pot: float
    hand: str
    before: tuple[str, ...]
    went_in: bool
    cost: float  # in dollars, against the better choice; never by how the cards fell


def own_declarations(notebook: Notebook, table: HomeTable) -> list[Declaration]:
    """Those whose cards are written down, the costliest first."""
    if notebook.rules.legs:  # what a hand is worth depends on the legs, which are not written down
        return []
    return sorted(_declarations(notebook, table), key=lambda each: -each.cost)


def _declarations(notebook: Notebook, table: HomeTable) -> Iterator[Declaration]:
    names = hands(notebook.rules).names
    for row in notebook.rows:
        for entry, solution, spot in spots_of(row, table.yardstick):
            if entry.player == notebook.me and entry.hand is not None:
                gain = float(spot.gain[entry.hand]) * row.pot / solution.pot
                cost = max(-gain if entry.went_in else gain, 0.0)
                yield Declaration(
                    row.line, row.pot, names[entry.hand], spot.before, entry.went_in, cost
                )
