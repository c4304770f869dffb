"""A strategy's turns in play against itself, as plain arrays for charts and lists of spots."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.rounds import RoundsRules
from games.rounds.words import name_places
from solver.rounds.batches import BATCH, play
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.strategy import Policy, RoundsStrategy
from solver.rounds.tables import MAX_DEALS


class Turns(NamedTuple):
    """One seat's decision in one round, at some tables. Each array leads with the table."""

    round: int
    seat: int
    before: Ints  # [earlier seat] -> action; none if all declare together
    was: Ints  # its own action in the last round; -1 in the first
    pots: Floats  # [pot]; zero once taken
    legs: Ints  # [seat]
    shown: Ints  # [pot, seat] -> the strength of the cards that it showed, as they are, or zero
    strengths: Ints  # [pot], of the player's hand
    hands: Ints  # [pot] -> place in `hand_names`
    grades: Ints  # [pot]; they compare a hand's standing for one pot with that for the other
    chances: Floats  # [action]
    values: Floats  # [action]: the strategy's estimate of the dollars to come; NaN if illegal


def survey(
    strategy: RoundsStrategy, tables: Array, deals: int = MAX_DEALS, policy: Policy | None = None
) -> Iterator[Turns]:
    """Play by the strategy, or by some other `policy`. Leaves the tables as their games ended."""
    for start in range(0, len(tables), 4 * BATCH):
        batch = tables[start : start + 4 * BATCH]
        for _, live, _ in play(strategy.rules, batch, policy or strategy.chances, deals):
            yield turns_at(strategy.rules, live, strategy)


def turns_at(rules: RoundsRules, tables: Array, strategy: RoundsStrategy | None = None) -> Turns:
    """Without a strategy, they have no chances or values."""
    game, now, seat = compile_game(rules), int(tables["round"][0]), int(tables["seat"][0])
    ways, levels = rules.schedule[now].ways, tables["levels"][:, now, : rules.pots, seat]
    names = np.array([name_places(game["strength"][now, pot], way) for pot, way in enumerate(ways)])
    met, shown = tables["met"][:, seat], np.zeros((len(tables), rules.pots, rules.seats), int)
    places, seats = np.nonzero(met)
    for pot, way in enumerate(ways):
        holdings = tables["holdings"][places, met[places, seats] - 1, seats]
        shown[places, pot, seats] = rules.ranker(now, way).strength(holdings)
    return Turns(
        round=now,
        seat=seat,
        before=tables["declared"][:, now, : 0 if rules.together else seat].astype(int),
        was=tables["declared"][:, now - 1, seat].astype(int) if now else np.full(len(tables), -1),
        pots=tables["pots"][:, : rules.pots].copy(),
        legs=tables["legs"][:, : rules.seats].astype(int),
        shown=shown,
        strengths=game["strength"][now, range(rules.pots), levels],
        hands=names[range(rules.pots), levels],
        grades=game["grade"][now, range(rules.pots), levels].astype(int),
        chances=strategy.chances(tables) if strategy else np.empty(0),
        values=strategy.values(tables) if strategy else np.empty(0),
    )
