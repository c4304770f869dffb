"""Hands of one to five cards, as a player names them: cards that play alike are one hand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from games.arrays import Floats, Ints
from games.cards import JOKER, RANKS, Cards, Deck, Face, count_cards, read_cards, without_sets
from games.errors import InputError
from games.grouping import Groups, group_holdings
from games.hand_words import card_words
from games.ranking import Made

_HEIGHT = {rank: place for place, rank in enumerate((*RANKS, JOKER))}
_SUITEDNESS = re.compile(r"(.*?)[\s,-]*(?:(suited|s)|off[\s-]?suit|off|o)", re.IGNORECASE | re.S)


class Judge(Protocol):
    """Knows what cards make under a game's rules."""

    def made(self, cards: Sequence[int]) -> Made | None: ...

    def words(self, cards: Sequence[int]) -> str: ...


@dataclass(frozen=True, eq=False)
class Hands:
    """Every hand that a player can hold, from weakest to strongest."""

    deck: Deck
    groups: Groups
    suits_matter: bool
    suitless: str = ""  # wild ranks, whose suits play no part in a hand's "s" or "o"
    judge: Judge | None = None  # None where cards make no poker hand

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def size(self) -> int:
        """Cards in a hand."""
        return len(self.groups.of.steps)

    @property
    def examples(self) -> Ints:
        """[hand, card]: one way to hold each."""
        return self.groups.examples

    @property
    def counts(self) -> Ints:
        """[hand]: the ways to hold it."""
        return self.groups.counts

    @cached_property
    def chances(self) -> Floats:
        """How often each hand is dealt."""
        return np.asarray(self.counts / self.counts.sum())

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Such as "A9", "77A" and "AK2s": sets first, then from high to low."""
        faces = self.deck.faces
        return tuple(self._name([faces[c] for c in cards]) for cards in self.examples.tolist())

    def of(self, cards: Sequence[int]) -> int:
        return self.groups.of.one(cards)

    def of_many(self, cards: Ints) -> Ints:
        """The hand of each holding in [..., card]. Its cards must differ, and take any order."""
        return self.groups.of(cards)

    def words(self, hand: int) -> str:
        """Such as "ace-nine high". Small cards go unsaid if they are as weak as they can be."""
        cards = tuple(self.examples[hand].tolist())
        if self.judge:
            return self.judge.words(cards)
        return " and ".join(card_words(self.deck, card, False) for card in cards)

    @cached_property
    def made(self) -> tuple[Made | None, ...]:
        """What each hand makes, if it is a poker hand. Empty without a judge."""
        return tuple(map(self.judge.made, self.examples.tolist())) if self.judge else ()

    def sorted_by(self, strengths: Ints | Floats) -> "Hands":
        """These hands in a new order. Equal ones keep theirs."""
        order = np.argsort(strengths, kind="stable")
        lookup = self.groups.of.then(np.argsort(order))
        return replace(self, groups=Groups(lookup, self.examples[order], self.counts[order]))

    def parse(self, text: str) -> int:
        """The hand meant by "a9", "9A", "A-9", "A9o", "As 9d", "ace nine" and the like."""
        name = text.strip() if text.strip() in self.places else self._name(self._typed(text))
        if name in self.places:
            return self.places[name]
        if name + "s" in self.places:
            raise InputError(f"suits matter in this game: give them, as in {name}s, not {text!r}")
        raise InputError(f"{text!r} cannot be dealt from this game's deck: name another hand")

    @cached_property
    def places(self) -> dict[str, int]:
        """By name."""
        return {name: place for place, name in enumerate(self.names)}

    def _typed(self, text: str) -> list[Face]:
        """The cards in `text`, with suits that stand for a closing "s" or "o"."""
        cards, suited = read_hand(text) if self.size > 1 else (read_cards(text), None)
        if len(cards) != self.size:
            raise InputError(
                f"a hand in this game is {count_cards(self.size)}, "
                f"such as {self.names[-1]}, but {text!r} has {len(cards)}"
            )
        if suited is None:
            return cards
        naturals = [rank for rank, _ in cards if rank not in (JOKER, *self.suitless)]
        if suited and len(set(naturals)) < len(naturals):
            raise InputError(f"a pair cannot be suited: drop the 's' from {text!r}")
        return [(rank, "s" if suited or [rank] == naturals[:1] else "h") for rank, _ in cards]

    def _name(self, cards: list[Face]) -> str:
        if len(cards) == 1:
            return "".join(cards[0]) if self.suits_matter else cards[0][0]
        ranks = [rank for rank, _ in cards]
        name = "".join(sorted(ranks, key=lambda r: (ranks.count(r), _HEIGHT[r]), reverse=True))
        if not self.suits_matter:
            return name
        naturals = [card for card in cards if card[0] != JOKER and card[0] not in self.suitless]
        if not 1 < len(naturals) == len(dict(naturals)):
            return name
        suits = {suit for _, suit in naturals}
        return name + ("o" if len(suits - {""}) > 1 else "" if "" in suits else "s")


def read_hand(text: str) -> tuple[list[Face], bool | None]:
    """Typed cards, and whether they are called suited ("AKs") or not ("AKo"), if either."""
    if short := _SUITEDNESS.fullmatch(without_sets(text)):
        try:
            cards = read_cards(short[1])
        except InputError:  # the "o" of "two", say
            cards = []
        if len(cards) > 1 and not any(suit for _, suit in cards):
            return cards, bool(short[2])
    return read_cards(text), None


def list_hands(
    deck: Deck, size: int, suits_matter: bool, strength: Callable[[Cards], float]
) -> Hands:
    """Group the deck's holdings of `size` cards into hands, ordered by `strength`."""
    hands = Hands(deck, group_holdings(deck, size, suits_matter), suits_matter)
    return hands.sorted_by(np.array([strength(tuple(cards)) for cards in hands.examples.tolist()]))
