"""The public tree of a drop: who declares, after what, and who is in at the end.

Solvers, bots and commands all number spots by it, so a whole strategy is one array [spot, hand].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Ints
from games.drop.order import next_to_declare, went_in
from games.drop.rules import DropRules
from games.errors import InputError
from games.table import IN, OUT, Table

MAX_SEATS_IN_TURN = 12  # the tree doubles with each seat; a table plays without it


class Decision(NamedTuple):
    seat: int
    before: tuple[int, ...]  # every declaration that the seat has seen, in the order made

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(Table.ACTIONS[action] for action in self.before)


@dataclass(frozen=True, eq=False)
class Declaring:
    """Spots come in the order of play: by how many declarations precede them, outs first."""

    rules: DropRules
    spots: tuple[Decision, ...]
    lines: tuple[tuple[int, ...], ...]  # each whole run of declarations; none if they are hidden

    @cached_property
    def seats(self) -> Ints:
        """[spot]: who declares."""
        return np.array([spot.seat for spot in self.spots])

    @cached_property
    def follows(self) -> Ints:
        """[spot, action]: the next spot, or `~line` where the declaring ends. In turn only."""
        places = {spot.before: place for place, spot in enumerate(self.spots)}
        places |= {line: ~place for place, line in enumerate(self.lines)}
        return np.array([[places[*spot.before, a] for a in (OUT, IN)] for spot in self.spots])

    @cached_property
    def went_in(self) -> Bools:
        """[line, seat]."""
        return np.array([went_in(self.rules, line) for line in self.lines])

    def number(self, seat: int, before: Sequence[int]) -> int:
        """The place in `spots`."""
        return self._places[Decision(seat, tuple(before))]

    @cached_property
    def _places(self) -> dict[Decision, int]:
        return {spot: place for place, spot in enumerate(self.spots)}


@lru_cache(maxsize=64)
def declaring(rules: DropRules) -> Declaring:
    if rules.declare == "together":
        return Declaring(rules, tuple(Decision(seat, ()) for seat in range(rules.seats)), ())
    if rules.seats > MAX_SEATS_IN_TURN:
        raise InputError(
            f"a strategy declared in turn is listed for up to {MAX_SEATS_IN_TURN} seats: use fewer"
        )
    spots, lines = [], []
    waiting: list[tuple[int, ...]] = [()]
    for before in waiting:
        if (seat := next_to_declare(rules, before)) is None:
            lines.append(before)
        else:
            spots.append(Decision(seat, before))
            waiting += [(*before, OUT), (*before, IN)]
    return Declaring(rules, tuple(spots), tuple(lines))
