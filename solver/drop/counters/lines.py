"""Every way that the declaring can go, as a row of each seat's plan.

A seat's plan has a row for each action at each of its spots, outs first: how often each hand makes
that its last declaration. All seats' rows are numbered in one run.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import comb, prod

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.drop import DropRules
from games.errors import InputError
from games.table import IN, OUT
from solver.drop.counters.counter import Roles

MAX_LINES = 2500


@dataclass(frozen=True, eq=False)
class OwnSpots:
    """One seat's spots. Those in which it is asked again come last."""

    numbers: Ints  # [spot]: its place among all the table's spots
    first_asked: Ints  # [spot in which it is asked again]: the spot where it had folded

    @cached_property
    def again(self) -> slice:
        return slice(len(self.numbers) - len(self.first_asked), None)

    def plan(self, go_in: Floats) -> Floats:
        """[..., row, hand], from [..., spot, hand]."""
        there = self.own_reach(go_in)
        return np.concatenate([there * (1 - go_in), there * go_in], axis=-2)

    def own_reach(self, go_in: Floats) -> Floats:
        there = np.ones_like(go_in)
        there[..., self.again, :] = 1 - go_in[..., self.first_asked, :]
        return there

    def completed(self, values: Floats, go_in: Floats | None) -> Floats:
        """`Sums.values` with what follows a fold: as `go_in` plays it, or else at its best."""
        if not len(self.first_asked):
            return values
        out, going_in = values[..., self.again, :]
        after = np.maximum(out, going_in)
        if go_in is not None:
            after = out + go_in[..., self.again, :] * (going_in - out)
        whole = values.copy()
        whole[OUT] += np.eye(len(self.numbers))[:, self.first_asked] @ after
        return whole

    def worth(self, values: Floats, go_in: Floats | None) -> Floats:
        """[...]: the seat's total from `Sums.values`, playing `go_in` or else its best."""
        return np.asarray(self.worth_by_hand(values, go_in).sum(axis=-1))

    def worth_by_hand(self, values: Floats, go_in: Floats | None) -> Floats:
        first = slice(self.again.start)
        out, going_in = self.completed(values, go_in)[..., first, :]
        if go_in is None:
            return np.asarray(np.maximum(out, going_in).sum(axis=-2))
        return np.asarray((out + go_in[..., first, :] * (going_in - out)).sum(axis=-2))


@lru_cache(maxsize=64)
def own_spots(rules: DropRules) -> tuple[OwnSpots, ...]:
    """By seat."""
    tree, found = declaring(rules), []
    for seat in range(rules.seats):
        numbers = np.flatnonzero(tree.seats == seat)
        befores = (tree.spots[number].before for number in numbers)
        firsts = [tree.number(seat, before[:seat]) for before in befores if len(before) > seat]
        found.append(OwnSpots(numbers, numbers.searchsorted(firsts).astype(np.int64)))
    return tuple(found)


def whole_table(rules: DropRules, by_seat: Sequence[Floats]) -> Floats:
    """[..., spot, hand] over all the table's spots, from the same for each seat's own."""
    order = np.argsort(np.concatenate([own.numbers for own in own_spots(rules)]))
    return np.concatenate(by_seat, axis=-2).take(order, axis=-2)


@dataclass(frozen=True, eq=False)
class Lines:
    went_in: Bools  # [line, seat]
    rows: Ints  # [line, seat]
    ways: Floats  # [line]: how many it stands for, where seats play alike
    starts: Ints  # [seat, and one more]: its first row


@lru_cache(maxsize=64)
def lines(rules: DropRules, roles: Roles) -> Lines:
    own = own_spots(rules)
    counts = np.array([len(spots.numbers) for spots in own])
    starts = np.append(0, np.cumsum(2 * counts))
    if rules.together:
        went_in, ways = _by_roles(roles)
        return Lines(went_in, starts[:-1] + went_in, ways, starts)
    tree, last = declaring(rules), np.zeros((len(declaring(rules).lines), rules.seats), int)
    for place, line in enumerate(tree.lines):
        for step in range(len(line)):
            seat = step % rules.seats
            last[place, seat] = own[seat].numbers.searchsorted(tree.number(seat, line[:step]))
    return Lines(
        tree.went_in, starts[:-1] + counts * tree.went_in + last, np.ones(len(last)), starts
    )


def _by_roles(roles: Roles) -> tuple[Bools, Floats]:
    """Each role's first seat in or out, with the first so many of the rest of its role."""
    if roles.lines > MAX_LINES:
        raise InputError(
            "under these rules, so many players who differ cannot be solved: use fewer seats, or "
            "let more of them play alike"
        )
    choices = [list(product((OUT, IN), range(size))) for size in roles.sizes]
    place = [roles.of[:seat].count(role) for seat, role in enumerate(roles.of)]
    went_in, ways = [], []
    for chosen in product(*choices):
        by_seat = zip((chosen[role] for role in roles.of), place, strict=True)
        went_in.append([at <= rest if at else first for (first, rest), at in by_seat])
        ways.append(
            prod(comb(n - 1, rest) for n, (_, rest) in zip(roles.sizes, chosen, strict=True))
        )
    return np.array(went_in, bool), np.array(ways, float)
