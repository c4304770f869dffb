"""Pass the Trash. `docs/pass-the-trash.md` explains the method."""

from solver.trade.playbooks import playbook
from solver.trade.solutions import solve
from solver.trade.spots import check_advice, locate

__all__ = ["check_advice", "locate", "playbook", "solve"]
