"""The deck. A card is a small integer: ranks from low to high, suits within a rank, jokers last."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import comb
from typing import cast

import numpy as np

from games.arrays import Ints
from games.errors import InputError

RANKS = "23456789TJQKA"
SUITS = "cdhs"  # from worst to best, where suits break ties
JOKER = "Joker"
WILD = "Wild"  # in a hand's name: any card that is wild for its suit, or by name

_SPOKEN = "two three four five six seven eight nine ten jack queen king ace"
RANK_WORDS = dict(zip(RANKS, _SPOKEN.split(), strict=True))
SUIT_WORDS = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))

Cards = tuple[int, ...]
Face = tuple[str, str]  # rank and suit; the suit is "" for a joker, or where none was typed

_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_TYPED_RANKS = {word: rank for rank, word in RANK_WORDS.items()} | {
    "joker": JOKER,
    "wild": WILD,
    "deuce": "2",
    "trey": "3",
    "10": "T",
}
_TYPED_CARD = re.compile(
    rf"({'|'.join(_TYPED_RANKS)}|[2-9tjqka])"
    rf"(?:\s+of\s+({'|'.join(SUIT_WORDS.values())})|([cdhs]?))[\s,-]*"
)

_RANK_WORD = "|".join(filter(str.isalpha, _TYPED_RANKS))
PLURAL_RANK = rf"(?:{_RANK_WORD})(?:e|')?s\b"  # such as "nines"
_SET_SIZES = {
    "two": r"two|(?:pocket |one )?pair(?: of)?|pocket",
    "three": r"three(?: of a kind)?|trips?|set of",
    "four": r"four(?: of a kind)?|quads?",
    "five": r"five(?: of a kind)?",
}
_SET = re.compile(rf"\b(?:({'|'.join(_SET_SIZES)}) )?({_RANK_WORD})(?:e|')?s\b( full(?: of)?)?")
_SMALL_WORDS = re.compile(  # "a" is an ace unless it joins or opens a phrase
    rf"\b(?:(?:and|with|plus)(?: an? (?!and|with|plus))?|an? (?={_RANK_WORD}|full)|the"
    r"|two pairs?|full house|kickers?|(?:high|low)$)\b"
)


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
        return tuple(rank + suit for rank, suit in self.faces)

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        plain = tuple((rank, suit) for rank in self.ranks for suit in SUITS[-self.suits :])
        return plain + ((JOKER, ""),) * self.jokers

    @property
    def numbered(self) -> bool:
        """Whether it has too many ranks for their usual names."""
        return len(self.ranks) > len(RANKS)

    def rank(self, card: int) -> str:
        return self.faces[card][0]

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


def numbered(count: int, thing: str) -> str:
    """Such as "1 leg" and "3,000 hands"."""
    return f"{count:,} {thing}{'s' * (count != 1)}"


def counted(count: int, thing: str) -> str:
    """Such as "no legs", "one card" and "three suits"."""
    number = {0: "no", 1: "one"}.get(count) or RANK_WORDS.get(str(count), str(count))
    return f"{number} {thing}{'' if count == 1 else 's'}"


def count_cards(count: int) -> str:
    return counted(count, "card")


@lru_cache(maxsize=16)
def every_holding(deck_size: int, count: int) -> Ints:
    """[holding, card]: as `itertools.combinations` lists them, but read-only and in 16 bits."""
    columns = np.zeros((0, 1), np.int16)
    for size in range(1, count + 1):
        # What can follow a first card is a tail of the list of holdings one card smaller.
        tails = [comb(deck_size - first - 1, size - 1) for first in range(deck_size)]
        rest = np.hstack([columns[:, columns.shape[1] - tail :] for tail in tails])
        columns = np.vstack([np.repeat(np.arange(deck_size, dtype=np.int16), tails), rest])
    columns.flags.writeable = False
    return cast(Ints, columns.T)


def plain_sets(text: str) -> str:
    """Lower case, with each set said one way: "2 kings" and "a pair of Ks" are "two kings"."""
    plain = " ".join(text.lower().replace("\u2019", "'").translate(_SUIT_LETTERS).split())
    for size, words in _SET_SIZES.items():
        # After a figure, "9s" is a card: "2 9s" is a two and the nine of spades.
        counted = rf"\b(?:(?:{words})[ -](10|[2-9tjqka])'?s\b|(?:{words}|{_TYPED_RANKS[size]}) "
        plain = re.sub(rf"{counted}(?={PLURAL_RANK}))", partial(_set_words, size), plain)
    return plain


def _set_words(size: str, typed: re.Match[str]) -> str:
    return f"{size} {RANK_WORDS[_rank(typed[1])]}s" if typed[1] else f"{size} "


def without_sets(text: str) -> str:
    """Each card named once: "two jacks and a nine" is "jack jack nine"."""

    def each_card(said: re.Match[str]) -> str:
        size = said[1] or ("three" if said[3] else "two")
        return f"{said[2]} " * int(_rank(size))

    return _SET.sub(each_card, _SMALL_WORDS.sub(" ", plain_sets(text))).strip(" ,-")


def _rank(typed: str) -> str:
    return _TYPED_RANKS.get(typed, typed.upper())


def read_cards(text: str) -> list[Face]:
    """The (rank, suit) of each card in "As 9d" or "two jacks, nine". A suit may be ""."""
    rest = without_sets(text)
    cards: list[Face] = []
    while rest:
        typed = _TYPED_CARD.match(rest)
        if not typed:
            raise InputError(
                f"{rest[0]!r} in {text!r} is not a rank: use 2 to 9, T or 10, J, Q, K and A"
            )
        card = _rank(typed[1]), (typed[2] or typed[3])[:1]
        if card[1] and card in cards:
            raise InputError(f"{text!r} holds {''.join(card)} twice: give different cards")
        cards.append(card)
        rest = rest[typed.end() :]
    return cards
