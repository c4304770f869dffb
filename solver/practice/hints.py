"""What each of a player's choices is worth, and the rule that says so."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from games.arrays import Floats
from games.families import family_part
from games.rules import Rules
from games.table import View
from solver.charts.spots import play_text
from solver.matches.games import USUAL_MAX_HANDS
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

CLOSE_SHARE = 1 / 8  # of a spot's hands, nearest the threshold
FEWEST_CLOSE = 4
SURE = 0.95  # a hand that takes no action this often is mixing, and has no wrong answer


@dataclass(frozen=True)
class Lesson:
    actions: tuple[str, ...]  # those that are legal, as `Choices` names them
    values: tuple[float, ...]  # by action, in dollars
    rule: str  # the play of every hand in this spot
    close: bool  # whether the hand has one right play, and is among the nearest to another

    @property
    def best(self) -> str:
        return self.actions[int(np.argmax(self.values))]

    def loss(self, action: str) -> float:
        """Dollars given up against the best action."""
        return max(self.values) - self.values[self.actions.index(action)]


class Teacher:
    """Gives lessons from a playbook, and says what a drill should cover."""

    REPLIES = False  # whether the game has a best reply to the players of a table file

    def __init__(self, playbook: Playbook) -> None:
        self.playbook, self.rules = playbook, playbook.rules

    @staticmethod
    def tables(rules: Any) -> list[Rules]:
        """To drill at, when no number of seats is asked for."""
        return [rules]

    def opening(self, rng: np.random.Generator) -> tuple[float | None, int]:
        """The first pot of a game to draw questions from, and its most hands."""
        return None, USUAL_MAX_HANDS

    def lesson(self, view: View, careful: bool = False) -> Lesson | None:
        """None for a choice that has no values. A `careful` one may take a second."""
        return self.taught(view, self.playbook.solution, *self.playbook.decision(view))

    def taught(self, view: View, solution: Solution, spot: Spot, hand: int) -> Lesson:
        legal = list(view.legal)
        values = spot.values[legal]
        return Lesson(
            actions=tuple(spot.actions[action] for action in legal),
            values=tuple(values[:, hand].tolist()),
            rule=self.rule(play_text(solution, spot, percents=False)),
            close=len(legal) > 1 and _is_close(values, hand, self.playbook.chances(view)),
        )

    def rule(self, play: str) -> str:
        return play


def teacher_for(rules: Rules) -> type[Teacher]:
    kind: type[Teacher] = family_part("solver.practice", rules.family).TEACHER
    return kind


def _is_close(values: Floats, hand: int, chances: Floats) -> bool:
    """`values` are [action, hand]."""
    held = np.isfinite(values).all(axis=0)
    if chances.max() < SURE or len(set(values.argmax(axis=0)[held])) < 2:
        return False
    second, best = np.sort(values, axis=0)[-2:]
    if not best[hand] > second[hand] or values[:, hand].argmax() != chances.argmax():
        return False  # too close for this solution to call
    nearer = (best - second)[held] < (best - second)[hand]
    return bool(nearer.sum() < max(FEWEST_CLOSE, CLOSE_SHARE * held.sum()))
