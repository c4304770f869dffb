"""The keeps that are solved among, and what each becomes.

A small hand has all its keeps. A large one has a few for each number of cards taken, and hands
whose keeps fare alike are solved as one group. Throws count a hand's cards in `keep_order`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints, adding_up
from games.drop import DropRules
from games.drop.deal import legal_throws
from games.drop.ranking import hands
from solver.algorithms.pot_grid import rung_near
from solver.drop.counters.grades import Grades, grades
from solver.drop.exchange.draws import Draws, every_throw
from solver.drop.exchange.limits import beyond_counting
from solver.results.keeps import Keeps, keep_order, typical_cards

MOST_UNGROUPED, GROUPS = 2000, 900
FINE_GRADES = 500
_FEW_KEEPS = 8
_HANDS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Choices:
    """For some hands or groups. A keep's place is its *slot*, and the first is to stand pat."""

    chances: Floats  # [group]
    taken: Ints  # [slot]
    allowed: Bools  # [slot, group]
    becomes: Floats  # [slot, group, grade]
    ranks: Floats  # [group, rank]: how many of each are held


class Shortlist:
    """Arrays are by slot and by hand."""

    def __init__(self, rules: DropRules) -> None:
        self.rules, self.dealt, self.cards = rules, hands(rules), typical_cards(rules)
        means, legal = _winning(rules, self.cards), legal_throws(rules, self.cards).T
        self.taken, self.throws, self.allowed = _slots(means[..., : 1 + len(rules.ways)], legal)
        self.means = means[self.throws, np.arange(len(self.cards))] * self.allowed[..., None]
        # Whether nothing is left out: no keep, and nothing that tells hands apart.
        self.whole = rules.cards <= 3 and len(self.cards) <= MOST_UNGROUPED and not self.dealt.split

    @cached_property
    def group(self) -> Ints:
        """[hand]."""
        many = len(self.cards) > MOST_UNGROUPED
        return _clusters(self._traits()) if many else np.arange(len(self.cards))

    @cached_property
    def averaging(self) -> Any:
        """[group, hand]."""
        return averaging(self.group, self.dealt.chances)

    def plain(self, pot: float) -> Keeps:
        """The keep that does best against a fairly good hand, for its fee."""
        fees = self.rules.card_fee / pot * self.taken[:, None]
        worth = _plain_worth(self.rules, self.means) - fees
        best = np.where(self.allowed, worth, -np.inf).argmax(axis=0)
        return Keeps.fixed(self.rules, np.take_along_axis(self.throws, best[None], axis=0))

    def _traits(self) -> Floats:
        """[hand, trait]: above all, what its best keeps are worth, and which those are."""
        best = self.means.max(axis=0)
        by_slot = [0.3 * self.means, (self.means - best).clip(-0.1), self.allowed[..., None]]
        blockers = 0.01 * rank_counts(self.rules, self.cards)
        return np.hstack([3 * best, blockers, *np.concatenate(by_slot, axis=-1)])


@lru_cache(maxsize=4)
def shortlist(rules: DropRules) -> Shortlist:
    return Shortlist(rules)


def plain_keeps(rules: DropRules, pot: float) -> Keeps:
    """Sensible keeps that need no solve. Where keeps cannot be counted, they stand pat."""
    near = rung_near(np.clip(pot / rules.first_pot, 1 / 64, 64), 1, 2) if rules.card_fee else 1
    return _plain_keeps(rules, rules.first_pot * float(near))


def throw_values(keeps: Keeps, cards: Sequence[int], place: int) -> Floats:
    """[action - THROW], for cards that are lowest first. A keep that has no slot is estimated.

    It is valued as the best slot that takes as many cards, less what it plainly gives up.
    """
    rules, held, hand = keeps.rules, np.array([cards]), hands(keeps.rules).of(cards)
    listed = every_throw(rules.cards)[keeps.throws[:, hand]] @ (1 << keep_order(rules, held[0]))
    values = np.full(2**rules.cards, np.nan)
    np.fmax.at(values, listed, keeps.values[:, place, keeps.group[hand]])
    taken = every_throw(rules.cards).sum(axis=1)
    unlisted = legal_throws(rules, held[0]) & np.isnan(values)
    for count in np.unique(taken[unlisted]):
        plain = _plain_worth(rules, _winning(rules, held))[:, 0]
        best = np.nanargmax(np.where(taken == count, values, np.nan))
        guessed = values[best] - (plain[best] - plain).clip(0)
        values = np.where(unlisted & (taken == count), guessed, values)
    return values


@lru_cache(maxsize=32)
def _plain_keeps(rules: DropRules, pot: float) -> Keeps:
    if beyond_counting(rules):
        return Keeps.fixed(rules, np.zeros((1, 1), int))
    return shortlist(rules).plain(pot)


