"""The counter for any mix of rules: split pots, races, second chances, and the worst hand paying.

On each line of declarations, a seat's payoff is fitted as a sum over the shown hands' features.
The fit is exact wherever the payoff is a sum of what each hand takes and pays. The ranges that
meet are the rows of each role's plan.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from solver.drop.counters.counter import Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.features import Features, Tests, fit_features, results, shown
from solver.drop.counters.grades import GradedDecks, Grades
from solver.drop.counters.lines import lines, own_spots
from solver.drop.counters.meetings import NOBODY, Meetings, Products, never_zero
from solver.drop.counters.showdowns import Showdowns, probes

_PROBES = 1500
_ENDINGS_A_HAND = 10  # that is shown
# How a seat's hand bears on a price: not at all, by passing the tests, or as the holder.
_HIDDEN, _RIVAL, _HOLDER = range(3)


class _Fit(NamedTuple):
    """For showdowns with so many in: some endings, and how their payoffs give prices."""

    levels: Ints  # [way, ending, hand]: those that are shown come first
    to_prices: Floats  # [shared + holder * feature, ending]


class _Group(NamedTuple):
    """The lines with one number of players in."""

    players_in: int
    lines: Ints
    seats: Ints  # [line, seat]: those who show come first
    fit: _Fit


@dataclass
class _Prices:
    by_group: list[Floats]  # each [role, state, line, shared + holder * feature]
    sparse: dict[tuple[int, type], Any] = field(default_factory=dict)  # by role and precision


class Pairwise(Counter):
    FITS_PRICES = True
    MOST_GRADES = 800

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        super().__init__(rules, roles)
        self.lines, self.features = lines(rules, roles), fit_features(rules)
        self.groups: list[_Group] = []
        counts = self.lines.went_in.sum(axis=1)
        for count in np.unique(counts).tolist():
            which = np.flatnonzero(counts == count)
            seats = np.argsort(~self.lines.went_in[which], axis=1, kind="stable")
            self.groups.append(_Group(count, which, seats, _fit(self.features, count)))
        went_in, levels = zip(*map(self._endings, self.groups), strict=True)
        self.endings = Showdowns(np.concatenate(went_in), np.concatenate(levels, axis=1))
        self._group_ends = np.cumsum([len(each) for each in went_in])[:-1]

    def work(self, grades: Grades) -> int:
        shown_hands = len(self.roles.seats) * int(self.lines.went_in.sum())
        return shown_hands * len(self.features.weights[0][0]) * len(grades) // 3

    def prices(self, payoffs: Floats) -> _Prices:
        parts = np.split(payoffs.transpose(2, 0, 1), self._group_ends, axis=-1)
        return _Prices(
            [
                paid.reshape(*paid.shape[:2], len(group.lines), -1) @ group.fit.to_prices.T
                for group, paid in zip(self.groups, parts, strict=True)
            ]
        )

    def sweep(self, prices: _Prices, decks: GradedDecks, care: Care) -> Sweep:
        return _LineSweep(self, prices, decks, np.float32 if care == "rough" else np.float64)

    def reckons(self, prices: _Prices, role: int, showdowns: Showdowns) -> Floats:
        (went_in, levels), digits = self._as_lines(showdowns), 2 ** np.arange(self.rules.seats)
        paid = np.zeros((prices.by_group[0].shape[1], len(went_in)))
        for group, price in zip(self.groups, prices.by_group, strict=True):
            if len(which := np.flatnonzero(went_in.sum(axis=1) == group.players_in)):
                known = self.lines.went_in[group.lines] @ digits
                order = np.argsort(known)
                line = order[known.searchsorted(went_in[which] @ digits, sorter=order)]
                slots = np.column_stack([group.seats[line], np.full(len(line), self.rules.seats)])
                found = self.features.of(levels[:, which[:, None], slots], group.players_in)
                paid[:, which] = np.vecdot(price[role][:, line], found)
        return paid

    @cached_property
    def terms(self) -> "_Terms":
        return _Terms(self)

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


class _Terms:
    """What each price is for. Prices run by group, line, and then as a fit has them."""

    def __init__(self, counter: Pairwise) -> None:
        self.counter, found, roles = counter, counter.lines, counter.roles
        self.starts = np.append(0, np.diff(found.starts)[roles.seats].cumsum())  # by role
        self.rows = found.rows - found.starts[:-1] + self.starts[list(roles.of)]  # [line, seat]
        self.shows = found.went_in | ~found.went_in.any(axis=1, keepdims=True)
        self.line, self.holder, self.feature = np.hstack([*map(self._prices, counter.groups)])
        # A term is a row's feature. Any that has no row is the seat's own, or belongs to no player.
        self._features = self.feature.max() + 1
        self.row = np.where(self.holder == NOBODY, NOBODY, self.rows[self.line, self.holder])
        self._known = np.union1d(
            self.row * self._features + self.feature, range(-self._features, 0)
        )
        self.term_row, self.term_feature = np.divmod(self._known, self._features)
        self.meetings = [self._meetings(role) for role in range(len(roles.seats))]
        self.products = Products(np.where(self.shows, self.rows, NOBODY))

    def term(self, row: Ints) -> Ints:
        """[price], with these rows for the holders'."""
        term: Ints = self._known.searchsorted(row * self._features + self.feature)
        return term

    def _prices(self, group: _Group) -> Ints:
        """[line or holder or feature, price]."""
        shared, own = self.counter.features.places(group.players_in)
        hands = shown(self.counter.rules, group.players_in)
        holder = group.seats[:, :hands].repeat(len(own), axis=1)
        holder = np.pad(holder, ((0, 0), (len(shared), 0)), constant_values=NOBODY)
        facts = np.broadcast_arrays(group.lines[:, None], holder, [*shared, *own * hands])
        return np.reshape(facts, (3, -1))

    def _meetings(self, role: int) -> Meetings:
        """Its cells are [own row, how the hand bears]."""
        seat = self.counter.roles.seats[role]
        others, shows = (np.delete(each, seat, axis=1) for each in (self.rows, self.shows))
        alike = np.unique(np.sort(2 * others + shows), axis=0, return_inverse=True)[1].ravel()
        bearing = np.where(self.holder == seat, _HOLDER, self.shows[self.line, seat])
        cells = 3 * (self.rows[self.line, seat] - self.starts[role]) + bearing
        terms = self.term(np.where(self.holder == seat, NOBODY, self.row))
        return Meetings(np.where(shows, others, NOBODY), alike, self.line, terms, cells)


