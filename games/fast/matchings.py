"""Exact counts of the ways to deal two-card hands, where each hand has a weight.

A set of hands is a matching on the cards. Ranks that the weight treats alike form a lump, and
only the number of cards left in each lump matters, except to pairs. A pair is therefore counted
once as any two cards of its lump, and again for the rest of its weight. docs/method.md has more.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Ints
from games.errors import InputError

Weights = NDArray[Any]  # real or complex

MAX_TABLE_ENTRIES = 20_000_000
_KEPT_ENTRIES = 300_000  # a larger table is not kept for another count
_CHARTED_HANDS = 9
_FEW_DECKS = 100  # so few are quicker to count than to sort into those that are alike


class TooRaggedError(InputError):
    """The strategy is too far from a threshold to be counted exactly on this deck."""


@dataclass(frozen=True, eq=False)
class Decks:
    """What is left of one deck after various cards are gone."""

    suits: int
    left: Ints  # [deck, rank]


def ways_to_deal(cards: int, hands: int) -> int:
    """Sets of `hands` two-card hands that can be taken from `cards` cards."""
    return comb(max(cards, 0), 2 * hands) * prod(range(1, 2 * hands, 2))


def count_deals(weight: Weights, decks: Decks, hands: int | Ints) -> Weights:
    """For each deck: over all sets of `hands` hands, the sum of the product of their weights.

    `weight` is [rank, rank] and symmetric. `hands` is one number, or one for each deck.
    """
    most = max(int(np.max(hands)), 0)
    if most <= 1:
        one = ((decks.left @ weight - weight.diagonal()) * decks.left).sum(axis=1) / 2
        return np.asarray(np.where(hands == 1, one, hands == 0))
    # A chart asks for the same weights at table after table, so they share room for the largest.
    room = max(most, _CHARTED_HANDS)
    count = _prepared(weight.tobytes(), weight.dtype, decks, room, isinstance(hands, int))
    if count.table.size > _KEPT_ENTRIES:
        _prepared.cache_clear()
        _table.cache_clear()
    return _combine(count, hands, most)[count.same_as]


class _Count(NamedTuple):
    """All of a count that does not depend on the number of hands. Lists go by lump."""

    table: Weights
    pairs: list[Weights]  # [pairs, deck]
    places: list[Ints]  # [pairs, deck]: the cards that are then left, as a place in the table
    same_as: Ints  # [deck asked about]: the one that is counted for it


@lru_cache(maxsize=512)
def _prepared(
    weight_bytes: bytes, dtype: np.dtype[Any], decks: Decks, most: int, merge: bool
) -> _Count:
    weight = np.frombuffer(weight_bytes, dtype).reshape(decks.left.shape[1], -1)
    lumps = _lumps(weight)
    between = _between(weight, lumps)
    extra = weight.diagonal().copy()  # a pair's weight beyond that of its lump
    for place, lump in enumerate(lumps):
        extra[lump] -= between[place, place]
    # Cards that can be in no hand need no axis of the table.
    used = [bool(row.any()) for row in between]
    sizes = tuple(len(lump) * decks.suits * uses for lump, uses in zip(lumps, used, strict=True))
    left, same_as = decks.left, np.arange(len(decks.left))
    if merge and len(left) > _FEW_DECKS:
        left, same_as = _distinct(decks, _kinds(lumps, sizes, extra))
    table, pairs, places = _table(between.tobytes(), dtype, sizes, most), [], []
    for lump, size, stride in zip(lumps, sizes, table.strides[-2::-1], strict=True):
        cards = left[:, lump]
        pairs.append(_pair_counts(extra[lump], cards, most))
        cards_left = cards.sum(axis=1) - 2 * np.arange(len(pairs[-1]))[:, None]
        places.append(stride // table.itemsize * np.minimum(np.maximum(cards_left, 0), size))
    return _Count(table, pairs, places, same_as)


def _lumps(weight: Weights) -> list[list[int]]:
    """Ranks that weigh the same beside every third rank, the largest lump first."""
    itself = np.eye(len(weight), dtype=bool)
    alike = ((weight[:, None] == weight[None]) | itself[:, None] | itself[None]).all(axis=2)
    lumps: dict[int, list[int]] = {}
    for rank, first in enumerate(alike.argmax(axis=1).tolist()):
        lumps.setdefault(first, []).append(rank)
    return sorted(lumps.values(), key=len, reverse=True)


def _between(weight: Weights, lumps: list[list[int]]) -> Weights:
    """[lump, lump]: the weight of a hand with a card from each."""
    return np.asarray(weight[[lump[0] for lump in lumps]][:, [lump[-1] for lump in lumps]])


def _kinds(lumps: list[list[int]], sizes: tuple[int, ...], extra: Weights) -> tuple[int, ...]:
    """For each rank, the first one that it can swap places with; -1 if it is in no hand."""
    kinds = [-1] * len(extra)
    for lump, size in zip(lumps, sizes, strict=True):
        first: dict[complex, int] = {}
        for rank in lump:
            if size or extra[rank]:
                kinds[rank] = first.setdefault(extra[rank], rank)
    return tuple(kinds)


@lru_cache(maxsize=512)
def _distinct(decks: Decks, kinds: tuple[int, ...]) -> tuple[Ints, Ints]:
    """The decks that differ by more than a swap of ranks, and which of them each deck is like."""
    # A kind's cards left, in any order, are told by how many of its ranks have each number left.
    digits, radix = np.zeros((len(kinds), decks.suits + 1), np.int64), 1
    for kind in set(kinds) - {-1}:
        ranks = [rank for rank, other in enumerate(kinds) if other == kind]
        digits[ranks, 1:] = radix * (len(ranks) + 1) ** np.arange(decks.suits)
        radix *= (len(ranks) + 1) ** decks.suits
    keys = sum(row[left] for row, left in zip(digits, decks.left.T, strict=True))
    _, first, same_as = np.unique(keys, return_index=True, return_inverse=True)
    return decks.left[first], same_as


@lru_cache(maxsize=128)
def _table(
    between_bytes: bytes, dtype: np.dtype[Any], sizes: tuple[int, ...], most: int
) -> Weights:
    """[cards in the last lump, ..., cards in the first, hands]: weighted counts of deals.

    Built a card at a time: a new card is either in no hand, or in one with an earlier card.
    """
    if prod(size + 1 for size in sizes) * (most + 1) > MAX_TABLE_ENTRIES:
        raise TooRaggedError("this strategy is too ragged to count exactly: use fewer ranks")
    between = np.frombuffer(between_bytes, dtype).reshape(len(sizes), -1)
    table: Weights = np.eye(1, most + 1, dtype=dtype)[0]
    for lump, size in enumerate(sizes):
        grown = np.empty((size + 1, *table.shape), dtype)
        grown[0] = table
        partners = []
        for other in np.flatnonzero(between[lump, :lump]):
            skip = (slice(None),) * (lump - 1 - other)
            choices = np.arange(1, sizes[other] + 1).reshape(-1, *[1] * (other + 1))
            partners.append((skip, between[lump, other] * choices))
        for cards in range(1, size + 1):
            grown[cards] = grown[cards - 1]
            now, before = grown[cards, ..., 1:], grown[cards - 1, ..., :-1]
            for skip, choices in partners:
                now[*skip, 1:] += choices * before[*skip, :-1]
            if cards > 1 and between[lump, lump]:
                now += between[lump, lump] * (cards - 1) * grown[cards - 2, ..., :-1]
        table = grown
    return table


def _pair_counts(extra: Weights, left: Ints, most: int) -> Weights:
    """[pairs, deck]: the ways to take so many pairs from a lump, at their extra weights."""
    counts: Weights = np.ones((1, len(left)), extra.dtype)
    for weight in set(extra.tolist()) - {0}:
        alike = left[:, extra == weight]
        ways = _pair_ways(alike.shape[1], most)[:, *((alike == n).sum(axis=1) for n in (2, 3, 4))]
        ways = ways * weight ** np.arange(len(ways))[:, None]
        grown = np.zeros((min(len(counts) + len(ways) - 1, most + 1), len(left)), extra.dtype)
        for pairs, row in enumerate(counts):
            grown[pairs : pairs + len(ways)] += row * ways[: len(grown) - pairs]
        counts = grown
    return counts


@cache
def _pair_ways(ranks: int, most: int) -> Weights:
    """[pairs, ranks with two cards left, with three, with four]: the ways to take so many pairs."""
    ways = np.eye(min(2 * ranks, most) + 1, 1)[:, 0]
    for cards in (2, 3, 4):
        step = sum(ways_to_deal(cards, pairs) * np.eye(len(ways), k=-pairs) for pairs in range(3))
        by_ranks = [ways]
        for _ in range(ranks):
            by_ranks.append(np.tensordot(step, by_ranks[-1], 1))
        ways = np.stack(by_ranks, axis=-1)
    return ways


def _combine(count: _Count, hands: int | Ints, most: int) -> Weights:
    """Sum over how many pairs each lump gives up; the table counts the other hands."""
    taken = _splits(tuple(min(len(counts), most + 1) for counts in count.pairs), most)
    hands_left = hands - taken.sum(axis=0)[:, None]  # [split, deck]
    ways, place = hands_left >= 0, np.maximum(hands_left, 0)
    for counts, places, pairs in zip(count.pairs, count.places, taken, strict=True):
        if len(counts) == 1:
            place = place + places[0]
        else:
            place, ways = place + places.take(pairs, axis=0), ways * counts.take(pairs, axis=0)
    return np.asarray((ways * count.table.take(place)).sum(axis=0))


@lru_cache(maxsize=1024)
def _splits(limits: tuple[int, ...], most: int) -> Ints:
    """[lump, split]: every choice of numbers below `limits` that sum to at most `most`."""
    return np.array([split for split in product(*map(range, limits)) if sum(split) <= most]).T
