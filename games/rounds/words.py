"""A hand's strength in poker's words. Hands that differ only in small cards share a name."""

from functools import cache
from itertools import combinations

import numpy as np

from games.arrays import Ints
from games.cards import RANKS
from games.rounds.ranking import BEST_LOW, WIDTH, HandType, Way

_ONE = "two three four five six seven eight nine ten jack queen king ace"
_MANY = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"

# Each type's name, and the least that its top rank can be, counting from zero.
_TYPES = {
    HandType.PAIR: ("pair of {many}", 0),
    HandType.TWO_PAIR: ("two pair, {many} up", 1),
    HandType.TRIPS: ("three {many}", 0),
    HandType.STRAIGHT: ("{one}-high straight", 3),
    HandType.FLUSH: ("{one}-high flush", 5),
    HandType.FULL_HOUSE: ("{many} full", 0),
    HandType.QUADS: ("four {many}", 0),
    HandType.STRAIGHT_FLUSH: ("{one}-high straight flush", 3),
}
_HIGH_ONLY = (HandType.STRAIGHT, HandType.FLUSH, HandType.STRAIGHT_FLUSH)


def hand_words(strength: int, way: Way) -> str:
    """Such as "two pair, tens up" or "8-6 low"."""
    return hand_names(way)[int(name_places(np.array(strength), way))]


def hand_names(way: Way) -> tuple[str, ...]:
    """From weakest to strongest."""
    return _ladder(way)[0]


def name_places(strengths: Ints, way: Way) -> Ints:
    """Each strength's place in `hand_names`."""
    return np.asarray(np.searchsorted(_ladder(way)[1], strengths, side="right") - 1)


@cache
def _ladder(way: Way) -> tuple[tuple[str, ...], Ints]:
    """The names, and the strength at which each begins."""
    shift = way == "low"  # which moves the ace to the bottom
    ranks, one, many = (np.roll(n, shift) for n in (list(RANKS), _ONE.split(), _MANY.split()))
    starts = {
        (1 << top | 1 << second) << WIDTH: f"{ranks[top]}-{ranks[second]} {way}"
        for second, top in combinations(range(WIDTH), 2)
    }
    for kind, (name, least) in _TYPES.items():
        for top in range(least, WIDTH) if way == "high" or kind not in _HIGH_ONLY else ():
            starts[kind << 2 * WIDTH | 1 << top + WIDTH] = name.format(one=one[top], many=many[top])
    packed, names = zip(*sorted(starts.items()), strict=True)
    if way == "high":
        return names, np.array(packed)
    return names[::-1], BEST_LOW + 1 - np.array([*packed[1:], BEST_LOW])[::-1]
