"""The true game, played at many tables at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from games.rounds.settlement import antes, settle
from solver.rounds.deals import WAYS, Array, Deals, pot_ways
from solver.rounds.sight import Sight, shown_clues, stance, tells

NOBODY = -1
USUAL_GROWTH = 16  # games seldom reach a pot of more antes than this
ODD_STARTS = 0.1  # the share of training games that start at some other pot and score
MAX_DEALS = 100  # a longer game is cut short, and shares its pot

# (a seat's sight, its luck, where it is the hero) -> its action at each table
Policy = Callable[[Sight, Floats, Bools], Array]


class Tables(NamedTuple):
    """The last axis of each array runs over the tables."""

    number: Ints  # the caller's, to find the table again
    deal: Ints  # place in the deals being played
    hero: Ints  # the seat being studied, or NOBODY
    pots: Floats  # [pot]
    legs: Array  # [seat]
    cash: Floats  # [seat]: won in this deal
    tells: Array  # [seat]
    shown: Array  # [seat, way, other seat] -> clue from their last showdown, or zero

    def at(self, tables: Array) -> "Tables":
        return Tables._make(array.take(tables, axis=-1) for array in self)

    @property
    def live(self) -> Ints:
        return np.flatnonzero(self.pots.any(axis=0))


def sit_down(pots: Floats, legs: Array, hero: Ints) -> Tables:
    """Tables about to be dealt, each from its own deal."""
    seats, count = legs.shape
    return Tables(
        number=np.arange(count),
        deal=np.arange(count),
        hero=hero,
        pots=pots,
        legs=legs.astype(np.int8),
        cash=np.zeros((seats, count)),
        tells=np.zeros((seats, count), np.uint8),
        shown=np.zeros((seats, len(WAYS), seats, count), np.uint8),
    )


def first_deal(rules: RoundsRules, pot: float, score: Sequence[int], hero: Ints) -> Tables:
    pots = np.full((rules.pots, len(hero)), pot / rules.pots)
    legs = np.outer(score or [0] * rules.seats, np.ones_like(hero))
    return sit_down(pots, legs, hero)


def new_games(rules: RoundsRules, pot: float, hero: Ints) -> Tables:
    """Games to train on. A few start elsewhere, so that any pot and score can be asked about."""
    tables, rng = first_deal(rules, pot, (), hero), np.random.default_rng(0)
    odd = int(ODD_STARTS * len(hero))
    tables.pots[:, :odd] *= USUAL_GROWTH ** rng.random(odd)
    tables.legs[:, :odd] = rng.integers(
        rules.legs_to_win if rules.legs else 1, size=(rules.seats, odd)
    )
    return tables


def next_deal(tables: Tables) -> Tables:
    """The deal moves on, so each player's seat drops by one."""
    hero = np.where(tables.hero == NOBODY, NOBODY, (tables.hero - 1) % len(tables.legs))
    return sit_down(tables.pots, np.roll(tables.legs, -1, axis=0), hero)


def join(parts: Sequence[Tables]) -> Tables:
    return Tables(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


def play_round(
    rules: RoundsRules, deals: Deals, round_: int, tables: Tables, policy: Policy
) -> Tables:
    """Declare, show, settle and ante."""
    strengths, grades, luck = (array[round_] for array in deals)
    grades, luck = grades.take(tables.deal, axis=-1), luck.take(tables.deal, axis=-1)
    declared, stances = np.zeros(luck.shape, np.int8), np.zeros(luck.shape, np.int32)
    for seat in range(rules.seats):
        stances[seat] = stance(rules, round_, declared[:seat], tables.pots, tables.legs)
        public = declared[:seat], stances[: seat + 1], tables.pots, tables.legs
        clues = np.maximum(tables.shown[seat], tables.tells)
        sight = Sight(round_, seat, *public, grades[:, seat], clues, tables.tells[seat])
        declared[seat] = policy(sight, luck[seat], tables.hero == seat)

    strengths = strengths[pot_ways(rules, round_)].take(tables.deal, axis=-1)
    result = settle(rules, tables.pots, declared, strengths, tables.legs)
    ante = antes(rules, result.pots, round_)
    met = (declared[:, None] == declared) & (declared > 0)  # [seat, other seat]
    alone = met.sum(axis=0, dtype=np.int8) == 1
    shown = tables.shown
    if round_ + 1 < len(rules.rounds):
        shown = np.maximum(shown, (met & ~alone)[:, None] * shown_clues(round_, grades))
    return tables._replace(
        pots=result.pots + rules.seats * ante,
        legs=result.legs,
        cash=tables.cash + result.cash - ante.sum(axis=0),
        tells=tells(declared, result.cash > 0),
        shown=shown,
    )


def play_games(
    rules: RoundsRules, tables: Tables, policy: Policy, deal: Callable[[int], Deals]
) -> tuple[Floats, Floats]:
    """Play to the end. Tables that share their first deal share every later one.

    Gives the money won, by first seat and table, and each table's pots summed over its deals.
    """
    won, stakes = np.zeros_like(tables.cash), np.zeros(len(tables.number))
    for played in range(MAX_DEALS):
        games, places = np.unique(tables.deal, return_inverse=True)
        deals, tables = deal(len(games)), tables._replace(deal=places)
        stakes[tables.number] += tables.pots.sum(axis=0)
        for round_ in range(len(rules.rounds)):
            tables = play_round(rules, deals, round_, tables, policy)
            won[:, tables.number] += np.roll(tables.cash, played, axis=0)
            tables = tables._replace(cash=np.zeros_like(tables.cash)).at(tables.live)
            if not len(tables.number):
                return won, stakes
        tables = next_deal(tables)._replace(number=tables.number, deal=tables.deal)
    won[:, tables.number] += tables.pots.sum(axis=0) / rules.seats
    return won, stakes
