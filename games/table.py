"""A game in play, one card and one choice at a time. Every interface wraps this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import inf, log1p
from numbers import Integral
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from games.arrays import Floats
from games.cards import Cards, Deck
from games.errors import InputError
from games.money import parse_dollars
from games.rules import Rules

CHANCE, OVER = -1, -4  # whose turn it is when it is no player's; OpenSpiel uses the same numbers
DUMMY = -2  # stands for a player in an event about the table's own cards
OUT, IN = 0, 1
POT_LIMIT = 1e12  # a game is cut short here, while a float still holds its cents

Move = Cards | int  # cards that are dealt, or a player's action
R = TypeVar("R", bound=Rules)


class Kind(IntEnum):
    TAKES = 0  # `player` exchanges `amount` cards
    NEW_HAND = 1  # `player` sits in seat 0, and `amount` is the pot
    DEALT = 2  # `player` gets `cards`; for `DUMMY`, they are turned for all to see
    ACTS = 3  # `player` takes `action`
    SHOWS = 4  # `player` turns up `cards`
    PASSES = 5  # `player` hands over `cards`
    PAID = 6  # `player` gains `amount`, or loses it if negative
    SCORES = 7  # `player` now has `amount` legs or lives


class Event(NamedTuple):
    kind: Kind
    player: int
    cards: Cards = ()
    action: int = 0
    amount: float = 0.0


class Result(NamedTuple):
    """One showdown, for those who tell of it. It may hold secrets, so it is in no view."""

    settlement: Any  # the family's own, by seat
    players: tuple[int, ...]  # by seat
    heard: tuple[int, ...]  # by player: the events in its log before anything was paid


@dataclass(frozen=True, slots=True)
class View:
    """All that one player may know. Bots get this and nothing else."""

    player: int
    seat: int
    cards: Cards
    pot: float
    before: tuple[int, ...]  # this round's open actions so far, in the order made
    score: tuple[int, ...]  # legs or lives by seat; empty in a game without them
    legal: tuple[int, ...]  # empty unless it is this player's turn
    log: tuple[Event, ...]  # every event that the player has seen
    round: int = 0  # of declaring, within this deal
    details: tuple[float, ...] = ()  # anything else that a family of games shows
    public: Cards = ()  # turned for all to see before declaring
    took: tuple[int, ...] = ()  # how many cards each who has exchanged took, in order

    @property
    def known(self) -> Cards:
        """The cards that a choice goes by: the player's own, and then any public one."""
        return self.cards + self.public


