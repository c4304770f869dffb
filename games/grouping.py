"""Holdings that play alike, as groups, and a quick way from any cards to their group."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Ints
from games.cards import JOKER, SUITS, WILD, Deck, every_holding

MOST_ROWS = 3_200_000  # holdings that are ever listed one by one: enough for five cards
_MARK_BITS, _NO_FLUSH = 4, 15  # a suit's mark is 0 if all cards fit it, or names the one odd rank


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

    def extended(self, numbers: Ints) -> "Lookup":
        """With one more card, which comes last: `numbers` is [number so far, card]."""
        return Lookup((*self.steps[:-1], self.steps[-1] * numbers.shape[1], numbers.ravel()))


class Groups(NamedTuple):
    of: Lookup
    examples: Ints  # [group, card]: its first holding; the groups are in the order of these
    counts: Ints  # [group]: its holdings


@lru_cache(maxsize=32)
def group_holdings(
    deck: Deck,
    size: int,
    suits_matter: bool,
    suitless: str = "",
    labels: tuple[str, ...] | None = (),
    flush_draws: bool = False,
) -> Groups:
    """Group by the cards' `labels` and, if suits matter, by whether all are of one suit.

    The labels are the ranks unless given; with None, each holding is a group of its own. Wild
    cards and the `suitless` ranks fit any suit. A single card's suit is told in full. Hands that
    are of one suit but for a card are `flush_draws`, and may be told apart by that card's rank.
    """
    cards, holdings = np.arange(len(deck)), every_holding(len(deck), size)
    if labels is None:
        return Groups(_numbering(len(deck), size), holdings, np.ones(len(holdings), int))
    labels = labels or tuple(rank for rank, _ in deck.faces)
    if size == 1:
        own = np.minimum(cards, len(deck) - deck.jokers) if suits_matter else label_numbers(labels)
        lookup = Lookup((own,))
    else:
        free = np.array([fits_any_suit(label, suitless) for label in labels])
        fits = free | (cards % deck.suits == np.arange(deck.suits)[:, None])
        misses = ~fits * (1 + cards // deck.suits if flush_draws else _NO_FLUSH) * suits_matter
        lookup = tallying(label_numbers(labels), misses, size)
    kinds = lookup(holdings)
    # Tallies that need one card twice are never dealt, and get no group.
    first = np.full(lookup.steps[-1].max() + 1, len(kinds))
    np.minimum.at(first, kinds, np.arange(len(kinds)))
    dealt = np.argsort(first)[: np.count_nonzero(first < len(kinds))]
    group = np.zeros_like(first)
    group[dealt] = np.arange(len(dealt))
    examples = holdings[first[dealt]].astype(np.int64)
    return Groups(lookup.then(group), examples, np.bincount(kinds)[dealt])


def fits_any_suit(label: str, suitless: str) -> bool:
    return label in (JOKER, WILD, *suitless) or label[-1] in SUITS


def with_public(groups: Groups, labels: tuple[str, ...]) -> Groups:
    """Each group beside each label of a public card, which comes last."""
    kinds = label_numbers(labels)
    unheld = (groups.examples[:, :, None] != np.arange(len(labels))).all(axis=1)  # [group, card]
    left = unheld[:, :, None] & (kinds[:, None] == np.arange(kinds.max() + 1))
    group, kind = np.nonzero(left.any(axis=1))
    numbers = np.zeros((len(unheld), kinds.max() + 1), int)
    numbers[group, kind] = np.arange(len(group))
    examples = np.column_stack([groups.examples[group], left.argmax(axis=1)[group, kind]])
    counts = groups.counts[group] * left.sum(axis=1)[group, kind]
    return Groups(groups.of.extended(numbers[:, kinds]), examples, counts)


def split_groups(groups: Groups, deck_size: int, size: int, key: Callable[[Ints], Ints]) -> Groups:
    """Part rows of cards that differ in `key`. A row is `size` cards, and then any public one."""
    rows, lookup = every_holding(deck_size, size), _numbering(deck_size, size)
    if groups.examples.shape[1] > size:
        unheld = (rows[:, :, None] != np.arange(deck_size)).all(axis=1)
        holding, card = np.nonzero(unheld)
        rows = np.column_stack([rows[holding], card])
        lookup = lookup.extended((unheld.cumsum().reshape(unheld.shape) - 1).clip(0))
    keys = np.unique(key(rows), return_inverse=True)[1]
    _, first, part, counts = np.unique(
        groups.of(rows) * len(rows) + keys,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    return Groups(lookup.then(part.astype(np.int32)), rows[first].astype(np.int64), counts)


def label_numbers(labels: tuple[str, ...]) -> Ints:
    """By card: its label's number."""
    return np.array([*map(list(dict.fromkeys(labels)).index, labels)])


@lru_cache(maxsize=4)
def _numbering(deck_size: int, size: int) -> Lookup:
    """Each holding's place in `every_holding`."""
    if size == 1:
        return Lookup((np.arange(deck_size),))
    smaller, holdings = _numbering(deck_size, size - 1), every_holding(deck_size, size)
    numbers: NDArray[Any] = np.zeros((comb(deck_size, size - 1), deck_size), np.int32)
    for last in range(size):
        others = smaller(np.delete(holdings, last, axis=1))
        numbers[others, holdings[:, last]] = np.arange(len(holdings))
    return smaller.extended(numbers)


def tallying(kinds: Ints, misses: Ints, size: int) -> Lookup:
    """Tell holdings apart by a tally: a count of each kind, above a mark for each suit.

    `misses` is [suit, card]: the mark that a card leaves on a suit which is clear so far.
    """
    digits = np.cumprod([1, *np.minimum(np.bincount(kinds), size) + 1])
    shifts = _MARK_BITS * np.arange(len(misses))
    one_more = digits[kinds] << _MARK_BITS * len(misses)
    tallies, steps = np.zeros(1, int), []
    for to_come in reversed(range(size)):
        old = (tallies >> shifts[:, None] & _NO_FLUSH).astype(np.int8)
        counts = tallies - (1 << shifts) @ old
        had, added = old[:, :, None], misses.astype(np.int8)[:, None]
        marks = np.where((had > 0) & (added > 0), _NO_FLUSH, had | added)
        suits = np.tensordot(1 << shifts, marks, 1) if to_come else marks.min(axis=0)
        tallies, step = np.unique((counts[:, None] + one_more + suits).ravel(), return_inverse=True)
        steps.append(step * len(kinds) if to_come else step)
    return Lookup(tuple(steps))
