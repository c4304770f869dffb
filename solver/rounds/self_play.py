"""A strategy's turns in play against itself, as plain arrays for charts and lists of spots."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from games.rounds.words import name_places
from solver.rounds.batches import BATCH, play
from solver.rounds.compiling import Array
from solver.rounds.dealing import MAX_DEALS
from solver.rounds.lookups import compile_game
from solver.rounds.strategy import RoundsStrategy


class Turns(NamedTuple):
    """One seat's decision in one round, at some tables. Each array leads with the table."""

    round: int
    seat: int
    before: Ints  # [earlier seat] -> action; none if all declare together
    pots: Floats  # [pot]; zero once taken
    legs: Ints  # [seat]
    met: Bools  # whether the player has seen a rival's cards in this deal
    hands: Ints  # [pot] -> place in `hand_names`
    grades: Ints  # [pot]; they compare a hand's standing for one pot with that for the other
    chances: Floats  # [action]
    values: Floats  # [action]: the strategy's estimate of the dollars to come; NaN if illegal


def self_play(strategy: RoundsStrategy, tables: Array, deals: int = MAX_DEALS) -> Iterator[Turns]:
    """Leaves the tables as their games ended."""
    for start in range(0, len(tables), 4 * BATCH):
        batch = tables[start : start + 4 * BATCH]
        for _, live, chances in play(strategy.rules, batch, strategy.chances, deals):
            yield turns_at(strategy.rules, live, chances, strategy.values(live))


def turns_at(rules: RoundsRules, tables: Array, chances: Floats, values: Floats) -> Turns:
    game, now, seat = compile_game(rules), int(tables["round"][0]), int(tables["seat"][0])
    ways, levels = rules.schedule[now].ways, tables["levels"][:, now, : rules.pots, seat]
    names = np.array([name_places(game["strength"][now, pot], way) for pot, way in enumerate(ways)])
    return Turns(
        round=now,
        seat=seat,
        before=tables["declared"][:, now, : 0 if game["together"] else seat].astype(int),
        pots=tables["pots"][:, : rules.pots].copy(),
        legs=tables["legs"][:, : rules.seats].astype(int),
        met=tables["met"][:, seat, seat] > 0,
        hands=names[range(rules.pots), levels],
        grades=game["grade"][now, range(rules.pots), levels].astype(int),
        chances=chances,
        values=values,
    )
