"""The few pots that are solved, and how any other is read from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats, Ints

_MOST_PARTS = 10  # that one span is split into at once


@dataclass(frozen=True)
class PotGrid:
    """A table here is [solved pot, ...], in dollars. A span runs from one solved pot to the next.

    Play is that of the nearest solved pot. Money follows a straight line over each span: below the
    grid the first line runs on, and above it money is in proportion to the pot.
    """

    amounts: tuple[float, ...]  # rising

    @classmethod
    def of(cls, pots: Iterable[float]) -> "PotGrid":
        return cls(tuple(sorted({round(float(pot), 9) for pot in pots})))

    def __len__(self) -> int:
        return len(self.amounts)

    @cached_property
    def pots(self) -> Floats:
        return np.array(self.amounts)

    def nearest(self, pots: ArrayLike) -> Ints:
        """For each of `pots`, the place of the solved pot that is nearest in proportion."""
        return np.asarray(np.sqrt(self.pots[1:] * self.pots[:-1]).searchsorted(pots))

    def between(self, pots: Floats) -> tuple[Ints, Floats]:
        """The span of each of `pots`, and the weights of [its low end or its high end, ...]."""
        known = self.pots
        if len(known) == 1:
            return np.zeros(pots.shape, int), np.array([pots / known[0], 0 * pots])
        within = np.minimum(pots, known[-1])
        span = (known.searchsorted(within) - 1).clip(0)
        way_up = (within - known[span]) / np.diff(known)[span]
        return span, np.array([1 - way_up, way_up]) * (pots > 0) * np.maximum(pots / known[-1], 1)

    def read(self, table: Floats, pot: float) -> Floats:
        span, weights = self.between(np.array(pot))
        return np.asarray(np.tensordot(weights, table.take([span, span + 1], 0, mode="clip"), 1))

    def bends(self, table: Floats) -> Floats:
        """[span]: the largest second divided difference of a table [pot, figure], at either end."""
        if len(self) < 3:
            return np.zeros(1)
        slopes = np.diff(table, axis=0) / np.diff(self.pots)[:, None]
        bends = abs(np.diff(slopes, axis=0)).max(axis=1) / (self.pots[2:] - self.pots[:-2])
        return np.asarray(np.maximum(np.append(bends[0], bends), np.append(bends, bends[-1])))

    def misreading(self, pots: Floats, span: Ints) -> Floats:
        """About how far off each of `pots` is read, for each unit of its span's bend."""
        low, high = (self.pots.take(span + end, mode="clip") for end in (0, 1))
        within = np.minimum(pots, self.pots[-1])
        off_line, beyond = abs((within - low) * (high - within)), (pots - within) * high
        return np.asarray((off_line + beyond) * (pots > 0))

    def refined(self, errors: Floats, allowed: float, unit: float) -> "PotGrid":
        """With spans split, so that the sum of their `errors` should come within `allowed`.

        An error falls as the square of its span. Where they can be, new pots are whole `unit`s.
        """
        shares = np.cbrt(errors)  # of the new pots: this takes the fewest
        parts = np.minimum(shares * np.sqrt(shares.sum() / allowed), _MOST_PARTS).round()
        added: list[float] = []
        for low, high, count in zip(self.pots, self.pots[1:], parts.astype(int), strict=False):
            inner = np.geomspace(low, high, count + 1)[1:-1]
            added += list(unit * (inner / unit).round() if high - low > 1.5 * unit else inner)
        return self.of([*self.amounts, *filter(None, added)])


def rung_near(pots: ArrayLike, unit: float, ratio: float) -> Floats:
    """Each of `pots`, moved to the nearest of an endless grid: `unit` times a power of `ratio`."""
    return np.asarray(unit * ratio ** np.round(np.log(np.divide(pots, unit)) / np.log(ratio)))
