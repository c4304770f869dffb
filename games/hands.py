"""Hands of one to five cards, as a player names them: cards that play alike are one hand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, product
from typing import Protocol

import numpy as np

from games.arrays import Floats, Ints
from games.cards import (
    JOKER,
    RANKS,
    SUITS,
    WILD,
    Cards,
    Deck,
    Face,
    count_cards,
    read_cards,
    without_sets,
)
from games.errors import InputError
from games.grouping import Groups, fits_any_suit, group_holdings
from games.hand_words import card_words
from games.ranking import Made

_HEIGHT = {rank: place for place, rank in enumerate((*RANKS, WILD, JOKER))}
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
    labels: tuple[str, ...] = ()  # by card: what a name calls it, if not its rank
    public: int = 0  # cards for all to see, which come after a hand's own
    split: bool = False  # whether suits part the hands further than "s" and "o" can tell
    flushes: bool = False  # whether, if so, that is for the sake of flushes
    flush_draws: bool = False  # whether a hand of one suit but for a card is told apart
    judge: Judge | None = None  # None where cards make no poker hand

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def size(self) -> int:
        """Cards that a player holds."""
        return len(self.groups.of.steps) - self.public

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
        """Such as "A9", "77A" and "AK2s": sets first, then from high to low.

        A flush draw such as "AK952x2" is of one suit except for the rank after the "x".

        A public card follows a slash, as in "K9/7". Where "s" and "o" are not enough, each card
        has its suit, and stands for any that play alike.
        """
        rows = [[self.deck.faces[card] for card in row] for row in self.examples.tolist()]
        names = [self._name(self._labelled(row)) for row in rows]
        alike: dict[str, list[int]] = {}
        for hand, name in enumerate(names if self.split else ()):
            alike.setdefault(name, []).append(hand)
        for name, parts in alike.items():
            for hand in parts if parts[1:] else ():
                names[hand] = self._spelled(self.examples[hand].tolist())
            if parts[1:] and self.flushes:
                names[parts[0]], names[parts[-1]] = _marked(name, "o"), _marked(name, "s")
        return tuple(names)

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
        if text.strip() in self.places:
            return self.places[text.strip()]
        cards, suited = self._typed(text)
        if self.split and suited is None and len(found := self._fitting(cards)) == 1:
            return found.pop()
        name = self._name(self._suited(self._labelled(cards), suited, text))
        if self.split and suited is not None and name not in self.places:
            name = _marked(name, "s" if suited else "o")
        if name in self.places:
            return self.places[name]
        if (example := _marked(name, "s")) in self.places or self.split:
            example = (
                example if example in self.places else self._spelled(self.examples[-1].tolist())
            )
            raise InputError(f"suits matter in this game: give them, as in {example}, not {text!r}")
        raise InputError(f"{text!r} cannot be dealt from this game's deck: name another hand")

    def beside(self, public: str) -> tuple[Ints, tuple[str, ...]]:
        """The hands that go with a typed public card, and their names without it."""
        typed = [label for label, _ in self._labelled(read_cards(public))]
        places = np.flatnonzero([[self.labels[card]] == typed for card in self.examples[:, -1]])
        if not len(places):
            raise InputError(f"{public!r} is not one card of this game's deck: name one, like 7h")
        return places, tuple(self.names[hand].partition("/")[0] for hand in places)

    @cached_property
    def places(self) -> dict[str, int]:
        """By name."""
        return {name: place for place, name in enumerate(self.names)}

    def _typed(self, text: str) -> tuple[list[Face], bool | None]:
        """The cards in `text`, the public one last; and any closing "s" or "o"."""
        own, _, public = text.partition("/") if self.public else (text, "", "")
        # Where a card is wild for its suit, a closing "s" is that suit, unless flushes count.
        by_suit = not self.suits_matter and any(label[-1] in SUITS for label in self.labels)
        plain = by_suit or self.size + self.public == 1
        cards, suited = (read_cards(own), None) if plain else read_hand(own)
        turned = read_cards(public)
        if len(turned) != self.public and len(cards) == self.size:
            raise InputError(
                f"a card is turned in this game: give it with --turned, or as in {self.names[-1]}"
            )
        if len(cards) != self.size:
            raise InputError(
                f"a hand in this game is {count_cards(self.size)}, "
                f"such as {self.names[-1]}, but {text!r} has {len(cards)}"
            )
        if twice := [face for face in turned if face[1] and face in cards]:
            raise InputError(f"{''.join(twice[0])} cannot be both held and turned: change one")
        return cards + turned, suited

    def _labelled(self, cards: list[Face]) -> list[Face]:
        """With each card's label in place of its rank."""
        labels = dict(zip(self.deck.faces, self.labels, strict=False))
        return [(labels.get(face, face[0]), face[1]) for face in cards]

    def _suited(self, cards: list[Face], suited: bool | None, text: str) -> list[Face]:
        """With suits that stand for a closing "s" or "o"."""
        if suited is None or self.split:
            return cards
        naturals = [
            rank for rank, _ in cards[: self.size] if not fits_any_suit(rank, self.suitless)
        ]
        if suited and len(set(naturals)) < len(naturals):
            raise InputError(f"a pair cannot be suited: drop the 's' from {text!r}")
        mixed = dict(zip(naturals, cycle(SUITS)))
        return [(rank, "s" if suited else mixed.get(rank, "s")) for rank, _ in cards]

    def _fitting(self, cards: list[Face]) -> set[int]:
        """Every hand that the cards could be, whatever the suits that were left out."""
        labelled = list(zip(self.deck.faces, self._labelled(list(self.deck.faces)), strict=True))
        choices = [
            [c for c, (face, (label, _)) in enumerate(labelled) if typed in (face, (label, ""))]
            for typed in cards
        ]
        return {self.of(row) for row in product(*choices) if len(set(row)) == len(row)}

    def _name(self, cards: list[Face]) -> str:
        own, public = cards[: self.size], "".join(f"/{rank}" for rank, _ in cards[self.size :])
        by_suit = self.suits_matter and not self.split
        if len(own) == 1:
            return ("".join(own[0]) if by_suit else own[0][0]) + public
        ranks = [rank for rank, _ in own]
        name = "".join(sorted(ranks, key=lambda r: (ranks.count(r), _height(r)), reverse=True))
        naturals = [card for card in own if not fits_any_suit(card[0], self.suitless)]
        if self.flush_draws and (odd := _odd_rank(naturals)):
            return f"{name}x{odd}{public}"
        if not by_suit or not 1 < len(naturals) == len(dict(naturals)):
            return name + public
        suits = {suit for _, suit in naturals}
        return name + ("o" if len(suits - {""}) > 1 else "" if "" in suits else "s") + public

    def _spelled(self, row: list[int]) -> str:
        own = self.deck.show(row[: self.size]).replace(" ", "")
        return "/".join([own, *(self.deck.names[card] for card in row[self.size :])])


def _height(label: str) -> tuple[int, str]:
    return _HEIGHT[label if label in _HEIGHT else label[0]], label


def _odd_rank(cards: list[Face]) -> str:
    """Of the one card whose suit differs from that of two or more others, if there is such."""
    suits = [suit for _, suit in set(cards)]
    odd = [rank for rank, suit in cards if suits.count(suit) == 1]
    return (
        odd[0]
        if len(odd) == 1 and len(set(suits)) == 2 and all(suits) and len(suits) == len(cards)
        else ""
    )


def _marked(name: str, mark: str) -> str:
    own, slash, public = name.partition("/")
    return own + mark + slash + public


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
