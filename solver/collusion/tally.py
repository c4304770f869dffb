"""Chances of the endings, side against side, on signed decks.

As in the one-way counter, a side is a polynomial for each grade: its coefficient of x^c is the
chance that the side declares as it did, shows nothing better, and shows that grade c times. Each
is kept as its values at a few points, in arrays that end [deck, point, grade]. *Prices* are
shaped alike, and a side's worth is the sum of its polynomials times their prices.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from games.arrays import Floats, Ints
from solver.collusion.sides import Sides
from solver.drop.counters.signed_decks import flipped_decks, order_weights


class Tally:
    """Card removal is counted to `order`. A play is `go_in[spot, hand]` for the whole table."""

    def __init__(self, sides: Sides, order: int) -> None:
        self.sides, self.rules, self.held, self.order = sides, sides.rules, sides.held, order
        decks = [flipped_decks(self.rules, self.held, flipped) for flipped in range(order + 1)]
        by_order = order_weights(self.rules, order) if order else np.ones(1)
        self.weights = np.concatenate([w * d.weights for w, d in zip(by_order, decks, strict=True)])
        self.chances = np.concatenate([each.chances for each in decks])  # [deck, holding]
        self.team_ties, self.other_ties = sides.ties(sides.team), sides.ties(sides.others)

    def player(self, seat: int, go_in: Floats, ties: int) -> Floats:
        """[..., row, deck, point, grade], for the rows of `Sides.rows`."""
        own = self.sides.own[seat]
        plan = own.plan(go_in[..., own.numbers, :]).take(self.held.hand, axis=-1)
        folding, going_in = np.split(plan, 2, axis=-2)
        shown = np.concatenate([going_in, folding[..., :1, :]], axis=-2)
        at = self.held.by_grade(shown[..., None, :] * self.chances)[..., None, :]
        showing = at.cumsum(axis=-1) + (points(ties)[:, None] - 1) * at
        hidden = (folding @ self.chances.T)[..., None, None]
        hiding = np.broadcast_to(hidden, (*hidden.shape[:-2], *showing.shape[-2:]))
        return np.concatenate([hiding, showing], axis=-4)

    def group(self, seats: Sequence[int], go_in: Floats, ties: int) -> Floats:
        """[line, deck, point, grade]."""
        rows, which = np.unique(self.sides.rows[:, list(seats)], axis=0, return_inverse=True)
        product = np.ones((len(rows), len(self.weights), ties, self.held.levels.size))
        for seat, its_rows in zip(seats, rows.T, strict=True):
            product *= self.player(seat, go_in, ties)[its_rows]
        return np.asarray(product[which.ravel()])

    def by_hand(self, seat: int, rows: Ints, prices: Floats) -> Floats:
        """[action, ..., spot, hand]: a player's values, from prices for some of its `rows`."""
        spots = len(self.sides.own[seat].numbers)
        flat = prices.sum(axis=-2)
        beaten = flat.sum(axis=-1, keepdims=True) - flat.cumsum(axis=-1)
        by_grade = points(prices.shape[-2]) @ prices + beaten
        showing = np.einsum("...dh,dh->...h", by_grade.take(self.held.grade, axis=-1), self.chances)
        hiding = flat.sum(axis=-1) @ self.chances
        by_holding = np.where(rows[:, None] < spots, hiding, showing)
        by_row = np.eye(2 * spots)[:, rows % (2 * spots)] @ self.held.by_hand(by_holding)
        return np.array(np.split(by_row, 2, axis=-2))

    def prices(self, payoffs: Floats, rest: Floats) -> Floats:
        """[line, deck, point, grade] for one side, against the polynomials of the `rest`."""
        own, others = (to_ties(count) for count in payoffs.shape[-2:])
        paid = np.einsum("esrESR,lEcSR->lecsr", self._as_paid(payoffs.shape), payoffs)
        by_points = own.T @ paid @ others
        found = np.zeros((*rest.shape[:2], len(own), rest.shape[-1]))
        for lines, dummy, cost, weights in self._settings():
            found[lines] += by_points[lines, dummy, cost][:, None] @ rest[lines] * weights
        return found * self.sides.ways[:, None, None, None]

    def ending_chances(self, side: Floats, rest: Floats) -> Floats:
        """Shaped as `Sides.shape`, from both sides' polynomials by line."""
        own, others = to_ties(side.shape[-2]), to_ties(rest.shape[-2])
        found = np.zeros((len(side), *self.sides.settings.shape[:2], len(own), len(others)))
        for lines, dummy, cost, weights in self._settings():
            pairs = side[lines] * weights @ rest[lines].swapaxes(-1, -2)
            found[lines, dummy, cost] = own @ pairs.sum(axis=1) @ others.T
        paid_as = self._as_paid(found.shape)
        by_ending = np.einsum("esrESR,lecsr->lEcSR", paid_as, found)
        return np.asarray(by_ending * self.sides.ways.reshape(-1, 1, 1, 1, 1))

    def _as_paid(self, shape: tuple[int, ...]) -> Floats:
        return _paid_as((shape[1], *shape[3:]), can_tie=self.held.most_tied > 1)

    def _settings(self) -> Iterator[tuple[Ints, int, int, Floats]]:
        """Some lines, whether the dummy is on top, the top's cost, and [deck, 1, grade] weights."""
        plays = self.sides.tops.plays[self.sides.went_in.sum(axis=1)]
        at = self.held.by_grade(self.chances)
        unseen = at.sum(axis=1, keepdims=True) ** (self.rules.dummy != "none")
        for lines, on_top, chances in [
            (~plays, 0, unseen),
            (plays, 0, at.cumsum(axis=1) - at),
            (plays, 1, at),
        ]:
            for cost, grades in enumerate(self.sides.settings[on_top] if lines.any() else ()):
                weights = self.weights[:, None] * chances * grades
                yield np.flatnonzero(lines), on_top, cost, weights[:, None]