class Table(ABC, Generic[R]):
    """Players keep their numbers while the deal, and so their seats, move round.

    Every attribute is immutable, so a shallow copy is a whole new game.
    """

    ACTIONS: ClassVar[tuple[str, ...]] = ("out", "in")
    PRIVATE_DETAILS: ClassVar[int] = 0  # how many of a view's first details are its player's alone

    def __init__(self, rules: R, pot: float, max_hands: int) -> None:
        self.rules = rules
        self.max_hands = whole_number(max_hands, "max_hands", 1)
        self.pot = self.first_pot = pot
        self.money = (-pot / rules.seats,) * rules.seats  # by player, net of the first pot
        self._opening_money = self.money
        self.moves: tuple[Move, ...] = ()  # the whole game so far, secrets included
        self.hands_played = 0
        self.cut_short = False
        self.turn = CHANCE
        self.dealt: Cards = ()  # cards gone from the deck since the last shuffle
        self.reshuffles = 0  # of the discards, in this deal
        self.results: tuple[Result, ...] = ()
        self.logs: tuple[tuple[Event, ...], ...] = ((),) * rules.seats

    # What a family of games provides.

    @property
    @abstractmethod
    def cards_wanted(self) -> int:
        """How many cards the next `deal` takes."""

    @property
    @abstractmethod
    def decisions_per_hand(self) -> int:
        """At most, by all players together."""

    @property
    @abstractmethod
    def log_rows_per_hand(self) -> int:
        """At most, in one player's log. An event takes a row for each card, and at least one."""

    @property
    @abstractmethod
    def max_loss(self) -> float:
        """A bound on what a player of this new game can lose."""

    @abstractmethod
    def view(self, player: int) -> View: ...

    @abstractmethod
    def _deal(self, cards: Cards) -> None: ...

    @abstractmethod
    def _act(self, action: int) -> None: ...

    @property
    def longest_before(self) -> int:
        """The most actions that a view's `before` can hold."""
        return self.rules.seats

    @property
    def prize(self) -> float:
        """What this new game is played for, of which a gain is given as a share."""
        return self.pot

    @property
    def keeps_money(self) -> bool:
        """Whether what one player loses, the others win."""
        return True

    @property
    def at_once(self) -> bool:
        """Whether the present choice is one that all make at the same moment."""
        return self.rules.together

    def legal_actions(self) -> tuple[int, ...]:
        return (OUT, IN) if self.turn >= 0 else ()

    def action_names(self) -> tuple[str, ...]:
        """Every action's name, by its number."""
        return self.ACTIONS

    # Play.

    def cards_left(self) -> list[int]:
        gone = set(self.dealt)
        return [card for card in range(len(self.rules.deck)) if card not in gone]

    def deal(self, cards: Iterable[int]) -> None:
        cards = tuple(sorted(map(int, cards)))
        self.check_fresh(cards)
        if len(cards) != self.cards_wanted:
            raise InputError(f"cards {cards} cannot be dealt now: deal {self.cards_wanted}")
        self.dealt += cards
        self.moves += (cards,)
        self._deal(cards)

    def check_fresh(self, cards: Cards) -> None:
        """Refuse cards that are not all in the deck, or a deal on a player's turn."""
        if self.turn != CHANCE or len(set(cards).intersection(self.cards_left())) != len(cards):
            raise InputError(f"cards {cards} cannot be dealt now")

    def deal_from(self, shuffled: Sequence[int]) -> None:
        """Make the next deal from `shuffled`: an order of the whole deck, new at each shuffle."""
        left = shuffled[len(self.dealt) :]
        if self.reshuffles:
            left = list(filter(set(self.cards_left()).__contains__, shuffled))
        self.deal(left[: self.cards_wanted])

    def act(self, action: int) -> None:
        legal = self.legal_actions()
        try:
            place = legal.index(action)
        except ValueError:  # which an array of several actions raises too
            raise InputError(f"action {action} is not legal now: choose from {legal}") from None
        self.moves += (legal[place],)
        self._act(legal[place])

    def act_together(self, actions: Sequence[Any]) -> None:
        """A whole round of a game declared together, by player. If refused, it changes nothing."""
        legal = self.legal_actions()
        for player, action in enumerate(actions):
            if np.size(action) != 1 or action not in legal:
                raise InputError(f"player_{player} must choose from {legal}, not {action}")
        for _ in self.logs:
            self.act(actions[self.turn])

    def make(self, move: Move) -> None:
        """Repeat one of a table's `moves`."""
        if isinstance(move, tuple):
            self.deal(move)
        else:
            self.act(move)

    @property
    def earlier_moves(self) -> tuple[Move, ...]:
        """Those made before this deal's first card."""
        place, cards = len(self.moves), len(self.dealt)
        while cards:
            place -= 1
            if isinstance(move := self.moves[place], tuple):
                cards -= len(move)
        return self.moves[:place]

    @property
    def won(self) -> tuple[float, ...]:
        """`money`, but with the first pot charged only once money has moved or a hand is over."""
        started = self.hands_played or self.money != self._opening_money
        return self.money if started else (0.0,) * len(self.money)

    def seat_of(self, player: int) -> int:
        return (player - self.hands_played) % self.rules.seats

    def player_at(self, seat: int) -> int:
        return (seat + self.hands_played) % self.rules.seats

    def features(self, player: int) -> dict[str, Floats]:
        """The player's view of this hand as named arrays, whose shapes never change."""
        return self.features_of(self.view(player))

    def features_of(self, view: View) -> dict[str, Floats]:
        """Reads only the view and the rules, so any table of the same rules gives the same."""
        seat, cards = np.zeros(self.rules.seats), np.zeros(len(self.rules.deck))
        before = np.zeros((self.longest_before, len(self.action_names())))
        seat[view.seat] = 1
        for card in view.cards:
            cards[card] = 1
        for turn, action in enumerate(view.before):
            before[turn, action] = 1
        state = np.array([log1p(view.pot), view.round, *view.score, *view.details])
        return {"seat": seat, "cards": cards, "before": before, "state": state}

    def observation(self, view: View) -> NDArray[np.float32]:
        """The view's features in one row, as every environment gives them."""
        return np.concatenate(list(self.features_of(view).values()), axis=None, dtype=np.float32)

    def log_text(self, player: int) -> str:
        """The game so far, as the player saw it."""
        deck, actions = self.rules.deck, self.action_names()
        return "; ".join(event_text(event, deck, actions) for event in self.logs[player])

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    # For the families.

    def _by_seat(self, by_player: Sequence[int]) -> tuple[int, ...]:
        return tuple(by_player[self.player_at(seat)] for seat in range(self.rules.seats))

    def _tell(self, *events: Event, only: Iterable[int] | None = None) -> None:
        """Add to the logs of everyone, or of `only` some players."""
        logs = list(self.logs)
        for player in range(len(logs)) if only is None else set(only):
            logs[player] += events
        self.logs = tuple(logs)

    def _record(self, settlement: Any) -> None:
        players = tuple(map(self.player_at, range(self.rules.seats)))
        self.results += (Result(settlement, players, tuple(map(len, self.logs))),)

    def _pay(self, cash_by_player: Iterable[float]) -> None:
        """Change the players' money. The caller keeps the pot in step."""
        cash = [float(amount) for amount in cash_by_player]
        self.money = tuple(had + amount for had, amount in zip(self.money, cash, strict=True))
        self._tell(*(Event(Kind.PAID, p, amount=amount) for p, amount in enumerate(cash) if amount))

    def _end_hand(self, over: bool) -> None:
        """Count the hand. If the game ends or is cut short, share out what is left in the pot."""
        self.hands_played += 1
        self.cut_short = not over and (self.hands_played >= self.max_hands or self.pot > POT_LIMIT)
        self.turn = OVER if over or self.cut_short else CHANCE
        if self.turn == OVER:
            self._pay([self.pot / self.rules.seats] * self.rules.seats)
            self.pot = 0.0


def given_pot(rules: Rules, pot: Any) -> float | None:
    """A first pot in dollars, or None for the usual one, which is nothing without antes."""
    usual = pot is None or np.array_equal(pot, rules.first_pot)
    return None if usual else parse_dollars(pot, "pot")


def whole_number(given: Any, what: str, least: int, most: int | None = None) -> int:
    """A count or a seed as a plain int, from any integer type, NumPy's included."""
    top = inf if most is None else most
    if not isinstance(given, Integral) or not least <= int(given) <= top:
        limits = f"at least {least}" if most is None else f"{least} to {most:,}"
        raise InputError(f"{what} must be a whole number, {limits}, not {given}")
    return int(given)


def event_text(event: Event, deck: Deck, actions: Sequence[str]) -> str:
    """A short form of the event that loses nothing."""
    who = "dummy" if event.player == DUMMY else f"p{event.player}"
    if event.kind == Kind.NEW_HAND:
        return f"| {who} first, pot {event.amount:.12g}"
    if event.kind == Kind.ACTS:
        return f"{who} {actions[event.action]}"
    what = deck.show(event.cards) if event.cards else f"{event.amount:.12g}"
    return f"{who} {event.kind.name.lower()} {what}"
