"""Lumps of hands that CFR plays alike: as strong as each other, and blocking as much."""

from functools import lru_cache

import numpy as np

from games.arrays import Ints
from games.drop import DropRules
from solver.drop.counters.grades import grades
from solver.drop.counters.holdings import Holdings
from solver.drop.counters.signed_decks import flipped_decks

MOST_UNLUMPED = 3000  # hands, in a game that is declared in turn
_BANDS = 400  # of strength
_STRONG = 0.1  # the share of the hands whose cards count as blockers
_BLOCKING_STEP = 0.5  # of the usual difference in how much two hands block


@lru_cache(maxsize=8)
def lumps(rules: DropRules, held: Holdings) -> Ints | None:
    """[hand]: its lump, from the weakest up. None where every hand is played for itself."""
    if rules.together or len(held.hands) <= MOST_UNLUMPED or not held.as_dealt:
        return None
    graded, decks = grades(rules, _BANDS), flipped_decks(rules, held, 1)
    beats = np.array([np.bincount(way, graded.chances).cumsum()[way] for way in graded.levels])
    strong = beats.max(axis=0)[graded.by_holding] > 1 - _STRONG
    more_strong = decks.chances @ (strong - strong @ held.chances)  # [deck]
    blocking = decks.weights * more_strong @ decks.chances / held.chances
    keys = graded.by_holding, (blocking / blocking.std() / _BLOCKING_STEP).round()
    return np.unique(keys, axis=1, return_inverse=True)[1].ravel()[np.argsort(held.hand)]
