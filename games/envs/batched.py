"""Thousands of tables of a drop game, stepped together in NumPy."""

import sys
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.settlement import antes_again, settle
from games.drop.table import PASS_LOW
from games.envs.seeded import opening_table, shuffled
from games.envs.views import HIDDEN, Shown, Views
from games.errors import InputError
from games.rules import Rules
from games.table import IN, OUT, POT_LIMIT

MAX_TABLES = 1_000_000
ENDLESS = range(sys.maxsize)


class Outcome(NamedTuple):
    """One step's results, by table. Money moves only when the last seat has acted."""

    game: Ints  # the number of the game that the table was playing
    rewards: Floats  # [table, player]; a game's first pot is charged with its first hand
    ended: Bools
    cut_short: Bools  # ended by the limit on hands or on the pot
    hands: Ints  # played so far in this game
    shown: Shown | None  # given when the last seat has acted


@dataclass
class _Tables:
    game: Ints
    hands: Ints
    deals: Ints
    pot: Floats
    legs: Ints  # [table, seat]
    held: Ints  # [table, seat, card], lowest first
    to_come: Ints  # [table, card]: the draw seat by seat, then the dummy's cards
    choices: Ints  # [table, seat]: this round's actions so far
    passes: Ints  # rounds of passing in this deal
    passing: Bools


