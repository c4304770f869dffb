"""The states of one hand, with the deals that no longer differ merged.

Of the cards behind the turn, only the lowest rank and who holds it still matter. A position is a
state without the card handed over, which only the player in turn remembers. A set of seats is a
bit mask, with seat 0 as the lowest bit.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from games.arrays import Floats, Ints
from games.trade.rules import KING, TradeRules, hands
from games.trade.table import KEEP, NO_CARD, TRADE
from solver.trade.recall import STOPPED, Recall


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


@dataclass(frozen=True, eq=False)
class Choice:
    """How one seat's states lead to its actions and positions."""

    rows: slice  # the seat's histories
    shape: tuple[int, int, int]  # of its entries: history, gave, rank
    entry: Ints  # [state]
    links: csr_array  # [state, action and position]: ones

    def chances(self, play: Floats) -> csr_array:
        """[state, action and position]."""
        by_entry = play[:, self.rows].reshape(2, -1).T.copy()
        chances = by_entry.take(self.entry, axis=0).ravel()
        return csr_array((chances, self.links.indices, self.links.indptr), self.links.shape)

    def by_action(self, figures: Floats) -> Floats:
        """[action, state], from [action and position]."""
        return np.asarray(figures.take(self.links.indices)).reshape(-1, 2).T

    def total(self, figures: Floats) -> Floats:
        """[history, gave, rank], from [state]."""
        sums = np.bincount(self.entry, figures, np.prod(self.shape))
        return np.asarray(sums, dtype=np.float64).reshape(self.shape)


def choose(rules: TradeRules, recall: Recall, seat: int, states: States) -> tuple[Choice, States]:
    """The seat's choice, and its positions."""
    rows, ranks = recall.rows[seat], len(rules.deck.ranks)
    shape = rows.stop - rows.start, ranks + 1, ranks
    entry = np.ravel_multi_index((states.history - rows.start, states.gave, states.held), shape)
    # The dealer's choice ends the hand, so nobody is left to recall the history.
    history = states.history * (seat < rules.seats - 1)
    positions, position = merge(states._replace(gave=0 * states.gave, history=history))
    count = len(positions.held)
    columns = np.stack([position, position + count], axis=1).ravel()
    starts = np.arange(0, len(columns) + 1, 2, dtype=np.int32)
    links = csr_array((np.ones(len(columns), np.int8), columns, starts), (len(entry), 2 * count))
    return Choice(rows, shape, entry, links), positions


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
    """The different states, and the place among them of each one given."""
    sizes = [column.max() + 1 for column in states]
    keys, places = np.unique(np.ravel_multi_index(states, sizes), return_inverse=True)
    return small(np.unravel_index(keys, sizes)), places.astype(np.int32)


def small(columns: Iterable[Ints]) -> States:
    """Two bytes hold any of a state's numbers, and there are millions of states."""
    return States._make(column.astype(np.int16, copy=False) for column in columns)


def king(rules: TradeRules) -> int:
    return hands(rules).names.index(KING) if KING in rules.deck.ranks else NO_CARD
