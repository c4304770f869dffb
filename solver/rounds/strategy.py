"""A strategy, as what it does at many tables at once, and as it is saved."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.rounds import RoundsRules
from games.rules import Rules
from solver.rounds.compiling import Array
from solver.rounds.deciding import judge_all, new_mind, worth_all
from solver.rounds.inputs import STRATEGY_ROWS
from solver.rounds.lanes import WIDTH
from solver.rounds.lookups import compile_game

# Tables that are all at the same turn -> [table, action]: how often each is taken.
Policy = Callable[[Array], Floats]

LAYOUT = 1  # of the networks' rows, and their meaning
TEMPERATURE = 0.01  # in pots
MAX_WEIGHT = 1000  # far above any that training gives, and too small to overflow


class RoundsStrategy(Protocol):
    @property
    def rules(self) -> RoundsRules: ...

    def chances(self, tables: Array) -> Floats:
        """The strategy as a `Policy`."""

    def values(self, tables: Array) -> Floats:
        """[table, action] -> its estimate of the dollars to come; NaN for a taken pot."""


@dataclass(frozen=True, eq=False)
class Networks:
    """Plays the action that looks best, and mixes in those that look nearly as good."""

    rules: RoundsRules
    weights: Array  # [round or outlook, row, column]
    reply: Array | None = None  # corrections, which a table's hero follows

    def chances(self, tables: Array) -> Floats:
        return self._figures(tables)[:, 0]

    def values(self, tables: Array) -> Floats:
        return np.asarray(self._figures(tables)[:, 1] * tables["pots"].sum(axis=1, keepdims=True))

    def worth(self, tables: Array) -> Floats:
        """[table, player], between deals: the cash so far, and the outlook's value of the rest."""
        money = np.empty((len(tables), self.rules.seats))
        worth_all(compile_game(self.rules), self.weights, new_mind(TEMPERATURE), tables, money)
        return money

    def _figures(self, tables: Array) -> Floats:
        figures = np.empty((len(tables), 2, len(self.rules.actions)))
        reply = self.weights if self.reply is None else self.reply
        game, mind = compile_game(self.rules), new_mind(TEMPERATURE)
        judge_all(game, self.weights, reply, mind, tables, figures)
        return figures


def fixed_policy(rules: Rules, out: float, other: float) -> Policy:
    """Ignores the cards. Going out and each open pot are chosen in proportion to these weights."""
    assert isinstance(rules, RoundsRules)

    def chances(tables: Array) -> Floats:
        weights = np.insert(other * (tables["pots"][:, : rules.pots] > 0), 0, out, axis=1)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    return chances


def mistaken_policy(sound: Policy, rate: float) -> Policy:
    """Takes some other action than `sound` does, `rate` of the time."""

    def chances(tables: Array) -> Floats:
        meant = sound(tables)
        legal = np.insert(tables["pots"][:, : meant.shape[1] - 1] > 0, 0, True, axis=1)
        slips = (legal - meant) / (legal.sum(axis=1, keepdims=True) - 1)
        return np.asarray((1 - rate) * meant + rate * slips)

    return chances


def to_text(weights: Array) -> str:
    return f"networks-{LAYOUT}:{base64.b64encode(weights.astype('<f4').tobytes()).decode()}"


@lru_cache(maxsize=4)
def from_text(rules: RoundsRules, text: str) -> RoundsStrategy:
    layout, _, encoded = text.rpartition(":")
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        data = b""
    strategy: RoundsStrategy | None = None
    if layout == f"networks-{LAYOUT}":
        strategy = _open_networks(rules, data)
    elif not layout:
        from solver.rounds.format_1 import open_archive

        strategy = open_archive(rules, data)
    if strategy is None:
        raise InputError(
            "this solution's strategy is damaged, or is from a later release: solve it again"
        )
    return strategy


def _open_networks(rules: RoundsRules, data: bytes) -> Networks | None:
    shape = len(rules.rounds) + 1, STRATEGY_ROWS, WIDTH
    if len(data) != 4 * np.prod(shape):
        return None
    weights = np.frombuffer(data, "<f4").astype(np.float32).reshape(shape)
    return Networks(rules, weights) if (np.abs(weights) < MAX_WEIGHT).all() else None
