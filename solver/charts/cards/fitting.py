"""From the full strategy to whole thresholds, and what that costs."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from solver.results.chart import Record
from solver.results.threshold import ABOUT_THE_SAME, SLIP, Ladder, Threshold, best_threshold

MAX_COST = 0.0015  # of the pot, to any seat: a card draws more distinctions until it is within this
MAX_LINES = 33  # of one table's panels: with its heading and notes, a card fits 45
SLACKS = ABOUT_THE_SAME, SLIP  # what a cell may give up to go in as often as the full strategy


class Label(NamedTuple):
    """A panel's, row's or column's name, and where it comes among the others."""

    order: tuple[float, ...] = ()
    text: str = ""

    def joined(self, other: "Label") -> "Label":
        return Label(self.order + other.order, ", ".join(filter(None, (self.text, other.text))))


class Place(NamedTuple):
    panel: Label
    row: Label
    column: Label


Layout = Callable[[Any], Place]  # which cell a player looks at, given a case's facts
Part = Literal["panel", "row"]


class Group(NamedTuple):
    """Hands with thresholds of their own, such as those that hold a wild card."""

    label: Label = Label()
    holds: Bools | bool = True  # by hand
    part: Part = "panel"  # whose name it adds to

    def narrowed(self, label: Label, holds: Bools) -> "Group":
        return Group(self.label.joined(label), holds & self.holds, self.part)

    def within(self, place: Place) -> Place:
        return place._replace(**{self.part: getattr(place, self.part).joined(self.label)})


@dataclass(frozen=True, eq=False)
class Case:
    """One decision under the full strategy. Arrays are by hand."""

    facts: Any  # what the player knows besides its hand
    payer: Hashable  # the seat, at its pot and score, that a mistake here costs
    ladders: Sequence[Ladder]
    held: Floats  # the chance of being here with the hand
    go_in: Floats
    gain: Floats  # of going in over folding, as a share of the pot
    record: Callable[[], Record] | None = None  # its row in CSV and JSON, if it has one


@dataclass(frozen=True, eq=False)
class Fit:
    layout: Layout
    groups: Sequence[Group]
    thresholds: Mapping[Place, Threshold]

    def places(self, facts: Any) -> list[Place]:
        """One for each group."""
        place = self.layout(facts)
        return [group.within(place) for group in self.groups]

    def play(self, facts: Any) -> Floats:
        """By hand: 1 to go in, or 0."""
        parts = zip(self.groups, self.places(facts), strict=True)
        return np.asarray(sum(g.holds * self.thresholds[at].go_in for g, at in parts), float)

    @property
    def lines(self) -> int:
        """In a terminal: each panel's rows, its title, its headings and a gap."""
        panels = {place.panel for place in self.thresholds}
        return len({place[:2] for place in self.thresholds}) + 3 * len(panels)


def costs(cases: Iterable[Case], play: Callable[[Any], Floats]) -> dict[Any, float]:
    """By payer: what `play` gives up in one hand, while all others play the full strategy."""
    lost: dict[Hashable, float] = {}
    for case in cases:
        departs = case.held * (case.go_in - play(case.facts))
        lost[case.payer] = lost.get(case.payer, 0.0) + float(departs @ case.gain)
    return {payer: max(cost, 0.0) for payer, cost in lost.items()}


def simplest_fit(
    layouts: Sequence[Layout],
    cases: Sequence[Case],
    groupings: Iterable[Sequence[Group]] = ((Group(),),),
    max_lines: int = MAX_LINES,
) -> Fit:
    """The first fit that is within `MAX_COST`, or else about the cheapest that has room."""
    tried: dict[Fit, float] = {}
    for groups in groupings:
        fits = (fit(each, cases, groups, slack) for slack in SLACKS for each in layouts)
        for found in (each for each in fits if not tried or each.lines <= max_lines):
            tried[found] = max(costs(cases, found.play).values())
            if tried[found] <= MAX_COST:
                return found
        if found.groups is not groups:  # these had no room, and more will have none
            break
    return next(f for f, cost in tried.items() if cost <= min(tried.values()) + ABOUT_THE_SAME)


def fit(
    layout: Layout,
    cases: Iterable[Case],
    groups: Sequence[Group] = (Group(),),
    slack: float = ABOUT_THE_SAME,
) -> Fit:
    thresholds = {
        group.within(place): best_threshold(ladders, totals * group.holds, slack)
        for (place, (ladders, totals)), group in product(cell_totals(layout, cases).items(), groups)
    }
    return Fit(layout, groups, thresholds)


def cell_totals(
    layout: Layout, cases: Iterable[Case]
) -> dict[Place, tuple[Sequence[Ladder], Floats]]:
    """As `best_threshold` takes them. Cases that share a cell must share their ladders."""
    cells: dict[Place, tuple[Sequence[Ladder], Floats]] = {}
    for case in cases:
        # A spot that good play never reaches has a say, where its cell has no other.
        held, place = case.held + SLIP * (case.gain != 0), layout(case.facts)
        totals = held * [np.ones_like(held), case.go_in, case.gain]
        cells[place] = case.ladders, totals + cells.get(place, ((), 0))[1]
    return cells
