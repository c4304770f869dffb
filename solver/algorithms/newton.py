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
_MOST_BRANCHES = 2000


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
    solve = _by_trial if often.shape[-1] <= MOST_TRIED else _by_integer_program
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


def _by_integer_program(often: Floats, gains: Floats, slopes: Floats) -> Floats:
    """Each choice has its frequency, whether that is always, and whether it is never.

    Only in those two cases may its gain be above zero, or below.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp

    largest = abs(gains) + abs(slopes).sum(axis=1) + _ROUNDING  # that each gain can be
    slopes, gains = slopes / largest[:, None], gains / largest
    one, none, level = np.eye(len(often)), np.zeros_like(slopes), slopes @ often - gains
    constraints = [
        LinearConstraint(np.hstack([slopes, -one, none]), ub=level),
        LinearConstraint(np.hstack([slopes, none, one]), lb=level),
        LinearConstraint(np.hstack([one, -one, none]), lb=0),
        LinearConstraint(np.hstack([one, none, one]), ub=1),
    ]
    cost = np.concatenate([0 * often, 0.5 - often, often - 0.5])
    whole = np.repeat([0, 1, 1], len(often))
    limits = {"bounds": Bounds(0, 1), "options": {"node_limit": _MOST_BRANCHES}}
    found = milp(cost, constraints=constraints, integrality=whole, **limits).x
    if found is None:
        return often
    _, always, never = found.reshape(3, -1).round().astype(bool)
    mixed, new = ~(always | never), np.where(always, 1.0, np.where(never, 0.0, found[: len(often)]))
    # The program's own tolerance is too loose for the last steps.
    left = (slopes @ new - level)[mixed]
    new[mixed] -= np.linalg.lstsq(slopes[np.ix_(mixed, mixed)], left, 1e-6)[0]
    return new.clip(0, 1)
