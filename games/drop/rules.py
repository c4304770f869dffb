"""The rules of the games in which each deal has one drop: everyone declares in or out, once."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from games.cards import Deck
from games.drop.hand_types import TypeName, read_order, sets_made, types_in_force
from games.errors import InputError
from games.ranking import FULL_HAND, HandType
from games.rules import AnyCase, Cap, RankText, Rules, build_deck

MAX_SEATS = 25


class DropRules(Rules):
    """The defaults are plain two-card guts, declared in turn."""

    family = "drop"

    jokers: int = Field(0, ge=0, le=2, description="Jokers in the deck. They are wild.")
    cards: int = Field(
        2, ge=1, le=FULL_HAND, description="Cards dealt to each player before declaring."
    )
    draw: int = Field(
        0, ge=0, le=FULL_HAND - 1, description="Cards dealt face up to each after declaring."
    )
    declare: Annotated[Literal["together", "in-turn"], AnyCase] = Field(
        "in-turn", description="Whether players declare at once or one by one."
    )
    second_chance: bool = Field(
        False, description="If just one goes in, those who declared earlier are asked again."
    )

    showdown: Annotated[Literal["high", "low", "high-low"], AnyCase] = Field(
        "high", description="Which hand wins. High-low gives half the pot each way."
    )
    order: tuple[TypeName, ...] = Field(
        ("pair",),
        description="The types of hand that beat high cards, best first. With three or more "
        "cards, sets count even if they are left out.",
    )
    lowest_straight: RankText = Field(
        "2",
        min_length=1,
        max_length=1,
        description="The top card of the lowest straight; 2 allows all, with the ace low too.",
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
    cap_winnings: bool = Field(
        False, description="Winners take at most the cap between them, and the rest stays."
    )
    losers: Annotated[Literal["all", "worst"], AnyCase] = Field(
        "all", description="Who matches the pot: all who go in and lose, or only the worst hand."
    )
    pair_multiple: int = Field(1, ge=1, le=10, description="Pots that losing to a pair costs.")
    aces_multiple: int = Field(1, ge=1, le=10, description="Pots that losing to two aces costs.")
    both_multiple: int = Field(
        1, ge=1, le=10, description="Pots that losing to both a player and the dummy costs."
    )
    reante: Annotated[bool | Literal["nobody-in"], AnyCase] = Field(
        False,
        description='Everyone antes again before each new hand, or with "nobody-in", only after '
        "a hand in which nobody went in.",
    )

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
    def hand_types(self) -> tuple[HandType, ...]:
        """The types that a high hand can be, worst first."""
        wilds = self.jokers + self.suits * len(set(self.wild) & set(self.deck.ranks))
        sets = sets_made(self.hand_size, self.suits, wilds)
        return types_in_force(self.order, self.hand_size, sets)

    @property
    def cards_needed(self) -> int:
        return self.hand_size * (self.seats + (self.dummy != "none"))

    @property
    def passes(self) -> bool:
        """Whether cards are passed when nobody goes in. The weenie rule takes its place."""
        return self.passing and not self.weenie

    @property
    def max_seats(self) -> int:
        return min(MAX_SEATS, len(self.deck) // self.hand_size - (self.dummy != "none"))

    @field_validator("order", mode="before")
    @classmethod
    def _read_order(cls, typed: object) -> object:
        return read_order(typed)

    @field_validator("reante", mode="wrap")
    @classmethod
    def _read_reante(cls, typed: object, read: ValidatorFunctionWrapHandler) -> object:
        try:
            return read(typed)
        except ValidationError:
            raise InputError(f"reante must be true, false or 'nobody-in', not {typed!r}") from None

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        one_card, high = self.hand_size == 1, self.showdown == "high"
        faults = {
            "a hand holds at most five cards: lower cards or draw": self.hand_size > FULL_HAND,
            'best_hand needs two ranks, such as "69", and hands of two cards': self.best_hand
            and (self.hand_size != 2 or len(self.best_hand) != 2),
            "suits break ties only between single cards: set suits_break_ties = false": (
                self.suits_break_ties and not one_card
            ),
            "wild cards need two or more cards: drop the wilds and jokers": one_card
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
            "a second chance needs declaring in turn: set declare = 'in-turn'": self.second_chance
            and self.declare != "in-turn",
            "cap_winnings needs a cap: set one, such as cap = 5": self.cap_winnings
            and self.cap is None,
            "the last leg takes the whole pot under legs_hold_pot: set cap_winnings = false": (
                self.cap_winnings and self.legs_hold_pot
            ),
            "with passing, no deal ends with nobody in: set reante to true or false": self.passes
            and self.reante == "nobody-in",
        }
        for message, faulty in faults.items():
            if faulty:
                raise InputError(message)
        _ = self.hand_types  # refuses an order that leaves a type out
        return self
