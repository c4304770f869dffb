"""Hands of one to five cards, as a player names them: cards that play alike are one hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Protocol

import numpy as np

from games.arrays import Floats, Ints
from games.cards import SUITS, Face, count_cards, read_cards
from games.errors import InputError
from games.grouping import Groups
from games.hand_words import card_words
from games.notation import Notation, marked, read_hand
from games.ranking import Made


class Judge(Protocol):
    """Knows what cards make under a game's rules."""

    def made(self, cards: Sequence[int]) -> Made | None: ...

    def words(self, cards: Sequence[int]) -> str: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Hands(Notation):
    """Every hand that a player can hold, from weakest to strongest."""

    groups: Groups
    flushes: bool = False  # whether, if they are `split`, that is for the sake of flushes
    judge: Judge | None = None  # None where cards make no poker hand

    def __len__(self) -> int:
        return len(self.counts)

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
        """Where "s" and "o" fall short, a name has suits, and stands for any that play alike."""
        rows, faces = self.examples.tolist(), self.deck.faces
        names = [self.name(self.labelled([faces[card] for card in row])) for row in rows]
        namesakes = defaultdict(list)
        for hand, name in enumerate(names if self.split else ()):
            namesakes[name].append(hand)
        for name, parts in namesakes.items():
            if len(parts) == 1:
                continue
            for hand in parts:
                names[hand] = self.spelled(rows[hand])
            if self.flushes:
                names[parts[0]], names[parts[-1]] = marked(name, "o"), marked(name, "s")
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
        name = self.name(self.with_suits(self.labelled(cards), suited, text))
        if self.split and suited is not None and name not in self.places:
            name = marked(name, "s" if suited else "o")
        if name in self.places:
            return self.places[name]
        example = marked(name, "s")
        if example not in self.places:
            if not self.split:
                raise InputError(
                    f"{text!r} cannot be dealt from this game's deck: name another hand"
                )
            example = self.spelled(self.examples[-1].tolist())
        raise InputError(f"suits matter in this game: give them, as in {example}, not {text!r}")

    def beside(self, public: str) -> tuple[Ints, tuple[str, ...]]:
        """The hands that go with a typed public card, and their names without it."""
        typed = [label for label, _ in self.labelled(read_cards(public))]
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

    def _fitting(self, cards: list[Face]) -> set[int]:
        """Every hand that the cards could be, whatever the suits that were left out."""
        faces = list(self.deck.faces)
        suitless = [(label, "") for label, _ in self.labelled(faces)]
        spellings = list(zip(faces, suitless, strict=True))  # by card
        choices = [[card for card, its in enumerate(spellings) if typed in its] for typed in cards]
        return {self.of(row) for row in product(*choices) if len(set(row)) == len(row)}
