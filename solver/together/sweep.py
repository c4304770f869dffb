"""Break points: follow the equilibrium as the pot grows, from one change to the next."""

from math import floor

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.errors import InputError
from games.money import MAX_DOLLARS, parse_dollars
from games.table import IN, OUT
from solver.breaks import BreakPoints, Stretch
from solver.methods import solver_name
from solver.solution import worst
from solver.together.equilibrium import equilibria
from solver.together.finish import INDIFFERENT, finish
from solver.together.solving import drop_for
from solver.together.values import Drop, stake_of

CAPS = 10  # how far break points run unless asked


def break_points(rules: DropRules, up_to: float | str | None = None) -> BreakPoints:
    """Every change of play from a pot of one cent to `up_to`. With no cap there is none."""
    if solver_name(rules) != "together":
        raise InputError(
            "break points need a plain drop, declared together: chart some pots instead"
        )
    usual = min(CAPS * (rules.cap or MAX_DOLLARS), MAX_DOLLARS)
    end = round(100 * (usual if up_to is None else parse_dollars(up_to, "the last pot")))
    drop = drop_for(rules)
    stretches, accuracies, first = [], [], 1
    go_in = equilibria(drop, [_stake(drop, first)])[0]
    while first <= end:
        last, after = _last_alike(drop, go_in, first, end)
        stretches.append(Stretch(first, last, go_in))
        accuracies.append(drop.accuracy(go_in, _stake(drop, first)))
        first, go_in = last + 1, after
    return BreakPoints(rules, drop.hands.names, tuple(stretches), worst(accuracies))


def _stake(drop: Drop, cents: int) -> float:
    return stake_of(drop.rules, cents / 100)


def _follow(drop: Drop, go_in: Floats, cents: int) -> Floats:
    """The equilibrium at a pot near the one that `go_in` is for."""
    found = finish(drop, go_in, _stake(drop, cents))
    return equilibria(drop, [_stake(drop, cents)])[0] if found is None else found


def _last_alike(drop: Drop, go_in: Floats, first: int, end: int) -> tuple[int, Floats]:
    """The last pot at which every hand is in, out or mixed as at `first`, and the play after it."""
    cap = drop.rules.cap
    if cap is None:
        return end, go_in
    last = min(max(first, floor(100 * cap)), end)
    differs, after, step = end + 1, go_in, 1
    # Try the likely pot. From there gallop until the play differs, and then halve the gap.
    cents = max(_likely_last(drop, go_in, cap, end), last)
    while last + 1 < differs:
        there = _follow(drop, go_in, cents)
        if np.array_equal(_plays(there), _plays(go_in)):
            last, go_in = cents, there
        else:
            differs, after = cents, there
        cents, step = min(last + step, (last + differs) // 2), 4 * step
    return last, after


def _likely_last(drop: Drop, go_in: Floats, cap: float, end: int) -> int:
    """The last cent before any hand that is not yet in gains by it, with mixed hands counted in.

    Gains are linear in the stake, so this is exact for a pure strategy and for most others.
    """
    base, slope = (values[IN] - values[OUT] for values in drop.lines(np.ceil(go_in)))
    turning = (go_in < 1) & (slope < 0)
    stake = ((INDIFFERENT - base[turning]) / slope[turning]).max(initial=0)
    return end if stake * end <= 100 * cap else floor(100 * cap / stake)


def _plays(go_in: Floats) -> Floats:
    return np.asarray(np.floor(go_in) + np.ceil(go_in))
