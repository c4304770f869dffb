"""The one solver for every game with one drop a deal. docs/inside.md follows a solve through it."""

from solver.drop.playing import playbook
from solver.drop.solving import solve

__all__ = ["playbook", "solve"]
