"""Play through a whole game, at whatever pot it reaches."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from games.drop import DropRules
from games.table import IN, View
from solver.playbook import Playbook
from solver.solution import Solution, Spot
from solver.tree.effort import QUICK
from solver.tree.grid import Grid
from solver.tree.passing import premium
from solver.tree.solving import grid_for, solve_table, uncapped_up_to

POT_STEP = 1.15  # pots that are nearer to each other than this are played alike
LARGEST = 200  # caps, or first pots; play has stopped changing by then


def playbook(solution: Solution) -> Playbook:
    rules = solution.rules
    assert isinstance(rules, DropRules)
    solve_at = partial(_solve_near, rules, solution, grid_for(rules, (solution.pot,)))
    return (_PassingPlaybook if rules.passes else Playbook)(solution, solve_at)


class _PassingPlaybook(Playbook):
    def decision(self, view: View) -> tuple[Spot, int]:
        assert isinstance(self.rules, DropRules)
        spot, hand = super().decision(view)
        unopposed = view.seat == self.rules.seats - 1 and IN not in view.before
        if view.round and not unopposed:
            spot = replace(spot, go_in=spot.go_in * premium(self.rules), situation="after a pass")
        return spot, hand


def _solve_near(
    rules: DropRules, first: Solution, grid: Grid | None, pot: float, _: tuple[int, ...]
) -> Solution:
    """A solution for this pot or one near it, so that a long match solves only a few."""
    if grid is None and max(pot, first.pot) <= uncapped_up_to(rules):
        return first
    unit = rules.cap or rules.first_pot
    common = grid.worth.pots if grid else np.append(unit * np.arange(1, rules.seats), first.pot)
    near = float(common[abs(np.log(common / pot)).argmin()])
    if abs(np.log(near / pot)) > np.log(POT_STEP) / 2:
        near = unit * POT_STEP ** round(np.log(min(pot / unit, LARGEST)) / np.log(POT_STEP))
    return first if near == first.pot else _solve_quickly(rules, near, grid)


@lru_cache(maxsize=256)
def _solve_quickly(rules: DropRules, pot: float, grid: Grid | None) -> Solution:
    return solve_table(rules, pot, grid, QUICK).solution()
