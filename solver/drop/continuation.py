"""What later hands are worth to each seat.

A seat's *edge* is its value less an even share of the pot, so edges sum to zero, and are all zero
once the game is over. New antes cost each seat just the even share that they add. Edges are known
at the space's pots, in dollars, and follow a straight line between them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop.settlement import Settlement
from solver.drop.states import Seating, StateSpace

ENDLESS = 0.998  # a game that carries on this much of its stakes each hand has no useful value
_SOON_ENDED = 0.95
_DOUBT_CARRIED = 0.6  # errors pass from seat to seat and partly cancel, so they do not pile up


class Transition(NamedTuple):
    """Where some settled hands lead. Arrays are shaped as the settlement's pot."""

    settled: Settlement
    seatings: list[tuple[Seating, Ints]]  # each with the seats' places in it
    which: Ints
    pot: Floats  # with any new antes; nothing once the game is over
    below: Ints  # the known pot that begins its stretch
    weights: Floats  # [that pot or the next, ...]


class SeatingValues(NamedTuple):
    """By known pot, in dollars."""

    edges: Floats  # [pot, seat]
    doubt: Floats  # about how far the edges may be off
    payout: Floats  # what the last hand of the game is expected to pay


class Continuation:
    """A seating that is not known yet gives no edges."""

    def __init__(self, space: StateSpace) -> None:
        self.space, self.rules = space, space.rules
        self.grid, self.pots = space.grid, space.grid.pots
        self.known: dict[Seating, SeatingValues] = {}
        self.carried = 0.0  # the most of its stakes that any score hands on to itself
        self.runs_away = False  # whether the play last fitted has no finite value

    def values_of(self, seating: Seating) -> SeatingValues:
        none = np.zeros((len(self.pots), self.rules.seats))
        return self.known.get(seating) or SeatingValues(none, none[:, 0], none[:, 0])

    def transition(self, seating: Seating, settled: Settlement) -> Transition:
        pot = np.where(settled.over, 0, settled.pot + settled.anted * self.rules.first_pot)
        which, scores = np.zeros(pot.shape, int), [list(seating.legs)]
        if self.space.has_scores:
            digits = 2 ** np.arange(self.rules.seats)
            winners, which = np.unique((settled.legs > seating.legs) @ digits, return_inverse=True)
            scores = (seating.legs + (winners[:, None] & digits > 0)).tolist()
        seatings = [self.space.after(seating, legs) for legs in scores]
        return Transition(settled, seatings, which.reshape(pot.shape), pot, *self.grid.between(pot))

    def edges_at(self, seating: Seating, pot: float) -> Floats:
        """[seat], for a hand about to be dealt."""
        return self.grid.read(self.values_of(self.space.remembered(seating)).edges, pot)

    def worth(self, transition: Transition, seats: Sequence[int] | slice = slice(None)) -> Floats:
        """[..., seat]: the pot that is left, to each."""
        return np.asarray(
            transition.settled.pot[..., None] / self.rules.seats + self.edges(transition, seats)
        )

    def edges(self, transition: Transition, seats: Sequence[int] | slice = slice(None)) -> Floats:
        table = [
            self.values_of(each).edges[:, places[seats]] for each, places in transition.seatings
        ]
        return _read(np.array(table), transition)

    def payout(self, transition: Transition) -> Floats:
        later = np.array([self.values_of(each).payout for each, _ in transition.seatings])
        now = transition.settled.over * transition.settled.cash.clip(0).sum(axis=-1)
        return np.asarray(now + _read(later[..., None], transition)[..., 0])

    def doubt(self, transition: Transition) -> Floats:
        """About how far `edges` may be off: at the known pots, and by reading between them."""
        values = [self.values_of(each) for each, _ in transition.seatings]
        known = _read(np.array([each.doubt for each in values])[..., None], transition)[..., 0]
        bends = np.array([self.grid.bends(each.edges) for each in values])
        misread = self.grid.misreading(transition.pot, transition.below)
        return np.asarray(abs(known) + bends[transition.which, transition.below] * misread)

    def worst_miss(self, seating: Seating) -> float:
        """About the most that an edge is misread between two known pots, as a share of the pot."""
        middles, gaps = (self.pots[1:] + self.pots[:-1]) / 2, np.diff(self.pots)
        return float((self.grid.bends(self.values_of(seating).edges) * gaps**2 / 4 / middles).max())

    def refit(
        self,
        orbit: Sequence[Seating],
        transitions: Sequence[Transition],
        chances: Floats,
        gaps: Floats,
    ) -> None:
        """Make the edges of one round of seatings agree with how its hands are played.

        `chances` are [seating, pot, role, ending]. `gaps` [seating, pot, role] are what such a
        hand gives over the edges now held. Solving for edges alone keeps the equations regular
        under a moving deal, even if the pot grows for ever.
        """
        roles = self.space.roles(orbit[0])
        moves = self._moves(orbit, transitions, chances, roles.seats, np.array(roles.of))
        carried = _growth(self._plain_moves(orbit, transitions, chances))
        self.runs_away = self.must_end and carried >= ENDLESS
        if self.runs_away:
            # Play that is still being improved may never end, so it is valued as if it soon did.
            held = np.array([self.values_of(each).edges[:, roles.seats] for each in orbit])
            cut = moves * (1 - _SOON_ENDED / carried)
            moves, gaps = moves - cut, gaps - (cut @ held.ravel()).reshape(gaps.shape)
        centre = np.kron(
            np.eye(gaps[..., 0].size), np.eye(len(roles.sizes)) - roles.sizes / self.rules.seats
        )
        change = np.linalg.solve(np.eye(len(moves)) - centre @ moves, centre @ gaps.ravel())
        for seating, more in zip(orbit, change.reshape(gaps.shape)[..., roles.of], strict=True):
            old = self.values_of(seating)
            self.known[seating] = old._replace(edges=old.edges + more)

    def close(
        self,
        orbit: Sequence[Seating],
        transitions: Sequence[Transition],
        chances: Floats,
        doubts: Floats,
    ) -> None:
        """Once a round's edges are final, add up its payouts and its `doubts` [seating, pot]."""
        for seating in orbit:
            self.known[seating] = SeatingValues(
                self.values_of(seating).edges, *np.zeros((2, len(self.pots)))
            )
        first, moves = chances[:, :, 0], self._plain_moves(orbit, transitions, chances)
        carried = _growth(moves)
        self.carried = max(self.carried, carried)

        def total(each_hand: Floats, most_carried: float) -> Floats:
            kept = np.eye(len(moves)) - moves * most_carried / max(carried, most_carried)
            return np.reshape(np.linalg.solve(kept, each_hand.ravel()), doubts.shape)

        payouts = total((first * [self.payout(each) for each in transitions]).sum(axis=-1), ENDLESS)
        later = abs((first * [self.doubt(each) for each in transitions]).sum(axis=-1))
        for seating, doubt, payout in zip(
            orbit, total(doubts + later, _DOUBT_CARRIED), payouts, strict=True
        ):
            self.known[seating] = SeatingValues(self.known[seating].edges, abs(doubt), payout)

    @property
    def must_end(self) -> bool:
        """Whether the edges have no value if the pot grows for ever."""
        return self.rules.legs_hold_pot or len(set(self.space.kinds)) > 1

    def _plain_moves(
        self, orbit: Sequence[Seating], transitions: Sequence[Transition], chances: Floats
    ) -> Floats:
        return self._moves(
            orbit, transitions, chances[:, :, :1], [0], np.zeros(self.rules.seats, int)
        )

    def _moves(
        self,
        orbit: Sequence[Seating],
        transitions: Sequence[Transition],
        chances: Floats,
        leaders: list[int],
        role_of: Ints,
    ) -> Floats:
        """[seating * pot * role, the same]: the weight of each edge of the round on each other."""
        shape = len(orbit), len(self.pots), len(leaders)
        moves = np.zeros((*shape, *shape))
        for here, transition in enumerate(transitions):
            for which, (seating, places) in enumerate(transition.seatings):
                if seating not in orbit:
                    continue
                pot, ending = np.nonzero(transition.which == which)
                by_role = np.broadcast_to(chances[here], (*shape[1:], chances.shape[-1]))
                for up, weights in enumerate(transition.weights):
                    known = np.minimum(transition.below[pot, ending] + up, len(self.pots) - 1)
                    to = np.array(orbit.index(seating)), known[:, None], role_of[places[leaders]]
                    entries = pot[:, None], np.arange(len(leaders)), *to
                    amounts = by_role[pot, :, ending] * weights[pot, ending, None]
                    np.add.at(moves[here], entries, amounts)
        return moves.reshape(np.prod(shape), -1)


def _read(table: Floats, transition: Transition) -> Floats:
    """[..., figure] from [seating, known pot, figure]."""
    flat, places = (
        table.reshape(-1, table.shape[-1]),
        transition.which * table.shape[1] + transition.below,
    )
    low, high = (flat.take(places + up, axis=0, mode="clip") for up in (0, 1))
    return np.asarray(
        transition.weights[0, ..., None] * low + transition.weights[1, ..., None] * high
    )


def _growth(moves: Floats) -> float:
    return float(abs(np.linalg.eigvals(moves)).max())
