"""Which decisions the strategy tells apart. Each such class is a cell.

For each pot, a hand's bucket is its chance of being best, given the clues about the players
still in the way. So one bucket holds a fair hand against strangers and a fine one against a
hand that was shown to be good.
"""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from games.rounds import RoundsRules
from solver.rounds.format_1.beliefs import STANDINGS, Beliefs
from solver.rounds.format_1.sight import (
    GRADES,
    TAKEN,
    TELLS,
    Feature,
    Sight,
    combine,
    pot_ways,
    stance_shape,
)
from solver.rounds.kernels import Array

BUCKETS = 40  # for each pot
SCORED_SEATS = 4  # late seats matter most, since they win the rounds that nobody wants
ROUGH = 8  # rough grades
SURPRISES = {1: 6, 2: 12}  # by the number of pots


class Side(NamedTuple):
    """How a player stands towards one pot."""

    size: Feature
    declarers: Feature
    standing: Feature
    image: Feature  # the player's own tell, or roughly what it last showed
    grade: Feature  # roughly
    surprise: Feature
    bucket: Feature


class Cell(NamedTuple):
    round: Feature
    seat: Feature
    race: Feature
    score: Feature  # the legs of the last few seats
    sides: tuple[Side, ...]

    @property
    def legal(self) -> Bools:
        """[action, cell]"""
        open_pots = [side.size.values != TAKEN for side in self.sides]
        return np.array([np.ones_like(open_pots[0]), *open_pots])


class Buckets:
    """Numbers the cells: by stance, then the score, then the hand for each pot."""

    def __init__(self, rules: RoundsRules) -> None:
        self.rules = rules
        self.scores = rules.legs_to_win ** min(rules.seats, SCORED_SEATS) if rules.legs else 1
        self.surprises = SURPRISES[rules.pots]
        self.hand_shape = STANDINGS, TELLS + ROUGH, ROUGH, self.surprises, BUCKETS
        self.shape = (*stance_shape(rules), self.scores, *self.hand_shape * rules.pots)

    def __len__(self) -> int:
        return math.prod(self.shape)

    def find(self, beliefs: Beliefs, sight: Sight) -> Array:
        """The player's cell at each table."""
        score = combine(*(Feature(n, self.rules.legs_to_win) for n in sight.legs[-SCORED_SEATS:]))
        cells = (sight.stances[-1] * self.scores + score.values).astype(np.int64)
        for pot, way in enumerate(pot_ways(self.rules, sight.round)):
            parts = (
                beliefs.standing(sight, pot, way),
                rough_clue(sight.clues[way, sight.seat], ROUGH).values,
                sight.grades[way] // (GRADES // ROUGH),
                beliefs.surprise(sight, pot, way, self.surprises).values,
                bucket(beliefs.winning_chance(sight, pot, way), BUCKETS).values,
            )
            hand = combine(*map(Feature, parts, self.hand_shape))
            cells = cells * hand.size + hand.values * (sight.pots[pot] > 0)
        return np.asarray(cells)

    def features(self, cells: Array) -> Cell:
        digits = []
        for size in self.shape[::-1]:  # several times quicker than np.unravel_index
            higher = cells // size
            digits.append(Feature((cells - higher * size).astype(np.int32), size))
            cells = higher
        read = reversed(digits)
        round_, seat, race = islice(read, 3)
        pots = [tuple(islice(read, 2)) for _ in range(self.rules.pots)]
        score = next(read)
        sides = (Side(*pot, *islice(read, len(self.hand_shape))) for pot in pots)
        return Cell(round_, seat, race, score, tuple(sides))


def rough_clue(clues: Array, grades: int) -> Feature:
    """The tell, or the hand that was shown, in fewer grades and whatever its round."""
    shown = TELLS + (clues - TELLS) % GRADES // (GRADES // grades)
    return Feature(np.where(clues < TELLS, clues, shown), TELLS + grades)


def bucket(chance: Floats, count: int) -> Feature:
    """Poor chances are cut finest, since the pot's odds often justify a long shot."""
    return Feature(np.minimum(np.sqrt(chance) * count, count - 1).astype(np.int8), count)


def value_keys(cell: Cell) -> dict[str, Feature]:
    """A cell's entry in each table of values. Its value is their sum."""
    turn, sides = combine(cell.round, cell.seat), cell.sides
    sizes, counts, standings = (combine(*each) for each in islice(zip(*sides, strict=True), 3))
    table = combine(turn, sizes, counts)
    quarter = sides[0].bucket.size // 4
    quarters = combine(*(side.bucket.coarse(quarter) for side in sides))
    one_taken = Feature(np.sum(~cell.legal, axis=0), len(sides))
    keys = {}
    for pot, side in enumerate(sides):
        keys[f"hand {pot}"] = combine(turn, sizes, side.declarers, side.bucket)
    if cell.race.size > 1:
        keys["race"] = combine(cell.seat, counts, cell.race, sides[0].bucket.coarse(quarter // 2))
        keys["score"] = combine(turn, counts, cell.score, sides[0].bucket.coarse(quarter // 2))
    for pot, side in enumerate(sides):
        spot, rough = combine(turn, side.declarers, one_taken), side.bucket.coarse(quarter // 2)
        keys[f"surprise {pot}"] = combine(spot, side.standing, side.surprise, rough)
        keys[f"clues {pot}"] = combine(table, side.standing, side.bucket.coarse(3))
        keys[f"table {pot}"] = combine(table, cell.race, side.bucket.coarse(3, shift=1))
        keys[f"grade {pot}"] = combine(spot, side.standing, side.grade, rough)
        keys[f"image {pot}"] = combine(spot, side.image, rough)
    keys["standings"] = combine(turn, counts, cell.race, standings, quarters)
    keys["whole"] = combine(table, cell.race, quarters)
    return keys
