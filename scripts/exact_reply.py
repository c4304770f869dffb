"""The exact best reply to a strategy of rounds, in a game so small that every deal is counted.

It departs from the strategy in the first deal only, and the outlook values what follows. It knows
all that a player does: its own cards, all that it was shown, and every tell.
"""

from itertools import combinations_with_replacement, pairwise
from math import factorial, prod

import numpy as np

from games.arrays import Floats, Ints
from games.errors import InputError
from games.ranking import FULL_HAND
from games.rounds import RoundsRules
from solver.rounds.best_response import Response
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.solutions import share_of_pots
from solver.rounds.strategy import Networks
from solver.rounds.tables import deal_all, declare_all, draw_all, new_tables, seeds, take

MAX_DEALS = 300_000
STRATEGY, EXACT = range(2)


def exact_gain(strategy: Networks) -> float:
    """As a share of the pot, for a player who takes every seat in turn."""
    rules = strategy.rules
    if rules.together or rules.schedule[-1].cards >= FULL_HAND:
        raise InputError("an exact reply needs declaring in turn, and hands too short for a flush")
    tables, chances = _deals(rules)
    worth = sum(_walk(strategy, tables, chances, seat) @ chances for seat in range(rules.seats))
    return float(np.diff(worth)[0] / rules.seats / rules.first_pot)


def sampled_gains(strategy: Networks, deals: int) -> list[tuple[float, float, float]]:
    """The solver's two bounds on `exact_gain`, each between the ends of its 95% interval."""
    rules, found = strategy.rules, []
    for seat in range(rules.seats):
        tables = new_tables(rules, seeds(deals // rules.seats, seat))
        deal_all(compile_game(rules), tables)
        response = Response(strategy, seat, np.random.default_rng(seat))
        found.append(response.gains(tables, np.zeros(len(tables))))
    return [share_of_pots(each, rules.first_pot) for each in np.hstack(found)]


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
    money, live = np.zeros((2, len(tables))), tables["dealt"]
    money[:, ~live] = networks.finish(take(tables, ~live), hero)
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
    played = np.repeat(chances[:, None], 2, axis=1)
    if own:
        played[:, EXACT] = _best_reply(_knowledge(tables), reach * outcomes[:, EXACT])
    money[:, live] = (played * outcomes).sum(axis=0)
    return money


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
