"""The whole game, solved backwards over the lives.

The winner ends with every life that anyone has paid for, so to play for money is to play for the
chance of winning. Lives go by seat, and leave out the players who have none.

Most scores play alike. So each way of playing a hand is valued once for every way that the hand
can end, and can then be checked exactly at any score for next to nothing. CFR runs only at the
scores where no known way is good enough.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from games.arrays import Floats
from games.trade.rules import TradeRules
from games.trade.settlement import next_seating, payers
from games.trade.table import KEEP, TRADE
from solver.progress import track
from solver.trade.equilibrium import equilibrium
from solver.trade.graph import Graph, graph
from solver.trade.values import choice_values, futures, reaches

Lives = tuple[int, ...]

# The most that one seat may gain in one hand, by the number of players left.
TOLERANCES = {2: 1e-7, 3: 1e-6, 4: 1e-6, 5: 2e-5, 6: 1e-4}
OPENING_TOLERANCE = 5e-6  # the first hand is the one that is most looked at
_COLUMNS_AT_ONCE = 8
_MOST_REPLAYS = 200


@dataclass(frozen=True, eq=False)
class Stage:
    """Good play at one score."""

    keep: list[Floats]  # by seat, [spot, rank]
    wins: Floats  # [seat]: the chance of winning the game
    best_wins: Floats  # [seat]: the same, if that seat alone plays its best reply from here on


@dataclass(frozen=True, eq=False)
class _Play:
    """One way for everyone to play a hand."""

    keep: list[Floats]
    endings: Floats  # [lowest seats]: chances
    edges: list[Floats]  # by seat, [spot, rank, lowest seats]: chances on keeping, less on trading

    def gains(self, payoffs: Floats) -> Floats:
        """[seat]: what its best reply adds to its payoff, of [lowest seats, seat]."""
        edges = (edge @ payoff for edge, payoff in zip(self.edges, payoffs.T, strict=True))
        pairs = zip(edges, self.keep, strict=True)
        return np.array([(np.maximum(edge, 0) - edge * keep).sum() for edge, keep in pairs])


class Game:
    """Every score at which all of the rules' seats are still in."""

    def __init__(self, rules: TradeRules) -> None:
        self.rules = rules
        self.stages: dict[Lives, Stage] = {}
        self._smaller = {seats: game(rules.replace(seats=seats)) for seats in range(2, rules.seats)}
        self.graph = graph(rules)
        plays: list[_Play] = []
        scores = sorted(product(range(1, rules.lives + 1), repeat=rules.seats), key=sum)
        for lives in track(scores, f"Solving {rules.seats} players"):
            self._solve(lives, plays)

    def payoffs(self, lives: Lives) -> Floats:
        """[wins or best wins, lowest seats, seat]: the chances of winning after this hand."""
        seats = len(lives)
        payoffs = np.zeros((2, 2**seats, seats))
        for lowest in range(1, 2**seats):
            pays = payers(self.rules, [bool(lowest >> seat & 1) for seat in range(seats)], lives)
            left = [had - lost for had, lost in zip(lives, pays, strict=True)]
            seating = next_seating(left)
            if len(seating) == 1:
                payoffs[:, lowest, seating] = 1
                continue
            stage = self._smaller.get(len(seating), self).stages[tuple(left[s] for s in seating)]
            payoffs[:, lowest, seating] = stage.wins, stage.best_wins
        return payoffs

    def _solve(self, lives: Lives, plays: list[_Play]) -> None:
        """A hand in which nobody pays leads back here, so start from a guess and improve it."""
        even = np.full(len(lives), 1 / len(lives))
        self.stages[lives] = Stage([], even, even)
        used, tolerance = None, TOLERANCES[len(lives)]
        if min(lives) == self.rules.lives:
            tolerance = min(tolerance, OPENING_TOLERANCE)
        for _ in range(_MOST_REPLAYS):
            payoffs = self.payoffs(lives)
            if used is not None and np.abs(payoffs - used).max() < 1e-15:
                break
            wins, best_wins = used = payoffs
            play = self._good_play(wins, plays, tolerance)
            best = play.endings @ best_wins + play.gains(best_wins)
            self.stages[lives] = Stage(play.keep, play.endings @ wins, best)

    def _good_play(self, payoffs: Floats, plays: list[_Play], tolerance: float) -> _Play:
        """The best of the known `plays` if it will do, or else a new one, which joins them."""
        gains = [play.gains(payoffs).max() for play in plays]
        nearest = plays[int(np.argmin(gains))] if plays else None
        if nearest and min(gains) <= tolerance:
            return nearest
        keep = equilibrium(self.graph, payoffs, nearest.keep if nearest else None, tolerance)
        plays.append(_measure(self.graph, keep))
        return plays[-1]


game = lru_cache(maxsize=12)(Game)


def _measure(graph: Graph, keep: list[Floats]) -> _Play:
    *reach, endings = reaches(graph, keep)
    edges = [np.empty((*often.shape, len(endings))) for often in keep]
    for first in range(0, len(endings), _COLUMNS_AT_ONCE):
        columns = slice(first, first + _COLUMNS_AT_ONCE)
        for seat, future in futures(graph, keep, np.eye(len(endings))[:, columns]):
            values = choice_values(graph, seat, reach[seat], future)
            edges[seat][..., columns] = values[KEEP] - values[TRADE]
    return _Play(keep, endings, edges)
