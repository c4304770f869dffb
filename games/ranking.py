"""What beats what: hands of one to seven cards, high or low, any number at once.

A holding is one integer: thirteen bits for each suit, a bit for each card held, and then a bit
for each joker. So holdings add up as cards are dealt. A strength is positive, and greater for the
hand that wins. It packs the place of the hand's type, the ranks that make the type, and the
kickers, the last two as sets of bits.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from games.arrays import Bools, Ints
from games.cards import JOKER, RANKS, SUITS, Deck

Way = Literal["high", "low"]

WIDTH = len(RANKS)
EVERY_RANK = (1 << WIDTH) - 1
FULL_HAND = 5
BEST_LOW = 1 << 30  # a low hand's strength counts down from here

_FIRST_JOKER = WIDTH * len(SUITS)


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
    FIVE_OF_A_KIND = 9


POKER_ORDER = tuple(HandType)
RUNS = (HandType.STRAIGHT, HandType.FLUSH, HandType.STRAIGHT_FLUSH)  # these take every card
FLUSHES = {HandType.FLUSH, HandType.STRAIGHT_FLUSH}
SETS = {  # worst first, with the cards of each rank that they take
    HandType.PAIR: (2,),
    HandType.TWO_PAIR: (2, 2),
    HandType.TRIPS: (3,),
    HandType.FULL_HOUSE: (3, 2),
    HandType.QUADS: (4,),
    HandType.FIVE_OF_A_KIND: (5,),
}


class Made(NamedTuple):
    """A strength, unpacked. Ranks come in the order in which they decide."""

    kind: HandType
    ranks: str
    kickers: str


@cache
def card_bits(deck: Deck) -> Ints:
    """[card] -> the holding of that card alone."""
    plain = [name for name in deck.names if name != JOKER]
    places = [WIDTH * SUITS.index(name[1]) + RANKS.index(name[0]) for name in plain]
    places += range(_FIRST_JOKER, _FIRST_JOKER + deck.jokers)
    return np.array([1 << place for place in places], np.int64)


def holding(deck: Deck, cards: Iterable[int]) -> int:
    return int(card_bits(deck)[list(cards)].sum())


def holdings_of(deck: Deck, cards: Ints, wild: Bools) -> Ints:
    """The holding of each [..., card], with jokers in place of the cards that are `wild`."""
    bits, naturals = card_bits(deck), np.zeros(cards.shape[:-1], np.int64)
    wilds = naturals.copy()
    for place in range(cards.shape[-1]):  # NumPy is slow to sum along a short last axis
        naturals += bits.take(cards[..., place]) * ~wild[..., place]
        wilds += wild[..., place]
    return np.asarray(naturals | ((1 << wilds) - 1) << _FIRST_JOKER)


@dataclass(frozen=True)
class Ranker:
    """One way of ranking hands. The defaults are poker's.

    A wild card stands for any card of the deck's ranks, even one that the hand holds, but a
    flush has no rank twice. Straights and flushes never count in a low hand.
    """

    way: Way = "high"
    wild: str = ""  # ranks; a joker is always wild
    ranks: Sequence[str] = RANKS  # those in the deck
    order: tuple[HandType, ...] = POKER_ORDER  # of high hands, worst first; sets in poker's order
    run: int = FULL_HAND  # cards in a straight or a flush
    lowest_straight: str = "2"  # no straight has a lower top card
    aces_low: bool = True  # in a low hand

    @property
    def type_order(self) -> tuple[HandType, ...]:
        """From low to high, as in `rank_order`. A low hand wants the first of each."""
        return POKER_ORDER if self.way == "low" else self.order

    @property
    def rank_order(self) -> str:
        return "A" + RANKS[:-1] if self.way == "low" and self.aces_low else RANKS

    def strength(self, holdings: Ints) -> Ints:
        """Each holding's best five cards, or all of them if it has fewer."""
        natural = EVERY_RANK & ~_rank_set(self.wild)
        suits = [holdings >> WIDTH * suit & natural for suit in range(len(SUITS))]
        wilds = self.wilds(holdings)
        # Without wild cards, every table is read at one row, which is far quicker.
        spare = np.minimum(wilds, FULL_HAND) if wilds.any() else 0
        if self.way == "low":
            return np.asarray(BEST_LOW - self._low(suits, spare, _count(holdings)))
        candidates = (
            _pack(self.order.index(kind), made, kickers)
            for kind, made, kickers in (*self._sets(suits, spare), *self._runs(suits, spare))
            if kind in self.order
        )
        return np.asarray(reduce(np.maximum, candidates))

    def wilds(self, holdings: Ints) -> Ints:
        """How many wild cards each holding has."""
        ranks = sum(_rank_set(self.wild) << WIDTH * suit for suit in range(len(SUITS)))
        return _count(holdings & (ranks | -1 << _FIRST_JOKER))

    def unpack(self, strength: int) -> Made:
        packed = BEST_LOW - strength if self.way == "low" else strength
        names = self.rank_order
        ranks, kickers = (
            "".join(names[bit] for bit in reversed(range(WIDTH)) if packed >> shift + bit & 1)
            for shift in (WIDTH, 0)
        )
        kind = self.type_order[packed >> 2 * WIDTH]
        if kind == HandType.NO_PAIR and kickers:  # a pair, where pairs do not count
            return Made(kind, kickers * 2, "")
        return Made(kind, ranks, kickers)

    def _sets(
        self, suits: list[Ints], wilds: Ints | int
    ) -> Iterator[tuple[HandType, Ints, Ints | int]]:
        """Each type with the ranks that make it, or zero where it is not made, and its kickers.

        The best set takes every wild card, since one to spare would make a better set. So
        kickers, and the pair in a full house, are always natural.
        """
        top, deck = _keep(highest=True), _rank_set(self.ranks)
        held, pairs, trips, quads = _repeats(suits)
        at_least: list[Any] = [deck, held, pairs, trips, quads, held & 0]

        def best_set(size: int) -> Ints:
            natural = np.asarray(np.maximum(size - wilds, 0))
            ranks = np.choose(natural, at_least) if natural.ndim else at_least[int(natural)]
            return np.asarray(top[1][ranks])

        two, three, four, five = map(best_set, range(2, 6))
        both, filler = top[2][pairs], top[1][pairs & ~three]
        yield HandType.NO_PAIR, top[5][held | top[wilds, deck & ~held]], 0
        if HandType.PAIR not in self.order:
            # Two cards only: K-K comes between K-Q and A-2.
            yield HandType.NO_PAIR, np.maximum(2 * two - 1, 0), two
        yield HandType.PAIR, two, top[3][held & ~two]
        yield HandType.TWO_PAIR, both * (np.bitwise_count(both) == 2), top[1][held & ~both]
        yield HandType.TRIPS, three, top[2][held & ~three]
        yield HandType.FULL_HOUSE, three * (filler > 0), filler
        yield HandType.QUADS, four, top[1][held & ~four]
        yield HandType.FIVE_OF_A_KIND, five, 0

    def _runs(self, suits: list[Ints], wilds: Ints | int) -> Iterator[tuple[HandType, Ints, int]]:
        """Straights and flushes, in the form of `_sets`."""
        deck, lowest = _rank_set(self.ranks), RANKS.index(self.lowest_straight)

        def best_suit(table: Ints) -> Ints:
            return np.asarray(reduce(np.maximum, (table[wilds, suit] for suit in suits)))

        if HandType.STRAIGHT in self.order:
            held = reduce(np.bitwise_or, suits)
            yield HandType.STRAIGHT, _straights(deck, self.run, lowest)[wilds, held], 0
        if HandType.FLUSH in self.order:
            yield HandType.FLUSH, best_suit(_flushes(deck, self.run)), 0
        if HandType.STRAIGHT_FLUSH in self.order:
            yield HandType.STRAIGHT_FLUSH, best_suit(_straights(deck, self.run, lowest)), 0

    def _low(self, suits: list[Ints], wilds: Ints | int, size: Ints) -> Ints:
        """How bad the best low is. A rank is repeated only if there are too few different ones."""
        bottom, deck = _keep(highest=False), np.asarray(_rank_set(self.ranks))
        if self.aces_low:
            deck, *suits = ((s << 1 | s >> WIDTH - 1) & EVERY_RANK for s in (deck, *suits))
        held, pairs, trips, quads = _spread(wilds, _repeats(suits), deck)
        short = np.minimum(size, FULL_HAND) - _count(held)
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


