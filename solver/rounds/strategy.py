"""A strategy, as what it does at many tables at once, and as it is saved."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.rounds import RoundsRules
from solver.rounds.estimates import MIND, as_records, criticise_all, finish_all, judge_all
from solver.rounds.inputs import FIRST_LAYOUT_ROWS, ROWS
from solver.rounds.kernels import Array, Record
from solver.rounds.lookups import compile_game
from solver.rounds.network import WIDTH
from solver.rounds.subgames import Subgame, in_subgame, solve_subgame, subgame_keys
from solver.rounds.tables import legal_actions, take

# Tables that are all at the same turn -> [table, action]: how often each is taken.
Policy = Callable[[Array], Floats]

TEMPERATURE = 0.01  # in pots
HEAT = 3.0  # more is harder to exploit, but loses to bots that do not try
MAX_WEIGHT = 1000  # far above any that training gives, and too small to overflow
KEPT_SUBGAMES = 500


class RoundsStrategy(Protocol):
    @property
    def rules(self) -> RoundsRules: ...

    @property
    def blueprint(self) -> "RoundsStrategy":
        """The same with no subgames solved, which is quick enough to play out many deals."""

    def chances(self, tables: Array) -> Floats:
        """The strategy as a `Policy`."""

    def values(self, tables: Array) -> Floats:
        """[table, action] -> its estimate of the dollars to come; NaN for a taken pot."""


@dataclass(frozen=True, eq=False)
class Networks:
    """Plays the action that looks best, and mixes in those that look nearly as good."""

    rules: RoundsRules
    weights: Array  # [network, row, column]
    heat: float = HEAT
    solves_subgames: bool = True
    _subgames: dict[bytes, Subgame] = field(default_factory=dict)

    @property
    def blueprint(self) -> "Networks":
        solves = self.solves_subgames and self.rules.seats == 2
        return replace(self, solves_subgames=False) if solves else self

    def chances(self, tables: Array) -> Floats:
        return self._figures(tables)[:, 0]

    def values(self, tables: Array) -> Floats:
        return self._figures(tables)[:, 1]

    def finish(self, tables: Array, player: int) -> Floats:
        """Play out the deals by the blueprint. Gives the player's cash, and its outlook then."""
        money = np.empty(len(tables))
        finish_all(*self._thinker(), tables, player, money)
        return money

    def critic(self, tables: Array) -> Floats:
        money = np.empty(len(tables))
        criticise_all(*self._thinker(), tables, money)
        return money

    def _figures(self, tables: Array) -> Floats:
        figures = np.empty((len(tables), 2, len(self.rules.actions)))
        judge_all(*self._thinker(), tables, figures)
        if self.solves_subgames and len(tables):
            places = np.flatnonzero(in_subgame(self.rules, tables))
            keys, groups = np.unique(subgame_keys(tables)[places], return_inverse=True)
            for group, key in enumerate(keys):
                alike = take(tables, among := places[groups == group])
                figures[among] = self._subgame(key.tobytes(), alike).at(self.rules, alike)
        return figures

    def _subgame(self, key: bytes, tables: Array) -> Subgame:
        if not (subgame := self._subgames.get(key)):
            if len(self._subgames) >= KEPT_SUBGAMES:
                self._subgames.clear()
            subgame = solve_subgame(self.rules, self.critic, take(tables, [0]))
            self._subgames[key] = subgame
        return subgame

    def _thinker(self) -> tuple[Record, Array, Record]:
        mind = np.zeros(1, MIND)[0]
        mind["temperature"], mind["heat"] = TEMPERATURE, self.heat
        return compile_game(self.rules), as_records(self.weights), mind


def fixed_policy(rules: RoundsRules, out: float, other: float) -> Policy:
    """Ignores the cards. Going out and each open pot are chosen in proportion to these weights."""

    def chances(tables: Array) -> Floats:
        weights = legal_actions(rules, tables) * [out, *[other] * rules.pots]
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    return chances


def mistaken_policy(rules: RoundsRules, sound: Policy, rate: float) -> Policy:
    """Takes some other action than `sound` does, `rate` of the time."""

    def chances(tables: Array) -> Floats:
        meant, legal = sound(tables), legal_actions(rules, tables)
        slips = (legal - meant) / (legal.sum(axis=1, keepdims=True) - 1)
        return np.asarray((1 - rate) * meant + rate * slips)

    return chances


def to_text(weights: Array) -> str:
    return f"networks-2:{base64.b64encode(weights.astype('<f4').tobytes()).decode()}"


@lru_cache(maxsize=4)
def from_text(rules: RoundsRules, text: str) -> RoundsStrategy:
    layout, _, encoded = text.rpartition(":")
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        data = b""
    strategy: RoundsStrategy | None = None
    if layout in ("networks-1", "networks-2"):
        strategy = _open_networks(rules, data, first_layout=layout == "networks-1")
    elif not layout:
        from solver.rounds.format_1 import open_archive

        strategy = open_archive(rules, data)
    if strategy is None:
        raise InputError(
            "this solution's strategy is damaged, or is from a later release: solve it again"
        )
    return strategy


def _open_networks(rules: RoundsRules, data: bytes, first_layout: bool) -> Networks | None:
    """The first layout has no critic, and lacks the last rows. As zeros they change nothing."""
    weights = np.zeros((len(rules.rounds) + 2, ROWS, WIDTH), np.float32)
    saved = weights[:-1, :FIRST_LAYOUT_ROWS] if first_layout else weights
    if len(data) != saved.nbytes:
        return None
    saved[:] = np.frombuffer(data, "<f4").reshape(saved.shape)
    if not (np.abs(saved) < MAX_WEIGHT).all():
        return None
    if first_layout:
        return Networks(rules, weights, heat=0, solves_subgames=False)
    return Networks(rules, weights)
