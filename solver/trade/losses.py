"""Who loses a life, for every way that a hand can end."""

from functools import lru_cache

import numpy as np

from games.arrays import Ints
from games.trade.rules import TradeRules
from games.trade.settlement import payers

Lives = tuple[int, ...]  # by seat, leaving out the players who have none

# The source that a cached result depends on.
CODE = ("games/*.py", "games/trade/*.py", "solver/trade/*.py", "solver/algorithms/*.py")


@lru_cache(maxsize=64)
def lost_lives(rules: TradeRules, last_lives: bool) -> Ints:
    """[lowest seats, seat]. The score matters only in whether all are on their `last_lives`."""
    seats, lives = range(rules.seats), [1 if last_lives else 2] * rules.seats
    lowest = ([bool(mask >> seat & 1) for seat in seats] for mask in range(1, 2**rules.seats))
    return np.array([[0] * rules.seats, *(payers(rules, each, lives) for each in lowest)])
