"""Good play at whatever lives a game reaches."""

from functools import lru_cache, partial
from typing import cast

import numpy as np

from games.arrays import Floats
from games.table import View
from games.trade.rules import TradeRules, hands
from games.trade.table import NO_CARD, seen
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot
from solver.trade.solutions import hand_solver, quick_solution, situation, solve

_MOST_SOLVED_IN_PLAY = 4  # players left; with more, a score's search can take many seconds
_quick_solution = lru_cache(maxsize=64)(quick_solution)


class TradePlaybook(Playbook):
    """`chances` only looks up play that is known already, and `decision` never waits long."""

    rules: TradeRules

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution, partial(solve, cast(TradeRules, solution.rules)))
        self._hands = hands(self.rules)

    def valued_at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        if np.count_nonzero(score) <= _MOST_SOLVED_IN_PLAY or score == self.solution.score:
            return self.at(pot, score)
        return _quick_solution(self.solution, pot, score)

    def decision(self, view: View) -> tuple[Spot, int]:
        return self._spot(self.valued_at(view.pot, view.score), view), self._hands.of(view.cards)

    def chances(self, view: View) -> Floats:
        lives, rank = tuple(filter(None, view.score)), self._hands.of(view.cards)
        if view.score == self.solution.score:
            keep = self._spot(self.solution, view).go_in[rank]
        else:
            (before, card), solver = seen(view), hand_solver(self.rules, len(lives))
            gave = len(self._hands) if card == NO_CARD else self._hands.of((card,))
            keep = solver.keep(lives)[solver.recall.place(before), gave, rank]
        return np.array([1 - keep, keep])

    def _spot(self, solution: Solution, view: View) -> Spot:
        before, card = seen(view)
        gave = None if card == NO_CARD else self._hands.names[self._hands.of((card,))]
        return solution.spot(before, None, situation(gave))
