"""Many pots at once, for tables at which all declare together."""

from collections.abc import Iterable

from games.drop import DropRules
from games.money import parse_dollars
from solver.drop import solving
from solver.drop.breaks import CAPS, break_points, has_break_points
from solver.solution import Solution

__all__ = ["CAPS", "break_points", "has_break_points", "solve_pots"]


def solve_pots(rules: DropRules, pots: Iterable[float | str]) -> list[Solution]:
    """The same answers as one pot at a time, sooner."""
    return solving.solve_pots(rules, [parse_dollars(pot, "pot") for pot in pots])
