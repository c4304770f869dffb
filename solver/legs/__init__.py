"""Races for legs with one card, as Tennessee and Arkansas Guts: solved exactly, score by score."""

from solver.legs.solving import playbook, solve

__all__ = ["playbook", "solve"]
