"""The states that a game passes through: who sits where, the score and the pot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from games.arrays import Ints
from games.drop import DropRules
from games.drop.stakes import keeps_money, pots_play_alike, seats_paid_alike
from solver.algorithms.pot_grid import PotGrid
from solver.drop.counters.counter import Roles

FEW_SCORES = 81  # past this, legs that pay nothing are remembered without who has them
_MOST_UNDER_CAP = 5
# The usual pots to solve, and the fewest that will do.
_IN_CAPS = (1, 1.5, 2, 3, 4, 6, 10, 25, 100), (1, 2, 5, 25)
_IN_FIRST_POTS = (1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 16, 64), (1 / 2, 1, 2, 8)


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
    few_pots: bool = False

    @cached_property
    def even(self) -> bool:
        """Whether all are placed alike, so that any pot is worth an even share to each."""
        alike = not self.turns and len(set(self.kinds)) == 1
        return alike and not self.rules.legs_hold_pot and keeps_money(self.rules)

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
        return PotGrid.of([*_usual_pots(self.rules, self.few_pots), *self.more_pots])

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

    def after(self, seating: Seating, legs: tuple[int, ...]) -> tuple[Seating, Ints]:
        """The next hand's seating, and each seat's place in it."""
        if (seating, legs) not in self._after:
            step = int(self.turns)  # each player moves so many seats towards the first
            moved = (each[step:] + each[:step] for each in (seating.kinds, legs))
            following, places = self.seating(*moved)
            self._after[seating, legs] = self.remembered(following), np.roll(places, step)
        return self._after[seating, legs]

    @cached_property
    def _after(self) -> dict[tuple[Seating, tuple[int, ...]], tuple[Seating, Ints]]:
        return {}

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


@lru_cache(maxsize=256)
def good_play(rules: DropRules, apart: bool = False) -> StateSpace:
    """That of a game in which all play well. `apart` lets seats differ even if placed alike."""
    return StateSpace(rules, (0,) * rules.seats, apart or seats_differ(rules))


def seats_differ(rules: DropRules) -> bool:
    """An exchange goes in turn, even where declaring does not."""
    return bool(rules.exchange) or not (rules.together and seats_paid_alike(rules))


def _usual_pots(rules: DropRules, few: bool) -> list[float]:
    """Play mostly leaves small multiples of the first pot or of the cap."""
    first, cap = rules.first_pot, rules.cap
    if cap is None:
        return [first * times for times in _IN_FIRST_POTS[few]]
    lowest = 0 if rules.legs_hold_pot or few else -1  # a held pot never shrinks
    doublings = np.arange(lowest, np.log2(0.7 * cap / first))
    if len(doublings) > (most := _MOST_UNDER_CAP - 3 * few):
        doublings = np.append(
            np.arange(lowest, 1), np.geomspace(1, doublings[-1], most + lowest - 1)
        )
    in_caps = [cap * times for times in _IN_CAPS[few]]
    above = [first * times for times in (4, 16) if first * times > 2 * in_caps[-1]]
    return [first, *first * 2.0 ** doublings.round(), *in_caps, *above]
