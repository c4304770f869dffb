"""Endings of a one-way showdown, told apart only by what is on top.

An ending is [own part, players in, dummy on top, other players on top, the top level].
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.ranking import rankings
from games.drop.settlement import dummy_plays
from solver.drop.counters.showdowns import Showdowns

# A seat's part in the showdown. With nobody in, all are TOP or BEATEN, to find the weenie.
TOP, BEATEN, FOLDED = range(3)


class Tops:
    """Levels that cost the same to lose to settle alike, so the best one stands for them all."""

    def __init__(self, rules: DropRules, most_tied: int) -> None:
        self.rules, self.ranking = rules, rankings(rules)[0]
        costs, self.cost_of = np.unique(self.ranking.multiples, return_inverse=True)
        self.stand_ins = np.array([np.flatnonzero(self.ranking.multiples == c)[-1] for c in costs])
        self.shape = (3, rules.seats + 1, 2, min(most_tied, rules.seats) + 1, len(costs))
        self.plays = dummy_plays(rules, np.tri(rules.seats + 1, rules.seats, -1, bool))  # by count

    @cached_property
    def endings(self) -> Showdowns:
        """As seat 0 sees them."""
        seats = np.arange(self.rules.seats)
        part, count, dummy_on_top, tied, cost = np.indices(self.shape).reshape(5, -1, 1)
        went_in = np.where(part == FOLDED, (seats > 0) & (seats <= count), seats < count)
        on_top = np.hstack([np.where(seats == 0, part == TOP, seats <= tied), dummy_on_top])
        return Showdowns(went_in, self.ranking.examples[on_top * self.stand_ins[cost]])

    @cached_property
    def possible(self) -> Bools:
        """[ending]."""
        part, count, dummy_on_top, tied, _ = np.indices(self.shape).reshape(5, -1)
        shown = np.where(count, count, self.rules.seats)
        seated = np.where(part == FOLDED, (count > 0) & (count < self.rules.seats), True)
        topped = (part == TOP) | (dummy_on_top + tied > 0)
        fits = (tied <= shown - (part != FOLDED)) & (dummy_on_top <= self.plays[count])
        return np.asarray(seated & topped & fits)

    def payoffs(self, cash: Floats, later: Floats) -> Floats:
        """[state, seat, *ending], where every seat sees the endings as seat 0 does."""
        return np.reshape(cash[:, None, :, 0] + later.swapaxes(1, 2), (len(cash), -1, *self.shape))

    def of(self, showdowns: Showdowns, seat: int) -> Ints:
        """[showdown]: its ending for `seat`."""
        levels = showdowns.levels(self.rules)[0].T
        count, dummy_on_top, tied, top = self.of_others(showdowns.went_in.T, levels, seat)
        own, shows = levels[seat], showdowns.went_in[:, seat] | (count == 0)
        level = (own <= top) | ~shows
        part = np.where(shows, np.where(own >= top, TOP, BEATEN), FOLDED)
        cost = self.cost_of[np.where(level, top, own)]
        ending = part, count, dummy_on_top * level, tied * level, cost
        return np.asarray(np.ravel_multi_index(ending, self.shape, mode="clip"))

    def rows(
        self, payoffs: Floats, others: tuple[Ints, ...], shows: Bools, own: Ints
    ) -> NDArray[np.float32]:
        """[showdown, own level], from one seat's payoffs by ending and from `of_others`."""
        count, dummy_on_top, tied, top = others
        table, tied = payoffs.astype(np.float32), np.minimum(tied, self.shape[3] - 1)
        level, beaten, folded = table[:, count, dummy_on_top.astype(int), tied, self.cost_of[top]]
        if not shows.any():
            return np.asarray(folded[:, None])
        wins = np.where(shows[:, None], table[TOP, count, 0, 0], folded[:, None])
        rows = wins.take(self.cost_of[own], axis=1)
        lead = own.astype(np.int16) - top.astype(np.int16)[:, None]
        np.copyto(rows, np.where(shows, level, folded)[:, None], where=lead == 0)
        np.copyto(rows, np.where(shows, beaten, folded)[:, None], where=lead < 0)
        return np.asarray(rows)

    def of_others(self, went_in: Bools, levels: Ints, seat: int) -> tuple[Ints, Bools, Ints, Ints]:
        """The players in; and but for `seat`: if the dummy is top, how many are, and at what level.

        Both arrays are [seat, showdown], and the dummy's levels come last.
        """
        count = went_in.view(np.int8).sum(axis=0, dtype=np.int8)
        shown = (went_in | (count == 0)) * (levels[:-1] + 1)
        shown[seat] = 0
        dummy = self.plays.take(count) * (levels[-1] + 1)
        top = np.maximum(shown.max(axis=0), dummy)
        tied = (shown == top).view(np.int8).sum(axis=0, dtype=np.int8)
        return count, dummy == top, tied, top - 1
