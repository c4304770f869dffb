"""The view that a page opens at, until the night has begun."""

from dataclasses import dataclass

from games.errors import InputError
from games.rules import Rules
from solver.charts.page.packing import Json
from solver.charts.page.race import Score
from solver.charts.page.table import PageTable, page_table
from solver.results.solution import Solution


@dataclass(frozen=True)
class Opening:
    """As the flags give it. What is left out is as at the start of a game."""

    pot: float | None = None
    score: Score = ()
    seat: int | None = None
    before: tuple[str, ...] = ()
    situation: str = ""

    def check(self, rules: Rules) -> None:
        """Refuse what the rules alone rule out, before any time is spent."""
        name, seats = rules.name, rules.seats
        if self.seat is not None and not 0 <= self.seat < seats:
            raise InputError(f"--seat must be 0 to {seats - 1} at this table, not {self.seat}")
        if self.score and not page_table(rules).race():
            raise InputError(f"{name} is not played for legs or lives: leave them out")

    def view(self, table: PageTable, solution: Solution) -> Json:
        """What the page starts from. `solution` is for this pot and score."""
        seat, situation, answers = self.seat, self.situation.strip().lower(), {}
        if self.before or situation:
            listed = solution.listed_spot(self.before, seat)  # refuses actions that lead nowhere
            spots = (s for s in solution.spots if s.before == listed.before)
            if not (fitting := [s for s in spots if situation in s.situation.lower()]):
                raise InputError(f"no spot here is {self.situation!r}: leave out --situation")
            seat = listed.seat if seat is None else seat
            answers = table.answers(fitting[0]) if situation else {}
        return {
            "pot": None if solution.pot == table.rules.first_pot else solution.pot,
            "score": solution.score,
            "seat": seat or 0,
            "before": self.before,
            "answers": answers,
        }
