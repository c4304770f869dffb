"""Card removal as a weighted sum of deals in which there is none.

Deal each hand from its own copy of a deck in which j chosen cards count -1 instead of +1. Averaged
over the choices, a deal's weight depends only on how many cards it holds an odd number of times,
and is a polynomial of degree j in that number. In a real deal, every card is held once. So one
weight for each j up to `order` makes any polynomial of that degree, and we take the one nearest to
keeping real deals alone. From half the number of cards dealt, it keeps just those.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, factorial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from games.arrays import Floats, Ints
from games.cards import Deck
from games.drop import DropRules
from games.drop.ranking import rankings
from solver.drop.counters.holdings import Holdings

# What a game can tell of suits: nothing, which cards share one, or each one by name.
Suits = Literal["ignored", "alike", "ranked"]

_SIGNS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class SignedDecks:
    """A mean over real deals is the weighted sum of the means over these decks' deals.

    A deck's chances sum to one or, on a few very short decks, to zero.
    """

    weights: Floats  # [deck]
    chances: Floats  # [deck, holding]

    def split(self, decks: int) -> list["SignedDecks"]:
        parts = (slice(start, start + decks) for start in range(0, len(self.weights), decks))
        return [SignedDecks(self.weights[part], self.chances[part]) for part in parts]


def exact_order(rules: DropRules) -> int:
    return rules.cards_needed // 2


def flipped_decks(rules: DropRules, held: Holdings, flipped: int) -> SignedDecks:
    """The decks with so many cards negative, weighted for their mean. None gives fresh decks."""
    return _flipped_decks(held, flipped, _suits(rules, held))


def order_weights(rules: DropRules, order: int) -> Floats:
    """[flipped]: what each mean of `flipped_decks` counts for, in a count to `order`."""
    players = rules.cards_needed // rules.hand_size
    return _order_weights(len(rules.deck), rules.hand_size, players, order)


def deck_count(rules: DropRules, held: Holdings, order: int) -> int:
    """Roughly how many decks a count to `order` takes, without making them."""
    suits, by_flipped = _suits(rules, held), np.ones(1)
    for size in np.bincount(_groups(rules.deck, suits)):
        by_flipped = np.convolve(by_flipped, np.ones(size + 1))[: order + 1]
    renamings = min(factorial(rules.suits), (1, 4, 7, 12, 18)[min(order, 4)])
    return int(by_flipped.sum()) // (renamings if suits == "alike" else 1)


def _suits(rules: DropRules, held: Holdings) -> Suits:
    if rules.suits_break_ties or not held.whole:  # a sample is not even among the suits
        return "ranked"
    return "alike" if any(way.uses_suits for way in rankings(rules)) else "ignored"


@lru_cache(maxsize=32)
def _flipped_decks(held: Holdings, flipped: int, suits: Suits) -> SignedDecks:
    if not flipped:
        return SignedDecks(np.ones(1), held.chances[None])
    deck = held.hands.deck
    signs, ways = _by_suit(deck, flipped) if suits == "alike" else _by_group(deck, flipped, suits)
    sums, at_once = [], max(_SIGNS_AT_ONCE // len(held.listed), 1)
    for start in range(0, len(signs), at_once):
        part = signs[start : start + at_once].astype(np.int8)
        products = part.take(held.listed[:, 0], axis=1)
        for cards in held.listed.T[1:]:
            products *= part.take(cards, axis=1)
        sums.append(np.add.reduceat(products, held.starts, axis=1, dtype=np.int32))
    total = len(held.listed) * float(_mean_sign(len(deck), flipped, held.listed.shape[1]) or 1)
    return SignedDecks(ways / ways.sum(), np.concatenate(sums) / total)


@lru_cache(maxsize=256)
def _order_weights(size: int, hand_size: int, players: int, order: int) -> Floats:
    """The polynomial is the kernel, at the real deal, of the polynomials orthogonal under `odds`.

    The signs are nearly parallel, so this takes exact fractions.
    """
    odds = _odd_cards(size, hand_size, players)
    counts = sorted(odds, reverse=True)  # the real deal comes first
    chance = np.array([odds[count] for count in counts])
    weights, basis = np.zeros(order + 1, object), list[tuple[NDArray[Any], NDArray[Any]]]()
    for flipped in range(min(order + 1, len(counts))):
        signs = np.array([_mean_sign(size, flipped, count) for count in counts])
        recipe = np.eye(order + 1, dtype=object)[flipped]
        for other, its_recipe in basis:
            overlap = (chance * other) @ signs / ((chance * other) @ other)
            signs, recipe = signs - overlap * other, recipe - overlap * its_recipe
        basis.append((signs, recipe))
        weights = weights + recipe * (signs[0] / ((chance * signs) @ signs))
    totals = [
        (_mean_sign(size, flipped, hand_size) or 1) ** players for flipped in range(order + 1)
    ]
    return np.array(weights * totals, float)


def _odd_cards(size: int, hand_size: int, players: int) -> dict[int, Fraction]:
    """How often independent hands hold each number of cards an odd number of times."""
    ways = Counter({0: 1})
    for _ in range(players):
        before, ways = ways, Counter()
        for odd, count in before.items():
            for met in range(hand_size + 1):
                more = count * comb(odd, met) * comb(size - odd, hand_size - met)
                if more:
                    ways[odd + hand_size - 2 * met] += more
    return {odd: Fraction(count, ways.total()) for odd, count in ways.items()}


def _mean_sign(size: int, flipped: int, cards: int) -> Fraction:
    """The mean product of the signs of some different cards: a Krawtchouk polynomial."""
    ways = (
        (-1) ** hit * comb(cards, hit) * comb(size - cards, flipped - hit)
        for hit in range(flipped + 1)
    )
    return Fraction(sum(ways), comb(size, flipped))


def _groups(deck: Deck, suits: Suits) -> Ints:
    """By card: its group of cards that play alike."""
    cards = np.arange(len(deck))
    return np.minimum(cards // deck.suits, len(deck.ranks)) if suits == "ignored" else cards


def _by_group(deck: Deck, flipped: int, suits: Suits) -> tuple[Ints, Floats]:
    """Signs [deck, card], with the first cards of a group flipped, and the choices for each."""
    groups = _groups(deck, suits)
    sizes = np.bincount(groups)
    chosen = np.array(list(combinations_with_replacement(range(len(sizes)), flipped)), dtype=int)
    counts = _tally(chosen, len(sizes))
    counts = counts[(counts <= sizes).all(axis=1)]
    choose = np.array([[comb(size, n) for n in range(flipped + 1)] for size in sizes], dtype=float)
    place = np.arange(len(deck)) - groups.searchsorted(groups)
    return 1 - 2 * (place < counts[:, groups]), choose[range(len(sizes)), counts].prod(axis=1)


def _by_suit(deck: Deck, flipped: int) -> tuple[Ints, Floats]:
    """The same, with one deck for all those that differ only in the names of the suits."""
    chosen = np.array(list(combinations(range(len(deck)), flipped)), dtype=int)
    plain = chosen < len(deck) - deck.jokers
    bits = plain << chosen // deck.suits
    masks = [(bits * (chosen % deck.suits == suit)).sum(axis=1) for suit in range(deck.suits)]
    patterns = np.ravel_multi_index(np.sort(masks, axis=0), (2 ** len(deck.ranks),) * deck.suits)
    _, first, ways = np.unique(patterns, return_index=True, return_counts=True)
    return 1 - 2 * _tally(chosen[first], len(deck)), ways.astype(float)


def _tally(chosen: Ints, size: int) -> Ints:
    """[row, item]: how often each row of `chosen` names each item."""
    return np.asarray((chosen[..., None] == np.arange(size)).sum(axis=1))
