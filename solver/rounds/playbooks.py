"""Play and advice from a solution, with no further solving."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats
from games.money import parse_dollars
from games.rounds import RoundsRules
from games.rounds.knowledge import Knowledge, read_view
from games.rounds.questions import read_question
from games.table import View
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot
from solver.rounds.advice import Advice, search
from solver.rounds.known_tables import table_of
from solver.rounds.lookups import compile_game
from solver.rounds.solutions import Solved
from solver.rounds.spots import SpotKey, hand_places, make_spot, tally
from solver.rounds.tables import NO_CARD, draw_all, seeds, take
from solver.rounds.turns import Turns, turns_at

OTHER_HANDS = 2000  # dealt to fill in the rest of a player's spot


class RoundsPlaybook(Playbook):
    """One strategy covers every pot and score."""

    rules: RoundsRules

    def __init__(self, solution: Solution) -> None:
        solved = Solved.of(solution)
        super().__init__(solution, solved.at)
        self.strategy = solved.strategy
        self.solves_as_it_plays = self.strategy.blueprint is not self.strategy

    def chances(self, view: View) -> Floats:
        table = table_of(self.rules, read_view(self.rules, view))
        return np.asarray(self.strategy.chances(table)[0, list(view.legal)])

    def decision(self, view: View) -> tuple[Spot, int]:
        """The strategy's own estimates, at once. The player's hand has those of its very cards."""
        rules, known = self.rules, read_view(self.rules, view)
        turns = self._with_other_hands(known)
        own, sums = tally(rules, turns, np.minimum(np.arange(1 + OTHER_HANDS), 1))
        hand = hand_places(rules, turns)[0]
        sums[:, hand] = own[:, hand]
        place = SpotKey(view.round, tuple(not pot for pot in known.pots), view.seat, view.before)
        return make_spot(rules, place, sums, reach=1.0), int(hand)

    def advice(self, view: View) -> Advice:
        """Slower than `decision`, and surer: each action is played out."""
        return search(self.strategy, read_view(self.rules, view))

    def _with_other_hands(self, known: Knowledge) -> Turns:
        """The player's turn, and then the same turn with others for the cards it has not shown."""
        tables = take(table_of(self.rules, known), np.zeros(1 + OTHER_HANDS, int))
        shown = max(map(len, known.shown.values()), default=0)
        tables["seed"], tables["cards"][1:, known.seat, shown:] = seeds(len(tables), 6), NO_CARD
        draw_all(compile_game(self.rules), tables, known.seat, len(known.cards))
        return turns_at(self.rules, tables, self.strategy)


def advise(
    solution: Solution,
    cards: str,
    before: Sequence[str] = (),
    situation: str = "",
    *,
    earlier: str = "",
    seat: int | None = None,
    legs: Sequence[int] = (),
    pot: float | str | None = None,
) -> Advice:
    """As `guts advise` gives it. Without `legs` and `pot`, the deal began at the solution's."""
    solved = Solved.of(solution)
    known = read_question(
        solved.rules,
        cards,
        before,
        situation,
        earlier=earlier,
        seat=seat,
        legs=legs,
        pot=None if pot is None else parse_dollars(pot, "pot"),
        first_pot=solution.pot,
        first_legs=solution.score,
    )
    return search(solved.strategy, known)
