"""A game in words, for one person at the table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from games.drop import DropRules
from games.drop.ranking import rankings
from games.money import dollars
from games.rounds.rules import RoundsRules
from games.rounds.words import hand_name, round_name
from games.table import DUMMY, Event, Kind, Table, View
from solver.charts.words import seat_name
from solver.practice.showdowns import Showdown


class Narrator:
    """Words what `player` has seen, and nothing else.

    The others have `names`, from the player's left, or else are numbered from there. Seats move
    with the deal, so they name nobody.
    """

    def __init__(self, table: Table[Any], player: int, names: Sequence[str] = ()) -> None:
        self.rules, self.deck, self.actions = table.rules, table.rules.deck, table.action_names()
        self.trading = table.rules.family == "trade"
        self.score_word = "Lives" if self.trading else "Legs"
        self.player = player
        self.names = ["you", *(names or (f"player {n}" for n in range(1, self.rules.seats)))]
        self._told = self._hands = 0
        self._showdown = Showdown(self.rules, self.name, player)

    def name(self, player: int) -> str:
        place = (player - self.player) % self.rules.seats
        return "the table" if player == DUMMY else self.names[place]

    def news(self, view: View) -> Iterator[str]:
        """A line for each run of like events since the last call, and for each result."""
        events, self._told = view.log[self._told :], len(view.log)
        for kind, group in groupby(events, key=lambda event: event.kind):
            run = list(group)
            if self._ends_showdown(kind):
                paid = [event.player for event in run if kind == Kind.PAID and event.amount > 0]
                yield " ".join(self._showdown.sentences(paid))
                self._showdown = Showdown(self.rules, self.name, self.player)
            self._note(run)
            if line := self._line(kind, run):
                yield line

    def situation(self, view: View) -> list[str]:
        """What a decision turns on."""
        facts = [self._pots(view), self._position(view)]
        if isinstance(self.rules, RoundsRules):
            facts.insert(0, f"This round is {round_name(self.rules, view.round)}.")
        held = f"You hold {self.deck.show(view.cards)}{self._hand_words(view)}."
        return list(filter(None, [self._score(view), " ".join(filter(None, [*facts, held]))]))

    def _ends_showdown(self, kind: Kind) -> bool:
        next_step = {"rounds": Kind.DEALT, "drop": Kind.PASSES}.get(self.rules.family)
        ends = (Kind.PAID, Kind.SCORES, Kind.NEW_HAND, next_step)
        return bool(self._showdown.declared) and kind in ends

    def _note(self, events: Sequence[Event]) -> None:
        shown = self._showdown.shown
        for event in events:
            if event.kind == Kind.ACTS:
                self._showdown.declared[event.player] = event.action
            elif event.player == DUMMY:
                shown[DUMMY] = shown.get(DUMMY, ()) + event.cards
            elif event.kind == Kind.SHOWS:
                shown[event.player] = event.cards

    def _line(self, kind: Kind, events: Sequence[Event]) -> str:
        if kind == Kind.NEW_HAND:
            self._hands += 1
            return f"Hand {self._hands}"
        if kind == Kind.ACTS:
            return "Declared: " + self._list((e.player, self.actions[e.action]) for e in events)
        if kind == Kind.PAID:
            net: dict[int, float] = {}
            for event in events:
                net[event.player] = net.get(event.player, 0) + event.amount
            return "Money: " + self._list((player, with_sign(net[player])) for player in net)
        if kind == Kind.SCORES:
            return f"{self.score_word} now: " + self._counts((e.player, e.amount) for e in events)
        if kind == Kind.DEALT and not self._showdown.declared:
            return ""  # the situation gives the player's own cards
        if kind == Kind.PASSES and self.trading:
            (gave,), (got,) = (
                [e for e in events if (e.player == self.player) == own] for own in (1, 0)
            )
            cards = self.deck.show(gave.cards), self.name(got.player), self.deck.show(got.cards)
            return "You give {} to {}, and get {}.".format(*cards)
        label = {Kind.DEALT: "Dealt", Kind.SHOWS: "Shown", Kind.PASSES: "Handed over"}[kind]
        by_player = groupby(events, key=lambda event: event.player)
        return f"{label}: " + self._list(
            (player, self.deck.show(card for event in run for card in event.cards))
            for player, run in by_player
        )

    def _pots(self, view: View) -> str:
        if isinstance(self.rules, RoundsRules) and self.rules.pots > 1:
            pots = zip(self.actions[1:], view.details, strict=True)
            return " ".join(f"The {way} pot is {dollars(p) if p else 'taken'}." for way, p in pots)
        return f"The pot is {dollars(view.pot)}." if view.pot else ""

    def _position(self, view: View) -> str:
        if getattr(self.rules, "declare", "in-turn") == "together":
            return ""
        if len(view.before) > view.seat:
            return "Only one went in, so you have a second chance."
        playing = sum(map(bool, view.score)) if self.trading else self.rules.seats
        return f"You are {seat_name(view.seat, playing)}."

    def _hand_words(self, view: View) -> str:
        if isinstance(self.rules, RoundsRules):
            ways = self.rules.schedule[view.round].ways
            return f" ({'; '.join(hand_name(self.rules, view.cards, way) for way in ways)})"
        if isinstance(self.rules, DropRules) and len(view.cards) > 1:
            return f" ({'; '.join(way.words(view.cards) for way in rankings(self.rules))})"
        return ""

    def _score(self, view: View) -> str:
        if not any(view.score):
            return ""
        out = {e.player for e in view.log if e.kind == Kind.SCORES and not e.amount}
        clockwise = ((self.player + step) % self.rules.seats for step in range(self.rules.seats))
        players = [player for player in clockwise if player not in out]
        scores = (view.score[(view.seat + step) % len(players)] for step in range(len(players)))
        return f"{self.score_word}: " + self._counts(zip(players, scores, strict=True))

    def _counts(self, entries: Iterable[tuple[int, float]]) -> str:
        return ", ".join(f"{count:g} for {self.name(player)}" for player, count in entries)

    def _list(self, entries: Iterable[tuple[int, str]]) -> str:
        return ", ".join(f"{self.name(player)} {what}" for player, what in entries)


def with_sign(amount: float) -> str:
    return ("+" if round(amount, 2) > 0 else "") + dollars(amount)
