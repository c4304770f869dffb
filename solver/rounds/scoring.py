"""What a policy wins against a strategy, over whole games from fresh deals."""

from collections.abc import Sequence
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from solver.rounds.estimates import Arrays
from solver.rounds.play import NOBODY, Policy, first_deal, play_games
from solver.rounds.strategy import Strategy


class Mean(NamedTuple):
    value: Floats
    error: Floats  # standard

    def margin(self, comparisons: int = 1) -> Floats:
        """Half the width of 95% intervals that hold for that many figures at once."""
        return NormalDist().inv_cdf(1 - 0.025 / comparisons) * self.error


class Score(NamedTuple):
    values: Mean  # [seat]: dollars, when every seat follows the strategy
    gains: Mean  # [seat]: what the policy adds there, a deal, as a share of that deal's first pot
    gain: Mean  # the same, averaged over the seats


class Scoring:
    """A job for `checkpoints.run`.

    A step plays `games` games: once by the strategy alone, and then again on the same cards
    with each seat in turn as the policy's hero.
    """

    def __init__(
        self, strategy: Strategy, policy: Policy, pot: float, score: Sequence[int], games: int
    ) -> None:
        self.strategy, self.policy, self.games = strategy, policy, games
        seats = strategy.rules.seats
        heroes = np.repeat([NOBODY, *range(seats)], games)
        tables = first_deal(strategy.rules, pot, score, heroes)
        self.tables = tables._replace(deal=tables.deal % games)
        # Sums of products of: one, the stakes, each seat's winnings, and each seat's gain.
        self.moments = np.zeros((2 + 2 * seats,) * 2)

    def step(self, rng: np.random.Generator) -> None:
        rules, deal = self.strategy.rules, partial(self.strategy.shuffle, rng=rng)
        won, stakes = play_games(rules, self.tables, self.policy, deal)
        won, seats = won.reshape(rules.seats, -1, self.games), np.arange(rules.seats)
        gains = won[seats, seats + 1] - won[:, 0]
        figures = np.vstack([np.ones(self.games), stakes[: self.games], won[:, 0], gains])
        self.moments += np.einsum("ig,jg->ij", figures, figures)

    def state(self) -> Arrays:
        return {"moments": self.moments}

    def restore(self, state: Arrays) -> None:
        self.moments = state["moments"]

    def result(self) -> Arrays:
        return self.state()


def read_score(result: Arrays) -> Score:
    moments = result["moments"]
    ones, stakes, *by_seat = np.eye(len(moments))
    values, gains = np.split(np.array(by_seat), 2)

    def ratio(above: Floats, below: Floats) -> Mean:
        """Of two sums of figures, with its error by the delta method."""
        total = below @ moments[0]
        value = above @ moments[0] / total
        residue = above - np.multiply.outer(value, below)
        return Mean(value, np.sqrt(np.abs((residue @ moments * residue).sum(axis=-1))) / total)

    return Score(ratio(values, ones), ratio(gains, stakes), ratio(gains.mean(axis=0), stakes))
