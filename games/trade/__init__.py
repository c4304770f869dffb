"""Pass the Trash: one card each, traded round the table, and the lowest loses a life."""

from games.trade.describe import describe
from games.trade.rules import TradeRules
from games.trade.table import TradeTable

RULES = TradeRules
TABLE = TradeTable

__all__ = ["RULES", "TABLE", "TradeRules", "TradeTable", "describe"]
