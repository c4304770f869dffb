"""What a counter does. It supplies chances, and knows nothing of who pays whom.

A counter names some `endings`. The solver has the settlement pay them, and hands back what each is
worth. A play is a list by seat of [state, spot, hand]: how often each hand goes in. A state is a
pot and a score; a counter only needs to know that there are several.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from solver.drop.counters.grades import GradedDecks, Grades, grades
from solver.drop.counters.showdowns import Showdowns, trials

Play = list[Floats]
Care = Literal["rough", "fine", "exact"]

ROUNDING = 1e-9  # of the pot
_TRIAL_POTS = np.array([0.05, 0.7, 40.0])  # in caps, or else in dollars
_TRIAL_SHARE = 0.37  # of the pot that is left: any odd worth will do to test a counter


class Sums(NamedTuple):
    """One seat's view of a hand, over the others' cards and play.

    Where the seat may be asked again, a value counts only the deals in which it is not.
    """

    values: Floats  # [action, state, spot, hand]: what it is paid, times `reach`
    reach: Floats  # [state, spot, hand]: the chance of the hand, and of the others leading there


@dataclass(frozen=True)
class Roles:
    """Seats that play alike. The first of each role is solved, and stands for the rest."""

    of: tuple[int, ...]  # by seat; numbered in order of first appearance

    @cached_property
    def seats(self) -> list[int]:
        """By role: its first."""
        return [self.of.index(role) for role in range(max(self.of) + 1)]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of)

    @property
    def lines(self) -> int:
        """The ways that a simultaneous drop can go, for each role's first seat and the rest."""
        return prod(2 * size for size in self.sizes.tolist())

    def others(self, role: int) -> tuple[int, ...]:
        """By role: how many of its players a player of `role` faces."""
        return tuple(int(size) - (other == role) for other, size in enumerate(self.sizes))

    def members(self, role: int) -> list[int]:
        return [seat for seat, its in enumerate(self.of) if its == role]

    def seated(self, by_role: Sequence[Floats]) -> Play:
        return [by_role[role] for role in self.of]


class Sweep(ABC):
    """A counter at work on some decks, with the endings priced."""

    @abstractmethod
    def sums(self, play: Play) -> Iterator[Sums]:
        """For each role in turn. Its play may be changed before the next is asked for."""

    @abstractmethod
    def ending_chances(self, play: Play) -> Floats:
        """[state, role or 1, ending]: weights that give the mean of any worth of what follows."""


class Counter(ABC):
    REMOVES_CARDS: ClassVar[bool] = False  # else it deals independent hands, from signed decks
    SEES_SEATS: ClassVar[bool] = True  # else every seat is paid cash as seat 0 is in its endings
    FITS_PRICES: ClassVar[bool] = False  # so that a rare ending may be mispriced
    MOST_GRADES: ClassVar[float] = np.inf

    endings: Showdowns

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        self.rules, self.roles = rules, roles
        self.grades = grades(rules, self.MOST_GRADES)
        self.held = self.grades.held
        self.payees = [seat * self.SEES_SEATS for seat in roles.seats]  # by role, in the endings

    @classmethod
    def takes(cls, rules: DropRules, roles: Roles) -> bool:
        """Whether it can count such cards and declarations, whatever they are paid."""
        return True

    @classmethod
    def fitted(cls, rules: DropRules, roles: Roles) -> Self | None:
        """One for this table, if it reckons every trial showdown just as the settlement pays it."""
        if not cls.takes(rules, roles):
            return None
        counter, pots, some = cls(rules, roles), _TRIAL_POTS * (rules.cap or 1), trials(rules)

        def paid(showdowns: Showdowns, seats: list[int]) -> Floats:
            settled = showdowns.settle(rules, pots)
            money = settled.cash[..., seats] + _TRIAL_SHARE * settled.pot[..., None]
            return np.asarray(money / pots[:, None, None])

        prices = counter.prices(paid(counter.endings, counter.payees))
        reckoned = [counter.reckons(prices, role, some) for role in range(len(roles.seats))]
        misses = np.stack(reckoned, axis=-1) - paid(some, roles.seats)
        return counter if abs(misses).max() < ROUNDING else None

    @abstractmethod
    def work(self, grades: Grades) -> int:
        """About how many numbers a sweep goes through, for one state and one deck."""

    @abstractmethod
    def prices(self, payoffs: Floats) -> Any:
        """From what each ending is worth to the end of the game, [state, ending, role]."""

    @abstractmethod
    def sweep(self, prices: Any, decks: GradedDecks, care: Care) -> Sweep:
        """One that need not be exact may cut corners on ties."""

    @abstractmethod
    def reckons(self, prices: Any, role: int, showdowns: Showdowns) -> Floats:
        """[state, showdown]: what a count takes the role's seat to be paid."""
