"""Every way that a hand can end for one seat, settled once by the rules themselves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import rankings
from games.drop.settlement import settle
from games.errors import InputError
from solver.tree.deals import holdings

# A seat's part in the showdown. With nobody in, all are TOP or BEATEN, to find the weenie.
TOP, BEATEN, FOLDED = range(3)


@dataclass(frozen=True, eq=False)
class Stakes:
    """An ending is [part, players in, dummy on top, other players on top, the top level]."""

    cash: Floats  # [pot, *ending]: what the seat takes from the pot, less its match
    outcome: Ints  # [*ending]: which of the next pots it leaves
    next_pots: Floats  # [pot, outcome]: before any new antes; 0 ends the game

    def payoffs(self, worth: Floats) -> Floats:
        """[pot, *ending] for a seat to which the next pots are worth [pot, outcome]."""
        return self.cash + worth[:, self.outcome]


def stakes(rules: DropRules, pots: Sequence[float]) -> Stakes:
    if rules.both_multiple > 1:
        raise InputError(
            "both_multiple makes the next pot depend on every loser's hand, which is solved only "
            "for a high-low showdown: set both_multiple = 1"
        )
    ranking, seats = rankings(rules)[0], np.arange(rules.seats)
    # Levels that cost the same to lose to settle alike, so the best one stands for them all.
    costs, cost_of = np.unique(ranking.multiples, return_inverse=True)
    stand_ins = np.array([np.flatnonzero(ranking.multiples == cost)[-1] for cost in costs])
    shape = (3, rules.seats + 1, 2, holdings(rules).most_tied + 1, len(costs))
    part, count, dummy_on_top, tied, cost = np.indices(shape)[..., None]
    top, lower = stand_ins[cost], np.zeros_like(cost)

    went_in = np.where(part == FOLDED, (seats > 0) & (seats <= count), seats < count)
    levels = np.where(np.where(seats == 0, part == TOP, seats <= tied), top, lower)
    dummy = np.where(dummy_on_top, top, lower)[..., 0]
    first = np.unique(ranking.level, return_index=True)[1]
    cards = np.stack(np.unravel_index(first, ranking.level.shape), axis=-1)  # [level, card]
    results = [
        settle(rules, np.full(shape, pot), went_in, cards[levels], cards[dummy], 0 * levels)
        for pot in pots
    ]
    left = np.array([result.pot.ravel() for result in results])
    _, distinct, outcome = np.unique(
        np.round(left / np.array(pots)[:, None], 12), axis=1, return_index=True, return_inverse=True
    )
    cash = np.array([result.cash[..., 0] for result in results])
    return Stakes(cash[..., cost_of], outcome.reshape(shape)[..., cost_of], left[:, distinct])
