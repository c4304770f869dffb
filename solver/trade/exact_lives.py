"""The whole game at a small table, solved backwards over the lives.

The winner ends with every life that anyone has paid for, so to play for money is to play for the
chance of winning. Lives go by seat, and leave out the players who have none.

Most scores play alike. So each way of playing a hand is valued once for every way that the hand
can end, and can then be checked exactly at any score for next to nothing. The search runs only
at the scores where no known way is good enough.
"""

from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import numpy as np

from games.arrays import Floats, Ints
from games.trade.rules import TradeRules
from games.trade.settlement import next_seating
from solver.results.solution import Accuracy, out_and_in
from solver.system import cache
from solver.system.progress import track
from solver.trade.exact_graph import ExactGraph
from solver.trade.finish import good_enough
from solver.trade.losses import CODE, Lives, lost_lives
from solver.trade.one_hand import HandSolver
from solver.trade.recall import whole_recall
from solver.trade.search import Appraisal, KeepSearch

# The most that one seat may gain in one hand, by the number of players left.
_TOLERANCES = {2: 1e-7, 3: 1e-6, 4: 1e-6}
_LOOSEST = 1e-4
_MOST_CLOSE_UP_PASSES = {2: 2000, 3: 2000, 4: 2000, 5: 1000}  # a pass costs more with each player
_MOST_PASSES, _MOST_REPLAYS, _SCORES_AT_ONCE = 300, 200, 500


class ExactLives(HandSolver):
    """Every score at which all of the rules' seats are still in.

    Arrays by score have an axis for each seat's lives, from 0 up.
    """

    def __init__(self, rules: TradeRules) -> None:
        self.rules, self.recall = rules, whole_recall(rules.seats)
        solved = cache.remember(("every score", rules), lambda: _Induction(self).run(), CODE)
        self._after: Floats = solved["after"]  # [lives left, own play or best reply, seat]
        self._plays: Floats = solved["plays"]  # [play, history, gave, rank]: how often to keep
        self._slips: Floats = solved["slips"]  # [play, action, history, gave, rank]
        self._play: Ints = solved["play"]  # [lives]
        self.wins: Floats = solved["wins"]  # [lives, own play or best reply, seat]

    @cached_property
    def graph(self) -> ExactGraph:
        return ExactGraph(self.rules)

    def keep(self, lives: Lives) -> Floats:
        return np.asarray(self._plays[self._play[lives]])

    def payoffs(self, lives: Lives) -> Floats:
        """[own play or best reply, lowest seats, seat]: the chances of winning after this hand."""
        return np.asarray(_payoffs(self.rules, self._after, np.array([lives]))[0])

    @property
    def _most_passes(self) -> int:
        return _MOST_CLOSE_UP_PASSES.get(self.rules.seats, 250)

    def _ending_chances(self, keep: Floats) -> Floats:
        *_, endings = self.graph.reaches(out_and_in(keep))
        return endings

    def _search(self, lives: Lives) -> KeepSearch:
        return KeepSearch(self.graph, self.payoffs(lives)[0], self._slips[self._play[lives]])

    def _measure(
        self, lives: Lives, search: KeepSearch, play: Appraisal, target: float
    ) -> tuple[Accuracy, list[str], dict[str, Any]]:
        replying = search.appraise(play.keep, self.payoffs(lives)[1])
        best = replying.payoffs(search.rows) + replying.gains(search.rows)
        whole_game = max(float((best - play.payoffs(search.rows)).max()), 0.0)
        gain = float(play.gains(search.rows).max())
        return Accuracy(gain, "exact", target, whole_game=whole_game), [], {}


exact_lives = lru_cache(maxsize=16)(ExactLives)


class _KnownPlay:
    """One way for everyone to play a hand, valued for every set of lowest seats."""

    def __init__(self, graph: ExactGraph, keep: Floats, slips: Floats) -> None:
        self.keep, self.slips = keep, slips
        self.endings, edges = graph.endings(out_and_in(keep))
        reached = [(rows, edges[rows].any(axis=-1)) for rows in graph.recall.rows]
        self._seats = [(edges[rows][entries], keep[rows][entries]) for rows, entries in reached]

    def gains(self, payoffs: Floats) -> Floats:
        """[score, seat]: what the best reply adds, with payoffs of [score, lowest seats, seat]."""
        gains = []
        for seat, (edges, keep) in enumerate(self._seats):
            edge = payoffs[..., seat].copy() @ edges.T
            gains.append(np.maximum(edge, 0).sum(axis=1) - edge @ keep)
        return np.transpose(gains)