def _repeats(suits: list[Ints]) -> list[Ints]:
    """The ranks held at least once, twice, three times and four times."""
    c, d, h, s = suits
    either, both = (c | d, h | s), (c & d, h & s)
    return [
        either[0] | either[1],
        both[0] | both[1] | either[0] & either[1],
        both[0] & either[1] | both[1] & either[0],
        both[0] & both[1],
    ]


def _spread(wilds: Ints | int, repeats: list[Ints], deck: Ints) -> list[Ints]:
    """`repeats` once each wild card has become the lowest of the ranks that are held least."""
    filled = []
    for ranks in repeats:
        if np.any(wilds):
            added = _keep(highest=False)[wilds, deck & ~ranks]
            ranks, wilds = ranks | added, wilds - _count(added)
        filled.append(ranks)
    return filled


def _pack(place: int, made: Ints, kickers: Ints | int = 0) -> Ints:
    return np.asarray((place << 2 * WIDTH | made << WIDTH | kickers) * (made > 0))


def _count(bits: Ints) -> Ints:
    return np.asarray(np.bitwise_count(bits), np.int64)


def _rank_set(ranks: Iterable[str]) -> int:
    return sum({1 << RANKS.index(rank) for rank in ranks})


@cache
def _keep(highest: bool) -> Ints:
    """[count, set of ranks] -> that many of its highest ranks, or of its lowest."""
    ranks, bits = np.arange(EVERY_RANK + 1), 1 << np.arange(WIDTH)
    first = np.append(0, np.repeat(bits, bits)) if highest else ranks & -ranks
    kept = [ranks & 0]
    for _ in range(FULL_HAND):
        kept.append(kept[-1] | first[ranks ^ kept[-1]])
    return np.array(kept)


@cache
def _straights(deck: int, run: int, lowest: int) -> Ints:
    """[wilds, set of ranks] -> the top rank of its best straight, or zero."""
    ranks, wilds = np.arange(EVERY_RANK + 1), np.arange(FULL_HAND + 1, dtype=np.uint8)[:, None]
    tops = np.zeros((len(wilds), len(ranks)), np.int16)
    for top in range(max(run - 2, lowest), WIDTH):
        # One below the two is the ace again.
        straight = sum(1 << (top - step) % WIDTH for step in range(run))
        if straight & deck == straight:
            made = np.bitwise_count(straight & ~ranks) <= wilds
            tops = np.maximum(tops, made * np.int16(1 << top))
    return tops.astype(np.int64)


@cache
def _flushes(deck: int, run: int) -> Ints:
    """[wilds, set of ranks in one suit] -> the ranks of its best flush, or zero."""
    top, ranks = _keep(highest=True), np.arange(EVERY_RANK + 1)
    best = top[run][ranks | top[:, deck & ~ranks]]
    return np.asarray(best * (np.bitwise_count(best) == run))
