"""Newton's method for mixed play. CFR finds which choices mix, but is slow to settle how often.

A choice has two actions. Its *frequency* is how often the second is taken, and its *gain* what
that one is worth over the first. Choices go along the last axis.
"""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from games.arrays import Floats, Ints

Gain = Callable[[Floats], Floats]  # from every choice's frequency

NUDGE = 1e-6
MOST_TRIED = 5  # choices, for which every mix of never, always and in between can be tried
_ROUNDING = 1e-12
_DAMPING = 1e-7  # makes a choice that nothing decides stay where it is
_MOST_PIVOTS = 1000
_ENDS = np.array([[-np.inf, 0], [0, 1], [1, np.inf], [0, np.inf]])  # by stretch


def slope(gain: Gain, often: Floats, gains: Floats, choice: int) -> Floats:
    """How all the `gains` at `often` move with one frequency, whose flat index is `choice`."""
    nudged, nudge = often.copy(), NUDGE if often.flat[choice] < 0.5 else -NUDGE
    nudged.flat[choice] += nudge
    return (gain(nudged) - gains) / nudge


def step(often: Floats, gains: Floats, slopes: Floats) -> Floats:
    """Frequencies near `often` that are all best replies, were the gains linear in them.

    `slopes` are [choice, choice whose frequency changes]. The step is free to change which choices
    mix. With up to `MOST_TRIED` of them, leading axes are separate games.
    """
    solve = _by_trial if often.shape[-1] <= MOST_TRIED else _by_pivots
    return solve(often, gains, slopes)


def balance(gain: Gain, often: Floats, choices: Ints, steps: int, tolerance: float) -> Floats:
    """Step until none of `choices` is played wrongly. The other frequencies stay as they are."""
    for _ in range(steps):
        gains = gain(often)
        if mistakes(often, gains)[choices].max(initial=0) <= tolerance:
            break
        slopes = np.transpose([slope(gain, often, gains, choice)[choices] for choice in choices])
        often = often.copy()
        often[choices] = step(often[choices], gains[choices], slopes)
    return often


def mistakes(often: Floats, gains: Floats) -> Floats:
    """By choice: how much better the other action is than one that is ever taken."""
    return np.maximum(gains * (often < 1), -gains * (often > 0))


def _by_trial(often: Floats, gains: Floats, slopes: Floats) -> Floats:
    """Arrays gain a first axis, for each way that the choices can be never, always or mixed."""
    count = often.shape[-1]
    plays = _plays(count).reshape(-1, *[1] * (often.ndim - 1), count)
    mixes = plays == 0.5
    # A mixed choice must come to gain nothing, and any other must move to its end.
    equations = np.where(mixes[..., None], slopes, np.eye(count))
    moves = np.matvec(np.linalg.pinv(equations), np.where(mixes, -gains, plays - often))
    tried = np.where(mixes, often + moves, plays).clip(0, 1)
    then = gains + np.matvec(slopes, tried - often)
    lost = np.maximum(then * (1 - tried), -then * tried).max(axis=-1)
    cost = np.where(lost < _ROUNDING, abs(tried - often).sum(axis=-1), count + lost)
    return np.asarray(np.take_along_axis(tried, cost.argmin(axis=0)[None, ..., None], axis=0)[0])


@cache
def _plays(count: int) -> Floats:
    return np.array(list(product((0, 1, 0.5), repeat=count)))


def _by_pivots(often: Floats, gains: Floats, slopes: Floats) -> Floats:
    """Follow a path of games, from one that a known point solves to the real one (Lemke).

    A point is a frequency, or how far a gain pushes it beyond never or always. The path from
    `often` ends near it, but may lead nowhere. The one from far outside always arrives.
    """
    largest = abs(gains) + abs(slopes).sum(axis=1) + _ROUNDING  # that each gain can be
    slopes, gains = slopes / largest[:, None] - _DAMPING * np.eye(len(often)), gains / largest
    outward = 2 * often.round() - 1
    near = often + (often % 1 == 0) * outward * (abs(gains) + _ROUNDING)
    far = often.round() + outward * np.geomspace(2, 3, len(often))  # unevenly, to avoid ties
    for point in (near, far):
        start = point.clip(0, 1)
        faults = gains + slopes @ (start - often) - (point - start)
        if (end := _path_end(point, faults, slopes)) is not None:
            return end.clip(0, 1)
    return often


def _path_end(point: Floats, faults: Floats, slopes: Floats) -> Floats | None:
    """Move so that the faults keep their proportions. A last coordinate is how much is left."""
    stretch = np.append(np.digitize(point, [0, 1]), 3)  # never, mixed or always; and the last's
    point, orientation, visited = np.append(point, 1.0), 0.0, set[bytes]()
    while stretch.tobytes() not in visited and len(visited) < _MOST_PIVOTS:
        visited.add(stretch.tobytes())
        changes = np.where(stretch[:-1] == 1, slopes, -np.eye(len(slopes)))
        equations = np.column_stack([changes, -faults])
        heading = np.linalg.svd(equations).Vh[-1]
        # The path may fold back. This sign stays the same along it, and so tells on from back.
        sign = np.linalg.slogdet(np.vstack([equations, heading])).sign
        orientation = orientation or -sign * np.copysign(1, heading[-1])
        heading *= sign * orientation
        to_ends = _ENDS[stretch, (heading > 0).astype(int)] - point
        room = np.divide(to_ends, heading, out=np.full(len(point), np.inf), where=heading != 0)
        if room[first := room.argmin()] > 1 / _DAMPING:
            break
        point += room[first] * heading
        if first == len(slopes):
            return point[:-1]
        stretch[first] += np.sign(heading[first])
    return None
