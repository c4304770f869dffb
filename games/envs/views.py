"""What players may know at many tables at once. Every array's first axis is the table."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.drop import DropRules
from games.drop.deal import PASS_LOW, THROW, action_names, legal_throws
from games.drop.order import most_declarations
from games.drop.ranking import hands
from games.table import OUT, Table, View

HIDDEN = -1  # in place of a hand that was not turned up
UNASKED = -1  # in place of a second declaration, or an exchange, that a seat had no turn for


@dataclass(frozen=True, eq=False)
class Views:
    """The batched `View`, without the log, of whoever sits in `seat` at each table."""

    rules: DropRules
    seat: int
    exchanging: bool  # whether the choice is which cards to throw
    player: Ints
    cards: Ints  # [table, card], lowest first
    pot: Floats
    before: Ints  # [table, declaration], in the order made; none that are hidden
    score: Ints  # [table, seat]; no seats in a game without legs
    round: Ints
    passing: Bools  # whether the choice is which card to pass
    asked: Bools  # false where the seat has no second chance or exchange: its action is ignored
    public: Ints  # [table, card]: any that was turned before declaring
    took: Ints  # [table, earlier seat]: the cards that each exchanged, or UNASKED

    def __len__(self) -> int:
        return len(self.player)

    @property
    def hand(self) -> Ints:
        """Each hand's place in `hands(rules)`, which runs from weakest to strongest."""
        known = np.hstack([self.cards, self.public]) if self.public.size else self.cards
        return hands(self.rules).of_many(known)

    @property
    def spot(self) -> Ints:
        """Each spot's place in `declaring(rules)`. It means nothing where not `asked`."""
        if self.rules.together:
            return np.full(len(self), self.seat)
        return spots_after(self.rules, self.before)[-1]

    @property
    def first_action(self) -> Ints:
        """The lowest that is legal. Bar an exchange, only this and the next are."""
        return np.where(self.passing, PASS_LOW, THROW if self.exchanging else OUT)

    @property
    def legal(self) -> Bools:
        """[table, action]."""
        if self.exchanging:
            return np.pad(legal_throws(self.rules, self.cards), ((0, 0), (THROW, 0)))
        beyond_first = np.arange(self.actions) - self.first_action[:, None]
        return np.asarray((beyond_first == 0) | (beyond_first == 1))

    @property
    def actions(self) -> int:
        """How many the game has."""
        return len(Table.ACTIONS + action_names(self.rules))

    def features(self) -> NDArray[np.float32]:
        """[table, feature]: the observation that OpenSpiel and PettingZoo give."""
        rules, size, actions = self.rules, len(self.rules.deck), self.actions
        counts, most = rules.most_exchanged + 1, most_declarations(rules)
        widths = [rules.seats, size, actions * most, 2 + self.score.shape[1]]
        widths += [size * rules.public_cards, rules.seats * counts * bool(rules.exchange)]
        features, tables = np.zeros((len(self), sum(widths)), np.float32), np.arange(len(self))
        seat, cards, before, state, public, took = np.split(features, np.cumsum(widths)[:-1], 1)
        seat[:, self.seat] = 1
        cards[tables[:, None], self.cards] = public[tables[:, None], self.public] = 1
        table, turn = np.nonzero(self.before != UNASKED)
        before[table, actions * turn + self.before[table, turn]] = 1
        before[self.passing, : actions * rules.seats : actions] = 1  # all were out
        state[...] = np.column_stack([np.log1p(self.pot), self.round, self.score])
        table, earlier = np.nonzero(exchanged := self.took != UNASKED)
        place = exchanged.cumsum(axis=1)[table, earlier] - 1
        took[table, counts * place + self.took[table, earlier]] = 1
        return features

    def at(self, table: int) -> View:
        """One table's view, with an empty log."""
        one, before = self.take(np.array([table])), _made(self.before[table])
        return View(
            player=int(self.player[table]),
            seat=self.seat,
            cards=tuple(self.cards[table].tolist()),
            pot=float(self.pot[table]),
            before=(OUT,) * self.rules.seats if self.passing[table] else before,
            score=tuple(self.score[table].tolist()),
            legal=tuple(np.flatnonzero(one.legal).tolist()) if self.asked[table] else (),
            log=(),
            round=int(self.round[table]),
            public=tuple(self.public[table].tolist()),
            took=_made(self.took[table]),
        )

    def take(self, tables: Ints) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[tables] for f in fields(self)[3:]})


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


def _made(choices: Ints) -> tuple[int, ...]:
    return tuple(choices[choices != UNASKED].tolist())


def spots_after(rules: DropRules, declared: Ints) -> list[Ints]:
    """In turn, by table: the first spot, and then the one that each declaration leads to."""
    follows, spots = declaring(rules).follows.clip(0), [np.zeros(len(declared), int)]
    for actions in declared.T:
        spots.append(follows[spots[-1], actions])
    return spots
