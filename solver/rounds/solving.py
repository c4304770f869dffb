"""A whole solve: train a strategy, train a reply to it, and score the reply."""

import math
import os
from typing import NamedTuple

from games.errors import InputError
from games.rounds import RoundsRules
from solver.rounds.checkpoints import part, run
from solver.rounds.estimates import Arrays, Estimates
from solver.rounds.play import USUAL_GROWTH
from solver.rounds.reply import Reply, ReplyTraining
from solver.rounds.sampling import Outlook
from solver.rounds.scoring import Score, Scoring, read_score
from solver.rounds.spots import hand_list, survey_spots
from solver.rounds.strategy import Strategy, to_text, unpack
from solver.rounds.training import Training
from solver.solution import Accuracy, Solution

TARGET = 0.01
MIN_EFFORT, USUAL_EFFORT, MAX_EFFORT = 0.001, 3.5, 100

NOTES = (
    "Hands are bucketed, and values are estimated from sampled deals. A solution lists only the "
    "common hands and spots, but advice and bots cover them all.",
)


class Work(NamedTuple):
    """How long a job runs. Each step plays a deal at every table."""

    steps: int
    tables: int

    def scaled(self, effort: float, rules: RoundsRules) -> "Work":
        """More seats and more pots make a deal slower, so they get fewer."""
        tables = self.tables * effort**0.4 * (4 / rules.seats) ** 1.5 / rules.pots
        return Work(math.ceil(self.steps * effort**0.6), math.ceil(tables))


TRAINING = Work(steps=330, tables=9000)
REPLY = Work(steps=70, tables=20_000)
SCORING = Work(steps=80, tables=2500)
SURVEYED_DEALS = 100_000


def solve(
    rules: RoundsRules, pot: float, score: tuple[int, ...] = (), effort: float | None = None
) -> Solution:
    """Solve from the start of a deal. `effort` multiplies the work, and overrides GUTS_EFFORT."""
    if not all(legs in range(rules.legs_to_win) for legs in score):
        raise InputError(
            f"legs must be 0 to {rules.legs_to_win - 1} for each seat, since "
            f"{rules.legs_to_win} take the pot, not {','.join(map(str, score))}"
        )
    if rules.wild or rules.declare == "together" or rules.legs_to_win > 3:
        raise InputError(f"{rules.name} cannot be solved yet")
    effort = read_effort(effort)
    score = tuple(map(int, score)) or ((0,) * rules.seats if rules.legs else ())
    packed, strategy, result = _train_and_score(rules, pot, score, effort)
    deals = math.ceil(SURVEYED_DEALS * min(effort, 1) ** 0.75)
    return Solution(
        rules=rules,
        pot=pot,
        hands=hand_list(rules),
        spots=survey_spots(strategy, pot, score, deals),
        seat_values=tuple(result.values.value.tolist()),
        accuracy=_lower_bound(result),
        score=score,
        notes=NOTES,
        details={
            "actions": list(rules.actions),
            "effort": effort,
            "seat_value_margins": result.values.margin().tolist(),
            "reply_gains": result.gains.value.tolist(),
            "strategy": to_text(packed),
        },
    )


def read_effort(effort: float | None = None) -> float:
    typed = os.environ.get("GUTS_EFFORT", "").strip() or USUAL_EFFORT if effort is None else effort
    try:
        effort = float(typed)
    except ValueError:
        effort = math.nan
    if not MIN_EFFORT <= effort <= MAX_EFFORT:
        raise InputError(
            f"the effort (GUTS_EFFORT) must be a number from {MIN_EFFORT} to {MAX_EFFORT}, "
            f"not {typed!r}: {USUAL_EFFORT} is the usual"
        )
    return effort


def _train_and_score(
    rules: RoundsRules, pot: float, score: tuple[int, ...], effort: float
) -> tuple[Arrays, Strategy, Score]:
    """One strategy and one reply serve every score, and every pot that games usually reach."""
    start = _training_pot(rules, pot)
    inputs = [rules.model_dump(exclude={"game", "name"}), start, effort]
    work = TRAINING.scaled(effort, rules)
    trained = run("Solving", inputs, work.steps, lambda: Training(rules, start, *work))
    packed = part(trained, "strategy")
    strategy, outlook = unpack(rules, packed), Outlook(rules, part(trained, "outlook"))

    steps, tables = REPLY.scaled(effort, rules)
    corrections = run(
        "Training a reply", inputs, steps, lambda: ReplyTraining(strategy, outlook, start, tables)
    )

    def scoring() -> Scoring:
        reply = Reply(strategy, Estimates(rules.pots, corrections))
        return Scoring(strategy, reply.act, pot, score, math.ceil(SCORING.tables * effort**0.3))

    steps = math.ceil(SCORING.steps * effort**0.7 * 4 / rules.seats)
    scored = run("Scoring the reply", [*inputs, pot, score], steps, scoring)
    return packed, strategy, read_score(scored)


def _training_pot(rules: RoundsRules, pot: float) -> float:
    """The antes, or for an unusual pot, the antes times a power of two just below it."""
    growth = round(pot / rules.first_pot, 6)
    if 1 <= growth <= USUAL_GROWTH:
        return rules.first_pot
    return rules.first_pot * 2.0 ** math.floor(math.log2(pot / rules.first_pot))


def _lower_bound(score: Score) -> Accuracy:
    """The reply's gain in its best seat. A reply can always gain zero, by not departing at all."""
    gains = score.gains.value
    margins = score.gains.margin(comparisons=len(gains))
    low, gain, high = (max(float((gains + side * margins).max()), 0.0) for side in (-1, 0, 1))
    return Accuracy(gain, "lower-bound", TARGET, (low, high))
