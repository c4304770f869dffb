"""How often to keep, in one hand: what a way to play is worth, for CFR and for its finish.

Spots that good play never reaches are valued as if everyone slipped now and then. With all slips
equally likely, some of those spots have no settled answer: the best reply to a slip makes the
slip pay, and the best reply to it as a real play makes it a slip again. So a slip is likelier
the more that the search has been tempted by it, and beliefs stay put when play leaves a spot.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from games.trade.table import KEEP, TRADE
from solver.algorithms import newton
from solver.algorithms.cfr import Cfr
from solver.results.solution import out_and_in
from solver.trade.graph import Graph

UNREACHED = 1e-11  # a chance this small comes only from a slip
TIE = 1e-9  # two chances of winning that are this close are the same
_RAREST_SLIP, _LIKELIEST_SLIP, _TEMPTATION = 1e-24, 1e-12, 1000.0
_LEANING = 1e-12  # a player trades only to gain more than this


class Appraisal(NamedTuple):
    """One way to play, and what it is worth. Arrays are [history, gave, rank]."""

    keep: Floats
    held: Floats  # the chance of holding that rank in that spot
    wins: Floats  # [action, ...]: the payoff, given that; 0 where it cannot be held

    @property
    def edge(self) -> Floats:
        """What keeping gains."""
        return np.asarray(self.wins[KEEP] - self.wins[TRADE])

    @property
    def mistakes(self) -> Floats:
        """What the worse action gives up, wherever it is ever taken."""
        return newton.mistakes(self.keep, self.edge)

    def payoffs(self, rows: Sequence[slice]) -> Floats:
        """[seat]: what the hand is worth to it."""
        worth = self.held * (self.wins[TRADE] + self.edge * self.keep)
        return np.array([worth[seat].sum() for seat in rows])

    def gains(self, rows: Sequence[slice]) -> Floats:
        """[seat]: what its best reply adds."""
        lost = self.held * (np.maximum(self.edge, 0) - self.edge * self.keep)
        return np.array([lost[seat].sum() for seat in rows])


class KeepSearch:
    """The search at one set of payoffs. It counts its passes over the graph."""

    def __init__(self, graph: Graph, payoffs: Floats, slips: Floats | None = None) -> None:
        """A search that starts from another's play starts from its `slips` too."""
        self.graph, self.payoffs, self.rows = graph, payoffs, graph.recall.rows
        ranks = len(graph.rules.deck.ranks)
        self.shape = len(graph.recall.histories), ranks + 1, ranks
        self.passes, self.tie = 0, TIE  # replies leave any mistake that is no larger than a tie
        self.slips = np.full((2, *self.shape), _RAREST_SLIP) if slips is None else slips.copy()

    def tempt(self, old: Floats, new: Floats, rows: slice = slice(None)) -> None:
        """An action that is given up becomes a likelier slip."""
        slips, given_up = self.slips[:, rows], out_and_in(old) > out_and_in(new)
        slips[given_up] = np.minimum(slips[given_up] * _TEMPTATION, _LIKELIEST_SLIP)

    def forget_slips(self) -> None:
        self.slips[:] = _RAREST_SLIP

    def cfr(self, variant: str | None = None, start: Floats | None = None) -> Cfr:
        shapes = [self.slips[:, rows].shape for rows in self.rows]
        plays = None if start is None else [out_and_in(start[rows]) for rows in self.rows]
        return Cfr(shapes, variant, plays)

    def evaluate(self, seat: int, strategies: Sequence[Floats]) -> Floats:
        """CFR's evaluator, for the seats in order.

        A seat's update cannot change what the later seats will do in the same step, so one pass
        serves them all. Values are given that the player is in the spot. Weighted by the chance
        of that, as is usual, a spot that play has stopped reaching would keep its old regrets.
        """
        if seat == 0:
            self._play = self.with_slips(keeping(strategies))
            self._turns = self._values(self._play)
        else:
            self._adopt(self._play, seat - 1, strategies[seat - 1][KEEP])
        _, wins = next(self._turns)
        wins[KEEP] += _LEANING
        return wins

    def appraise(self, keep: Floats, payoffs: Floats | None = None) -> Appraisal:
        """At the search's own payoffs, unless others are given."""
        return _joined(keep, self._values(self.with_slips(keep), payoffs))

    def with_slips(self, keep: Floats) -> Floats:
        return np.asarray(out_and_in(keep) + self.slips)

    def replies(self, keep: Floats, pinned: Bools | None) -> tuple[Floats, Appraisal | None]:
        """Each seat in order mends its mistakes, bar at `pinned` entries.

        Gives the new play, and its appraisal if nothing changed.
        """
        play, new, turns = self.with_slips(keep), keep.copy(), []
        for seat, (held, wins) in enumerate(self._values(play)):
            rows = self.rows[seat]
            better = mended(Appraisal(keep[rows], held, wins), self.tie)
            new[rows] = better if pinned is None else np.where(pinned[rows], keep[rows], better)
            self.tempt(keep[rows], new[rows], rows)
            self._adopt(play, seat, new[rows])
            turns.append((held, wins))
        return new, _joined(keep, turns) if (new == keep).all() else None

    def _adopt(self, play: Floats, seat: int, keep: Floats) -> None:
        rows = self.rows[seat]
        play[:, rows] = out_and_in(keep) + self.slips[:, rows]

    def _values(
        self, play: Floats, payoffs: Floats | None = None
    ) -> Iterator[tuple[Floats, Floats]]:
        self.passes += 1
        for held, values in self.graph.turns(play, self.payoffs if payoffs is None else payoffs):
            yield held, np.divide(values, held, out=np.zeros_like(values), where=held > 0)


def keeping(strategies: Sequence[Floats]) -> Floats:
    """How often to keep, from CFR's strategies by seat."""
    return np.concatenate([strategy[KEEP] for strategy in strategies])


def mended(play: Appraisal, tie: float) -> Floats:
    """How often to keep, with the better action wherever the worse gives up more than `tie`."""
    return np.where(play.mistakes > tie, play.edge > 0, play.keep)


def _joined(keep: Floats, turns: Iterable[tuple[Floats, Floats]]) -> Appraisal:
    held, wins = zip(*turns, strict=True)
    return Appraisal(keep, np.concatenate(held), np.concatenate(wins, axis=1))
