"""How a game's hands are written and typed, such as "A9", "AK2s" and "K9/7"."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import cycle

from games.cards import JOKER, RANKS, SUITS, WILD, Deck, Face, read_cards, without_sets
from games.errors import InputError
from games.grouping import fits_any_suit

_HEIGHT = {rank: place for place, rank in enumerate((*RANKS, WILD, JOKER))}
_SUITEDNESS = re.compile(r"(.*?)[\s,-]*(?:(suited|s)|off[\s-]?suit|off|o)", re.IGNORECASE | re.S)


@dataclass(frozen=True, eq=False)
class Notation:
    """What a hand's name tells of its cards."""

    deck: Deck
    size: int  # cards that a player holds
    suits_matter: bool
    suitless: str = ""  # wild ranks, whose suits play no part in a hand's "s" or "o"
    labels: tuple[str, ...] = ()  # by card: what a name calls it, if not its rank
    public: int = 0  # cards for all to see, which come after a hand's own
    split: bool = False  # whether suits part the hands further than "s" and "o" can tell
    flush_draws: bool = False  # whether a hand of one suit but for a card is told apart

    def name(self, cards: list[Face]) -> str:
        """Of labelled cards: sets first, then from high to low, and a public card after a slash."""
        own, public = cards[: self.size], "".join(f"/{rank}" for rank, _ in cards[self.size :])
        return _in_order(*(rank for rank, _ in own)) + self._suit_mark(own) + public

    def spelled(self, row: list[int]) -> str:
        """Each card with its suit."""
        own = self.deck.show(row[: self.size]).replace(" ", "")
        return "/".join([own, *(self.deck.names[card] for card in row[self.size :])])

    def labelled(self, cards: list[Face]) -> list[Face]:
        """With each card's label in place of its rank."""
        return [(self._label_of.get(face, face[0]), face[1]) for face in cards]

    def with_suits(self, cards: list[Face], suited: bool | None, text: str) -> list[Face]:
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

    @cached_property
    def _label_of(self) -> dict[Face, str]:
        return dict(zip(self.deck.faces, self.labels, strict=False))

    def _suit_mark(self, own: list[Face]) -> str:
        """A single card's suit, "s" or "o". A flush draw has "x", and then its odd card's rank."""
        by_suit = self.suits_matter and not self.split
        if len(own) == 1:
            return own[0][1] if by_suit else ""
        naturals = [card for card in own if not fits_any_suit(card[0], self.suitless)]
        if self.flush_draws and (odd := _odd_rank(naturals)):
            return f"x{odd}"
        paired = len(dict(naturals)) < len(naturals)
        if not by_suit or paired or len(naturals) < 2:
            return ""
        suits = {suit for _, suit in naturals}
        if len(suits - {""}) > 1:
            return "o"
        return "" if "" in suits else "s"


def marked(name: str, mark: str) -> str:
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


@lru_cache(maxsize=2**14)  # many hands differ only in their suits
def _in_order(*ranks: str) -> str:
    if len(ranks) == 1:  # a card alone may be a number, which has no height
        return ranks[0]
    return "".join(sorted(ranks, key=lambda rank: (ranks.count(rank), _height(rank)), reverse=True))


def _height(label: str) -> tuple[int, str]:
    return _HEIGHT[label if label in _HEIGHT else label[0]], label


def _odd_rank(cards: list[Face]) -> str:
    """Of the one card whose suit differs from that of two or more others, if there is such."""
    suits = [suit for _, suit in cards]
    if len(set(suits)) != 2 or "" in suits or len(set(cards)) < len(cards):
        return ""
    odd = [rank for rank, suit in cards if suits.count(suit) == 1]
    return odd[0] if len(odd) == 1 else ""
