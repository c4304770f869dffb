"""Equilibrium play for guts."""

from solver.methods import make_chart, playbook, solve
from solver.solution import Solution, Spot

__all__ = ["Solution", "Spot", "make_chart", "playbook", "solve"]
