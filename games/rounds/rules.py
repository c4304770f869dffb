"""The rules of the games in which hands grow, with a round of declaring after each deal."""

import re
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from games.cards import RANKS
from games.errors import InputError
from games.ranking import Ranker, Way
from games.rules import AnyCase, Cap, Rules

MAX_SEATS = 7
MAX_ROUNDS = 4
MAX_LEGS = 5

_ROUND = re.compile(r"[\s,;]*([2-7])[\s_-]*(high[\s/_-]*low|high|low)[\s,;]*")


class Round(NamedTuple):
    cards: int  # held by each player
    ways: tuple[Way, ...]  # by pot
    wild: str  # a rank, or empty


class RoundsRules(Rules):
    """Action 0 is out, and action k plays for pot k - 1."""

    family = "rounds"

    rounds: tuple[str, ...] = Field(
        description='Each round\'s size of hand and what wins, as in "2-high", "5-low" or '
        '"7-high-low". High-low has a pot for each way.'
    )
    wild: tuple[str, ...] = Field(
        (), description='The rank that is wild in each round, as in "3,5,7" or "none,none,2".'
    )
    declare: Annotated[Literal["in-turn", "together"], AnyCase] = Field(
        "in-turn", description="Players declare one by one from the dealer's left, or all at once."
    )
    ties: Annotated[Literal["push", "split"], AnyCase] = Field(
        "split", description="Tied best hands move no money, or split what the losers pay."
    )
    losers: Annotated[Literal["all", "worst"], AnyCase] = Field(
        "all", description="Who pays the winner: all who go in and lose, or only the worst hand."
    )
    cap: Cap = Field(None, description='The most that a loser pays, in dollars, or "none".')
    round_ante: bool = Field(True, description="Everyone antes between the rounds of a deal.")
    reante: bool = Field(False, description="Everyone antes before each new deal.")
    legs: Annotated[Literal["any", "alone"] | None, AnyCase] = Field(
        None,
        description="The rounds that count towards the pot: any that is won, or one won alone. "
        'With "none", a lone player takes the pot.',
    )
    legs_to_win: int = Field(
        3, ge=1, le=MAX_LEGS, description="Legs that take the pot, if legs count."
    )

    @property
    def schedule(self) -> tuple[Round, ...]:
        return _schedule(self.rounds, self.wild)

    def ranker(self, round_: int, way: Way) -> Ranker:
        return Ranker(way, wild=self.schedule[round_].wild, ranks=self.deck.ranks)

    @property
    def together(self) -> bool:
        return self.declare == "together"

    @property
    def pots(self) -> int:
        return len(self.schedule[0].ways)

    @property
    def actions(self) -> tuple[str, ...]:
        """Every declaration's name, by its number."""
        return ("out", "in") if self.pots == 1 else ("out", "high", "low")

    @property
    def max_seats(self) -> int:
        return MAX_SEATS

    @property
    def cards_needed(self) -> int:
        return self.seats * self.schedule[-1].cards

    @property
    def first_pot(self) -> float:
        """All the pots together."""
        return self.pots * super().first_pot

    @field_validator("rounds", mode="before")
    @classmethod
    def _read_rounds(cls, typed: object) -> tuple[str, ...]:
        text = (
            " ".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
        ).lower()
        rounds = _ROUND.findall(text)
        if _ROUND.sub("", text) or not 1 <= len(rounds) <= MAX_ROUNDS:
            raise InputError(
                f"rounds must be 1 to {MAX_ROUNDS} rounds of 2 to 7 cards, written like "
                f"'2-high,5-low,7-high', not {typed!r}"
            )
        return tuple("-".join([cards, *re.findall("high|low", ways)]) for cards, ways in rounds)

    @field_validator("wild", mode="before")
    @classmethod
    def _read_wild(cls, typed: object) -> tuple[str, ...]:
        text = " ".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
        ranks = re.findall(r"NONE|[^\s,;-]", text.upper().replace("10", "T"))
        if not set(ranks) <= {*RANKS, "NONE"}:
            raise InputError(
                f"wild must be a rank or 'none' for each round, as in '3,5,7', not {typed!r}"
            )
        return tuple(rank.replace("NONE", "none") for rank in ranks if set(ranks) != {"NONE"})

    @field_validator("legs", mode="before")
    @classmethod
    def _read_legs(cls, typed: object) -> object:
        word = str(typed).strip().lower()
        if word not in ("any", "alone", "none"):
            raise InputError(
                f"legs must be 'any', 'alone' or 'none' in this game, not {typed!r}: "
                "legs_to_win says how many take the pot"
            )
        return None if word == "none" else word

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        faults = {
            "poker hands have at most 13 ranks: lower ranks": isinstance(self.ranks, int),
            'wild takes a rank for each round: add or drop some, or set wild = "none"': (
                len(self.wild) not in (0, len(self.rounds))
            ),
            "a wild rank is not in the deck: change wild or ranks": (
                not set(self.wild) <= {*self.deck.ranks, "none"}
            ),
            "each round must hold more cards than the last: reorder rounds": any(
                earlier.cards >= later.cards for earlier, later in pairwise(self.schedule)
            ),
            "high-low has two pots throughout: make every round high-low, or none": any(
                len(each.ways) != self.pots for each in self.schedule
            ),
            'a race for legs has one pot: set legs = "none"': self.legs and self.pots > 1,
            "high-low needs an ante to refill a pot that was taken: set reante = true": (
                self.pots > 1 and not self.reante
            ),
        }
        for message, faulty in faults.items():
            if faulty:
                raise InputError(message)
        return self


@cache
def _schedule(rounds: tuple[str, ...], wild: tuple[str, ...]) -> tuple[Round, ...]:
    ways: tuple[Way, ...] = ("high", "low")
    return tuple(
        Round(int(text[0]), tuple(way for way in ways if way in text), rank.replace("none", ""))
        for text, rank in zip(rounds, chain(wild, repeat("")), strict=False)
    )
