"""A trained strategy as a solution, at any pot and score."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.rounds import RoundsRules
from solver.algorithms.cfr import USUAL, Settings
from solver.results.solution import Accuracy, Solution
from solver.rounds.batches import BATCH, play_out, winnings
from solver.rounds.dealing import new_tables, seeds
from solver.rounds.effort import USUAL_EFFORT, plan_for, read_effort
from solver.rounds.questions import read_score
from solver.rounds.self_play import self_play
from solver.rounds.spots import common_spots, hand_list
from solver.rounds.strategy import RoundsStrategy, from_text, to_text
from solver.rounds.training import train

TARGET = 0.01
SURVEYED_TURNS = 400_000  # behind a solution's spots, and again behind its seats' values

NOTES = (
    "Values are estimates from sampled deals. Only the common spots are listed, each averaged "
    "over the cards that earlier rounds may have shown: 'guts advise' takes the very hand.",
    "Where two actions are worth about the same, a bot mixes them, and so bluffs at times.",
)
ELSEWHERE = "The strategy serves every pot and score. Its accuracy was measured on whole games."


class Solved(NamedTuple):
    """What a solve finds, which is the same for every pot and score."""

    rules: RoundsRules
    accuracy: Accuracy
    details: dict[str, Any]

    @classmethod
    def of(cls, solution: Solution) -> "Solved":
        assert isinstance(solution.rules, RoundsRules)
        return cls(solution.rules, solution.accuracy, dict(solution.details))

    @property
    def strategy(self) -> RoundsStrategy:
        return from_text(self.rules, str(self.details.get("strategy")))

    def at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        """From the start of a deal."""
        rules, strategy, score = self.rules, self.strategy, read_score(self.rules, score)
        deals = ceil(self.surveyed_turns() / (rules.seats * len(rules.rounds)))
        tables = new_tables(rules, seeds(deals, 4), pot, score)
        alike = rules.declare == "together" and len(set(score)) <= 1
        spots = common_spots(rules, self_play(strategy, tables, deals=1), deals, alike)
        values, margins = self._seat_values(pot, score, alike)
        return Solution(
            rules=rules,
            pot=pot,
            hands=hand_list(rules),
            spots=spots,
            seat_values=tuple(values.tolist()),
            accuracy=self.accuracy,
            score=score,
            pot_growth=float(tables["pots"].sum(axis=1).mean() / pot),
            notes=NOTES + (ELSEWHERE,) * (pot != rules.first_pot or any(score)),
            details=self.details | {"seat_value_margins": margins.tolist()},
        )

    def surveyed_turns(self) -> int:
        """A rough solve is surveyed roughly."""
        effort = self.details.get("effort")
        share = np.clip(effort / USUAL_EFFORT, 0.01, 1) if isinstance(effort, float) else 1
        return ceil(SURVEYED_TURNS * float(np.sqrt(share)))

    def _seat_values(
        self, pot: float, score: tuple[int, ...], alike: bool
    ) -> tuple[Floats, Floats]:
        """By seat, with the margins of their 95% intervals."""
        rules = self.rules
        if alike:
            return np.full(rules.seats, pot / rules.seats), np.zeros(rules.seats)
        won, turns = np.zeros((0, rules.seats)), 0
        while turns < self.surveyed_turns():
            tables = new_tables(rules, seeds(BATCH // 2, 5, len(won)), pot, score)
            turns += play_out(rules, tables, self.strategy.chances)
            won = np.vstack([won, winnings(rules, tables)])
        return won.mean(axis=0), _margin(won.std(axis=0, ddof=1) / np.sqrt(len(won)))


def solve(
    rules: RoundsRules,
    pot: float,
    score: Sequence[int] = (),
    settings: Settings = USUAL,
    effort: float | None = None,
) -> Solution:
    """Solve from the start of a deal. The work grows with `effort`, which overrides GUTS_EFFORT."""
    score = read_score(rules, score)
    return solved(rules, settings, effort).at(pot, score)


def solved(rules: RoundsRules, settings: Settings = USUAL, effort: float | None = None) -> Solved:
    for name in ("variant", "trace", "seed"):
        if getattr(settings, name) != getattr(USUAL, name):
            raise InputError(
                f"{rules.name} is solved by self-play, which takes no {name}: "
                "give only steps, target or effort"
            )
    effort = read_effort(effort)
    plan = plan_for(rules, effort)
    trained = train(rules, plan._replace(self_play=settings.steps or plan.self_play))
    gains, errors = reply_gains(rules, trained.moments)
    details = {
        "actions": list(rules.actions),
        "effort": effort,
        "reply_gains": np.resize(gains, rules.seats).tolist(),
        "strategy": to_text(trained.strategy),
    }
    accuracy = _lower_bound(gains, errors)
    return Solved(rules, replace(accuracy, target=settings.target or TARGET), details)


def reply_gains(rules: RoundsRules, moments: Floats) -> tuple[Floats, Floats]:
    """What the reply adds a deal, as a share of the deal's first pot, and the standard error.

    It is by the seat that the reply starts in, or for all seats at once where they are alike.
    """
    _, stakes, *gains = np.eye(len(moments))
    above = np.array(gains).mean(axis=0, keepdims=True) if rules.declare == "together" else gains
    total = stakes @ moments[0]
    ratios = above @ moments[0] / total
    residues = above - np.outer(ratios, stakes)  # the delta method, for a ratio of two sums
    return ratios, np.sqrt(np.abs((residues @ moments * residues).sum(axis=1))) / total


def _lower_bound(gains: Floats, errors: Floats) -> Accuracy:
    """The reply's gain in its best seat. A reply can always gain zero, by not departing at all."""
    margins = _margin(errors, comparisons=len(gains))
    low, gain, high = (max(float((gains + side * margins).max()), 0.0) for side in (-1, 0, 1))
    return Accuracy(gain, "lower-bound", TARGET, (low, high))


def _margin(errors: Floats, comparisons: int = 1) -> Floats:
    """Half the width of 95% intervals that hold for that many figures at once."""
    return NormalDist().inv_cdf(1 - 0.025 / comparisons) * errors
