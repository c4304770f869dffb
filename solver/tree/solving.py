"""Solutions, with a spot for each seat and each list of earlier declarations."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from games.drop import DropRules
from games.drop.ranking import hands, rankings
from games.table import IN, OUT, Table
from solver.solution import Solution, Spot, growth_notes
from solver.tree.effort import FULL, Effort
from solver.tree.equilibrium import Equilibrium, find_equilibrium
from solver.tree.grid import Grid, solve_grid
from solver.tree.passing import check_passing
from solver.tree.worth import dealt_next, edges_vary


def solve(rules: DropRules, pot: float, score: tuple[int, ...] = ()) -> Solution:
    return solve_table(rules, pot, grid_for(rules, (pot,)), FULL).solution()


def grid_for(rules: DropRules, pots: tuple[float, ...]) -> Grid | None:
    """What later pots are worth, where that depends on their size."""
    check_passing(rules)
    return solve_grid(rules, pots) if edges_vary(rules) else None


def uncapped_up_to(rules: DropRules) -> float:
    """The greatest pot at which the cap limits no match."""
    return (rules.cap or np.inf) / int(rankings(rules)[0].multiples.max())


def solve_table(rules: DropRules, pot: float, grid: Grid | None, effort: Effort) -> "Solved":
    if grid:
        return Solved(rules, pot, grid, find_equilibrium(rules, pot, grid.worth, effort))
    # Every pot that the cap does not touch plays alike, so they share one solve.
    like = 1.0 if rules.cap is None else max(pot, uncapped_up_to(rules))
    return Solved(rules, pot, None, find_equilibrium(rules, like, None, effort))


@dataclass(frozen=True, eq=False)
class Solved:
    """An equilibrium, put in dollars and words."""

    rules: DropRules
    pot: float
    grid: Grid | None
    found: Equilibrium

    def solution(self) -> Solution:
        found = self.found
        next_pots = dealt_next(self.rules, self.pot * found.next_pots)
        return Solution(
            rules=self.rules,
            pot=self.pot,
            hands=hands(self.rules).names,
            spots=tuple(self._spots()),
            seat_values=tuple((self.pot * found.shares).tolist()),
            accuracy=found.accuracy,
            pot_growth=float(found.next_chances @ next_pots / self.pot),
            notes=(*self.growth_notes(), *self._method_notes()),
            details=self._details(),
        )

    def growth_notes(self) -> tuple[str, ...]:
        # New antes add the same each hand, so they have no say in whether the pot runs away.
        growth = float(self.found.next_chances @ self.found.next_pots)
        notes = growth_notes(self.rules, growth)
        if notes and self.rules.declare == "in-turn":
            return (
                f"The expected pot grows {growth:.4f} times a hand, so the endless game has no "
                "finite value. These values are for a game that is stopped, and shares its pot "
                "by what the seats are worth.",
            )
        return notes

    def grid_error(self) -> float:
        """How far the seat values may be off through the grid, as a share of the pot."""
        assert self.grid
        assumed = self.grid.worth.seat_values(np.array(self.pot)) / self.pot
        return self.grid.error + float(abs(self.found.shares - assumed).max())

    def _spots(self) -> Iterator[Spot]:
        found, in_turn = self.found, self.rules.declare == "in-turn"
        for seat, values in enumerate(found.values):
            for spot, before in enumerate(product(Table.ACTIONS, repeat=seat)):
                yield Spot(
                    go_in=found.go_in[seat][spot],
                    value_in=self.pot * values[IN, spot],
                    value_out=self.pot * values[OUT, spot],
                    seat=seat if in_turn else None,
                    before=before,
                    reach=min(float(found.reach[seat][spot].sum()), 1.0),
                )

    def _method_notes(self) -> Iterator[str]:
        if self.grid:
            yield (
                f"Later pots are valued from {len(self.grid.worth.pots)} solved ones. That leaves "
                f"the seat values off by about {self.grid_error():.0e} of the pot."
            )
        if self.found.sampled_spots:
            yield (
                "Where many are already in, the best hands' values are sampled, and may be off "
                "by a tenth of the pot."
            )
        if self.rules.passes:
            yield "Nobody passes: the dealer does at least as well by taking an unwanted pot."

    def _details(self) -> dict[str, Any]:
        details: dict[str, Any] = {}
        if self.found.accuracy.method == "sampled":
            details["count"] = {
                "order": self.found.order,
                "exploitability": self.found.counted_gain,
                "sampled_spots": self.found.sampled_spots,
            }
        if self.grid:
            worth = self.grid.worth
            details["grid"] = {
                "pots": worth.pots.tolist(),
                "seat_values": worth.seat_values(worth.pots).tolist(),
                "checked_pots": self.grid.checked,
                "worst_miss": self.grid.worst_miss,
                "error": self.grid_error(),
            }
        return details
