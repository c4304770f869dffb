"""Races for legs with one card, as Tennessee and Arkansas Guts: solved exactly, score by score."""

from solver.legs.solving import playbook, solve
from solver.legs.thresholds import chart

__all__ = ["chart", "playbook", "solve"]
