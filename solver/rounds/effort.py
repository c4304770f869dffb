"""How much work a solve does."""

import math
import os
from typing import NamedTuple

from games.errors import InputError
from games.rounds import RoundsRules

MIN_EFFORT, USUAL_EFFORT, MAX_EFFORT = 0.001, 3.5, 100
SELF_PLAY_STEPS, REPLY_STEPS, DUEL_STEPS = 4200, 1800, 300  # at four seats and the usual effort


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
    """A larger table gets fewer steps, which are slower there and each teach more."""
    share, size = effort / USUAL_EFFORT, rules.seats / 4
    # Games for two pots are short, and seats that play alike pool their scores.
    games = rules.pots * (0.4 if rules.declare == "together" else 1)
    return Plan(
        self_play=math.ceil(share * SELF_PLAY_STEPS / size ** (1.25 if size < 1 else 0.25)),
        reply=math.ceil(share * REPLY_STEPS),
        duel=math.ceil(share * DUEL_STEPS * games / size**0.7),
    )
