"""Newton's method for mixed play. CFR finds which hands mix, but is slow to settle how often."""

from collections.abc import Callable

import numpy as np

from games.arrays import Floats, Ints

NUDGE = 1e-6


def slopes(gain: Callable[[Floats], Floats], often: Floats, entries: Ints) -> Floats:
    """[entry, entry that changes]: how the gains at `entries` move with their frequencies."""
    here, columns = gain(often)[entries], []
    for entry in entries:
        nudged, nudge = often.copy(), NUDGE if often[entry] < 0.5 else -NUDGE
        nudged[entry] += nudge
        columns.append((gain(nudged)[entries] - here) / nudge)
    return np.array(columns).T


def balance(
    gain: Callable[[Floats], Floats], often: Floats, steps: int, tolerance: float
) -> Floats:
    """Frequencies near `often` at which each mixed entry gains nothing, or has stopped mixing.

    `gain` gives, for each entry, what the action that `often` counts is worth over the other.
    """
    for _ in range(steps):
        mixed = np.flatnonzero(often % 1)
        gains = gain(often)[mixed]
        if np.abs(gains).max(initial=0) <= tolerance:
            break
        step = np.linalg.lstsq(slopes(gain, often, mixed), -gains)[0].astype(float)
        often = often.copy()
        often[mixed] = _step_within_bounds(often[mixed], step)
    return often


def _step_within_bounds(often: Floats, step: Floats) -> Floats:
    """Take the step, stopping where the first frequency reaches never or always."""
    bounds = (step > 0).astype(float)
    room = np.divide(bounds - often, step, out=np.ones_like(step), where=step != 0)
    length = min(room.min(), 1.0)
    return np.where((room == length) & (length < 1), bounds, often + length * step).clip(0, 1)
