"""Good play at whatever pot and score a game reaches."""

from collections.abc import Callable

from games.arrays import Floats
from games.drop.ranking import hands
from games.drop.rules import drop_rules
from games.table import IN, Table, View
from solver.results.keeps import after_declaring
from solver.results.solution import Solution, Spot, out_and_in

KEPT_SOLUTIONS = 4096


class Playbook:
    """Plays a game with one drop a deal. Other games override `decision` and `chances`."""

    solves_as_it_plays = False  # a new subgame, in most games

    def __init__(
        self, solution: Solution, solve_at: Callable[[float, tuple[int, ...]], Solution]
    ) -> None:
        self.solution = solution
        self.rules = solution.rules
        self._solve_at = solve_at
        self._solved: dict[tuple[float, tuple[int, ...]], Solution] = {}

    def at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        """The solution to play by. It may be for another pot that plays alike."""
        pot, score = float(pot), tuple(map(int, score))
        if (pot, score) == (self.solution.pot, self.solution.score):
            return self.solution
        return self._remembered(pot, score)

    def valued_at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        """As `at`, but with this very score's values, even where it borrows another's play."""
        return self.at(pot, score)

    def decision(self, view: View) -> tuple[Spot, int]:
        """The spot that the player is in, and its hand there."""
        before = [Table.ACTIONS[action] for action in view.before]
        spot = self.at(view.pot, view.score).listed_spot(before, view.seat)
        return spot, hands(drop_rules(self.rules, "this playbook")).of(view.known)

    def chances(self, view: View) -> Floats:
        """How often to take each of `view.legal`."""
        if IN not in view.legal:
            return after_declaring(self.at(view.pot, view.score).keeps, view)
        spot, hand = self.decision(view)
        return out_and_in(spot.go_in[hand])

    def _remembered(self, pot: float, score: tuple[int, ...]) -> Solution:
        if (pot, score) not in self._solved:
            if len(self._solved) == KEPT_SOLUTIONS:
                self._solved.clear()
            self._solved[pot, score] = self._solve_at(pot, score)
        return self._solved[pot, score]
