"""With a cap or new antes, seats' shares depend on the pot. So solve the pots that follow too.

The grid grows towards the pots that play really leaves. Often those are few, and it holds them
all. Otherwise the rest are interpolated, and some of them are solved to measure the error.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from solver.tree.effort import FULL, QUICK, count_work, patience, step_order
from solver.tree.search import Counted, Search
from solver.tree.worth import Worth, dealt_next

FEWEST_POTS, MOST_POTS = 12, 32  # the limit on a grid's size, at the dearest and cheapest tables
GRID_WORK = 1.5e5
CHECKED_POTS = 4
STEPS = 400
HANDS_AHEAD = 100
ROUNDING = 1e-12
STEEPEST = 0.05  # interpolation is taken to miss by no more than this much of a gap


@dataclass(frozen=True, eq=False)
class Grid:
    worth: Worth
    checked: int  # pots between the known ones that were solved as a check
    worst_miss: float  # of a seat's value at those, as a share of that pot
    error: float  # what such misses add up to in a starting pot's seat values, as a share of it


@lru_cache(maxsize=32)
def solve_grid(rules: DropRules, starts: tuple[float, ...]) -> Grid:
    """The worth of every pot that follows from any of `starts`, which rise."""
    room = (
        int(np.clip(GRID_WORK / count_work(rules, step_order(rules)), FEWEST_POTS, MOST_POTS)) - 1
    )
    pots = np.array(starts)
    search = Search(rules, pots, Worth.even(rules, pots), refit=True)
    while room:
        counted = search.run(search.near_order, np.inf, 0)
        wanted = _Traffic(search, counted, starts).most_wanted(min(len(pots) + rules.seats, room))
        if not len(wanted):
            break
        pots, room = np.union1d(pots, wanted), room - len(wanted)
        search = Search(rules, pots, search.worth.known_at(pots), refit=True)
    traffic = _Traffic(search, _finish(search), starts)
    return _checked(search.worth, traffic)


def _finish(search: Search) -> Counted:
    rules = search.rules
    order = FULL.order(rules) if rules.seats == 2 else QUICK.order(rules)
    return search.run(order, FULL.goal(rules), max(patience(rules) // len(search.pots), STEPS))


def _checked(worth: Worth, traffic: "_Traffic") -> Grid:
    gaps = traffic.gaps(worth.pots)
    places = np.argsort(-traffic.visits * gaps)[:CHECKED_POTS]
    places = places[traffic.visits[places] * gaps[places] > ROUNDING]
    if not len(places):
        return Grid(worth, 0, 0.0, 0.0)
    pots = traffic.pots[places]
    check = _finish(Search(worth.rules, pots, worth, refit=False))
    misses = abs(check.found.seat_values(check.go_in) - worth.seat_values(pots)).max(axis=1)
    error = misses.sum() / gaps[places].sum() * traffic.visits @ gaps
    return Grid(worth, len(pots), float((misses / pots).max()), float(error))


class _Traffic:
    """The pots that follow the known ones, and how often play comes to each."""

    def __init__(self, search: Search, counted: Counted, starts: tuple[float, ...]) -> None:
        self.rules, self.known = search.rules, search.pots
        following = dealt_next(self.rules, search.stakes.next_pots)
        chances = counted.found.next_chances.clip(0)
        moves = np.einsum("po,poq->pq", chances, search.worth.blend(following).clip(max=1))
        now, hands = np.isin(self.known, starts) / self.known, np.zeros(len(self.known))
        for _ in range(HANDS_AHEAD):
            hands, now = hands + now, now @ moves
        self.pots, places = np.unique(following.round(9), return_inverse=True)
        # In a game from each starting pot, over the size of that pot.
        self.visits = np.bincount(places.ravel(), (hands[:, None] * chances).ravel())
        self.visits *= self.pots > 0

    def gaps(self, known: Floats) -> Floats:
        """Dollars from each pot to the nearest known: the scale of what interpolation misses."""
        nearest = abs(self.pots[:, None] - known).min(axis=1).round(8)
        return np.asarray(nearest.clip(max=self.rules.cap or self.rules.first_pot))

    def most_wanted(self, count: int) -> Floats:
        known = self.known
        for _ in range(count):
            need = self.visits * self.gaps(known)
            if STEEPEST * need.max() > FULL.goal(self.rules):
                known = np.append(known, self.pots[need.argmax()])
        return known[len(self.known) :]
