"""The rules of a game in which players trade cards, and play for lives."""

from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from games.errors import InputError
from games.hands import Hands, list_hands
from games.rules import AnyCase, Dollars, Rules

KING = "K"
_LOW_TO_HIGH = "A23456789TJQK"


class TradeRules(Rules):
    family = "trade"

    ante: Dollars = Field(0.10, description="What a life costs, in dollars. Nobody antes.")
    lives: int = Field(3, ge=1, le=5, description="Losses that put a player out.")
    ties: Annotated[Literal["all", "first"], AnyCase] = Field(
        "all", description="Who pays when the lowest cards tie: all, or the first from the dealer."
    )
    dealer_wins_ties: bool = Field(False, description="A dealer who ties for lowest does not pay.")
    refuse_drawn_king: bool = Field(
        False, description="A dealer who draws a king must keep the old card."
    )

    @property
    def max_seats(self) -> int:
        return 51  # a card each from a full deck, and one for the dealer to draw

    @property
    def cards_needed(self) -> int:
        return self.seats + 1

    @property
    def first_pot(self) -> float:
        return 0.0

    @model_validator(mode="after")
    def _check_ranks(self) -> Self:
        if isinstance(self.ranks, int):
            raise InputError(f"ranks must be at most 13 in this game, not {self.ranks}")
        return self


@lru_cache(maxsize=256)
def hands(rules: TradeRules) -> Hands:
    """The deck's ranks, aces low. Suits play no part."""
    deck = rules.deck
    return list_hands(deck, 1, False, lambda cards: _LOW_TO_HIGH.index(deck.rank(cards[0])))
