"""From nearly an equilibrium to an exact one, and always to the same one."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from games.arrays import Floats, Ints
from games.fast import TooRaggedError
from solver.together.values import Drop, mixed_hands, with_hand

INDIFFERENT = 1e-13  # a gain this small, as a share of the pot, is rounding
_MOST_CHANGES = 120
_MOST_TANGLED = 4
_NEWTON_STEPS = 20
_NUDGE = 1e-6
_SAME = 1e-7  # frequencies this close are one answer


def finish(drop: Drop, go_in: Floats, stake: float) -> Floats | None:
    """The tightest equilibrium near `go_in`, or None if none is near."""
    found = None
    with suppress(TooRaggedError):
        found = _repair(drop, go_in, stake)
        while found is not None and (tighter := _tighten(drop, found, stake)) is not None:
            found = tighter
    return found


def _repair(drop: Drop, go_in: Floats, stake: float) -> Floats | None:
    """Change one badly played hand at a time, until none is wrong."""
    changes = np.zeros(len(go_in))
    for _ in range(_MOST_CHANGES):
        go_in = _balance(drop, go_in, stake)
        mistakes = _mistakes(drop, go_in, stake)
        if mistakes.max() <= INDIFFERENT:
            return go_in
        # Fold from the bottom of the range and add from the top, to stay quick to count.
        wrong = np.flatnonzero(mistakes > max(mistakes.max() / 2, INDIFFERENT))
        hand = int(wrong[0] if go_in[wrong[0]] else wrong[-1])
        changes[hand] += 1
        if changes[hand] > 2:
            chasing = np.union1d(np.flatnonzero(changes > 1), mixed_hands(go_in)).astype(int)
            go_in, changes = _untangle(drop, go_in, stake, chasing), np.zeros(len(go_in))
        else:
            go_in = _switch(drop, go_in, stake, hand)
    return None


def _mistakes(drop: Drop, go_in: Floats, stake: float) -> Floats:
    """[hand]: how much better the other action is than one that is ever taken."""
    gain = drop.gain(go_in, stake)
    return np.maximum(gain * (go_in < 1), -gain * (go_in > 0))


def _switch(drop: Drop, go_in: Floats, stake: float, hand: int) -> Floats:
    """Give the hand its better action, or a mix if that is wrong once everyone takes it."""
    before = drop.gain(go_in, stake)[hand]
    switched = with_hand(go_in, hand, before > 0)
    after = drop.gain(switched, stake)[hand]
    if before * after < 0:
        switched[hand] += (go_in[hand] - switched[hand]) * after / (after - before)
    return switched


def _untangle(drop: Drop, go_in: Floats, stake: float, hands: Ints) -> Floats:
    """For hands that chase each other round, try each as out, in and mixed."""
    for plays in product((0, 1, 0.5), repeat=len(hands[:_MOST_TANGLED])):
        tried = go_in.copy()
        tried[hands[:_MOST_TANGLED]] = plays
        tried = _balance(drop, tried, stake)
        if _mistakes(drop, tried, stake)[hands].max() <= INDIFFERENT:
            return tried
    return go_in


def _balance(drop: Drop, go_in: Floats, stake: float) -> Floats:
    """Newton's method, until each mixed hand is indifferent or has stopped mixing."""
    for _ in range(_NEWTON_STEPS):
        mixed = mixed_hands(go_in)
        gain = drop.gain(go_in, stake)[mixed]
        if np.abs(gain).max(initial=0) <= INDIFFERENT / 10:
            break
        slopes = np.empty((len(mixed), len(mixed)))
        for column, hand in enumerate(mixed):
            nudge = _NUDGE if go_in[hand] < 0.5 else -_NUDGE
            nudged = with_hand(go_in, hand, go_in[hand] + nudge)
            slopes[:, column] = (drop.gain(nudged, stake)[mixed] - gain) / nudge
        go_in = go_in.copy()
        step = np.linalg.lstsq(slopes, -gain)[0].astype(float)
        go_in[mixed] = _step_within_bounds(go_in[mixed], step)
    return go_in


def _step_within_bounds(frequencies: Floats, step: Floats) -> Floats:
    """Take the step, stopping where the first frequency reaches never or always."""
    bounds = (step > 0).astype(float)
    room = np.divide(bounds - frequencies, step, out=np.ones_like(step), where=step != 0)
    length = min(room.min(), 1.0)
    return np.where((room == length) & (length < 1), bounds, frequencies + length * step).clip(0, 1)


def _tighten(drop: Drop, go_in: Floats, stake: float) -> Floats | None:
    """An equilibrium nearby that plays the weakest hand on which they differ less often."""
    for start in _tighter_starts(drop, go_in, stake):
        found = _repair(drop, start, stake)
        if found is not None:
            less_often = (go_in - found)[abs(go_in - found) > _SAME]
            if len(less_often) and less_often[0] > 0:
                return found
    return None


def _tighter_starts(drop: Drop, go_in: Floats, stake: float) -> Iterator[Floats]:
    """Fold a hand at an edge of the range; then also let one of the other shape take its place.

    Pairs and unpaired hands block the others' cards differently, so each shape has its own edge.
    """
    shape, below = drop.hands.chances, np.append(0, go_in[:-1])
    lowest_pair = np.diff(shape, prepend=0) < 0
    edges = (go_in > 0) & ((go_in < 1) | (below == 0) | (lowest_pair & (below < 1)))
    for hand in np.flatnonzero(edges).tolist():
        folded = _balance(drop, with_hand(go_in, hand, 0), stake)
        yield folded
        gain = drop.gain(folded, stake) * (folded < 1) * (shape != shape[hand])
        if gain.max() > INDIFFERENT:
            yield _switch(drop, folded, stake, int(gain.argmax()))