@dataclass(frozen=True, eq=False)
class Facing:
    """What the team is up against in one hand."""

    tally: Tally
    others: Floats  # [spot, hand]: how often they go in
    payoffs: Floats  # the team's, to the end of the game, in pots; shaped as `Sides.shape`

    def prices(self) -> Floats:
        """[move, deck, point, grade]."""
        by_line = self.tally.prices(self.payoffs, self.polynomials())
        summed = sums_by(self.tally.sides.move_of) @ by_line.reshape(len(by_line), -1)
        return np.reshape(summed, (-1, *by_line.shape[1:]))

    def polynomials(self) -> Floats:
        """The others', by line."""
        return self.tally.group(self.tally.sides.others, self.others, self.tally.other_ties)


def sums_by(groups: Ints, count: int | None = None, weights: Floats | None = None) -> csr_array:
    """[group, item]: the matrix that adds up each group's items."""
    entries = np.ones(len(groups)) if weights is None else weights
    shape = count or groups.max() + 1, len(groups)
    return csr_array((entries, (groups, np.arange(len(groups)))), shape=shape)


@cache
def points(count: int) -> Floats:
    return np.linspace(0, 1, count)


def to_points(ties: int, count: int) -> Floats:
    """[point, ties]: a polynomial's values from its coefficients."""
    return np.asarray(points(count)[:, None] ** np.arange(ties))


@cache
def to_ties(count: int) -> Floats:
    """[ties, point]: and back."""
    return np.asarray(np.linalg.inv(to_points(count, count)))


@cache
def _paid_as(shape: tuple[int, ...], can_tie: bool) -> Floats:
    """From [dummy, one side, the rest] on top of a grade, to the ending that is paid, alike.

    A deal counts only at a grade that somebody holds. Independent hands tie even where real ones
    cannot, and a toss then decides, as if the deck were continuous.
    """
    on_top = np.indices(shape).reshape(3, -1).T
    holders = on_top.sum(axis=1)
    paid_as = np.diag(holders > 0).astype(float)
    if not can_tie:
        paid_as = on_top @ on_top.T * (holders == 1) / holders.clip(1)[:, None]
    return paid_as.reshape(*shape, *shape)
