"""Holdings that play alike, as groups, and a quick way from any cards to their group."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Ints
from games.cards import JOKER, SUITS, Deck, every_holding

_ANY_SUIT = (1 << len(SUITS)) - 1
_TALLY_BITS = 3  # enough to count one rank in five cards


@dataclass(frozen=True, eq=False)
class Lookup:
    """A number for every holding, read with one table look-up a card, in any order of cards.

    A step's table has a row for each kind of partial holding and a column for each card. It
    gives where the next step's row starts, and the last gives the number itself.
    """

    steps: tuple[Ints, ...]

    def __call__(self, cards: Ints) -> Ints:
        """The number of each holding in [..., card]. Its cards must differ."""
        found = self.steps[0].take(cards[..., 0])
        for place, step in enumerate(self.steps[1:], 1):
            found += cards[..., place]
            found = step.take(found)
        return np.asarray(found)

    def one(self, cards: Iterable[int]) -> int:
        """The same for a single holding, without the cost of arrays."""
        found = 0
        for step, card in zip(self.steps, cards, strict=True):
            found = step.item(found + int(card))
        return found

    def then(self, numbers: Ints) -> "Lookup":
        """The look-up of `numbers[self(cards)]`, at no more cost."""
        return Lookup((*self.steps[:-1], numbers[self.steps[-1]]))


class Groups(NamedTuple):
    of: Lookup
    examples: Ints  # [group, card]: its first holding; the groups are in the order of these
    counts: Ints  # [group]: its holdings


@lru_cache(maxsize=32)
def group_holdings(deck: Deck, size: int, suits_matter: bool, suitless: str = "") -> Groups:
    """Group by ranks and, if suits matter, by whether all the cards are of one suit.

    Jokers and the `suitless` ranks fit any suit. A single card's suit is told in full.
    """
    cards = np.arange(len(deck))
    ranks = np.minimum(cards // deck.suits, len(deck.ranks))  # jokers share one
    if size == 1:
        lookup = Lookup((np.minimum(cards, len(deck) - deck.jokers) if suits_matter else ranks,))
    else:
        free = np.array([deck.rank(card) in (JOKER, *suitless) for card in range(len(deck))])
        fits = np.where(free, _ANY_SUIT, 1 << cards % deck.suits) * suits_matter
        lookup = _tallying(ranks, fits, size)
    holdings = every_holding(len(deck), size)
    kinds = lookup(holdings)
    # Tallies that need one card twice are never dealt, and get no group.
    first = np.full(lookup.steps[-1].max() + 1, len(kinds))
    np.minimum.at(first, kinds, np.arange(len(kinds)))
    dealt = np.argsort(first)[: np.count_nonzero(first < len(kinds))]
    group = np.zeros_like(first)
    group[dealt] = np.arange(len(dealt))
    examples = holdings[first[dealt]].astype(np.int64)
    return Groups(lookup.then(group), examples, np.bincount(kinds)[dealt])


def _tallying(ranks: Ints, fits: Ints, size: int) -> Lookup:
    """Tell holdings apart by a tally: a count of each rank, above the suits that all cards fit."""
    one_more = 1 << _TALLY_BITS * ranks + len(SUITS)
    tallies, steps = np.array([_ANY_SUIT]), []
    for to_come in reversed(range(size)):
        counts, suits = tallies[:, None] & ~_ANY_SUIT, tallies[:, None] & fits
        grown = counts + one_more + (suits if to_come else suits > 0)
        tallies, step = np.unique(grown.ravel(), return_inverse=True)
        steps.append(step * len(ranks) if to_come else step)
    return Lookup(tuple(steps))
