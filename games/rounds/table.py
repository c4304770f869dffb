"""The order of play in a game of several rounds."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from games.arrays import Floats
from games.cards import Cards
from games.ranking import holding
from games.rounds.rules import RoundsRules
from games.rounds.settlement import antes, settle
from games.table import CHANCE, OUT, OVER, Event, Kind, Table, View


class RoundsTable(Table[RoundsRules]):
    """Each round's cards come off the deck seat by seat. A whole deal counts as one hand.

    A view's `details` are the pots, high then low if there are two. A taken pot is zero.
    """

    def __init__(self, rules: RoundsRules, pot: float, max_hands: int) -> None:
        super().__init__(rules, pot, max_hands)
        self.pots = (pot / rules.pots,) * rules.pots
        self.legs = (0,) * rules.seats  # by player
        self._shuffle()

    @property
    def cards_wanted(self) -> int:
        return min(2, self._hand_size - len(self.held[self._short_seat()]))

    @property
    def decisions_per_hand(self) -> int:
        return self.rules.seats * len(self.rules.rounds)

    @property
    def log_rows_per_hand(self) -> int:
        seats, schedule = self.rules.seats, self.rules.schedule
        # A round has each seat's declaration, cards, payment and ante, and perhaps a leg.
        return 1 + schedule[-1].cards + sum(seats * (3 + each.cards) + 1 for each in schedule)

    @property
    def max_loss(self) -> float:
        rules, rounds = self.rules, self.max_hands * len(self.rules.rounds)
        largest_pot = self.pot + rounds * rules.first_pot
        return self.pot / rules.seats + rounds * (largest_pot + rules.pots * rules.ante)

    def action_names(self) -> tuple[str, ...]:
        return self.rules.actions

    def legal_actions(self) -> tuple[int, ...]:
        open_pots = (action for action, pot in enumerate(self.pots, start=1) if pot)
        return (OUT, *open_pots) if self.turn >= 0 else ()

    def view(self, player: int) -> View:
        seat = self.seat_of(player)
        return View(
            player=player,
            seat=seat,
            cards=self.held[seat],
            pot=self.pot,
            before=() if self.rules.together else self.declared,
            score=self._by_seat(self.legs) if self.rules.legs else (),
            legal=self.legal_actions() if player == self.turn else (),
            log=self.logs[player],
            round=self.round,
            details=self.pots,
        )

    def features_of(self, view: View) -> dict[str, Floats]:
        """Adds the cards that each seat has shown this player since the shuffle."""
        shown = np.zeros((self.rules.seats, len(self.rules.deck)))
        for event in this_deal(view.log):
            if event.kind == Kind.SHOWS:
                shown[seat_in(view, event.player, self.rules.seats), list(event.cards)] = 1
        return super().features_of(view) | {"shown": shown}

    @property
    def _hand_size(self) -> int:
        return self.rules.schedule[self.round].cards

    def _short_seat(self) -> int:
        """The first seat that is still owed cards."""
        return sum(len(hand) == self._hand_size for hand in self.held) % self.rules.seats

    def _shuffle(self) -> None:
        self.dealt = ()
        self.round = 0
        self.held: tuple[Cards, ...] = ((),) * self.rules.seats  # by seat
        self.declared: tuple[int, ...] = ()  # by seat
        self._tell(Event(Kind.NEW_HAND, self.player_at(0), amount=self.pot))

    def _deal(self, cards: Cards) -> None:
        seat = self._short_seat()
        player = self.player_at(seat)
        self.held = (*self.held[:seat], self.held[seat] + cards, *self.held[seat + 1 :])
        self._tell(Event(Kind.DEALT, player, cards), only=[player])
        if len(self.held[-1]) == self._hand_size:
            self.turn = self.player_at(0)

    def _act(self, action: int) -> None:
        self.declared += (action,)
        together = self.rules.together
        declares = Event(Kind.ACTS, self.turn, action=action)
        self._tell(declares, only=[self.turn] if together else None)
        if len(self.declared) < self.rules.seats:
            self.turn = self.player_at(len(self.declared))
            return
        if together:
            self._reveal()
        self._show()
        self._settle()
        self.declared = ()
        if self.pot and self.round + 1 < len(self.rules.rounds):
            self._ante()
            self.round, self.turn = self.round + 1, CHANCE
        else:
            self._end_deal()

    def _reveal(self) -> None:
        """Each player learns what the others declared."""
        for seat, action in enumerate(self.declared):
            player = self.player_at(seat)
            others = set(range(self.rules.seats)) - {player}
            self._tell(Event(Kind.ACTS, player, action=action), only=others)

    def _show(self) -> None:
        """Those who declared the same way show their hands, to each other only."""
        for action in range(1, len(self.rules.actions)):
            seats = [seat for seat, declared in enumerate(self.declared) if declared == action]
            if len(seats) > 1:
                shows = [Event(Kind.SHOWS, self.player_at(s), self.held[s]) for s in seats]
                self._tell(*shows, only=map(self.player_at, seats))

    def _settle(self) -> None:
        rules, players = self.rules, range(self.rules.seats)
        holdings = np.array([holding(rules.deck, hand) for hand in self.held])
        ways = rules.schedule[self.round].ways
        strengths = [rules.ranker(self.round, way).strength(holdings) for way in ways]
        table = self.pots, self.declared, strengths, self._by_seat(self.legs)
        result = settle(rules, *map(np.array, table))
        self._record(result)
        self._pay(result.cash[self.seat_of(player)] for player in players)
        self._set_pots(result.pots)
        had, self.legs = self.legs, tuple(int(result.legs[self.seat_of(p)]) for p in players)
        self._tell(
            *(Event(Kind.SCORES, p, amount=n) for p, n in enumerate(self.legs) if n > had[p])
        )

    def _ante(self) -> None:
        each = antes(self.rules, np.array(self.pots), self.round)
        self._pay([-each.sum()] * self.rules.seats)
        self._set_pots(self.pots + self.rules.seats * each)

    def _end_deal(self) -> None:
        self._end_hand(over=not self.pot)
        if self.turn == OVER:
            self.pots = (0.0,) * self.rules.pots
            # The deal has moved on, and the cards stay with their players.
            self.held = (*self.held[1:], self.held[0])
            return
        self._ante()
        self._shuffle()

    def _set_pots(self, pots: Floats) -> None:
        self.pots = tuple(pots.tolist())
        self.pot = sum(self.pots)


def seat_in(view: View, player: int, seats: int) -> int:
    """Where a player sits in the deal that `view` is of."""
    return (player - view.player + view.seat) % seats


def this_deal(log: Sequence[Event]) -> list[Event]:
    """The events since the last shuffle."""
    return list(takewhile(lambda event: event.kind != Kind.NEW_HAND, reversed(log)))[::-1]
