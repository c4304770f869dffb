"""Narration and lessons for the games of several rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from games.money import dollars
from games.rounds import RoundsRules
from games.rounds.settlement import Settlement
from games.rounds.words import hand_name, round_name, round_of
from games.table import OUT, View
from solver.practice.hints import Lesson, Teacher
from solver.practice.narration import Narrator

if TYPE_CHECKING:
    from solver.rounds.playbooks import RoundsPlaybook


class RoundsNarrator(Narrator):
    rules: RoundsRules

    def showdown(self, result: Settlement, players: Sequence[int]) -> Iterator[str]:
        if set(self.declared.values()) == {OUT}:
            yield "Nobody went in."
        for pot, word in enumerate(self.actions[1:]):
            seats = [s for s, player in enumerate(players) if self.declared[player] == pot + 1]
            way, playing = f" {word}" * (self.rules.pots > 1), [players[s] for s in seats]
            best = [players[seat] for seat in seats if result.winners[pot, seat]]
            if len(seats) == 1:
                yield f"{self.who(playing, 'go')}{way or ' in'} alone."
            elif self.player in playing:
                hands = {
                    players[s]: (int(result.strengths[pot, s]), self._shown_hand(players[s], pot))
                    for s in seats
                }
                beaten = {player: hands[player] for player in playing if player not in best}
                yield self.contest(best, way, hands[best[0]][1], beaten)
            elif result.cash[seats].any():
                yield f"{self.who(best, 'win')}{way}; only those who were in saw the hands."
            elif seats:  # with no payment, an onlooker cannot tell whose they were
                yield f"The best hands tie{way}."

    def hand_words(self, view: View) -> Sequence[str]:
        ways = self.rules.schedule[view.round].ways
        return [hand_name(self.rules, view.cards, way) for way in ways]

    def facts(self, view: View) -> list[str]:
        facts = super().facts(view)
        if self.rules.pots > 1:
            pots = zip(self.actions[1:], view.details, strict=True)
            facts[:1] = (f"The {way} pot is {dollars(p) if p else 'taken'}." for way, p in pots)
        return [f"This round is {round_name(self.rules, view.round)}.", *facts]

    def _shown_hand(self, player: int, pot: int) -> str:
        cards = self.shown[player]
        ways = self.rules.schedule[round_of(self.rules, cards)].ways
        return hand_name(self.rules, cards, ways[pot])


class RoundsTeacher(Teacher):
    playbook: "RoundsPlaybook"

    def lesson(self, view: View, careful: bool = False) -> Lesson | None:
        """A careful one plays each action out."""
        quick = super().lesson(view)
        if not (quick and careful):
            return quick
        values = np.take(self.playbook.advice(view).values, view.legal)
        return replace(quick, values=tuple(values.tolist()))


NARRATOR, TEACHER = RoundsNarrator, RoundsTeacher
