"""Many pots at once, and break points: the equilibrium followed from one change to the next."""

from collections.abc import Iterable
from functools import lru_cache
from math import floor

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.errors import InputError
from games.money import MAX_DOLLARS, parse_dollars
from games.rules import Rules
from solver.drop import equilibrium
from solver.drop.equilibrium import solve
from solver.drop.repair import INDIFFERENT
from solver.drop.symmetric import SymmetricGame, symmetric_game
from solver.results.breaks import BreakPoints, Stretch
from solver.results.solution import Solution, worst

CAPS = 10  # how far break points run unless asked


def solve_pots(rules: DropRules, pots: Iterable[float | str]) -> list[Solution]:
    """The same answers as one pot at a time, sooner."""
    return equilibrium.solve_pots(rules, [parse_dollars(pot, "pot") for pot in pots])


def has_break_points(rules: Rules) -> bool:
    return isinstance(rules, DropRules) and not rules.passes and symmetric_game(rules) is not None


def break_points(rules: DropRules, up_to: float | str | None = None) -> BreakPoints:
    """Every change of play from a pot of one cent to `up_to`. With no cap there is none."""
    if not has_break_points(rules) or (table := symmetric_game(rules)) is None:
        raise InputError(
            "break points need two plainly ranked cards, declared together for the high hand: "
            "chart some pots instead"
        )
    usual = min(CAPS * (rules.cap or MAX_DOLLARS), MAX_DOLLARS)
    end = round(100 * (usual if up_to is None else parse_dollars(up_to, "the last pot")))
    stretches, accuracies, first = [], [], 1
    go_in = solve(rules, first / 100).spots[0].go_in
    while first <= end:
        last, after = _last_alike(table, go_in, first, end)
        stretches.append(Stretch(first, last, go_in))
        accuracies.append(table.accuracy(_prices(table, first), go_in))
        first, go_in = last + 1, after
    return BreakPoints(
        rules, table.sample.counter.held.hands.names, tuple(stretches), worst(accuracies)
    )


@lru_cache(maxsize=16)
def _prices(table: SymmetricGame, cents: int) -> Floats:
    prices = table.prices(table.stage(np.array([cents / 100])))
    if prices is None:
        raise InputError("these rules have no break points: chart some pots instead")
    return np.asarray(prices[0])


def _follow(table: SymmetricGame, go_in: Floats, cents: int) -> Floats:
    """The equilibrium at a pot near the one that `go_in` is for."""
    found = table.finish(_prices(table, cents), go_in)
    return solve(table.rules, cents / 100).spots[0].go_in if found is None else found


def _last_alike(table: SymmetricGame, go_in: Floats, first: int, end: int) -> tuple[int, Floats]:
    """The last pot at which every hand is in, out or mixed as at `first`, and the play after it."""
    cap = table.rules.cap
    if cap is None:
        return end, go_in
    last = min(max(first, floor(100 * cap)), end)
    differs, after, step = end + 1, go_in, 1
    # Try the likely pot. From there gallop until the play differs, and then halve the gap.
    cents = max(_likely_last(table, go_in, cap, end), last)
    while last + 1 < differs:
        there = _follow(table, go_in, cents)
        if np.array_equal(_plays(there), _plays(go_in)):
            last, go_in = cents, there
        else:
            differs, after = cents, there
        cents, step = min(last + step, (last + differs) // 2), 4 * step
    return last, after


def _likely_last(table: SymmetricGame, go_in: Floats, cap: float, end: int) -> int:
    """The last cent before any hand that is not yet in gains by it, with mixed hands counted in.

    Gains are linear in the stake, the cap over the pot. So this is exact for a pure strategy and
    for most others.
    """
    prices = table.prices(table.sample)
    assert prices is not None
    stakes = cap / table.sample.pots
    at_cap, beyond = (table.gain(each, np.ceil(go_in)) for each in prices)
    slope = (at_cap - beyond) / (stakes[0] - stakes[1])
    turning = (go_in < 1) & (slope < 0)
    stake = ((INDIFFERENT - at_cap[turning]) / slope[turning] + stakes[0]).max(initial=0)
    return end if stake * end <= 100 * cap else floor(100 * cap / stake)


def _plays(go_in: Floats) -> Floats:
    return np.asarray(np.floor(go_in) + np.ceil(go_in))
