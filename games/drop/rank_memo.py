"""Levels of hands of over five cards, which are too many to list and slow to rank."""

from collections.abc import Callable

import numpy as np

from games.arrays import Ints
from games.drop.groups import labels, ranks_its_own_way
from games.drop.rules import DropRules
from games.drop.strength import flushes_count
from games.grouping import label_numbers, tallying
from games.ranking import FULL_HAND, Way

# Four bits count each suit's cards, wild ones too. From three, the fifth card sets the top bit.
_ONE_EACH, _THREE_EACH, _TOP_BITS = 0x1111, 0x3333, 0x8888


class RankMemo:
    """Most cannot hold a flush, and so go by their labels alone. Each such level is found once."""

    def __init__(self, rules: DropRules, way: Way, rank: Callable[[Ints], Ints]) -> None:
        self._rank, cards = rank, np.arange(len(rules.deck))
        no_misses = np.zeros((1, len(cards)), int)
        self._tally = tallying(label_numbers(labels(rules)), no_misses, rules.hand_size)
        self._levels = np.full(self._tally.steps[-1].max() + 1, -1)
        wild = rules.wild_cards(cards[:, None], way)[:, 0]
        self._suits = np.where(wild, _ONE_EACH, 1 << 4 * (cards % rules.suits))
        self._suits *= flushes_count(rules, way)

    @staticmethod
    def serves(rules: DropRules) -> bool:
        by_place = rules.public_cards > rules.common or rules.wild_kills
        return rules.hand_size > FULL_HAND and not (by_place or ranks_its_own_way(rules))

    def __call__(self, rows: Ints) -> Ints:
        tally = self._tally(rows)
        suits = sum(self._suits.take(rows[..., place]) for place in range(rows.shape[-1]))
        may_flush = ((suits + _THREE_EACH) & _TOP_BITS) > 0
        levels = np.asarray(self._levels[tally])
        unknown = may_flush | (levels < 0)
        levels[unknown] = self._rank(rows[unknown])
        self._levels[tally[unknown & ~may_flush]] = levels[unknown & ~may_flush]
        return levels
