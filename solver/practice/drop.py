"""Narration and lessons for the games with one drop a deal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress

import numpy as np

from games.arrays import Bools
from games.cards import counted
from games.drop import DropRules
from games.drop.deal import THROW
from games.drop.ranking import Ranking, rankings
from games.drop.settled import Settlement
from games.drop.stakes import in_proportion_up_to
from games.errors import InputError
from games.hand_words import plural
from games.money import dollars, stake
from games.rules import Rules
from games.table import DUMMY, IN, OUT, Event, Kind, View
from solver.charts.cards.ladders import unusual_rules
from solver.charts.keeps import keep_list
from solver.charts.turned import beside, hands_beside
from solver.charts.words import capital
from solver.drop.exchange.choices import throw_values
from solver.practice.choices import Choices, Throws
from solver.practice.hints import SURE, Lesson, Teacher
from solver.practice.narration import Narrator

POTS_IN_CAPS = (1.5, 2, 3, 4, 6)  # below the cap, all pots play much alike
CLOSE_KEEPS = 0.005, 0.25  # of the pot: the least and most that the right keep leads by in a drill


class DropNarrator(Narrator):
    rules: DropRules

    def showdown(self, result: Settlement, players: Sequence[int]) -> Iterator[str]:
        def who(seats: Bools, verb: str) -> str:
            return self.who(list(compress(players, seats)), verb)

        if not result.went_in.any():
            yield "Nobody went in."
        if result.weenies.any():
            yield f"{who(result.weenies, 'pay')} as the weenie, for folding the best hand."
        if result.dead.any():
            killed = ", killed by a wild card dealt face up" * self.rules.wild_kills
            yield f"{who(result.dead, 'hold')} a dead hand{killed}."
        if result.unqualified.any():
            yield f"{who(result.unqualified, 'lack')} the {self.rules.qualifier} needed to win."
        if result.winners.any() and len(self.shown) == 1:
            yield f"{who(result.went_in, 'win')}, with nobody else in."
        elif result.went_in.any():
            for way, ranking in enumerate(rankings(self.rules)):
                yield from self._way(result, players, way, ranking)
        if result.went_in.any() and not result.took.any():
            yield "The pot stays."

    def _way(
        self, result: Settlement, players: Sequence[int], way: int, ranking: Ranking
    ) -> Iterator[str]:
        named = f" {ranking.way}" * (len(result.winners) > 1)
        competing = result.went_in & ~result.dead & ~(result.unqualified & (way == 0))
        levels = dict(compress(zip(players, result.levels[way].tolist(), strict=True), competing))
        best = list(compress(players, result.winners[way]))
        if DUMMY in self.shown:
            levels[DUMMY] = int(ranking.of_dummy(np.array(self.shown[DUMMY] + self._public)))
        tied = [player for player in levels if levels[player] == levels.get(DUMMY)]
        if result.dummy_on_top[way]:
            best = [p for p in tied if p == DUMMY or not result.lost[players.index(p)]]
        if best:
            hands = {p: (level, ranking.level_words(level)) for p, level in levels.items()}
            beaten = {player: hand for player, hand in hands.items() if player not in best}
            yield self.contest(best, named, hands[best[0]][1], beaten)
        if best == [DUMMY] != tied:
            yield "The table wins ties."

    def line(self, kind: Kind, events: Sequence[Event]) -> str:
        if kind == Kind.NEW_HAND:
            self._public: tuple[int, ...] = ()
        if kind == Kind.DEALT and events[-1].player == DUMMY:
            self._public = events[-1].cards
        if kind == Kind.TAKES:
            return self.each("Cards taken", ((e.player, f"{e.amount:g}") for e in events))
        if kind == Kind.PASSES and self.rules.exchange:
            return f"You throw {self.deck.show(events[0].cards)}."
        return super().line(kind, events)

    def reminders(self) -> list[str]:
        phrases = unusual_rules(self.rules)
        return [f"{capital('; '.join(phrases))}."] if phrases else []

    def hand_words(self, view: View) -> Sequence[str]:
        several = len(view.cards) + self.rules.common > 1
        return [way.words(view.known) for way in rankings(self.rules)] if several else ()

    def facts(self, view: View) -> list[str]:
        facts = super().facts(view)
        if self._exchanging(view):
            fee = f" Each new card costs {stake(self.rules.card_fee)}." * bool(self.rules.card_fee)
            others = counted(view.before.count(IN) - 1, "other player")
            facts = [f"The pot is {dollars(view.pot)}, with {others} in.{fee}"]
        elif OUT in view.legal and len(view.before) > view.seat:
            facts[-1] = "Only one went in, so you have a second chance."
        for card in view.public:
            wild = f"the other {plural(self.deck.rank(card))} are wild"
            role = "it is in every hand" if self.rules.common else wild
            facts.append(f"{self.deck.names[card]} is turned, and {role}.")
        return facts

    def choices(self, view: View) -> Choices:
        return Throws(self.deck, view) if self._exchanging(view) else super().choices(view)

    def _exchanging(self, view: View) -> bool:
        return bool(self.rules.exchange) and OUT not in view.legal


class DropTeacher(Teacher):
    rules: DropRules
    REPLIES = True

    @staticmethod
    def tables(rules: DropRules) -> list[Rules]:
        """Nearby seat counts: fewer where a solve is slow, and none if it has an exchange."""
        quick = rules.together and not rules.legs
        tables: list[Rules] = [rules]
        for change in () if rules.exchange else (-2, 2, -1, 1, -3) if quick else (-2, -1):
            with suppress(InputError):
                tables.append(rules.replace(seats=rules.seats + change))
        return tables

    def opening(self, rng: np.random.Generator) -> tuple[float | None, int]:
        """Few games reach the pots at which a cap matters, so most start at one."""
        pot, hands = super().opening(rng)
        if 0 < (cap := in_proportion_up_to(self.rules)) < np.inf and rng.random() < 0.7:
            caps = POTS_IN_CAPS[rng.integers(len(POTS_IN_CAPS))]
            return round(caps * cap, 2), hands if self.rules.legs else 1
        return pot, hands

    def lesson(self, view: View, careful: bool = False) -> Lesson | None:
        if OUT not in view.legal:
            return self._keep_lesson(view) if self.rules.exchange else None
        spot, hand = self.playbook.decision(view)
        solved = self.playbook.at(view.pot, view.score)  # at another pot that plays alike, perhaps
        spot = solved.made_sure(spot) if careful else spot
        spot = replace(spot, values=spot.values * (view.pot / solved.pot))
        if turned := self.rules.deck.show(view.public):
            hand = int(hands_beside(self.rules, turned)[0].searchsorted(hand))
            solved, spot = beside(replace(solved, spots=()), spot, turned)
        return self.taught(view, solved, spot, hand)

    def _keep_lesson(self, view: View) -> Lesson | None:
        """It is close if there is one right keep, and another is not far behind it."""
        keeps = self.playbook.at(view.pot, view.score).keeps
        assert keeps
        place, actions = keeps.place_of(view), Throws(self.rules.deck, view).actions
        values = throw_values(keeps, view.cards, place)[np.subtract([*actions.values()], THROW)]
        best, *others = keeps.options(view.cards, place)
        lead = best.value - max((keep.value for keep in others), default=-np.inf)
        kept = self.rules.deck.show(best.kept) or "nothing"
        return Lesson(
            actions=tuple(actions),
            values=tuple((view.pot * values).round(12).tolist()),
            rule=f"keep {kept}; as a rule, {keep_list((keeps,)).words().removesuffix('.')}",
            close=best.often >= SURE and CLOSE_KEEPS[0] < lead < CLOSE_KEEPS[1],
        )


NARRATOR, TEACHER = DropNarrator, DropTeacher
