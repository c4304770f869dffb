"""The counter for any mix of rules: split pots, races, second chances, and the worst hand paying.

On each line of declarations, a seat's payoff is fitted as a sum over the shown hands' features.
The fit is exact wherever the payoff is a sum of what each hand takes and pays. Arrays are
[line or row, state, deck, test, grade].
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from solver.drop.counters.counter import Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.features import Features, Tests, fit_features, results, shown
from solver.drop.counters.grades import GradedDecks, Grades
from solver.drop.counters.lines import lines, own_spots
from solver.drop.counters.showdowns import Showdowns, probes

_TINY = 1e-200
_PROBES = 1500
_ENDINGS_A_HAND = 10  # that is shown


class _Fit(NamedTuple):
    """For showdowns with so many in: some endings, and how their payoffs give prices."""

    levels: Ints  # [way, ending, hand]: those that are shown come first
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
    FITS_PRICES = True
    MOST_GRADES = 800

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        super().__init__(rules, roles)
        self.lines, self.features = lines(rules, roles), fit_features(rules)
        self.groups: list[_Group] = []
        counts, start = self.lines.went_in.sum(axis=1), 0
        for count in np.unique(counts).tolist():
            which, fit = np.flatnonzero(counts == count), _fit(self.features, count)
            seats = np.argsort(~self.lines.went_in[which], axis=1, kind="stable")
            end = start + len(which) * fit.levels.shape[1]
            self.groups.append(_Group(count, which, seats, slice(start, end), fit))
            start = end
        went_in, levels = zip(*map(self._endings, self.groups), strict=True)
        self.endings = Showdowns(np.concatenate(went_in), np.concatenate(levels, axis=1))

    def work(self, grades: Grades) -> int:
        shown_hands = len(self.roles.seats) * int(self.lines.went_in.sum())
        return shown_hands * len(self.features.weights[0][0]) * len(grades) // 3

    def prices(self, payoffs: Floats) -> list[Floats]:
        """By group, [role, line, state, shared + holder * feature]."""
        by_role, found = payoffs.transpose(2, 0, 1), []
        for group in self.groups:
            by_line = by_role[..., group.endings].reshape(*by_role.shape[:2], len(group.lines), -1)
            found.append(np.swapaxes(by_line @ group.fit.to_prices.T, 1, 2))
        return found

    def sweep(self, prices: list[Floats], decks: GradedDecks, care: Care) -> Sweep:
        return _LineSweep(self, prices, decks, np.float32 if care == "rough" else np.float64)

    def reckons(self, prices: list[Floats], role: int, showdowns: Showdowns) -> Floats:
        went_in, levels = self._as_lines(showdowns)
        paid, digits = (
            np.zeros((prices[0].shape[2], len(went_in))),
            2 ** np.arange(self.rules.seats),
        )
        for group, price in zip(self.groups, prices, strict=True):
            if len(which := np.flatnonzero(went_in.sum(axis=1) == group.players_in)):
                known = self.lines.went_in[group.lines] @ digits
                order = np.argsort(known)
                line = order[known.searchsorted(went_in[which] @ digits, sorter=order)]
                slots = np.column_stack([group.seats[line], np.full(len(line), self.rules.seats)])
                found = self.features.of(levels[:, which[:, None], slots], group.players_in)
                paid[:, which] = np.einsum("sf,spf->ps", found, price[role, line])
        return paid

    @cached_property
    def seat_lines(self) -> list[_SeatLines]:
        """By role."""
        return [self._seat_lines(seat) for seat in self.roles.seats]

    def _endings(self, group: _Group) -> tuple[Bools, Ints]:
        """The group's endings on each of its lines: who is in, and the levels."""
        slots = np.argsort(group.seats, axis=1)
        slots = np.column_stack([slots, np.full(len(slots), self.rules.seats)])
        levels = group.fit.levels[:, :, slots].swapaxes(1, 2)  # [way, line, ending, hand]
        went_in = self.lines.went_in[group.lines].repeat(levels.shape[2], axis=0)
        return went_in, levels.reshape(len(levels), len(went_in), -1)

    def _as_lines(self, showdowns: Showdowns) -> tuple[Bools, Ints]:
        """Who is in, and the levels, with those who are in moved to the front of their roles."""
        went_in, levels = showdowns.went_in.copy(), showdowns.levels.copy()
        for role in np.flatnonzero(self.roles.sizes > 2).tolist():
            rest = np.array(self.roles.members(role)[1:])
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
            count = shown(self.rules, group.players_in)
            own_slot = (group.seats == seat).argmax(axis=1)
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
def _fit(features: Features, count: int) -> _Fit:
    """Least squares on the commonest endings, and on enough rare ones to pin every price down."""
    from scipy.linalg import qr

    rules = features.tests.rules
    some = probes(rules, np.full(_PROBES, count), seed=100 + count)
    design = features.of(some.levels, count)
    signature = np.column_stack([design, results(rules, some).reshape(len(design), -1)])
    mixed = signature @ np.random.default_rng(0).random(signature.shape[1])
    _, first, often = np.unique(mixed.round(8), return_index=True, return_counts=True)
    common = np.argsort(-often, kind="stable")[: _ENDINGS_A_HAND * (shown(rules, count) + 1)]
    spanning = qr(design[first].T, mode="r", pivoting=True)[1][: design.shape[1]]
    kept = np.union1d(common, spanning)
    weight = np.sqrt(often[kept])
    to_prices = np.linalg.pinv(design[first[kept]] * weight[:, None], rcond=1e-8) * weight
    return _Fit(some.levels[:, first[kept]], to_prices)


