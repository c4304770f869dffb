"""What players remember of the hand so far, and so which spots there are.

A spot is a history and the card handed over. Arrays of play or values are [history, gave, rank],
where `gave` has one place more than there are ranks, for a player who handed nothing over.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from games.arrays import Ints
from games.trade.table import BLOCKED, KEEP, TradeTable

WORDS = (*TradeTable.ACTIONS, BLOCKED)  # what the table sees a player do
STOPPED = WORDS.index(BLOCKED)
MOST_TRIES_RECALLED = 3

History = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Recall:
    histories: tuple[History, ...]  # seat by seat; each may stand for others that play alike
    follows: Ints  # [history, word] -> the next seat's history; the dealer's lead nowhere
    rows: tuple[slice, ...]  # by seat: its histories

    def place(self, before: History) -> int:
        """The history that stands for `before`."""
        row = 0
        for word in before:
            row = self.follows[row, WORDS.index(word)]
        return int(row)

    @cached_property
    def same_as(self) -> dict[str, str]:
        """A listed history and one more action, where another is listed in its place."""
        pairs = (
            ((*history, word), self.histories[row])
            for history, rows in zip(self.histories, self.follows, strict=False)
            for word, row in zip(WORDS, rows, strict=True)
        )
        return {",".join(real): ",".join(listed) for real, listed in pairs if real != listed}


@cache
def whole_recall(seats: int) -> Recall:
    return _recall(seats, lambda history: history)


@cache
def short_recall(seats: int) -> Recall:
    """Ten players have 29,524 histories, and little in them bears on the next choice."""
    return _recall(seats, _gist)


def _gist(history: History) -> Hashable:
    """The last action, who first tried to trade, and how many have tried."""
    tried = [seat for seat, word in enumerate(history) if word != WORDS[KEEP]]
    return history[-1], tuple(tried[:1]), min(len(tried), MOST_TRIES_RECALLED)


def _recall(seats: int, gist: Callable[[History], Hashable]) -> Recall:
    histories: list[History] = [()]
    follows, starts = [], [0, 1]
    for _ in range(seats - 1):
        places: dict[Hashable, int] = {}
        for history in histories[starts[-2] :]:
            for longer in ((*history, word) for word in WORDS):
                follows.append(places.setdefault(gist(longer), len(histories)))
                if follows[-1] == len(histories):
                    histories.append(longer)
        starts.append(len(histories))
    rows = tuple(slice(*ends) for ends in pairwise(starts))
    return Recall(tuple(histories), np.reshape(follows, (-1, len(WORDS))), rows)