class _Induction:
    def __init__(self, table: ExactLives) -> None:
        self.rules, self.graph = table.rules, table.graph
        seats, by_score = self.rules.seats, (self.rules.lives + 1,) * self.rules.seats
        self.tolerance = _TOLERANCES.get(seats, _LOOSEST)
        self.plays: list[_KnownPlay] = []
        self.play = np.zeros(by_score, int)
        self.wins = np.zeros((*by_score, 2, seats))
        self.after = np.full((*by_score, 2, seats), 1 / seats)

    def run(self) -> cache.Values:
        every = np.array(list(product(range(self.rules.lives + 1), repeat=self.rules.seats)))
        self._look_up_smaller_tables(every[~every.all(axis=1) & every.any(axis=1)])
        scores = every[every.all(axis=1)]
        totals = scores.sum(axis=1)
        for total in track(np.unique(totals), f"Solving {self.rules.seats} players"):
            level = scores[totals == total]
            for first in range(0, len(level), _SCORES_AT_ONCE):
                self._solve(level[first : first + _SCORES_AT_ONCE])
        return {
            "after": self.after,
            "plays": np.array([play.keep for play in self.plays]),
            "slips": np.array([play.slips for play in self.plays]),
            "play": self.play,
            "wins": self.wins,
        }

    def _look_up_smaller_tables(self, scores: Ints) -> None:
        sizes = range(2, self.rules.seats)
        smaller = {seats: exact_lives(self.rules.replace(seats=seats)).wins for seats in sizes}
        for left in map(tuple, scores.tolist()):
            seating = next_seating(left)
            lives = tuple(left[seat] for seat in seating)
            self.after[left] = 0
            self.after[left][:, seating] = smaller[len(lives)][lives] if len(lives) > 1 else 1

    def _solve(self, scores: Ints) -> None:
        """A hand in which nobody pays leads back here, so go round until the chances settle."""
        payoffs, here = _payoffs(self.rules, self.after, scores), tuple(scores.T)
        seating = next_seating(scores[0])
        for _ in range(_MOST_REPLAYS):
            self.play[here] = self._good_plays(payoffs[:, 0])
            self.wins[here] = self._chances(self.play[here], payoffs)
            seat = np.argsort(seating)  # each player's seat in this hand, by their seat in the last
            self.after[tuple(scores[:, seat].T)] = self.wins[here][..., seat]
            used, payoffs = payoffs, _payoffs(self.rules, self.after, scores)
            if np.abs(payoffs - used).max() < 1e-15:
                return

    def _good_plays(self, payoffs: Floats) -> Ints:
        """[score]: the best of the known plays, which grow until that is good enough."""
        if not self.plays:
            self._add_play(payoffs[0], None)
        gains = np.array([play.gains(payoffs).max(axis=1) for play in self.plays])
        searched = np.zeros(len(payoffs), bool)
        while (short := gains.min(axis=0) * ~searched).max() > self.tolerance:
            score = short.argmax()
            self._add_play(payoffs[score], self.plays[gains[:, score].argmin()])
            gains = np.vstack([gains, self.plays[-1].gains(payoffs).max(axis=1)])
            searched[score] = True
        return np.asarray(gains.argmin(axis=0))

    def _add_play(self, payoffs: Floats, start: _KnownPlay | None) -> None:
        search = KeepSearch(self.graph, payoffs, start.slips if start else None)
        keep = good_enough(search, start.keep if start else None, self.tolerance, _MOST_PASSES)
        self.plays.append(_KnownPlay(self.graph, keep, search.slips))

    def _chances(self, plays: Ints, payoffs: Floats) -> Floats:
        """[score, own play or best reply, seat]."""
        wins = np.zeros((len(plays), 2, self.rules.seats))
        for number in np.unique(plays):
            play, its = self.plays[number], plays == number
            wins[its] = play.endings @ payoffs[its]
            wins[its, 1] += play.gains(payoffs[its, 1])
        return wins


def _payoffs(rules: TradeRules, after: Floats, scores: Ints) -> Floats:
    """[score, own play or best reply, lowest seats, seat]."""
    losses = np.array([lost_lives(rules, max(lives) == 1) for lives in scores.tolist()])
    left = np.moveaxis(scores[:, None] - losses, -1, 0)  # [seat, score, lowest seats]
    return np.asarray(np.moveaxis(after[tuple(left)], 2, 1))
