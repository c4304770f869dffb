"""Hundreds or thousands of hands as a short list: fine where play turns, and coarse elsewhere."""

from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from solver.charts.cards.ladders import drop_ladders
from solver.results.solution import Spot

WIDEST = 0.05  # of all deals: a band ends once it holds this many
NEAR = 2  # rungs on each side of a turn that get a band each


class Band(NamedTuple):
    """Neighbouring hands. Figures are means over them, by how often each is dealt."""

    weakest: str  # in poker's words
    dealt: float  # the share of all hands that are in this band or a better one
    go_in: float
    gain: float


def bands(rules: DropRules, spot: Spot) -> list[Band]:
    """From the strongest down."""
    ladder, chances = drop_ladders(rules)[0], hands(rules).chances

    def by_rung(figures: Floats) -> Floats:
        return np.bincount(ladder.rungs, chances * figures)[::-1].astype(float)

    dealt, gained = by_rung(np.ones_like(chances)), by_rung(np.nan_to_num(spot.gain))
    went_in, folded = by_rung(spot.go_in), by_rung(1 - spot.go_in)
    play = np.sign(went_in) - np.sign(folded)
    turns = np.flatnonzero(np.diff(play))
    # Only the first turn is the threshold; bluffs may make many more.
    ends = {*turns, *(turn + step for turn in turns[:1] for step in range(-NEAR, NEAR + 1))}
    found, start = [], 0
    for rung, name in enumerate(ladder.names[::-1]):
        run = slice(start, rung + 1)
        share = dealt[run].sum()
        if rung in ends or share >= WIDEST or rung == len(dealt) - 1:
            often = went_in[run].sum() / (went_in[run].sum() + folded[run].sum())
            found.append(Band(name, dealt[: rung + 1].sum(), often, gained[run].sum() / share))
            start = rung + 1
    return found
