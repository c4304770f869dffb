"""The ranker, as the games of rounds call it."""

from games.arrays import Ints
from games.ranking import BEST_LOW, FULL_HAND, WIDTH, HandType, Ranker, Way, card_bits, holding

__all__ = ["BEST_LOW", "FULL_HAND", "WIDTH", "HandType", "Way", "card_bits", "holding", "strength"]


def strength(holdings: Ints, way: Way) -> Ints:
    return Ranker(way).strength(holdings)
