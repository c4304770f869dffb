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
from solver.trade.values import by_knowledge, choice_values, futures, reaches

Lives = tuple[int, ...]

# The most that one seat may gain in one hand, by the number of players left.
_TOLERANCES = {2: 1e-7, 3: 1e-6, 4: 1e-6, 5: 2e-5, 6: 1e-4}
_SLIGHT = 1e-3  # of a chance of winning, given up with one card in one spot
_CLOSE_UP_STEPS = 6
_COLUMNS_AT_ONCE = 8
_MOST_REPLAYS = 200


@dataclass(frozen=True, eq=False)
class Play:
    """One way for everyone to play a hand. Lists are by seat."""

    keep: list[Floats]  # [spot, rank]: how often
    held: list[Floats]  # [spot, rank]: the chance of holding that rank in that spot
    edges: list[Floats]  # [spot, rank, lowest seats]: chances on keeping, less those on trading
    endings: Floats  # [lowest seats]: chances

    def regrets(self, payoffs: Floats) -> list[Floats]:
        """[spot, rank]: what the best reply adds, with `payoffs` of [lowest seats, seat]."""
        edges = (edge @ payoff for edge, payoff in zip(self.edges, payoffs.T, strict=True))
        pairs = zip(edges, self.keep, strict=True)
        return [np.maximum(edge, 0) - edge * keep for edge, keep in pairs]

    def gains(self, payoffs: Floats) -> Floats:
        """[seat]: the same, over the whole hand."""
        return np.array([lost.sum() for lost in self.regrets(payoffs)])

    def stage(self, payoffs: Floats) -> "Stage":
        """This play at a score, given its `Game.payoffs`."""
        wins, best_wins = self.endings @ payoffs
        return Stage(self, wins, best_wins + self.gains(payoffs[1]))


@dataclass(frozen=True, eq=False)
class Stage:
    """Good play at one score."""

    play: Play
    wins: Floats  # [seat]: the chance of winning the game
    best_wins: Floats  # [seat]: the same, if that seat alone plays its best reply from here on

    @property
    def exploitability(self) -> float:
        return max(float((self.best_wins - self.wins).max()), 0.0)


class Game:
    """Every score at which all of the rules' seats are still in."""

    def __init__(self, rules: TradeRules) -> None:
        self.rules = rules
        self.stages: dict[Lives, Stage] = {}
        self._close_ups: dict[Lives, Stage] = {}
        self._smaller = {seats: game(rules.replace(seats=seats)) for seats in range(2, rules.seats)}
        self.graph = graph(rules)
        plays: list[Play] = []
        scores = sorted(product(range(1, rules.lives + 1), repeat=rules.seats), key=sum)
        for lives in track(scores, f"Solving {rules.seats} players"):
            self._solve(lives, plays)

    def close_up(self, lives: Lives) -> Stage:
        """The stage for someone to read.

        Play borrowed from another score can be wrong in spots too rare to move its chances, and
        real players do get there. If it is, this hand is solved for itself.
        """
        if lives not in self._close_ups:
            payoffs, play = self.payoffs(lives), self.stages[lives].play
            mistakes = zip(play.regrets(payoffs[0]), play.held, strict=True)
            if any((lost > _SLIGHT * held).any() for lost, held in mistakes):
                tolerance = _TOLERANCES[len(lives)]
                keep = equilibrium(self.graph, payoffs[0], play.keep, tolerance, _CLOSE_UP_STEPS)
                play = _measure(self.graph, keep)
            self._close_ups[lives] = play.stage(payoffs)
        return self._close_ups[lives]

    def payoffs(self, lives: Lives) -> Floats:
        """[wins or best wins, lowest seats, seat]: the chances of winning after this hand."""
        seats = len(lives)
        payoffs = np.zeros((2, 2**seats, seats))
        for lowest in range(1, 2**seats):
            pays = payers(self.rules, [bool(lowest >> seat & 1) for seat in range(seats)], lives)
            left = [had - lost for had, lost in zip(lives, pays, strict=True)]
            seating = next_seating(left)
            stages = self._smaller.get(len(seating), self).stages
            stage = stages.get(tuple(left[seat] for seat in seating))
            # No stage: one player is left, or this one follows itself and has only a guess yet.
            payoffs[:, lowest, seating] = (
                (stage.wins, stage.best_wins) if stage else 1 / len(seating)
            )
        return payoffs

    def _solve(self, lives: Lives, plays: list[Play]) -> None:
        """A hand in which nobody pays leads back here, so go round until the chances settle."""
        payoffs = self.payoffs(lives)
        for _ in range(_MOST_REPLAYS):
            self.stages[lives] = self._good_play(payoffs[0], plays).stage(payoffs)
            used, payoffs = payoffs, self.payoffs(lives)
            if np.abs(payoffs - used).max() < 1e-15:
                return

    def _good_play(self, payoffs: Floats, plays: list[Play]) -> Play:
        """The best of the known `plays` if it will do, or else a new one, which joins them."""
        tolerance = _TOLERANCES[self.rules.seats]
        gains = {play: play.gains(payoffs).max() for play in plays}
        nearest = min(gains, key=gains.__getitem__, default=None)
        if nearest and gains[nearest] <= tolerance:
            return nearest
        keep = equilibrium(self.graph, payoffs, nearest.keep if nearest else None, tolerance)
        plays.append(_measure(self.graph, keep))
        return plays[-1]


game = lru_cache(maxsize=16)(Game)


def _measure(graph: Graph, keep: list[Floats]) -> Play:
    *reach, endings = reaches(graph, keep)
    edges = [np.empty((*often.shape, len(endings))) for often in keep]
    for first in range(0, len(endings), _COLUMNS_AT_ONCE):
        columns = slice(first, first + _COLUMNS_AT_ONCE)
        for seat, future in futures(graph, keep, np.eye(len(endings))[:, columns]):
            values = choice_values(graph, seat, reach[seat], future)
            edges[seat][..., columns] = values[KEEP] - values[TRADE]
    held = [by_knowledge(graph, seat, chances) for seat, chances in enumerate(reach)]
    return Play(keep, held, edges, endings)
