"""A showdown's payoffs as a sum of terms whose means can be counted, whatever the keeps.

Each term is one shown hand's tier, times a *test* that all the other shown hands pass, such as
"no better high". The settlement pays a few endings, and the terms' prices follow from those.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import rankings
from games.drop.settlement import settle_levels
from games.drop.stakes import tiers
from games.errors import InputError
from solver.drop.counters.grades import Grades, grades
from solver.drop.counters.showdowns import Showdowns
from solver.drop.exchange.tree import ExchangeTree, Leaves

_TRIALS = 600
_ROUNDING = 1e-8
# What a rival passes with if it is worse one way, level, or better.
_ANY, _NO_BETTER, _HALF_TIES, _WORSE = (1, 1, 1), (1, 1, 0), (1, 0.5, 0), (1, 0, 0)
_NO_WORSE = 0, 1, 1


class _Fit(NamedTuple):
    levels: Ints  # [way, ending, shown hand]
    to_prices: Floats  # [term, ending]: the first term is a constant
    misfit: float  # the most that it is off, in pots, on trials with many ties
    plain_misfit: float  # the same, on trials with none


class Payoffs:
    """Endings run by players in, line, who takes a card (nobody first), and levels."""

    def __init__(self, tree: ExchangeTree, graded: Grades) -> None:
        self.tree, self.rules, self.graded = tree, tree.rules, graded
        self.tier = tiers(self.rules)[graded.levels[0]]  # [grade]
        self.tiers = int(self.tier.max()) + 1
        usual = [_ANY, _NO_BETTER, _HALF_TIES, *[_WORSE] * (self.rules.seats == 3)]
        for each_way in (usual, [*usual, _NO_WORSE]):
            # [test, way, how the rival stands]
            self.tests = np.array(list(product(each_way, repeat=len(self.rules.ways)))[1:])
            self.fits = [self._fit(leaves) for leaves in tree.leaves]
            if max(fit.plain_misfit for fit in self.fits) < _ROUNDING:
                break
        else:
            raise InputError(
                "an exchange is not solved where what a loser pays turns on several other hands: "
                "change the rules on who pays; this game can still be played with simple bots"
            )
        self.exact = max(fit.misfit for fit in self.fits) < _ROUNDING
        parts = list(map(self._endings, tree.leaves, self.fits))
        self._ends = np.cumsum([len(went_in) for went_in, _, _ in parts])[:-1]
        went_in, levels, taken = map(np.concatenate, zip(*parts, strict=True))
        self.endings = Showdowns(went_in, np.moveaxis(levels, 1, 0), taken)
        # [test, way, grade]: for a rival of the hand's own band, who may be worse, level or better
        worse, level, better = np.moveaxis(self.tests, -1, 0)[..., None]
        ties = _true_ties(self.rules, graded)
        self._alike = ties * level + (1 - ties) * (worse + better) / 2
        if len(graded.levels) > 1:
            lead = np.sign(graded.levels[:, :, None] - graded.levels[:, None])[:, :, None]
            ways = [np.moveaxis(each, 0, 1)[:, None] for each in (worse, self._alike, better)]
            self._passed = np.choose(lead + 1, ways).prod(axis=0).reshape(len(graded), -1)

    def prices(self, paid: Floats) -> list[Floats]:
        """For each of the tree's `leaves`, [leaf, seat, term], from `paid[ending, seat]`."""
        found, parts = [], np.split(paid, self._ends)
        for leaves, fit, some in zip(self.tree.leaves, self.fits, parts, strict=True):
            line, weights = self._weights(leaves)
            shape = line.max() + 1, weights.shape[1], -1, paid.shape[1]
            by_line = fit.to_prices @ some.reshape(shape)
            found.append(np.einsum("lv,lvts->lst", weights, by_line[line]))
        return found

    def ending_chances(self, means: list[Floats]) -> Floats:
        """[ending], from the terms' means, which are [leaf, term] for each of the tree's."""
        found = []
        for leaves, fit, mean in zip(self.tree.leaves, self.fits, means, strict=True):
            line, weights = self._weights(leaves)
            by_line = np.zeros((line.max() + 1, weights.shape[1], len(fit.levels[0])))
            np.add.at(by_line, line, weights[..., None] * (mean @ fit.to_prices)[:, None])
            found.append(by_line.ravel())
        return np.concatenate(found)

    def passing(self, rivals: Floats) -> Floats:
        """[..., test, grade]: how many of `rivals[..., grade]` pass each test of such a hand."""
        if len(self.graded.levels) > 1:
            flat = rivals.reshape(-1, rivals.shape[-1]) @ self._passed
            return np.reshape(flat, (*rivals.shape[:-1], len(self.tests), -1))
        return self._running(rivals[..., None, :], *self.tests[:, 0, ::2].T)

    def passed_by(self, holders: Floats) -> Floats:
        """[..., grade]: the total of `holders[..., test, grade]` whose test such a rival passes."""
        if len(self.graded.levels) > 1:
            flat = holders.reshape(-1, self._passed.shape[1]) @ self._passed.T
            return np.reshape(flat, (*holders.shape[:-2], -1))
        return np.asarray(self._running(holders, *self.tests[:, 0, ::-2].T).sum(axis=-2))

    def _running(self, by_grade: Floats, below: Floats, above: Floats) -> Floats:
        so_far, below, above = by_grade.cumsum(axis=-1), below[:, None], above[:, None]
        total = by_grade * (self._alike[:, 0] - below)
        total += (below - above) * so_far
        total += above * so_far[..., -1:]
        return np.asarray(total)

    def _weights(self, leaves: Leaves) -> tuple[Ints, Floats]:
        """Each leaf's place among the lines, and its weights [leaf, who takes a card]."""
        cards = leaves.paying[:, 1 : self._takers(leaves)]
        weights = np.column_stack([leaves.paying[:, 0] - cards.sum(axis=1), cards])
        return np.unique(leaves.line, return_inverse=True)[1], weights

    def _takers(self, leaves: Leaves) -> int:
        return 1 + leaves.players_in * bool(self.rules.card_fee)

    def _endings(self, leaves: Leaves, fit: _Fit) -> list[Ints]:
        """Who is in, the levels [ending, way, seat and then the dummy], and the cards taken."""
        lines, first = np.unique(leaves.line, return_index=True)
        seated = (leaves.seats[first, :, None] == np.arange(self.rules.seats + 1)).astype(int)
        taken = np.pad(seated[..., :-1], ((0, 0), (1, 0), (0, 0)))[:, : self._takers(leaves), None]
        levels = np.einsum("weh,lhs->lews", fit.levels, seated)[:, None]
        went_in = self.tree.lines.went_in[lines, None, None]
        shape = len(lines), taken.shape[1], levels.shape[2]
        whole = (np.broadcast_to(a, (*shape, *a.shape[3:])) for a in (went_in, levels, taken))
        return [each.reshape(-1, *each.shape[3:]) for each in whole]

    def _fit(self, leaves: Leaves) -> _Fit:
        """Exact at the commonest endings that pin every price down."""
        from scipy.linalg import qr

        rng, shown = np.random.default_rng(0), leaves.seats.shape[1]
        trials = np.hstack([self._trials(rng, shown, spread) for spread in (3, 12, 10**6)])
        terms = self._terms(trials)
        distinct, first, often = np.unique(terms, axis=0, return_index=True, return_counts=True)
        tied = (np.diff(np.sort(trials)) == 0).any(axis=(0, 2))
        weighted = distinct.T * often * np.where(tied[first], 1e-3, 1)
        sizes, order = qr(weighted, mode="r", pivoting=True)
        kept = first[order[: np.count_nonzero(abs(sizes.diagonal()) > _ROUNDING)]]
        to_prices = np.linalg.pinv(terms[kept])
        levels = np.zeros((*trials.shape[:2], self.rules.seats + 1), int)
        levels[..., leaves.seats[0]] = trials
        went_in, legs = self.tree.lines.went_in[leaves.line[0]], np.zeros(self.rules.seats, int)
        pot = np.array(self.rules.first_pot)
        cash = settle_levels(self.rules, pot, went_in, levels[..., :-1], levels[..., -1], legs).cash
        misses = abs(terms @ (to_prices @ cash[kept]) - cash).max(axis=1) / pot
        return _Fit(trials[:, kept], to_prices, misses.max(), misses[~tied].max(initial=0))

    def _trials(self, rng: np.random.Generator, shown: int, spread: int) -> Ints:
        """[way, trial, shown hand]: levels from the top `spread` of a tier, so that some tie."""
        ways, shape = rankings(self.rules), (_TRIALS, shown)
        ends = tiers(self.rules).searchsorted(np.arange(self.tiers + 1))
        found = []
        for edges in (ends, *[np.array([0, len(way)]) for way in ways[1:]]):
            tier = rng.integers(rng.integers(1, len(edges), (_TRIALS, 1)), size=shape)
            depth = rng.integers(np.minimum(np.diff(edges), spread)[tier])
            found.append(edges[tier + 1] - 1 - depth)
        return np.array(found)

    def _terms(self, levels: Ints) -> Floats:
        """[ending, 1 + shown hand * test * tier]."""
        # [way, ending, holder, rival]
        stands = 1 + np.sign(levels[:, :, None, :] - levels[..., None])
        passed = np.prod([self.tests[:, way, each] for way, each in enumerate(stands)], axis=0)
        passed = np.where(np.eye(levels.shape[2], dtype=bool), 1, passed).prod(axis=-1)
        tier = np.eye(self.tiers)[tiers(self.rules)[levels[0]]]
        terms = np.einsum("teh,ehc->ehtc", passed, tier).reshape(len(tier), -1)
        return np.column_stack([np.ones(len(terms)), terms])


def _true_ties(rules: DropRules, graded: Grades) -> Floats:
    """[way, grade]: how often two hands really tie, whose levels were merged into this one's."""
    every, found = grades(rules), []
    for merged, level in zip(graded.levels, every.levels, strict=True):
        pairs = every.chances * np.bincount(level, every.chances)[level]
        tied, held = (np.bincount(merged[graded.of], each) for each in (pairs, every.chances))
        found.append(tied[merged] / held[merged] ** 2)
    return np.array(found)
