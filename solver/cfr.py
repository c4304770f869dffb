"""Counterfactual regret minimisation: the one loop that every game is solved with.

This is discounted CFR (Brown and Sandholm, 2019) with alternating updates. It knows nothing of
guts. A player's strategy is an array [action, ...], with any further axes for what the player
knows; a game is a function that gives the counterfactual value of each entry.
"""

from collections.abc import Callable, Sequence

import numpy as np

from games.arrays import Floats

# (player, everyone's strategies) -> that player's counterfactual values, shaped as its strategy
Evaluator = Callable[[int, Sequence[Floats]], Floats]

GAIN_POWER = 1.5  # positive regrets keep t^1.5 / (t^1.5 + 1) of their size at step t
LOSS_KEPT = 0.5  # negative regrets keep this much
AVERAGE_POWER = 2  # step t counts in the average as t^2


class Cfr:
    """Regrets, and the strategies that follow from them. Run it for as long as it takes.

    The average gives every entry the same weight, which is right where a player's own earlier
    choices do not affect which entries it reaches.
    """

    def __init__(self, shapes: Sequence[tuple[int, ...]]) -> None:
        self.steps = 0
        self.regrets = [np.zeros(shape) for shape in shapes]
        self.current = [match_regrets(regrets) for regrets in self.regrets]
        self.average = [strategy.copy() for strategy in self.current]
        self.average_weight = 0.0

    def run(self, evaluate: Evaluator, steps: int) -> None:
        for _ in range(steps):
            self.steps += 1
            gain_kept = self.steps**GAIN_POWER / (self.steps**GAIN_POWER + 1)
            self.average_weight += self.steps**AVERAGE_POWER
            share = self.steps**AVERAGE_POWER / self.average_weight
            for player, regrets in enumerate(self.regrets):
                values = evaluate(player, self.current)
                regrets += values - (values * self.current[player]).sum(axis=0)
                regrets *= np.where(regrets > 0, gain_kept, LOSS_KEPT)
                self.current[player] = match_regrets(regrets)
                self.average[player] += share * (self.current[player] - self.average[player])

    def restart_average(self) -> None:
        """Forget the steps so far, as when the evaluator has been corrected."""
        self.average_weight = 0.0


def match_regrets(regrets: Floats) -> Floats:
    """Play each action in proportion to its positive regret, or evenly if none has any."""
    positive = np.maximum(regrets, 0)
    total = positive.sum(axis=0)
    strategy = np.full_like(positive, 1 / len(regrets))
    np.divide(positive, total, out=strategy, where=total > 0)
    return strategy


def regret(strategy: Floats, values: Floats) -> Floats:
    """What the best action gains over `strategy` at each entry."""
    return np.asarray(((values.max(axis=0) - values) * strategy).sum(axis=0))
