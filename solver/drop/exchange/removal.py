"""Card removal between players who exchange: signed decks, over all the cards that each uses.

A player's own discards are never drawn again in any of these. To first order, a deck tilts each
hand by how many cards of one rank it uses. Where suits do not matter there is every order.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Floats, Ints, adding_up
from games.drop import DropRules
from games.drop.groups import labels
from games.drop.ranking import hands
from games.grouping import label_numbers
from solver.drop.counters.grades import Grades
from solver.drop.counters.signed_decks import signs_by_group, signs_by_tally, weights_for
from solver.drop.exchange.choices import Choices, averaging, grade_of, rank_counts, shortlist
from solver.drop.exchange.draws import every_throw

_SPARSE = 0.1  # a matrix with less of its entries filled is quicker as a sparse one
_NUMBERS_AT_ONCE = 2_000_000
_RANK_BITS = 3


class Decks(NamedTuple):
    """A mean over real deals is the weighted sum of the means over these decks' deals."""

    weights: Floats  # [deck]
    tilts: Floats  # [deck, group]: what its chance is multiplied by
    becomes: list[Any]  # by slot, [group, deck * grade], with those tilts and the drawn cards'


def fresh_decks(choices: Choices) -> Decks:
    """Each player has a deck of their own."""
    return Decks(np.ones(1), np.ones((1, len(choices.chances))), [*map(_packed, choices.becomes)])


def first_order_decks(
    rules: DropRules, graded: Grades, choices: Choices, at_once: int
) -> Iterator[Decks]:
    """One fresh deck, and one for each rank. The ranks drawn are told from the grade reached."""
    size, dealt = len(rules.deck), hands(rules)
    copies = rank_counts(rules, np.arange(size))
    scale = -2 * np.sqrt(size * (size - 1)) / copies  # as if one of the rank counted -1
    excess = (choices.ranks - rules.cards * copies / size) * scale / (size - rules.cards)
    tilts = 1 + np.pad(excess.T, ((1, 0), (0, 0)))
    by_grade = averaging(grade_of(graded), dealt.chances) @ rank_counts(rules, dealt.examples)
    by_grade = np.pad((by_grade * scale).T, ((1, 0), (0, 0)))  # [deck, grade]
    weights = np.append(1 + size / 4, -copies / 4)
    for some in _runs(len(weights), at_once):
        becomes = []
        for taken, chances in zip(choices.taken, choices.becomes, strict=True):
            drawn = by_grade[some] / (size - rules.cards - taken)
            tilted = (tilts[some].T - chances @ drawn.T)[..., None] + drawn
            tilted *= chances[:, None]
            becomes.append(_packed(tilted.reshape(len(chances), -1)))
        yield Decks(weights[some], tilts[some], becomes)


def signed_decks(rules: DropRules, graded: Grades, order: int, at_once: int) -> Iterator[Decks]:
    """Some at a time. Each player is dealt the most that can be taken, and sees those taken."""
    used, size = _used_cards(rules, graded), rules.cards + rules.most_exchanged
    by_flipped = weights_for(
        len(rules.deck), (size,) * (rules.seats + bool(rules.dummy_size)), order
    )
    at_once = min(at_once, 1 + _NUMBERS_AT_ONCE // sum(len(slot.grade) for slot in used.slots))
    groups, cards = label_numbers(labels(rules)), np.arange(len(rules.deck))[:, None]
    signs, ways = zip(*(signs_by_group(groups, n) for n in range(order + 1)), strict=True)
    flips = (np.vstack(signs) < 0) @ rank_counts(rules, cards)
    weights = np.hstack([w * each / each.sum() for w, each in zip(by_flipped, ways, strict=True)])
    return (used.decks(flips[some], weights[some]) for some in _runs(len(weights), at_once))


class _Slot(NamedTuple):
    """The grades that one slot's keeps can reach: a *cell* for each hand and grade."""

    taken: int
    starts: Ints  # [hand, and one more]: its first cell
    grade: Ints  # [cell]
    chances: Any  # [cell, the ranks used]


class _UsedCards:
    """The ranks that a player can use, dealt and drawn. A tally of ranks is one number."""

    def __init__(self, rules: DropRules, graded: Grades) -> None:
        listed, self.grades = shortlist(rules), len(graded)
        self.copies = rank_counts(rules, np.arange(len(rules.deck)))
        self.shifts = _RANK_BITS * np.arange(len(self.copies))
        cards = rank_counts(rules, listed.cards[..., None]) @ (1 << self.shifts)  # [hand, card]
        tallies, self.steps = [cards.sum(axis=1)], []  # both by the cards taken
        each = np.arange(len(cards))
        reached = [adding_up(each, each, 1.0, (len(each), len(each)))]
        for _ in range(rules.most_exchanged):
            left = self.copies - self._counts(tallies[-1])
            which, rank = np.nonzero(left)
            one_more = tallies[-1][which] + (1 << self.shifts[rank])
            grown, to = np.unique(one_more, return_inverse=True)
            chances = left[which, rank] / left[0].sum()
            self.steps.append(adding_up(which, to, chances, (len(left), len(grown))))
            tallies.append(grown)
            reached.append(reached[-1] @ self.steps[-1])
        self.fullest, self.slots, order = self._counts(tallies[-1]), [], np.argsort(tallies[0])
        for taken, throws in zip(listed.taken.tolist(), listed.throws, strict=True):
            ways = reached[taken].tocoo()
            thrown = (cards * every_throw(rules.cards)[throws]).sum(axis=1)
            final = tallies[taken][ways.col] - thrown[ways.row]
            hand = order[tallies[0].searchsorted(final, sorter=order)]
            keys = ways.row * self.grades + grade_of(graded)[hand]
            cells, cell = np.unique(keys, return_inverse=True)
            starts = cells.searchsorted(self.grades * np.arange(len(cards) + 1))
            chances = adding_up(cell, ways.col, ways.data, (len(cells), ways.shape[1]))
            self.slots.append(_Slot(taken, starts, cells % self.grades, chances))
        self.all_ways = np.prod(np.vectorize(comb)(self.copies, self.fullest), axis=1)

    def decks(self, flips: Ints, weights: Floats) -> Decks:
        """With `flips[deck, rank]` cards negative."""
        from scipy.sparse import csr_array

        signs = signs_by_tally(self.copies, self.fullest, flips)
        mean = self.all_ways @ signs / self.all_ways.sum()
        by_taken = [signs / np.where(abs(mean) > 1e-12, mean, 1)]
        for step in reversed(self.steps):
            by_taken.insert(0, step @ by_taken[0])
        becomes, decks = [], np.arange(len(flips))
        for taken, starts, grade, chances in self.slots:
            columns = (grade[:, None] + self.grades * decks).ravel()
            entries = (chances @ by_taken[taken]).ravel(), columns, starts * len(decks)
            becomes.append(csr_array(entries, (len(starts) - 1, self.grades * len(decks))))
        return Decks(weights, by_taken[0].T, becomes)

    def _counts(self, tallies: Ints) -> Ints:
        return np.asarray(tallies[:, None] >> self.shifts & 2**_RANK_BITS - 1)


@lru_cache(maxsize=4)
def _used_cards(rules: DropRules, graded: Grades) -> _UsedCards:
    return _UsedCards(rules, graded)


def _runs(count: int, at_once: int) -> list[slice]:
    return [slice(start, start + at_once) for start in range(0, count, at_once)]


def _packed(matrix: Floats) -> Any:
    from scipy.sparse import csr_array

    return csr_array(matrix) if np.count_nonzero(matrix) < _SPARSE * matrix.size else matrix
