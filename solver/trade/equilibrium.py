"""Equilibrium play for one hand, by CFR. Payoffs here are [lowest seats, seat]."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats
from games.trade.table import KEEP, TRADE
from solver.cfr import Cfr, regret
from solver.trade.graph import Graph
from solver.trade.values import UNREACHED, advance, by_knowledge, choice_values, futures

_MOST_STEPS = 5000
_STEPS_BEFORE_NEWTON = 30
_NEWTON_STEPS, _MOST_MIXED, _NUDGE = 2, 16, 1e-6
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
        if cfr.steps > _STEPS_BEFORE_NEWTON:
            mixed = min(mixed, _balanced(sweep, mixed), key=sweep.most_gained)
        for keep in (pure, mixed):
            if sweep.most_gained(keep) <= tolerance:
                return keep
    return mixed


def _strategies(keep: Sequence[Floats]) -> list[Floats]:
    return [np.stack([1 - often, often]) for often in keep]


def _without_traces(often: Floats, trace: float) -> Floats:
    """The first steps leave small frequencies in the average that are no part of the answer."""
    return np.where(np.abs(often - often.round()) < trace, often.round(), often)


def _balanced(sweep: "_Sweep", keep: list[Floats]) -> list[Floats]:
    """CFR is slow to settle how often to mix. Newton's method makes each mix indifferent."""
    often, starts = np.concatenate(keep).ravel(), np.cumsum([len(part) for part in keep[:-1]])

    def by_seat(often: Floats) -> list[Floats]:
        return np.split(often.reshape(-1, sweep.graph.ranks), starts)

    for _ in range(_NEWTON_STEPS):
        edges, held = sweep.edges(by_seat(often))
        mixed = np.flatnonzero((often > 0) & (often < 1) & (held > UNREACHED))
        if not 0 < len(mixed) <= _MOST_MIXED:
            break
        nudged = (often + _NUDGE * (np.arange(len(often)) == place) for place in mixed)
        slopes = np.array([(sweep.edges(by_seat(each))[0] - edges)[mixed] for each in nudged]).T
        step = np.linalg.lstsq(slopes / _NUDGE, edges[mixed], rcond=_NUDGE)[0]
        often[mixed] = (often[mixed] - step).clip(0, 1)
    return by_seat(often)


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

    def edges(self, keep: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Over every seat, spot and rank: what keeping gains, and the chance of being there."""
        strategies, edges, held = _strategies(keep), [], []
        for seat in range(len(keep)):
            values = self(seat, strategies)
            edges.append(values[KEEP] - values[TRADE])
            held.append(self.held)
        return np.concatenate(edges).ravel(), np.concatenate(held).ravel()

    def most_gained(self, keep: Sequence[Floats]) -> float:
        """By any one seat that changes its play."""
        strategies = _strategies(keep)
        return max(
            float((regret(strategy, self(seat, strategies)) * self.held).sum())
            for seat, strategy in enumerate(strategies)
        )
