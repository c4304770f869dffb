"""What later hands are worth, by score and pot.

A seat's *edge* is its value less an even share of the pot, so the edges sum to zero, and are all
zero once the game is over. Pots and edges are in first pots.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.settlement import antes_again
from games.errors import InputError
from solver.high_low.endings import Endings, digits

_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Future:
    rules: DropRules
    pots: Floats  # rising; just one where no pot is anted again, and so all play alike
    edges: Floats  # [score, pot, seat], before the deal

    def after(self, endings: Endings, scores: Ints | list[int], pot: float) -> Floats:
        """[ending, seat], in units of `pot`: the edges that follow a hand, averaged on `scores`."""
        ahead = self._ahead[scores].mean(axis=0)[_winners(endings)]
        return np.asarray(np.einsum("ep,eps->es", self._spread(endings.left * pot), ahead) / pot)

    def next_pots(self, endings: Endings, score: int, pot: float) -> Floats:
        """[ending], in units of `pot`: what the next hand is played for, or 0 if there is none."""
        goes_on = self._next_scores[score, _winners(endings)] >= 0
        return np.where(goes_on, self._anted(endings.left * pot) / pot, 0)

    def solved(self, endings: Endings, odds: Floats, now: Floats) -> "Future":
        """The edges of play that ends with `odds[score, pot, ending]`.

        That play's edges from one hand are `now[score, pot, seat]`, in units of that hand's pot.
        Both broadcast, for play that is the same throughout.
        """
        from scipy.sparse.linalg import LinearOperator, gmres

        odds = np.broadcast_to(odds, (*self.edges.shape[:2], len(endings.left)))
        now = np.broadcast_to(now, self.edges.shape)
        by_winners = np.eye(self._next_scores.shape[1])[_winners(endings)]
        spread = self._spread(self.pots[:, None] * endings.left)
        moves = np.einsum("cpe,ew,peq->cpwq", odds, by_winners, spread, optimize=True)
        moves = moves.reshape(*odds.shape[:2], -1)
        unit = self.pots[:, None]

        def less_later_hands(flat: Floats) -> Floats:
            edges = flat.reshape(now.shape) * unit
            later = moves @ self._look_ahead(edges).reshape(len(now), -1, self.rules.seats)
            return np.ravel((edges - later) / unit)

        system = LinearOperator((now.size,) * 2, less_later_hands, dtype=float)
        start = (self.edges / unit).ravel()
        edges, failed = gmres(system, now.ravel(), start, rtol=_TOLERANCE, restart=60, maxiter=50)
        if failed:
            raise InputError(
                "under these rules the pot grows too fast for the seats to have values: "
                "use fewer seats or a lower both_multiple"
            )
        return Future(self.rules, self.pots, edges.reshape(now.shape) * unit)

    def _anted(self, left: Floats) -> Floats:
        """With any new antes. Where there are no legs, an empty pot ends the game instead."""
        return (left + antes_again(self.rules, left)) * ((left > 0) | bool(self.rules.legs))

    def _spread(self, left: Floats) -> Floats:
        """[..., pot]: weights on `pots` for the pot that is played for next.

        Under fixed play an edge is linear in the pot, so the grid's first line runs on below it.
        Above the grid the antes no longer count.
        """
        if len(self.pots) == 1:
            return left[..., None] / self.pots
        pot = self._anted(left)
        within = np.minimum(pot, self.pots[-1])
        low = (self.pots.searchsorted(within) - 1).clip(0)
        way_up = ((within - self.pots[low]) / np.diff(self.pots)[low])[..., None]
        at = np.eye(len(self.pots))
        weights = (1 - way_up) * at[low] + way_up * at[low + 1]
        return np.asarray(weights * ((pot > 0) * np.maximum(pot / self.pots[-1], 1))[..., None])

    @cached_property
    def _ahead(self) -> Floats:
        return self._look_ahead(self.edges)

    def _look_ahead(self, edges: Floats) -> Floats:
        """[score, winners, pot, seat]: the next hand's edges, by this hand's seats."""
        over = np.zeros_like(edges[:1])
        return np.concatenate([np.roll(edges, 1, axis=2), over])[self._next_scores]

    @cached_property
    def _next_scores(self) -> Ints:
        """[score, winners]: the score once the deal has moved, or -1 if the game is over."""
        rules = self.rules
        if not rules.legs:
            return np.zeros((1, 1), np.int64)
        legs = all_scores(rules)[:, None] + digits(np.arange(2**rules.seats), rules.seats)
        moved = score_number(rules, np.roll(legs, -1, axis=2))
        return np.where(legs.max(axis=2) < rules.legs, moved, -1)


def all_scores(rules: DropRules) -> Ints:
    """[score, seat]: legs. A game without them has the one score."""
    return np.indices((max(rules.legs, 1),) * rules.seats).reshape(rules.seats, -1).T


def score_number(rules: DropRules, legs: Ints) -> Ints:
    """The place of `legs[..., seat]` in `all_scores`."""
    return legs @ rules.legs ** np.arange(rules.seats)[::-1]


def _winners(endings: Endings) -> Ints:
    return endings.won @ 2 ** np.arange(endings.won.shape[1])[::-1]
