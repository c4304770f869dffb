"""The trained reply beside an exact one, in a game so small that every deal can be counted.

Both depart from the strategy in the first deal only, and the outlook values what follows it. The
exact reply knows all that a player does: its own cards, all that it was shown, and every tell.
"""

from itertools import combinations_with_replacement, pairwise
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.errors import InputError
from games.ranking import FULL_HAND
from games.rounds import RoundsRules
from solver.rounds.kernels import Array
from solver.rounds.tables import declare_all, draw_all, new_tables, take
from solver.rounds.lookups import compile_game
from solver.rounds.strategy import Networks
from solver.rounds.trainer import MARGIN, Trained

MAX_DEALS = 300_000
STRATEGY, TRAINED, EXACT = range(3)


class Gains(NamedTuple):
    """By seat, as shares of the pot."""

    trained: Floats
    exact: Floats


def calibrate(rules: RoundsRules, trained: Trained) -> Gains:
    if rules.declare == "together" or rules.schedule[-1].cards >= FULL_HAND:
        raise InputError("an exact reply needs declaring in turn, and hands too short for a flush")
    networks, (tables, chances) = Networks(rules, trained.strategy, trained.reply), _deals(rules)
    worth = np.array(
        [_walk(networks, tables, chances, seat) @ chances for seat in range(rules.seats)]
    )
    return Gains(*(worth[:, [TRAINED, EXACT]] - worth[:, [STRATEGY]]).T / rules.first_pot)


def _deals(rules: RoundsRules) -> tuple[Array, Floats]:
    """A table for each deal whose ranks differ, and its chance."""
    deck, sizes = rules.deck, [0, *(each.cards for each in rules.schedule)]
    ranks, orders = np.zeros((1, 0), int), np.ones(1)
    for count in [later - earlier for earlier, later in pairwise(sizes)] * rules.seats:
        draws = list(combinations_with_replacement(range(len(deck.ranks)), count))
        if len(ranks) * len(draws) > MAX_DEALS:
            raise InputError(f"an exact reply counts at most {MAX_DEALS:,} deals: use fewer ranks")
        ways = [1 / prod(factorial(draw.count(rank)) for rank in set(draw)) for draw in draws]
        ranks = np.hstack([ranks.repeat(len(draws), axis=0), np.tile(draws, (len(ranks), 1))])
        orders = np.outer(orders, ways).ravel()
    suits = np.tril(ranks[:, :, None] == ranks[:, None], -1).sum(axis=2)  # copies dealt before
    chances = orders * np.maximum(deck.suits - suits, 0).prod(axis=1)
    cards = (ranks * deck.suits + suits)[chances > 0].reshape(-1, rules.seats, sizes[-1])
    tables = new_tables(rules, np.zeros(len(cards), np.uint64))
    tables["cards"][:, : rules.seats, : sizes[-1]], tables["dealt"] = cards, True
    for seat in range(rules.seats):
        draw_all(compile_game(rules), tables, seat, sizes[-1])
    return tables, chances[chances > 0] / chances.sum()


def _walk(networks: Networks, tables: Array, reach: Floats, hero: int) -> Floats:
    """[way of playing, table] -> the hero's money. `reach` leaves out the hero's own choices."""
    money, live = np.zeros((3, len(tables))), tables["dealt"]
    money[:, ~live] = networks.worth(take(tables, ~live))[:, hero]
    if not live.any():
        return money
    tables, reach, own = take(tables, live), reach[live], tables["seat"][live][0] == hero
    legal = np.flatnonzero([1, *tables["pots"][0]])
    chances = networks.chances(tables)[:, legal].T
    after = []
    for action, chance in zip(legal, chances, strict=True):
        copies = take(tables, np.arange(len(tables)))
        declare_all(compile_game(networks.rules), copies, np.full(len(copies), action))
        after.append(_walk(networks, copies, reach if own else reach * chance, hero))
    outcomes = np.array(after)  # [action, way of playing, table]
    played = np.repeat(chances[:, None], 3, axis=1)
    if own:
        played[:, TRAINED] = _trained_reply(networks, tables, legal, chances)
        played[:, EXACT] = _best_reply(_knowledge(tables), reach * outcomes[:, EXACT])
    money[:, live] = (played * outcomes).sum(axis=0)
    return money


def _trained_reply(networks: Networks, tables: Array, legal: Ints, usual: Floats) -> Floats:
    """[action, table], as it is scored."""
    tables["hero"] = tables["seat"]
    values = networks.values(tables)[:, legal].T / tables["pots"].sum(axis=1)
    kept = usual * (values >= values.max(axis=0) - MARGIN)
    return np.asarray(kept + np.eye(len(legal))[:, values.argmax(axis=0)] * (1 - kept.sum(axis=0)))


def _best_reply(knowledge: Ints, outcomes: Floats) -> Floats:
    """[action, table]: the best action over all the tables that look the same to the player."""
    best = np.argmax([np.bincount(knowledge, each) for each in outcomes], axis=0)
    return np.eye(len(outcomes))[:, best[knowledge]]


def _knowledge(tables: Array) -> Ints:
    """Numbers what the player knows, among tables that have had the same declarations."""
    now, seat = tables["round"][0], tables["seat"][0]
    declared = tables["declared"][0, :now]
    seen = (declared == declared[:, [seat]]) & (declared > 0)
    facts = np.hstack(
        [
            tables["patterns"][:, : now + 1, seat],
            tables["patterns"][:, :now][:, seen],
            tables["tells"][:, :now].reshape(len(tables), -1),
        ]
    )
    numbers = np.zeros(len(tables), np.int64)
    for fact in facts.T:
        numbers = np.unique(numbers * (int(fact.max()) + 1) + fact, return_inverse=True)[1]
    return numbers
