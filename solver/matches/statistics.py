"""Summaries of more samples than memory should hold."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from solver.results.solution import NORMAL_MARGIN

CONFIDENCE = 0.95
ROUGH_SHARE = 0.1  # of the variance, from one sample


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]  # 95%

    @property
    def margin(self) -> float:
        return self.interval[1] - self.value


class Moments:
    """Running means of some columns, with Student's interval."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = self._squares = self._largest_square = np.zeros(1)

    def add(self, samples: Floats) -> None:
        """`samples` is [sample, column]."""
        self.count += len(samples)
        self._sum = self._sum + samples.sum(axis=0)
        self._squares = self._squares + (samples**2).sum(axis=0)
        self._largest_square = np.maximum(self._largest_square, (samples**2).max(axis=0))

    @property
    def mean(self) -> Floats:
        return self._sum / self.count

    def interval(self, column: int) -> tuple[float, float]:
        from scipy.special import stdtrit

        mean = self.mean[column]
        variance = max(self._squares[column] - self.count * mean**2, 0) / (self.count - 1)
        margin = stdtrit(self.count - 1, (1 + CONFIDENCE) / 2) * np.sqrt(variance / self.count)
        return float(mean - margin), float(mean + margin)

    def rough(self, column: int) -> bool:
        """Whether one sample is so large that the mean cannot be taken as normal."""
        return bool(self._largest_square[column] > ROUGH_SHARE * self._squares[column])


class Tally:
    """How often each value came up: to the cent below 100, and to four figures above."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()
        self.independent = 0  # samples, counting a row as one
        self.largest = -np.inf

    def add(self, samples: Floats) -> None:
        """`samples` is [sample] or [sample, player]."""
        cents = 10 ** np.floor(np.log10(np.maximum(abs(samples), 10)) - 1)
        values, counts = np.unique(
            np.round(samples * 100 / cents) * cents / 100 + 0.0, return_counts=True
        )
        self.counts.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        self.independent += len(samples)
        self.largest = max(self.largest, round(float(samples.max()), 2) + 0.0)

    def curve(self) -> tuple[Floats, Floats]:
        """Each value, and the share of samples that were no greater."""
        values, counts = np.array(sorted(self.counts.items())).T
        return values, counts.cumsum() / counts.sum()

    def quantile(self, share: float) -> float:
        """The least value that covers this share of the samples."""
        values, covered = self.curve()
        return min(float(values[covered.searchsorted(share)]), self.largest)

    def quantile_interval(self, share: float) -> tuple[float, float | None]:
        """A 95% interval from the samples' ranks. It has no top if there were too few."""
        margin = NORMAL_MARGIN * (share * (1 - share) / self.independent) ** 0.5
        top = self.quantile(share + margin) if share + margin < 1 else None
        return self.quantile(share - margin), top

    def mean(self) -> Estimate:
        values, counts = np.array(list(self.counts.items())).T
        mean = np.average(values, weights=counts)
        variance = np.average((values - mean) ** 2, weights=counts)
        margin = NORMAL_MARGIN * np.sqrt(variance / max(self.independent - 1, 1))
        return Estimate(float(mean), (float(mean - margin), float(mean + margin)))

    def chance_of(self, least: float) -> Estimate:
        """How often a sample is this or more, with Wilson's interval."""
        hits = sum(count for value, count in self.counts.items() if value >= least)
        share, doubt = hits / self.counts.total(), NORMAL_MARGIN**2 / self.independent
        middle = (share + doubt / 2) / (1 + doubt)
        margin = (doubt * (share * (1 - share) + doubt / 4)) ** 0.5 / (1 + doubt)
        return Estimate(share, (max(middle - margin, 0.0), min(middle + margin, 1.0)))
