"""Hands of one or two cards, as a player names them: cards that play alike are one hand."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from games.arrays import Floats, Ints
from games.cards import JOKER, Cards, Deck, read_cards
from games.errors import InputError

_SUITEDNESS = re.compile(r"((?:10|[2-9tjqka])[\s,-]*(?:10|[2-9tjqka]))\s*([so])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Hands:
    """Every hand that a player can hold, from weakest to strongest."""

    deck: Deck
    names: tuple[str, ...]
    index: Ints  # [card] or [card, card] -> place in `names`; -1 for one card held twice
    suits_matter: bool

    def __len__(self) -> int:
        return len(self.names)

    @property
    def size(self) -> int:
        """Cards in a hand."""
        return self.index.ndim

    @cached_property
    def chances(self) -> Floats:
        """How often each hand is dealt."""
        dealt = self.index[self.index >= 0]
        return np.bincount(dealt) / len(dealt)

    def of(self, cards: Cards) -> int:
        return int(self.index[cards])

    def parse(self, text: str) -> int:
        """The hand meant by "a9", "9A", "A-9", "A9o", "As 9d" and the like."""
        name = text.strip() if text.strip() in self.names else self._typed_name(text)
        if name in self.names:
            return self.names.index(name)
        if name + "s" in self.names:
            raise InputError(f"suits matter in this game: give them, as in {name}s, not {text!r}")
        raise InputError(f"{text!r} cannot be dealt from this game's deck: name another hand")

    def _typed_name(self, text: str) -> str:
        short = _SUITEDNESS.fullmatch(text.strip()) if self.size == 2 else None
        cards = read_cards(short[1] if short else text)
        if len(cards) != self.size:
            raise InputError(
                f"a hand in this game is {('one card', 'two cards')[self.size - 1]}, "
                f"such as {self.names[-1]}, but {text!r} has {len(cards)}"
            )
        if short:
            cards = [(cards[0][0], "s"), (cards[1][0], "s" if short[2] in "sS" else "h")]
            if cards[0] == cards[1]:
                raise InputError(f"a pair cannot be suited: drop the 's' from {text!r}")
        return _name(self.deck, cards, self.suits_matter)


def list_hands(
    deck: Deck, size: int, suits_matter: bool, strength: Callable[[Cards], float]
) -> Hands:
    """Group the deck's holdings of `size` cards into hands, ordered by `strength`."""
    faces = [(deck.rank(c), name.removeprefix(deck.rank(c))) for c, name in enumerate(deck.names)]
    holdings: dict[str, list[Cards]] = {}
    for cards in permutations(range(len(deck)), size):
        holdings.setdefault(_name(deck, [faces[c] for c in cards], suits_matter), []).append(cards)
    names = tuple(sorted(holdings, key=lambda name: strength(holdings[name][0])))
    index = np.full((len(deck),) * size, -1)
    for place, name in enumerate(names):
        index[tuple(zip(*holdings[name], strict=True))] = place
    return Hands(deck, names, index, suits_matter)


def _name(deck: Deck, cards: list[tuple[str, str]], suits_matter: bool) -> str:
    if len(cards) == 1:
        return "".join(cards[0]) if suits_matter else cards[0][0]
    (high, suit), (low, other) = cards
    if high in deck.ranks and (
        low not in deck.ranks or deck.ranks.index(low) > deck.ranks.index(high)
    ):
        high, low = low, high
    if not (suits_matter and suit and other) or high in (low, JOKER):
        return high + low
    return high + low + ("s" if suit == other else "o")
