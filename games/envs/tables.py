"""Many games of one drop game as arrays, and what moves them on. The first axis is the table."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.settlement import settle
from games.drop.table import PASS_LOW
from games.envs.seeded import shuffled
from games.envs.views import HIDDEN, UNASKED, Shown, Views, most_declarations
from games.table import IN, POT_LIMIT

ALL = slice(None)


class Terms(NamedTuple):
    rules: DropRules
    seed: int
    pot: float  # the first of each game
    max_hands: int


class Outcome(NamedTuple):
    """One step's results, by table. Money moves only when a round of declaring ends."""

    game: Ints  # the number of the game that the table was playing
    rewards: Floats  # [table, player]; a game's first pot is charged with its first hand
    ended: Bools
    cut_short: Bools  # ended by the limit on hands or on the pot
    hands: Ints  # played so far in this game
    shown: Shown | None  # given when a round has ended


@dataclass
class Tables:
    """A round's turns are each seat's, from 0, and then any second chances, from seat 0 again."""

    terms: Terms
    game: Ints
    hands: Ints
    deals: Ints
    pot: Floats
    legs: Ints  # [table, seat]
    held: Ints  # [table, seat, card], lowest first
    to_come: Ints  # [table, card]: the draw seat by seat, then the dummy's cards
    choices: Ints  # [table, turn]: this round's actions so far
    passes: Ints  # rounds of passing in this deal
    passing: Bools

    @classmethod
    def start(cls, terms: Terms, games: Ints) -> Self:
        """One table for each of the numbered games, with its first hand dealt."""
        rules, count, seats = terms.rules, len(games), terms.rules.seats
        tables = cls(
            terms,
            game=np.zeros(count, int),
            hands=np.zeros(count, int),
            deals=np.zeros(count, int),
            pot=np.zeros(count),
            legs=np.zeros((count, seats), int),
            held=np.zeros((count, seats, rules.cards), int),
            to_come=np.zeros((count, seats * rules.draw + rules.hand_size), int),
            choices=np.zeros((count, most_declarations(rules)), int),
            passes=np.zeros(count, int),
            passing=np.zeros(count, bool),
        )
        tables.restart(np.arange(count), games)
        return tables

    def __len__(self) -> int:
        return len(self.game)

    def take(self, places: Ints | Bools) -> Self:
        return type(self)(self.terms, *(array[places] for array in self._arrays()))

    def put(self, places: Ints, tables: Self) -> None:
        for array, part in zip(self._arrays(), tables._arrays(), strict=True):
            array[places] = part

    def restart(self, places: Ints, games: Ints) -> None:
        """Start the numbered games at these tables."""
        self.game[places], self.pot[places] = games, self.terms.pot
        for counts in (self.hands, self.deals, self.legs, self.passing):
            counts[places] = 0
        self._deal(places)

    def asked(self, turn: int, places: Ints | slice = ALL) -> Bools:
        """Whether each table's round has this turn, given that it has had the earlier ones."""
        rules, passing = self.terms.rules, self.passing[places]
        if not rules.seats <= turn < most_declarations(rules):
            return np.full(len(passing), turn < rules.seats)
        are_in = self.choices[places, : rules.seats] == IN
        return np.asarray((are_in.sum(axis=1) == 1) & (are_in.argmax(axis=1) > turn - rules.seats))

    def views(self, turn: int, places: Ints | slice = ALL) -> Views:
        rules, seat = self.terms.rules, turn % self.terms.rules.seats
        open_turns = turn if rules.declare == "in-turn" else 0
        return Views(
            rules=rules,
            seat=seat,
            player=(seat + self.deals[places]) % rules.seats,
            cards=self.held[places, seat].copy(),
            pot=self.pot[places].copy(),
            before=(self.choices[places, :open_turns] == IN).astype(int),
            score=self.legs[places, : rules.seats if rules.legs else 0].copy(),
            round=self.passes[places].copy(),
            passing=self.passing[places].copy(),
            asked=self.asked(turn, places),
        )

    def end_round(self) -> Outcome:
        """Settle every table, or pass its cards. A game that goes on is dealt its next hand."""
        rules = self.terms.rules
        declared, went_in = ~self.passing, self.choices[:, : rules.seats] == IN
        if rules.second_chance:
            went_in[:, :-1] |= self.choices[:, rules.seats :] == IN
        player = (np.arange(rules.seats) + self.deals[:, None]) % rules.seats  # [table, seat]
        shown = self._show(declared, went_in, player)
        if self.passing.any():
            self._pass_cards()
        self.passing = declared & rules.passes & ~went_in.any(axis=1)
        cash, ended, cut_short = self._settle(declared, went_in)
        rewards = np.empty_like(cash)
        np.put_along_axis(rewards, player, cash, axis=1)

        redeal = np.flatnonzero(declared & ~self.passing & ~ended)
        self.deals[redeal] += 1
        if rules.legs:
            self.legs[redeal] = np.roll(self.legs[redeal], -1, axis=1)
        self.choices[:, rules.seats :] = UNASKED
        self._deal(redeal)
        return Outcome(self.game.copy(), rewards, ended, cut_short, self.hands.copy(), shown)

    def _arrays(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)[1:]]

    def _show(self, declared: Bools, went_in: Bools, player: Ints) -> Shown:
        rules = self.terms.rules
        turned_up = went_in | (rules.weenie & ~went_in.any(axis=1, keepdims=True))
        hand = np.where(turned_up, hands(rules).of_many(self.held), HIDDEN)
        return Shown(self.pot, went_in, hand, player, self.choices).take(np.flatnonzero(declared))

    def _pass_cards(self) -> None:
        held = self.held[self.passing]
        high = self.choices[self.passing, : self.terms.rules.seats] != PASS_LOW
        passed = np.where(high, held[..., 1], held[..., 0])
        kept = held.sum(axis=-1) - passed
        self.held[self.passing] = np.sort(np.dstack([kept, np.roll(passed, 1, axis=1)]))
        self.passes += self.passing

    def _settle(self, declared: Bools, went_in: Bools) -> tuple[Floats, Bools, Bools]:
        """Cash by seat, and whether each game ended or was cut short.

        Nobody is in at a table that is passing cards, so settling it moves no money.
        """
        rules, _, first_pot, max_hands = self.terms
        draw, dummy = np.split(self.to_come, [rules.seats * rules.draw], axis=1)
        drawn = draw.reshape(len(self), rules.seats, rules.draw)
        cards = np.dstack([self.held, drawn]) if rules.draw else self.held
        result = settle(rules, self.pot, went_in, cards, dummy, self.legs)
        owed = first_pot * (self.hands == 0)
        self.hands += declared
        at_limit = (self.hands >= max_hands) | (result.pot > POT_LIMIT)
        cut_short = ~result.over & at_limit & declared
        ended = result.over | cut_short
        antes = result.anted & declared & ~self.passing & ~ended
        each = (result.pot * ended - owed) / rules.seats - rules.ante * antes
        self.pot, self.legs = result.pot + rules.first_pot * antes, result.legs
        return result.cash + each[:, None], ended, cut_short

    def _deal(self, places: Ints) -> None:
        rules = self.terms.rules
        decks = shuffled(len(rules.deck), self.terms.seed, self.game[places], self.deals[places])
        down = rules.seats * rules.cards
        self.held[places] = np.sort(decks[:, :down].reshape(-1, rules.seats, rules.cards))
        # A dummy that never plays may have no cards left for it, and then any will do.
        to_come = down + np.arange(self.to_come.shape[1])
        self.to_come[places] = decks.take(to_come, axis=1, mode="wrap")
        self.choices[places], self.passes[places] = UNASKED, 0
