"""Play from a solution, with no further solving."""

import numpy as np

from games.arrays import Floats
from games.rounds import RoundsRules
from games.table import View
from solver.playbook import Playbook
from solver.rounds.deals import WAYS, pot_ways
from solver.rounds.spots import chances_and_values, hand_places, make_spot
from solver.rounds.strategy import Strategy, from_text
from solver.rounds.views import Knowledge, read_view, sight_of, strengths_of
from solver.solution import Solution, Spot

OTHER_HANDS = 2000  # dealt to fill in the rest of a player's spot


class RoundsPlaybook(Playbook):
    """One strategy covers every pot and score."""

    rules: RoundsRules

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution, lambda pot, score: solution)
        self.strategy = strategy_of(solution)

    def decision(self, view: View) -> tuple[Spot, int]:
        """Values are scaled to the solution's pot, as those of any playbook's spots are."""
        return spot_for(self.strategy, read_view(self.rules, view), self.solution.pot / view.pot)

    def chances(self, view: View) -> Floats:
        sight = sight_of(self.rules, self.strategy.edges, read_view(self.rules, view))
        return self.strategy.chances(self.strategy.cell(sight))[list(view.legal), 0]


def playbook(solution: Solution) -> Playbook:
    return RoundsPlaybook(solution)


def strategy_of(solution: Solution) -> Strategy:
    assert isinstance(solution.rules, RoundsRules)
    return from_text(solution.rules, solution.details.get("strategy"))


def spot_for(strategy: Strategy, known: Knowledge, scale: float = 1.0) -> tuple[Spot, int]:
    """The player's spot and hand. That hand's figures are for the very cards that it holds."""
    rules = strategy.rules
    sight = sight_of(rules, strategy.edges, known).at(np.zeros(1 + OTHER_HANDS, int))
    others = strategy.shuffle(OTHER_HANDS, np.random.default_rng(0))
    sight.grades[:, 1:] = others.grades[sight.round, :, 0]
    strengths = np.hstack([strengths_of(rules, [known.cards]), others.strengths[sight.round, :, 0]])
    figures = chances_and_values(strategy, sight)
    figures[1] *= scale
    # Hands go by their names for the pot that this one has most use for.
    way = pot_ways(rules, sight.round)[np.nanargmax(figures[1, 1:, 0])]
    hands = hand_places(rules, strengths[way], WAYS[way])
    kept = np.append(0, np.flatnonzero(hands != hands[0]))
    return make_spot(rules, sight, hands[kept], figures[..., kept], reach=1.0), int(hands[0])
