"""Equilibrium play for one hand, by CFR. Payoffs here are [lowest seats, seat]."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats
from games.trade.table import KEEP
from solver.cfr import Cfr, regret
from solver.trade.graph import Graph
from solver.trade.values import advance, by_knowledge, choice_values, futures

_MOST_STEPS = 5000
_TIE = 1e-12  # a player trades only to gain more than this
_FAINT = 1e-100  # regrets this small set the first step's play, and weigh nothing after it


def equilibrium(
    graph: Graph, payoffs: Floats, start: Sequence[Floats] | None, tolerance: float, steps: int = 3
) -> list[Floats]:
    """How often to keep, so that no seat can gain more than `tolerance`.

    CFR begins at the play `start`, if one is given, and takes at least `steps` steps.
    """
    cfr = Cfr([(2, len(turn.spots), graph.ranks) for turn in graph.turns])
    if start:
        cfr.current = _strategies(start)
        cfr.regrets = [_FAINT * strategy for strategy in cfr.current]
    sweep = _Sweep(graph, payoffs)
    while cfr.steps < _MOST_STEPS:
        cfr.run(sweep, max(steps - cfr.steps, 3 + cfr.steps // 4))
        pure = [strategy[KEEP].round() for strategy in cfr.current]
        mixed = [_without_traces(strategy[KEEP], 1 / cfr.steps) for strategy in cfr.average]
        for keep in (pure, mixed):
            if sweep.most_gained(_strategies(keep)) <= tolerance:
                return keep
    return mixed


def _strategies(keep: Sequence[Floats]) -> list[Floats]:
    return [np.stack([1 - often, often]) for often in keep]


def _without_traces(often: Floats, trace: float) -> Floats:
    """The first steps leave small frequencies in the average that are no part of the answer."""
    return np.where(np.abs(often - often.round()) < trace, often.round(), often)


class _Sweep:
    """CFR's evaluator, for the seats in order.

    A seat's update cannot change what the later seats will do in the same step, so one pass
    backwards and one forwards serve them all. Values are given that the player is in the
    spot. Weighted by the chance of that, as is usual, a spot that play has stopped reaching
    would keep its old regrets for ever.
    """

    def __init__(self, graph: Graph, payoffs: Floats) -> None:
        self.graph, self.payoffs = graph, payoffs

    def __call__(self, seat: int, strategies: Sequence[Floats]) -> Floats:
        graph = self.graph
        if seat == 0:
            ahead = futures(graph, [strategy[KEEP] for strategy in strategies], self.payoffs)
            self.futures = {other: future[:, [other]] for other, future in ahead}
            self.reach = graph.deal
        else:
            self.reach = advance(graph.turns[seat - 1], strategies[seat - 1][KEEP], self.reach)
        self.held = held = by_knowledge(graph, seat, self.reach)
        values = choice_values(graph, seat, self.reach, self.futures[seat])[..., 0]
        np.divide(values, held, out=values, where=held > 0)
        values[KEEP] += _TIE
        return values

    def most_gained(self, strategies: Sequence[Floats]) -> float:
        """By any one seat that changes its play."""
        return max(
            float((regret(strategy, self(seat, strategies)) * self.held).sum())
            for seat, strategy in enumerate(strategies)
        )
