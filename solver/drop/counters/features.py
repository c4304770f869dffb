"""Features of a shown hand whose means can be counted, and that payoffs are nearly a sum of.

Whether a hand wins, pays or pays double follows from a few *tests* that each rival passes or
fails, such as "no better high" and "no better either way", and from how it compares with the dummy.
The chance that independent rivals all pass is a product. The settlement is asked what hands take,
pay and score, and each of those is fitted as a sum over the tests. Those sums are the features.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.stakes import in_proportion_up_to, tiers
from solver.drop.counters.holdings import holdings
from solver.drop.counters.showdowns import Showdowns, probes

_PROBES = 8000
_NEGLIGIBLE = 1e-9
_MOST_TIERS = 6  # past this they are not told apart, and what they change is left to sampling


class Tests:
    """Levels have the way to win as their first axis, and otherwise broadcast."""

    def __init__(self, rules: DropRules, from_below: bool) -> None:
        """Tests `from_below` find the worst hand."""
        self.rules, self.from_below = rules, from_below
        # A hand that ties with k others takes the integral of t^k, which Gauss's points give.
        most_tied = min(holdings(rules).most_tied, rules.seats + 1)
        nodes = np.polynomial.legendre.leggauss((most_tied + 1) // 2)[0]
        self.tie_points = [1.0, *((1 + nodes) / 2).tolist(), *[0.0] * rules.legs_hold_pot]
        self.tier = tiers(rules) * (tiers(rules)[-1] < _MOST_TIERS)
        self.tiers = int(self.tier[-1]) + 1
        self.standings = 3 ** len(rules.ways) * self.tiers**2

    def passed(self, rival: Ints, holder: Ints) -> Floats:
        """[test, ...]: how far `rival` passes each of `holder`'s tests. All pass the first."""
        lead = np.sign(holder - rival)
        tests = [np.ones(lead.shape[1:])]
        tests += [(way > 0) + point * (way == 0) for way in lead for point in self.tie_points]
        tests += [tests[0] * (self.tier[rival[0]] < tier) for tier in range(1, self.tiers)]
        if len(lead) > 1:
            tests += [(lead >= 0).all(axis=0), *[(lead > 0).all(axis=0)] * bool(self.rules.legs)]
        if self.from_below:
            tests += [lead[0] <= 0, lead[0] == 0]
        return np.array(tests, float)

    def standing(self, dummy: Ints, holder: Ints) -> Ints:
        """A number for all that can matter of the holder's own tier and of the dummy."""
        own = self.tier[holder[0]] + 0 * dummy[0]
        if not self.rules.dummy_size:
            return np.asarray(own)
        shape = (3,) * len(holder) + (self.tiers,) * 2
        parts = *(np.sign(holder - dummy) + 1), self.tier[dummy[0]] + 0 * own, own
        return np.asarray(np.ravel_multi_index(parts, shape))

    def of_dummy(self, levels: Ints, count: int) -> Floats:
        """[showdown, test]: the dummy's own tests, where the first `count` seats show."""
        return np.asarray(self.passed(levels[..., :count], levels[..., -1:]).prod(axis=-1).T)

    def of_shown(self, levels: Ints, shown: int) -> tuple[Floats, Ints]:
        """[showdown, holder, test] and [showdown, holder], where the first seats are shown."""
        players = levels[..., :shown]
        products = np.ones((*players.shape[1:], len(self.passed(players[:, :0], players[:, :0]))))
        for step in range(1, shown):
            products *= np.moveaxis(self.passed(np.roll(players, step, axis=2), players), 0, -1)
        return products, self.standing(levels[..., -1:], players)


