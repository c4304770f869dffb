"""Card removal as a weighted sum of deals in which there is none.

Deal with replacement from a deck in which j chosen cards count -1 instead of +1. Averaged over
the choices, a deal's weight depends only on how many of its cards appear an odd number of times.
So one weight for each j from 0 to `order` can cancel every deal that repeats a card, among any
2 * order + 1 cards. With no more cards dealt than that, the sum is the real deal, exactly. With
more, it leaves out only what takes more cards than that to go wrong together.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, factorial, perm
from typing import Literal

import numpy as np

from games.arrays import Floats, Ints
from games.cards import Deck

# What a game can tell of suits: nothing, which cards share one, or each one by name.
Suits = Literal["ignored", "alike", "ranked"]

_DECKS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class SignedDecks:
    """A mean over real deals is the weighted sum of the means over these decks' deals.

    A deck's chances sum to one, unless exactly half of it is negative. Then they sum to zero;
    that happens only where every card is dealt.
    """

    weights: Floats  # [deck]
    chances: Floats  # [deck, card]

    def chances_of(self, labels: Ints) -> Floats:
        """[deck, label], given a label from 0 up for each [card] or [card, card]."""
        ranked = np.argsort(labels, axis=None, kind="stable")
        starts = np.searchsorted(labels.ravel()[ranked], np.arange(labels.max() + 1))
        cards = np.unravel_index(ranked, labels.shape)
        parts = np.split(self.chances, range(_DECKS_AT_ONCE, len(self.chances), _DECKS_AT_ONCE))
        holdings = (np.prod([part.T[card] for card in cards], axis=0) for part in parts)
        return np.concatenate([np.add.reduceat(chances, starts).T for chances in holdings])


@lru_cache(maxsize=8)
def signed_decks(deck: Deck, dealt: int, order: int, suits: Suits) -> SignedDecks:
    """The decks for a deal of `dealt` cards. They are exact from order `dealt // 2` up."""
    order = min(order, dealt // 2)
    weights, chances = [], []
    for flipped, weight in enumerate(_weights(len(deck), min(dealt, 2 * order + 1))):
        signs, ways = (_by_suit if suits == "alike" else _by_group)(deck, flipped, suits)
        weights.append(weight * ways / ways.sum())
        chances.append(signs / _total(len(deck), flipped))
    return SignedDecks(np.concatenate(weights), np.concatenate(chances))


def deck_count(deck: Deck, order: int, suits: Suits) -> int:
    """Roughly how many decks an order takes, without making them."""
    by_flipped = np.ones(1)
    for size in np.bincount(_groups(deck, suits)):
        by_flipped = np.convolve(by_flipped, np.ones(size + 1))[: order + 1]
    alike = min(factorial(deck.suits), max(4 * order, 1)) if suits == "alike" else 1
    return int(by_flipped.sum()) // alike


def _total(size: int, flipped: int) -> int:
    return size - 2 * flipped or 1


def _weights(size: int, dealt: int) -> Floats:
    """By cards flipped: weights that leave only the deals of `dealt` different cards."""
    flips = range(dealt // 2 + 1)
    signs = [[_mean_sign(size, j, odd) for j in flips] for odd in range(dealt, -1, -2)]
    unscaled = np.linalg.solve(signs, np.eye(len(flips))[0])
    return np.array([unscaled[j] * (_total(size, j) ** dealt / perm(size, dealt)) for j in flips])


def _mean_sign(size: int, flipped: int, cards: int) -> float:
    """The mean product of the signs of some different cards: a Krawtchouk polynomial."""
    ways = (
        (-1) ** hit * comb(cards, hit) * comb(size - cards, flipped - hit)
        for hit in range(flipped + 1)
    )
    return float(sum(ways) / comb(size, flipped))


def _groups(deck: Deck, suits: Suits) -> Ints:
    """By card: its group of cards that play alike."""
    cards = np.arange(len(deck))
    return np.minimum(cards // deck.suits, len(deck.ranks)) if suits == "ignored" else cards


def _by_group(deck: Deck, flipped: int, suits: Suits) -> tuple[Floats, Floats]:
    """Signs [deck, card], shared out within each group, and the choices each deck stands for."""
    groups = _groups(deck, suits)
    sizes = np.bincount(groups)
    chosen = np.array(list(combinations_with_replacement(range(len(sizes)), flipped)), dtype=int)
    counts = _tally(chosen, len(sizes))
    counts = counts[(counts <= sizes).all(axis=1)]
    choose = np.array([[comb(size, n) for n in range(flipped + 1)] for size in sizes], dtype=float)
    return (1 - 2 * counts / sizes)[:, groups], choose[range(len(sizes)), counts].prod(axis=1)


def _by_suit(deck: Deck, flipped: int, suits: Suits) -> tuple[Floats, Floats]:
    """The same, with one deck for all those that differ only in the names of the suits."""
    chosen = np.array(list(combinations(range(len(deck)), flipped)), dtype=int)
    plain = chosen < len(deck) - deck.jokers
    bits = plain << chosen // deck.suits
    masks = [(bits * (chosen % deck.suits == suit)).sum(axis=1) for suit in range(deck.suits)]
    patterns = np.ravel_multi_index(np.sort(masks, axis=0), (2 ** len(deck.ranks),) * deck.suits)
    _, first, ways = np.unique(patterns, return_index=True, return_counts=True)
    return (1 - 2 * _tally(chosen[first], len(deck))).astype(float), ways.astype(float)


def _tally(chosen: Ints, size: int) -> Ints:
    """[row, item]: how often each row of `chosen` names each item."""
    return np.asarray((chosen[..., None] == np.arange(size)).sum(axis=1))
