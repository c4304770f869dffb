"""Play that a person can remember: one range for each seat and each number already in."""

from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from games.hands import Hands
from games.table import IN, OUT
from solver.ranges import rough_range
from solver.threshold import cut
from solver.tree.equilibrium import Equilibrium
from solver.tree.sweep import players_in

ABOUT_THE_SAME = 2e-4  # of the pot, each time that a line of the chart comes up


@dataclass(frozen=True, eq=False)
class SimplePlay:
    """One seat's lines of the chart."""

    go_in: Floats  # [players in, hand]
    reach: Floats  # [players in]
    cost: float  # against the full strategy, while the others keep to that; a share of the pot


def simplify(found: Equilibrium, seat: int, chances: Floats) -> SimplePlay:
    """With nobody in there is one spot, kept bluffs and all. Other lines get a plain threshold.

    Many hands that call a bluff gain next to nothing by it, so many thresholds earn about the
    same. Of those, the one that goes in as often as the full strategy is the hardest to exploit.
    """
    go_in, values, reach = found.go_in[seat], found.values[seat], found.reach[seat]
    lines = np.eye(seat + 1)[:, players_in(seat)]  # [players in, spot]
    gains, line_reach = reach * (values[IN] - values[OUT]), lines @ reach.sum(axis=1)
    thresholds = np.tri(len(chances), len(chances) + 1).T  # [weakest hand or none, hand]
    earns = lines @ gains @ thresholds.T / line_reach[:, None]
    how_often = lines @ (reach.sum(axis=1) * (go_in @ chances)) / line_reach
    mismatch = abs(thresholds @ chances - how_often[:, None])
    mismatch[earns < earns.max(axis=1, keepdims=True) - ABOUT_THE_SAME] = np.inf
    simple = thresholds[mismatch.argmin(axis=1)]
    simple[0] = go_in[0].round(2)
    cost = ((go_in - lines.T @ simple) * gains).sum()
    return SimplePlay(simple, line_reach, max(float(cost), 0.0))


def with_bluffs(hands: Hands, go_in: Floats) -> str:
    """The unbroken run of best hands that go in, and then any weaker hands that go in too."""
    weakest = int(np.flatnonzero(np.append(0, go_in) < 1)[-1])
    if weakest == 0:
        return "any"
    weakest -= bool(go_in[weakest - 1] > 0)
    bluffs = go_in * (np.arange(len(hands)) < weakest)
    run = cut(hands.names, go_in - bluffs)
    return f"{run} but also {rough_range(bluffs, hands)}" if bluffs.any() else str(run)
