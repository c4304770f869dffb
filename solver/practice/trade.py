"""Narration and lessons for Pass the Trash."""

from collections.abc import Iterator, Sequence
from itertools import compress

from games.table import Event, Kind, View
from games.trade.rules import TradeRules, hands
from games.trade.settlement import Settlement
from solver.practice.hints import Teacher
from solver.practice.narration import Narrator


class TradeNarrator(Narrator):
    rules: TradeRules
    SCORE = "Lives"

    def showdown(self, result: Settlement, players: Sequence[int]) -> Iterator[str]:
        lowest, paying = (list(compress(players, seats)) for seats in (result.lowest, result.pays))
        yield f"{self.who(lowest, 'hold')} the lowest card, {hands(self.rules).words(result.rank)}."
        if not paying:
            yield "Nobody pays, since that would put everyone out."
        elif paying != lowest:
            yield f"{self.who(paying, 'pay')} for the tie."

    def playing(self, view: View) -> int:
        return sum(map(bool, view.score))

    def line(self, kind: Kind, events: Sequence[Event]) -> str:
        if kind != Kind.PASSES:
            return super().line(kind, events)
        gave, got = sorted(events, key=lambda event: event.player != self.player)
        cards = self.deck.show(gave.cards), self.name(got.player), self.deck.show(got.cards)
        return "You give {} to {}, and get {}.".format(*cards)


class TradeTeacher(Teacher):
    def rule(self, play: str) -> str:
        kept = play.removeprefix("keep with")
        return play if kept == play else f"keep{kept}, and trade anything else"


NARRATOR, TEACHER = TradeNarrator, TradeTeacher
