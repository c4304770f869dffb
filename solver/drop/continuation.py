"""Continuation values: what later hands are worth to each seat.

A seat's *edge* is its value less an even share of the pot. Edges are all zero once the game is
over, and sum to zero unless money leaves the table. New antes cost each seat just the even share
that they add. Edges are known at the grid's pots, in dollars.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop.settled import Settlement
from games.drop.stakes import keeps_money
from solver.drop.counters.counter import Roles
from solver.drop.counters.showdowns import Showdowns
from solver.drop.states import Seating, StateSpace

ENDLESS = 0.998  # a game that carries on this much of its stakes each hand has no useful value
_SOON_ENDED = 0.95
_DOUBT_CARRIED = 0.6  # errors pass from seat to seat and partly cancel, so they do not pile up

Seats = Sequence[int] | slice


class Transition(NamedTuple):
    """Where some settled hands lead. Arrays are shaped as the settlement's pot."""

    settled: Settlement
    seatings: list[tuple[Seating, Ints]]  # each with the seats' places in it
    which: Ints  # of those seatings
    pot: Floats  # with any new antes; nothing once the game is over
    span: Ints  # of the grid, that holds the pot
    weights: Floats  # [the span's low end or its high end, ...]

    def read(self, tables: Sequence[Floats]) -> Floats:
        """[..., figure], from a table [solved pot, figure] for each of `seatings`."""
        rows, places = np.concatenate(tables), self.which * len(tables[0]) + self.span
        low, high = (rows.take(places + end, axis=0, mode="clip") for end in (0, 1))
        return np.asarray(self.weights[0, ..., None] * low + self.weights[1, ..., None] * high)


class SeatingValues(NamedTuple):
    """By solved pot, in dollars."""

    edges: Floats  # [pot, seat]
    doubt: Floats  # about how far the edges may be off
    payout: Floats  # what the last hand of the game is expected to pay


