"""The rules of the games in which each deal has one drop: everyone declares in or out, once."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from games.cards import Deck
from games.errors import InputError
from games.rules import AnyCase, Cap, RankText, Rules, build_deck

HandType = Annotated[Literal["pair", "straight", "flush"], AnyCase]


class DropRules(Rules):
    """The defaults are plain two-card guts, declared in turn."""

    family = "drop"

    jokers: int = Field(0, ge=0, le=2, description="Jokers in the deck. They are wild.")
    cards: int = Field(2, ge=1, le=2, description="Cards dealt to each player before declaring.")
    draw: int = Field(0, ge=0, le=1, description="Cards dealt face up to each after declaring.")
    declare: Annotated[Literal["together", "in-turn"], AnyCase] = Field(
        "in-turn", description="Whether players declare at once or one by one."
    )
    second_chance: bool = Field(
        False, description="If just one goes in, those who declared earlier are asked again."
    )

    showdown: Annotated[Literal["high", "low", "high-low"], AnyCase] = Field(
        "high", description="Which hand wins. High-low gives half the pot each way."
    )
    order: tuple[HandType, ...] = Field(
        ("pair",), description="The types of hand that beat high cards, best first."
    )
    lowest_straight: RankText = Field(
        "2",
        min_length=1,
        max_length=1,
        description="The top card of the lowest straight; 2 is A-2.",
    )
    best_hand: RankText = Field("", description='Two ranks that beat every other hand, as in "69".')
    wild: RankText = Field("", description="Ranks that are wild in a high hand.")
    low_wild: RankText = Field("", description="Ranks that are wild in a low hand.")
    two_wilds_lose: bool = Field(False, description="Two wild cards lose to everything.")
    aces_low: bool = Field(True, description="An ace counts as one in a low hand.")
    suits_break_ties: bool = Field(
        False, description="Between single cards: spades, then hearts, diamonds and clubs."
    )

    dummy: Annotated[Literal["none", "lone", "always"], AnyCase] = Field(
        "none", description="When the table's hand plays: against a lone player, or always."
    )
    dummy_tie: Annotated[Literal["split", "push", "lose"], AnyCase] = Field(
        "split", description="A tie with the dummy shares the pot, moves no money, or loses."
    )
    weenie: bool = Field(False, description="If nobody goes in, the best hand matches the pot.")
    weenie_tie: Annotated[Literal["each", "split"], AnyCase] = Field(
        "each", description="Tied weenies each match the pot, or split one match."
    )
    passing: bool = Field(
        False, description="If nobody goes in and there is no weenie, all pass a card left."
    )

    cap: Cap = Field(None, description='The most that a match can cost, in dollars, or "none".')
    pair_multiple: int = Field(1, ge=1, le=10, description="Pots that losing to a pair costs.")
    aces_multiple: int = Field(1, ge=1, le=10, description="Pots that losing to two aces costs.")
    both_multiple: int = Field(
        1, ge=1, le=10, description="Pots that losing to both a player and the dummy costs."
    )
    reante: bool = Field(False, description="Everyone antes again before each new hand.")

    legs: int = Field(0, ge=0, le=5, description="Wins that end the game; 0 for no such race.")
    legs_hold_pot: bool = Field(
        False, description="The pot stays until someone has all the legs, and then is theirs."
    )

    @property
    def deck(self) -> Deck:
        return build_deck(self.ranks, self.suits, self.jokers)

    @property
    def hand_size(self) -> int:
        """Cards in a hand at the showdown."""
        return self.cards + self.draw

    @property
    def cards_needed(self) -> int:
        return self.hand_size * (self.seats + (self.dummy != "none"))

    @property
    def passes(self) -> bool:
        """Whether cards are passed when nobody goes in. The weenie rule takes its place."""
        return self.passing and not self.weenie

    @property
    def plain_drop(self) -> bool:
        """Whether this is a drop of two plainly ranked cards, all at once, for one plain match."""
        extras = self.jokers, self.wild, self.best_hand, self.passes, self.legs
        return (
            (self.declare, self.cards, self.showdown, self.order)
            == ("together", 2, "high", ("pair",))
            and self.pair_multiple == self.aces_multiple == self.both_multiple == 1
            and not any(extras)
        )

    @property
    def max_seats(self) -> int:
        if self.plain_drop:
            return 25
        return 6 if self.legs and self.hand_size == 2 else 8

    @field_validator("order", mode="before")
    @classmethod
    def _read_order(cls, typed: object) -> object:
        return re.findall(r"\w+", typed) if isinstance(typed, str) else typed

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        one_card, high = self.hand_size == 1, self.showdown == "high"
        faults = {
            "a hand holds at most two cards: lower cards or draw": self.hand_size > 2,
            "order names a type of hand twice: give each once": len(set(self.order))
            < len(self.order),
            'best_hand needs two ranks, such as "69", and hands of two cards': self.best_hand
            and (one_card or len(self.best_hand) != 2),
            "suits break ties only between single cards: set suits_break_ties = false": (
                self.suits_break_ties and not one_card
            ),
            "wild cards need hands of two cards: drop the wilds and jokers": one_card
            and (self.wild or self.low_wild or self.jokers),
            "more than 13 ranks need hands of one card and one suit: set cards = 1, suits = 1": (
                isinstance(self.ranks, int) and not (one_card and self.suits == 1)
            ),
            "passing needs two cards before declaring: set passing = false": self.passing
            and self.cards != 2,
            "pair_multiple and aces_multiple need a high showdown: set them to 1": not high
            and self.pair_multiple * self.aces_multiple > 1,
            "both_multiple needs the dummy in every showdown: set it to 1": (
                self.both_multiple > 1 and self.dummy != "always"
            ),
            "legs_hold_pot needs a race: set legs to 1 or more": self.legs_hold_pot
            and not self.legs,
        }
        for message, faulty in faults.items():
            if faulty:
                raise InputError(message)
        return self