class _LineSweep(Sweep):
    """It keeps, for each row, its chance in all and of passing each test, and its terms.

    The last two are in units of the row's `scale`, which keeps rare rows within single precision.
    """

    def __init__(
        self, counter: Pairwise, prices: _Prices, decks: GradedDecks, precision: type
    ) -> None:
        self.counter, self.prices, self.decks, self.precision = counter, prices, decks, precision
        self.layout, self.roles = counter.terms, counter.roles
        self.passed, known, against = _comparisons(counter.features.tests, decks.grades, precision)
        dummy = decks.dummy if counter.rules.dummy_size else decks.grades.chances[None]
        self.unseen = dummy.sum(axis=1)  # [deck or 1]: the dummy's total chance
        means = counter.features.means(dummy, known, against)
        self.features: Floats = means.astype(precision)[:, None]
        self.play: Play = []

    def sums(self, play: Play) -> Iterator[Sums]:
        for role in range(len(self.roles.seats)):
            self._take_up(play)
            yield self._sums(role)

    def ending_chances(self, play: Play) -> Floats:
        self._take_up(play)
        layout, chances = self.layout, []
        weights = self._factors().prod(axis=1) * self.decks.weights
        weights *= self.counter.lines.ways[:, None, None]
        products, terms = layout.products.of(self.passes), layout.term(layout.row)
        for group in self.counter.groups:
            own = terms[np.isin(layout.line, group.lines)].reshape(len(group.lines), -1)
            passing = products[layout.products.place[group.lines]]
            means = [np.einsum("lpdtg,lpdtg->lpd", passing, self.terms[each]) for each in own.T]
            mean = np.einsum("lpd,flpd->plf", weights[group.lines], means)
            chances.append((mean @ group.fit.to_prices).reshape(len(mean), -1))
        return np.concatenate(chances, axis=1)[:, None]

    def _sums(self, role: int) -> Sums:
        layout, seat = self.layout, self.roles.seats[role]
        meetings, rows = layout.meetings[role], layout.rows[:, seat] - layout.starts[role]
        weights = np.delete(self._factors(), seat, axis=1).prod(axis=1)
        totals, unit = meetings.totals(self._priced(role), self.passes, self.terms, weights)
        worth = np.zeros((rows.max() + 1, *unit.shape[1:], totals.shape[-1]))  # by own grade
        row, bearing = np.divmod(meetings.cells, 3)
        hidden, rival, holder = (bearing == each for each in range(3))
        passing = totals[rival].reshape(-1, self.passed.shape[1]) @ self.passed.T
        worth[row[rival]] = passing.reshape(-1, *worth.shape[1:]) * unit[rival, ..., None]
        worth[row[holder]] += totals[holder].sum(axis=-2) * unit[holder, ..., None]
        worth[row[hidden]] += (totals[hidden].sum(axis=(-2, -1)) * unit[hidden])[..., None]
        chances = np.delete(self.mass[layout.rows], seat, axis=1).prod(axis=1) * self.unseen
        reach, spots = np.zeros(worth.shape[:-1]), len(worth) // 2
        np.add.at(reach, rows, chances * self.counter.lines.ways[:, None, None])
        by_hand = self.decks.by_hand(np.moveaxis(worth, 0, 2))
        values = by_hand.reshape(len(by_hand), 2, spots, -1).swapaxes(0, 1)
        return Sums(values, self.decks.by_hand(np.moveaxis(reach[spots:, ..., None], 0, 2)))

    def _factors(self) -> Floats:
        """[line, seat, state, deck]: what the products of the shown rows leave out."""
        factors: Floats = np.concatenate([self.mass, self.scale])
        places: Ints = self.layout.rows + len(self.mass) * self.layout.shows
        return factors[places]

    def _priced(self, role: int) -> Any:
        if (key := (role, self.precision)) not in self.prices.sparse:
            flat = np.hstack([p[role].reshape(p.shape[1], -1) for p in self.prices.by_group])
            flat = (flat * self.counter.lines.ways[self.layout.line]).astype(self.precision)
            self.prices.sparse[key] = self.layout.meetings[role].priced(flat, len(self.terms))
        return self.prices.sparse[key]

    def _take_up(self, play: Play) -> None:
        """Whichever roles' play has changed."""
        if not self.play or len(play[0]) != len(self.play[0]):
            self._make_room(len(play[0]))
        for role, seat in enumerate(self.roles.seats):
            if play[seat] is not self.play[seat]:
                self._set_rows(role, own_spots(self.counter.rules)[seat].plan(play[seat]))
        self.play = list(play)

    def _make_room(self, states: int) -> None:
        shape, rows = (states, len(self.decks.weights)), self.layout.starts[-1]
        self.play = [np.zeros(0)] * len(self.roles.of)
        self.mass, self.scale = np.empty((2, rows, *shape))
        self.passes = np.empty((rows, *shape, *self.features.shape[-2:]), self.precision)
        self.terms = np.empty((len(self.layout.term_row), *self.passes.shape[1:]), self.precision)
        self.terms[: len(self.features)] = self.features

    def _set_rows(self, role: int, plan: Floats) -> None:
        layout, (first, end) = self.layout, self.layout.starts[role : role + 2]
        shows = np.moveaxis(self.decks.shown(plan), 2, 0)
        self.mass[first:end] = shows.sum(axis=-1)
        self.scale[first:end] = scale = abs(shows).sum(axis=-1) + np.finfo(float).tiny
        terms = slice(*layout.term_row.searchsorted([first, end]))
        rows, row = np.unique(layout.term_row[terms] - first, return_inverse=True)  # those shown
        shows = (shows[rows] / scale[rows, ..., None]).astype(self.precision)
        passes = never_zero(shows.reshape(-1, shows.shape[-1]) @ self.passed)
        self.passes[first + rows] = passes = passes.reshape(-1, *self.passes.shape[1:])
        features = self.features[layout.term_feature[terms]]
        np.multiply((shows[..., None, :] / passes)[row], features, out=self.terms[terms])