class Continuation:
    """A seating that is not known yet gives no edges.

    An orbit is fitted from its hands' transitions, and from the `chances` of their endings, which
    are [seating, pot, role or 1, ending].
    """

    def __init__(self, space: StateSpace) -> None:
        self.space, self.rules = space, space.rules
        self.grid, self.pots = space.grid, space.grid.pots
        self.known: dict[Seating, SeatingValues] = {}
        self.runs_away = False  # whether the play last fitted has no finite value
        self.carried = 0.0  # the most of its stakes that any orbit hands on to itself
        self.heavy_tail = False  # whether the pots of some orbit have no finite variance
        self.misread = np.zeros(max(len(self.pots) - 1, 1))  # [span]: the error that it has added

    def branch(self) -> "Continuation":
        """A copy, on which to fit some orbit apart."""
        branch = Continuation(self.space)
        branch.known |= self.known
        return branch

    def merge(self, branch: "Continuation") -> None:
        self.known, self.misread = branch.known | self.known, self.misread + branch.misread
        self.carried = max(self.carried, branch.carried)
        self.heavy_tail |= branch.heavy_tail

    def values_of(self, seating: Seating) -> SeatingValues:
        if seating in self.known:
            return self.known[seating]
        none = np.zeros((len(self.pots), self.rules.seats))
        return SeatingValues(none, none[:, 0], none[:, 0])

    def edges_at(self, seating: Seating, pot: float) -> Floats:
        """[seat], for a hand about to be dealt."""
        return self.grid.read(self.values_of(self.space.remembered(seating)).edges, pot)

    def after(self, seating: Seating, showdowns: Showdowns, pots: Floats) -> Transition:
        return self.transition(seating, showdowns.settle(self.rules, pots, np.array(seating.legs)))

    def transition(self, seating: Seating, settled: Settlement) -> Transition:
        pot = np.where(settled.over, 0, settled.pot + settled.anted * self.rules.first_pot)
        which, scores = np.zeros(pot.shape, int), [list(seating.legs)]
        if self.space.has_scores:
            digits = 2 ** np.arange(self.rules.seats)
            winners, which = np.unique((settled.legs > seating.legs) @ digits, return_inverse=True)
            scores = (seating.legs + (winners[:, None] & digits > 0)).tolist()
        seatings = [self.space.after(seating, tuple(legs)) for legs in scores]
        return Transition(settled, seatings, which.reshape(pot.shape), pot, *self.grid.between(pot))

    def paid(self, transition: Transition, seats: Seats, payees: Seats | None = None) -> Floats:
        """[..., seat]: to the end of the game. This hand's cash is that of `payees`, if given."""
        cash = transition.settled.cash[..., seats if payees is None else payees]
        return np.asarray(cash + self.worth(transition, seats))

    def worth(self, transition: Transition, seats: Seats = slice(None)) -> Floats:
        """[..., seat]: the pot that is left, to each."""
        share = transition.settled.pot[..., None] / self.rules.seats
        return np.asarray(share + self.edges(transition, seats))

    def edges(self, transition: Transition, seats: Seats = slice(None)) -> Floats:
        following = transition.seatings
        return transition.read([self.values_of(to).edges[:, at[seats]] for to, at in following])

    def payout(self, transition: Transition) -> Floats:
        later = transition.read(
            [self.values_of(to).payout[:, None] for to, _ in transition.seatings]
        )
        now = transition.settled.over * transition.settled.cash.clip(0).sum(axis=-1)
        return np.asarray(now + later[..., 0])

    def doubt(self, transition: Transition) -> Floats:
        """About how far `edges` may be off: at the solved pots, and by reading between them."""
        known = transition.read(
            [self.values_of(to).doubt[:, None] for to, _ in transition.seatings]
        )
        return np.asarray(abs(known[..., 0]) + self.misreading(transition))

    def misreading(self, transition: Transition) -> Floats:
        bends = np.array(
            [self.grid.bends(self.values_of(to).edges) for to, _ in transition.seatings]
        )
        off_line = self.grid.misreading(transition.pot, transition.span)
        return np.asarray(bends[transition.which, transition.span] * off_line)

    def refit(
        self,
        orbit: Sequence[Seating],
        transitions: Sequence[Transition],
        chances: Floats,
        gaps: Floats,
        improving: bool = False,
    ) -> None:
        """Make an orbit's edges agree with how its hands are played.

        `gaps` [seating, pot, role] are what such a hand gives over the edges now held. Play that
        would never end is valued as if it soon did: then the edges are as they would be in such
        a short game, or if one player is `improving` on them, as they would be that much later.
        """
        roles = self.space.roles(orbit[0])
        moves = self._moves(orbit, transitions, chances, roles)
        carried = _growth(self._moves(orbit, transitions, chances[:, :, :1]))
        self.runs_away = self.must_end and carried >= ENDLESS
        if self.runs_away:
            held = np.array([self.values_of(each).edges[:, roles.seats] for each in orbit])
            cut = moves * (1 - _SOON_ENDED / carried)
            moves = moves - cut
            gaps = gaps if improving else gaps - (cut @ held.ravel()).reshape(gaps.shape)
        centre = np.kron(np.eye(gaps[..., 0].size), self.centring(roles))
        change = np.linalg.solve(np.eye(len(moves)) - centre @ moves, centre @ gaps.ravel())
        for seating, more in zip(orbit, change.reshape(gaps.shape)[..., roles.of], strict=True):
            old = self.values_of(seating)
            self.known[seating] = old._replace(edges=old.edges + more)

    def centring(self, roles: Roles) -> Floats:
        """[role, role]: takes the mean out of edges that must sum to zero.

        That keeps the equations regular under a moving deal, even if the pot grows for ever.
        """
        mean = roles.sizes / self.rules.seats * keeps_money(self.rules)
        return np.asarray(np.eye(len(roles.sizes)) - mean)

    def close(
        self,
        orbit: Sequence[Seating],
        transitions: Sequence[Transition],
        chances: Floats,
        doubts: Floats,
    ) -> None:
        """Once an orbit's edges are final, add up its payouts and its `doubts` [seating, pot]."""
        none, chances = np.zeros(len(self.pots)), chances[:, :, :1]
        self.known |= {
            each: SeatingValues(self.values_of(each).edges, none, none) for each in orbit
        }
        moves = self._moves(orbit, transitions, chances)
        carried = _growth(moves)
        self.carried = max(self.carried, carried)
        swelling = np.array([each.pot for each in transitions]) / self.pots[:, None]
        squares = self._moves(orbit, transitions, chances * swelling[:, :, None])
        self.heavy_tail |= _growth(squares) >= 1

        def whole_game(each_hand: Floats, most_carried: float) -> Floats:
            kept = np.eye(len(moves)) - moves * most_carried / max(carried, most_carried)
            return np.reshape(np.linalg.solve(kept, each_hand.ravel()), doubts.shape)

        payouts = (chances[:, :, 0] * [self.payout(each) for each in transitions]).sum(axis=-1)
        later = abs((chances[:, :, 0] * [self.doubt(each) for each in transitions]).sum(axis=-1))
        totals = abs(whole_game(doubts + later, _DOUBT_CARRIED)), whole_game(payouts, ENDLESS)
        for seating, doubt, payout in zip(orbit, *totals, strict=True):
            self.known[seating] = SeatingValues(self.known[seating].edges, doubt, payout)
        usual_pots = (self.pots >= self.rules.first_pot) / self.pots
        for transition, by_ending in zip(transitions, chances[:, :, 0], strict=True):
            errors = by_ending * self.misreading(transition) * usual_pots[:, None]
            np.add.at(self.misread, transition.span, abs(errors))

    @property
    def must_end(self) -> bool:
        """Whether the edges have no value if the pot grows for ever."""
        players_differ = len(set(self.space.kinds)) > 1
        return self.rules.legs_hold_pot or players_differ or not keeps_money(self.rules)

    def _moves(
        self,
        orbit: Sequence[Seating],
        transitions: Sequence[Transition],
        chances: Floats,
        roles: Roles | None = None,
    ) -> Floats:
        """[seating * pot * role, the same]: the weight of each edge of the orbit on each other."""
        roles = roles or Roles((0,) * self.rules.seats)
        shape = len(orbit), len(self.pots), len(roles.seats)
        moves, every_role = np.zeros((*shape, *shape)), np.arange(shape[2])
        for here, transition in enumerate(transitions):
            for which, (seating, places) in enumerate(transition.seatings):
                if seating not in orbit:
                    continue
                pot, ending = np.nonzero(transition.which == which)
                next_roles = np.take(roles.of, places[roles.seats])
                to_seating = moves[here, :, :, orbit.index(seating)]  # [pot, role, pot, role]
                for end, weights in enumerate(transition.weights):
                    next_pot = np.minimum(transition.span[pot, ending] + end, shape[1] - 1)
                    amounts = chances[here][pot, :, ending] * weights[pot, ending, None]
                    entries = pot[:, None], every_role, next_pot[:, None], next_roles
                    np.add.at(to_seating, entries, amounts)
        return moves.reshape(np.prod(shape), -1)


def _growth(moves: Floats) -> float:
    return float(abs(np.linalg.eigvals(moves)).max())
