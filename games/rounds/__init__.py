"""Games in which hands grow through several rounds of declaring, such as Napalm."""

from games.rounds.describe import describe
from games.rounds.rules import RoundsRules
from games.rounds.table import RoundsTable

RULES = RoundsRules
TABLE = RoundsTable

__all__ = ["RULES", "TABLE", "RoundsRules", "RoundsTable", "describe"]
