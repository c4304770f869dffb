"""Deals that depend only on the seed, the game's number and the deal's number.

So a game can be replayed with other players, in any environment and any process, on the same
cards. NumPy's generators cannot run thousands of separate streams in one array, so each card's
sort key is a SplitMix64 hash of those numbers instead.
"""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from games.arrays import Ints
from games.families import new_table
from games.rules import Rules
from games.table import CHANCE, Table, given_pot, whole_number

MAX_SEED = 2**64 - 1
RESHUFFLE = 2**40  # added to a deal's number for each shuffle of its discards
_CARD_BITS = 9  # enough for the largest deck


def shuffled(size: int, seed: int, games: ArrayLike, deals: ArrayLike) -> Ints:
    """[game, place in the deck]: the order of the cards for each game's deal."""
    start = _split(np.array([check_seed(seed)], np.uint64), 0)
    cards = np.arange(size, dtype=np.uint64)
    keys = _split(_split(_split(start, games), deals)[:, None], cards)
    keys <<= _CARD_BITS
    keys |= cards  # sorting the cards inside their keys is quicker than an argsort
    keys.sort(axis=1)
    keys &= 2**_CARD_BITS - 1
    return keys.view(np.int64)


def check_seed(seed: int) -> int:
    return whole_number(seed, "seed", 0, MAX_SEED)


def opening_table(rules: Rules, pot: float | None, max_hands: int) -> Table[Any]:
    return new_table(rules, given_pot(rules, pot), max_hands)


def _split(state: NDArray[np.uint64], place: ArrayLike) -> NDArray[np.uint64]:
    """The number at `place` in the SplitMix64 stream that starts from `state`."""
    mixed = state + (np.array(place, np.uint64, ndmin=1) + 1) * 0x9E3779B97F4A7C15
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> shift
        mixed *= factor
    mixed ^= mixed >> 31
    return mixed


class SeededGame:
    """A table that deals for itself, so that it is always a player's turn, or over."""

    def __init__(
        self,
        rules: Rules,
        seed: int = 0,
        number: int = 0,
        pot: float | None = None,
        max_hands: int = 1000,
    ) -> None:
        self.table = opening_table(rules, pot, max_hands)
        self._seed, self._number, self._deals = seed, whole_number(number, "number", 0), 0
        self._shuffle, self._deck = -1, list[int]()
        self._deal()

    def act(self, action: int) -> list[float]:
        """Each player's reward. As in OpenSpiel, the first pot is charged with the first hand."""
        had = self.table.won
        self.table.act(action)
        return self._rewards(had)

    def act_together(self, actions: Sequence[int]) -> list[float]:
        """The same for a whole drop, by player."""
        had = self.table.won
        self.table.act_together(actions)
        return self._rewards(had)

    def _rewards(self, had: tuple[float, ...]) -> list[float]:
        self._deal()
        return [now - then for now, then in zip(self.table.won, had, strict=True)]

    def _deal(self) -> None:
        while self.table.turn == CHANCE:
            table = self.table
            self._deals += not table.dealt
            if (shuffle := self._deals - 1 + RESHUFFLE * table.reshuffles) != self._shuffle:
                deck = shuffled(len(table.rules.deck), self._seed, self._number, shuffle)
                self._shuffle, self._deck = shuffle, deck[0].tolist()
            table.deal_from(self._deck)


class GameCounter:
    """Gives an environment's games their seeds and numbers.

    Until it is seeded, each game draws its own seed, so copies of it deal different cards.
    """

    def __init__(self) -> None:
        self._seed: int | None = None
        self._started = 0

    def next(self, seed: int | None) -> tuple[int, int]:
        """The first game of a new seed, or the next game of the last one."""
        if seed is not None:
            self._seed, self._started = check_seed(seed), 0
        self._started += 1
        return secrets.randbits(64) if self._seed is None else self._seed, self._started - 1
