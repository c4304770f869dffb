"""What a host asks: how long a game lasts, how big the pot gets, and how much to bring."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from games.money import parse_dollars
from games.rules import Rules
from games.table import whole_number
from solver.bots.bot import worst_accuracy
from solver.bots.players import Player, seat_bots
from solver.matches.games import USUAL_MAX_HANDS, Games, Lineup, check_terms, sittings
from solver.matches.statistics import Tally
from solver.results.solution import Accuracy

USUAL_EVENING = 20
MAX_EVENING = 1000


@dataclass(frozen=True)
class Evenings:
    """How evenings went for the players of one bot."""

    bot: str
    players: tuple[int, ...]  # its places in the lineup
    bring: Tally = field(default_factory=Tally)  # the most that one is down at any time
    won: Tally = field(default_factory=Tally)  # by the end, or when the purse ran out


@dataclass(frozen=True)
class Simulation:
    rules: Rules
    bots: tuple[str, ...]
    pot: float
    seed: int
    games: int
    evening: int  # games in one
    purse: float | None  # what each player brings, and leaves on losing; None for no limit
    max_hands: int
    cut_short: int  # games stopped by the limit on hands or on the pot
    mean_hands: float
    mean_hands_interval: tuple[float, float]  # 95%
    hands: Tally  # in a game
    biggest_pot: Tally  # played for in a game
    evenings: tuple[Evenings, ...]  # for each different bot, in the order given
    accuracy: Accuracy | None  # of the solutions that the bots play by

    @property
    def bring(self) -> Tally:
        """What the first bot's players should bring."""
        return self.evenings[0].bring


def simulate(
    rules: Rules,
    bots: Sequence[Player] = (),
    *,
    against: Player = "equilibrium",
    games: int | None = None,
    evening: int = USUAL_EVENING,
    purse: float | None = None,
    seed: int = 0,
    pot: float | None = None,
    max_hands: int = USUAL_MAX_HANDS,
    jobs: int = 1,
) -> Simulation:
    """Play whole evenings. The first deal moves one seat on from each game to the next."""
    evening = whole_number(evening, "an evening", 1, MAX_EVENING)
    purse = None if purse is None else parse_dollars(purse, "what to bring")
    pot = check_terms(rules, games, seed, pot, max_hands, jobs)
    seed, max_hands = int(seed), int(max_hands)
    lineup = Lineup(rules, seat_bots(rules, bots, against), seed, pot, max_hands)
    games = evening * ceil(int(games or lineup.usual_games()) / evening)
    pieces = sittings(games, evening * ceil(lineup.sitting * rules.seats / evening))

    hands, biggest_pot, cut_short = Tally(), Tally(), 0
    evenings = tuple(
        Evenings(bot.name, tuple(place for place, each in enumerate(lineup.bots) if each is bot))
        for bot in dict.fromkeys(lineup.bots)
    )
    for played in lineup.run(_play_in_order, [(lineup, numbers) for numbers in pieces], jobs):
        cut_short += int(played.cut_short.sum())
        hands.add(played.hands.astype(float))
        biggest_pot.add(played.biggest_pot)
        money, lowest = (part.reshape(-1, evening, rules.seats) for part in played[:2])
        won_earlier = money.cumsum(axis=1) - money
        deepest, won = -(won_earlier + lowest).min(axis=1, initial=0), money.sum(axis=1)
        if purse is not None:
            won = np.where(deepest.round(2) >= purse, -purse, won)
        for each in evenings:
            each.bring.add(deepest[:, each.players])
            each.won.add(won[:, each.players])

    return Simulation(
        rules=rules,
        bots=tuple(bot.name for bot in lineup.bots),
        pot=pot,
        seed=seed,
        games=games,
        evening=evening,
        purse=purse,
        max_hands=max_hands,
        cut_short=cut_short,
        mean_hands=hands.mean().value,
        mean_hands_interval=hands.mean().interval,
        hands=hands,
        biggest_pot=biggest_pot,
        evenings=evenings,
        accuracy=worst_accuracy(lineup.bots),
    )


def _play_in_order(lineup: Lineup, numbers: range) -> Games:
    seats = lineup.rules.seats
    games = Games.blank(len(numbers), seats)
    for place, number in enumerate(numbers[:seats]):
        played = lineup.play(numbers[place::seats], first=number % seats)
        for whole, part in zip(games, played, strict=True):
            whole[place::seats] = part
    return games
