"""What each of a player's choices is worth, and the rule that says so."""

from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from games.table import OUT, View
from solver.charts.spots import play_text
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

CLOSE_SHARE = 1 / 8  # of a spot's hands, nearest the threshold
FEWEST_CLOSE = 4
SURE = 0.95  # a hand that takes no action this often is mixing, and has no wrong answer


@dataclass(frozen=True)
class Lesson:
    actions: tuple[str, ...]  # those that are legal
    values: tuple[float, ...]  # by action, in dollars
    rule: str  # the play of every hand in this spot
    close: bool  # whether the hand has one right play, and is among the nearest to another

    @property
    def best(self) -> str:
        return self.actions[int(np.argmax(self.values))]

    def loss(self, action: str) -> float:
        """Dollars given up against the best action."""
        return max(self.values) - self.values[self.actions.index(action)]


def lesson(playbook: Playbook, view: View, careful: bool = False) -> Lesson | None:
    """None for a choice that is no declaration. A `careful` one may take a second."""
    if OUT not in view.legal:
        return None
    spot, hand = playbook.decision(view)
    scale, legal = 1.0, list(view.legal)
    if playbook.rules.family == "drop":
        solved = playbook.at(view.pot, view.score)  # at another pot that plays alike, perhaps
        spot, scale = solved.made_sure(spot) if careful else spot, view.pot / solved.pot
    values = spot.values[legal] * scale
    own = values[:, hand]
    if careful and (search := getattr(playbook, "advice", None)):  # plays each action out
        own = np.asarray(search(view).values)[legal]
    return Lesson(
        actions=tuple(spot.actions[action] for action in legal),
        values=tuple(own.tolist()),
        rule=_rule(playbook.solution, spot),
        close=len(legal) > 1 and _is_close(values, hand, playbook.chances(view)),
    )


def _rule(solution: Solution, spot: Spot) -> str:
    text = play_text(solution, spot, percents=False)
    if solution.rules.family == "trade" and text.startswith("keep with"):
        return f"keep{text.removeprefix('keep with')}, and trade anything else"
    return text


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
