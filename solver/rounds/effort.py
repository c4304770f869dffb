"""How much work a solve does."""

import math
import os
from typing import NamedTuple

from games.errors import InputError
from games.rounds import RoundsRules

MIN_EFFORT, USUAL_EFFORT, MAX_EFFORT = 0.001, 3.5, 100
STEPS = {2: 8000, 3: 6400, 4: 4800, 5: 4600, 6: 4400, 7: 4000}  # by seats, at the usual effort
MEASURED_DEALS = 1200
TWO_SEAT_DEALS = {1: 1400, 2: 500}  # by pots: the upper bound is noisy, but subgames are slow
LEAST_DEALS = 8


class Work(NamedTuple):
    steps: int  # of self-play
    deals: int  # that measure the strategy


def read_effort(effort: float | None = None) -> float:
    """As given, or else as GUTS_EFFORT has it."""
    typed = os.environ.get("GUTS_EFFORT", "").strip() or USUAL_EFFORT if effort is None else effort
    try:
        effort = float(typed)
    except (TypeError, ValueError):
        effort = math.nan
    if not MIN_EFFORT <= effort <= MAX_EFFORT:
        raise InputError(
            f"the effort (--effort or GUTS_EFFORT) must be a number from {MIN_EFFORT} to "
            f"{MAX_EFFORT}, not {typed!r}: {USUAL_EFFORT} is the usual"
        )
    return effort


def work_for(rules: RoundsRules, effort: float) -> Work:
    """Steps are slower for two pots."""
    share, steps, deals = effort / USUAL_EFFORT, STEPS[rules.seats] / rules.pots, MEASURED_DEALS
    if rules.seats == 2:
        steps, deals = steps / (1 + rules.together), TWO_SEAT_DEALS[rules.pots]
    return Work(math.ceil(share * steps), max(math.ceil(share * deals), LEAST_DEALS))
