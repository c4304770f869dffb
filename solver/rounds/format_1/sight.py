"""What a player knows when it declares.

What everyone knows of a turn is one number, its stance: the round, the seat, the race for legs,
and each pot's size and declarers.

What a player knows of another's hand is one small number too, a clue. If the two have met at a
showdown in this deal, it is the round and the grade of the cards last shown. Otherwise it is a
tell: what the whole table saw that player do in the last round.
"""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.ranking import Ranker, Way
from games.rounds import RoundsRules
from solver.rounds.kernels import Array

WAYS: tuple[Way, ...] = ("high", "low")
GRADES = 64
TELLS = 8  # no clue, out, and for each pot: lost or tied, was paid, was alone
MOST_COUNTED = 2  # more declarers than this count as this many
TAKEN, FRESH, GROWN = range(3)
GROWN_ANTES = 2.5  # a pot is grown if the deal began with more antes a seat than this in it


class Feature(NamedTuple):
    values: Array  # from 0 to size - 1
    size: int

    def coarse(self, step: int, shift: int = 0) -> "Feature":
        return Feature((self.values + shift) // step, (self.size - 1 + shift) // step + 1)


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


def sight_of(rules: RoundsRules, edges: Ints, tables: Array) -> Sight:
    """Of tables at the same turn. `edges` is [round, way, grade] -> the next grade's weakest."""
    now, seat = int(tables["round"][0]), int(tables["seat"][0])
    before, legs = tables["declared"][:, now, :seat].T, tables["legs"][:, : rules.seats].T
    pots, met = tables["pots"][:, : rules.pots].T, tables["met"][:, seat, : rules.seats].T
    tells = (tables["tells"][:, now - 1, : rules.seats].T + 1) * (now > 0)
    clues = np.array([tells] * len(WAYS))
    for then in range(now):
        seats, places = np.nonzero(met == then + 1)
        shown = _grades(edges[then], tables["holdings"][places, then, seats])
        clues[:, seats, places] = TELLS + then * GRADES + shown
    stances = np.array([_stance(rules, now, before[:s], pots, legs) for s in range(seat + 1)])
    grades = _grades(edges[now], tables["holdings"][:, now, seat])
    return Sight(now, seat, before, stances, pots, legs, grades, clues, tells[seat])


def combine(*features: Feature) -> Feature:
    """One feature that tells apart all that these do."""
    first, *rest = features
    values, size = first.values.astype(np.int32, copy=False), first.size
    for feature in rest:
        values, size = values * feature.size + feature.values, size * feature.size
    return Feature(values, size)


def pot_ways(rules: RoundsRules, round_: int) -> list[int]:
    """Each pot's place in `WAYS`."""
    return [WAYS.index(way) for way in rules.schedule[round_].ways]


def stance_shape(rules: RoundsRules) -> tuple[int, ...]:
    """[round, seat, race, and for each pot: size, declarers]"""
    races = rules.legs_to_win**3 if rules.legs else 1
    return len(rules.rounds), rules.seats, races, *(GROWN + 1, MOST_COUNTED + 1) * rules.pots


def _stance(rules: RoundsRules, round_: int, before: Array, pots: Floats, legs: Array) -> Array:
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


def _grades(edges: Ints, holdings: Ints) -> Array:
    """[way, hand]"""
    strengths = (Ranker(way).strength(np.ascontiguousarray(holdings)) for way in WAYS)
    return np.array(
        [np.searchsorted(*pair, "right") for pair in zip(edges, strengths, strict=True)], np.uint8
    )


def _race(rules: RoundsRules, before: Array, legs: Array) -> Array:
    """The player's legs, the most that a rival has, and the most that anyone else has."""
    if not rules.legs:
        return np.array(0)
    near = rivals(before, 1, rules.seats)
    far = ~near
    far[len(before)] = False
    counts = legs[len(before)], (legs * near).max(axis=0), (legs * far).max(axis=0)
    return combine(*(Feature(count, rules.legs_to_win) for count in counts)).values
