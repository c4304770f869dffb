"""Who pays whom after a round, for one table or for many at once.

Arrays lead with a seat or a pot, or both, and any further axes run over tables.
"""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds.rules import RoundsRules


class Settlement(NamedTuple):
    cash: Floats  # [seat]
    pots: Floats  # [pot]; zero once taken
    legs: Ints  # [seat]
    strengths: Ints  # [pot, seat]
    winners: Bools  # [pot, seat]: the best hands of those who played for it


def settle(
    rules: RoundsRules, pots: Floats, declared: Ints, strengths: Ints, legs: Ints
) -> Settlement:
    """`declared` and `legs` are by seat, and `strengths` by pot and seat."""
    cash, left, won = np.zeros(declared.shape), [], []
    for action, (pot, hands) in enumerate(zip(pots, strengths, strict=True), start=1):
        playing = declared == action
        best = playing & (hands == (hands * playing).max(axis=0))
        won.append(best)
        players, winners = playing.sum(axis=0, dtype=np.int8), best.sum(axis=0, dtype=np.int8)
        takes = best & (players == 1)
        if rules.legs:
            legs = legs + (takes if rules.legs == "alone" else best & (winners == 1))
            takes = legs == rules.legs_to_win
        paying, taken = playing & ~best, takes.any(axis=0)
        if rules.losers == "worst":
            paying &= hands == np.where(playing, hands, hands.max()).min(axis=0)
        if rules.ties == "push":
            paying &= winners == 1
        matches = paying * np.minimum(pot, rules.cap or np.inf)
        cash += best * (matches.sum(axis=0) / np.maximum(winners, 1) + pot * taken) - matches
        left.append(pot * ~taken)
    return Settlement(cash, np.array(left), legs, strengths, np.array(won))


def antes(rules: RoundsRules, pots: Floats, round_over: int) -> Floats:
    """What each player adds to each pot after a round. Nothing, once every pot is taken."""
    still_open = pots > 0
    if round_over + 1 < len(rules.rounds):
        return np.where(still_open, rules.ante * rules.round_ante, 0.0)
    return np.broadcast_to(rules.ante * rules.reante * still_open.any(axis=0), pots.shape)
