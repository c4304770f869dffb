"""How much work a solve does."""

import math
import os
from typing import NamedTuple

from games.errors import InputError
from games.rounds import RoundsRules

MIN_EFFORT, USUAL_EFFORT, MAX_EFFORT = 0.001, 3.5, 100
# At four seats of three rounds, with one pot.
SELF_PLAY_STEPS, REPLY_STEPS, DUEL_STEPS = 6000, 2500, 350


class Plan(NamedTuple):
    """The steps of each part of a solve."""

    self_play: int
    reply: int
    duel: int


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


def plan_for(rules: RoundsRules, effort: float) -> Plan:
    """Larger games get fewer steps, for they are slower."""
    share = effort / USUAL_EFFORT * (4 / rules.seats) ** 0.9
    return Plan(
        math.ceil(share * SELF_PLAY_STEPS),
        math.ceil(share * REPLY_STEPS),
        math.ceil(share * DUEL_STEPS),
    )
