"""Play many whole games between bots, in sittings that joblib can run anywhere."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from math import ceil
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.envs import SeededGame
from games.envs.seeded import check_seed, opening_table
from games.errors import InputError
from games.families import family_part
from games.rules import Rules
from games.spiel import MAX_HANDS
from games.table import OVER, whole_number
from solver.bots.bot import Bot
from solver.system.progress import track

USUAL_MAX_HANDS = 100
MAX_GAMES = 10**8
MAX_JOBS = 256

T = TypeVar("T")


class Games(NamedTuple):
    """How each of some games went."""

    money: Floats  # [game, bot]
    lowest: Floats  # [game, bot]: the least that its money was at any time
    hands: Ints
    biggest_pot: Floats
    cut_short: Bools

    @classmethod
    def blank(cls, count: int, seats: int) -> Self:
        money, lowest = np.zeros((2, count, seats))
        return cls(money, lowest, np.zeros(count, int), np.zeros(count), np.zeros(count, bool))


@dataclass(frozen=True)
class Lineup:
    """Bots sitting clockwise at a table, and the terms that they play on."""

    rules: Rules
    bots: tuple[Bot, ...]
    seed: int
    pot: float
    max_hands: int

    def __post_init__(self) -> None:
        check_covered(self.bots, self.pot, self.max_hands)

    @property
    def places(self) -> dict[Bot, tuple[int, ...]]:
        """Where each different bot sits, in the order given."""
        seated = list(enumerate(self.bots))
        return {bot: tuple(place for place, each in seated if each is bot) for bot in self.bots}

    @property
    def rotates(self) -> bool:
        return not any(bot.one_player for bot in self.bots)

    @property
    def batched(self) -> bool:
        return bool(family_part("solver.matches", self.rules.family).can_batch(self.bots))

    @property
    def quick(self) -> bool:
        return self.batched and not any(bot.solves_as_it_plays for bot in self.bots)

    @property
    def sitting(self) -> int:
        """Games in one piece of work. It never depends on the jobs, so neither do results."""
        return 20_000 if self.quick else 100

    def usual_games(self) -> int:
        """A few seconds' worth, which is far fewer if these bots never finish a game."""
        games = 100_000 if self.quick else 2_000
        stalls = self.max_hands >= USUAL_MAX_HANDS and self.play(range(4)).cut_short.all()
        return games // 50 if stalls else games

    def run(
        self, work: Callable[..., T], tasks: Sequence[tuple[Any, ...]], jobs: int
    ) -> Iterable[T]:
        """Each task's result in order, a few at a time so that memory stays flat."""
        jobs = int(jobs) if all(bot.portable for bot in self.bots) else 1
        return track(_results(work, tasks, jobs), "Playing", len(tasks))

    def play(self, numbers: range, first: int = 0) -> Games:
        """Play the numbered games, each starting with the bot at place `first` in seat 0."""
        turned = first if self.rotates else 0
        bots = tuple(bot.fresh() for bot in self.bots[turned:] + self.bots[:turned])
        rng = np.random.default_rng([self.seed, numbers.start, first])
        family = family_part("solver.matches", self.rules.family)
        play = family.play_batch if self.batched else _play_singly
        games: Games = play(replace(self, bots=bots), numbers, rng)
        money, lowest = (np.roll(by_player, turned, axis=1) for by_player in games[:2])
        return games._replace(money=money, lowest=lowest)


def check_terms(
    rules: Rules, games: int | None, seed: int, pot: float | None, max_hands: int, jobs: int
) -> float:
    """Refuse bad terms before any bot is solved. Gives the first pot."""
    whole_number(2 if games is None else games, "games", 2, MAX_GAMES)
    whole_number(max_hands, "the limit on hands", 1, MAX_HANDS)
    whole_number(1 if np.array_equal(jobs, -1) else jobs, "jobs (-1 for one a core)", 1, MAX_JOBS)
    check_seed(seed)
    return opening_table(rules, pot, max_hands).pot


def check_covered(bots: Sequence[Bot], pot: float, max_hands: int) -> None:
    for bot in bots:
        if (covered := bot.hands_covered(pot)) < min(max_hands, MAX_HANDS):
            raise InputError(
                f"{bot.name} was made for games of max_hands = {covered}, not {max_hands}: "
                "give that, or seat strategy_of(policy), which plays every hand as its first"
            )


def usual_terms(bots: Sequence[Bot], pot: float | None, max_hands: int) -> tuple[float, int]:
    """The first pot and the limit on hands, brought into line with the games of any policies."""
    own_pot = next((bot.own_pot for bot in bots if bot.own_pot is not None), None)
    first = opening_table(bots[0].rules, own_pot if pot is None else pot, 1).pot
    return first, min(max_hands, *(bot.hands_covered(first) for bot in bots))


def _results(work: Callable[..., T], tasks: Sequence[tuple[Any, ...]], jobs: int) -> Iterator[T]:
    if jobs == 1:  # Dask would send them to its workers even so
        yield from starmap(work, tasks)
        return
    from joblib import Parallel, delayed, effective_n_jobs

    # A batch is pickled whole, so its tasks share the pots that their bots have solved.
    workers = effective_n_jobs(jobs)
    batch = min(ceil(len(tasks) / workers), 16) if workers > 1 else 1
    # Not every backend can hand over results as they come, so each gets one batch at a time.
    with Parallel(jobs, batch_size=batch) as pool:
        for start in range(0, len(tasks), batch * workers):
            yield from pool(delayed(work)(*task) for task in tasks[start : start + batch * workers])


def sittings(games: int, size: int) -> list[range]:
    return [range(start, min(start + size, games)) for start in range(0, games, size)]


def _play_singly(lineup: Lineup, numbers: range, rng: np.random.Generator) -> Games:
    games = Games.blank(len(numbers), len(lineup.bots))
    for place, number in enumerate(numbers):
        game = SeededGame(lineup.rules, lineup.seed, number, lineup.pot, lineup.max_hands)
        table, money, pots = game.table, [], []
        while table.turn != OVER:
            money.append(table.money)
            pots.append(table.pot)
            game.act(lineup.bots[table.turn].take_turn(table, rng))
        for player, bot in enumerate(lineup.bots):
            bot.game_over(table.view(player))
        games.money[place], games.lowest[place] = table.money, np.min([*money, table.money], axis=0)
        games.hands[place], games.cut_short[place] = table.hands_played, table.cut_short
        games.biggest_pot[place] = max(pots)
    return games
