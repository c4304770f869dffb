"""The order of play in Pass the Trash."""

from games.cards import Cards
from games.table import CHANCE, DUMMY, OVER, Event, Kind, Table, View
from games.trade.rules import KING, TradeRules, hands
from games.trade.settlement import next_seating, settle

TRADE, KEEP = 0, 1  # as out and in are elsewhere, a good card takes action 1
BLOCKED = "blocked"  # what the table sees of a trade that a king stops
NO_CARD = -1


class TradeTable(Table[TradeRules]):
    """Players with lives fill the seats from 0, the dealer last. Any who are out come after.

    A view's `details` are the card that the player had to hand over this deal, or `NO_CARD`,
    and then, for each seat, 1 if a king blocked its trade.
    """

    ACTIONS = ("trade", "keep")
    PRIVATE_DETAILS = 1

    def __init__(self, rules: TradeRules, pot: float, max_hands: int) -> None:
        super().__init__(rules, pot, max_hands)
        self.players = tuple(range(rules.seats))  # by seat
        self.lives = (rules.lives,) * rules.seats  # by live seat
        self._shuffle()

    @property
    def cards_wanted(self) -> int:
        return 1

    @property
    def decisions_per_hand(self) -> int:
        return self.rules.seats

    @property
    def log_rows_per_hand(self) -> int:
        return 6 * self.rules.seats + 8

    @property
    def max_loss(self) -> float:
        # A cent to spare keeps rounding in the sum of the lives inside the bound.
        return self.pot / self.rules.seats + self.rules.lives * self.rules.ante + 0.01

    @property
    def prize(self) -> float:
        """There are no antes, so it is the most that the pot can come to."""
        return self.pot + (sum(self.lives) - 1) * self.rules.ante

    def seat_of(self, player: int) -> int:
        return self.players.index(player)

    def player_at(self, seat: int) -> int:
        return self.players[seat]

    def view(self, player: int) -> View:
        seat, seats = self.seat_of(player), range(self.rules.seats)
        asked = 0 < seat < len(self.lives) and self.acted[seat - 1 : seat] == (TRADE,)
        gave = asked and seat - 1 not in self.blocked
        return View(
            player=player,
            seat=seat,
            cards=self.held[seat : seat + 1],
            pot=self.pot,
            before=self.acted,
            score=self.lives + (0,) * (len(seats) - len(self.lives)),
            legal=self.legal_actions() if player == self.turn else (),
            log=self.logs[player],
            details=(
                self.held[seat - 1] if gave else NO_CARD,
                *(int(other in self.blocked) for other in seats),
            ),
        )

    def _shuffle(self) -> None:
        self.dealt = ()
        self.held: Cards = ()  # by seat
        self.acted: tuple[int, ...] = ()  # by seat
        self.blocked: tuple[int, ...] = ()  # the seats whose trades a king stopped
        self._tell(Event(Kind.NEW_HAND, self.players[0], amount=self.pot))

    def _deal(self, cards: Cards) -> None:
        if self.acted:
            self._draw(cards[0])
            return
        player = self.players[len(self.held)]
        self.held += cards
        self._tell(Event(Kind.DEALT, player, cards), only=[player])
        if len(self.held) == len(self.lives):
            self.turn = self.players[0]

    def _act(self, action: int) -> None:
        seat = len(self.acted)
        self.acted += (action,)
        self._tell(Event(Kind.ACTS, self.turn, action=action))
        if seat < len(self.lives) - 1:
            if action == TRADE:
                self._trade(seat)
            self.turn = self.players[seat + 1]
        elif action == TRADE:
            self.turn = CHANCE
        else:
            self._settle()

    def _trade(self, seat: int) -> None:
        offered, wanted = self.held[seat : seat + 2]
        player, neighbour = self.players[seat : seat + 2]
        if self.rules.deck.rank(wanted) == KING:
            self.blocked += (seat,)
            self._tell(Event(Kind.SHOWS, neighbour, (wanted,)))
            return
        self.held = (*self.held[:seat], wanted, offered, *self.held[seat + 2 :])
        self._tell(
            Event(Kind.PASSES, player, (offered,)),
            Event(Kind.PASSES, neighbour, (wanted,)),
            only=[player, neighbour],
        )

    def _draw(self, card: int) -> None:
        if self.rules.refuse_drawn_king and self.rules.deck.rank(card) == KING:
            self._tell(Event(Kind.SHOWS, DUMMY, (card,)))
        else:
            self.held = (*self.held[:-1], card)
            self._tell(Event(Kind.DEALT, self.players[len(self.held) - 1], (card,)))
        self._settle()

    def _settle(self) -> None:
        rules, live = self.rules, self.players[: len(self.lives)]
        self._tell(*(Event(Kind.SHOWS, p, (self.held[seat],)) for seat, p in enumerate(live)))
        result = settle(rules, [hands(rules).of((card,)) for card in self.held], self.lives)
        self._record(result)
        lives = [had - lost for had, lost in zip(self.lives, result.pays, strict=True)]
        losers = [player for seat, player in enumerate(live) if result.pays[seat]]
        self._pay(-rules.ante * (player in losers) for player in range(rules.seats))
        self.pot = round(self.pot + rules.ante * len(losers), 10)
        self._tell(*(Event(Kind.SCORES, p, amount=lives[self.seat_of(p)]) for p in losers))
        self._move_the_deal(lives)

    def _move_the_deal(self, lives: list[int]) -> None:
        seating = next_seating(lives)
        left = [self.players[seat] for seat in seating]
        self.players = (*left, *(player for player in self.players if player not in left))
        self.lives = tuple(lives[seat] for seat in seating)
        self.held, self.acted, self.blocked = (), (), ()
        if len(left) == 1:
            self._pay(self.pot * (player in left) for player in range(self.rules.seats))
            self.pot = 0.0
        self._end_hand(over=len(left) == 1)
        if self.turn != OVER:
            self._shuffle()


def seen(view: View) -> tuple[tuple[str, ...], int]:
    """What the earlier seats did, in words, and the card that the player had to hand over."""
    given, *blocked = view.details
    before = (BLOCKED if blocked[s] else TradeTable.ACTIONS[a] for s, a in enumerate(view.before))
    return tuple(before), int(given)
