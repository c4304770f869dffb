"""Which cell of a card of rounds a player looks at. A small table has room for more rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Bools, Ints
from games.cards import counted
from games.rounds import RoundsRules
from games.rounds.words import round_name
from solver.charts.cards.fitting import MAX_LINES, Label, Place
from solver.charts.guide import BEHIND, facts
from solver.charts.words import ordinal
from solver.rounds.turns import Turns

# The rows that follow those of the seats before the dealer, with nobody in.
NONE_IN, DEALER_CHOOSES, DEALER_ALONE, ONE_IN, DEALER_ONE_IN, MORE_IN, ANY_IN = range(-7, 0)
TURNS = (
    *("none in", "dealer, both pots free", "dealer, none in"),
    *("one in", "dealer, one in", "more in", "anyone in"),
)
UNSAID, FAR = 0, 3  # of the legs that someone needs: any number, and this many or more


class Entry(NamedTuple):
    """A cell of the card; or with arrays, the cell of each of some turns."""

    round: int
    pot: int
    state: Any  # the legs that the player needs, or whether the other pot is no longer free
    turn: Any
    need: Any  # the fewest legs that those in the way need
    beaten: Any  # by the cards that one of them has shown


@dataclass(frozen=True)
class RoundsLayout:
    rules: RoundsRules
    openers: int  # rows for the seats before the dealer, with nobody in
    by_other_pot: bool
    by_shown_cards: bool  # in every row, or else in just one
    seen: set[Entry] = field(default_factory=set)  # in good play

    @property
    def shape(self) -> tuple[int, ...]:
        turns = self.openers + len(TURNS)
        return len(self.rules.rounds), self.rules.pots, FAR + 1, turns, FAR + 1, 2

    @property
    def key(self) -> str:
        key = "Use the last row that fits. "
        key += "'Beaten' is by cards that someone who is in, or yet to speak, has shown you."
        return key + " 'Needs' is the fewest legs that one of them lacks." * bool(self.rules.legs)

    @property
    def lines(self) -> int:
        rows = {entry[1:] for entry in self.seen}
        return len(rows) + 3 * len({row[:2] for row in rows})

    def entries(self, turns: Turns, pot: int) -> Entry:
        rules, known = self.rules, facts(self.rules, turns, pot)
        facing, dealer = known["same"] > 0, known["seat"] == rules.seats - 1
        other_free = (known["other"] + known["closed"] == 0) & (rules.pots > 1)
        beaten = (known["shown"] == BEHIND) & (facing | ~dealer)
        in_one_row = beaten & (facing | rules.together) & (not self.by_shown_cards)
        beaten &= in_one_row | self.by_shown_cards
        rows = [
            (in_one_row, ANY_IN),
            (known["same"] > 1, MORE_IN),
            (facing & dealer, DEALER_ONE_IN),
            (facing, ONE_IN),
            (dealer & other_free, DEALER_CHOOSES),
            (dealer, DEALER_ALONE),
            (beaten & (self.openers > 1), NONE_IN),
        ]
        opener = known["seat"] * self.openers // (rules.seats - 1)
        turn = np.select([fits for fits, _ in rows], [row for _, row in rows], opener)
        state, need = self._race(known, facing)
        state = ~other_free * 1 if self.by_other_pot else state
        need = np.where(in_one_row | (dealer & ~facing), UNSAID, need)
        return Entry(turns.round, pot, state, turn % self.shape[3], need, beaten * 1)

    def _race(self, known: dict[str, Ints], facing: Bools) -> tuple[Ints, Ints]:
        """`state` and `need`. Declaring in turn has less room, and tells only the closest races."""
        rules = self.rules
        rivals = np.where(facing, known["rival_in_legs"], known["rival_legs"])
        own, need = np.minimum(rules.legs_to_win - np.array([known["legs"], rivals]), FAR)
        if not rules.legs or rules.legs_to_win == 1:
            return UNSAID * own, UNSAID * need
        if rules.together:
            return own, need
        told = np.where(facing, (own > 1) | (need == 1), (own > 1) & (need == 1))
        return np.where(own == 1, 1, UNSAID), np.where(told, need, UNSAID)

    def can_happen(self, entry: Entry) -> bool:
        """A row that was seen in any round is filled in for all, unless it needs an earlier one."""
        if not entry.round and (entry.beaten or self.by_other_pot):
            return entry in self.seen
        return any(entry._replace(round=each) in self.seen for each in range(self.shape[0]))

    def is_unopposed(self, entry: Entry) -> bool:
        return entry.turn - self.shape[3] in (DEALER_CHOOSES, DEALER_ALONE)

    def place(self, entry: Entry) -> Place:
        rules, need = self.rules, ""
        if entry.need:
            more = "+" * (rules.legs_to_win > FAR)
            need = f"one needs {entry.need}" if entry.need < FAR else f"all need {FAR}{more}"
        words = ", ".join(
            filter(None, (self._turn_name(entry.turn), need, "beaten" * entry.beaten))
        )
        state_order = -(entry.state or FAR) if rules.legs else entry.state
        panel = Label((entry.pot, state_order), self._state_name(entry))
        row = Label((entry.turn, entry.beaten, -(entry.need or FAR + 1)), words or "any spot")
        return Place(panel, row, Label((entry.round,), self.round_name(entry.round)))

    def round_name(self, round_: int) -> str:
        """Brief enough for all the rounds to fit a line."""
        cards, ways, wild = self.rules.schedule[round_]
        same_way = len({each.ways for each in self.rules.schedule}) == 1 and "high" in ways
        if wild and same_way:
            return f"{cards} cards, {wild}s wild"
        return round_name(self.rules, round_)

    def _state_name(self, entry: Entry) -> str:
        if self.rules.pots > 1:
            own, other = ("high", "low")[:: -1 if entry.pot else 1]
            state = "taken or declared for" if entry.state else "free"
            return f"for {own}" + f", with {other} {state}" * self.by_other_pot
        if not entry.state:
            racing = self.rules.legs and self.rules.legs_to_win > 1
            return "you need more than one leg" if racing else ""
        more = " or more" * (entry.state == FAR < self.rules.legs_to_win)
        return f"you need {counted(entry.state, 'leg')}{more}"

    def _turn_name(self, turn: int) -> str:
        if self.rules.together:
            return ""
        if turn == DEALER_ALONE % self.shape[3] and self.rules.pots > 1:
            return "dealer, one pot free"
        if turn >= self.openers:
            return TURNS[turn - self.openers]
        early = self.rules.seats - 1
        seats = [seat for seat in range(early) if seat * self.openers // early == turn]
        return "-".join(dict.fromkeys(map(ordinal, (seats[0], seats[-1])))) + ", none in"


def fullest_layout(rules: RoundsRules, sample: Sequence[Turns]) -> RoundsLayout:
    """The one with most distinctions that has room for all the `sample`, or else the plainest."""
    most = 1 if rules.together else min(rules.seats - 1, 3)
    choices = [(most, True, True)] * (rules.pots > 1) + [(most, False, True)] * (not rules.together)
    for choice in [*choices, (most, False, False), (min(most, 2), False, False)]:
        layout = RoundsLayout(rules, *choice)
        seen = np.zeros(layout.shape, bool)
        for turns in sample:
            for pot in range(rules.pots):
                round_, _, *spots = layout.entries(turns, pot)
                seen[round_, pot, *np.array(spots)[:, turns.pots[:, pot] > 0]] = True
        layout.seen.update(Entry(*entry) for entry in np.argwhere(seen).tolist())
        if layout.lines <= MAX_LINES:
            break
    return layout
