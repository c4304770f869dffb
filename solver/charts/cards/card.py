"""What every family's card shares: cases are fitted to a layout, and read off as cells."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from games.arrays import Floats
from games.rules import Rules
from games.table import View
from solver.charts.cards.fitting import Case, Fit, Place, costs
from solver.charts.words import share_text
from solver.results.chart import Cell, Record
from solver.results.solution import Accuracy, Solution

LEAST_COST = 1e-4  # a smaller share of the pot is not worth a figure
FEW_SEATS = 4


class Card(ABC):
    """The card of one table. Each family's module has one, as `CARD`."""

    rules: Rules
    accuracy: Accuracy  # the worst of the solves behind it
    start: Solution  # at its first pot and score
    cases: Sequence[Case]
    fit: Fit
    title: str
    row_heading: str
    column_heading: str
    against = "Against good play, following this card costs a player"
    charts_full_play = True  # whether its records hold the full strategy

    @abstractmethod
    def __init__(self, rules: Any, pots: Sequence[float], score: tuple[int, ...]) -> None:
        """No `pots` means the usual ones."""

    @classmethod
    def usual_tables(cls, rules: Any) -> Mapping[str, Iterable[object]]:
        """By rule: the settings to chart if none was asked for. They must solve quickly."""
        return {"seats": sorted({*range(2, min(rules.seats, FEW_SEATS) + 1), rules.seats})}

    @classmethod
    def needed(cls, tables: Sequence[Rules]) -> Sequence[Rules]:
        """The tables whose cards cover all of these."""
        return tables

    @abstractmethod
    def notes(self, cards: Sequence[Self]) -> list[str]:
        """How to read a chart of `cards`, of which this is the last and largest."""

    @abstractmethod
    def chances(self, view: View) -> Floats:
        """1 for the one of `view.legal` that the card says to take."""

    @property
    def table_name(self) -> str:
        """What tells its panels from those of other seat counts, unless its rows do."""
        return f"{self.rules.seats} seats"

    def play(self, facts: Any) -> Floats:
        """By hand: 1 where the card goes in, or 0."""
        return self.fit.play(facts)

    @cached_property
    def costs(self) -> dict[Any, float]:
        return costs(self.cases, self.play)

    @cached_property
    def cost(self) -> float:
        """The most that a seat gives up in a hand by following it, as a share of the pot."""
        return max(self.costs.values())

    def cost_note(self, cards: Sequence[Self], where: str = "") -> str:
        """What following a chart of `cards` costs, in a sentence."""
        cost = max(card.cost for card in cards)
        most = f"{'under' if cost < LEAST_COST else 'up to'} {share_text(max(cost, LEAST_COST))}"
        return f"{self.against} {most} of the pot a hand{where}."

    def cells(self) -> list[Cell]:
        """In reading order. A place has a cell for each case that it covers with a record."""
        texts = {place: str(threshold) for place, threshold in self.fit.thresholds.items()}
        records: dict[Place, list[Record]] = {place: [] for place in texts}
        for case in self.cases:
            if case.record:
                record = {**case.record(), "chart_cost": self.costs[case.payer]}
                for group, place in zip(self.fit.groups, self.fit.places(case.facts), strict=True):
                    whose = {"card_for": group.label.text} if group.label.text else {}
                    records[place].append(record | whose | {"card": texts[place]})
        return [
            Cell(place.panel.text, place.row.text, place.column.text, texts[place], record)
            for place in sorted(records)
            for record in records[place] or (None,)
        ]
