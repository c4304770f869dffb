"""What one player was seen to do, and what each different sighting tells."""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from solver.reading.baseline import Baseline, Situations

MOST_BANDS = 200  # a game with more hands than this has neighbours taken together


class Sightings(NamedTuple):
    """Whole numbers, one for each declaration."""

    situation: Ints
    went_in: Ints
    seen: Ints  # whether the cards were
    hand: Ints  # if they were not, the best that they can have been


class Clues(NamedTuple):
    """Different sightings. A hand lay between `top` and `bottom`, as shares from the best down."""

    times: Ints
    went_in: Bools
    top: Floats
    bottom: Floats
    good_chance: Floats  # that good play goes in there with such a hand
    looser: Floats  # than usual, that good play is there
    doublings: Floats  # of the usual pot


def clues_in(sightings: Sightings, situations: Situations, baseline: Baseline) -> Clues:
    """A pot that was free tells nothing of the hand that took it."""
    ladder, chances = baseline.ladder, baseline.hands.chances
    shape = len(situations.pot), 2, 2, len(chances)
    codes = np.ravel_multi_index(sightings, shape)[~situations.free[sightings.situation]]
    different, times = np.unique(codes, return_counts=True)
    situation, went_in, seen, hand = np.unravel_index(different, shape)

    shares, rung = ladder.shares(chances), ladder.rungs[hand]
    top, bottom = shares[rung + 1], np.where(seen, shares[rung], 1)
    if len(chances) > MOST_BANDS:
        top = np.floor(top * MOST_BANDS).clip(0, MOST_BANDS - 1) / MOST_BANDS
        bottom = np.ceil(bottom * MOST_BANDS).clip(1, MOST_BANDS) / MOST_BANDS
    good_chance, best_first = np.zeros(len(times)), np.argsort(-ladder.rungs)
    for place in np.unique(situation):
        here, played = situation == place, np.nan_to_num(situations.good_play[place]) * chances
        played_above = np.r_[0, played[best_first].cumsum()]
        above, through = np.interp([top[here], bottom[here]], shares[::-1], played_above)
        good_chance[here] = ((through - above) / (bottom - top)[here]).clip(0, 1)
    looser, doublings = baseline.looser(situations), baseline.doublings(situations.pot)
    return Clues(
        times, went_in > 0, top, bottom, good_chance, looser[situation], doublings[situation]
    )
