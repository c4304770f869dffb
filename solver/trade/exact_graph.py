"""One hand, counted over every deal.

A state knows which cards the later seats hold, though not in what order. That leaves a few
million states where six players have 300 million deals and lines of play, and card removal is
exact. Payoffs are [lowest seats, seat].
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from scipy.sparse import csr_array, eye_array

from games.arrays import Floats, Ints
from games.trade.rules import TradeRules
from games.trade.table import KEEP, NO_CARD, TRADE
from solver.trade.graph import Choice, States, arrivals, choose, first_states, king, merge
from solver.trade.recall import Recall, whole_recall


class ExactGraph:
    def __init__(self, rules: TradeRules) -> None:
        self.rules, self.recall = rules, whole_recall(rules.seats)
        self._choices: list[Choice] = []
        self._moves: list[csr_array] = []  # [move, next state]
        states, self._deal = _deal(rules)
        for seat in range(rules.seats):
            choice, positions = choose(rules, self.recall, seat, states)
            if seat < rules.seats - 1:
                states, moves = _moves(rules, self.recall, seat, positions)
            else:
                moves = _showdowns(rules, positions)
            self._choices.append(choice)
            self._moves.append(moves)

    def turns(self, play: Floats, payoffs: Floats) -> Iterator[tuple[Floats, Floats]]:
        by_seat, own = list(np.ascontiguousarray(payoffs.T)), []
        for choice, moves in zip(self._choices[::-1], self._moves[::-1], strict=True):
            own.append(moves @ by_seat.pop())
            by_seat = choice.played(play, (moves @ earlier for earlier in by_seat))
        for choice, reach in zip(self._choices, self.reaches(play), strict=False):
            yield choice.total(reach), choice.worth(reach, own.pop())

    def endings(self, play: Floats) -> tuple[Floats, Floats]:
        """Figures that value `play` at any payoffs, with no further pass over the states.

        They are the chance of each set of lowest seats, and [history, gave, rank, lowest seats],
        what keeping adds to each set's chance over trading.
        """
        *reaches, endings = self.reaches(play)
        ends, edges = eye_array(len(endings), format="csr"), []  # a state leads to few of them
        for choice, moves in zip(self._choices[::-1], self._moves[::-1], strict=True):
            ends, there = moves @ ends, choice.spread(reaches.pop())
            edges.append((there @ (ends[KEEP::2] - ends[TRADE::2])).toarray())
            ends = choice.chances(play) @ ends
        return endings, np.concatenate(edges[::-1]).reshape(*play.shape[1:], -1)

    def reaches(self, play: Floats) -> Iterator[Floats]:
        """By seat, [state]: the chance of getting there. Last, the chances of the lowest seats."""
        reach = self._deal
        yield reach
        for choice, moves in zip(self._choices, self._moves, strict=True):
            reach = moves.T @ np.ravel(choice.spread(reach).T @ choice.by_entry(play))
            yield reach


def _deal(rules: TradeRules) -> tuple[States, Floats]:
    ranks, size, others = len(rules.deck.ranks), len(rules.deck), rules.seats - 1
    counts = _unordered(ranks, others)
    ways = np.array([comb(rules.suits, count) for count in range(others + 1)])
    chances = ways[counts].prod(axis=1, keepdims=True) * (rules.suits - counts)
    held, ahead = np.nonzero(chances.T > 0)
    deals = comb(size, others) * (size - others)
    return first_states(ranks, held, ahead), chances[ahead, held] / deals


def _moves(rules: TradeRules, recall: Recall, seat: int, at: States) -> tuple[States, csr_array]:
    """Turn up the next player's card, and keep or trade."""
    ranks, waiting = len(rules.deck.ranks), rules.seats - 1 - seat
    counts = _unordered(ranks, waiting)
    source, card = np.nonzero((counts > 0)[at.ahead])
    source, card = source.astype(np.int32), card.astype(np.int16)
    leaving = at.take(source)
    chances = counts[leaving.ahead, card] / waiting
    leaving = leaving._replace(ahead=_without(ranks, waiting)[leaving.ahead, card])
    arrived = arrivals(rules, recall, seat, leaving, card)
    states, target = merge(_forget_the_safe(arrived, _unordered(ranks, waiting - 1)))
    rows = np.concatenate([2 * source + TRADE, 2 * source + KEEP])
    shape = 2 * len(at.held), len(states.held)
    return states, csr_array((np.tile(chances, 2), (rows, target)), shape)


def _forget_the_safe(states: States, ahead: Ints) -> States:
    """With two lower cards to come, the seats behind are safe: the dealer can shed only one."""
    ranks = ahead.shape[1]
    below = np.pad(ahead.cumsum(axis=1), ((0, 0), (1, 0))).astype(np.int8)
    safe = below[states.ahead, states.low] + (states.held < states.low) >= 2
    return states._replace(low=np.where(safe, ranks, states.low), lowest=states.lowest * ~safe)


def _showdowns(rules: TradeRules, at: States) -> csr_array:
    """[move, the seats that end with the lowest rank]."""
    dealer, rows = 1 << rules.seats - 1, np.arange(len(at.held))
    # No seat behind holds less than `low`, so the deck's cards at or below it are all known.
    below = rules.suits * at.low - (at.held < at.low)
    level = rules.suits - np.bitwise_count(at.lowest).astype(int) - (at.held == at.low)
    left = len(rules.deck) - rules.seats
    drawn = np.stack([below, level, left - below - level]) / left
    kept = np.stack([at.held < at.low, at.held == at.low, at.held > at.low])
    if rules.refuse_drawn_king and king(rules) != NO_CARD:
        refused = (rules.suits - at.kings - (at.held == king(rules))) / left
        drawn[np.where(at.low == king(rules), 1, 2), rows] -= refused
        drawn += refused * kept
    outcomes = np.stack([np.full_like(at.lowest, dealer), at.lowest + dealer, at.lowest])
    chances = np.zeros((len(rows), 2, 2 * dealer))
    chances[rows, TRADE, outcomes], chances[rows, KEEP, outcomes] = drawn, kept
    return csr_array(chances.reshape(-1, 2 * dealer))


@cache
def _unordered(ranks: int, cards: int) -> Ints:
    """[row, rank]: every way to hold so many cards, as a count of each rank."""
    holdings = np.array(list(combinations_with_replacement(range(ranks), cards)), dtype=int)
    return np.asarray((holdings[..., None] == np.arange(ranks)).sum(axis=1))


def _without(ranks: int, cards: int) -> Ints:
    """[row, rank]: the row for one card fewer, once a card of that rank is taken out."""
    rows = {tuple(counts): row for row, counts in enumerate(_unordered(ranks, cards - 1).tolist())}
    fewer = _unordered(ranks, cards)[:, None] - np.eye(ranks, dtype=int)
    return np.array([[rows.get(tuple(counts), 0) for counts in row] for row in fewer.tolist()])
