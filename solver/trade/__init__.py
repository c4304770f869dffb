"""Pass the Trash. `docs/pass-the-trash.md` explains the method."""

from solver.trade.locating import check_advice, locate
from solver.trade.trade_playbook import playbook
from solver.trade.trade_solution import solve

__all__ = ["check_advice", "locate", "playbook", "solve"]
