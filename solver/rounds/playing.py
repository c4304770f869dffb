"""Play and advice from a solution, with no further solving."""

from collections.abc import Iterator, Sequence

import numpy as np

from games.arrays import Floats
from games.money import parse_dollars
from games.rounds import RoundsRules
from games.table import View
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot
from solver.rounds.dealing import NO_CARD, draw_all, new_tables, seeds, take
from solver.rounds.knowledge import Knowledge, read_view, table_of
from solver.rounds.lookups import compile_game
from solver.rounds.questions import read_question, read_score
from solver.rounds.search import Advice, search
from solver.rounds.self_play import Turns, self_play, turns_at
from solver.rounds.solutions import Solved
from solver.rounds.spots import Place, hand_places, make_spot, tally

OTHER_HANDS = 2000  # dealt to fill in the rest of a player's spot


class RoundsPlaybook(Playbook):
    """One strategy covers every pot and score."""

    rules: RoundsRules

    def __init__(self, solution: Solution) -> None:
        solved = Solved.of(solution)
        super().__init__(solution, solved.at)
        self.strategy = solved.strategy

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
        place = Place(view.round, tuple(not pot for pot in known.pots), view.seat, view.before)
        return make_spot(rules, place, sums, reach=1.0), int(hand)

    def advice(self, view: View) -> Advice:
        """Slower than `decision`, and surer: each action is played out."""
        return search(self.strategy, read_view(self.rules, view))

    def _with_other_hands(self, known: Knowledge) -> Turns:
        """The player's turn, and then the same turn with others for the cards it has not shown."""
        tables = take(table_of(self.rules, known), np.zeros(1 + OTHER_HANDS, int))
        shown = max((len(hands[-1]) for hands in known.shown.values()), default=0)
        tables["seed"], tables["cards"][1:, known.seat, shown:] = seeds(len(tables), 6), NO_CARD
        draw_all(compile_game(self.rules), tables, known.seat, len(known.cards))
        chances, values = self.strategy.chances(tables), self.strategy.values(tables)
        return turns_at(self.rules, tables, chances, values)


def playbook(solution: Solution) -> Playbook:
    return RoundsPlaybook(solution)


def advise(
    solution: Solution,
    cards: str,
    before: Sequence[str] = (),
    situation: str = "",
    *,
    seat: int | None = None,
    legs: Sequence[int] = (),
    pot: float | str | None = None,
) -> Advice:
    """As `guts advise` gives it. `legs` and `pot` are as they stand, or else as the solution's."""
    solved = Solved.of(solution)
    known = read_question(
        solved.rules,
        cards,
        before,
        situation,
        seat=seat,
        legs=legs if len(legs) else solution.score,
        pot=None if pot is None else parse_dollars(pot, "pot"),
        first_pot=solution.pot,
    )
    return search(solved.strategy, known)


def survey(solution: Solution, games: int, seed: int = 0) -> Iterator[Turns]:
    """Every turn of whole games of self-play, from the solution's pot and score."""
    solved = Solved.of(solution)
    score = read_score(solved.rules, solution.score)
    tables = new_tables(solved.rules, seeds(games, 7, seed), solution.pot, score)
    return self_play(solved.strategy, tables)


def turn_of(rules: RoundsRules, view: View) -> Turns:
    """One player's turn at a real table, with no chances or values."""
    return turns_at(rules, table_of(rules, read_view(rules, view)), *np.zeros((2, 1, 0)))