@lru_cache(maxsize=8)
def _comparisons(tests: Tests, grades: Grades, precision: type) -> tuple[Floats, Ints, Floats]:
    """[rival's grade, test * holder's grade]: how far it passes. Then the standings that occur,
    and [dummy's grade, standing * holder's grade]: how often each does."""
    members = zip(grades.quartiles, grades.quartiles[::-1], strict=True)
    pairs = [(rival[:, :, None], holder[:, None]) for rival, holder in members]
    passed = sum(tests.passed(*pair) for pair in pairs) / len(pairs)
    standings = np.array([tests.standing(*pair) for pair in pairs])
    known = np.unique(standings)
    against = (standings[:, :, None] == known[:, None]).mean(axis=0).reshape(len(grades), -1)
    return np.swapaxes(passed, 0, 1).reshape(len(grades), -1).astype(precision), known, against


class _LineSweep(Sweep):
    def __init__(
        self, counter: Pairwise, prices: list[Floats], decks: GradedDecks, precision: type
    ) -> None:
        self.counter, self.prices, self.decks, self.precision = counter, prices, decks, precision
        self.grades, features = len(decks.grades), counter.features
        self.passed, known, against = _comparisons(features.tests, decks.grades, precision)
        has_dummy = bool(counter.rules.dummy_size)
        self.unseen = decks.dummy.sum(axis=1) ** has_dummy  # [deck]: the dummy's total chance
        dummy = decks.dummy if has_dummy else decks.grades.chances[None]
        standings = (dummy @ against).reshape(len(dummy), -1, self.grades)
        # [deck, test, grade]
        self.scoop = None if features.scoop is None else features.scoop[:, None] * dummy[:, None]
        # With none, one and more in: [deck, feature, test * grade], over the dummy's hands
        self.features: list[Floats] = [
            (weights[known].T.reshape(-1, len(known)) @ standings)
            .reshape(len(dummy), -1, self.passed.shape[1])
            .astype(precision)
            for weights in features.weights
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
            weight *= counter.lines.ways[group.lines, None, None] * rows.scale[
                by_slot[:count]
            ].prod(0)
            means = [rows.share[by_slot[:count]].prod(axis=0)[..., None] * self.unseen[:, None]]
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
            scale = hidden * rows.scale[view.shown_rows].prod(axis=0)  # of all that follows
            price = self.prices[view.group][role, view.places]
            priced = self._priced(view, price)
            passing, holding = _others(view, priced, rows)
            if self.scoop is not None:
                holding = holding + passing * (price[..., 1, None, None, None] * self.scoop)
            paid.append(chances[-1] * price[..., :1])
            if not view.shows:
                paid[-1] += scale * holding.sum(axis=(-2, -1))
            else:
                as_holder.append(scale[..., None] * (passing * priced[-1]).sum(-2))
                shape = *hidden.shape, *rows.passes.shape[-2:]
                as_rival.append(np.broadcast_to(scale[..., None, None] * holding, shape))
        reach, by_test = _by_row(seen.to_rows, chances), _by_row(seen.shown_to_rows, as_rival)
        own = _by_row(seen.shown_to_rows, as_holder) + _by_row(seen.to_rows, paid)[..., None]
        compared = _compared(len(own))
        scale = abs(reach[compared, ..., None]) + _TINY
        by_test = (by_test[compared] / scale[..., None]).astype(self.precision)
        passed = by_test.reshape(-1, self.passed.shape[1]) @ self.passed.T
        own[compared] += passed.reshape(-1, *own.shape[1:]) * scale
        spots, by_hand = len(own) // 2, self.decks.by_hand(np.moveaxis(own, 0, 2))
        values = by_hand.reshape(len(by_hand), 2, spots, -1).swapaxes(0, 1)
        return Sums(values, self.decks.by_hand(np.moveaxis(reach[spots:, ..., None], 0, 2)))

    def _priced(self, view: _Rivals, price: Floats) -> Floats:
        """[shown hand, ...]: what each is worth to the seat, by its tests and grade."""
        features = self.features[min(self.counter.groups[view.group].players_in, 2)]
        by_slot = price[..., self.counter.features.shared :].reshape(
            *price.shape[:2], -1, features.shape[1]
        )
        own = by_slot[np.arange(len(price)), :, view.slots]  # [shown hand, line, state, feature]
        own = own.astype(self.precision)
        worth = own.reshape(-1, own.shape[-1]) @ features.swapaxes(0, 1).reshape(own.shape[-1], -1)
        return np.reshape(worth, (*own.shape[:3], len(features), -1, self.grades))


class _Rows:
    """For each row of every seat's plan: its chance in all, by grade, and of passing each test.

    All but `mass` are in units of the row's `scale`, which keeps rare spots within single
    precision.
    """

    def __init__(self, sweep: _LineSweep, play: Play) -> None:
        self.sweep, self.counter = sweep, sweep.counter
        shape = self.counter.lines.starts[-1], len(play[0]), len(sweep.decks.weights)
        self.mass, self.scale, self.share = np.empty((3, *shape))
        tests = sweep.passed.shape[1] // sweep.grades
        self.shows = np.empty((*shape, 1, sweep.grades), sweep.precision)
        self.passes = np.empty((*shape, tests, sweep.grades), sweep.precision)
        for role in range(len(self.counter.roles.seats)):
            self.update(play, role)

    def update(self, play: Play, role: int) -> None:
        counter, seat = self.counter, self.counter.roles.seats[role]
        plan = own_spots(counter.rules)[seat].plan(play[seat])
        shows = np.moveaxis(self.sweep.decks.shown(plan), 2, 0)
        mass, scale = shows.sum(axis=-1), abs(shows).sum(axis=-1) + _TINY
        shows, compared = (shows / scale[..., None]).astype(self.shows.dtype), _compared(len(shows))
        passes = shows[compared].reshape(-1, shows.shape[-1]) @ self.sweep.passed
        for first in counter.lines.starts[counter.roles.members(role)]:
            rows = slice(first, first + len(shows))
            self.mass[rows], self.scale[rows], self.share[rows] = mass, scale, mass / scale
            self.shows[rows, :, :, 0] = shows
            self.passes[first + compared] = passes.reshape(-1, *self.passes.shape[1:])


def _others(view: _Rivals, priced: Floats, rows: _Rows) -> tuple[Floats, Floats]:
    """The chance that all the rivals pass; and the price of their features, as each holds."""
    if not len(view.shown_rows):
        return np.ones(1, priced.dtype), np.zeros(1, priced.dtype)
    shows, passes = rows.shows[view.shown_rows], rows.passes[view.shown_rows]
    passing, holding = passes[0], priced[0] * shows[0]
    for rival in range(1, len(shows)):
        holds = priced[rival] * shows[rival]
        holds *= passing
        holding *= passes[rival]
        holding += holds
        passing *= passes[rival]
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
