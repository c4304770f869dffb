"""The deck. A card is a small integer: ranks from low to high, suits within a rank, jokers last."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from games.errors import InputError

RANKS = "23456789TJQKA"
SUITS = "cdhs"  # from worst to best, where suits break ties
JOKER = "Joker"
ACE = 14

Cards = tuple[int, ...]

_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_TYPED_CARD = re.compile(r"(joker|10|[2-9tjqka])([cdhs]?)[\s,-]*")


@dataclass(frozen=True)
class Deck:
    """Every rank in every suit, plus jokers."""

    ranks: tuple[str, ...] = tuple(RANKS)
    suits: int = 4
    jokers: int = 0

    def __len__(self) -> int:
        return len(self.ranks) * self.suits + self.jokers

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each card's name, such as "As". A deck with fewer suits keeps the best ones."""
        plain = tuple(rank + suit for rank in self.ranks for suit in SUITS[-self.suits :])
        return plain + (JOKER,) * self.jokers

    def is_joker(self, card: int) -> bool:
        return card >= len(self) - self.jokers

    def rank(self, card: int) -> str:
        return JOKER if self.is_joker(card) else self.ranks[card // self.suits]

    def suit(self, card: int) -> int:
        return card % self.suits

    def value(self, card: int) -> int:
        """2 to 14, with aces high. A deck of more than 13 ranks counts on from 15."""
        if len(self.ranks) > len(RANKS):
            return ACE + int(self.rank(card))
        return rank_value(self.rank(card))

    def show(self, cards: Iterable[int]) -> str:
        return " ".join(self.names[card] for card in sorted(cards, reverse=True))

    def parse(self, text: str) -> Cards:
        """The exact cards in text such as "As 9d"."""
        cards: list[int] = []
        for rank, suit in read_cards(text):
            name = rank + suit
            if rank != JOKER and not suit:
                raise InputError(f"{rank} in {text!r} needs a suit: write it like {rank}s")
            free = [c for c, known in enumerate(self.names) if known == name and c not in cards]
            if not free:
                raise InputError(f"this game's deck has no {name} for {text!r}: name other cards")
            cards.append(free[0])
        return tuple(cards)


def rank_value(rank: str) -> int:
    return RANKS.index(rank) + 2


def read_cards(text: str) -> list[tuple[str, str]]:
    """The (rank, suit) of each typed card. The suit is "" where none was given."""
    rest = text.strip().lower().translate(_SUIT_LETTERS)
    cards: list[tuple[str, str]] = []
    while rest:
        typed = _TYPED_CARD.match(rest)
        if not typed:
            raise InputError(
                f"{rest[0]!r} in {text!r} is not a rank: use 2 to 9, T or 10, J, Q, K and A"
            )
        card = {"joker": JOKER, "10": "T"}.get(typed[1], typed[1].upper()), typed[2]
        if card[1] and card in cards:
            raise InputError(f"{text!r} holds {''.join(card)} twice: give different cards")
        cards.append(card)
        rest = rest[typed.end() :]
    return cards
