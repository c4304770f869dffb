"""The view that a page opens at, until its address names another."""

from dataclasses import dataclass
from typing import Any

from games.errors import InputError
from games.rules import Rules
from solver.charts.page.scores import Score, scoring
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
        if self.seat is not None and not 0 <= self.seat < rules.seats:
            raise InputError(
                f"--seat must be 0 to {rules.seats - 1} at this table, not {self.seat}"
            )
        if self.score and not scoring(rules):
            raise InputError(f"{rules.name} is not played for legs or lives: leave them out")

    def view(self, solution: Solution) -> dict[str, Any]:
        """What the page starts from. `solution` is for this pot and score."""
        seat, situation = self.seat, self.situation.strip().lower()
        if self.before or situation:
            solution.spot(self.before, seat)  # refuses actions that lead nowhere
            spot = min(
                (spot for spot in solution.spots if spot.before == self.before),
                key=lambda spot: (situation not in spot.situation.lower(), len(spot.situation)),
            )
            if situation not in spot.situation.lower():
                raise InputError(f"no spot here is {self.situation!r}: leave out --situation")
            seat, situation = spot.seat if seat is None else seat, spot.situation
        rules = solution.rules
        return {
            "seats": rules.seats,
            "weenie": getattr(rules, "weenie", None),
            "pot": solution.pot,
            "score": solution.score,
            "seat": seat or 0,
            "before": self.before,
            "situation": situation,
        }
