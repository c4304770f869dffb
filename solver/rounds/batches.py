"""Many games at once, played a turn at a time by any policy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.strategy import Policy
from solver.rounds.tables import MAX_DEALS, deal_all, declare_all, new_tables, put, seeds, take

BATCH = 4096  # tables; more would fall out of the processor's cache
_STRIDE = np.uint64(0xD1342543DE82EF95)  # odd, so that every game's number gives another seed


class Step(NamedTuple):
    """One turn, before it is taken. The arrays are reused, so copy what is to be kept."""

    places: Ints  # of the games still in play
    tables: Array
    chances: Floats  # [table, action]


def play(
    rules: RoundsRules, tables: Array, policy: Policy, max_deals: int = MAX_DEALS
) -> Iterator[Step]:
    """Play on from the turn that all the tables are at, and leave each as its game ended."""
    game, places, live = compile_game(rules), np.arange(len(tables)), tables
    while True:
        ended = live["over"] | (live["deals"] >= max_deals)
        if ended.any():
            put(tables, places[ended], take(live, ended))
            places, live = places[~ended], take(live, ~ended)
        if not len(live):
            return
        if not live["dealt"][0]:
            deal_all(game, live)
        for seat in range(live["seat"][0], rules.seats):
            chances = policy(live)
            yield Step(places, live, chances)
            declare_all(game, live, choose(chances, live["luck"][:, live["round"][0], seat]))


def choose(chances: Floats, luck: Floats) -> Ints:
    """The action that each table's luck falls on. Low luck goes to the last action."""
    actions, at_least = np.zeros(len(luck), np.int64), np.zeros(len(luck))
    for chance in chances.T[:0:-1]:
        at_least += chance
        actions += luck < at_least
    return actions


def play_out(rules: RoundsRules, tables: Array, policy: Policy) -> int:
    """Finish the games, and give the number of turns that it took."""
    return sum(len(step.tables) for step in play(rules, tables, policy))


def winnings(rules: RoundsRules, tables: Array) -> Floats:
    """[table, player], of finished games. One that was cut short shares its pot."""
    left = tables["pots"].sum(axis=1, keepdims=True)
    return np.asarray(tables["cash"][:, : rules.seats] + left / rules.seats)


def by_player(policies: Sequence[Policy]) -> Policy:
    def chances(tables: Array) -> Floats:
        return policies[int(tables["seat"][0] + tables["first"][0]) % len(policies)](tables)

    return chances


def play_games(
    rules: RoundsRules,
    policies: Sequence[Policy],
    seed: int,
    numbers: range,
    pot: float,
    max_deals: int,
) -> tuple[Floats, Floats, Ints, Floats, Bools]:
    """The numbered games of a match, whose cards depend on only the seed and their number.

    Gives each player's money net of the first pot, the least that it was at any time, and each
    game's deals, its biggest pot, and whether it was cut short.
    """
    tables = new_tables(rules, seeds(1, seed) ^ np.array(numbers, np.uint64) * _STRIDE, pot)
    lowest, biggest = np.zeros((len(tables), rules.seats)), np.zeros(len(tables))
    for start in range(0, len(tables), BATCH):
        batch = tables[start : start + BATCH]
        for places, live, _ in play(rules, batch, by_player(policies), max_deals):
            if live["seat"][0] == 0:  # money moves only between rounds
                games = start + places
                lowest[games] = np.minimum(lowest[games], live["cash"][:, : rules.seats])
                biggest[games] = np.maximum(biggest[games], live["pots"].sum(axis=1))
    won, stake = winnings(rules, tables), pot / rules.seats
    return won - stake, np.minimum(lowest, won) - stake, tables["deals"], biggest, ~tables["over"]
