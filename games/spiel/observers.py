"""What a player sees, as OpenSpiel's strings and tensors."""

from dataclasses import dataclass
from math import asinh
from typing import Any

import numpy as np

from games.arrays import Floats
from games.spiel.parameters import table_label
from games.table import DUMMY, Event, Kind, Table

_PUBLIC_PARTS = ("before", "state", "public", "took")
_WIDEST_ASINH = 32  # above that of any sum of money


class PartObserver:
    """This hand as it stands: what all can see of it, what only the player can, or both."""

    def __init__(self, start: Table[Any], public: bool = True, private: bool = True) -> None:
        self._public, self._private = public, private
        parts = self._parts(start, 0)
        ends = np.cumsum([part.size for part in parts.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        pieces = zip(parts.items(), np.split(self.tensor, ends[:-1]), strict=True)
        self.dict = {name: piece.reshape(part.shape) for (name, part), piece in pieces}

    def set_from(self, state: Any, player: int) -> None:
        for name, part in self._parts(state.table, player).items():
            self.dict[name][...] = part

    def string_from(self, state: Any, player: int) -> str:
        table, view = state.table, state.table.view(player)
        own = f"seat {view.seat}, cards [{table.rules.deck.show(view.cards)}]"
        shared = (
            f"pot {view.pot:.12g}, round {view.round}, before {view.before}, score {view.score}"
        )
        if view.public or view.took:
            shared += f", turned [{table.rules.deck.show(view.public)}], took {view.took}"
        if not self._private:
            details = view.details[table.PRIVATE_DETAILS :]
            return f"p{table.player_at(0)} first, {shared}, details {details}"
        if not self._public:
            return f"{own}, details {view.details[: table.PRIVATE_DETAILS]}"
        return f"{own}, {shared}, details {view.details}"

    def _parts(self, table: Table[Any], player: int) -> dict[str, Floats]:
        """A family's other features count as private, since they may be."""
        view = table.view(player)
        parts = table.features_of(view)
        if self._public and self._private:
            return parts
        shared = {name: parts.pop(name) for name in _PUBLIC_PARTS if name in parts}
        state = shared["state"]
        secret = len(state) - len(view.details) + np.arange(table.PRIVATE_DETAILS)
        if self._private:
            return parts | ({"details": state[secret]} if len(secret) else {})
        first = np.eye(table.rules.seats)[table.player_at(0)]
        return {"first": first} | shared | {"state": np.delete(state, secret)}


@dataclass
class _Recalled:
    """One player's latest information state. The next one usually just adds to it."""

    log: tuple[Event, ...]
    numbers: list[float]
    end: int  # of the log's numbers


class RecallObserver(PartObserver):
    """This hand's features, and then a number for everything that the player has seen.

    The string names the table, so that a policy learnt at one never passes for another's.
    """

    def __init__(self, start: Table[Any]) -> None:
        self._seats, self._cards = start.rules.seats, len(start.rules.deck)
        self._actions, self._label = len(start.action_names()), table_label(start.rules)
        self._log_at = len(start.observation(start.view(0)))
        self._log_size = start.max_hands * start.log_rows_per_hand
        self._latest: dict[int, _Recalled] = {}
        super().__init__(start)

    def string_from(self, state: Any, player: int) -> str:
        return f"p{player} at {self._label}: {state.table.log_text(player)}"

    def listed(self, table: Table[Any], player: int) -> list[float]:
        """The tensor as a list, at the cost of only what the player has seen since last asked."""
        log, known = table.logs[player], self._latest.get(player)
        if known is None or (log is not known.log and log[: len(known.log)] != known.log):
            blank = [0.0] * (self._log_at + self._log_size)
            known = self._latest[player] = _Recalled((), blank, self._log_at)
        if log is not known.log:
            news = np.array(self._numbers(log[len(known.log) :]), np.float32).tolist()
            known.numbers[: self._log_at] = table.observation(table.view(player)).tolist()
            known.numbers[known.end : known.end + len(news)] = news
            known.log, known.end = log, known.end + len(news)
        return known.numbers.copy()

    def _parts(self, table: Table[Any], player: int) -> dict[str, Floats]:
        numbers, log = self._numbers(table.logs[player]), np.zeros(self._log_size)
        log[: len(numbers)] = numbers
        return table.features(player) | {"log": log}

    def _numbers(self, events: tuple[Event, ...]) -> list[float]:
        """From 0 to 1: the kind picks a band, the player a part of it, and the value a point."""
        players, kinds, numbers = self._seats - DUMMY, max(Kind) + 1, []
        for kind, player, cards, action, amount in events:
            band = kind * players + player - DUMMY
            if cards:
                numbers += [(band + card / self._cards) / players / kinds for card in cards]
            else:
                value = (action + (1 + asinh(amount) / _WIDEST_ASINH) / 2) / self._actions
                numbers.append((band + value) / players / kinds)
        return numbers
