"""What every keep of a hand draws to, by inclusion and exclusion, as video poker is solved.

The hands that can be drawn are those that hold the kept cards and none of the thrown ones. So add
up, once, the hands that hold each smaller set of cards. Any keep is then a few subtractions.
"""

from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np

from games.arrays import Bools, Floats, Ints, adding_up
from games.cards import SUITS, Deck
from games.drop.deal import THROW, thrown_by
from games.ranking import EVERY_RANK, WIDTH, card_bits


def every_throw(size: int) -> Bools:
    """[throw, card]. A throw has a bit for each card thrown."""
    return thrown_by(THROW + np.arange(2**size), size)


class Draws:
    """`grade_of` numbers whole hands [..., card] below `grades`, and must treat all suits alike."""

    def __init__(
        self, deck: Deck, size: int, grade_of: Callable[[Ints], Ints], grades: int
    ) -> None:
        self.deck, self.size, self.grade_of = deck, size, grade_of
        self._patterns, steps = [np.zeros(1, int)], []  # both by the number of cards
        sets = np.zeros((1, 0), int)
        for held in range(1, size):
            grown = self._with_each_card(sets)
            patterns, first, larger = np.unique(
                self.pattern(card_bits(deck)[grown].sum(axis=-1)).ravel(),
                return_index=True,
                return_inverse=True,
            )
            steps.append(_tally(larger.reshape(len(sets), -1), len(patterns)))
            self._patterns.append(patterns)
            sets = grown.reshape(-1, held)[first]
        # By the number of cards, [pattern, grade]: the whole hands that hold those cards.
        self._holding = [_tally(grade_of(self._with_each_card(sets)), grades).toarray()]
        for missing, step in enumerate(reversed(steps), 2):
            self._holding.insert(0, step @ self._holding[0] / missing)

    def means(self, cards: Ints, worth: Floats) -> Floats:
        """[throw, hand, figure]: the mean of `worth[grade, figure]`, for `cards[hand, card]`."""
        sums = np.empty((2**self.size, len(cards), worth.shape[1]))
        bits, throws = card_bits(self.deck)[cards], every_throw(self.size)
        sums[0], holding = worth[self.grade_of(cards)], [each @ worth for each in self._holding]
        for throw, kept in enumerate(~throws[1:], 1):
            places = self._patterns[kept.sum()].searchsorted(self.pattern(bits @ kept))
            sums[throw] = holding[kept.sum()][places]
        for card in range(self.size):  # take out the hands that hold a card which was thrown
            by_card = sums.reshape(-1, 2, 2**card, *sums.shape[1:])
            by_card[:, 1] -= by_card[:, 0]
        ways = [comb(len(self.deck) - self.size, taken) for taken in throws.sum(axis=1)]
        sums /= np.maximum(ways, 1)[:, None, None]
        return sums

    def _with_each_card(self, sets: Ints) -> Ints:
        """[set, card that it lacks, card]."""
        lacks = (sets[:, :, None] != np.arange(len(self.deck))).all(axis=1)
        which, card = np.nonzero(lacks)
        return np.column_stack([sets[which], card]).reshape(len(sets), -1, sets.shape[1] + 1)

    def pattern(self, holdings: Ints) -> Ints:
        """One number for all holdings that differ only in the names of their suits and jokers."""
        shifts = WIDTH * np.arange(len(SUITS) + 1)
        *suits, jokers = (holdings >> shift & EVERY_RANK for shift in shifts)
        parts = np.stack([*np.sort(suits, axis=0), np.bitwise_count(jokers)], axis=-1)
        return np.asarray(parts @ (1 << shifts))


def _tally(found: Ints, size: int) -> Any:
    """[row, number]: how often each row has each number."""
    return adding_up(np.arange(len(found))[:, None], found, 1.0, (len(found), size))
