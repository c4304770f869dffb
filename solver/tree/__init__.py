"""Games with one drop a deal, solved seat by seat over the tree of declarations."""

from solver.tree.playing import playbook
from solver.tree.solving import solve

__all__ = ["playbook", "solve"]
