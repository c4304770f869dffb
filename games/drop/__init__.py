"""Games with one drop a deal: the house game, its one-deal variants, and the races for legs."""

from games.drop.describe import describe
from games.drop.rules import DropRules
from games.drop.table import DropTable

RULES = DropRules
TABLE = DropTable

__all__ = ["RULES", "TABLE", "DropRules", "DropTable", "describe"]
