"""Grades: the hands at the showdown, with neighbouring levels merged if there are too many."""

from functools import lru_cache

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands, rankings
from games.drop.stakes import tiers


class Grades:
    """A grade is a band of levels for each way to win. With one way, they run from the weakest."""

    def __init__(self, rules: DropRules, most: int) -> None:
        dealt = hands(rules)
        levels = np.array([way.of(dealt.examples) for way in rankings(rules)])
        tier = tiers(rules)[levels[0]]
        bands, wanted = levels, most
        while (found := np.unique([tier, *bands], axis=1, return_inverse=True))[0].shape[1] > most:
            bands = np.array([_in_bands(level, dealt.chances, wanted) for level in levels])
            wanted = wanted * 7 // 8
        self.of_hand: Ints = found[1].ravel()
        self.tier, self.bands = found[0][0], found[0][1:]  # [grade] and [way, grade]
        self.whole = bands is levels
        # [way, grade]: how often two hands of its band really tie, and how many hands are below.
        self.ties, self.below = np.zeros((2, *self.bands.shape))
        for way, (level, band) in enumerate(zip(levels, bands, strict=True)):
            by_band = np.bincount(band, dealt.chances)
            tied = np.bincount(band, dealt.chances * np.bincount(level, dealt.chances)[level])
            own = self.bands[way]
            self.ties[way] = tied[own] / by_band[own] ** 2
            self.below[way] = (by_band.cumsum() - by_band / 2)[own]

    def __len__(self) -> int:
        return len(self.tier)


@lru_cache(maxsize=8)
def grades(rules: DropRules, most: int) -> Grades:
    return Grades(rules, most)


def _in_bands(level: Ints, chances: Floats, bands: int) -> Ints:
    """Good hands get narrow bands."""
    by_level = np.bincount(level, chances)
    above = 1 - by_level.cumsum() + by_level / 2
    return np.asarray((bands * (1 - np.sqrt(above))).astype(int)[level])
