"""Thousands of tables of a drop game, stepped together in NumPy."""

import sys

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Bools, Ints
from games.drop.deal import PASS_LOW
from games.drop.rules import drop_rules
from games.envs.seeded import check_seed, opening_table
from games.envs.tables import Outcome, Tables, Terms
from games.envs.views import UNASKED, Views
from games.errors import InputError
from games.hand_words import listed
from games.rules import Rules
from games.table import OUT, whole_number

MAX_TABLES = 1_000_000
ENDLESS = range(sys.maxsize)


class BatchedGuts:
    """At each step one seat acts at every table, from seat 0 round to the dealer.

    Second chances and exchanges take further steps, which count only at the tables `asked`.

    A table whose game ends starts the next of `games`, and closes if there is none. A game is
    dealt the same cards as the `SeededGame` of its seed and number.
    """

    def __init__(
        self,
        rules: Rules,
        tables: int = 4096,
        *,
        seed: int = 0,
        pot: float | None = None,
        max_hands: int = 1000,
        games: range = ENDLESS,
    ) -> None:
        rules = drop_rules(rules, "the batched environment", "use games.envs.zoo.env")
        if not isinstance(games, range):
            raise InputError(f"games must be a range, such as range(1000), not {games}")
        opening = opening_table(rules, pot, max_hands)
        terms = Terms(rules, check_seed(seed), opening.pot, opening.max_hands)
        self.rules, self._turn, self._waiting = rules, 0, games
        first_games = self._next_games(whole_number(tables, "tables", 1, MAX_TABLES))
        self._tables = Tables.start(terms, first_games)

    def __len__(self) -> int:
        """Tables still open."""
        return len(self._tables)

    @property
    def seat(self) -> int:
        """The seat that acts next."""
        return self._turn % self.rules.seats

    @property
    def games(self) -> Ints:
        """The number of the game at each table."""
        return self._tables.game.copy()

    def views(self) -> Views:
        """What the player whose turn it is knows, at each table."""
        return self._tables.views(self._turn)

    def step(self, actions: ArrayLike) -> Outcome:
        """Take one action at each table: 0 out, 1 in, or any other of `views().legal`."""
        tables = self._tables
        tables.choices[:, self._turn] = self._legal(np.asarray(actions), tables.asked(self._turn))
        later = (turn for turn in range(self._turn + 1, tables.turns) if tables.asked(turn).any())
        self._turn = next(later, 0)
        if self._turn:
            rewards, (ended, cut) = np.zeros(tables.legs.shape), np.zeros((2, len(self)), bool)
            return Outcome(self.games, rewards, ended, cut, tables.hands.copy(), None)
        outcome = tables.end_round()
        self._start_games(np.flatnonzero(outcome.ended))
        return outcome

    def _legal(self, actions: Ints, asked: Bools) -> Ints:
        if actions.shape != (len(self),):
            raise InputError(
                f"give one action for each of the {len(self)} tables, not shape {actions.shape}"
            )
        if self._tables.exchanges_at(self._turn):
            legal = self.views().legal
            allowed = (legal & (actions[:, None] == np.arange(legal.shape[1]))).any(axis=1)
        else:
            first = np.where(self._tables.passing, PASS_LOW, OUT)
            allowed = (actions == first) | (actions == first + 1)
        if (illegal := asked & ~allowed).any():
            table = int(illegal.argmax())
            choices = listed([str(action) for action in self.views().at(table).legal], "or")
            raise InputError(
                f"action {actions[table]} is not legal at table {table}: choose {choices}"
            )
        return np.where(asked, actions, UNASKED).astype(int)

    def _start_games(self, free: Ints) -> None:
        """Seat waiting games at the free tables, and close the rest."""
        games = self._next_games(len(free))
        self._tables.restart(free[: len(games)], games)
        if len(games) < len(free):
            self._tables = self._tables.take(np.delete(np.arange(len(self)), free[len(games) :]))

    def _next_games(self, count: int) -> Ints:
        starting, self._waiting = self._waiting[:count], self._waiting[count:]
        return np.arange(starting.start, starting.stop, starting.step)
