"""Hands of two to seven cards, ranked high or ace-to-five low, any number at once.

A holding is one integer: thirteen bits for each suit, a bit for each card held. So holdings
add up as cards are dealt. A strength is positive, and greater for the hand that wins. It packs
the type of hand, the ranks that make it, and the kickers, the last two as sets of bits.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from typing import Literal

import numpy as np

from games.arrays import Ints
from games.cards import RANKS, SUITS, Deck

Way = Literal["high", "low"]

WIDTH = len(RANKS)
EVERY_RANK = (1 << WIDTH) - 1
FULL_HAND = 5
BEST_LOW = 1 << 30  # a low hand's strength counts down from here


class HandType(IntEnum):
    NO_PAIR = 0
    PAIR = 1
    TWO_PAIR = 2
    TRIPS = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    QUADS = 7
    STRAIGHT_FLUSH = 8


@cache
def card_bits(deck: Deck) -> Ints:
    """[card] -> the holding of that card alone."""
    return np.array(
        [1 << WIDTH * SUITS.index(s) + RANKS.index(r) for r, s in map(list, deck.names)]
    )


def holding(deck: Deck, cards: Iterable[int]) -> int:
    return int(card_bits(deck)[list(cards)].sum())


def strength(holdings: Ints, way: Way) -> Ints:
    """Each holding's best five cards, or all of them if it has fewer."""
    suits = [holdings >> WIDTH * suit & EVERY_RANK for suit in range(len(SUITS))]
    return _high(suits) if way == "high" else BEST_LOW - _low(suits)


def _high(suits: list[Ints]) -> Ints:
    top, straights = _keep(highest=True), _straights()
    held, pairs, trips, quads = _repeats(suits)
    flush = sum(suit * (np.bitwise_count(suit) >= FULL_HAND) for suit in suits)
    three, two = top[1][trips], top[2][pairs]
    filler = top[1][pairs & ~three]
    two_pair = np.bitwise_count(two) == 2
    # Each type of hand where the holding has it, and zero elsewhere. The best one counts.
    candidates = (
        _pack(HandType.NO_PAIR, top[5][held]),
        _pack(HandType.PAIR, two, top[3][held ^ two]),
        _pack(HandType.TWO_PAIR, two * two_pair, top[1][held ^ two]),
        _pack(HandType.TRIPS, three, top[2][held ^ three]),
        _pack(HandType.STRAIGHT, straights[held]),
        _pack(HandType.FLUSH, top[5][flush]),
        _pack(HandType.FULL_HOUSE, three * (filler > 0), filler),
        _pack(HandType.QUADS, quads, top[1][held ^ quads]),
        _pack(HandType.STRAIGHT_FLUSH, straights[flush]),
    )
    return np.asarray(np.maximum.reduce(candidates))


def _low(suits: list[Ints]) -> Ints:
    """How bad the best low is. A rank is repeated only if there are too few different ones."""
    bottom = _keep(highest=False)
    aces_low = [(suit << 1 | suit >> WIDTH - 1) & EVERY_RANK for suit in suits]
    held, pairs, trips, quads = _repeats(aces_low)
    size = np.minimum(sum(np.bitwise_count(suit).astype(np.int64) for suit in suits), FULL_HAND)
    short = size - np.bitwise_count(held)
    two_pairs = np.bitwise_count(pairs) >= 2
    cases = (
        (short <= 0, HandType.NO_PAIR, bottom[5][held]),
        (short == 1, HandType.PAIR, bottom[1][pairs]),
        ((short == 2) & two_pairs, HandType.TWO_PAIR, bottom[2][pairs]),
        (short == 2, HandType.TRIPS, trips),
        (two_pairs, HandType.FULL_HOUSE, bottom[1][trips]),
    )
    packed = np.select(
        [applies for applies, _, _ in cases],
        [_pack(kind, made, (held ^ made) * (short > 0)) for _, kind, made in cases],
        _pack(HandType.QUADS, quads, held ^ quads),
    )
    return np.asarray(packed)


def _repeats(suits: list[Ints]) -> tuple[Ints, Ints, Ints, Ints]:
    """The ranks held at least once, twice, three times and four times."""
    c, d, h, s = suits
    either, both = (c | d, h | s), (c & d, h & s)
    return (
        either[0] | either[1],
        both[0] | both[1] | either[0] & either[1],
        both[0] & either[1] | both[1] & either[0],
        both[0] & both[1],
    )


def _pack(kind: HandType, made: Ints, kickers: Ints | int = 0) -> Ints:
    return np.asarray((kind << 2 * WIDTH | made << WIDTH | kickers) * (made > 0))


@cache
def _keep(highest: bool) -> Ints:
    """[count, set of ranks] -> that many of its highest ranks, or of its lowest."""
    ranks = np.arange(EVERY_RANK + 1)
    kept = np.zeros((FULL_HAND + 1, len(ranks)), np.int64)
    counts = np.arange(FULL_HAND + 1)[:, None]
    for bit in range(WIDTH)[:: -1 if highest else 1]:
        kept |= (ranks & 1 << bit) * (np.bitwise_count(kept) < counts)
    return kept


@cache
def _straights() -> Ints:
    """[set of ranks] -> the top rank of its best straight, or zero. An ace plays at either end."""
    ranks = np.arange(EVERY_RANK + 1)
    ladder = ranks << 1 | ranks >> WIDTH - 1
    tops = np.bitwise_and.reduce([ladder << step for step in range(FULL_HAND)])
    return np.asarray(_keep(highest=True)[1][tops >> 1])
