"""The games of a match with several rounds, played by the compiled engine."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from games.rounds import RoundsRules
from solver.bots.bot import Bot
from solver.matches.games import Games, Lineup
from solver.rounds import play_games


def can_batch(bots: Sequence[Bot]) -> bool:
    return all(bot.rounds_policy() for bot in bots)


def play_batch(lineup: Lineup, numbers: range, rng: np.random.Generator) -> Games:
    policies = [policy for bot in lineup.bots if (policy := bot.rounds_policy())]
    terms = lineup.seed, numbers, lineup.pot, lineup.max_hands
    return Games(*play_games(cast(RoundsRules, lineup.rules), policies, *terms))
