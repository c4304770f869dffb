"""The rules that every game has. Each family of games adds its own in a subclass."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from games.arrays import plain
from games.cards import RANKS, Deck, counted
from games.errors import InputError, shown, suggestion
from games.money import parse_dollars, stake

MAX_RANKS = 400
TABLE, DECK = "The table", "The deck"  # subjects of rules

# A setting in a few words: a format for its value, a phrase for each value, or a function.
Phrase = str | Mapping[Any, str] | Callable[[Any], str]


@dataclass(frozen=True)
class About:
    subject: str
    says: Phrase


def rule(default: Any, subject: str, description: str, says: Phrase, **limits: Any) -> Any:
    """A field of the rules. `guts rules` lists it under `subject`, and headings use `says`."""
    field = Field(default, description=description, **limits)
    field.metadata.append(About(subject, says))
    return field


def either(on: str, off: str) -> Phrase:
    return {True: on, False: off}


def _dollars(amount: object, info: ValidationInfo) -> float:
    return parse_dollars(amount, str(info.field_name))


def _dollars_or_none(amount: object, info: ValidationInfo) -> float | None:
    if amount is None or (isinstance(amount, str) and amount.strip().lower() == "none"):
        return None
    try:
        return _dollars(amount, info)
    except InputError as error:
        raise InputError(f"{error}; use 'none' for no {info.field_name}") from None


def _word(typed: object) -> object:
    if isinstance(typed, str):
        return typed.strip().lower().replace("_", "-").replace(" ", "-")
    return typed


def _rank_text(typed: object, info: ValidationInfo) -> str:
    text = "".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    text = "" if text.strip().lower() == "none" else text.upper().replace("10", "T")
    ranks = [letter for letter in text if letter not in " ,-"]
    if not set(ranks) <= set(RANKS):
        raise InputError(f"{info.field_name} must be ranks from {RANKS}, not {shown(typed)}")
    return "".join(sorted(ranks, key=RANKS.index))


def _ranks_words(ranks: str | int) -> str:
    if isinstance(ranks, int):
        return f"cards numbered 1 to {ranks}"
    return f"a deck of {' '.join(ranks.replace(',', ''))}"


def _printable(name: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise InputError(f"a name must be one line of plain text, not {shown(name)}")
    return name


Dollars = Annotated[float, BeforeValidator(_dollars)]
Cap = Annotated[float | None, BeforeValidator(_dollars_or_none)]
RankText = Annotated[str, BeforeValidator(_rank_text)]
Name = Annotated[str, Field(min_length=1, max_length=80), AfterValidator(_printable)]
AnyCase = BeforeValidator(_word)  # for a rule that is one of a few words


class Rules(BaseModel):
    """A table's rules: frozen, hashable and validated. Get one from `games.load_rules`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    family: ClassVar[str]  # the subpackage of `games` that plays these rules

    ALWAYS_SAID: ClassVar[tuple[str, ...]] = ("seats", "ante")  # in a heading, changed or not

    game: Name = rule(..., TABLE, "The catalogue game that these rules start from.", "based on {}")
    name: Name = rule(..., TABLE, "What charts call the game.", "called {}")
    seats: int = rule(..., TABLE, "Players at the table.", "{} seats")
    ante: Dollars = rule(
        0.10,
        TABLE,
        "What each player puts in to start, in dollars.",
        lambda ante: f"{stake(ante, short=True)} ante",
    )
    ranks: str | int = rule(
        RANKS, DECK, 'The ranks in the deck, such as "TJQKA", or how many there are.', _ranks_words
    )
    suits: int = rule(
        4, DECK, "Suits in the deck.", lambda suits: counted(suits, "suit"), ge=1, le=4
    )

    @property
    def deck(self) -> Deck:
        return build_deck(self.ranks, self.suits, 0)

    @property
    def max_seats(self) -> int:
        """The most seats that these rules can be played with."""
        raise NotImplementedError

    @property
    def cards_needed(self) -> int:
        """The most cards that one deal takes from the deck."""
        raise NotImplementedError

    @property
    def first_pot(self) -> float:
        return round(self.seats * self.ante, 10)

    @property
    def together(self) -> bool:
        """Whether all declare at once."""
        return False

    @classmethod
    def about(cls, name: str) -> About:
        """A plain field, such as a researcher's, is told by its name and value."""
        found = (each for each in cls.model_fields[name].metadata if isinstance(each, About))
        return next(found, About("Other rules", f"{name.replace('_', ' ')}: {{}}"))

    def phrase(self, name: str) -> str:
        """One rule as it is set, in a few words, such as "declared in turn"."""
        says, value = self.about(name).says, getattr(self, name)
        if isinstance(says, str):
            return says.format(", ".join(map(str, value)) if isinstance(value, tuple) else value)
        return says(value) if callable(says) else says[value]

    @classmethod
    def build(cls, settings: dict[str, Any]) -> Self:
        """Validate `settings`, or raise an `InputError` that names the first fault."""
        settings = {key: plain(value) for key, value in settings.items() if key != "kind"}
        for key, value in settings.items():
            if key not in cls.model_fields:
                raise InputError(f"this game has no rule {shown(key)}: {cls._cure_for_key(key)}")
            if isinstance(value, int) and value.bit_length() > 64:
                raise InputError(f"{key} cannot be so large a number: lower it")
            if cls.model_fields[key].annotation is int and str(value).lower() == "true":
                raise InputError(f"{key} is a number, not true or false: say how many")
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault.get("ctx", {}).get("error")
            if not isinstance(cause, InputError):
                cure = fault["msg"].removeprefix("Input ")
                wrong = f"{fault['loc'][0]} cannot be {shown(fault['input'])}"
                cause = f"{wrong}: {cure[0].lower()}{cure[1:]}"
            raise InputError(str(cause)) from None

    @classmethod
    def _cure_for_key(cls, key: str) -> str:
        if key == "players":
            return "set seats, or if this is a table file, give it as --table FILE"
        return suggestion(key, cls.model_fields, "'guts rules' lists them")

    def read_pot(self, typed: object, what: str = "pot") -> float:
        """As it was given, or else the antes."""
        return self.first_pot if typed is None else parse_dollars(typed, what)

    def replace(self, **changes: Any) -> Self:
        """These rules with some changed, validated again."""
        return self.build(self.model_dump() | changes)

    @model_serializer(mode="wrap")
    def _with_kind(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A researcher's subclass is named wherever its rules go, so none is taken for ours."""
        ours = type(self).__module__ == f"games.{self.family}.rules"
        return dict(dump(self)) | ({} if ours else {"kind": type(self).__name__})

    @field_validator("ranks", mode="before")
    @classmethod
    def _read_ranks(cls, typed: object, info: ValidationInfo) -> str | int:
        if not str(typed).isdecimal():
            ranks = _rank_text(typed, info)
            if len(ranks) < 2 or len(set(ranks)) < len(ranks):
                raise InputError(
                    f"ranks must name two or more ranks, once each, not {shown(typed)}"
                )
            # Commas keep "2,3,4" from being read back as a count.
            return ",".join(ranks) if ranks.isdecimal() else ranks
        count = int(str(typed)[:9])
        if not 2 <= count <= MAX_RANKS:
            raise InputError(
                f"ranks must be 2 to {MAX_RANKS}, or a list such as '2,3,4', not {shown(typed)}"
            )
        return count if count > len(RANKS) else RANKS[-count:]

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        faults, most = [], max(self.max_seats, 2)
        if not 2 <= self.seats <= most:
            faults.append(f"seats must be 2 to {most} in this game, not {self.seats}")
        if self.cards_needed > len(self.deck):
            faults.append(
                f"{self.seats} seats need {self.cards_needed} cards but the deck has "
                f"{len(self.deck)}: use fewer seats or a bigger deck"
            )
        if faults:
            raise InputError("; ".join(faults))
        return self


@cache
def build_deck(ranks: str | int, suits: int, jokers: int) -> Deck:
    """The deck for a `ranks` rule. More than 13 ranks are numbered from 1."""
    names = ranks.replace(",", "") if isinstance(ranks, str) else map(str, range(1, ranks + 1))
    return Deck(tuple(names), suits, jokers)
