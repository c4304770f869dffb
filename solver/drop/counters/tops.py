"""Endings of a one-way showdown, told apart only by what is on top.

An ending is [own part, players in, dummy on top, other players on top, the top level's tier].
"""

from functools import cached_property

import numpy as np

from games.arrays import Bools, Ints
from games.drop import DropRules
from games.drop.settlement import dummy_plays
from games.drop.stakes import tiers
from solver.drop.counters.showdowns import Showdowns

# A seat's part in the showdown. With nobody in, all are TOP or BEATEN, to find the weenie.
TOP, BEATEN, FOLDED = range(3)


class Tops:
    """The levels of a tier settle alike, so the best one stands for them all."""

    def __init__(self, rules: DropRules, most_tied: int, marks: int = 0) -> None:
        """After the counts of others on top come `marks` more endings with just one there."""
        self.rules, self.tier = rules, tiers(rules)
        self.stand_ins = np.flatnonzero(np.diff(self.tier, append=-1))
        self.ties = min(most_tied, rules.seats) + 1
        self.shape = (3, rules.seats + 1, 2, self.ties + marks, len(self.stand_ins))
        self.plays = dummy_plays(rules, np.tri(rules.seats + 1, rules.seats, -1, bool))  # by count

    @cached_property
    def endings(self) -> Showdowns:
        """As seat 0 sees them."""
        seats = np.arange(self.rules.seats)
        part, count, dummy_on_top, tied, tier = np.indices(self.shape).reshape(5, -1, 1)
        tied = np.where(tied < self.ties, tied, 1)
        went_in = np.where(part == FOLDED, (seats > 0) & (seats <= count), seats < count)
        on_top = np.hstack([np.where(seats == 0, part == TOP, seats <= tied), dummy_on_top])
        return Showdowns(went_in, (on_top * self.stand_ins[tier])[None])

    @cached_property
    def possible(self) -> Bools:
        """[ending]."""
        part, count, dummy_on_top, tied, _ = np.indices(self.shape).reshape(5, -1)
        shown = np.where(count, count, self.rules.seats)
        seated = np.where(part == FOLDED, (count > 0) & (count < self.rules.seats), True)
        topped = (part == TOP) | (dummy_on_top + tied > 0)
        fits = (tied <= shown - (part != FOLDED)) & (dummy_on_top <= self.plays[count])
        return np.asarray(seated & topped & fits)

    def of(self, showdowns: Showdowns, seat: int, marks: Ints | None = None) -> Ints:
        """[showdown]: its ending for `seat`. Any `marks` go by seat."""
        shown, (levels,) = showdowns.shown(self.rules), showdowns.levels
        top = np.where(shown, levels, -1).max(axis=1)
        on_top = shown & (levels == top[:, None])
        part = np.where(on_top[:, seat], TOP, np.where(shown[:, seat], BEATEN, FOLDED))
        on_top[:, seat] = False
        tied = np.minimum(on_top[:, :-1].sum(axis=1), self.ties - 1)
        if marks is not None:
            tied = np.where(tied == 1, self.ties + on_top[:, :-1] @ marks, tied)
        ending = part, showdowns.went_in.sum(axis=1), on_top[:, -1], tied, self.tier[top]
        return np.asarray(np.ravel_multi_index(ending, self.shape))
