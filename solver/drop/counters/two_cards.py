"""The exact count of the house game and its like: two plain cards, and every seat playing alike.

It takes strategies near a threshold only, so it finishes and measures what CFR finds. It gives the
chance of each way that the top of a showdown can stand, and the mean number of players in. That is
enough wherever each further loser changes the payoffs by the same amount, which is checked.
"""

from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.fast import drops
from games.fast.odds import MOST_TIED, rank_deck
from games.table import IN, OUT
from solver.drop.counters.counter import COMMON_RULES, understood
from solver.drop.counters.tops import BEATEN, FOLDED, TOP, Tops

UNDERSTANDS = COMMON_RULES | {"dummy"}

_TIES = MOST_TIED + 1
_FIGURES = 2 + 4 * _TIES  # one, the others in, and four runs of chances by how many tie
_ROUNDING = 1e-11


def understands(rules: DropRules) -> bool:
    plain = (rules.declare, rules.showdown, rules.cards) == ("together", "high", 2)
    return plain and not rules.legs_hold_pot and understood(rules, UNDERSTANDS)


class TwoCards:
    """One table, at every pot. Figures are [action, figure, hand], and prices [action, figure]."""

    def __init__(self, rules: DropRules, tops: Tops) -> None:
        self.rules, self.tops = rules, tops
        self._deck = rank_deck(len(rules.deck.ranks), rules.suits)
        self._counted = lru_cache(256)(self._count)
        self._curve = lru_cache(64)(self._fit_curve)
        self._design = _design(tops, rules.weenie)
        self._to_prices = np.linalg.pinv(self._design, rcond=_ROUNDING)

    def prices(self, payoffs: Floats) -> Floats | None:
        """[..., action, figure] from payoffs by [..., ending]; None unless they fit exactly."""
        wanted = payoffs[..., self.tops.possible]
        prices = wanted @ self._to_prices.T
        if np.abs(prices @ self._design.T - wanted).max() > _ROUNDING * np.abs(wanted).max():
            return None
        return np.reshape(prices, (*prices.shape[:-1], 2, _FIGURES))

    def values(self, go_in: Floats, prices: Floats) -> Floats:
        """[action, hand], where all the others go in as often as `go_in`."""
        return np.asarray((prices[:, None] @ self.figures(go_in))[:, 0])

    def figures(self, go_in: Floats) -> Floats:
        """Quicker while one hand's frequency is being sought."""
        mixed = np.flatnonzero(go_in % 1)
        if len(mixed) != 1:
            return self._counted(go_in.tobytes())
        curve = self._curve(np.floor(go_in).tobytes(), int(mixed[0]))
        return np.reshape(go_in[mixed[0]] ** np.arange(len(curve)) @ curve, (2, _FIGURES, -1))

    def _count(self, go_in_bytes: bytes) -> Floats:
        others, go_in = self.rules.seats - 1, np.frombuffer(go_in_bytes)
        found = drops.contest(self._deck, others, self.rules.dummy, go_in_bytes)
        figures = np.zeros((2, _FIGURES, len(go_in)))
        figures[:, 0], figures[:, 1] = 1, found.others_in
        runs = figures[:, 2:].reshape(2, 2, 2, _TIES, -1)
        runs[IN], runs[OUT, 0] = (found.mine, found.better), found.theirs
        if self.rules.weenie:
            runs[OUT, 1] = drops.weenies(self._deck, others, go_in, found.nobody)
        else:
            runs[OUT, 1, 0, 0] = found.nobody
        return figures

    def _fit_curve(self, pure_bytes: bytes, hand: int) -> Floats:
        """The figures as a polynomial in one hand's frequency, powers first.

        This is exact: the degree is the number of others who can hold the hand at once.
        """
        frequencies = np.linspace(0, 1, min(self.rules.seats - 1, MOST_TIED) + 1)
        tried = np.tile(np.frombuffer(pure_bytes), (len(frequencies), 1))
        tried[:, hand] = frequencies
        points = np.array([self._counted(go_in.tobytes()).ravel() for go_in in tried])
        return np.asarray(np.linalg.inv(np.vander(frequencies, increasing=True)) @ points)


def _design(tops: Tops, weenie: bool) -> Floats:
    """[possible ending, action * figure]: the figures of each."""
    part, count, dummy_on_top, tied, _ = np.indices(tops.shape).reshape(5, -1)[:, tops.possible]
    action = ((part != FOLDED) & (count > 0)).astype(int)
    run = np.where(action == IN, 2 * (part == BEATEN), 0) + dummy_on_top
    run = np.where(count == 0, 2 + weenie * (part == BEATEN), run)
    dummy_wins = (part != TOP) & (tied == 0)
    design, each = np.zeros((len(part), 2, _FIGURES)), np.arange(len(part))
    design[each, action, 0], design[each, action, 1] = 1, count - action
    design[each, action, 2 + _TIES * run + tied * ((count > 0) | weenie)] = ~dummy_wins
    return design.reshape(len(part), -1)
