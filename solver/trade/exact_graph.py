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
from scipy.sparse import coo_array, csr_array

from games.arrays import Floats, Ints
from games.trade.rules import TradeRules
from games.trade.table import KEEP, NO_CARD, TRADE
from solver.trade.graph import Choice, States, arrivals, choose, first_states, king, merge
from solver.trade.recall import Recall, whole_recall

_COLUMNS_AT_ONCE = 8


class ExactGraph:
    def __init__(self, rules: TradeRules) -> None:
        self.rules, self.recall = rules, whole_recall(rules.seats)
        self._choices: list[Choice] = []
        self._moves: list[csr_array] = []  # [action and position, next state]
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
        futures = []
        for seat in reversed(range(self.rules.seats)):
            after = self._moves[seat] @ payoffs
            futures.append(after[:, seat].copy())
            if seat:
                payoffs = self._choices[seat].chances(play) @ np.ascontiguousarray(after[:, :seat])
        for choice, reach in zip(self._choices, self.reaches(play), strict=False):
            values = [choice.total(reach * future) for future in choice.by_action(futures.pop())]
            yield choice.total(reach), np.array(values)

    def endings(self, play: Floats) -> tuple[Floats, Floats, Floats]:
        """Figures that value `play` at any payoffs, with no further pass over the states.

        They are the chance of each set of lowest seats; the chance of each entry; and
        [history, gave, rank, lowest seats], what keeping adds to each set's chance over trading.
        """
        *reaches, endings = self.reaches(play)
        chances = [choice.chances(play) for choice in self._choices]
        beliefs = list(map(_keeping_less_trading, self._choices, reaches))
        edges = np.zeros((*play.shape[1:], len(endings)))
        possible = np.flatnonzero(endings)
        for columns in np.array_split(possible, -(-len(possible) // _COLUMNS_AT_ONCE)):
            payoffs = np.eye(len(endings))[:, columns]
            for seat, choice in reversed(list(enumerate(self._choices))):
                after = self._moves[seat] @ payoffs
                edges[choice.rows][..., columns] = (beliefs[seat] @ after).reshape(
                    *choice.shape, -1
                )
                payoffs = chances[seat] @ after
        held = np.concatenate(list(map(Choice.total, self._choices, reaches)))
        return endings, held, edges

    def reaches(self, play: Floats) -> Iterator[Floats]:
        """By seat, [state]: the chance of getting there. Last, the chances of the lowest seats."""
        reach = self._deal
        yield reach
        for choice, moves in zip(self._choices, self._moves, strict=True):
            reach = moves.T @ (choice.chances(play).T @ reach)
            yield reach


def _keeping_less_trading(choice: Choice, reach: Floats) -> csr_array:
    """[entry, action and position]."""
    weights = np.outer(reach, np.where(np.arange(2) == KEEP, 1, -1)).ravel()
    shape = np.prod(choice.shape), choice.links.shape[1]
    return coo_array((weights, (choice.entry.repeat(2), choice.links.indices)), shape).tocsr()


def _deal(rules: TradeRules) -> tuple[States, Floats]:
    ranks, size, others = len(rules.deck.ranks), len(rules.deck), rules.seats - 1
    counts = _unordered(ranks, others)
    ways = np.array([comb(rules.suits, count) for count in range(others + 1)])
    chances = ways[counts].prod(axis=1, keepdims=True) * (rules.suits - counts)
    ahead, held = np.nonzero(chances > 0)
    deals = comb(size, others) * (size - others)
    return first_states(ranks, held, ahead), chances[ahead, held] / deals


def _moves(rules: TradeRules, recall: Recall, seat: int, at: States) -> tuple[States, csr_array]:
    """Turn up the next player's card, and keep or trade."""
    ranks, waiting = len(rules.deck.ranks), rules.seats - 1 - seat
    counts = _unordered(ranks, waiting)
    source, card = np.nonzero((counts > 0)[at.ahead])
    source, card = source.astype(np.int32), card.astype(np.int16)
    leaving = States(*(column[source] for column in at))
    chances = counts[leaving.ahead, card] / waiting
    leaving = leaving._replace(ahead=_without(ranks, waiting)[leaving.ahead, card])
    arrived = arrivals(rules, recall, seat, leaving, card)
    states, target = merge(_forget_the_safe(arrived, _unordered(ranks, waiting - 1)))
    rows = np.concatenate([source, source + len(at.held)])
    shape = 2 * len(at.held), len(states.held)
    return states, csr_array((np.tile(chances, 2), (rows, target)), shape)


def _forget_the_safe(states: States, ahead: Ints) -> States:
    """With two lower cards to come, the seats behind are safe: the dealer can shed only one."""
    ranks = ahead.shape[1]
    below = np.pad(ahead.cumsum(axis=1), ((0, 0), (1, 0))).astype(np.int8)
    safe = below[states.ahead, states.low] + (states.held < states.low) >= 2
    return states._replace(low=np.where(safe, ranks, states.low), lowest=states.lowest * ~safe)


def _showdowns(rules: TradeRules, at: States) -> csr_array:
    """[action and position, the seats that end with the lowest rank]."""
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
    chances = np.zeros((2, len(rows), 2 * dealer))
    chances[TRADE, rows, outcomes], chances[KEEP, rows, outcomes] = drawn, kept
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
