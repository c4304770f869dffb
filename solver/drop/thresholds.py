"""From CFR's play to clean thresholds, where all declare together.

CFR spreads a mix over every hand that is nearly indifferent, and a bluff over every hand too weak
to win a showdown. This lets hands go in by order of what they gain, and adjusts how many do by
Newton's method. Plays and gains are [role, state, hand].
"""

from collections.abc import Callable, Iterator

import numpy as np

from games.arrays import Bools, Floats, Ints
from solver.algorithms import newton

Gains = Callable[[Floats], Floats]  # what going in is worth over folding, under a play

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
            nudged = play(count) + newton.NUDGE * role * (place == edge[..., None])
            slopes.append((at(gains(nudged), edge) - here) / newton.NUDGE)
        count = edge + newton.step((count - edge).T, here.T, np.transpose(slopes)).T