class BatchedGuts:
    """At each step one seat acts at every table, from seat 0 round to the dealer.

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
        if not isinstance(rules, DropRules):
            raise InputError(f"{rules.name} has no batched environment: use games.envs.zoo.env")
        if not 1 <= tables <= MAX_TABLES:
            raise InputError(f"tables must be 1 to {MAX_TABLES:,}, not {tables}")
        self.rules, self.seat = rules, 0
        self._first_pot = opening_table(rules, pot, max_hands).pot
        self._seed, self._max_hands, self._waiting = seed, max_hands, games
        count, seats = len(games[:tables]), rules.seats
        self._tables = _Tables(
            game=np.zeros(count, int),
            hands=np.zeros(count, int),
            deals=np.zeros(count, int),
            pot=np.zeros(count),
            legs=np.zeros((count, seats), int),
            held=np.zeros((count, seats, rules.cards), int),
            to_come=np.zeros((count, seats * rules.draw + rules.hand_size), int),
            choices=np.zeros((count, seats), int),
            passes=np.zeros(count, int),
            passing=np.zeros(count, bool),
        )
        self._start_games(np.ones(count, bool))
        self._deal(np.ones(count, bool))

    def __len__(self) -> int:
        """Tables still open."""
        return len(self._tables.game)

    @property
    def games(self) -> Ints:
        """The number of the game at each table."""
        return self._tables.game.copy()

    def views(self) -> Views:
        """What the player whose turn it is knows, at each table."""
        rules, tables, seat = self.rules, self._tables, self.seat
        open_seats = seat if rules.declare == "in-turn" else 0
        return Views(
            rules=rules,
            seat=seat,
            player=(seat + tables.deals) % rules.seats,
            cards=tables.held[:, seat].copy(),
            pot=tables.pot.copy(),
            before=(tables.choices[:, :open_seats] == IN).astype(int),
            score=tables.legs[:, : rules.seats if rules.legs else 0].copy(),
            round=tables.passes.copy(),
            passing=tables.passing.copy(),
        )

    def step(self, actions: ArrayLike) -> Outcome:
        """Take one action at each table: 0 out, 1 in, and where cards pass, 2 low or 3 high."""
        tables = self._tables
        tables.choices[:, self.seat] = self._legal(np.asarray(actions))
        self.seat = (self.seat + 1) % self.rules.seats
        if self.seat == 0:
            return self._end_round()
        rewards, (ended, cut_short) = np.zeros(tables.legs.shape), np.zeros((2, len(self)), bool)
        return Outcome(self.games, rewards, ended, cut_short, tables.hands.copy(), None)

    def _legal(self, actions: Ints) -> Ints:
        if actions.shape != (len(self),):
            raise InputError(
                f"give one action for each of the {len(self)} tables, not shape {actions.shape}"
            )
        first = np.where(self._tables.passing, PASS_LOW, OUT)
        illegal = (actions != first) & (actions != first + 1)
        if illegal.any():
            table = illegal.argmax()
            raise InputError(
                f"action {actions[table]} is not legal at table {table}: "
                f"choose {first[table]} or {first[table] + 1}"
            )
        return actions

    def _end_round(self) -> Outcome:
        rules, tables = self.rules, self._tables
        declared, went_in = ~tables.passing, tables.choices == IN
        player = (np.arange(rules.seats) + tables.deals[:, None]) % rules.seats  # [table, seat]
        shown = self._show(declared, went_in, player)
        if tables.passing.any():
            self._pass_cards()
        tables.passing = declared & rules.passes & ~went_in.any(axis=1)
        cash, ended, cut_short = self._settle(declared, went_in)
        rewards = np.empty_like(cash)
        np.put_along_axis(rewards, player, cash, axis=1)
        outcome = Outcome(self.games, rewards, ended, cut_short, tables.hands.copy(), shown)

        redeal = declared & ~tables.passing
        tables.deals += redeal
        tables.legs[redeal] = np.roll(tables.legs[redeal], -1, axis=1)
        still_open = self._start_games(ended)
        self._deal((redeal | ended)[still_open])
        return outcome

    def _show(self, declared: Bools, went_in: Bools, player: Ints) -> Shown:
        tables = self._tables
        turned_up = went_in | (self.rules.weenie & ~went_in.any(axis=1, keepdims=True))
        hand = hands(self.rules).index[tuple(np.moveaxis(tables.held, -1, 0))]
        hand = np.where(turned_up, hand, HIDDEN)
        return Shown(tables.pot[declared], went_in[declared], hand[declared], player[declared])

    def _pass_cards(self) -> None:
        tables = self._tables
        held, high = tables.held[tables.passing], tables.choices[tables.passing] != PASS_LOW
        passed = np.where(high, held[..., 1], held[..., 0])
        kept = held.sum(axis=-1) - passed
        tables.held[tables.passing] = np.sort(np.dstack([kept, np.roll(passed, 1, axis=1)]))
        tables.passes += tables.passing

    def _settle(self, declared: Bools, went_in: Bools) -> tuple[Floats, Bools, Bools]:
        """Cash by seat, and whether each game ended or was cut short.

        Nobody is in at a table that is passing cards, so settling it changes nothing.
        """
        rules, tables = self.rules, self._tables
        draw, dummy = np.split(tables.to_come, [rules.seats * rules.draw], axis=1)
        cards = np.dstack([tables.held, draw]) if rules.draw else tables.held
        cash, pot, tables.legs, over = settle(rules, tables.pot, went_in, cards, dummy, tables.legs)
        first_pot = self._first_pot * (tables.hands == 0)
        tables.hands += declared
        cut_short = ~over & ((tables.hands >= self._max_hands) | (pot > POT_LIMIT)) & declared
        ended = over | cut_short
        antes = antes_again(rules, pot) & declared & ~tables.passing & ~ended
        cash += ((pot * ended - first_pot) / rules.seats - rules.ante * antes)[:, None]
        tables.pot = pot + rules.first_pot * antes
        return cash, ended, cut_short

    def _start_games(self, free: Bools) -> Bools:
        """Seat waiting games at the free tables, and close the rest. Says which stay open."""
        tables, places = self._tables, np.flatnonzero(free)
        starting, self._waiting = self._waiting[: len(places)], self._waiting[len(places) :]
        seated, closed = np.split(places, [len(starting)])
        tables.game[seated] = np.arange(starting.start, starting.stop, starting.step)
        tables.pot[seated] = self._first_pot
        for counts in (tables.hands, tables.deals, tables.legs, tables.passing):
            counts[seated] = 0
        still_open = np.ones(len(free), bool)
        still_open[closed] = False
        if len(closed):
            self._tables = _Tables(*(getattr(tables, f.name)[still_open] for f in fields(tables)))
        return still_open

    def _deal(self, fresh: Bools) -> None:
        rules, tables = self.rules, self._tables
        decks = shuffled(len(rules.deck), self._seed, tables.game[fresh], tables.deals[fresh])
        down = rules.seats * rules.cards
        tables.held[fresh] = np.sort(decks[:, :down].reshape(-1, rules.seats, rules.cards))
        # A small deck may have no cards to spare for a dummy that never plays.
        places = down + np.arange(tables.to_come.shape[1])
        tables.to_come[fresh] = decks.take(places, axis=1, mode="clip")
        tables.passes[fresh] = 0
