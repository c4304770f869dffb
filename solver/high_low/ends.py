"""The chart: both ends of each spot's range, and the hands between them that go in too."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands, rankings
from games.money import dollars
from solver.chart import Cell, Chart
from solver.charts.spots import unreached
from solver.charts.words import spot_name
from solver.high_low.scope import check_rules, pots_play_alike
from solver.high_low.solving import solve
from solver.progress import track
from solver.ranges import rough_range
from solver.solution import Solution, worst


class Ends(NamedTuple):
    """A range, whole. An end is None if not even the best hand that way always goes in."""

    high: str | None  # this hand and every better high hand go in
    low: str | None  # this hand and every better low hand go in
    also: str  # the rest, as range text; empty if there are none


def ends(rules: DropRules, go_in: Floats) -> Ends:
    dealt, rest, weakest = hands(rules), go_in.copy(), []
    for order in _best_first(rules):
        run = order[np.logical_and.accumulate(go_in[order] == 1)]
        weakest.append(dealt.names[run[-1]] if len(run) else None)
        rest[run] = 0
    return Ends(weakest[0], weakest[1], rough_range(rest, dealt) if rest.any() else "")


def chart(tables: Sequence[DropRules], pots: Sequence[float]) -> Chart:
    for rules in tables:
        check_rules(rules)
    asked = [(rules, pot) for rules in tables for pot in pots or [rules.first_pot]]
    solutions = [solve(rules, pot, ()) for rules, pot in track(asked, "Solving")]
    notes = ["Go in with a hand as good as High or as Low, and with those under Also."]
    if tables[0].legs:
        notes.append("Nobody has a leg yet; 'guts solve --legs' gives any other score.")
    if tables[0].draw:
        high, low = (" ".join(hands(tables[0]).names[h] for h in o) for o in _best_first(tables[0]))
        notes.append(f"From best to worst, the cards run {high} for high, and {low} for low.")
    return Chart(
        rules=tables[0],
        title="Weakest high hand and weakest low hand that go in",
        row_heading="Spot",
        column_heading="",
        cells=tuple(cell for solution in solutions for cell in _cells(solution)),
        accuracy=worst([solution.accuracy for solution in solutions]),
        notes=(*notes, *dict.fromkeys(note for each in solutions for note in each.notes)),
    )


def _best_first(rules: DropRules) -> list[Ints]:
    """The hands in order, for high and for low. A card still to come counts at its mean level."""
    dealt, orders = hands(rules), []
    first, second = np.nonzero(~np.eye(len(rules.deck), dtype=bool))
    hand = dealt.index[(first, second)[: rules.cards]]
    for ranking in rankings(rules):
        level = np.bincount(hand, ranking.level[first, second]) / np.bincount(hand)
        orders.append(np.argsort(level, kind="stable")[::-1])
    return orders


def _cells(solution: Solution) -> Iterator[Cell]:
    rules = solution.rules
    assert isinstance(rules, DropRules)
    pot = "any pot" if pots_play_alike(rules) else f"{dollars(solution.pot)} pot"
    panel = f"{rules.seats} seats, {pot}"
    for spot in solution.spots:
        found = ends(rules, spot.go_in)
        row = spot_name(spot) + (" (never reached)" if unreached(spot) else "")
        record = {
            "seats": rules.seats,
            "pot": solution.pot,
            "seat": spot.seat,
            "before": ",".join(spot.before),
            **found._asdict(),
            "reach": spot.reach,
            "exploitability": solution.exploitability,
        }
        high, low = ("any", "any") if (spot.go_in == 1).all() else found[:2]
        yield Cell(panel, row, "High", high or "none", record)
        yield Cell(panel, row, "Low", low or "none")
        yield Cell(panel, row, "Also", found.also)
