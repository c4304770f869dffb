"""The states of one hand, with the deals that no longer differ merged.

Of the cards behind the turn, only the lowest rank and who holds it still matter. A position is a
state without the card handed over, which only the player in turn remembers. A set of seats is a
bit mask, with seat 0 as the lowest bit.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from games.arrays import Floats, Ints
from games.trade.rules import KING, TradeRules, hands
from games.trade.table import KEEP, NO_CARD, TRADE
from solver.trade.recall import STOPPED, Recall

_SURE = 1e-11  # play that is nearer than this to never or always only slips


class Graph(Protocol):
    """A way to count one hand."""

    rules: TradeRules
    recall: Recall

    def turns(self, play: Floats, payoffs: Floats) -> Iterator[tuple[Floats, Floats]]:
        """For each seat in order, the chance of each entry, and each action's payoff times that.

        `play` is [action, history, gave, rank]. A seat's play is read again once its figures
        have been taken, so the caller may change it on the way.
        """


class States(NamedTuple):
    history: Ints
    gave: Ints  # the rank handed over, or one more than the highest
    held: Ints
    low: Ints  # the lowest rank behind, or one more than the highest
    lowest: Ints  # the seats that hold it
    kings: Ints  # behind; counted only if the dealer must refuse one
    ahead: Ints  # which cards the later seats hold, where that is tracked

    def take(self, places: Ints) -> "States":
        return States(*(column[places] for column in self))


@dataclass(frozen=True, eq=False)
class Choice:
    """How one seat's states lead to its moves. A move is a position and then an action."""

    rows: slice  # the seat's histories
    shape: tuple[int, int, int]  # of its entries: history, gave, rank
    starts: NDArray[np.int32]  # [entry]: its first state; states go in order of their entries
    position: Ints  # [state]
    positions: int

    def chances(self, play: Floats) -> csr_array:
        """[state, move]."""
        by_state = self.by_entry(play).repeat(np.diff(self.starts), axis=0)
        moves = np.ravel(2 * self.position[:, None] + np.arange(2, dtype=np.int32))
        starts = np.arange(0, by_state.size + 1, 2, dtype=np.int32)
        return csr_array((by_state.ravel(), moves, starts), (len(by_state), 2 * self.positions))

    def played(self, play: Floats, figures: Iterable[Floats]) -> list[Floats]:
        """Each of `figures` by state, from by move. As `chances`, but quick where few mix."""
        counts, trades = np.diff(self.starts), play[TRADE, self.rows].ravel()
        keeps, mixes = trades < 1 - _SURE, abs(trades - 0.5) < 0.5 - _SURE
        move = 2 * self.position.astype(np.intp) + keeps.repeat(counts)
        mixed, trades = np.flatnonzero(mixes.repeat(counts)), trades[mixes].repeat(counts[mixes])
        found = []
        for by_move in figures:
            found.append(by_state := by_move.take(move))
            by_state[mixed] += trades * (by_move[move[mixed] - KEEP] - by_state[mixed])
        return found

    def by_entry(self, play: Floats) -> Floats:
        """[entry, action]."""
        return np.ascontiguousarray(play[:, self.rows].reshape(2, -1).T)

    def spread(self, reach: Floats) -> csr_array:
        """[entry, position], from [state]."""
        shape = len(self.starts) - 1, self.positions
        return csr_array((reach, self.position, self.starts), shape)

    def total(self, reach: Floats) -> Floats:
        """[history, gave, rank], from [state]."""
        return np.reshape(self.spread(reach).sum(axis=1), self.shape)

    def worth(self, reach: Floats, by_move: Floats) -> Floats:
        """[action, history, gave, rank]: the figures of the moves, times the chance of a state."""
        return np.reshape((self.spread(reach) @ by_move.reshape(-1, 2)).T, (2, *self.shape))


def choose(rules: TradeRules, recall: Recall, seat: int, states: States) -> tuple[Choice, States]:
    """The seat's choice, and its positions."""
    rows, ranks = recall.rows[seat], len(rules.deck.ranks)
    shape = rows.stop - rows.start, ranks + 1, ranks
    entry = np.ravel_multi_index((states.history - rows.start, states.gave, states.held), shape)
    starts = entry.searchsorted(np.arange(np.prod(shape) + 1)).astype(np.int32)
    # The dealer's choice ends the hand, so nobody is left to recall the history.
    history = states.history * (seat < rules.seats - 1)
    positions, position = merge(states._replace(gave=0 * states.gave, history=history))
    return Choice(rows, shape, starts, position, len(positions.held)), positions


def arrivals(rules: TradeRules, recall: Recall, seat: int, at: States, card: Ints) -> States:
    """Where trading and then where keeping lead, from positions where `card` is the next seat's."""
    ranks, blocked, ways = len(rules.deck.ranks), card == king(rules), []
    for word, swaps in ((np.where(blocked, STOPPED, TRADE), ~blocked), (KEEP, False)):
        stays, goes_on = np.where(swaps, card, at.held), np.where(swaps, at.held, card)
        way = States(
            history=recall.follows[at.history, word],
            gave=np.where(swaps, card, ranks),
            held=goes_on,
            low=np.minimum(at.low, stays),
            lowest=at.lowest * (at.low <= stays) + (stays <= at.low) * np.int16(1 << seat),
            kings=at.kings + rules.refuse_drawn_king * (stays == king(rules)),
            ahead=at.ahead,
        )
        ways.append(small(way))
    return States(*map(np.concatenate, zip(*ways, strict=True)))


def first_states(ranks: int, held: Ints, ahead: Ints) -> States:
    nobody, no_rank = np.zeros_like(held), np.full_like(held, ranks)
    return small((nobody, no_rank, held, no_rank, nobody, nobody, ahead))


def merge(states: States) -> tuple[States, Ints]:
    """The different states in order, and the place among them of each one given."""
    keys = np.ravel_multi_index(states, [column.max() + 1 for column in states])
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return states.take(first), places.astype(np.int32)


def small(columns: Iterable[Ints]) -> States:
    """Two bytes hold any of a state's numbers, and there are millions of states."""
    return States._make(column.astype(np.int16, copy=False) for column in columns)


def king(rules: TradeRules) -> int:
    return hands(rules).names.index(KING) if KING in rules.deck.ranks else NO_CARD
