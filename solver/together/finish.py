"""From nearly an equilibrium to an exact one, and always to the same one."""

import numpy as np

from games.arrays import Floats
from solver.together.values import Drop, mixed_hands, with_hand

INDIFFERENT = 1e-13  # a gain this small, as a share of the pot, is rounding
_MOST_CHANGES = 60
_NEWTON_STEPS = 20
_NUDGE = 1e-6


def finish(drop: Drop, go_in: Floats, stake: float) -> Floats | None:
    """The tightest equilibrium near `go_in`, or None if none is near."""
    found = _repair(drop, go_in, stake)
    while found is not None and (tighter := _tighten(drop, found, stake)) is not None:
        found = tighter
    return found


def _repair(drop: Drop, go_in: Floats, stake: float) -> Floats | None:
    """Change the worst-played hand until none is wrong."""
    for _ in range(_MOST_CHANGES):
        go_in = _balance(drop, go_in, stake)
        gain = drop.gain(go_in, stake)
        wrong = np.maximum(gain * (go_in < 1), -gain * (go_in > 0))
        hand = int(wrong.argmax())
        if wrong[hand] <= INDIFFERENT:
            return go_in
        was, go_in = go_in[hand], with_hand(go_in, hand, gain[hand] > 0)
        now = drop.gain(go_in, stake)[hand]
        if now * gain[hand] < 0:  # wrong at both ends, so it mixes
            go_in[hand] = was + (go_in[hand] - was) * gain[hand] / (gain[hand] - now)
    return None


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
        go_in[mixed] = _step_within_bounds(go_in[mixed], np.linalg.lstsq(slopes, -gain)[0])
    return go_in


def _step_within_bounds(frequencies: Floats, step: Floats) -> Floats:
    """Take the step, stopping where the first frequency reaches never or always."""
    bounds = (step > 0).astype(float)
    room = np.divide(bounds - frequencies, step, out=np.ones_like(step), where=step != 0)
    length = min(room.min(), 1.0)
    return np.where((room == length) & (length < 1), bounds, frequencies + length * step).clip(0, 1)


def _tighten(drop: Drop, go_in: Floats, stake: float) -> Floats | None:
    """An equilibrium that folds this one's most marginal hand, if there is one."""
    if not go_in.any():
        return None
    hand = int(np.where(go_in > 0, drop.gain(go_in, stake), np.inf).argmin())
    folded = _balance(drop, with_hand(go_in, hand, 0), stake)
    if drop.gain(folded, stake)[hand] > INDIFFERENT:
        return None
    found = _repair(drop, folded, stake)
    if found is None or drop.hands.chances @ (go_in - found) < 1e-9:
        return None
    return found
