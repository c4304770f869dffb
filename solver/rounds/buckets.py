"""The abstraction: which decisions the strategy tells apart. Each such class is a cell.

For each pot, a hand's bucket is its chance of being best, given the clues about the players
still in the way. So one bucket holds a fair hand against strangers and a fine one against a
hand that was shown to be good.
"""

import math
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from games.rounds import RoundsRules
from solver.rounds.beliefs import Beliefs
from solver.rounds.deals import Array, pot_ways
from solver.rounds.estimates import Feature, Keys, combine
from solver.rounds.sight import TAKEN, Sight, has_seen_a_rival, stance_shape

BUCKETS = {1: 32, 2: 16}  # for each pot, by the number of pots


class Side(NamedTuple):
    """How a player stands towards one pot."""

    size: Feature
    declarers: Feature
    seen: Feature  # whether a rival has shown the player its cards
    bucket: Feature


class Cell(NamedTuple):
    round: Feature
    seat: Feature
    race: Feature
    sides: tuple[Side, ...]


class Buckets:
    """Numbers the cells that play can reach. A cell is a stance, and a hand for each pot."""

    def __init__(self, rules: RoundsRules) -> None:
        self.rules = rules
        self.count = BUCKETS[rules.pots]
        self.shape = stance_shape(rules) + (2, self.count) * rules.pots
        grid = self._cell(*np.indices(self.shape, np.int8, sparse=True))
        possible = np.broadcast_to(_possible(grid), self.shape).ravel()
        self._numbers = np.cumsum(possible, dtype=np.int32) - 1
        self._features = np.array(np.unravel_index(np.flatnonzero(possible), self.shape), np.int8)
        sides = self.features(np.arange(len(self))).sides
        self.legal = np.array([np.ones(len(self), bool), *(s.size.values != TAKEN for s in sides)])

    def __len__(self) -> int:
        return int(self._features.shape[1])

    def find(self, beliefs: Beliefs, sight: Sight) -> Array:
        """The number of the player's cell at each table."""
        parts = [Feature(sight.stances[-1], math.prod(stance_shape(self.rules)))]
        for pot, way in enumerate(pot_ways(self.rules, sight.round)):
            hand = bucket(beliefs.winning_chance(sight, pot, way), self.count).values
            both = has_seen_a_rival(sight, pot, way) * np.int8(self.count) + hand
            parts.append(Feature(both * (sight.pots[pot] > 0), 2 * self.count))
        return self._numbers.take(combine(*parts).values)

    def features(self, numbers: Array) -> Cell:
        return self._cell(*self._features.take(numbers, axis=1))

    def _cell(self, *values: Array) -> Cell:
        round_, seat, race, *rest = map(Feature, values, self.shape)
        pairs = list(zip(rest[::2], rest[1::2], strict=True))
        pots, hands = pairs[: self.rules.pots], pairs[self.rules.pots :]
        sides = (Side(*pot, *hand) for pot, hand in zip(pots, hands, strict=True))
        return Cell(round_, seat, race, tuple(sides))


def bucket(chance: Floats, count: int) -> Feature:
    """Poor chances are cut finest, since the pot's odds often justify a long shot."""
    return Feature(np.minimum(np.sqrt(chance) * count, count - 1).astype(np.int8), count)


def value_keys(cell: Cell) -> Keys:
    """The ways in which cells share their samples."""
    turn, sides = combine(cell.round, cell.seat), cell.sides
    sizes, counts, seen, _ = (combine(*each) for each in zip(*sides, strict=True))
    table = combine(turn, sizes, counts)
    whole = combine(table, cell.race, seen)
    quarter = sides[0].bucket.size // 4
    keys = {}
    for pot, side in enumerate(sides):
        keys[f"hand {pot}"] = combine(turn, sizes, side.declarers, side.bucket)
    if cell.race.size > 1:
        keys["race"] = combine(cell.seat, counts, cell.race, sides[0].bucket.coarse(quarter // 2))
    for pot, side in enumerate(sides):
        keys[f"clues {pot}"] = combine(table, side.seen, side.bucket.coarse(2))
        keys[f"table {pot}"] = combine(whole, side.bucket.coarse(quarter, shift=quarter // 2))
    keys["whole"] = combine(whole, *(side.bucket.coarse(quarter) for side in sides))
    return keys


def _possible(cell: Cell) -> Bools:
    first_round = cell.round.values == 0
    possible = sum(side.declarers.values for side in cell.sides) <= cell.seat.values
    for size, declarers, seen, hand in cell.sides:
        blank = (declarers.values == 0) & (seen.values == 0) & (hand.values == 0)
        possible = possible & ((size.values != TAKEN) | blank & ~first_round)
        possible = possible & ~(first_round & (seen.values > 0))
    return np.asarray(possible)
