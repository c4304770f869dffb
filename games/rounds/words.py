"""A hand's strength in poker's words. Hands that differ only in small cards share a name."""

from functools import cache
from itertools import combinations

import numpy as np

from games.arrays import Ints
from games.cards import RANK_WORDS, RANKS, Cards
from games.hand_words import plural
from games.ranking import BEST_LOW, WIDTH, HandType, Way, holding
from games.rounds.rules import RoundsRules

# Each type's name, a hand's name, and the least that its top rank can be, counting from zero.
_TYPES = {
    HandType.PAIR: ("Pair", "pair of {many}", 0),
    HandType.TWO_PAIR: ("Two pair", "two pair, {many} up", 1),
    HandType.TRIPS: ("Three of a kind", "three {many}", 0),
    HandType.STRAIGHT: ("Straight", "{one}-high straight", 3),
    HandType.FLUSH: ("Flush", "{one}-high flush", 5),
    HandType.FULL_HOUSE: ("Full house", "{many} full", 0),
    HandType.QUADS: ("Four of a kind", "four {many}", 0),
    HandType.STRAIGHT_FLUSH: ("Straight flush", "{one}-high straight flush", 3),
    HandType.FIVE_OF_A_KIND: ("Five of a kind", "five {many}", 0),
}
_HIGH_ONLY = (HandType.STRAIGHT, HandType.FLUSH, HandType.STRAIGHT_FLUSH, HandType.FIVE_OF_A_KIND)


def round_name(rules: RoundsRules, round_: int) -> str:
    """Such as "5 cards low" or "7 cards high, sevens wild"."""
    cards, ways, wild = rules.schedule[round_]
    name = f"{cards} cards {ways[0]}" if len(ways) == 1 else f"{cards} cards"
    return f"{name}, {plural(wild)} wild" if wild else name


def round_of(rules: RoundsRules, cards: Cards) -> int:
    """The round in which a hand has so many cards."""
    return [each.cards for each in rules.schedule].index(len(cards))


def hand_name(rules: RoundsRules, cards: Cards, way: Way) -> str:
    """Such as "two pair, tens up" or "8-6 low"."""
    ranker = rules.ranker(round_of(rules, cards), way)
    strength = ranker.strength(np.array(holding(rules.deck, cards)))
    return hand_names(way)[int(name_places(strength, way))]


def hand_names(way: Way) -> tuple[str, ...]:
    """From weakest to strongest."""
    return tuple(name for name, _, _ in _ladder(way)[0])


def hand_taps(way: Way) -> list[tuple[str, str]]:
    """The same, each as a type and then a choice within it, such as "Pair" and "fours"."""
    return [(kind, which) for _, kind, which in _ladder(way)[0]]


def name_places(strengths: Ints, way: Way) -> Ints:
    """Each strength's place in `hand_names`."""
    return np.asarray(np.searchsorted(_ladder(way)[1], strengths, side="right") - 1)


@cache
def _ladder(way: Way) -> tuple[tuple[tuple[str, str, str], ...], Ints]:
    """Each name with its taps, and the strength at which it begins."""
    shift = way == "low"  # which moves the ace to the bottom
    ranks = np.roll(list(RANKS), shift).tolist()
    one, many = [RANK_WORDS[rank] for rank in ranks], [plural(rank) for rank in ranks]
    starts = {}
    for second, top in combinations(range(WIDTH), 2):
        two, start = f"{ranks[top]}-{ranks[second]}", (1 << top | 1 << second) << WIDTH
        starts[start] = f"{two} {way}", f"{ranks[top]} {way}", two
    for kind, (title, name, least) in _TYPES.items():
        for top in range(least, WIDTH) if way == "high" or kind not in _HIGH_ONLY else ():
            which = many[top] if "{many}" in name else f"{one[top]} high"
            start = kind << 2 * WIDTH | 1 << top + WIDTH
            starts[start] = name.format(one=one[top], many=many[top]), title, which
    packed, names = zip(*sorted(starts.items()), strict=True)
    if way == "high":
        return names, np.array(packed)
    return names[::-1], BEST_LOW + 1 - np.array([*packed[1:], BEST_LOW])[::-1]
