"""A lower bound on what a policy gives up, from matches: for play that no array can describe."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from games.arrays import Floats
from games.envs.seeded import opening_table
from games.errors import InputError
from games.table import Table, View
from solver.bots.bot import Bot
from solver.bots.players import make_bots
from solver.matches.games import Lineup
from solver.matches.match import play_match

HANDS = 8_000  # in one match, unless told how many games: a few seconds' worth
HANDS_IN_BATCHES = 400_000
TRIAL_SHARE = 0.15  # of the games, for each challenger to show what it can do


class Gain(NamedTuple):
    """As a share of the pot. A best reply could play as the policy does, so none is negative."""

    mean: float
    interval: tuple[float, float]  # 95%


class Challenge:
    """The best of some challengers at a table of the policy, which breaks even against itself.

    It is chosen on some games and measured on others, so that its luck is not counted as skill.
    """

    def __init__(self, bot: Bot, pot: float, max_hands: int, games: int | None, seed: int) -> None:
        self._bot, self._games = bot, games
        self._lineup = Lineup(bot.rules, (bot,) * bot.rules.seats, seed, pot, max_hands)
        self._best = max(_challengers(bot), key=self._trial)

    def whole_game(self) -> Gain:
        return self._gain(self._seated(self._best))

    def one_hand(self) -> Gain:
        return self._gain(self._seated(_FirstHandOnly(self._best, self._bot)))

    def _trial(self, challenger: Bot) -> float:
        """By the low end of its interval, since one huge pot can flatter a reckless player."""
        lineup = replace(self._seated(challenger), seed=self._lineup.seed ^ 1)
        games = int(TRIAL_SHARE * self._games_for(lineup))
        return play_match(lineup, games).earnings[0].interval[0]

    def _games_for(self, lineup: Lineup) -> int:
        if self._games:
            return self._games
        hands = HANDS_IN_BATCHES if lineup.batched else HANDS
        return int(hands / lineup.play(range(8)).hands.mean())

    def _seated(self, challenger: Bot) -> Lineup:
        return replace(self._lineup, bots=(challenger, *self._lineup.bots[1:]))

    def _gain(self, lineup: Lineup) -> Gain:
        won = play_match(lineup, self._games_for(lineup)).earnings[0]
        pot = opening_table(lineup.rules, lineup.pot, 1).prize
        mean, low, high = (max(dollars / pot, 0.0) for dollars in (won.mean, *won.interval))
        return Gain(mean, (low, high))


def _challengers(bot: Bot) -> list[Bot]:
    """Those that play this table: it may be past the solver's limits."""
    for words in (["equilibrium", "adaptive"], ["equilibrium"]):
        with suppress(InputError):
            return make_bots([*words, "always", "never"], bot.rules)
    return make_bots(["always", "never"], bot.rules)


class _FirstHandOnly(Bot):
    """Plays a game's first hand one way, and the rest another."""

    def __init__(self, first: Bot, rest: Bot) -> None:
        super().__init__(first.rules, first.name)
        self._first, self._rest = first, rest

    def chances(self, view: View) -> Floats:
        raise NotImplementedError("a view does not number its hand")

    def fresh(self) -> Self:
        return type(self)(self._first.fresh(), self._rest.fresh())

    def take_turn(self, table: Table[Any], rng: np.random.Generator) -> int:
        return (self._rest if table.hands_played else self._first).take_turn(table, rng)

    def game_over(self, view: View) -> None:
        self._first.game_over(view)
        self._rest.game_over(view)
