"""Chances of the endings, side against side, on signed decks.

As in the one-way counter, a side is a polynomial for each grade: its coefficient of x^c is the
chance that the side declares as it did, shows nothing better, and shows that grade c times. Each
is kept as its values at a few points, in arrays that end [deck, point, grade]. *Prices* are
shaped alike, and a side's worth is the sum of its polynomials times their prices.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from games.arrays import Floats, Ints, adding_up
from solver.collusion.sides import Sides
from solver.drop.counters.grades import graded_decks, grades
from solver.drop.counters.signed_decks import decks_to


class Tally:
    """Card removal is counted to `order`. A play is `go_in[spot, hand]` for the whole table."""

    def __init__(self, sides: Sides, order: int) -> None:
        self.sides, self.order, rules = sides, order, sides.rules
        decks = decks_to(rules, sides.held, order)
        self.weights, self.chances = decks.weights, decks.chances  # [deck], [deck, holding]
        # Prices carry the decks' weights, so these maps must not.
        self.decks = graded_decks(grades(rules), replace(decks, weights=np.ones_like(self.weights)))
        self.team_ties, self.other_ties = sides.ties(sides.team), sides.ties(sides.others)

    def player(self, seat: int, plays: Floats, ties: int) -> Floats:
        """[play, row, deck, point, grade], for the rows of `Sides.rows`."""
        own = self.sides.own[seat]
        folding, going_in = np.split(own.plan(plays[:, own.numbers]), 2, axis=1)
        at = self.decks.shown(np.hstack([going_in, folding[:, :1]]))[..., None, :]
        showing = at.cumsum(axis=-1) + (points(ties)[:, None] - 1) * at
        hidden = self.decks.chance(folding)[..., None, None]
        hiding = np.broadcast_to(hidden, (*hidden.shape[:3], *showing.shape[3:]))
        return np.concatenate([hiding.swapaxes(1, 2), showing.swapaxes(1, 2)], axis=1)

    def group(self, seats: Sequence[int], go_in: Floats, ties: int) -> Floats:
        """[line, deck, point, grade]."""
        rows, which = np.unique(self.sides.rows[:, list(seats)], axis=0, return_inverse=True)
        product = np.ones((len(rows), len(self.weights), ties, len(self.decks.grades)))
        for seat, its_rows in zip(seats, rows.T, strict=True):
            if seat == seats[0] or not self.sides.rules.together:  # or else it plays as the first
                player = self.player(seat, go_in[None], ties)[0]
            product *= player[its_rows]
        return np.asarray(product[which.ravel()])

    def by_hand(self, seat: int, rows: Ints, prices: Floats) -> Floats:
        """[action, play, spot, hand]: a player's values, from prices for some of its `rows`."""
        spots, prices = len(self.sides.own[seat].numbers), prices.swapaxes(1, 2)
        by_top = prices.sum(axis=-2)
        any_top = by_top.sum(axis=-1, keepdims=True)
        on_top, beaten = points(prices.shape[-2]) @ prices, any_top - by_top.cumsum(axis=-1)
        hiding, showing = self.decks.by_hand(any_top), self.decks.by_hand(on_top + beaten)
        by_row = np.eye(2 * spots)[:, rows % (2 * spots)]  # the weenie's row is the first fold's
        values = by_row @ np.where(rows[:, None] < spots, hiding, showing)
        return np.array(np.split(values, 2, axis=1))

    def prices(self, payoffs: Floats, rest: Floats) -> Floats:
        """[line, deck, point, grade] for one side, against the polynomials of the `rest`."""
        own, others = (to_ties(count) for count in payoffs.shape[-2:])
        paid = np.tensordot(payoffs, self._paid_as(payoffs.shape), ((2, 3, 4), (3, 4, 5)))
        by_points = own.T @ paid @ others
        found = np.zeros((*rest.shape[:2], len(own), rest.shape[-1]))
        for lines, tier, dummy, weights in self._tops():
            found[lines] += by_points[lines, tier, dummy][:, None] @ rest[lines] * weights
        return found * self.sides.ways[:, None, None, None]

    def ending_chances(self, side: Floats, rest: Floats) -> Floats:
        """Shaped as `Sides.shape`, from both sides' polynomials by line."""
        own, others = to_ties(side.shape[-2]), to_ties(rest.shape[-2])
        found = np.zeros((*self.sides.shape(())[:3], len(own), len(others)))
        for lines, tier, dummy, weights in self._tops():
            pairs = side[lines] * weights @ rest[lines].swapaxes(-1, -2)
            found[lines, tier, dummy] = own @ pairs.sum(axis=1) @ others.T
        by_ending = np.tensordot(found, self._paid_as(found.shape), 3)
        return np.asarray(by_ending * self.sides.ways.reshape(-1, 1, 1, 1, 1))

    def _paid_as(self, endings: tuple[int, ...]) -> Floats:
        """From how many of [dummy, one side, the rest] hold a grade, to the ending that is paid.

        A deal counts only at a grade that somebody holds. Independent hands tie even where real
        ones cannot, and a toss then decides, as if the deck were continuous.
        """
        on_top = np.indices(endings[2:]).reshape(3, -1).T
        holders = on_top.sum(axis=1)
        paid_as = np.diag(holders > 0).astype(float)
        if self.sides.held.most_tied == 1:
            paid_as = on_top @ on_top.T * (holders == 1) / holders.clip(1)[:, None]
        return paid_as.reshape(2 * endings[2:])

    def _tops(self) -> Iterator[tuple[Ints, int, int, Floats]]:
        """Some lines, the top's tier, whether the dummy is on top, and [deck, 1, grade] weights."""
        tops, at = self.sides.tops, self.decks.dummy
        plays, tier_of = (
            tops.plays[self.sides.went_in.sum(axis=1)],
            tops.tier[self.decks.grades.levels[0]],
        )
        unseen = at.sum(axis=1, keepdims=True) ** bool(self.sides.rules.dummy_size)
        for lines, dummy, chances in [
            (~plays, 0, unseen),
            (plays, 0, at.cumsum(1) - at),
            (plays, 1, at),
        ]:
            for tier in np.unique(tier_of).tolist() if lines.any() else ():
                weights = self.weights[:, None] * chances * (tier_of == tier)
                yield np.flatnonzero(lines), tier, dummy, weights[:, None]


@dataclass(frozen=True, eq=False)
class Facing:
    """What the team is up against in one hand."""

    tally: Tally
    others: Floats  # [spot, hand]: how often they go in
    payoffs: Floats  # the team's, to the end of the game, in pots; shaped as `Sides.shape`

    def prices(self) -> Floats:
        """[move, deck, point, grade]."""
        tally, sides = self.tally, self.tally.sides
        by_line = tally.prices(
            self.payoffs, tally.group(sides.others, self.others, tally.other_ties)
        )
        summed = sums_by(sides.move_of) @ by_line.reshape(len(by_line), -1)
        return np.reshape(summed, (-1, *by_line.shape[1:]))


def sums_by(groups: Ints) -> Any:
    """[group, item]: the matrix that adds up each group's items."""
    return adding_up(groups, np.arange(len(groups)), 1.0, (groups.max() + 1, len(groups)))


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
