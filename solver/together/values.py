"""Exact values of a simultaneous drop, as shares of the pot.

Seats are alike and money is conserved, so the next pot is worth one n-th of itself to each.
The pot's size then matters only through the stake: what a match costs, as a share of the pot.
"""

from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.fast import MATCHES, PAID, STAYS, TAKEN, outcomes
from games.fast.odds import MOST_TIED
from games.table import IN, OUT
from solver.cfr import regret
from solver.solution import Accuracy

TARGET = 1e-9


def stake_of(rules: DropRules, pot: float) -> float:
    return 1.0 if rules.cap is None else min(rules.cap / pot, 1.0)


class Drop:
    """One table, at every pot. Each method takes how often all the others go in, by hand."""

    def __init__(self, rules: DropRules) -> None:
        self.rules = rules
        self.hands = hands(rules)
        self._counted = lru_cache(1024)(lambda go_in: outcomes(rules, np.frombuffer(go_in)))
        self._curve = lru_cache(256)(self._fit_curve)

    def outcomes(self, go_in: Floats) -> Floats:
        """As `games.fast.outcomes`, but quicker when one hand's frequency is being sought."""
        mixed = mixed_hands(go_in)
        if len(mixed) != 1:
            return self._counted(go_in.tobytes())
        curve = self._curve(np.floor(go_in).tobytes(), mixed[0])
        return np.asarray(curve @ go_in[mixed[0]] ** np.arange(curve.shape[-1]))

    def lines(self, go_in: Floats) -> tuple[Floats, Floats]:
        """[action, hand], twice: the values at no stake, and their change with the stake."""
        result, seats = self.outcomes(go_in), self.rules.seats
        return result[TAKEN] + result[STAYS] / seats, result[MATCHES] / seats - result[PAID]

    def values(self, go_in: Floats, stake: float) -> Floats:
        base, slope = self.lines(go_in)
        return base + stake * slope

    def gain(self, go_in: Floats, stake: float) -> Floats:
        """[hand]: what going in is worth over folding."""
        values = self.values(go_in, stake)
        return np.asarray(values[IN] - values[OUT])

    def accuracy(self, go_in: Floats, stake: float) -> Accuracy:
        lost = regret(np.stack([1 - go_in, go_in]), self.values(go_in, stake))
        return Accuracy(float(self.hands.chances @ lost), "exact", TARGET)

    def pot_growth(self, go_in: Floats, stake: float) -> float:
        result = self.outcomes(go_in)
        left = result[STAYS] + stake * result[MATCHES]
        return float(self.hands.chances @ ((1 - go_in) * left[OUT] + go_in * left[IN]))

    def _fit_curve(self, pure_bytes: bytes, hand: int) -> Floats:
        """The outcomes as a polynomial in one hand's frequency, powers last.

        This is exact: the degree is the number of others who can hold the hand at once.
        """
        frequencies = np.linspace(0, 1, min(self.rules.seats - 1, MOST_TIED) + 1)
        tried = [with_hand(np.frombuffer(pure_bytes), hand, f) for f in frequencies]
        points = np.stack([self._counted(go_in.tobytes()) for go_in in tried], axis=-1)
        return np.asarray(points @ np.linalg.inv(np.vander(frequencies, increasing=True)).T)


def mixed_hands(go_in: Floats) -> list[int]:
    mixed: list[int] = (go_in % 1).nonzero()[0].tolist()
    return mixed


def with_hand(go_in: Floats, hand: int, frequency: float) -> Floats:
    changed = go_in.copy()
    changed[hand] = frequency
    return changed
