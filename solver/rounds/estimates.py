"""Running estimates from noisy samples, which similar decisions share.

An estimate is a sum of entries, one from each of several tables. Each table sorts decisions by
a few of their features, so a rare decision borrows from the common ones that resemble it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from solver.rounds.deals import Array

Arrays = dict[str, Array]


class Feature(NamedTuple):
    values: Array  # from 0 to size - 1
    size: int

    def coarse(self, step: int, shift: int = 0) -> "Feature":
        return Feature((self.values + shift) // step, (self.size - 1 + shift) // step + 1)


Keys = Mapping[str, Feature]  # by table, from coarse to fine


def combine(*features: Feature) -> Feature:
    """One feature that tells apart all that these do."""
    first, *rest = features
    values, size = first.values.astype(np.int32, copy=False), first.size
    for feature in rest:
        values, size = values * feature.size + feature.values, size * feature.size
    return Feature(values, size)


class Estimates:
    """Each table is [figure, entry], with a last row for the samples behind each entry."""

    def __init__(self, figures: int, tables: Arrays | None = None) -> None:
        self.figures = figures
        self.tables = tables or {}

    def predict(self, keys: Keys, figures: slice = slice(-1)) -> Floats:
        """[figure, decision]"""
        tables = ((self._table(name, key)[figures], key) for name, key in keys.items())
        return np.asarray(sum(table.take(key.values, axis=1) for table, key in tables))

    def learn(
        self, keys: Keys, samples: Floats, weights: Floats, caution: float, memory: float
    ) -> None:
        """Move towards `samples`, as if each entry rested on `caution` more samples than it does.

        `memory` is the say that earlier samples keep, and `weights` count only among an entry's
        new ones. Each table learns what those before it left unexplained.
        """
        errors = samples - self.predict(keys)
        for name, key in keys.items():
            table, entry = self._table(name, key), key.values.astype(np.intp)
            count, weight = (np.bincount(entry, each, key.size) for each in (None, weights))
            table[-1] = memory * table[-1] + count
            pace = count / np.maximum(weight * (table[-1] + caution), np.finfo(float).tiny)
            for figures, error in zip(table[:-1], errors, strict=True):
                change = np.bincount(entry, weights * error, key.size) * pace
                figures += change
                error -= change[entry]

    def _table(self, name: str, key: Feature) -> Array:
        if name not in self.tables:
            self.tables[name] = np.zeros((self.figures + 1, key.size), np.float32)
        return self.tables[name]
