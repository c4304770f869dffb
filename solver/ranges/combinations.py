"""The combinations that a range names. A hand's frequency is the mean over its own.

A range may tell apart what the game does not: K7s is a quarter of K7. Five cards have too many
combinations to list, so those that share ranks and are all suited, or all not, are one kind.
Only combinations with named suits are listed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from games.arrays import Floats, Ints
from games.cards import JOKER, Cards, Face
from games.grouping import group_holdings
from games.hands import Hands


@dataclass(frozen=True)
class Named:
    """What one term names."""

    kinds: Sequence[int] = ()
    listed: Sequence[Cards] = ()

    def __bool__(self) -> bool:
        return bool(self.kinds or self.listed)

    @staticmethod
    def union(parts: Iterable["Named"]) -> "Named":
        each = list(parts)
        return Named([k for p in each for k in p.kinds], [c for p in each for c in p.listed])


@dataclass(frozen=True, eq=False)
class Combinations:
    hands: Hands
    kinds: Hands  # the same holdings, with suited ones told apart

    @cached_property
    def hand_of(self) -> Ints:
        """[kind]."""
        return self.hands.of_many(self.kinds.examples)

    def of_hands(self, hands: Sequence[int]) -> Named:
        """Every combination of these hands."""
        return Named([kind for hand in hands for kind in self._kinds_by_hand[hand]])

    def of_cards(self, cards: Sequence[Face], suited: bool | None = None) -> Named:
        """Those that have these ranks and any suits given."""
        if any(suit for _, suit in cards):
            faces = list(enumerate(self.hands.deck.faces))
            fits = [[c for c, face in faces if card in (face, (face[0], ""))] for card in cards]
            ways = {tuple(sorted(way)) for way in product(*fits) if len(set(way)) == len(way)}
            return Named(listed=sorted(ways))
        kinds = self._kinds_by_ranks.get(tuple(sorted(rank for rank, _ in cards)), [])
        return Named(
            [kind for kind in kinds if self.is_suited(kind) in (suited, None) or suited is None]
        )

    def is_suited(self, kind: int) -> bool | None:
        """None where wild cards leave nothing to compare."""
        deck, cards = self.hands.deck, self.kinds.examples[kind].tolist()
        suits = [
            suit
            for rank, suit in (deck.faces[c] for c in cards)
            if suit and rank not in self.hands.suitless
        ]
        return len(set(suits)) == 1 if len(suits) > 1 else None

    def hands_in(self, named: Named) -> list[int]:
        """The hands with any combination named, from weakest to strongest."""
        listed = (self.hands.of(cards) for cards in named.listed)
        return sorted({*self.hand_of[list(named.kinds)].tolist(), *listed})

    def frequencies(self, terms: Iterable[tuple[Named, float]]) -> Floats:
        """[hand]. Where terms name the same combination, the later one stands."""
        by_kind = np.zeros(len(self.kinds))
        listed: dict[int, dict[Cards, float]] = {}
        for named, frequency in terms:
            by_kind[list(named.kinds)] = frequency
            for kind in named.kinds if listed else ():
                listed.pop(kind, None)
            for cards in named.listed:
                listed.setdefault(self.kinds.of(cards), {})[cards] = frequency
        played = by_kind * self.kinds.counts
        for kind, some in listed.items():
            played[kind] = by_kind[kind] * (self.kinds.counts[kind] - len(some)) + sum(
                some.values()
            )
        # Rounding gives back 0.34 itself, and not its mean over sixteen combinations.
        return np.round(np.bincount(self.hand_of, played) / self.hands.counts, 15)

    @cached_property
    def _kinds_by_hand(self) -> list[list[int]]:
        kinds: list[list[int]] = [[] for _ in range(len(self.hands))]
        for kind, hand in enumerate(self.hand_of.tolist()):
            kinds[hand].append(kind)
        return kinds

    @cached_property
    def _kinds_by_ranks(self) -> dict[tuple[str, ...], list[int]]:
        kinds: dict[tuple[str, ...], list[int]] = {}
        for kind, cards in enumerate(self.kinds.examples.tolist()):
            kinds.setdefault(tuple(sorted(map(self.hands.deck.rank, cards))), []).append(kind)
        return kinds


def by_ranks(hands: Hands) -> bool:
    """Whether ranks and "s" or "o" tell the hands apart. If not, a term names whole hands only."""
    return not (hands.public or hands.split or set(hands.labels) - {*hands.deck.ranks, JOKER})


def like_holdem(hands: Hands) -> bool:
    return hands.size == 2 and by_ranks(hands)


@lru_cache(maxsize=16)
def combinations_of(hands: Hands) -> Combinations:
    if not by_ranks(hands):
        return Combinations(hands, hands)
    groups = group_holdings(hands.deck, hands.size, True, hands.suitless)
    return Combinations(hands, Hands(hands.deck, groups, True, hands.suitless))
