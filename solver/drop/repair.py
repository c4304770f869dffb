"""From nearly an equilibrium to an exact one, and always to the same one.

All seats share the play, which changes a hand at a time so that it stays quick to count exactly.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from games.arrays import Floats
from games.fast.matchings import TooRaggedError
from solver.algorithms import newton
from solver.algorithms.newton import Gain

INDIFFERENT = 1e-13  # a gain this small, as a share of the pot, is rounding
_MOST_CHANGES = 120
_NEWTON_STEPS = 20
_SAME = 1e-7  # frequencies this close are one answer


def finish(gain: Gain, go_in: Floats, shape: Floats) -> Floats | None:
    """The tightest equilibrium near `go_in`, or None if none is near. `shape` is hands' chances."""
    found = None
    with suppress(TooRaggedError):
        found = _repair(gain, go_in)
        while found is not None and (tighter := _tighten(gain, found, shape)) is not None:
            found = tighter
    return found


def _repair(gain: Gain, go_in: Floats) -> Floats | None:
    """Change one badly played hand at a time, until none is wrong."""
    changes = np.zeros(len(go_in))
    for _ in range(_MOST_CHANGES):
        go_in = _balance(gain, go_in)
        mistakes = newton.mistakes(go_in, gain(go_in))
        if mistakes.max() <= INDIFFERENT:
            return go_in
        # Fold from the bottom of the range and add from the top, to stay quick to count.
        wrong = np.flatnonzero(mistakes > max(mistakes.max() / 2, INDIFFERENT))
        hand = int(wrong[0] if go_in[wrong[0]] else wrong[-1])
        changes[hand] += 1
        if changes[hand] > 2:  # some hands chase each other round, so they must mix
            go_in = _balance(gain, go_in, np.flatnonzero(changes > 1).tolist())
            changes[:] = 0
        else:
            go_in = _switch(gain, go_in, hand)
    return None


def _switch(gain: Gain, go_in: Floats, hand: int) -> Floats:
    """Give the hand its better action, or a mix if that is wrong once everyone takes it."""
    before = gain(go_in)[hand]
    switched = _with_hand(go_in, hand, before > 0)
    after = gain(switched)[hand]
    if before * after < 0:
        switched[hand] += (go_in[hand] - switched[hand]) * after / (after - before)
    return switched


def _balance(gain: Gain, go_in: Floats, also: Sequence[int] = ()) -> Floats:
    """Set how often the mixed hands go in, and `also` some others."""
    hands = np.union1d(np.flatnonzero(go_in % 1), also).astype(int)
    return newton.balance(gain, go_in, hands, _NEWTON_STEPS, INDIFFERENT / 10)


def _tighten(gain: Gain, go_in: Floats, shape: Floats) -> Floats | None:
    """An equilibrium nearby that plays the weakest hand on which they differ less often."""
    for start in _tighter_starts(gain, go_in, shape):
        found = _repair(gain, start)
        if found is not None:
            less_often = (go_in - found)[abs(go_in - found) > _SAME]
            if len(less_often) and less_often[0] > 0:
                return found
    return None


def _tighter_starts(gain: Gain, go_in: Floats, shape: Floats) -> Iterator[Floats]:
    """Fold a hand at an edge of the range; then also let one of the other shape take its place.

    Pairs and unpaired hands block the others' cards differently, so each shape has its own edge.
    """
    below = np.append(0, go_in[:-1])
    lowest_pair = np.diff(shape, prepend=0) < 0
    edges = (go_in > 0) & ((go_in < 1) | (below == 0) | (lowest_pair & (below < 1)))
    for hand in np.flatnonzero(edges).tolist():
        folded = _balance(gain, _with_hand(go_in, hand, 0))
        yield folded
        gains = gain(folded) * (folded < 1) * (shape != shape[hand])
        if gains.max() > INDIFFERENT:
            yield _switch(gain, folded, int(gains.argmax()))


def _with_hand(go_in: Floats, hand: int, frequency: float) -> Floats:
    changed = go_in.copy()
    changed[hand] = frequency
    return changed
