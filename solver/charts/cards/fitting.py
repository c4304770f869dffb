"""From the full strategy to whole thresholds, and what that costs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from games.arrays import Floats
from solver.charts.cards.ladders import Ladder, passing

MAX_COST = 0.0015  # of the pot, to any seat: a card draws more distinctions until it is within this
ABOUT_THE_SAME = 2e-4  # of the pot, each time that a cell comes up
SLIP = 1e-12  # gives a say to spots that good play never reaches, where a cell has no other

Facts = TypeVar("Facts")


class Label(NamedTuple):
    """A panel's, row's or column's name, and where it comes among the others."""

    order: tuple[float, ...]
    text: str


class Place(NamedTuple):
    panel: Label
    row: Label
    column: Label


Layout = Callable[[Facts], Place]  # which cell a player looks at, given what it knows


@dataclass(frozen=True, eq=False)
class Case(Generic[Facts]):
    """One decision under the full strategy. Arrays are by hand."""

    facts: Facts
    payer: Any  # the seat, at its pot and score, that a mistake here costs
    held: Floats  # the chance of being here with the hand
    go_in: Floats
    gain: Floats  # of going in over folding, as a share of the pot

    def cost(self, play: Floats) -> float:
        return float(self.held * (self.go_in - play) @ self.gain)


@dataclass(frozen=True, eq=False)
class Fit(Generic[Facts]):
    layout: Layout[Facts]
    ladders: Sequence[Ladder]
    thresholds: Mapping[Place, tuple[int, ...]]  # one on each ladder

    def play(self, facts: Facts) -> Floats:
        """By hand: 1 to go in, or 0."""
        return passing(self.ladders, self.thresholds[self.layout(facts)]).astype(float)

    def text(self, place: Place) -> str:
        rungs = self.thresholds[place]
        names = [ladder.name(rung) for ladder, rung in zip(self.ladders, rungs, strict=True)]
        if passing(self.ladders, rungs).all():
            return "any"
        return "never" if set(names) == {"never"} else " / ".join(names)

    def costs(self, cases: Iterable[Case[Facts]]) -> dict[Any, float]:
        """By payer: what it gives up in one hand, while all others play the full strategy."""
        costs: dict[Any, float] = defaultdict(float)
        for case in cases:
            costs[case.payer] += case.cost(self.play(case.facts))
        return {payer: max(cost, 0.0) for payer, cost in costs.items()}

    @property
    def lines(self) -> int:
        """In a terminal: each panel's rows, its title, its headings and a gap."""
        panels = {place.panel for place in self.thresholds}
        return len({place[:2] for place in self.thresholds}) + 3 * len(panels)


def simplest_fit(
    layouts: Iterable[Layout[Facts]],
    ladders: Sequence[Ladder],
    cases: Sequence[Case[Facts]],
    max_lines: int,
) -> Fit[Facts]:
    """The first layout that is within `MAX_COST`, or else about the cheapest that has room."""
    tried: dict[Fit[Facts], float] = {}
    for slack, layout in product((ABOUT_THE_SAME, SLIP), layouts):
        found = fit(layout, ladders, cases, slack)
        if tried and found.lines > max_lines:
            continue
        tried[found] = max(found.costs(cases).values())
        if tried[found] <= MAX_COST:
            return found
    return next(f for f, cost in tried.items() if cost <= min(tried.values()) + ABOUT_THE_SAME)


def fit(
    layout: Layout[Facts], ladders: Sequence[Ladder], cases: Iterable[Case[Facts]], slack: float
) -> Fit[Facts]:
    cells: dict[Place, Floats] = {}
    for case in cases:
        held = case.held + SLIP * (case.gain != 0)
        place = layout(case.facts)
        cells[place] = cells.get(place, 0) + held * [np.ones_like(held), case.go_in, case.gain]
    thresholds = {place: best_thresholds(ladders, cells[place], slack) for place in sorted(cells)}
    return Fit(layout, ladders, thresholds)


def best_thresholds(
    ladders: Sequence[Ladder], totals: Floats, slack: float = ABOUT_THE_SAME
) -> tuple[int, ...]:
    """`totals` is [3, hand]: its chance, and that times `go_in`, and that times `gain`.

    Hands that call a bluff gain next to nothing by it, so many thresholds earn about the same.
    Of those, the one that goes in as often as the full strategy is the hardest to play against.
    """
    held, went_in, gained = totals
    earns = _totals_in(ladders, gained)
    too_often = _totals_in(ladders, held) - went_in.sum()
    unlike = _totals_in(ladders, held - 2 * went_in)
    mismatch = abs(too_often) + unlike / 2
    mismatch[earns < earns.max() - slack * held.sum()] = np.inf
    best = np.argwhere(mismatch <= mismatch.min() + SLIP * held.sum())
    return tuple(best[-1].tolist())  # the tightest of equals names a hand that can be held


def _totals_in(ladders: Sequence[Ladder], by_hand: Floats) -> Floats:
    """[threshold on each ladder]: the sum over the hands that go in."""
    folded = np.zeros([len(ladder.names) + 1 for ladder in ladders])
    np.add.at(folded, tuple(ladder.rungs + 1 for ladder in ladders), by_hand)
    for axis in range(folded.ndim):
        folded = folded.cumsum(axis=axis)
    return np.asarray(by_hand.sum() - folded)
