"""The one solver for every game with one drop a deal. docs/inside.md follows a solve through it."""

from solver.drop.equilibrium import solve
from solver.drop.playbooks import playbook

__all__ = ["playbook", "solve"]
