"""The rules of a game in which players trade cards, and play for lives."""

from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import model_validator

from games.errors import InputError
from games.grouping import group_holdings
from games.hands import Hands
from games.money import stake
from games.rules import TABLE, AnyCase, Dollars, Rules, either, rule

PLAY = "The play"  # a subject of rules
KING = "K"
_LOW_TO_HIGH = "A23456789TJQK"


class TradeRules(Rules):
    family = "trade"

    ante: Dollars = rule(
        0.10,
        TABLE,
        "What a life costs, in dollars. Nobody antes.",
        lambda ante: f"{stake(ante, short=True)} a life",
    )
    lives: int = rule(3, PLAY, "Losses that put a player out.", "out after losing {}", ge=1, le=5)
    ties: Annotated[Literal["all", "first"], AnyCase] = rule(
        "all",
        PLAY,
        "Who pays when the lowest cards tie: all, or the first from the dealer.",
        {"all": "all tied lowest cards pay", "first": "only the first tied lowest card pays"},
    )
    dealer_wins_ties: bool = rule(
        False,
        PLAY,
        "A dealer who ties for lowest does not pay.",
        either("the dealer wins ties", "the dealer pays on a tie"),
    )
    refuse_drawn_king: bool = rule(
        False,
        PLAY,
        "A dealer who draws a king must keep the old card.",
        either("the dealer cannot draw a king", "the dealer keeps a drawn king"),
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
    dealt = Hands(rules.deck, 1, False, groups=group_holdings(rules.deck, 1, False))
    return dealt.sorted_by(np.array([_LOW_TO_HIGH.index(rank) for rank in dealt.names]))
