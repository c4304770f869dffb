"""Pass the Trash. `docs/pass-the-trash.md` explains the method."""

from solver.trade.playbooks import TradePlaybook
from solver.trade.solutions import solve
from solver.trade.spots import check_advice, locate

playbook = TradePlaybook

__all__ = ["check_advice", "locate", "playbook", "solve"]
