"""The order of play in a game with one drop a deal."""

from enum import Enum, auto

import numpy as np

from games.cards import Cards
from games.drop.order import next_to_declare, went_in
from games.drop.rules import DropRules
from games.drop.settlement import dummy_plays, settle
from games.table import CHANCE, DUMMY, IN, OVER, POT_LIMIT, Event, Kind, Table, View

PASS_LOW, PASS_HIGH = 2, 3


class _Step(Enum):
    DEAL = auto()
    DECLARE = auto()
    PASS = auto()
    DRAW = auto()
    DUMMY = auto()


class DropTable(Table[DropRules]):
    """Cards come off the deck seat by seat, then the draw, then the dummy's.

    The dummy is dealt only when it is turned up. Nobody sees it before then, so the odds are
    the same, and the game tree is far smaller. A round of passing counts as a hand.
    """

    def __init__(self, rules: DropRules, pot: float, max_hands: int) -> None:
        super().__init__(rules, pot, max_hands)
        self.deals = 0
        self.legs = (0,) * rules.seats  # by player
        self._shuffle()

    @property
    def cards_wanted(self) -> int:
        wanted = {_Step.DEAL: self.rules.cards, _Step.DRAW: self.rules.draw}
        return wanted.get(self.step, self.rules.hand_size)

    @property
    def decisions_per_hand(self) -> int:
        return self.longest_before + self.rules.seats * self.rules.passes

    @property
    def longest_before(self) -> int:
        return self.rules.seats + self.rules.second_chance * (self.rules.seats - 1)

    @property
    def log_rows_per_hand(self) -> int:
        rules = self.rules
        once = 1 + rules.cards + rules.hand_size * (rules.dummy != "none") + 2 * rules.passes
        # Cards face up and shown, a payment, an ante or a share of the last pot, and a leg.
        each_seat = rules.draw + rules.hand_size + 2 + bool(rules.legs)
        return once + self.longest_before + rules.seats * each_seat

    @property
    def max_loss(self) -> float:
        rules, pot, loss = self.rules, self.pot, self.pot / self.rules.seats
        multiple = max(rules.pair_multiple, rules.aces_multiple) * rules.both_multiple
        for _ in range(self.max_hands):
            match = min(multiple * pot, rules.cap or np.inf)
            loss += match + rules.ante
            pot = min(pot + rules.seats * match, POT_LIMIT) + rules.first_pot
        return loss

    def seat_of(self, player: int) -> int:
        return (player - self.deals) % self.rules.seats

    def player_at(self, seat: int) -> int:
        return (seat + self.deals) % self.rules.seats

    def action_names(self) -> tuple[str, ...]:
        return self.ACTIONS + (("pass low", "pass high") if self.rules.passes else ())

    def legal_actions(self) -> tuple[int, ...]:
        passing = self.turn >= 0 and self.step == _Step.PASS
        return (PASS_LOW, PASS_HIGH) if passing else super().legal_actions()

    def view(self, player: int) -> View:
        seat = self.seat_of(player)
        hidden = self.step == _Step.DECLARE and self.rules.declare == "together"
        return View(
            player=player,
            seat=seat,
            cards=self.held[seat] if seat < len(self.held) else (),
            pot=self.pot,
            before=() if hidden else self.declared,
            score=self._by_seat(self.legs) if self.rules.legs else (),
            legal=self.legal_actions() if player == self.turn else (),
            log=self.logs[player],
            round=self.passes,
        )

    def _shuffle(self) -> None:
        self.dealt = ()
        self.held: tuple[Cards, ...] = ()  # by seat
        self.declared: tuple[int, ...] = ()  # in the order made
        self.passed: Cards = ()  # by seat
        self.passes = 0
        self.step = _Step.DEAL
        self._tell(Event(Kind.NEW_HAND, self.player_at(0), amount=self.pot))

    def _deal(self, cards: Cards) -> None:
        if self.step == _Step.DEAL:
            self._deal_down(cards)
        elif self.step == _Step.DRAW:
            self._deal_up(cards)
        else:
            self._tell(Event(Kind.SHOWS, DUMMY, cards))
            self._settle(cards)

    def _deal_down(self, cards: Cards) -> None:
        player = self.player_at(len(self.held))
        self.held += (cards,)
        self._tell(Event(Kind.DEALT, player, cards), only=[player])
        if len(self.held) == self.rules.seats:
            self.step, self.turn = _Step.DECLARE, self.player_at(0)

    def _deal_up(self, cards: Cards) -> None:
        seat = [len(hand) for hand in self.held].index(self.rules.cards)
        self.held = (*self.held[:seat], self.held[seat] + cards, *self.held[seat + 1 :])
        self._tell(Event(Kind.DEALT, self.player_at(seat), cards))
        if seat == self.rules.seats - 1:
            self._show()

    def _act(self, action: int) -> None:
        if self.step == _Step.PASS:
            self._pass(action)
        else:
            self._declare(action)

    def _declare(self, action: int) -> None:
        together = self.rules.declare == "together"
        self.declared += (action,)
        self._tell(
            Event(Kind.ACTS, self.turn, action=action), only=[self.turn] if together else None
        )
        if (seat := next_to_declare(self.rules, self.declared)) is not None:
            self.turn = self.player_at(seat)
            return
        if together:
            self._reveal_drop()
        if self.rules.passes and IN not in self.declared:
            self._start_passing()
        elif self.rules.draw:
            self.step, self.turn = _Step.DRAW, CHANCE
        else:
            self._show()

    def _reveal_drop(self) -> None:
        drop = [Event(Kind.ACTS, self.player_at(s), action=a) for s, a in enumerate(self.declared)]
        self.logs = tuple(
            log + tuple(event for event in drop if event.player != player)
            for player, log in enumerate(self.logs)
        )

    def _start_passing(self) -> None:
        self._end_hand(over=False)
        if self.turn != OVER:
            self.step, self.turn = _Step.PASS, self.player_at(0)

    def _pass(self, action: int) -> None:
        card = self.held[len(self.passed)][action - PASS_LOW]
        self.passed += (card,)
        self._tell(Event(Kind.PASSES, self.turn, (card,)), only=[self.turn])
        self.turn = self.player_at(len(self.passed))
        if len(self.passed) < self.rules.seats:
            return
        held = []
        for seat, hand in enumerate(self.held):
            player, received = self.player_at(seat), self.passed[seat - 1]
            held.append(tuple(sorted({*hand, received} - {self.passed[seat]})))
            self._tell(Event(Kind.DEALT, player, (received,)), only=[player])
        self.held, self.declared, self.passed = tuple(held), (), ()
        self.passes += 1
        self.step = _Step.DECLARE

    def _show(self) -> None:
        """Turn up the hands that are in, or every hand to find the weenie."""
        everyone = self.rules.weenie and IN not in self.declared
        are_in = went_in(self.rules, self.declared)
        for seat, is_in in enumerate(are_in):
            if everyone or is_in:
                self._tell(Event(Kind.SHOWS, self.player_at(seat), self.held[seat]))
        if dummy_plays(self.rules, np.array(are_in)):
            self.step, self.turn = _Step.DUMMY, CHANCE
        else:
            self._settle(self.held[0])  # any cards will do for a dummy that does not play

    def _settle(self, dummy: Cards) -> None:
        rules, players = self.rules, range(self.rules.seats)
        hand = self.pot, went_in(rules, self.declared), self.held, dummy, self._by_seat(self.legs)
        result = settle(rules, *map(np.array, hand))
        self._pay(result.cash[self.seat_of(player)] for player in players)
        self.pot = float(result.pot)
        had, self.legs = self.legs, tuple(int(result.legs[self.seat_of(p)]) for p in players)
        self._tell(
            *(Event(Kind.SCORES, p, amount=n) for p, n in enumerate(self.legs) if n > had[p])
        )
        self.step = _Step.DEAL
        self._end_hand(bool(result.over))
        if self.turn == OVER:
            return
        if result.anted:
            self._pay([-rules.ante] * rules.seats)
            self.pot += rules.first_pot
        self.deals += 1
        self._shuffle()
