"""A trained strategy as a solution, at any pot and score."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.rounds import RoundsRules
from games.rounds.questions import read_score
from solver.algorithms.cfr import USUAL, Settings
from solver.results.solution import NORMAL_MARGIN, Accuracy, Solution, margin_of_mean
from solver.rounds.batches import BATCH, play_out, winnings
from solver.rounds.effort import USUAL_EFFORT, read_effort, work_for
from solver.rounds.spots import common_spots, hand_list
from solver.rounds.strategy import RoundsStrategy, from_text, to_text
from solver.rounds.tables import new_tables, seeds
from solver.rounds.trainer import train
from solver.rounds.turns import survey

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
        rules, strategy, score = self.rules, self.strategy.blueprint, read_score(self.rules, score)
        deals = ceil(self.surveyed_turns() / (rules.seats * len(rules.rounds)))
        tables = new_tables(rules, seeds(deals, 4), pot, score)
        alike = rules.together and len(set(score)) <= 1
        spots = common_spots(rules, survey(strategy, tables, deals=1), deals, alike)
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
            turns += play_out(rules, tables, self.strategy.blueprint.chances)
            won = np.vstack([won, winnings(rules, tables)])
        return won.mean(axis=0), np.array([margin_of_mean(each) for each in won.T])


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
    work = work_for(rules, effort)
    trained = train(rules, work._replace(steps=settings.steps or work.steps))
    details = {
        "actions": list(rules.actions),
        "effort": effort,
        "strategy": to_text(trained.weights),
    }
    return Solved(rules, accuracy_of(rules, trained.measured, settings.target or TARGET), details)


def accuracy_of(rules: RoundsRules, measured: Floats, target: float = TARGET) -> Accuracy:
    """For a player who takes every seat in turn. It can always gain zero, by not departing."""
    lower, upper = measured.T
    low, gain, high = np.maximum(share_of_pots(lower), 0).tolist()
    most = max(share_of_pots(upper)[-1], high) if rules.seats == 2 else None
    return Accuracy(gain, "lower-bound", target, (low, high), upper_bound=most)


def share_of_pots(gains: Floats, pot: Floats | float = 1.0) -> tuple[float, float, float]:
    """The ratio of their sums, between the ends of its 95% interval by the delta method.

    Large gains are rare, so the interval allows for one that the sample may have missed.
    """
    pots = np.broadcast_to(pot, gains.shape)
    share = float(gains.sum() / pots.sum())
    residues = np.append(gains - share * pots, pots.mean() / 2)
    margin = NORMAL_MARGIN * float(np.linalg.norm(residues) / pots.sum())
    return share - margin, share, share + margin
