"""Sums over many showdowns at once, between players whose hands are independent.

A *range* is the chance that one player shows each grade. A showdown's payoff is a sum of priced
*terms*, each one hand's feature, which counts as far as all the other hands pass its tests. With
the holder's own chance of passing divided out of its term, one product over all the ranges serves
every term of a showdown. Arrays are [range or term, state, deck, test, grade].
"""

from typing import Any

import numpy as np

from games.arrays import Floats, Ints, adding_up

NOBODY = -1  # in place of a range


def never_zero(passes: Floats) -> Floats:
    """Chances that can be divided by. A product of four still fits their precision."""
    return np.asarray(passes + np.finfo(passes.dtype).tiny ** 0.25)


class Products:
    """For each row of `ranges`. Those that begin alike share the work."""

    def __init__(self, ranges: Ints) -> None:
        self.place, self._steps, self._count = np.zeros(len(ranges), int), [], 1
        span = ranges.max() + 1
        for column in np.sort(ranges % (span + 1)).T:
            more = column < span
            pairs, new = np.unique(self.place[more] * span + column[more], return_inverse=True)
            self.place[more] = self._count + new
            self._steps.append((self._count, *np.divmod(pairs, span)))
            self._count += len(pairs)

    def of(self, passes: Floats) -> Floats:
        """By `place`."""
        found = np.ones((self._count, *passes.shape[1:]), passes.dtype)
        for first, shorter, last in self._steps:
            np.multiply(found[shorter], passes[last], out=found[first : first + len(last)])
        return found


class Meetings:
    """Showdowns as one seat sees them, against `rivals[showdown, rival]`, which are ranges.

    Each price is for one of the `showdowns` and `terms`, and is added up in one of the `cells`.
    Showdowns with one number in `alike` have the same rivals and weight, and are counted once.
    """

    def __init__(
        self, rivals: Ints, alike: Ints, showdowns: Ints, terms: Ints, cells: Ints
    ) -> None:
        keys = cells * (alike.max() + 1) + alike[showdowns]
        _, first, self._meeting = np.unique(keys, return_index=True, return_inverse=True)
        self._terms, self._showdown = terms, showdowns[first]
        self._products = Products(rivals[self._showdown])
        self.cells, self._cell = np.unique(cells[first], return_inverse=True)
        shape = len(self.cells), len(first)
        self._to_cells = adding_up(self._cell, np.arange(len(first)), np.float32(1), shape)

    def priced(self, prices: Floats, terms: int) -> Any:
        """[meeting * state, term * state], from `prices[state, price]`."""
        states, state = len(prices), np.arange(len(prices))[:, None]
        entries = self._meeting * states + state, self._terms * states + state
        return adding_up(*entries, prices, (len(self._cell) * states, terms * states))

    def totals(
        self, priced: Any, passes: Floats, terms: Floats, weights: Floats
    ) -> tuple[Floats, Floats]:
        """[cell, state, deck, test, grade], for `weights[showdown, state, deck]`; and its unit.

        The unit, [cell, state, deck], keeps rare spots within single precision.
        """
        weights = weights[self._showdown]
        unit = self._add(abs(weights)) + np.finfo(float).tiny
        worth = priced @ terms.reshape(priced.shape[1], -1)
        worth = worth.reshape(-1, *terms.shape[1:])
        worth *= self._products.of(passes)[self._products.place]
        worth *= (weights / unit[self._cell]).astype(worth.dtype)[..., None, None]
        return self._add(worth), unit

    def _add(self, by_meeting: Floats) -> Floats:
        by_cell = self._to_cells @ by_meeting.reshape(len(by_meeting), -1)
        return np.reshape(by_cell, (-1, *by_meeting.shape[1:]))
