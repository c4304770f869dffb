"""What a host asks: how long a game lasts, how big the pot gets, and how much to bring."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from games.money import parse_dollars
from games.rules import Rules
from games.table import whole_number
from solver.bots.bot import worst_accuracy
from solver.bots.players import Player, seat_bots
from solver.matches.games import USUAL_MAX_HANDS, Games, Lineup, check_terms, sittings
from solver.matches.night import RISK, Night
from solver.matches.statistics import Tally
from solver.results.solution import Accuracy

USUAL_EVENING = 20
MAX_EVENING = 1000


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
    hands: Tally  # in a game
    biggest_pot: Tally  # played for in a game
    nights: tuple[Night, ...]  # for each different bot, in the order given
    accuracy: Accuracy | None  # of the solutions that the bots play by

    @property
    def safe(self) -> bool | None:
        """Whether everyone's chance of losing the purse is under `RISK`. None if it is unclear."""
        if self.purse is None:
            return None
        low, high = max(night.deepest.chance_of(self.purse).interval for night in self.nights)
        return None if low < RISK <= high else high < RISK


def my_night(simulation: Simulation) -> Night:
    """The night of the first bot."""
    return simulation.nights[0]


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
    nights = tuple(Night(bot.name, places, purse) for bot, places in lineup.places.items())
    for played in lineup.run(_play_in_order, [(lineup, numbers) for numbers in pieces], jobs):
        cut_short += int(played.cut_short.sum())
        hands.add(played.hands.astype(float))
        biggest_pot.add(played.biggest_pot)
        money, lowest = (part.reshape(-1, evening, rules.seats) for part in played[:2])
        won_earlier = money.cumsum(axis=1) - money
        deepest, won = -(won_earlier + lowest).min(axis=1, initial=0), money.sum(axis=1)
        if purse is not None:
            won = np.where(deepest.round(2) >= purse, -purse, won)
        for night in nights:
            night.deepest.add(deepest[:, night.players])
            night.won.add(won[:, night.players])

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
        hands=hands,
        biggest_pot=biggest_pot,
        nights=nights,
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
