"""Many pots at once, and break points: the equilibrium followed from one change to the next."""

from collections.abc import Iterable
from functools import lru_cache, partial
from math import floor

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.stakes import in_proportion_up_to
from games.errors import InputError
from games.money import MAX_DOLLARS, parse_dollars
from games.rules import Rules
from solver.drop import equilibrium, finish
from solver.drop.counters.choice import threshold_counter
from solver.drop.counters.two_cards import TwoCards
from solver.drop.effort import EXACT_TARGET
from solver.drop.equilibrium import solve
from solver.drop.position import threshold_stage
from solver.drop.states import good_play
from solver.results.breaks import BreakPoints, Stretch
from solver.results.solution import Accuracy, Solution

CAPS = 10  # how far break points run unless asked


def solve_pots(rules: DropRules, pots: Iterable[float | str]) -> list[Solution]:
    """The same answers as one pot at a time, sooner."""
    return equilibrium.solve_pots(rules, [parse_dollars(pot, "pot") for pot in pots])


def has_break_points(rules: Rules) -> bool:
    """They need an exact count, and all pots up to any cap to play alike."""
    if not isinstance(rules, DropRules) or rules.passes or not good_play(rules).even:
        return False
    return (
        bool(threshold_counter(rules))
        and in_proportion_up_to(rules) >= (rules.cap or np.inf) - 0.01
    )


def break_points(rules: DropRules, up_to: float | str | None = None) -> BreakPoints:
    """Every change of play from a pot of one cent to `up_to`. With no cap there is none."""
    if not has_break_points(rules) or (table := threshold_counter(rules)) is None:
        raise InputError(
            "break points need two plainly ranked cards, declared together for the high hand, "
            "and no fixed fees: chart some pots instead"
        )
    usual = min(CAPS * (rules.cap or MAX_DOLLARS), MAX_DOLLARS)
    end = round(100 * (usual if up_to is None else parse_dollars(up_to, "the last pot")))
    stretches, gain, first = [], 0.0, 1
    go_in = solve(rules, first / 100).spots[0].go_in
    while first <= end:
        last, after = _last_alike(table, go_in, first, end)
        stretches.append(Stretch(first, last, go_in))
        gains = table.gains(_prices(table, first), go_in)
        gain = max(gain, float(finish.regrets(go_in[None], gains, table.held.hands.chances)))
        first, go_in = last + 1, after
    accuracy = Accuracy(gain, "exact", EXACT_TARGET)
    return BreakPoints(rules, table.held.hands.names, tuple(stretches), accuracy)


@lru_cache(maxsize=16)
def _prices(table: TwoCards, cents: float) -> Floats:
    stage = threshold_stage(table.rules, [cents / 100])
    assert stage
    return np.asarray(table.by_figure(stage.prices)[0])


def _follow(table: TwoCards, go_in: Floats, cents: int) -> Floats:
    """The equilibrium at a pot near the one that `go_in` is for."""
    gain = partial(table.gains, _prices(table, cents))
    found = finish.exactly(gain, go_in, table.held.hands.chances)
    return solve(table.rules, cents / 100).spots[0].go_in if found is None else found


def _last_alike(table: TwoCards, go_in: Floats, first: int, end: int) -> tuple[int, Floats]:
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


def _likely_last(table: TwoCards, go_in: Floats, cap: float, end: int) -> int:
    """The last cent before any hand that is not yet in gains by it, with mixed hands counted in.

    Gains are linear in the stake, the cap over the pot. So this is exact for a pure strategy and
    for most others.
    """
    stakes = np.array([1, 0.1])
    prices = (_prices(table, 100 * cap / stake) for stake in stakes)
    at_cap, beyond = (table.gains_in_pots(each, np.ceil(go_in)) for each in prices)
    slope = (at_cap - beyond) / (stakes[0] - stakes[1])
    turning = (go_in < 1) & (slope < 0)
    stake = ((finish.INDIFFERENT - at_cap[turning]) / slope[turning] + stakes[0]).max(initial=0)
    return end if stake * end <= 100 * cap else floor(100 * cap / stake)


def _plays(go_in: Floats) -> Floats:
    return np.asarray(np.floor(go_in) + np.ceil(go_in))