@lru_cache(maxsize=4)
def draws(rules: DropRules, graded: Grades) -> Draws:
    by_cards = hands(rules).groups.of.then(grade_of(graded))
    return Draws(rules.deck, rules.cards, by_cards, len(graded))


def grade_of(graded: Grades) -> Ints:
    """[hand], as it is dealt."""
    return graded.by_holding[np.argsort(graded.held.hand)]


@lru_cache(maxsize=4)
def group_choices(rules: DropRules, graded: Grades) -> Choices:
    listed = shortlist(rules)
    becomes = np.zeros((len(listed.taken), listed.averaging.shape[0], len(graded)))
    for start in range(0, len(listed.cards), _HANDS_AT_ONCE):
        some = slice(start, start + _HANDS_AT_ONCE)
        every = draws(rules, graded).means(listed.cards[some], np.eye(len(graded)))
        for slot, throws in enumerate(listed.throws[:, some]):
            becomes[slot] += listed.averaging[:, some] @ every[throws, np.arange(len(throws))]
    return Choices(
        chances=np.asarray(np.bincount(listed.group, listed.dealt.chances), float),
        taken=listed.taken,
        allowed=(listed.averaging @ ~listed.allowed.T == 0).T,
        becomes=becomes,
        ranks=listed.averaging @ rank_counts(rules, listed.cards),
    )


def every_choice(rules: DropRules, graded: Grades, cards: Ints) -> tuple[Choices, Ints]:
    """For `cards[hand, card]`, with a slot for each throw that any may make; and those throws."""
    legal = legal_throws(rules, cards).T
    throws = np.flatnonzero(legal.any(axis=1))
    becomes = draws(rules, graded).means(cards, np.eye(len(graded)))[throws]
    chances, taken = np.full(len(cards), 1 / len(cards)), every_throw(rules.cards).sum(axis=1)
    ranks = rank_counts(rules, cards)
    return Choices(chances, taken[throws], legal[throws], becomes, ranks), throws


def rank_counts(rules: DropRules, cards: Ints) -> NDArray[Any]:
    """[..., rank] from [..., card]. Jokers are one more rank."""
    ranks = np.minimum(np.arange(len(rules.deck)) // rules.suits, len(rules.deck.ranks))
    return np.asarray(np.eye(ranks[-1] + 1, dtype=int)[ranks[cards]].sum(axis=-2))


def averaging(group: Ints, weights: Floats) -> Any:
    """[group, member]: takes figures by member to their mean by group."""
    shares = weights / np.bincount(group, weights)[group]
    return adding_up(group, np.arange(len(group)), shares, (group.max() + 1, len(group)))


def _winning(rules: DropRules, cards: Ints) -> Floats:
    """[throw, hand, rival]: its chance against a weak hand, then strong and very strong ones."""
    graded = grades(rules, FINE_GRADES)
    beats = np.array([np.bincount(way, graded.chances).cumsum()[way] for way in graded.levels])
    worth = np.array([(beats**2).mean(axis=0), *beats**16, *beats**128])
    return draws(rules, graded).means(cards, worth.T)


def _plain_worth(rules: DropRules, winning: Floats) -> Floats:
    """In pots. To win rather than lose makes a difference of two."""
    return np.asarray(winning[..., 0] + winning[..., 1 : 1 + len(rules.ways)].mean(axis=-1))


def _slots(means: Floats, legal: Bools) -> tuple[Ints, Ints, Bools]:
    """Cards taken [slot], and throws and whether they are allowed [slot, hand].

    For each number taken, the best throw by each of `means` [throw, hand, worth] gets a slot.
    """
    counts, each = np.bitwise_count(np.arange(len(legal))), np.arange(legal.shape[1])
    used = np.flatnonzero(legal.any(axis=1))
    if len(used) <= _FEW_KEEPS:
        return counts[used].astype(int), used[:, None] + 0 * each, legal[used]
    slots, free = [], legal.copy()
    for taken in np.unique(counts[used]).tolist():
        for worth in np.moveaxis(means, -1, 0)[: np.count_nonzero(counts == taken)]:
            fits = counts[:, None] == taken
            throws = np.where(fits, np.where(free, worth, -1), -2).argmax(axis=0)
            slots.append((taken, throws, free[throws, each]))
            free[throws, each] = False
    taken, throws, allowed = map(np.array, zip(*slots, strict=True))
    return taken, throws, allowed


def _clusters(traits: Floats) -> Ints:
    """[hand]: its group, by Lloyd's method."""
    from scipy.cluster.vq import vq

    traits = traits.astype(np.float32)
    centres = np.random.default_rng(0).permutation(traits)[:GROUPS]
    for _ in range(6):
        group = np.unique(vq(traits, centres)[0], return_inverse=True)[1]
        centres = (averaging(group, np.ones(len(group))) @ traits).astype(np.float32)
    return np.asarray(group)
