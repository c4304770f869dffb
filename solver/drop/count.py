"""What one count of the deals makes of a play: its values, and what could be gained against it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from games.arrays import Floats
from solver.algorithms.cfr import regret
from solver.drop.continuation import SeatingValues
from solver.drop.counters.counter import Play, Sums
from solver.drop.counters.lines import OwnSpots
from solver.drop.states import Seating
from solver.results.solution import out_and_in

SLIP = 1e-9  # how often a player takes the action it never should, to give such spots a meaning
COMMON = 5e-5  # a spot that comes up this often is made sure of, whether or not it is asked about
CLEAR = 1e-3  # of the pot: a hand that gives up less than this is as good as indifferent
LEAST_KEPT = 0.02  # a short count is not believed if it leaves a spot less of its reach than this


@dataclass(frozen=True, eq=False)
class Count:
    """What one count makes of a play. Lists go by role."""

    own: list[OwnSpots]
    locked: Play  # NaN where it is to be solved
    play: Play
    sums: list[Sums]
    independent: list[Sums]  # the same with no card removal
    whole: bool  # whether it leaves no card removal out
    known: dict[Seating, SeatingValues]  # what the continuation held for the stage's seatings

    @cached_property
    def worth(self) -> Floats:
        """[state, role]."""
        parts = zip(self.own, self.sums, self.play, strict=True)
        return np.transpose([own.worth(sums.values, go_in) for own, sums, go_in in parts])

    @cached_property
    def gains(self) -> Floats:
        """[state, role]: what each gains by its best play for this hand."""
        best = [own.worth(sums.values, None) for own, sums in zip(self.own, self.sums, strict=True)]
        return np.asarray(np.maximum(np.transpose(best) - self.worth, 0))

    @cached_property
    def values(self) -> list[Floats]:
        """[action, state, spot, hand], once there with that hand."""
        found = []
        for own, go_in, *both in zip(self.own, self.play, self.sums, self.independent, strict=True):
            counted, plain = (Sums(own.completed(values, go_in), reach) for values, reach in both)
            found.append(per_visit(counted, plain, self.least_kept))
        return found

    @property
    def worst_mistake(self) -> float:
        """The most that any solved hand gives up on a visit to a common spot."""
        worst = 0.0
        for role, (values, go_in) in enumerate(zip(self.values, self.play, strict=True)):
            lost = regret(out_and_in(go_in), values) * np.isnan(self.locked[role])
            common = self.reach[role].sum(axis=-1, keepdims=True) >= COMMON
            worst = max(worst, float((lost * common * (self.reach[role] > 0)).max()))
        return worst

    def plus(self, more: Sequence[Floats]) -> "Count":
        """With `more` for each visit, by role, which is shaped as `Sums.values`."""
        sums = [
            Sums(values + each * reach, reach)
            for (values, reach), each in zip(self.sums, more, strict=True)
        ]
        return replace(self, sums=sums)

    def at(self, state: int) -> "Count":
        """That state alone."""
        locked, play = ([each[[state]] for each in part] for part in (self.locked, self.play))
        sums, independent = (
            [Sums(values[:, [state]], reach[[state]]) for values, reach in part]
            for part in (self.sums, self.independent)
        )
        return Count(self.own, locked, play, sums, independent, self.whole, self.known)

    @property
    def least_kept(self) -> float:
        return SLIP / 100 if self.whole else LEAST_KEPT

    @cached_property
    def reach(self) -> list[Floats]:
        """[state, spot, hand]: the chance of being there with that hand."""
        parts = zip(self.own, self.sums, self.play, strict=True)
        return [sums.reach.clip(0) * own.own_reach(go_in) for own, sums, go_in in parts]


def per_visit(counted: Sums, independent: Sums, least_kept: float) -> Floats:
    """Values once there with that hand, where card removal leaves `least_kept` of the chance.

    Where the real deck can hardly deal the spot and hand, the quotient is mostly the error of
    stopping short, and independent hands fill in.
    """
    guess = independent.values / independent.reach
    more = counted.values - guess * counted.reach
    return np.asarray(guess + more / np.maximum(counted.reach, least_kept * independent.reach))


class Slips:
    """It is mostly weak hands that fold by mistake, and strong ones that go in."""

    def __init__(self, strength: Floats) -> None:
        """By hand: how many of the rest it beats."""
        folds, self._goes_in = SLIP * (out_and_in(strength) ** 8 + 1e-3)
        self._as_meant = 1 - self._goes_in - folds

    def added_to(self, go_in: Floats) -> Floats:
        return np.asarray(self._goes_in + go_in * self._as_meant)


def count_doubt(figures: Sequence[Floats], whole: bool, share: float) -> Floats:
    """About how far off the last of some figures is, each counted to one more order than the last.

    Each order changes a figure by a small `share` of the change before; the first, by more.
    """
    if whole or len(figures) == 1:
        return np.full_like(figures[0], 0.0 if whole else 1.0)
    return np.asarray(abs(figures[-1] - figures[-2]) * share * (3 if len(figures) == 2 else 1))
