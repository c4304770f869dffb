"""The states that a game passes through: who sits where, the score and the pot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.money import MAX_DOLLARS, MIN_DOLLARS
from solver.algorithms.pot_grid import PotGrid
from solver.drop.counters.counter import Roles
from solver.drop.counters.holdings import holdings
from solver.drop.counters.showdowns import probes

FEW_SCORES = 81  # past this, legs that pay nothing are remembered without who has them
_IN_CAPS = (1, 1.5, 2, 3, 4, 6, 10, 25, 100)
_IN_FIRST_POTS = (1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 16, 64)
_SWELLING, _SWELLS_TO = (1, 2, 3, 4, 6, 8, 9, 12, 16, 18, 24), 2.5  # in first pots; in caps
_MOST_UNDER_CAP = 5


class Seating(NamedTuple):
    """Both go by seat."""

    kinds: tuple[int, ...]  # players of one kind play alike
    legs: tuple[int, ...]


@dataclass(frozen=True)
class StateSpace:
    """Where the deal does not turn, seats do not matter, and a seating is kept sorted."""

    rules: DropRules
    kinds: tuple[int, ...]  # by player
    turns: bool
    more_pots: tuple[float, ...] = ()  # to solve, beside the usual ones

    @property
    def even(self) -> bool:
        """Whether all are placed alike, so that any pot is worth an even share to each."""
        return not self.turns and len(set(self.kinds)) == 1 and not self.rules.legs_hold_pot

    @property
    def has_scores(self) -> bool:
        return bool(self.rules.legs) and not self.even

    @cached_property
    def forgets_owners(self) -> bool:
        """Whether later scores say only how near the game is to its end."""
        return self.has_scores and not self.rules.legs_hold_pot and self._scores > FEW_SCORES

    @cached_property
    def grid(self) -> PotGrid:
        if pots_play_alike(self.rules) and not self.more_pots:
            return PotGrid.of([1])
        return PotGrid.of([*_grid(self.rules), *self.more_pots])

    @property
    def size(self) -> int:
        """How many states there are, without listing them."""
        scores = self._scores if self.has_scores else 1
        if self.forgets_owners:
            scores = comb(self.rules.seats + self.rules.legs - 1, self.rules.seats)
        return scores * len(self._arrangements) * len(self.grid)

    def seating(self, kinds: Sequence[int], legs: Sequence[int]) -> tuple[Seating, Ints]:
        """The seating that stands for this one, and the place in it of each of these seats."""
        legs = tuple(legs) if self.has_scores else (0,) * len(kinds)
        order = list(range(len(kinds)))
        if not self.turns:
            order.sort(key=lambda seat: (kinds[seat], legs[seat]))
        kept = Seating(tuple(kinds[seat] for seat in order), tuple(legs[seat] for seat in order))
        return kept, np.argsort(order)

    def remembered(self, seating: Seating) -> Seating:
        return (
            seating._replace(legs=tuple(sorted(seating.legs))) if self.forgets_owners else seating
        )

    def after(self, seating: Seating, legs: Sequence[int]) -> tuple[Seating, Ints]:
        """The next hand's seating, and each seat's place in it."""
        moved = np.roll(range(len(legs)), -self.turns).tolist()  # [new seat]: its old one
        following, places = self.seating(
            [seating.kinds[seat] for seat in moved], [legs[seat] for seat in moved]
        )
        return self.remembered(following), places[np.argsort(moved)]

    def roles(self, seating: Seating) -> Roles:
        if self.turns:
            return Roles(tuple(range(self.rules.seats)))
        players = list(zip(*seating, strict=True))
        return Roles(tuple(list(dict.fromkeys(players)).index(player) for player in players))

    @cached_property
    def orbits(self) -> list[tuple[Seating, ...]]:
        """Seatings that lead round to each other while no leg is won, the latest scores first."""
        found: dict[Seating, tuple[Seating, ...]] = {}
        for kinds, legs in product(self._arrangements, self._every_score()):
            if (first := self.seating(kinds, legs)[0]) not in found:
                orbit = [first]
                while (following := self.after(orbit[-1], orbit[-1].legs)[0]) != first:
                    orbit.append(following)
                found |= dict.fromkeys(orbit, tuple(orbit))
        return sorted(dict.fromkeys(found.values()), key=lambda orbit: -sum(orbit[0].legs))

    @property
    def _arrangements(self) -> list[tuple[int, ...]]:
        if not self.turns:
            return [tuple(sorted(self.kinds))]
        return list(dict.fromkeys(self.kinds[t:] + self.kinds[:t] for t in range(len(self.kinds))))

    @property
    def _alike(self) -> list[int]:
        """The sizes of the runs of seats within which a score's order does not matter."""
        return [1] * self.rules.seats if self.turns else np.bincount(self.kinds).tolist()

    @property
    def _scores(self) -> int:
        return prod(comb(size + self.rules.legs - 1, size) for size in self._alike)

    def _every_score(self) -> list[tuple[int, ...]]:
        legs = range(self.rules.legs if self.has_scores else 1)
        sizes = [self.rules.seats] if self.forgets_owners else self._alike
        runs = product(*(combinations_with_replacement(legs, size) for size in sizes))
        return [sum(run, ()) for run in runs]


def good_play(rules: DropRules, apart: bool = False) -> StateSpace:
    """The space of a game in which all play well. `apart` lets seats differ even together."""
    return StateSpace(rules, (0,) * rules.seats, apart or rules.declare == "in-turn")


@lru_cache(maxsize=256)
def pots_play_alike(rules: DropRules) -> bool:
    """Whether all money is in proportion to the pot, by what `settle` does at the extremes."""
    if rules.cap is not None:
        return False
    some = probes(rules, holdings(rules), np.arange(40) % (rules.seats + 1), seed=0)
    pots = np.array([MIN_DOLLARS, MAX_DOLLARS])
    settled = some.settle(rules, pots, np.zeros(rules.seats, int))
    return not settled.anted.any() and np.allclose(*(settled.cash / pots[:, None, None]))


def _grid(rules: DropRules) -> Floats:
    """Play mostly leaves small multiples of the first pot or of the cap."""
    first, cap = rules.first_pot, rules.cap
    if cap is None:
        return np.array([first * times for times in _IN_FIRST_POTS])
    doublings = np.arange(rules.legs_hold_pot - 1, np.log2(0.7 * cap / first))
    if len(doublings) > _MOST_UNDER_CAP:
        doublings = np.append(
            doublings[: 2 - rules.legs_hold_pot],
            np.geomspace(1, doublings[-1], _MOST_UNDER_CAP - 2).round(),
        )
    if rules.legs_hold_pot and rules.weenie:  # a leader lets the pot swell, so its worth bends
        small = [times for times in _SWELLING if times * first < _SWELLS_TO * cap]
        doublings = np.log2([*small, *2.0 ** doublings[doublings > np.log2(_SWELLING[-1])]])
    above = [times * first for times in (4, 16) if times * first > 2 * cap * _IN_CAPS[-1]]
    pots = np.sort([*(first * 2.0**doublings), *(cap * np.array(_IN_CAPS)), first, *above])
    if rules.legs_hold_pot and rules.showdown == "high-low" and rules.hand_size == 1:
        # Many cards are all but indifferent here, so the play feels a small error in later hands.
        low = pots[pots <= _SWELLS_TO * cap]
        return np.append(pots, (low[1:] + low[:-1]) / 2)
    return pots
