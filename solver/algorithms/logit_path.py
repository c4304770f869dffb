"""A way to an equilibrium that CFR circles and never reaches, as it can with three seats or more.

Let each card go in with odds of exp(sharpness * gain). With no sharpness there is one such play,
and a smooth path leads from it to an equilibrium as the sharpness grows (McKelvey and Palfrey's
logit equilibria). The path can double back, so it is followed by its length.
"""

from collections.abc import Iterator

import numpy as np

from games.arrays import Floats
from solver.algorithms.newton import Gain

_MOST_STEPS = 2000
_CORRECTIONS = 8
_FIRST_LOG_SHARPNESS, _LAST_LOG_SHARPNESS = -8.0, 25.0
_NUDGE = 1e-7
_ON_PATH = 1e-4
_LEAST_STRIDE = 1e-9  # the path is then lost


def logit_path(gains: Gain, roles: int, cards: int) -> Iterator[Floats]:
    """Plays [role, 1, card] along the path, for one state. `gains` takes many plays as its states.

    A point holds the arcsinh of each card's log odds, and then the log of the sharpness.
    """

    def flat_gains(plays: Floats) -> Floats:
        """Both are [play, role and card]."""
        found = gains(plays.reshape(len(plays), roles, cards).swapaxes(0, 1))
        return found.swapaxes(0, 1).reshape(plays.shape)

    # Even play is on the path only where sharpness times gain is slight, and gains can be vast.
    largest = max(abs(flat_gains(np.full((1, roles * cards), 0.5))).max(), 1)
    point = np.append(np.zeros(roles * cards), _FIRST_LOG_SHARPNESS - np.log(largest))
    yield _play(point).reshape(roles, 1, cards)
    heading, stride = np.append(0 * point[:-1], 1.0), 1.0
    inverse = np.linalg.inv(np.vstack([_slopes(flat_gains, point), heading]))
    for _ in range(_MOST_STEPS):
        heading = inverse[:, -1] / np.linalg.norm(inverse[:, -1])
        guess = point + stride * heading
        ahead = np.linalg.inv(np.vstack([_slopes(flat_gains, guess), heading]))
        if (corrected := _onto_path(flat_gains, guess, ahead, stride)) is None:
            if (stride := stride / 2) < _LEAST_STRIDE:
                return
            continue
        point, inverse, stride = corrected, ahead, min(1.5 * stride, 4.0)
        yield _play(point).reshape(roles, 1, cards)
        if point[-1] > _LAST_LOG_SHARPNESS:
            return


def _onto_path(gains: Gain, point: Floats, inverse: Floats, stride: float) -> Floats | None:
    """Newton's method with fixed slopes; None unless it closes in quickly on a point nearby."""
    allowed = stride / 3 + _ON_PATH
    for _ in range(_CORRECTIONS):
        error = _intended_gains(point) - gains(_play(point)[None])[0]
        step = inverse[:, :-1] @ error
        point, length = point - step, float(np.linalg.norm(step))
        if length < _ON_PATH:
            return np.asarray(point)
        if length > allowed:
            return None
        allowed = length / 2
    return None


def _slopes(gains: Gain, point: Floats) -> Floats:
    """[card, part of the point]: how fast the intended gain pulls away from the real one."""
    play, stretch = _play(point), np.cosh(point[:-1])
    found = gains(np.vstack([play, play + _NUDGE * np.eye(len(play))]))
    real = (found[1:] - found[0]).T / _NUDGE * play * (1 - play) * stretch
    intended = np.diag(stretch * np.exp(-point[-1]))
    return np.column_stack([intended - real, -_intended_gains(point)])


def _play(point: Floats) -> Floats:
    return np.asarray((1 + np.tanh(np.sinh(point[:-1]) / 2)) / 2)


def _intended_gains(point: Floats) -> Floats:
    """The gains that would call for this point's play."""
    return np.asarray(np.sinh(point[:-1]) * np.exp(-point[-1]))
