"""What players may know at many tables at once. Every array's first axis is the table."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.table import PASS_LOW
from games.table import OUT

HIDDEN = -1  # in place of a hand that was not turned up


@dataclass(frozen=True, eq=False)
class Views:
    """The batched `View`, without the log, of whoever sits in `seat` at each table."""

    rules: DropRules
    seat: int
    player: Ints
    cards: Ints  # [table, card], lowest first
    pot: Floats
    before: Ints  # [table, earlier seat]; no seats if all declare together
    score: Ints  # [table, seat]; no seats in a game without legs
    round: Ints
    passing: Bools  # whether the choice is which card to pass

    def __len__(self) -> int:
        return len(self.player)

    @property
    def hand(self) -> Ints:
        """Each hand's place in `hands(rules)`, which runs from weakest to strongest."""
        return np.asarray(hands(self.rules).index[tuple(self.cards.T)])

    @property
    def first_action(self) -> Ints:
        """The legal actions are this and the next: out and in, or pass low and pass high."""
        return np.where(self.passing, PASS_LOW, OUT)

    def features(self) -> NDArray[np.float32]:
        """[table, feature]: the observation that OpenSpiel and PettingZoo give."""
        rules, tables = self.rules, np.arange(len(self))[:, None]
        before_at = rules.seats + len(rules.deck)
        actions = 4 if rules.passes else 2
        state_at = before_at + actions * rules.seats
        features = np.zeros((len(self), state_at + 2 + self.score.shape[1]), np.float32)
        features[:, self.seat] = 1
        features[tables, rules.seats + self.cards] = 1
        features[tables, before_at + actions * np.arange(self.before.shape[1]) + self.before] = 1
        features[self.passing, before_at:state_at:actions] = 1  # everyone was out
        features[:, state_at:] = np.column_stack([np.log1p(self.pot), self.round, self.score])
        return features

    def take(self, tables: Ints) -> Self:
        arrays: dict[str, Any] = {
            name: part[tables] for name, part in vars(self).items() if isinstance(part, np.ndarray)
        }
        return replace(self, **arrays)


@dataclass(frozen=True, eq=False)
class Shown:
    """What everyone saw of a round of declaring, at each table where one has just ended."""

    pot: Floats
    went_in: Bools  # [table, seat]
    hand: Ints  # [table, seat]: the hand that the seat declared with, or HIDDEN
    player: Ints  # [table, seat]
