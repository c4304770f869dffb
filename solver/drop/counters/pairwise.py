"""The counter for any mix of rules: split pots, races, second chances, and the worst hand paying.

On each line of declarations, a seat's payoff is fitted as a sum over the shown hands' features.
The fit is exact wherever the payoff is a sum of what each hand takes and pays. Arrays are
[line or row, state, deck, test, grade].
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from solver.drop.counters.counter import Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.features import Features, fit_features, results, shown
from solver.drop.counters.holdings import Holdings, holdings
from solver.drop.counters.lines import lines, own_spots
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.showdowns import Showdowns, probes
from solver.drop.counters.signed_decks import SignedDecks

MOST_GRADES = 800
_TINY = 1e-200
_PROBES = 1500
_ENDINGS_A_HAND = 10  # that is shown


class _Fit(NamedTuple):
    """For showdowns with so many in: some endings, and how their payoffs give prices."""

    cards: Ints  # [ending, shown hands first, card]
    to_prices: Floats  # [shared + holder * feature, ending]


class _Group(NamedTuple):
    """The lines with one number of players in."""

    players_in: int
    lines: Ints
    seats: Ints  # [line, seat]: those who show come first
    endings: slice
    fit: _Fit


class _Rivals(NamedTuple):
    """The lines of one group on which a seat shows its hand, or those on which it does not."""

    group: int
    places: Ints  # [line]: in the group
    shows: bool
    slots: Ints  # [hand, line]: the rivals' that are shown, and then any own
    shown_rows: Ints  # [rival, line]
    hidden_rows: Ints  # [line, rival]


class _SeatLines(NamedTuple):
    """All the lines, as one seat sees them."""

    parts: list[_Rivals]  # those on which it shows its hand come first
    to_rows: Any  # sparse [own row, line of any part], times the lines' ways
    shown_to_rows: Any  # the same, for the lines on which it shows


class Pairwise(Counter):
    UNDERSTANDS = OneWay.UNDERSTANDS | {"second_chance", "losers", "both_multiple"}
    WORK_AT_ONCE = 1_200_000  # a sweep is many small steps

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        self.rules, self.roles, self.held = rules, roles, holdings(rules, MOST_GRADES)
        self.lines, self.features = lines(rules, roles), fit_features(rules, self.held)
        self.groups: list[_Group] = []
        counts, start = self.lines.went_in.sum(axis=1), 0
        for count in np.unique(counts).tolist():
            which, fit = (
                np.flatnonzero(counts == count),
                _fit(rules, self.features, self.held, count),
            )
            seats = np.argsort(~self.lines.went_in[which], axis=1, kind="stable")
            end = start + len(which) * len(fit.cards)
            self.groups.append(_Group(count, which, seats, slice(start, end), fit))
            start = end
        self.endings = Showdowns(
            *map(np.concatenate, zip(*map(self._endings, self.groups), strict=True))
        )
        levels = self.held.levels
        # [rival's grade, test * holder's grade]
        passed = self.features.tests.passed(levels[:, :, None], levels[:, None])
        self.passed = passed.swapaxes(0, 1).reshape(levels.shape[1], -1)
        self.work = len(roles.seats) * int(counts.sum()) * self.passed.shape[1] // 3

    def prices(self, cash: Floats, later: Floats) -> list[Floats]:
        """By group, [role, line, state, shared + holder * feature]."""
        payoffs = (cash + later)[..., self.roles.seats].transpose(2, 0, 1)
        return [
            np.swapaxes(by_line @ group.fit.to_prices.T, 1, 2)
            for group in self.groups
            for by_line in [
                payoffs[..., group.endings].reshape(*payoffs.shape[:2], len(group.lines), -1)
            ]
        ]

    def sweep(self, prices: list[Floats], decks: SignedDecks, care: Care) -> Sweep:
        passed = self.passed.astype(np.float32) if care == "rough" else self.passed
        return _LineSweep(self, prices, decks, passed)

    def reckons(self, prices: list[Floats], state: int, role: int, showdowns: Showdowns) -> Floats:
        went_in, levels = self._as_lines(showdowns)
        paid, digits = np.zeros(len(went_in)), 2 ** np.arange(self.rules.seats)
        for group, price in zip(self.groups, prices, strict=True):
            if len(which := np.flatnonzero(went_in.sum(axis=1) == group.players_in)):
                known = self.lines.went_in[group.lines] @ digits
                order = np.argsort(known)
                line = order[known.searchsorted(went_in[which] @ digits, sorter=order)]
                slots = np.column_stack([group.seats[line], np.full(len(line), self.rules.seats)])
                found = self.features.of(levels[:, which[:, None], slots], group.players_in)
                paid[which] = (found * price[role, line, state]).sum(axis=1)
        return paid

    @cached_property
    def seat_lines(self) -> list[_SeatLines]:
        """By role."""
        return [self._seat_lines(seat) for seat in self.roles.seats]

    @cached_property
    def against_dummy(self) -> tuple[Ints, Floats]:
        """The standings that occur, and [dummy's grade, standing * holder's grade] as 0 or 1."""
        levels = self.held.levels
        standing = self.features.tests.standing(levels[:, :, None], levels[:, None])
        known = np.unique(standing)
        return known, (standing[:, None] == known[:, None]).reshape(len(standing), -1).astype(float)

    def _endings(self, group: _Group) -> Showdowns:
        slots = np.argsort(group.seats, axis=1)
        slots = np.column_stack([slots, np.full(len(slots), self.rules.seats)])
        cards = group.fit.cards[:, slots].swapaxes(0, 1)
        went_in = self.lines.went_in[group.lines].repeat(len(group.fit.cards), axis=0)
        return Showdowns(went_in, cards.reshape(-1, *cards.shape[2:]))

    def _as_lines(self, showdowns: Showdowns) -> tuple[Bools, Ints]:
        """Who is in, and the levels, with those who are in moved to the front of their roles."""
        went_in, levels = showdowns.went_in.copy(), showdowns.levels(self.rules)
        for role in np.flatnonzero(self.roles.sizes > 2):
            rest = np.flatnonzero(np.equal(self.roles.of, role))[1:]
            moved = rest[np.argsort(~went_in[:, rest], axis=1)]
            each = np.arange(len(went_in))[:, None]
            went_in[:, rest], levels[:, :, rest] = went_in[each, moved], levels[:, each, moved]
        return went_in, levels

    def _seat_lines(self, seat: int) -> _SeatLines:
        from scipy.sparse import csr_array

        parts = sorted(self._rivals(seat), key=lambda part: not part.shows)
        line = np.concatenate([self.groups[part.group].lines[part.places] for part in parts])
        first, end = self.lines.starts[seat : seat + 2]
        entries = self.lines.rows[line, seat] - first, np.arange(len(line))
        to_rows = csr_array((self.lines.ways[line], entries), (end - first, len(line)))
        showing = sum(len(part.places) for part in parts if part.shows)
        return _SeatLines(parts, to_rows, to_rows[:, :showing])

    def _rivals(self, seat: int) -> Iterator[_Rivals]:
        for place, group in enumerate(self.groups):
            count, own_slot = (
                shown(self.rules, group.players_in),
                (group.seats == seat).argmax(axis=1),
            )
            for shows in np.unique(own_slot < count).tolist():
                places = np.flatnonzero((own_slot < count) == shows)
                line, others = group.lines[places], np.arange(self.rules.seats - 1)
                slots = others + (others >= own_slot[places, None])
                rows = self.lines.rows[line[:, None], group.seats[places[:, None], slots]]
                shown_slots = [*slots.T[: count - shows], *[own_slot[places]] * shows]
                yield _Rivals(
                    group=place,
                    places=places,
                    shows=shows,
                    slots=np.array(shown_slots),
                    shown_rows=rows[:, : count - shows].T,
                    hidden_rows=rows[:, count - shows :],
                )


@lru_cache(maxsize=128)
def _fit(rules: DropRules, features: Features, held: Holdings, count: int) -> _Fit:
    """Least squares on the commonest endings, and on enough rare ones to pin every price down."""
    from scipy.linalg import qr

    some = probes(rules, held, np.full(_PROBES, count), seed=100 + count)
    design = features.of(some.levels(rules), count)
    signature = np.column_stack([design, results(rules, some).reshape(len(design), -1)])
    mixed = signature @ np.random.default_rng(0).random(signature.shape[1])
    _, first, often = np.unique(mixed.round(8), return_index=True, return_counts=True)
    common = np.argsort(-often, kind="stable")[: _ENDINGS_A_HAND * (shown(rules, count) + 1)]
    spanning = qr(design[first].T, mode="r", pivoting=True)[1][: design.shape[1]]
    kept = np.union1d(common, spanning)
    weight = np.sqrt(often[kept])
    to_prices = np.linalg.pinv(design[first[kept]] * weight[:, None], rcond=1e-8) * weight
    return _Fit(some.cards[first[kept]], to_prices)


class _LineSweep(Sweep):
    def __init__(
        self, counter: Pairwise, prices: list[Floats], decks: SignedDecks, passed: NDArray[Any]
    ) -> None:
        self.passed = passed  # its precision is that of the largest products
        self.counter, self.held, self.prices, self.decks = counter, counter.held, prices, decks
        self.dealt = decks.weights[:, None] * decks.chances
        self.grades = self.held.levels.shape[1]
        has_dummy = counter.rules.dummy != "none"
        self.unseen = decks.chances.sum(axis=1) ** has_dummy  # [deck]: the dummy's total chance
        known, against = counter.against_dummy
        dummy = self.held.by_grade(decks.chances if has_dummy else self.held.chances[None])
        standings = (dummy @ against).reshape(len(dummy), -1, self.grades)
        scoop = counter.features.scoop  # then by [deck, test, grade]
        self.scoop = None if scoop is None else scoop[:, None] * dummy[:, None]
        # With none, one and more in: [deck, feature, test * grade], over the dummy's hands
        self.features = [
            (weights[known].T.reshape(-1, len(known)) @ standings).reshape(
                len(dummy), -1, counter.passed.shape[1]
            )
            for weights in counter.features.weights
        ]

    def sums(self, play: Play) -> Iterator[Sums]:
        roles, rows = self.counter.roles, _Rows(self, play)
        for role in range(len(roles.seats)):
            if role:
                rows.update(play, role - 1)
            yield self._sums(role, rows)

    def ending_chances(self, play: Play) -> Floats:
        rows, counter, chances = _Rows(self, play), self.counter, []
        for group in counter.groups:
            count = shown(counter.rules, group.players_in)
            by_slot = counter.lines.rows[group.lines[:, None], group.seats].T
            weight = rows.mass[by_slot[count:]].prod(axis=0) * self.decks.weights
            weight *= counter.lines.ways[group.lines, None, None]
            means = [rows.mass[by_slot[:count]].prod(axis=0)[..., None] * self.unseen[:, None]]
            if self.scoop is not None:
                passing = rows.passes[by_slot[:count]].prod(axis=0)
                means.append((passing * self.scoop).sum(axis=(-2, -1))[..., None])
            features = self.features[min(group.players_in, 2)].swapaxes(1, 2)
            for slot, others in enumerate(_all_but_one(rows.passes[by_slot[:count]])):
                holds = others * rows.shows[by_slot[slot]]
                means.append((holds.reshape(*holds.shape[:3], 1, -1) @ features)[..., 0, :])
            mean = np.einsum("lpd,lpdf->plf", weight, np.concatenate(means, axis=-1))
            chances.append((mean @ group.fit.to_prices).reshape(len(mean), -1))
        return np.concatenate(chances, axis=1)[:, None]

    def _sums(self, role: int, rows: "_Rows") -> Sums:
        seen = self.counter.seat_lines[role]
        chances, paid = [], []  # by line: the same whatever the seat holds
        as_holder, as_rival = [], []  # through its own hand's features, and through the others'
        for view in seen.parts:
            hidden = rows.mass[view.hidden_rows].prod(axis=1)
            chances.append(hidden * rows.mass[view.shown_rows].prod(axis=0) * self.unseen)
            price = self.prices[view.group][role, view.places]
            priced = self._priced(view, price)
            passing, holding = _others(view, priced, rows, hidden)
            if self.scoop is not None:
                holding = holding + passing * (price[..., 1, None, None, None] * self.scoop)
            paid.append(chances[-1] * price[..., :1])
            if not view.shows:
                paid[-1] += holding.sum(axis=(-2, -1))
            else:
                as_holder.append((passing * priced[-1]).sum(-2))
                as_rival.append(np.broadcast_to(holding, (*hidden.shape, *rows.passes.shape[-2:])))
        reach, by_test = _by_row(seen.to_rows, chances), _by_row(seen.shown_to_rows, as_rival)
        own = _by_row(seen.shown_to_rows, as_holder) + _by_row(seen.to_rows, paid)[..., None]
        compared = _compared(len(own))
        scale = abs(reach[compared, ..., None]) + _TINY  # keeps rare spots within single precision
        by_test = (by_test[compared] / scale[..., None]).astype(self.passed.dtype)
        passed = by_test.reshape(-1, self.passed.shape[1]) @ self.passed.T
        own[compared] += passed.reshape(-1, *own.shape[1:]) * scale
        values = np.einsum("rpdh,dh->prh", own.take(self.held.grade, -1), self.dealt)
        spots = len(own) // 2
        values = self.held.by_hand(values).reshape(len(values), 2, spots, -1).swapaxes(0, 1)
        return Sums(values, self.held.by_hand(reach[spots:].swapaxes(0, 1) @ self.dealt))

    def _priced(self, view: _Rivals, price: Floats) -> Floats:
        """[shown hand, ...]: what each is worth to the seat, by its tests and grade."""
        features = self.features[min(self.counter.groups[view.group].players_in, 2)]
        by_slot = price[..., self.counter.features.shared :].reshape(
            *price.shape[:2], -1, features.shape[1]
        )
        own = by_slot[np.arange(len(price)), :, view.slots]  # [shown hand, line, state, feature]
        worth = own.reshape(-1, own.shape[-1]) @ features.swapaxes(0, 1).reshape(own.shape[-1], -1)
        return np.reshape(worth, (*own.shape[:3], len(features), -1, self.grades))


class _Rows:
    """For each row of every seat's plan: its chance in all, by grade, and of passing each test."""

    def __init__(self, sweep: _LineSweep, play: Play) -> None:
        self.sweep, self.counter = sweep, sweep.counter
        shape = self.counter.lines.starts[-1], len(play[0]), len(sweep.decks.weights)
        self.mass, self.shows = np.empty(shape), np.empty((*shape, 1, sweep.grades))
        self.passes = np.empty((*shape, self.counter.passed.shape[1] // sweep.grades, sweep.grades))
        for role in range(len(self.counter.roles.seats)):
            self.update(play, role)

    def update(self, play: Play, role: int) -> None:
        counter, leader = self.counter, self.counter.roles.seats[role]
        plan = own_spots(counter.rules)[leader].plan(play[leader]).take(counter.held.hand, -1)
        shows = counter.held.by_grade(plan.swapaxes(0, 1)[:, :, None] * self.sweep.decks.chances)
        compared = _compared(len(shows))
        passed = self.sweep.passed
        passes = shows[compared].reshape(-1, shows.shape[-1]).astype(passed.dtype) @ passed
        for first in counter.lines.starts[np.flatnonzero(np.equal(counter.roles.of, role))]:
            rows = slice(first, first + len(shows))
            self.mass[rows], self.shows[rows, :, :, 0] = shows.sum(axis=-1), shows
            self.passes[first + compared] = passes.reshape(-1, *self.passes.shape[1:])


def _others(view: _Rivals, priced: Floats, rows: _Rows, hidden: Floats) -> tuple[Floats, Floats]:
    """The chance that all the rivals pass; and the price of their features, as each holds."""
    passing = hidden[..., None, None]
    holding = np.zeros_like(passing)
    by_rival = zip(priced, rows.shows[view.shown_rows], rows.passes[view.shown_rows], strict=False)
    for place, (price, shows, passes) in enumerate(by_rival):
        holds = price * shows
        holds *= passing
        if place:
            holding *= passes
            holds += holding
        passes *= passing
        passing, holding = passes, holds
    return passing, holding


def _compared(rows: int) -> Ints:
    """The rows that are ever shown: those that go in, and the first, where nobody has."""
    return np.append(0, np.arange(rows // 2, rows))


def _by_row(to_rows: Any, by_line: list[Floats]) -> Floats:
    joined = np.concatenate(by_line)
    return np.reshape(to_rows @ joined.reshape(len(joined), -1), (-1, *joined.shape[1:]))


def _all_but_one(factors: Floats) -> Iterator[Floats]:
    """For each of `factors`, the product of the others."""
    after = [np.ones_like(factors[0])]
    for factor in factors[:0:-1]:
        after.append(after[-1] * factor)
    before = after[0]
    for factor in factors:
        yield before * after.pop()
        before = before * factor
