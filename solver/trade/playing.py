"""Good play at whatever lives a game reaches."""

from functools import partial

import numpy as np

from games.arrays import Floats
from games.table import View
from games.trade.rules import TradeRules, hands
from games.trade.table import NO_CARD, seen
from solver.playbook import Playbook
from solver.solution import Solution, Spot
from solver.trade.game import game
from solver.trade.solving import situation, solve


class TradePlaybook(Playbook):
    """Carries the play for every score, so that only a spot's values take any more work."""

    def __init__(self, solution: Solution) -> None:
        rules = solution.rules
        assert isinstance(rules, TradeRules)
        super().__init__(solution, partial(solve, rules))
        self.hands = hands(rules)
        games = [game(rules.replace(seats=seats)) for seats in range(2, rules.seats + 1)]
        stages = {lives: stage for each in games for lives, stage in each.stages.items()}
        first = tuple(filter(None, solution.score))
        stages[first] = games[len(first) - 2].close_up(first)
        self._keep = {lives: stage.play.keep for lives, stage in stages.items()}
        self._places = {
            (len(each.graph.turns), spot): place
            for each in games
            for turn in each.graph.turns
            for place, spot in enumerate(turn.spots)
        }

    def decision(self, view: View) -> tuple[Spot, int]:
        before, gave = self._seen(view)
        given = situation(None if gave == NO_CARD else self.hands.names[gave])
        return self.at(view.pot, view.score).spot(before, None, given), self.hands.of(view.cards)

    def chances(self, view: View) -> Floats:
        lives = tuple(filter(None, view.score))
        place = self._places[len(lives), self._seen(view)]
        keep = self._keep[lives][view.seat][place, self.hands.of(view.cards)]
        return np.array([1 - keep, keep])

    def _seen(self, view: View) -> tuple[tuple[str, ...], int]:
        before, card = seen(view)
        return before, NO_CARD if card == NO_CARD else self.hands.of((card,))


def playbook(solution: Solution) -> Playbook:
    return TradePlaybook(solution)
