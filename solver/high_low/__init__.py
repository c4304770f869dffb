"""Drops declared in turn whose pot is split between the high hand and the low."""

from solver.high_low.playing import playbook
from solver.high_low.solving import solve

__all__ = ["playbook", "solve"]
