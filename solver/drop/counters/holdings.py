"""Holdings: the hand that a player declares with, together with its levels at the showdown."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb

import numpy as np

from games.arrays import Floats, Ints
from games.cards import every_holding
from games.drop import DropRules
from games.drop.ranking import Ranking, hands, rankings
from games.hands import Hands

MOST_LISTED = 3_000_000  # ways to hold cards; past this, a sample of them stands for all
MOST_HOLDINGS = 20_000


@dataclass(frozen=True, eq=False)
class Holdings:
    """They run from the weakest grade up. A grade is a level for each way to win."""

    hands: Hands
    hand: Ints  # [holding]
    grade: Ints  # [holding]
    levels: Ints  # [way, grade]
    listed: Ints  # [way to hold, card], by holding; any drawn cards come last
    starts: Ints  # [holding]: its first place in `listed`
    most_tied: int  # the most players who can really hold one level at once
    whole: bool  # whether every way to hold cards is listed
    rounded: bool  # whether neighbouring levels were merged, to keep the grades few

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts, append=len(self.listed))

    @cached_property
    def chances(self) -> Floats:
        return np.asarray(self.counts / len(self.listed))

    def examples(self, rng: np.random.Generator, holdings: Ints | slice = slice(None)) -> Ints:
        """[..., card]: a way to hold each, drawn at random."""
        return self.listed.take(self.starts[holdings] + rng.integers(self.counts[holdings]), axis=0)

    def by_grade(self, by_holding: Floats) -> Floats:
        """Sum the last axis over each grade's holdings."""
        if self.levels.shape[1] == len(self.grade):
            return by_holding
        return np.add.reduceat(by_holding, self._grade_starts, axis=-1)

    def by_hand(self, by_holding: Floats) -> Floats:
        """Sum the last axis over each hand's holdings."""
        order, starts = self._hand_runs
        in_order = by_holding.take(order, axis=-1)
        return in_order if len(starts) == len(order) else np.add.reduceat(in_order, starts, axis=-1)

    @cached_property
    def _grade_starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.grade, prepend=-1))

    @cached_property
    def _hand_runs(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.hand, kind="stable")
        return order, np.flatnonzero(np.diff(self.hand[order], prepend=-1))


def holdings(rules: DropRules, most_grades: int = MOST_HOLDINGS) -> Holdings:
    ways = rankings(rules)
    if np.prod([len(way.examples) for way in ways]) <= most_grades:
        most_grades = MOST_HOLDINGS  # nothing to round, so every caller shares one answer
    return _holdings(hands(rules), ways, most_grades)


@lru_cache(maxsize=8)
def _holdings(dealt: Hands, ways: tuple[Ranking, ...], most_grades: int) -> Holdings:
    listed, whole = _listed(dealt, ways[0].examples.shape[1])
    hand = dealt.of_many(listed[:, : dealt.size]).astype(np.int64)
    true_levels = levels = [way.of(listed).astype(np.int64) for way in ways]
    shape, bands = (*(len(way.examples) for way in ways), len(dealt)), most_grades
    while True:
        keys = np.ravel_multi_index((*levels, hand), shape)
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        grades, grade = np.unique(keys[order[starts]] // len(dealt), return_inverse=True)
        if len(grades) <= most_grades and len(starts) <= MOST_HOLDINGS:
            break
        bands = min(bands, len(grades)) // 2
        levels = [_in_bands(level, bands) for level in true_levels]
    return Holdings(
        hands=dealt,
        hand=hand[order[starts]],
        grade=grade,
        levels=np.array(np.unravel_index(grades, shape[:-1])),
        listed=listed[order],
        starts=starts,
        most_tied=max(_most_tied(listed, level, len(dealt.deck)) for level in true_levels),
        whole=whole,
        rounded=levels is not true_levels,
    )


def _listed(dealt: Hands, size: int) -> tuple[Ints, bool]:
    """Every way to hold `size` cards, told apart by which come before declaring; or a sample."""
    cards = len(dealt.deck)
    if comb(cards, size) * comb(size, dealt.size) <= MOST_LISTED:
        places = range(size)
        splits = [
            [*first, *(place for place in places if place not in first)]
            for first in combinations(places, dealt.size)
        ]
        return every_holding(cards, size)[:, splits].reshape(-1, size), True
    rng, every = np.random.default_rng(0), every_holding(cards, size)
    sample = rng.permuted(every[rng.integers(len(every), size=MOST_LISTED // 3)], axis=1)
    # Each hand is there at least once.
    fillers = [np.setdiff1d(np.arange(size), held)[: size - dealt.size] for held in dealt.examples]
    return np.vstack([sample, np.hstack([dealt.examples, fillers])]).astype(every.dtype), False


def _in_bands(level: Ints, bands: int) -> Ints:
    """Each level moved up to the top of its band. Good hands get narrow bands."""
    below = np.bincount(level).cumsum() / len(level)
    band = (bands * (1 - np.sqrt(1 - below))).astype(int)
    return np.asarray((band.searchsorted(band, side="right") - 1)[level])


def _most_tied(listed: Ints, level: Ints, deck_size: int) -> int:
    used = np.zeros((level.max() + 1, deck_size), bool)
    for cards in listed.T:
        used[level, cards] = True
    return max(int(used.sum(axis=1).max()) // listed.shape[1], 1)
