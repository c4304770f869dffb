"""Another deal that looks the same to one player, for searches that must not peek.

Unseen cards are shuffled and unseen choices are made at random, until a replay gives the player
the same log. That is an exact sample. Where payments between hidden hands make a fit too rare to
hit on, the true deal is stirred instead, a few cards at a time, which only comes near one.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from games.errors import InputError
from games.table import CHANCE, Kind, Move, Table

FRESH_TRIES = 100
STIRS = 200
STIRRED_SHARE = 0.15  # of the unseen cards and choices, each time


def redeal(start: Table[Any], now: Table[Any], player: int, rng: np.random.Generator) -> list[Move]:
    """Moves from `start`. Earlier deals stay as they were: the deck has been shuffled since."""
    shuffled = deepcopy(start)
    for move in now.earlier_moves:
        shuffled.make(move)
    deal, moves = _Deal(shuffled, now, player), list(now.moves[len(shuffled.moves) :])
    for _ in range(FRESH_TRIES):
        if (fitting := deal.changed(moves, 1, rng)) is not None:
            return [*shuffled.moves, *fitting]
    for _ in range(STIRS):
        moves = deal.changed(moves, STIRRED_SHARE, rng) or moves
    return [*shuffled.moves, *moves]


class _Deal:
    """One deal from its shuffle on, and what the player does not know of it."""

    def __init__(self, shuffled: Table[Any], now: Table[Any], player: int) -> None:
        self._shuffled, self._player, self._log = shuffled, player, now.logs[player]
        events = self._log[len(shuffled.logs[player]) :]
        self._deck = np.arange(len(now.rules.deck))
        self._unseen = np.setdiff1d(self._deck, [card for each in events for card in each.cards])
        heard = [deque[int]() for _ in now.logs]  # by player
        for event in events:
            if event.kind == Kind.ACTS:
                heard[event.player].append(event.action)
        self._secret: set[int] = set()  # the places of the choices that the player did not see
        table = deepcopy(shuffled)
        for place, move in enumerate(now.moves[len(shuffled.moves) :]):
            if table.turn not in (CHANCE, player):
                if heard[table.turn] and heard[table.turn][0] == move:
                    heard[table.turn].popleft()
                else:
                    self._secret.add(place)
            table.make(move)

    def changed(
        self, moves: list[Move], share: float, rng: np.random.Generator
    ) -> list[Move] | None:
        """The moves with this share of their secrets drawn anew, if the player sees no change."""
        stirred, becomes = self._unseen[rng.random(len(self._unseen)) < share], self._deck.copy()
        becomes[stirred] = rng.permutation(stirred)
        table = deepcopy(self._shuffled)
        for place, move in enumerate(moves):
            tries: Sequence[Move] = [move]
            if isinstance(move, tuple):
                tries = [tuple(becomes[list(move)].tolist())]
            elif place in self._secret and rng.random() < share:
                tries = rng.permutation(table.legal_actions()).tolist()
            if (after := self._first_fit(table, tries)) is None:
                return None
            table = after
        whole = len(table.logs[self._player]) == len(self._log)
        return list(table.moves[len(self._shuffled.moves) :]) if whole else None

    def _first_fit(self, table: Table[Any], tries: Sequence[Move]) -> Table[Any] | None:
        """The table after the first of these that looks right, such as a throw of as many cards."""
        for move in tries:
            after = deepcopy(table)
            with suppress(InputError):  # with other cards, a throw or a redeal may not be possible
                after.make(move)
                if (log := after.logs[self._player]) == self._log[: len(log)]:
                    return after
        return None
