"""What any play is worth to each seat for one hand, given what the next pot is worth.

A seat's play is `go_in[pot, spot, hand]`. In turn, seat s has 2^s spots: a spot's binary digits
are the earlier declarations, seat 0's first, with 1 for in. Together, each seat has one spot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from solver.progress import track
from solver.tree.deals import deals, exact_order, work_per_deck
from solver.tree.stakes import Stakes
from solver.tree.sweep import Sweep

_BATCH_WORK = 200_000  # keeps a batch of decks near the processor's cache


@dataclass(frozen=True, eq=False)
class Evaluation:
    values: tuple[Floats, ...]  # by seat, [action, pot, spot, hand]: dollars, times `reach`
    reach: tuple[Floats, ...]  # by seat, [pot, spot, hand]: the chance of that spot and hand
    next_chances: Floats  # [pot, outcome]: how often each of `Stakes.next_pots` is left

    def seat_values(self, go_in: Sequence[Floats]) -> Floats:
        """[pot, seat], in dollars."""
        plays = zip(self.values, go_in, strict=False)
        return np.transpose([(v[0] + play * (v[1] - v[0])).sum(axis=(1, 2)) for v, play in plays])

    def best_gains(self, go_in: Sequence[Floats]) -> Floats:
        """[pot, seat]: what each seat would gain by its best play for this hand."""
        best = np.transpose([values.max(axis=0).sum(axis=(1, 2)) for values in self.values])
        return np.asarray(np.maximum(best - self.seat_values(go_in), 0))


def spot_counts(rules: DropRules) -> list[int]:
    """By seat: how many spots it has."""
    return [2**seat if rules.declare == "in-turn" else 1 for seat in range(rules.seats)]


def evaluate(
    rules: DropRules,
    stakes: Stakes,
    go_in: Sequence[Floats],
    worth: Floats,
    order: int | None = None,
) -> Evaluation:
    """`worth[pot, seat, outcome]` is what each of `stakes.next_pots` is worth to each seat.

    Only as many seats are valued as `worth` has. Card removal is exact unless a lower `order` is
    given; see `deals` and `affordable_order`.
    """
    batch = max(_BATCH_WORK // (work_per_deck(rules) * len(worth)), 1)
    parts = deals(rules, exact_order(rules) if order is None else order).split(batch)
    shapes = [play.shape for play in go_in[: worth.shape[1]]]
    values = tuple(np.zeros((2, *shape)) for shape in shapes)
    reach = tuple(np.zeros(shape) for shape in shapes)
    next_chances = np.zeros_like(stakes.next_pots)
    for part in track(parts, "Counting deals"):
        sweep = Sweep(rules, part, stakes, worth)
        for seat, found in enumerate(islice(sweep.seats(go_in), len(shapes))):
            values[seat][...] += found.values
            reach[seat][...] += found.reach
        next_chances += sweep.next_chances(go_in)
    return Evaluation(values, reach, next_chances)
