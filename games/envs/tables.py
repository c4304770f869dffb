"""Many games of one drop game as arrays, and what moves them on. The first axis is the table."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.deal import PASS_LOW, THROW, deal_rows, thrown_by, who_exchanges
from games.drop.order import most_declarations, second_chances
from games.drop.ranking import hands
from games.drop.settled import Settlement
from games.drop.settlement import settle
from games.envs.exchanging import exchange
from games.envs.seeded import RESHUFFLE, shuffled
from games.envs.views import HIDDEN, UNASKED, Shown, Views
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
    """A round goes round the seats from 0: to declare, for any second chance, for any exchange."""

    terms: Terms
    game: Ints
    hands: Ints
    deals: Ints
    pot: Floats
    legs: Ints  # [table, seat]
    rows: Ints  # [table, seat, card], as `deal_rows` lays them out; those held go lowest first
    dummy: Ints  # [table, card]
    stock: Ints  # [table, card]: the rest of the deck, if there is an exchange
    choices: Ints  # [table, turn]: this round's actions so far
    passes: Ints  # rounds of passing in this deal
    passing: Bools

    @classmethod
    def start(cls, terms: Terms, games: Ints) -> Self:
        """One table for each of the numbered games, with its first hand dealt."""
        rules, count, seats = terms.rules, len(games), terms.rules.seats
        rounds = 1 + bool(rules.second_chance) + bool(rules.exchange)
        undealt = len(rules.deck) - rules.cards_needed + seats * rules.draw
        tables = cls(
            terms,
            game=np.zeros(count, int),
            hands=np.zeros(count, int),
            deals=np.zeros(count, int),
            pot=np.zeros(count),
            legs=np.zeros((count, seats), int),
            rows=np.zeros((count, seats, rules.cards + rules.public_cards + rules.draw), int),
            dummy=np.zeros((count, rules.dummy_size + rules.public_cards), int),
            stock=np.zeros((count, undealt if rules.exchange else 0), int),
            choices=np.zeros((count, rounds * seats), int),
            passes=np.zeros(count, int),
            passing=np.zeros(count, bool),
        )
        tables.restart(np.arange(count), games)
        return tables

    def __len__(self) -> int:
        return len(self.game)

    @property
    def held(self) -> Ints:
        """[table, seat, card]."""
        return self.rows[..., : self.terms.rules.cards]

    @property
    def turns(self) -> int:
        """In a round, counting those that are passed over. A turn's seat is its number's rest."""
        return int(self.choices.shape[1])

    def exchanges_at(self, turn: int) -> bool:
        return bool(self.terms.rules.exchange) and turn >= self.turns - self.terms.rules.seats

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
        rules, seat = self.terms.rules, turn % self.terms.rules.seats
        if turn < rules.seats:
            return np.ones_like(self.passing[places])
        if self.exchanges_at(turn):
            return who_exchanges(rules, self._went_in(places))[:, seat]
        are_in = self.choices[places, : rules.seats] == IN
        asked_again = np.take(second_chances(rules), are_in.argmax(axis=1))
        return np.asarray((are_in.sum(axis=1) == 1) & (seat < asked_again))

    def views(self, turn: int, places: Ints | slice = ALL) -> Views:
        rules, seat = self.terms.rules, turn % self.terms.rules.seats
        exchanging = self.exchanges_at(turn)
        heard = 0 if rules.together else turn
        before = self.choices[places, : most_declarations(rules) if exchanging else heard]
        return Views(
            rules=rules,
            seat=seat,
            exchanging=exchanging,
            player=(seat + self.deals[places]) % rules.seats,
            cards=self.held[places, seat].copy(),
            pot=self.pot[places].copy(),
            before=before.copy() if exchanging else (before == IN).astype(int),
            score=self.legs[places, : rules.seats if rules.legs else 0].copy(),
            round=self.passes[places].copy(),
            passing=self.passing[places].copy(),
            asked=self.asked(turn, places),
            public=self.rows[places, seat, rules.cards : rules.cards + rules.public_cards].copy(),
            took=self._taken(places)[:, :seat] if exchanging else before[:, :0],
        )

    def end_round(self) -> Outcome:
        """Settle every table, or pass its cards. A game that goes on is dealt its next hand."""
        rules = self.terms.rules
        declared, went_in = ~self.passing, self._went_in(ALL)
        player = (np.arange(rules.seats) + self.deals[:, None]) % rules.seats  # [table, seat]
        shown = self._show(declared, went_in, player)
        if self.passing.any():
            self._pass_cards()
        self.passing = declared & rules.passes & ~went_in.any(axis=1)
        cash, ended, cut_short = self._settle(declared)
        rewards = np.empty_like(cash)
        np.put_along_axis(rewards, player, cash, axis=1)

        redeal = np.flatnonzero(declared & ~self.passing & ~ended)
        self.deals[redeal] += 1
        if rules.legs:
            self.legs[redeal] = np.roll(self.legs[redeal], -1, axis=1)
        self.choices[:, rules.seats :] = UNASKED
        self._deal(redeal)
        return Outcome(self.game.copy(), rewards, ended, cut_short, self.hands.copy(), shown)

    def lay_out(self, decks: Ints, places: Ints | slice = ALL) -> None:
        """Deal these tables their cards from decks [table, place]."""
        rules = self.terms.rules
        rows, self.dummy[places] = deal_rows(rules, decks)
        rows[..., : rules.cards].sort()
        self.rows[places] = rows
        self.stock[places] = decks[:, decks.shape[1] - self.stock.shape[1] :]

    def settlement(self) -> Settlement:
        """Of the round that has just been played. It makes any exchange, so ask only once."""
        rules, went_in = self.terms.rules, self._went_in(ALL)
        taken = self._exchange(went_in) if rules.exchange else None
        return settle(rules, self.pot, went_in, self.rows, self.dummy, self.legs, taken)

    def _arrays(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)[1:]]

    def _went_in(self, places: Ints | slice) -> Bools:
        """[table, seat], at the first asking or the second."""
        rules = self.terms.rules
        went_in = self.choices[places, : rules.seats] == IN
        if rules.second_chance:
            went_in |= self.choices[places, rules.seats : 2 * rules.seats] == IN
        return np.asarray(went_in)

    def _taken(self, places: Ints | slice) -> Ints:
        """[table, seat]: how many cards each has exchanged, or UNASKED."""
        throws = self.choices[places, -self.terms.rules.seats :]
        return np.where(throws == UNASKED, UNASKED, np.bitwise_count(throws - THROW).astype(int))

    def _show(self, declared: Bools, went_in: Bools, player: Ints) -> Shown:
        """After an exchange, nobody sees the cards that a player declared with."""
        rules = self.terms.rules
        turned_up = went_in | (rules.weenie & ~went_in.any(axis=1, keepdims=True))
        if rules.exchange:
            turned_up &= self._taken(ALL) <= 0
        known = self.rows[..., : rules.cards + rules.public_cards]
        hand = np.where(turned_up, hands(rules).of_many(known), HIDDEN)
        said = self.choices[:, : most_declarations(rules)]
        return Shown(self.pot, went_in, hand, player, said).take(np.flatnonzero(declared))

    def _exchange(self, went_in: Bools) -> Ints:
        """Give the new cards, and any `draw` after them. Gives how many each seat took."""
        rules, seed, taken = self.terms.rules, self.terms.seed, self._taken(ALL).clip(0)
        thrown = thrown_by(self.choices[:, -rules.seats :].clip(THROW), rules.cards)

        def reshuffled(tables: Ints, times: Ints) -> Ints:
            deals = self.deals[tables] + RESHUFFLE * times
            return shuffled(len(rules.deck), seed, self.game[tables], deals)

        rest = exchange(self.held, thrown, ~went_in, self.stock, reshuffled)
        drawn = rest[:, : rules.seats * rules.draw].reshape(len(self), rules.seats, rules.draw)
        self.rows[..., rules.cards + rules.public_cards :] = drawn
        return taken

    def _pass_cards(self) -> None:
        held = self.held[self.passing]
        high = self.choices[self.passing, : self.terms.rules.seats] != PASS_LOW
        passed = np.where(high, held[..., 1], held[..., 0])
        kept = held.sum(axis=-1) - passed
        self.held[self.passing] = np.sort(np.dstack([kept, np.roll(passed, 1, axis=1)]))
        self.passes += self.passing

    def _settle(self, declared: Bools) -> tuple[Floats, Bools, Bools]:
        """Cash by seat, and whether each game ended or was cut short.

        Nobody is in at a table that is passing cards, so settling it moves no money.
        """
        rules, _, first_pot, max_hands = self.terms
        result = self.settlement()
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
        size, seed = len(self.terms.rules.deck), self.terms.seed
        self.lay_out(shuffled(size, seed, self.game[places], self.deals[places]), places)
        self.choices[places], self.passes[places] = UNASKED, 0
