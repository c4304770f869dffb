"""How much one seat can gain against a table's play, and how well that is known."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.table import IN, OUT
from solver.high_low.counting import Play, count, given_spot
from solver.high_low.survey import Survey, removal_order
from solver.solution import Accuracy
from solver.tree.deals import exact_order

TARGET = 1e-3
_STANDARD_ERRORS = 1.96


def measure(rules: DropRules, found: Survey, later: Floats) -> Accuracy:
    """The interval moves every hand's gain to the near, or far, end of its own 95% interval."""
    values, reach = found.values(later), [worth.reach.clip(0) for worth in found.fine]
    doubts = [
        _STANDARD_ERRORS * found.endings.error(seat, later[..., seat]) + uncounted
        for seat, uncounted in enumerate(_uncounted(rules, found))
    ]
    low, middle, high = (
        best_gain(found.play, values, reach, [side * doubt for doubt in doubts])
        for side in (-1, 0, 1)
    )
    return Accuracy(middle, "sampled", TARGET, (low, high))


def best_gain(
    play: Play, values: Sequence[Floats], reach: Sequence[Floats], doubts: Sequence[Floats | float]
) -> float:
    """The most that any seat gains, if each change of action is worth `doubts` more."""
    gains = []
    for go_in, value, chance, doubt in zip(play, values, reach, doubts, strict=True):
        gain = value[IN] - value[OUT]
        best = np.maximum((1 - go_in) * (doubt + gain), go_in * (doubt - gain))
        gains.append((best.clip(0) * chance).sum())
    return float(max(gains))


def _uncounted(rules: DropRules, found: Survey) -> list[Floats | float]:
    """By seat: what the last order of card removal changed. Further ones change far less."""
    order = removal_order(rules)
    if order >= exact_order(rules):
        return [0.0] * rules.seats
    by_seat = zip(found.rough, count(rules, found.play, order - 1), found.values_now, strict=True)
    changes = (now - given_spot(rules, rough, coarse, order - 1) for rough, coarse, now in by_seat)
    return [np.abs(change[IN] - change[OUT]) for change in changes]
