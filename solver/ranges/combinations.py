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

Named = list[int | Cards]  # what a term names: whole kinds, and single combinations


@dataclass(frozen=True, eq=False)
class Combinations:
    hands: Hands
    kinds: Hands  # the same holdings, with suited ones told apart

    @cached_property
    def hand_of(self) -> Ints:
        """[kind]."""
        return self.hands.of_many(self.kinds.examples)

    def of_hands(self, hands: Iterable[int]) -> Named:
        """Every combination of these hands."""
        return [kind for hand in hands for kind in self._kinds_by[hand]]

    def of_cards(self, cards: Sequence[Face], suited: bool | None = None) -> Named:
        """Those that have these ranks and any suits given."""
        if any(suit for _, suit in cards):
            faces = list(enumerate(self.hands.deck.faces))
            fits = [[c for c, face in faces if card in (face, (face[0], ""))] for card in cards]
            return list({tuple(sorted(way)) for way in product(*fits) if len(set(way)) == len(way)})
        kinds = self._kinds_by.get(tuple(sorted(rank for rank, _ in cards)), [])
        return [kind for kind in kinds if suited is None or self.is_suited(kind) in (suited, None)]

    def is_suited(self, kind: int) -> bool | None:
        """None where wild cards leave nothing to compare."""
        faces = (self.hands.deck.faces[card] for card in self.kinds.examples[kind].tolist())
        suits = [suit for rank, suit in faces if suit and rank not in self.hands.suitless]
        return len(set(suits)) == 1 if len(suits) > 1 else None

    def hands_in(self, named: Named) -> list[int]:
        """The hands with any combination named, from weakest to strongest."""
        found = (self.hand_of[n] if isinstance(n, int) else self.hands.of(n) for n in named)
        return sorted(set(map(int, found)))

    def frequencies(self, terms: Iterable[tuple[Named, float]]) -> Floats:
        """[hand]. Where terms name the same combination, the later one stands."""
        by_kind, listed = np.zeros(len(self.kinds)), dict[int, dict[Cards, float]]()
        for named, frequency in terms:
            for each in named:
                if isinstance(each, int):
                    by_kind[each] = frequency
                    listed.pop(each, None)
                else:
                    listed.setdefault(self.kinds.of(each), {})[each] = frequency
        played = by_kind * self.kinds.counts
        for kind, some in listed.items():
            played[kind] += sum(some.values()) - by_kind[kind] * len(some)
        # Rounding gives back 0.34 itself, and not its mean over sixteen combinations.
        return np.round(np.bincount(self.hand_of, played) / self.hands.counts, 15).clip(0, 1)

    @cached_property
    def _kinds_by(self) -> dict[int | tuple[str, ...], list[int]]:
        """Their hand, and their ranks."""
        kinds: dict[int | tuple[str, ...], list[int]] = {}
        for kind, cards in enumerate(self.kinds.examples.tolist()):
            for key in (int(self.hand_of[kind]), tuple(sorted(map(self.hands.deck.rank, cards)))):
                kinds.setdefault(key, []).append(kind)
        return kinds


def by_ranks(hands: Hands) -> bool:
    """Whether a hand's own ranks are a fair guide to it. If not, a term names whole hands only."""
    return not (hands.public or set(hands.labels) - {*hands.deck.ranks, JOKER})


def like_holdem(hands: Hands) -> bool:
    return hands.size == 2 and by_ranks(hands) and not hands.split


@lru_cache(maxsize=16)
def combinations_of(hands: Hands) -> Combinations:
    """Hands that "s" and "o" cannot tell apart, such as flush draws, are their own kinds."""
    if by_ranks(hands) and not hands.split:
        groups = group_holdings(hands.deck, hands.size, True, hands.suitless)
        if len(np.unique(hands.of_many(groups.examples))) == len(hands):
            suited = Hands(hands.deck, hands.size, True, hands.suitless, groups=groups)
            return Combinations(hands, suited)
    return Combinations(hands, hands)
