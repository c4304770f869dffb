"""The games of a match with one drop a deal, played at thousands of tables at once."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from games.envs import BatchedGuts
from solver.bots.bot import BatchBot, Bot, batch_actions
from solver.matches.games import Games, Lineup

TABLES = 4096  # stepped at once; more would fall out of the cache


def can_batch(bots: Sequence[Bot]) -> bool:
    return all(isinstance(bot, BatchBot) for bot in bots)


def play_batch(lineup: Lineup, numbers: range, rng: np.random.Generator) -> Games:
    rules, bots = lineup.rules, cast(tuple[BatchBot, ...], lineup.bots)
    games, pot, max_hands = Games.blank(len(numbers), len(bots)), lineup.pot, lineup.max_hands
    env = BatchedGuts(rules, TABLES, seed=lineup.seed, pot=pot, max_hands=max_hands, games=numbers)
    games.lowest[:] = -pot / len(bots)
    while len(env):
        views = env.views()
        outcome = env.step(batch_actions(bots, views.player, views, rng))
        if outcome.shown is None:
            continue
        for player, bot in enumerate(bots):
            bot.watch(outcome.shown, player)
        place = (outcome.game - numbers.start) // numbers.step
        games.money[place] = money = games.money[place] + outcome.rewards
        games.lowest[place] = np.minimum(games.lowest[place], money)
        games.hands[place], games.cut_short[place] = outcome.hands, outcome.cut_short
        games.biggest_pot[place] = np.maximum(games.biggest_pot[place], views.pot)
    return games
