"""Games with one drop a deal: the house game, its one-deal variants, and the races for legs."""

from games.drop.describe import describe
from games.drop.ranking import hands
from games.drop.rules import DropRules, Payments
from games.drop.strength import DEAD
from games.drop.table import DropTable

RULES = DropRules
TABLE = DropTable

__all__ = ["DEAD", "RULES", "TABLE", "DropRules", "DropTable", "Payments", "describe", "hands"]
