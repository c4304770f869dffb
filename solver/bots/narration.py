"""A game in words, for one person at the table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from games.money import dollars
from games.rounds.rules import RoundsRules
from games.table import DUMMY, Event, Kind, Table, View


class Narrator:
    """Words what `player` has seen, and nothing else."""

    def __init__(self, table: Table[Any], player: int) -> None:
        self.rules, self.deck, self.actions = table.rules, table.rules.deck, table.action_names()
        self.score_word = "lives" if hasattr(table.rules, "lives") else "legs"
        self.player = player
        self._told = self._hands = 0

    def news(self, view: View) -> Iterator[str]:
        """A line for each run of like events since the last call."""
        events, self._told = view.log[self._told :], len(view.log)
        for kind, run in groupby(events, key=lambda event: event.kind):
            yield self._line(kind, list(run))

    def situation(self, view: View) -> str:
        """What a decision turns on."""
        parts = [f"You hold {self.deck.show(view.cards)} in seat {view.seat}"]
        if isinstance(self.rules, RoundsRules) and self.rules.pots > 1:
            pots = zip(self.actions[1:], view.details, strict=True)
            parts += [f"the {way} pot is {dollars(pot) if pot else 'taken'}" for way, pot in pots]
        elif view.pot:
            parts.append(f"the pot is {dollars(view.pot)}")
        if view.score:
            parts.append(f"{self.score_word} by seat {','.join(map(str, view.score))}")
        return "; ".join(parts) + "."

    def name(self, player: int) -> str:
        """Others are numbered from the player's left, so each keeps its number between games."""
        place = (player - self.player) % self.rules.seats
        return "the table" if player == DUMMY else f"player {place}" if place else "you"

    def _line(self, kind: Kind, events: Sequence[Event]) -> str:
        if kind == Kind.NEW_HAND:
            self._hands += 1
            first = self.name(events[0].player)
            return f"\nHand {self._hands}: pot {dollars(events[0].amount)}, {first} in seat 0."
        if kind == Kind.ACTS:
            return "  " + self._list((e.player, self.actions[e.action]) for e in events)
        if kind == Kind.PAID:
            net: dict[int, float] = {}
            for event in events:
                net[event.player] = net.get(event.player, 0) + event.amount
            return "  Money: " + self._list((player, signed(net[player])) for player in net)
        if kind == Kind.SCORES:
            scores = self._list((e.player, f"{e.amount:g}") for e in events)
            return f"  {self.score_word.capitalize()}: {scores}"
        label = {Kind.DEALT: "Dealt", Kind.SHOWS: "Shown", Kind.PASSES: "Handed over"}[kind]
        by_player = groupby(events, key=lambda event: event.player)
        return f"  {label}: " + self._list(
            (player, self.deck.show(card for event in run for card in event.cards))
            for player, run in by_player
        )

    def _list(self, entries: Iterable[tuple[int, str]]) -> str:
        return ", ".join(f"{self.name(player)} {what}" for player, what in entries)


def signed(amount: float) -> str:
    return ("+" if round(amount, 2) > 0 else "") + dollars(amount)
