"""Pass the Trash, solved backwards over the lives with exact card removal."""

from solver.trade.advice import check_advice, locate
from solver.trade.playing import playbook
from solver.trade.solving import solve

__all__ = ["check_advice", "locate", "playbook", "solve"]
