"""The order of play in a game with one drop a deal: a walk through the deal's steps."""

from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.cards import Cards
from games.drop import deal
from games.drop.deal import PASS_HIGH, PASS_LOW, THROW, Step
from games.drop.order import most_declarations, next_to_declare, went_in
from games.drop.rules import DropRules
from games.drop.settled import Settlement
from games.drop.settlement import dummy_plays, levels_of, settle_levels
from games.drop.stakes import keeps_money, most_paid
from games.table import CHANCE, DUMMY, IN, OVER, POT_LIMIT, Event, Kind, Table, View


class DropTable(Table[DropRules]):
    """Each step starts in `_start`, and takes deals or actions until it calls `_next_step`.

    A round of passing counts as a hand.
    """

    def __init__(self, rules: DropRules, pot: float, max_hands: int) -> None:
        super().__init__(rules, pot, max_hands)
        self.deals = 0
        self.legs = (0,) * rules.seats  # by player
        self._shuffle()

    @property
    def cards_wanted(self) -> int:
        rules = self.rules
        wanted = {Step.DEAL: rules.cards, Step.TURN: rules.public_cards, Step.DRAW: rules.draw}
        if self.step == Step.EXCHANGE:
            return min(rules.cards - len(self.held[self._exchanging]), len(self.cards_left()))
        return wanted.get(self.step, rules.dummy_size)

    @property
    def decisions_per_hand(self) -> int:
        rules = self.rules
        return self.longest_before + rules.seats * (rules.passes or bool(rules.exchange))

    @property
    def longest_before(self) -> int:
        return most_declarations(self.rules)

    @property
    def log_rows_per_hand(self) -> int:
        rules, exchanges = self.rules, bool(self.rules.exchange)
        own = rules.cards + 2 * rules.passes + 2 * rules.most_exchanged
        # Cards face up and shown, a payment, an ante or a share of the last pot, and a leg.
        each_seat = 2 * rules.draw + rules.cards + 2 + bool(rules.legs)
        each_seat += exchanges + bool(rules.exchange_with_ace)
        once = 1 + own + rules.public_cards + rules.dummy_size
        return once + self.longest_before + rules.seats * each_seat

    @property
    def max_loss(self) -> float:
        pot, loss = self.pot, self.pot / self.rules.seats
        for _ in range(self.max_hands):
            # At the next power of two, so that a long game takes only a few questions.
            paid, left = most_paid(self.rules, 2.0 ** np.ceil(np.log2(pot)))
            loss += paid + self.rules.ante
            pot = min(max(left, pot), POT_LIMIT) + self.rules.first_pot
        return loss

    @property
    def keeps_money(self) -> bool:
        return keeps_money(self.rules)

    @property
    def at_once(self) -> bool:
        return self.rules.together and self.step != Step.EXCHANGE

    def seat_of(self, player: int) -> int:
        return (player - self.deals) % self.rules.seats

    def player_at(self, seat: int) -> int:
        return (seat + self.deals) % self.rules.seats

    def action_names(self) -> tuple[str, ...]:
        return self.ACTIONS + deal.action_names(self.rules)

    def legal_actions(self) -> tuple[int, ...]:
        if self.turn < 0 or self.step == Step.DECLARE:
            return super().legal_actions()
        if self.step == Step.PASS:
            return PASS_LOW, PASS_HIGH
        legal = deal.legal_throws(self.rules, np.array(self.held[self._exchanging]))
        return tuple((THROW + np.flatnonzero(legal)).tolist())

    def cards_left(self) -> list[int]:
        return super().cards_left() or list(self._new_deck)

    def view(self, player: int) -> View:
        seat = self.seat_of(player)
        return View(
            player=player,
            seat=seat,
            cards=self.held[seat] if seat < len(self.held) else (),
            pot=self.pot,
            before=() if self.step == Step.DECLARE and self.rules.together else self.declared,
            score=self._by_seat(self.legs) if self.rules.legs else (),
            legal=self.legal_actions() if player == self.turn else (),
            log=self.logs[player],
            round=self.passes,
            public=self.public,
            took=self.took,
        )

    def features_of(self, view: View) -> dict[str, Floats]:
        rules, features = self.rules, super().features_of(view)
        if rules.public_cards:
            features["public"] = np.isin(range(len(rules.deck)), view.public).astype(float)
        if rules.exchange:  # by place among those who are in
            features["took"] = np.zeros((rules.seats, rules.most_exchanged + 1))
            features["took"][range(len(view.took)), view.took] = 1
        return features

    def _shuffle(self) -> None:
        self.dealt, self.reshuffles = (), 0
        self.held: tuple[Cards, ...] = ()  # by seat
        self.public: Cards = ()
        self.dummy: Cards = ()
        self.declared: tuple[int, ...] = ()  # in the order made
        self.passed: Cards = ()  # by seat
        self.passes = 0
        self.took: tuple[int, ...] = ()  # by each who has exchanged
        self._discards: Cards = ()  # since the last shuffle, the folded hands among them
        self._new_deck: Cards = ()  # what is left of those shuffled when the deck ran out
        self._thrown: Cards = ()  # by the player who is exchanging
        self.step = Step.DEAL
        self._tell(Event(Kind.NEW_HAND, self.player_at(0), amount=self.pot))

    def _next_step(self) -> None:
        order = deal.steps(self.rules)
        self._start(order[order.index(self.step) + 1])

    def _start(self, step: Step) -> None:
        self.step, self.turn = step, CHANCE
        if step == Step.DECLARE:
            self.turn = self.player_at(0)
        elif step == Step.PASS:
            self._start_passing()
        elif step == Step.EXCHANGE:
            folded = (hand for hand, stays in zip(self.held, self._in, strict=True) if not stays)
            self._discards = sum(folded, ())
            self._ask_to_exchange()
        elif step == Step.SHOW:
            self._show()

    def _deal(self, cards: Cards) -> None:
        if self.step == Step.DEAL:
            self._deal_down(cards)
        elif self.step == Step.TURN:
            self.public = cards
            self._tell(Event(Kind.DEALT, DUMMY, cards))
            self._next_step()
        elif self.step == Step.EXCHANGE:
            self._replace(cards)
        elif self.step == Step.DRAW:
            self._deal_up(cards)
        elif self.step == Step.HIDE_DUMMY:
            self.dummy = cards
            self._next_step()
        else:
            self.dummy = cards
            self._settle()

    def _act(self, action: int) -> None:
        acts = {Step.DECLARE: self._declare, Step.PASS: self._pass, Step.EXCHANGE: self._throw}
        acts[self.step](action)

    def _deal_down(self, cards: Cards) -> None:
        player = self.player_at(len(self.held))
        self.held += (cards,)
        self._tell(Event(Kind.DEALT, player, cards), only=[player])
        if len(self.held) == self.rules.seats:
            self._next_step()

    def _deal_up(self, cards: Cards) -> None:
        seat = [len(hand) for hand in self.held].index(self.rules.cards)
        self._hold(seat, self.held[seat] + cards)
        self._tell(Event(Kind.DEALT, self.player_at(seat), cards))
        if seat == self.rules.seats - 1:
            self._next_step()

    def _hold(self, seat: int, cards: Cards) -> None:
        self.held = (*self.held[:seat], cards, *self.held[seat + 1 :])

    # Declaring.

    @property
    def _in(self) -> tuple[bool, ...]:
        return went_in(self.rules, self.declared)

    def _declare(self, action: int) -> None:
        self.declared += (action,)
        hidden = [self.turn] if self.rules.together else None
        self._tell(Event(Kind.ACTS, self.turn, action=action), only=hidden)
        if (seat := next_to_declare(self.rules, self.declared)) is not None:
            self.turn = self.player_at(seat)
            return
        if hidden:
            self._reveal_drop()
        self._next_step()

    def _reveal_drop(self) -> None:
        drop = [Event(Kind.ACTS, self.player_at(s), action=a) for s, a in enumerate(self.declared)]
        self.logs = tuple(
            log + tuple(event for event in drop if event.player != player)
            for player, log in enumerate(self.logs)
        )

    # Passing.

    def _start_passing(self) -> None:
        if IN in self.declared:
            return self._next_step()
        self._end_hand(over=False)
        if self.turn != OVER:
            self.turn = self.player_at(0)

    def _pass(self, action: int) -> None:
        card = self.held[len(self.passed)][action - PASS_LOW]
        self.passed += (card,)
        self._tell(Event(Kind.PASSES, self.turn, (card,)), only=[self.turn])
        self.turn = self.player_at(len(self.passed))
        if len(self.passed) < self.rules.seats:
            return
        for seat, hand in enumerate(self.held):
            player, received = self.player_at(seat), self.passed[seat - 1]
            self._hold(seat, tuple(sorted({*hand, received} - {self.passed[seat]})))
            self._tell(Event(Kind.DEALT, player, (received,)), only=[player])
        self.declared, self.passed, self.passes = (), (), self.passes + 1
        self._start(Step.DECLARE)

    # Exchanging.

    @property
    def _exchangers(self) -> list[int]:
        return np.flatnonzero(deal.who_exchanges(self.rules, np.array(self._in))).tolist()

    @property
    def _exchanging(self) -> int:
        """The seat that is choosing its throw, or waiting for its new cards."""
        return self._exchangers[len(self.took) - bool(self._thrown)]

    def _ask_to_exchange(self) -> None:
        self._discards, self._thrown = self._discards + self._thrown, ()
        if len(self.took) < len(self._exchangers):
            self.turn = self.player_at(self._exchanging)
        else:
            self._next_step()

    def _throw(self, action: int) -> None:
        seat, player = self._exchanging, self.turn
        thrown = dict(zip(self.held[seat], deal.thrown_by(action, self.rules.cards), strict=True))
        kept = tuple(card for card, goes in thrown.items() if not goes)
        self._thrown = tuple(card for card, goes in thrown.items() if goes)
        self.took += (len(self._thrown),)
        self._tell(Event(Kind.TAKES, player, amount=len(self._thrown)))
        if len(self._thrown) not in self.rules.exchange_counts:
            ace = max(card for card in kept if self.rules.deck.rank(card) == "A")
            self._tell(Event(Kind.SHOWS, player, (ace,)))
        if not self._thrown:
            return self._ask_to_exchange()
        self._tell(Event(Kind.PASSES, player, self._thrown), only=[player])
        self._hold(seat, kept)
        self._replace(())

    def _replace(self, cards: Cards) -> None:
        """Give the exchanging seat some of its new cards. The deck may run out before the rest."""
        seat = self._exchanging
        if cards:
            self._new_deck = tuple(card for card in self._new_deck if card not in cards)
            self._hold(seat, tuple(sorted(self.held[seat] + cards)))
            self._tell(Event(Kind.DEALT, self.player_at(seat), cards), only=[self.player_at(seat)])
        if len(self.held[seat]) == self.rules.cards:
            return self._ask_to_exchange()
        self.turn = CHANCE
        if not self.cards_left():
            self._new_deck, self._discards = tuple(sorted(self._discards)), ()
            self.reshuffles += 1

    # The showdown.

    def _show(self) -> None:
        """Turn up the hands that are in, or every hand to find the weenie."""
        everyone = self.rules.weenie and IN not in self.declared
        for seat, is_in in enumerate(self._in):
            if everyone or is_in:
                self._tell(Event(Kind.SHOWS, self.player_at(seat), self.held[seat]))
        if self.dummy or not dummy_plays(self.rules, np.array(self._in)):
            self._settle()

    def _settle(self) -> None:
        rules, players = self.rules, range(self.rules.seats)
        if dummy_plays(rules, np.array(self._in)):
            self._tell(Event(Kind.SHOWS, DUMMY, self.dummy))
        result = self._settlement()
        self._record(result)
        self._pay(result.cash[self.seat_of(player)] for player in players)
        self.pot = float(result.pot)
        had, self.legs = self.legs, tuple(int(result.legs[self.seat_of(p)]) for p in players)
        scorers = [player for player in players if self.legs[player] > had[player]]
        self._tell(*(Event(Kind.SCORES, p, amount=self.legs[p]) for p in scorers))
        self.step = Step.DEAL
        self._end_hand(bool(result.over))
        if self.turn == OVER:
            return
        if result.anted:
            self._pay([-rules.ante] * rules.seats)
            self.pot += rules.first_pot
        self.deals += 1
        self._shuffle()

    def _settlement(self) -> Settlement:
        rules, taken = self.rules, np.zeros(self.rules.seats, int)
        rows = [hand[: rules.cards] + self.public + hand[rules.cards :] for hand in self.held]
        # Any cards will do for a dummy that does not play.
        unseen = self.dummy or [c for c in range(rules.dummy_size + 1) if c not in self.public]
        dummy = np.array([*unseen[: rules.dummy_size], *self.public], int)
        if self.took:
            taken[self._exchangers] = self.took
        held, table = levels_of(rules, np.array(rows), dummy)
        levels = tuple(tuple(way.tolist()) for way in held), tuple(map(int, table))
        return _settled(rules, self.pot, self._in, *levels, self._by_seat(self.legs), tuple(taken))


@lru_cache(maxsize=4096)
def _settled(rules: DropRules, *showdown: object) -> Settlement:
    """A walk over the game's tree meets the same showdown again and again."""
    return settle_levels(rules, *map(np.array, showdown))
