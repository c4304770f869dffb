"""From CFR's play to a clean equilibrium, where all declare together.

CFR spreads a mix over every hand that is nearly indifferent, and a bluff over every hand too weak
to win a showdown. `as_thresholds` lets hands in by order of what they gain, and sets how many by
Newton's method. Where an exact count is quick, `exactly` then mends one hand at a time.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.fast.matchings import TooRaggedError
from solver.algorithms import newton
from solver.algorithms.newton import Gain

INDIFFERENT = 1e-13  # a gain this small, as a share of the pot, is rounding
_SETTLED = 1e-12
_CRUMB = 1e-9  # of a hand: left over from the arithmetic, and no mix
_NUDGE = 0.03  # of a hand: the gains may be in single precision, and are all but linear in it
_SAME = 1e-7  # frequencies this close are one answer
_THRESHOLD_STEPS, _MIXING_STEPS, _MOST_CHANGES = 8, 20, 120


def regrets(go_in: Floats, gains: Floats, chances: Floats) -> Floats:
    """[state]: the most that a player of any role gains. Plays are [role, state, hand]."""
    return np.asarray(((gains.clip(0) - go_in * gains) @ chances).max(axis=0))


def as_thresholds(gain: Gain, rough: Floats, chances: Floats, enough: float) -> Floats:
    """For each state, the best play [role, state, hand] met; a regret may be small `enough`."""
    enough = max(enough, _SETTLED)
    best, least = rough.copy(), np.full(rough.shape[1], np.inf)
    for go_in, gains in _thresholds(gain, rough, chances, enough):
        left = regrets(go_in, gains, chances)
        better: Bools = (left < least) & (least > enough)
        best[:, better], least[better] = go_in[:, better], left[better]
        if least.max() <= enough:
            break
    return best


def _thresholds(
    gain: Gain, rough: Floats, chances: Floats, enough: float
) -> Iterator[tuple[Floats, Floats]]:
    """Plays and their gains. `count` is [role, state]: how many hands go in, by their `place`."""
    order = np.argsort(-gain(rough) - _SETTLED * np.arange(len(chances)))
    place, in_order = order.argsort(), chances[order]
    share_left = (rough @ chances)[..., None] - (in_order.cumsum(axis=-1) - in_order)
    count = (share_left.clip(0, in_order) / in_order).sum(axis=-1)

    def at(gains: Floats, places: Floats | Ints) -> Floats:
        return np.asarray((gains * (place == places[..., None])).sum(axis=-1))

    for _ in range(_THRESHOLD_STEPS):
        count = np.where(abs(count - count.round()) < _CRUMB, count.round(), count)
        go_in = np.clip(count[..., None] - place, 0, 1)
        gains = gain(go_in)
        yield go_in, gains
        # The marginal hand is the last one in or the first one out, whichever is more in doubt.
        last, first = (edge.clip(0, place.max()) for edge in (np.ceil(count) - 1, np.floor(count)))
        marginal = np.where(at(gains, last) + at(gains, first) < 0, last, first)
        nudges = np.eye(len(count))[..., None, None] * (place == marginal[..., None]) * _NUDGE
        slopes = [at(gain(go_in + nudge) - gains, marginal) / _NUDGE for nudge in nudges]
        often = newton.step((count - marginal).T, at(gains, marginal).T, np.transpose(slopes))
        count, moved = marginal + often.T, abs(marginal + often.T - count)
        if moved.max() * chances.max() < enough / 10:
            return


def exactly(gain: Gain, go_in: Floats, chances: Floats) -> Floats | None:
    """The tightest equilibrium near a play [hand] that all seats share, or None if none is near."""
    found = None
    with suppress(TooRaggedError):
        found = _mended(gain, go_in)
        while found is not None and (tighter := _tighter(gain, found, chances)) is not None:
            found = tighter
    return found


def best_of_each_shape(go_in: Floats, chances: Floats) -> Floats:
    """As many pairs and as many other hands as `go_in` plays, but the best: quick to count."""
    tidy = np.empty_like(go_in)
    for chance in set(chances.tolist()):
        shape = chances == chance
        tidy[shape] = np.arange(shape.sum())[::-1] < round(go_in[shape].sum())
    return tidy


def _mended(gain: Gain, go_in: Floats) -> Floats | None:
    """Change one badly played hand at a time, until none is wrong."""
    changes = np.zeros(len(go_in))
    for _ in range(_MOST_CHANGES):
        go_in = _balanced(gain, go_in)
        mistakes = newton.mistakes(go_in, gain(go_in))
        if mistakes.max() <= INDIFFERENT:
            return go_in
        # Fold from the bottom of the range and add from the top, to stay quick to count.
        wrong = np.flatnonzero(mistakes > max(mistakes.max() / 2, INDIFFERENT))
        hand = int(wrong[0] if go_in[wrong[0]] else wrong[-1])
        changes[hand] += 1
        if changes[hand] > 2:  # some hands chase each other round, so they must mix
            go_in = _balanced(gain, go_in, np.flatnonzero(changes > 1).tolist())
            changes[:] = 0
        else:
            go_in = _switched(gain, go_in, hand)
    return None


def _switched(gain: Gain, go_in: Floats, hand: int) -> Floats:
    """Give the hand its better action, or a mix if that is wrong once everyone takes it."""
    before, switched = gain(go_in)[hand], go_in.copy()
    switched[hand] = before > 0
    after = gain(switched)[hand]
    if before * after < 0:
        switched[hand] += (go_in[hand] - switched[hand]) * after / (after - before)
    return switched


def _balanced(gain: Gain, go_in: Floats, also: Sequence[int] = ()) -> Floats:
    """Set how often the mixed hands go in, and `also` some others."""
    hands = np.array(sorted({*np.flatnonzero(go_in % 1), *also}), int)
    return newton.balance(gain, go_in, hands, _MIXING_STEPS, INDIFFERENT / 10)


def _tighter(gain: Gain, go_in: Floats, chances: Floats) -> Floats | None:
    """An equilibrium nearby that plays the weakest hand on which they differ less often."""
    for start in _tighter_starts(gain, go_in, chances):
        if (found := _mended(gain, start)) is not None:
            less_often = (go_in - found)[abs(go_in - found) > _SAME]
            if len(less_often) and less_often[0] > 0:
                return found
    return None


def _tighter_starts(gain: Gain, go_in: Floats, chances: Floats) -> Iterator[Floats]:
    """Fold a hand at an edge of the range; then also let one of the other shape take its place.

    Pairs and unpaired hands block the others' cards differently, so each shape has its own edge.
    """
    below = np.append(0, go_in[:-1])
    lowest_pair = np.diff(chances, prepend=0) < 0
    edges = (go_in > 0) & ((go_in < 1) | (below == 0) | (lowest_pair & (below < 1)))
    for hand in np.flatnonzero(edges).tolist():
        folded = _balanced(gain, go_in * (np.arange(len(go_in)) != hand))
        yield folded
        gains = gain(folded) * (folded < 1) * (chances != chances[hand])
        if gains.max() > INDIFFERENT:
            yield _switched(gain, folded, int(gains.argmax()))
