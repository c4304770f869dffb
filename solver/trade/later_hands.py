"""A model of the rest of the game, for tables with too many scores to solve each.

A player's chance is taken to depend on its own seat and lives, and on the others' lives but not
where they sit. Everyone plays one usual way for each number of players left.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

import numpy as np

from games.arrays import Floats
from games.trade.rules import TradeRules
from games.trade.settlement import next_seating
from solver.system import cache
from solver.trade.finish import good_enough
from solver.trade.losses import CODE, Lives, lost_lives
from solver.trade.real_deals import ending_chances
from solver.trade.rough_graph import RoughGraph
from solver.trade.search import KeepSearch

_DEALS = 200_000  # to find who loses under the usual play
_TOLERANCE, _MOST_PASSES = 1e-4, 100  # for the usual play; the first is in lives a hand


class LaterHands:
    """The model for the scores at which all of the rules' seats are still in."""

    def __init__(self, rules: TradeRules) -> None:
        self.rules, sizes = rules, range(2, rules.seats)
        self.smaller = {seats: later_hands(rules.replace(seats=seats)) for seats in sizes}
        others = combinations_with_replacement(range(1, rules.lives + 1), rules.seats - 1)
        self._places = {lives: place for place, lives in enumerate(sorted(others, key=sum))}
        solved = cache.remember(("a model of later hands", rules), self._solve, CODE)
        self.keep: Floats = solved["keep"]  # the usual play
        self.endings: Floats = solved["endings"]  # [lowest seats]: chances, under that play
        self._wins: Floats = solved["wins"]  # [the others' lives, own lives, seat]

    @cached_property
    def graph(self) -> RoughGraph:
        return RoughGraph(self.rules)

    def chances_after(self, left: Sequence[int]) -> Floats:
        """[seat]: the chances of winning, once a hand has left these lives."""
        seating, wins = next_seating(left), np.zeros(len(left))
        lives = [left[seat] for seat in seating]
        for new, seat in enumerate(seating):
            wins[seat] = self._against(lives[:new] + lives[new + 1 :])[lives[new], new]
        return np.asarray(wins / wins.sum())

    def _against(self, others: Sequence[int]) -> Floats:
        """[own lives, seat]: the chance of winning."""
        if not others:
            return np.array([[0.0]] + [[1.0]] * self.rules.lives)
        table = self.smaller.get(len(others) + 1, self)
        return np.asarray(table._wins[table._places[tuple(sorted(others))]])

    def _solve(self) -> cache.Values:
        keep = _usual_play(self.graph)
        endings = ending_chances(self.rules, keep, _DEALS)
        moves, seats = _seat_moves(self.rules, endings), self.rules.seats
        self._wins = np.zeros((len(self._places), self.rules.lives + 1, seats))
        for others, wins in zip(self._places, self._wins, strict=True):
            for losers, left, chance in _ways_to_lose(others, self.rules.suits):
                safe, paying = moves[losers, len(others) - len(left), :, :, : len(left) + 1]
                later = chance * self._against(left)
                wins[1:] += later[1:] @ safe.T + later[:-1] @ paying.T
                wins[1] += (not left) * chance * paying[:, 0] / seats  # nobody paid after all
            for lives in range(2, self.rules.lives + 1):  # it alone pays
                wins[lives] += moves[0, 0, 1] @ wins[lives - 1]
        return {"keep": keep, "endings": endings, "wins": self._wins}


later_hands = lru_cache(maxsize=32)(LaterHands)


def _usual_play(graph: RoughGraph) -> Floats:
    """Good play if each life were worth the same, and a lost one went evenly to the others."""
    seats = graph.rules.seats
    payoffs = np.zeros((seats, 2, 1 + seats))
    payoffs[:, 1, 0], payoffs[..., 1:] = -1, 1 / (seats - 1)
    return good_enough(KeepSearch(graph, payoffs), None, _TOLERANCE, _MOST_PASSES)


def _seat_moves(rules: TradeRules, endings: Floats) -> Floats:
    """[others who pay, how many of them are out, whether it pays, seat, next seat]: chances."""
    seats = rules.seats
    moves = np.zeros((rules.suits + 1, rules.suits + 1, 2, seats, seats))
    for lowest in np.flatnonzero(endings):
        pays = lost_lives(rules, False)[lowest].tolist()
        paying = [seat for seat in range(seats) if pays[seat]]
        for out in (out for count in range(len(paying) + 1) for out in combinations(paying, count)):
            for new, seat in enumerate(next_seating([seat not in out for seat in range(seats)])):
                losers = len(paying) - pays[seat]
                chance = endings[lowest] / comb(losers, len(out))
                moves[losers, len(out), pays[seat], seat, new] += chance
    return moves


def _ways_to_lose(lives: Lives, most: int) -> Iterator[tuple[int, list[int], float]]:
    """How many pay, from 1 to `most`; the lives of those left; and its chance, given how many."""
    groups = Counter(lives)
    for losses in product(*(range(min(count, most) + 1) for count in groups.values())):
        if 0 < sum(losses) <= most:
            left = [
                had - (place < lost)
                for (had, count), lost in zip(groups.items(), losses, strict=True)
                for place in range(count)
            ]
            ways = prod(map(comb, groups.values(), losses))
            yield sum(losses), list(filter(None, left)), ways / comb(len(lives), sum(losses))
