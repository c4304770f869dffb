"""The house game and its like: one simultaneous drop, solved exactly for up to 25 seats."""

from solver.together.solving import playbook, solve, solve_pots
from solver.together.sweep import break_points

__all__ = ["break_points", "playbook", "solve", "solve_pots"]
