"""What players may know at many tables at once. Every array's first axis is the table."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.table import PASS_LOW
from games.table import OUT, View

HIDDEN = -1  # in place of a hand that was not turned up
UNASKED = -1  # in place of a second declaration that a seat had no chance to make


@dataclass(frozen=True, eq=False)
class Views:
    """The batched `View`, without the log, of whoever sits in `seat` at each table."""

    rules: DropRules
    seat: int
    player: Ints
    cards: Ints  # [table, card], lowest first
    pot: Floats
    before: Ints  # [table, declaration], in the order made; none if all declare together
    score: Ints  # [table, seat]; no seats in a game without legs
    round: Ints
    passing: Bools  # whether the choice is which card to pass
    asked: Bools  # false only where the seat gets no second chance: its action is then ignored

    def __len__(self) -> int:
        return len(self.player)

    @property
    def hand(self) -> Ints:
        """Each hand's place in `hands(rules)`, which runs from weakest to strongest."""
        return hands(self.rules).of_many(self.cards)

    @property
    def spot(self) -> Ints:
        """Each spot's place in `declaring(rules)`. It means nothing where not `asked`."""
        if self.rules.declare == "together":
            return np.full(len(self), self.seat)
        return spots_after(self.rules, self.before)[-1]

    @property
    def first_action(self) -> Ints:
        """The legal actions are this and the next: out and in, or pass low and pass high."""
        return np.where(self.passing, PASS_LOW, OUT)

    def features(self) -> NDArray[np.float32]:
        """[table, feature]: the observation that OpenSpiel and PettingZoo give."""
        rules, tables = self.rules, np.arange(len(self))[:, None]
        before_at = rules.seats + len(rules.deck)
        actions = 4 if rules.passes else 2
        state_at = before_at + actions * most_declarations(rules)
        features = np.zeros((len(self), state_at + 2 + self.score.shape[1]), np.float32)
        features[:, self.seat] = 1
        features[tables, rules.seats + self.cards] = 1
        features[tables, before_at + actions * np.arange(self.before.shape[1]) + self.before] = 1
        all_out = slice(before_at, before_at + actions * rules.seats, actions)
        features[self.passing, all_out] = 1
        features[:, state_at:] = np.column_stack([np.log1p(self.pot), self.round, self.score])
        return features

    def at(self, table: int) -> View:
        """One table's view, with an empty log."""
        first = int(self.first_action[table])
        return View(
            player=int(self.player[table]),
            seat=self.seat,
            cards=tuple(self.cards[table].tolist()),
            pot=float(self.pot[table]),
            before=(OUT,) * self.rules.seats if first else tuple(self.before[table].tolist()),
            score=tuple(self.score[table].tolist()),
            legal=(first, first + 1) if self.asked[table] else (),
            log=(),
            round=int(self.round[table]),
        )

    def take(self, tables: Ints) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[tables] for f in fields(self)[2:]})


@dataclass(frozen=True, eq=False)
class Shown:
    """What everyone saw of a round of declaring, at each table where one has just ended."""

    pot: Floats
    went_in: Bools  # [table, seat]
    hand: Ints  # [table, seat]: the hand that the seat declared with, or HIDDEN
    player: Ints  # [table, seat]
    declared: Ints  # [table, declaration]: in the order made, then UNASKED

    def take(self, tables: Ints) -> Self:
        return type(self)(*(part[tables] for part in vars(self).values()))


def most_declarations(rules: DropRules) -> int:
    """In one round: every seat's, and a second from all but the dealer."""
    return rules.seats + rules.second_chance * (rules.seats - 1)


def spots_after(rules: DropRules, declared: Ints) -> list[Ints]:
    """In turn, by table: the first spot, and then the one that each declaration leads to."""
    follows, spots = declaring(rules).follows.clip(0), [np.zeros(len(declared), int)]
    for actions in declared.T:
        spots.append(follows[spots[-1], actions])
    return spots
