"""A game in words, for one person at the table. Who won is read from the table's settlements."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from games.cards import Cards
from games.families import family_part
from games.hand_words import listed
from games.money import dollars
from games.table import DUMMY, Event, Kind, Table, View
from solver.charts.words import capital, seat_name
from solver.practice.choices import Choices

Beaten = Mapping[int, tuple[int, str]]  # by player: its hand's level, and the hand in words


class Narrator(ABC):
    """Words what `player` has seen, and nothing else.

    The others have `names`, from the player's left, or else are numbered from there. Seats move
    with the deal, so they name nobody.
    """

    SCORE = "Legs"

    def __init__(self, table: Table[Any], player: int, names: Sequence[str] = ()) -> None:
        self.table, self.player = table, player
        self.rules, self.deck, self.actions = table.rules, table.rules.deck, table.action_names()
        self.names = ["you", *(names or (f"player {n}" for n in range(1, self.rules.seats)))]
        self.declared: dict[int, int] = {}  # since the last settlement, by player: its last action
        self.shown: dict[int, Cards] = {}  # the same
        self._events = self._results = self._hands = 0  # told so far

    @abstractmethod
    def showdown(self, result: Any, players: Sequence[int]) -> Iterator[str]:
        """A settlement in sentences. `players` are by its seats."""

    def reminders(self) -> list[str]:
        """Rules to mention before play, that the game's heading leaves out."""
        return []

    def hand_words(self, view: View) -> Sequence[str]:
        """What the player's cards make, each way."""
        return ()

    def facts(self, view: View) -> list[str]:
        """Sentences on what a decision turns on, apart from the score and the player's cards."""
        facts = [f"The pot is {dollars(view.pot)}."] if view.pot else []
        place = f"You are {seat_name(view.seat, self.playing(view))}."
        return facts if self.rules.together else [*facts, place]

    def playing(self, view: View) -> int:
        """How many are still in the game."""
        return int(self.rules.seats)

    def choices(self, view: View) -> Choices:
        return Choices({self.actions[action]: action for action in view.legal})

    @property
    def heading(self) -> str:
        """The line that began the latest deal."""
        return f"Hand {self._hands}"

    def name(self, player: int) -> str:
        place = (player - self.player) % self.rules.seats
        return "the table" if player == DUMMY else self.names[place]

    def news(self, view: View) -> Iterator[str]:
        """A line for each run of like events since the last call, and for each settlement."""
        for result, players, heard in self.table.results[self._results :]:
            if heard[self.player] > len(view.log):
                break
            yield from self._lines(view.log[: heard[self.player]])
            yield " ".join(self.showdown(result, players))
            self.declared, self.shown, self._results = {}, {}, self._results + 1
        yield from self._lines(view.log)

    def situation(self, view: View) -> list[str]:
        made = "; ".join(self.hand_words(view))
        held = f"You hold {self.deck.show(view.cards)}{f' ({made})' if made else ''}."
        return [*self._score(view), " ".join([*self.facts(view), held])]

    def line(self, kind: Kind, events: Sequence[Event]) -> str:
        """For a run of events of one kind. It is empty if they go without saying."""
        if kind == Kind.NEW_HAND:
            self._hands += 1
            return self.heading
        if kind == Kind.ACTS:
            return self.each("Declared", ((e.player, self.actions[e.action]) for e in events))
        if kind == Kind.PAID:
            net: dict[int, float] = {}
            for event in events:
                net[event.player] = net.get(event.player, 0) + event.amount
            return self.each("Money", ((player, with_sign(net[player])) for player in net))
        if kind == Kind.SCORES:
            return f"{self.SCORE} now: " + self._counts((e.player, e.amount) for e in events)
        if kind == Kind.DEALT and not self.declared:
            return ""  # the situation gives the player's own cards
        label = {Kind.DEALT: "Dealt", Kind.SHOWS: "Shown", Kind.PASSES: "Handed over"}[kind]
        return self.each(label, ((e.player, self.deck.show(e.cards)) for e in events))

    def each(self, label: str, entries: Iterable[tuple[int, str]]) -> str:
        return f"{label}: " + ", ".join(f"{self.name(player)} {what}" for player, what in entries)

    def who(self, players: Sequence[int], verb: str) -> str:
        """Such as "You win", "Player 2 wins" or "You and player 2 tie"."""
        plural = len(players) > 1 or players[0] == self.player
        ending = "" if plural else "es" if verb == "go" else "s"
        return capital(f"{listed([self.name(player) for player in players])} {verb}{ending}")

    def contest(self, best: Sequence[int], way: str, hand: str, beaten: Beaten) -> str:
        """Who won with what, beside the player's own losing hand, or else the next best."""
        line = f"{self.who(best, 'tie' if best[1:] else 'win')}{way} with {hand}"
        if not beaten:
            return f"{line}."
        loser = self.player if self.player in beaten else max(beaten, key=beaten.__getitem__)
        return f"{line}; {self.name(loser)} had {beaten[loser][1]}."

    def _lines(self, log: Sequence[Event]) -> Iterator[str]:
        events, self._events = log[self._events :], len(log)
        for kind, group in groupby(events, key=lambda event: event.kind):
            run = list(group)
            self.declared |= {e.player: e.action for e in run if kind == Kind.ACTS}
            self.shown |= {e.player: e.cards for e in run if kind == Kind.SHOWS}
            if line := self.line(kind, run):
                yield line

    def _score(self, view: View) -> Iterator[str]:
        out = {e.player for e in view.log if e.kind == Kind.SCORES and not e.amount}
        clockwise = ((self.player + step) % self.rules.seats for step in range(self.rules.seats))
        players = [player for player in clockwise if player not in out]
        if any(view.score):
            scores = (view.score[(view.seat + step) % len(players)] for step in range(len(players)))
            yield f"{self.SCORE}: " + self._counts(zip(players, scores, strict=True))

    def _counts(self, entries: Iterable[tuple[int, float]]) -> str:
        return ", ".join(f"{count:g} for {self.name(player)}" for player, count in entries)


def narrator(table: Table[Any], player: int, names: Sequence[str] = ()) -> Narrator:
    kind: type[Narrator] = family_part("solver.practice", table.rules.family).NARRATOR
    return kind(table, player, names)


def with_sign(amount: float) -> str:
    return ("+" if round(amount, 2) > 0 else "") + dollars(amount)
