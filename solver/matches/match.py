"""Bots against bots. Each game's deals are played once from every seat, to cancel their luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from games.rules import Rules
from solver.bots.bot import worst_accuracy
from solver.bots.players import Player, seat_bots
from solver.matches.games import USUAL_MAX_HANDS, Lineup, check_terms, sittings, usual_terms
from solver.matches.statistics import Moments
from solver.results.solution import Accuracy


@dataclass(frozen=True)
class Earnings:
    """What each of a bot's players won, in dollars a game, net of antes."""

    bot: str
    players: tuple[int, ...]  # its places in the lineup
    mean: float
    interval: tuple[float, float]  # 95%
    rough: bool  # a few huge pots decide the interval, so it may be too narrow


@dataclass(frozen=True)
class Match:
    rules: Rules
    pot: float
    seed: int
    games: int
    hands: int
    max_hands: int
    cut_short: int  # games stopped by the limit on hands or on the pot
    earnings: tuple[Earnings, ...]  # for each different bot, in the order given
    accuracy: Accuracy | None  # of the solutions that the bots play by
    rotated: bool = True  # if not, earnings include the worth of each bot's first seat


def match(
    rules: Rules,
    bots: Sequence[Player],
    *,
    against: Player = "equilibrium",
    games: int | None = None,
    seed: int = 0,
    pot: float | None = None,
    max_hands: int | None = None,
    jobs: int = 1,
) -> Match:
    """Seat `bots` clockwise, and `against` in the other seats. Games round up to rotations.

    The pot is the antes and `max_hands` is 100, unless an OpenSpiel policy was made for others.
    """
    check_terms(rules, games, seed, pot, USUAL_MAX_HANDS if max_hands is None else max_hands, jobs)
    seated = seat_bots(rules, bots, against)
    pot, usual_hands = usual_terms(seated, pot, USUAL_MAX_HANDS)
    lineup = Lineup(rules, seated, int(seed), pot, int(max_hands or usual_hands))
    return play_match(lineup, int(games or lineup.usual_games()), jobs)


def play_match(lineup: Lineup, games: int, jobs: int = 1) -> Match:
    rules = lineup.rules
    turns = rules.seats if lineup.rotates else 1
    rotations = max(ceil(games / turns), 2)
    pieces = sittings(rotations, lineup.sitting)
    tasks = [(numbers, first) for numbers in pieces for first in range(turns)]
    plays_for = np.array([[bot is other for other in lineup.places] for bot in lineup.bots])

    moments, hands, cut_short, money = Moments(), 0, 0, []
    for played in lineup.run(lineup.play, tasks, jobs):
        hands += int(played.hands.sum())
        cut_short += int(played.cut_short.sum())
        money.append(played.money)
        if len(money) == turns:  # a rotation, not a game, is one independent sample
            by_bot = (np.mean(money, axis=0)[..., None] * plays_for).sum(axis=1)
            moments.add(np.round(by_bot / plays_for.sum(axis=0), 12))
            money.clear()

    earnings = tuple(
        Earnings(bot.name, places, float(moments.mean[n]), moments.interval(n), moments.rough(n))
        for n, (bot, places) in enumerate(lineup.places.items())
    )
    return Match(
        rules=rules,
        pot=lineup.pot,
        seed=lineup.seed,
        games=rotations * turns,
        hands=hands,
        max_hands=lineup.max_hands,
        cut_short=cut_short,
        earnings=earnings,
        accuracy=worst_accuracy(lineup.bots),
        rotated=lineup.rotates,
    )
