"""What a counter does. It supplies chances, and knows nothing of who pays whom.

A counter names some `endings`. The solver has `settle` pay them, and hands back what each is worth.
A play is a list by seat of [state, spot, hand]: how often each hand goes in. A state is a pot and a
score; a counter only needs to know that there are several.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from solver.drop.counters.holdings import Holdings
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.signed_decks import SignedDecks
from solver.drop.counters.tops import Tops

Play = list[Floats]
Care = Literal["rough", "fine", "exact"]

# Rules that every counter understands: they shape the cards, or only the sums that are paid.
COMMON_RULES = frozenset(
    {"game", "name", "seats", "ante", "ranks", "suits", "cards", "showdown", "aces_low"}
    | {"suits_break_ties", "declare", "weenie", "weenie_tie", "dummy_tie", "passing"}
    | {"cap", "cap_winnings", "reante", "legs", "legs_hold_pot"}
)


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
        return [self.of.index(role) for role in range(max(self.of) + 1)]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of)

    @property
    def lines(self) -> int:
        """The ways that a simultaneous drop can go, told apart by leader and by role."""
        return prod(2 * size for size in self.sizes.tolist())

    def others(self, role: int) -> tuple[int, ...]:
        """By role: how many of its players a player of `role` faces."""
        return tuple(int(size) - (other == role) for other, size in enumerate(self.sizes))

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
    UNDERSTANDS: ClassVar[frozenset[str]]
    REMOVES_CARDS: ClassVar[bool] = False  # else it deals independent hands, from signed decks
    WORK_AT_ONCE: ClassVar[int] = 150_000  # keeps a batch of decks near the processor's cache

    rules: DropRules
    roles: Roles
    held: Holdings
    endings: Showdowns
    tops: Tops | None = None  # if the endings are told apart only by what is on top
    work: int  # how many numbers a sweep goes through, for one state and one deck

    @classmethod
    def understands(cls, rules: DropRules) -> bool:
        """Whether every rule that it does not list is as usual."""
        return understood(rules, cls.UNDERSTANDS)

    @abstractmethod
    def prices(self, cash: Floats, later: Floats) -> Any:
        """From what each ending pays now and is worth after, both [state, ending, seat]."""

    @abstractmethod
    def sweep(self, prices: Any, decks: SignedDecks, care: Care) -> Sweep:
        """One that need not be exact may cut corners on ties."""

    @abstractmethod
    def reckons(self, prices: Any, state: int, role: int, showdowns: Showdowns) -> Floats:
        """[showdown]: what a count takes the role's leader to be paid."""


def understood(rules: DropRules, listed: frozenset[str]) -> bool:
    fields = type(rules).model_fields
    return all(getattr(rules, name) == fields[name].default for name in fields.keys() - listed)
