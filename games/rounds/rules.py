"""The rules of the games in which hands grow, with a round of declaring after each deal."""

import re
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import field_validator, model_validator

from games.cards import RANKS, counted
from games.errors import InputError, refuse_first
from games.hand_words import plural
from games.money import stake
from games.ranking import Ranker, Way
from games.rules import AnyCase, Cap, Rules, either, rule

MAX_SEATS = 7
MAX_ROUNDS = 4
MAX_LEGS = 5
DEAL, PAYING, LEGS = "The rounds", "Paying", "Legs"  # subjects of rules

_ROUND = re.compile(r"[\s,;]*([2-7])[\s_-]*(high[\s/_-]*low|high|low)[\s,;]*")


def _wild_words(wild: tuple[str, ...]) -> str:
    ranks = ["nothing" if rank == "none" else plural(rank) for rank in wild]
    return f"{', then '.join(ranks) or 'nothing'} wild"


class Round(NamedTuple):
    cards: int  # held by each player
    ways: tuple[Way, ...]  # by pot
    wild: str  # a rank, or empty


class RoundsRules(Rules):
    """Action 0 is out, and action k plays for pot k - 1."""

    family = "rounds"

    rounds: tuple[str, ...] = rule(
        ...,
        DEAL,
        'Each round\'s size of hand and what wins, as in "2-high", "5-low" or "7-high-low". '
        "High-low has a pot for each way.",
        lambda rounds: ", then ".join(each.replace("-", " cards ", 1) for each in rounds),
    )
    wild: tuple[str, ...] = rule(
        (),
        DEAL,
        'The rank that is wild in each round, as in "3,5,7" or "none,none,2".',
        _wild_words,
    )
    declare: Annotated[Literal["in-turn", "together"], AnyCase] = rule(
        "in-turn",
        DEAL,
        "Players declare one by one from the dealer's left, or all at once.",
        {"together": "declared together", "in-turn": "declared in turn"},
    )
    ties: Annotated[Literal["push", "split"], AnyCase] = rule(
        "split",
        PAYING,
        "Tied best hands move no money, or split what the losers pay.",
        {"push": "a tie moves no money", "split": "tied winners split"},
    )
    losers: Annotated[Literal["all", "worst"], AnyCase] = rule(
        "all",
        PAYING,
        "Who pays the winner: all who go in and lose, or only the worst hand.",
        {"all": "all losers pay", "worst": "only the worst hand pays"},
    )
    cap: Cap = rule(
        None,
        PAYING,
        'The most that a loser pays, in dollars, or "none".',
        lambda cap: "no cap" if cap is None else f"{stake(cap, short=True)} cap",
    )
    round_ante: bool = rule(
        True,
        PAYING,
        "Everyone antes between the rounds of a deal.",
        either("an ante between rounds", "no ante between rounds"),
    )
    reante: bool = rule(
        False,
        PAYING,
        "Everyone antes before each new deal.",
        either("an ante before each deal", "no ante before later deals"),
    )
    legs: Annotated[Literal["any", "alone"] | None, AnyCase] = rule(
        None,
        LEGS,
        "The rounds that count towards the pot: any that is won, or one won alone. "
        'With "none", a lone player takes the pot.',
        {"any": "any win is a leg", "alone": "only a lone win is a leg", None: "no legs"},
    )
    legs_to_win: int = rule(
        3,
        LEGS,
        "Legs that take the pot, if legs count.",
        lambda legs: f"{counted(legs, 'leg')} to win",
        ge=1,
        le=MAX_LEGS,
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
        refuse_first(faults)
        return self


@cache
def _schedule(rounds: tuple[str, ...], wild: tuple[str, ...]) -> tuple[Round, ...]:
    ways: tuple[Way, ...] = ("high", "low")
    return tuple(
        Round(int(text[0]), tuple(way for way in ways if way in text), rank.replace("none", ""))
        for text, rank in zip(rounds, chain(wild, repeat("")), strict=False)
    )
