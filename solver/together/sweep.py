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
from solver.together.values import Drop, mixed_hands, stake_of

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
    while True:
        last, at_last = _last_alike(drop, go_in, first, end)
        stretches.append(Stretch(first, last, go_in))
        accuracies += [drop.accuracy(go_in, _stake(drop, first))]
        accuracies += [drop.accuracy(at_last, _stake(drop, last))]
        if last == end:
            return BreakPoints(rules, drop.hands.names, tuple(stretches), worst(accuracies))
        first = last + 1
        go_in = _follow(drop, at_last, first)


def _stake(drop: Drop, cents: int) -> float:
    return stake_of(drop.rules, cents / 100)


def _follow(drop: Drop, go_in: Floats, cents: int) -> Floats:
    """The equilibrium at a pot near the one that `go_in` is for."""
    found = finish(drop, go_in, _stake(drop, cents))
    return equilibria(drop, [_stake(drop, cents)])[0] if found is None else found


def _last_alike(drop: Drop, go_in: Floats, first: int, end: int) -> tuple[int, Floats]:
    """The last pot at which every hand is in, out or mixed as at `first`, and the play there."""
    cap = drop.rules.cap
    if cap is None:
        return end, go_in
    last = min(max(first, floor(100 * cap)), end)
    if not mixed_hands(go_in):
        last = max(last, _pure_until(drop, go_in, cap, end))
    # Gallop until the play differs, then halve the gap. After a pure stretch it differs at once.
    differs, step = end + 1, 1
    while last + 1 < differs:
        cents = min(last + step, (last + differs) // 2)
        there = _follow(drop, go_in, cents)
        if np.array_equal(_plays(there), _plays(go_in)):
            last, go_in, step = cents, there, 4 * step
        else:
            differs = cents
    return last, go_in


def _pure_until(drop: Drop, go_in: Floats, cap: float, end: int) -> int:
    """The last cent at which a pure equilibrium still is one. Gains are linear in the stake."""
    base, slope = (np.where(go_in > 0, -1, 1) * (v[IN] - v[OUT]) for v in drop.lines(go_in))
    turning = slope < 0  # hands whose other action gets better as the pot grows
    stake = ((INDIFFERENT - base[turning]) / slope[turning]).max(initial=0)
    return end if stake * end <= 100 * cap else floor(100 * cap / stake)


def _plays(go_in: Floats) -> Floats:
    return np.asarray(np.floor(go_in) + np.ceil(go_in))
