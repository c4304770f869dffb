"""What a player knows when it declares.

What everyone knows of a turn is one number, its stance: the round, the seat, the race for legs,
and each pot's size and declarers.

What a player knows of another's hand is one small number too, a clue. If the two have met at a
showdown in this deal, it is the round and the grade of the cards last shown. Otherwise it is a
tell: what the whole table saw that player do in the last round.
"""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from games.rounds import RoundsRules
from solver.rounds.deals import GRADES, Array
from solver.rounds.estimates import Feature, combine

NO_CLUE = 0
TELLS = 8  # no clue, out, and for each pot: lost or tied, was paid, was alone
MOST_COUNTED = 2  # more declarers than this count as this many
TAKEN, FRESH, GROWN = range(3)
GROWN_ANTES = 2.5  # a pot is grown if the deal began with more antes a seat than this in it


class Sight(NamedTuple):
    """One seat's turn at many tables. The last axis of each array runs over them."""

    round: int
    seat: int
    before: Array  # [earlier seat] -> action
    stances: Array  # [earlier seat, or this one]
    pots: Floats  # [pot]
    legs: Array  # [seat]
    grades: Array  # [way]: of the player's own hand
    clues: Array  # [way, seat]; the player's own is what it last gave away
    tell: Array  # the player's own

    def at(self, tables: Array) -> "Sight":
        return Sight(self.round, self.seat, *(a.take(tables, axis=-1) for a in self[2:]))


def stance_shape(rules: RoundsRules) -> tuple[int, ...]:
    """[round, seat, race, and for each pot: size, declarers]"""
    races = rules.legs_to_win**3 if rules.legs else 1
    return len(rules.rounds), rules.seats, races, *(GROWN + 1, MOST_COUNTED + 1) * rules.pots


def stance(rules: RoundsRules, round_: int, before: Array, pots: Floats, legs: Array) -> Array:
    """The stance of the seat that declares after `before`."""
    parts = [np.array(round_), np.array(len(before)), _race(rules, before, legs)]
    for action, pot in enumerate(pots, start=1):
        grown = pot > (GROWN_ANTES + round_) * rules.ante * rules.seats
        declarers = (before == action).sum(axis=0, dtype=np.int8)
        parts += [(pot > 0).view(np.int8) + grown, np.minimum(declarers, MOST_COUNTED)]
    return combine(*map(Feature, parts, stance_shape(rules))).values


def rivals(before: Array, action: int, seats: int) -> Bools:
    """[seat]: those who have declared for a pot, or if nobody has, those yet to declare.

    A dealer with nobody to beat looks to the next round, where everyone is a rival.
    """
    seat, declarers = len(before), before == action
    found = np.zeros((seats, before.shape[1]), bool)
    found[:seat] = declarers
    found[slice(seat + 1, None) if seat + 1 < seats else slice(seat)] |= ~declarers.any(axis=0)
    return found


def tells(declared: Array, paid: Bools) -> Array:
    """By seat, from a round's declarations and who was paid in it."""
    alone = (declared[:, None] == declared).sum(axis=0, dtype=np.int8) == 1
    outcome = 3 * declared - 1 + (paid | alone) + alone
    return np.where(declared > 0, outcome, 1).astype(np.uint8)


def shown_clues(round_: int, grades: Array) -> Array:
    """A later round's clue is always the greater, and any is greater than a tell."""
    return grades + np.uint8(TELLS + round_ * GRADES)


def _race(rules: RoundsRules, before: Array, legs: Array) -> Array:
    """The player's legs, the most that a rival has, and the most that anyone else has."""
    if not rules.legs:
        return np.array(0)
    near = rivals(before, 1, rules.seats)
    far = ~near
    far[len(before)] = False
    counts = legs[len(before)], (legs * near).max(axis=0), (legs * far).max(axis=0)
    return combine(*(Feature(count, rules.legs_to_win) for count in counts)).values
