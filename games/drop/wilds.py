"""The rules that name wild cards: ranks, suits, single cards, the lowest rank or a turned one."""

import re
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BeforeValidator, ValidationInfo

from games.arrays import Bools, Ints
from games.cards import JOKER, RANK_WORDS, RANKS, SUIT_WORDS, Deck, Face, read_cards
from games.errors import InputError, shown
from games.hand_words import listed, plural

_ALSO_CALLED = {
    r"low(est)?([ -](cards?|ranks?))?": "lowest",
    r"turned([ -](up|cards?))*": "turned",
    r"one[ -]eyed[ -]jacks?": "js jh",
    r"suicide[ -]kings?": "kh",
    r"none|wild|and": "",
}
_SUIT_NAMES = "|".join(f"{word}?" for word in SUIT_WORDS.values())
_WHOLE_WORDS = re.compile(rf"\b(?<!of )(lowest|turned|{_SUIT_NAMES})\b")


class Wilds(NamedTuple):
    ranks: str = ""
    suits: str = ""
    cards: tuple[Face, ...] = ()
    lowest: bool = False  # each hand's lowest rank, aces high
    turned: bool = False  # the rank of a card that is turned before declaring

    def names(self, face: Face) -> bool:
        """Whether the card is wild for its suit, or for being the very card that it is."""
        return face in self.cards or (face[0] != JOKER and face[1] in self.suits)

    def among(self, deck: Deck, cards: Ints) -> Bools:
        """Which of a hand's cards [..., card] are wild, but for those of a turned rank."""
        wild: Bools = _always_wild(self, deck)[cards]
        if self.lowest:
            ranks = cards // deck.suits  # jokers come above the aces
            wild |= ranks == ranks.min(axis=-1, keepdims=True)
        return wild

    def words(self) -> str:
        """Such as "twos and the jack of spades"."""
        return listed(
            [
                *map(plural, self.ranks),
                *(SUIT_WORDS[suit] for suit in self.suits),
                *(f"the {RANK_WORDS[rank]} of {SUIT_WORDS[suit]}" for rank, suit in self.cards),
                *["each hand's lowest rank"] * self.lowest,
                *["a turned card's rank"] * self.turned,
            ]
        )

    def text(self) -> str:
        """The one way to write it. A bare "2s" would be taken for twos."""
        cards = [f"{r}♠" if r.isdigit() and suit == "s" else r + suit for r, suit in self.cards]
        words = [self.ranks, *(SUIT_WORDS[suit] for suit in self.suits), *cards]
        return " ".join(filter(None, [*words, "lowest" * self.lowest, "turned" * self.turned]))


@cache
def _always_wild(named: Wilds, deck: Deck) -> Bools:
    return np.array([face[0] in (JOKER, *named.ranks) or named.names(face) for face in deck.faces])


@cache
def wilds(text: str) -> Wilds:
    """What text such as "357", "deuces", "spades", "Js Jh" or "2 lowest" makes wild."""
    rest = text.lower()
    for pattern, meant in _ALSO_CALLED.items():
        rest = re.sub(rf"\b(?:{pattern})\b", meant, rest)
    words = _WHOLE_WORDS.findall(rest)
    faces = set(read_cards(_WHOLE_WORDS.sub(" ", rest)))
    if any(rank not in RANKS for rank, _ in faces):
        raise InputError("jokers are always wild: set jokers = 1 or 2")
    return Wilds(
        ranks="".join(rank for rank in RANKS if (rank, "") in faces),
        suits="".join(suit for suit in SUIT_WORDS if any(word[0] == suit for word in words)),
        cards=tuple(sorted(face for face in faces if face[1])),
        lowest="lowest" in words,
        turned="turned" in words,
    )


def _read_wilds(typed: object, info: ValidationInfo) -> str:
    text = " ".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    if re.fullmatch(r"[\s,]*((10|[2-9])'?s[\s,]*)+", text.lower()):
        raise InputError(
            f"{info.field_name} cannot be {shown(typed)}, which could be read two ways: write "
            "'2' for all the twos, or 'two of spades' for the one card"
        )
    try:
        return wilds(text).text()
    except InputError as error:
        raise InputError(
            f"{info.field_name} must be ranks from {RANKS}, suits, cards such as 'Js Jh', "
            f"'lowest' or 'turned', not {shown(typed)}" + f" ({error})" * ("joker" in str(error))
        ) from None


WildText = Annotated[str, BeforeValidator(_read_wilds)]
