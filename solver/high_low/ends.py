"""A high-low range told by its two ends, and the hands between them that go in too."""

from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands, strengths
from solver.ranges import rough_range


class Ends(NamedTuple):
    """A range, whole. An end is None if not even the best hand that way always goes in."""

    high: str | None  # this hand and every better high hand go in
    low: str | None  # this hand and every better low hand go in
    also: str  # the rest, as range text; empty if there are none


def ends(rules: DropRules, go_in: Floats) -> Ends:
    dealt, rest, weakest = hands(rules), go_in.copy(), []
    for levels in strengths(rules):
        best_first = np.argsort(levels, kind="stable")[::-1]
        run = best_first[np.logical_and.accumulate(go_in[best_first] == 1)]
        weakest.append(dealt.names[run[-1]] if len(run) else None)
        rest[run] = 0
    return Ends(weakest[0], weakest[1], rough_range(rest, dealt) if rest.any() else "")
