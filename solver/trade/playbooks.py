"""Good play at whatever lives a game reaches."""

from functools import lru_cache, partial

import numpy as np

from games.arrays import Floats
from games.table import View
from games.trade.rules import TradeRules, hands
from games.trade.table import NO_CARD, seen
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot
from solver.trade.one_hand import HandSolver
from solver.trade.recall import History
from solver.trade.solutions import hand_solver, quick_spots, situation, solve

_MOST_SOLVED_IN_PLAY = 4  # players left; with more, a score's search can take many seconds


class TradePlaybook(Playbook):
    """`chances` only looks up play that is known already, and `decision` never waits long."""

    rules: TradeRules

    def __init__(self, solution: Solution) -> None:
        rules = solution.rules
        assert isinstance(rules, TradeRules)
        super().__init__(solution, partial(solve, rules))
        self._hands = hands(self.rules)
        self._solvers: dict[int, HandSolver] = {}  # by the number of players left

    def __getstate__(self) -> dict[str, object]:
        """Another process finds the solvers in the cache: their graphs are too large to send."""
        return self.__dict__ | {"_solvers": {}}

    def decision(self, view: View) -> tuple[Spot, int]:
        rank, players = self._hands.of(view.cards), int(np.count_nonzero(view.score))
        if players <= _MOST_SOLVED_IN_PLAY or view.score == self.solution.score:
            return self._spot(self.at(view.pot, view.score), view), rank
        before, given = self._seen(view)
        recall = self._solver(players).recall
        known = recall.histories[recall.place(before)]
        return _quick_spots(self.rules, view.pot, view.score)[known, given], rank

    def chances(self, view: View) -> Floats:
        lives, rank = tuple(filter(None, view.score)), self._hands.of(view.cards)
        if view.score == self.solution.score:
            keep = self._spot(self.solution, view).go_in[rank]
        else:
            before, card = seen(view)
            solver, gave = self._solver(len(lives)), self._gave(card)
            keep = solver.keep(lives)[solver.recall.place(before), gave, rank]
        return np.array([1 - keep, keep])

    def _spot(self, solution: Solution, view: View) -> Spot:
        before, given = self._seen(view)
        return solution.spot(before, None, given)

    def _seen(self, view: View) -> tuple[History, str]:
        before, card = seen(view)
        return before, situation(None if card == NO_CARD else self._hands.names[self._gave(card)])

    def _gave(self, card: int) -> int:
        return len(self._hands) if card == NO_CARD else self._hands.of((card,))

    def _solver(self, players: int) -> HandSolver:
        if players not in self._solvers:
            self._solvers[players] = hand_solver(self.rules, players)
        return self._solvers[players]


@lru_cache(maxsize=64)
def _quick_spots(
    rules: TradeRules, pot: float, score: tuple[int, ...]
) -> dict[tuple[History, str], Spot]:
    return {(spot.before, spot.situation): spot for spot in quick_spots(rules, pot, score)}


def playbook(solution: Solution) -> Playbook:
    return TradePlaybook(solution)
