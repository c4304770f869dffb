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

KEPT = 0.98  # of the record of recent samples, each time that more are learnt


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
    """Each table is [figure, entry], then two rows for the recent samples' count and weight."""

    def __init__(self, figures: int, tables: Arrays | None = None) -> None:
        self.figures = figures
        self.tables = tables or {}

    def predict(self, keys: Keys, first: int = 0) -> Floats:
        """[figure, decision], from the `first` figure on."""
        tables = ((self._table(name, key)[first : self.figures], key) for name, key in keys.items())
        return np.asarray(sum(table.take(key.values, axis=1) for table, key in tables))

    def learn(
        self, keys: Keys, samples: Floats, weights: Floats, caution: float, inertia: float
    ) -> None:
        """Move towards `samples`. Each table learns what those before it left unexplained.

        An entry holds back as if it rested on `caution` samples of its usual weight, and on the
        share `inertia` of its recent ones. So light samples teach it only if it has no others.
        """
        errors = samples - self.predict(keys)
        for name, key in keys.items():
            entry = key.values.astype(np.intp)
            *figures, count, weight = self._table(name, key)
            new_weight = np.bincount(entry, weights, key.size)
            count[:] = KEPT * count + np.bincount(entry, minlength=key.size)
            weight[:] = KEPT * weight + new_weight
            usual = np.divide(weight, count, out=np.ones_like(weight), where=count > 1e-6)
            backing = (1 - inertia) * new_weight + inertia * weight + caution * usual
            for figure, error in zip(figures, errors, strict=True):
                change = np.bincount(entry, weights * error, key.size) / backing
                figure += change
                error -= change[entry]

    def _table(self, name: str, key: Feature) -> Array:
        if name not in self.tables:
            self.tables[name] = np.zeros((self.figures + 2, key.size), np.float32)
        return self.tables[name]