@dataclass(frozen=True, eq=False)
class Features:
    tests: Tests
    weights: tuple[Floats, ...]  # with none, one and more in: [standing, test, feature]
    misfit: float  # the usual error in what a hand takes or pays
    scoop: Floats | None = None  # [test]: the dummy's feature, that it leaves every player legless

    def places(self, count: int) -> tuple[list[int], list[int]]:
        """Among the `means`: those that belong to no player, and a hand's with `count` in."""
        sizes = [1 + (self.scoop is not None), *(each.shape[-1] for each in self.weights)]
        shared, *own = np.split(np.arange(sum(sizes)), np.cumsum(sizes))
        return shared.tolist(), own[min(count, 2)].tolist()

    def means(self, dummy: Floats, standings: Ints, against: Floats) -> Floats:
        """[feature, deck, test, holder's grade], over the hands of a `dummy[deck, grade]`.

        `against` is [dummy's grade, standing * holder's grade]. The first feature is a constant.
        """
        weights = np.concatenate(self.weights, axis=-1)[standings]
        often = (dummy @ against).reshape(len(dummy), len(standings), -1)
        shared = np.array([np.eye(weights.shape[1])[0], *[self.scoop] * (self.scoop is not None)])
        return np.vstack([shared[:, None, :, None] * dummy[:, None], weights.T[:, None] @ often])

    def of(self, levels: Ints, count: int) -> Floats:
        """[showdown, shared + holder * feature], where the first `count` seats are in."""
        hands = shown(self.tests.rules, count)
        products, standing = self.tests.of_shown(levels, hands)
        features = np.einsum("sht,shtf->shf", products, self.weights[min(count, 2)][standing])
        dummy = [] if self.scoop is None else [self.tests.of_dummy(levels, hands) @ self.scoop]
        return np.column_stack(
            [np.ones(len(features)), *dummy, features.reshape(len(features), -1)]
        )


def shown(rules: DropRules, count: int) -> int:
    """How many hands are compared. With nobody in, all are, to find the weenie."""
    return count or rules.seats


@lru_cache(maxsize=16)
def fit_features(rules: DropRules) -> Features:
    """With the fewest tests that give what each hand takes and pays, or else the best."""
    found = _fitted(Tests(rules, from_below=False))
    if found.misfit > _NEGLIGIBLE**0.5:
        more = _fitted(Tests(rules, from_below=True))
        found = more if more.misfit < 0.8 * found.misfit else found
    if not (rules.legs and rules.dummy == "always" and len(rules.ways) > 1):
        return found
    some = probes(rules, np.full(_PROBES // 4, 2), seed=0)
    unscored = ~some.settle(rules, np.ones(1)).legs[0].any(axis=1)
    scoop = np.linalg.lstsq(found.tests.of_dummy(some.levels, 2), 1.0 * unscored, _NEGLIGIBLE)[0]
    return replace(found, scoop=np.asarray(scoop, float))


def _fitted(tests: Tests) -> Features:
    several = range(2, min(tests.rules.seats, 7) + 1)
    weights, misfits = zip(*(_fit(tests, counts) for counts in ([0], [1], several)), strict=True)
    return Features(tests, weights, max(misfits))


def results(rules: DropRules, showdowns: Showdowns) -> Floats:
    """[showdown, seat, result]: what the settlement gives each seat, at small and large pots."""
    pots = np.geomspace(0.05, 2, 9) * (rules.cap or 20 * rules.first_pot)
    pots = pots[:1] if in_proportion_up_to(rules) == np.inf else pots
    settled = showdowns.settle(rules, pots)
    cash, scored = settled.cash / pots[:, None, None], settled.legs[0] > 0
    alone = scored & (scored.sum(axis=1, keepdims=True) == 1) & rules.legs_hold_pot
    return np.stack([*cash.clip(0), *cash.clip(max=0), scored, alone], axis=-1)


def _fit(tests: Tests, counts: range | list[int]) -> tuple[Floats, float]:
    """[standing, test, feature], for showdowns with any of `counts` players in; and the misfit."""
    rules, products, standings, wanted = tests.rules, [], [], []
    for count in counts:
        some = probes(rules, np.full(_PROBES // (len(counts) + 2), count), seed=count)
        product, standing = tests.of_shown(some.levels, shown(rules, count))
        products.append(product.reshape(standing.size, -1))
        standings.append(standing.ravel())
        wanted.append(results(rules, some)[:, : standing.shape[1]].reshape(standing.size, -1))
    product, standing = np.concatenate(products), np.concatenate(standings)
    result = np.concatenate(wanted)
    weights = np.zeros((tests.standings, product.shape[1], result.shape[1]))
    for each in np.unique(standing):
        rows = standing == each
        weights[each] = np.linalg.lstsq(product[rows], result[rows], rcond=_NEGLIGIBLE)[0]
    # Keep only as many features as differ, and leave out what is the same for every hand.
    fitted = np.einsum("rt,rtf->rf", product, weights[standing])
    _, sizes, directions = np.linalg.svd(fitted - fitted.mean(axis=0), full_matrices=False)
    kept = max(int((sizes > _NEGLIGIBLE * len(fitted)).sum()), 1)
    return weights @ directions[:kept].T, float((fitted - result).std(axis=0).max())
