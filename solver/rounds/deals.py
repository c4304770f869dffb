"""Shuffled deals, with every hand ranked and graded ahead of play."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Floats, Ints
from games.rounds import RoundsRules
from games.rounds.ranking import Way, card_bits, strength

Array = NDArray[Any]  # of small integers, in whichever type is quickest

WAYS: tuple[Way, ...] = ("high", "low")
GRADES = 64
GRADING_DEALS = 100_000


class Deals(NamedTuple):
    strengths: Array  # [round, way, seat, deal]
    grades: Array  # the same, as steps from 0 to GRADES - 1
    luck: Floats  # [round, seat, deal]: uniform numbers that settle mixed play


def shuffle(rules: RoundsRules, edges: Ints, count: int, rng: np.random.Generator) -> Deals:
    luck = rng.random((len(rules.rounds), rules.seats, count))
    return rank_deals(edges, deal_holdings(rules, rules.seats, count, rng), luck)


def deal_holdings(rules: RoundsRules, seats: int, count: int, rng: np.random.Generator) -> Ints:
    """[round, seat, deal] -> the cards held by then."""
    decks = rng.permuted(np.tile(card_bits(rules.deck), (count, 1)), axis=1)
    sizes = [each.cards for each in rules.schedule]
    cards = np.ascontiguousarray(decks[:, : seats * sizes[-1]].T).reshape(-1, seats, count)
    return np.array([cards[:size].sum(axis=0) for size in sizes])


def rank_deals(edges: Ints, holdings: Ints, luck: Floats) -> Deals:
    strengths = np.array([[strength(held, way) for way in WAYS] for held in holdings], np.int32)
    grades = np.array([grade(*each) for each in zip(edges, strengths, strict=True)])
    return Deals(strengths, grades, luck)


def grade(edges: Ints, strengths: Array) -> Array:
    """One round's strengths as grades. All three arrays lead with the way."""
    pairs = zip(edges, strengths, strict=True)
    return np.array([np.searchsorted(*pair, side="right") for pair in pairs], np.uint8)


def grade_edges(rules: RoundsRules) -> Ints:
    """[round, way, grade] -> the weakest hand of the next grade. Good hands are graded finest."""
    holdings = deal_holdings(rules, 1, GRADING_DEALS, np.random.default_rng(0))[:, 0]
    ranked = np.sort(np.stack([strength(holdings, way) for way in WAYS], axis=1))
    shares = (np.arange(1, GRADES) / GRADES) ** 0.6
    return np.asarray(ranked[..., (shares * GRADING_DEALS).astype(int)])


def pot_ways(rules: RoundsRules, round_: int) -> list[int]:
    """Each pot's place in `WAYS`."""
    return [WAYS.index(way) for way in rules.schedule[round_].ways]
