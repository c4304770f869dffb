"""What every family's card offers: cells to read, a cost, and play to follow."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from games.arrays import Floats
from games.rules import Rules
from games.table import View
from solver.charts.words import share_text
from solver.results.chart import Cell
from solver.results.solution import Accuracy

MAX_LINES = 33  # of one table's panels: with its heading and notes, a card fits 45
LEAST_COST = 1e-4  # a smaller share of the pot is not worth a figure


class Start(NamedTuple):
    """What the card costs one seat in the first hand of a game."""

    seat: int | None  # None for any player, over the whole game
    pot: float
    cost: float  # as a share of the prize
    prize: float  # the pot; or where it starts empty, all that the lives can put in
    score: tuple[int, ...] = ()  # if not empty, the hand is any at these legs, not the first


class Card(ABC):
    """The card of one table."""

    rules: Rules
    accuracy: Accuracy  # the worst of the solves behind it
    cost: float  # the most that a seat gives up in a hand by following it, as a share of the pot
    title: str
    row_heading: str
    column_heading: str
    against = "Against good play, following this card costs a player"

    @abstractmethod
    def cells(self) -> list[Cell]:
        """In reading order. A place has a cell, with its own record, for each spot it covers."""

    @abstractmethod
    def notes(self, cards: Sequence["Card"]) -> list[str]:
        """How to read a chart of `cards`, of which this is the last and largest."""

    @abstractmethod
    def chances(self, view: View) -> Floats:
        """1 for the one of `view.legal` that the card says to take."""

    @abstractmethod
    def starts(self) -> list[Start]:
        """The costs that whole games can confirm."""

    def cost_note(self, cards: Sequence["Card"]) -> str:
        """What following a chart of `cards` costs, in a sentence."""
        return f"{self.against} {cost_text(cards)} of the pot a hand."


def cost_text(cards: Sequence[Card]) -> str:
    cost = max(card.cost for card in cards)
    return f"under {share_text(LEAST_COST)}" if cost < LEAST_COST else f"up to {share_text(cost)}"
