"""From CFR's play to clean thresholds, where all declare together.

CFR spreads a mix over every hand that is nearly indifferent, and a bluff over every hand too weak
to win a showdown. This lets hands go in by order of what they gain, and adjusts how many do by
Newton's method. Plays and gains are [role, state, hand].
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from games.arrays import Bools, Floats, Ints
from solver.algorithms.newton import NUDGE

Gains = Callable[[Floats], Floats]  # what going in is worth over folding, under a play

MOST_ROLES = 5
_STEPS = 8
_ROUNDING = 1e-12
_CRUMB = 1e-9  # of a hand: left over from the arithmetic, and no mix


def regrets(go_in: Floats, gains: Floats, chances: Floats) -> Floats:
    """[state]: the most that a player of any role gains by changing its play."""
    return np.asarray(((gains.clip(0) - go_in * gains) @ chances).max(axis=0))


def as_thresholds(gains: Gains, rough: Floats, chances: Floats) -> Floats:
    """For each state, the best play that is met on the way."""
    best, least = rough.copy(), np.full(rough.shape[1], np.inf)
    for go_in, found in _plays(gains, rough, chances):
        left = regrets(go_in, found, chances)
        better: Bools = (left < least) & (least > _ROUNDING)
        best[:, better], least[better] = go_in[:, better], left[better]
        if least.max() <= _ROUNDING:
            break
    return best


def _plays(gains: Gains, rough: Floats, chances: Floats) -> Iterator[tuple[Floats, Floats]]:
    """`count` is [role, state]: how many hands go in, from the first in `place` on."""
    order = np.argsort(-gains(rough) - _ROUNDING * np.arange(len(chances)))
    place = order.argsort()
    before = chances[order].cumsum(axis=-1) - chances[order]
    count = ((rough @ chances)[..., None] - before).clip(0, chances[order]) / chances[order]
    count = count.sum(axis=-1)

    def play(count: Floats) -> Floats:
        count = np.where(abs(count - count.round()) < _CRUMB, count.round(), count)
        return np.asarray(np.clip(count[..., None] - place, 0, 1))

    def at(found: Floats, places: Floats | Ints) -> Floats:
        return np.asarray((found * (place == places[..., None])).sum(axis=-1))

    for _ in range(_STEPS):
        found = gains(play(count))
        yield play(count), found
        # The marginal hand is the last one in or the first one out, whichever is more in doubt.
        last, first = (edge.clip(0, place.max()) for edge in (np.ceil(count) - 1, np.floor(count)))
        edge = np.where(at(found, last) + at(found, first) < 0, last, first)
        here, slopes = at(found, edge), []
        for role in np.eye(len(count))[..., None, None]:
            nudged = play(count) + NUDGE * role * (place == edge[..., None])
            slopes.append((at(gains(nudged), edge) - here) / NUDGE)
        count = edge + _balance((count - edge).T, here.T, np.transpose(slopes)).T


def _balance(often: Floats, gain: Floats, slopes: Floats) -> Floats:
    """The nearest frequencies [state, role] at which no marginal hand is played wrongly.

    Gains are taken to be linear, with `slopes` [state, role, role that changes its frequency].
    Each role's hand is tried as out, in and mixed.
    """
    roles = often.shape[1]
    plays = np.array(list(product((0, 1, 0.5), repeat=roles)))[:, None]
    mixes = plays == 0.5
    system = np.where(mixes[..., None], slopes, np.eye(roles))
    step = np.linalg.pinv(system) @ np.where(mixes, -gain, plays - often)[..., None]
    tried = np.where(mixes, often + step[..., 0], plays).clip(0, 1)
    gains = gain + (slopes @ (tried - often)[..., None])[..., 0]
    wrong = np.maximum(gains * (1 - tried), -gains * tried).max(axis=-1)
    cost = np.where(wrong < _ROUNDING, np.abs(tried - often).sum(axis=-1), roles + wrong)
    return np.asarray(tried[cost.argmin(axis=0), np.arange(len(often))])
