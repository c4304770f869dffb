"""One pot and score as the page holds it. Between two pots, the page draws straight lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from games.arrays import Floats
from solver.results.solution import Solution, Spot

MOST_SURE_SPOTS = 64  # making sure of a rare one takes up to a second


@dataclass(frozen=True, eq=False)
class State:
    pot: float
    solution: Solution  # it may be for another pot that plays alike

    @property
    def scale(self) -> float:
        """What turns the solution's dollars into this pot's."""
        return self.pot / self.solution.pot if self.solution.pot else 1.0

    @cached_property
    def figures(self) -> tuple[Floats, Floats]:
        """How often, and for how many dollars. Each is [spot, action, hand]."""
        options = list(_sure_spots(self.solution))
        often = np.array([spot.frequency for spot in options])
        return often, self.scale * np.array([spot.values for spot in options])


def _sure_spots(solution: Solution) -> list[Spot]:
    """Real players get to rare spots, so all but the very rarest are valued as `advise` would."""
    likeliest = set(sorted(solution.spots, key=lambda spot: -spot.reach)[:MOST_SURE_SPOTS])
    return [solution.made_sure(spot) if spot in likeliest else spot for spot in solution.spots]


def bend(low: State, middle: State, high: State) -> tuple[float, float]:
    """How far the middle state lies off the line between the others: in frequency, in dollars."""
    if not low.figures[0].shape == middle.figures[0].shape == high.figures[0].shape:
        return 0.0, 0.0  # they list different spots, so the page draws no line
    along = (middle.pot - low.pot) / (high.pot - low.pot)
    often, value = (
        float(np.nan_to_num(np.abs(true - (1 - along) * below - along * above)).max())
        for below, true, above in zip(low.figures, middle.figures, high.figures, strict=True)
    )
    return often, value
