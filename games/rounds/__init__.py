"""Games in which hands grow through several rounds of declaring: Napalm and Guts High/Low."""

from games.rounds.describe import describe
from games.rounds.rules import RoundsRules
from games.rounds.table import RoundsTable

RULES = RoundsRules
TABLE = RoundsTable

__all__ = ["RULES", "TABLE", "RoundsRules", "RoundsTable", "describe"]
