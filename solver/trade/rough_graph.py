"""One hand at a large table, counted with a short memory.

Card removal is exact for the card held and for every rank up to the lowest behind, which are the
ones that decide who loses. The other cards behind are taken to be spread evenly over the higher
ranks. A state counts the seats that hold the lowest rank; which they are is carried beside it, as
each seat's chance of being one who pays.

So payoffs must add up by seat. They are [seat, whether it pays, term]: term 0 is paid always,
and term 1 + n if seat n pays.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from games.arrays import Floats, Ints
from games.trade.rules import TradeRules
from games.trade.settlement import pays_for_tie
from games.trade.table import KEEP, TRADE
from solver.trade.graph import Choice, States, arrivals, choose, first_states, king, merge
from solver.trade.recall import short_recall


class _Moves(NamedTuple):
    """[move, next state], by how the card that stays meets the lowest behind."""

    over: csr_array
    ties: csr_array
    under: csr_array


class _Outlook(NamedTuple):
    """[move, term], for term 0 and the later seats: chances, by ending."""

    over: Floats  # the lowest behind loses, and this seat is above it
    ties: Floats  # it loses, and this seat ties it
    under: Floats  # this seat is below it, and loses
    later: Floats  # a later seat is below them all


class RoughGraph:
    def __init__(self, rules: TradeRules) -> None:
        self.rules, self.recall = rules, short_recall(rules.seats)
        self._choices: list[Choice] = []
        self._moves: list[_Moves] = []
        self._tie_pays = [pays_for_tie(rules, s == rules.seats - 1) for s in range(rules.seats)]
        ranks = np.arange(len(rules.deck.ranks))
        states = first_states(len(ranks), ranks, 0 * ranks)
        for seat in range(rules.seats):
            choice, positions = choose(rules, self.recall, seat, states)
            states, moves = self._turn_up(seat, positions)
            self._choices.append(choice)
            self._moves.append(moves)

    def turns(self, play: Floats, payoffs: Floats) -> Iterator[tuple[Floats, Floats]]:
        ranks = len(self.rules.deck.ranks)
        reach = np.full((ranks, 1), 1 / ranks)  # [state, term], for term 0 and the earlier seats
        for seat, outlook in enumerate(self._outlooks(play)):
            choice = self._choices[seat]
            yield choice.total(reach[:, 0]), self._values(seat, reach, outlook, payoffs[seat])
            if seat < self.rules.seats - 1:
                reach = self._advance(seat, choice.chances(play).T @ reach)

    def _outlooks(self, play: Floats) -> list[_Outlook]:
        outlooks = []
        stands, falls = np.ones((1, 1)), np.zeros((1, 1))  # [next state, term]: the lowest behind
        for seat in reversed(range(self.rules.seats)):
            moves = self._moves[seat]
            over, ties, under = (move @ stands for move in moves)
            later = moves.over @ falls + moves.ties @ falls + moves.under @ falls
            outlooks.append(_Outlook(over, ties, under, later))
            chances = self._choices[seat].chances(play)
            stands = chances @ np.insert(over + ties, 1, self._tie_pays[seat] * ties[:, 0], axis=1)
            falls = chances @ np.insert(later + under, 1, under[:, 0], axis=1)
        return outlooks[::-1]

    def _values(self, seat: int, reach: Floats, outlook: _Outlook, payoffs: Floats) -> Floats:
        """[action, history, gave, rank]: the payoff times the chance of being there."""
        behind, ahead = payoffs[:, 1 : seat + 1], np.delete(payoffs, np.s_[1 : seat + 2], axis=1)
        tied, worth = int(self._tie_pays[seat]), self._choices[seat].worth
        to_come = (outlook.over + outlook.later) @ ahead[0]
        to_come += outlook.ties @ ahead[tied] + outlook.under @ ahead[1]
        from_behind = behind @ reach[:, 1:].T
        return (
            worth(reach[:, 0], to_come)
            + worth(from_behind[0], outlook.over[:, 0])
            + worth(from_behind[tied], outlook.ties[:, 0])
        )

    def _advance(self, seat: int, leaving: Floats) -> Floats:
        """The next seat's reach, from [move, term]."""
        moves = self._moves[seat]
        ties, under = moves.ties.T @ leaving, moves.under.T @ leaving[:, 0]
        reach = moves.over.T @ leaving + ties
        reach[:, 0] += under
        return np.column_stack([reach, under + self._tie_pays[seat] * ties[:, 0]])

    def _turn_up(self, seat: int, at: States) -> tuple[States, _Moves]:
        """Turn up the next card, and keep or trade. The dealer's moves all lead to one state."""
        rules, by_card = self.rules, _next_card(self.rules, seat, at)
        source, card = np.nonzero(by_card)
        leaving = at.take(source)
        if seat < rules.seats - 1:
            blocks = card == king(rules)
            states, target = merge(_counted(arrivals(rules, self.recall, seat, leaving, card)))
        else:
            blocks = (card == king(rules)) & rules.refuse_drawn_king
            states, target = at, np.zeros(2 * len(card), np.int32)
        stays = np.concatenate([np.where(blocks, leaving.held, card), leaving.held])
        low, chances = np.tile(leaving.low, 2), np.tile(by_card[source, card], 2)
        rows = np.concatenate([2 * source + TRADE, 2 * source + KEEP]).astype(np.int32)
        shape = 2 * len(at.held), target.max() + 1
        parts = stays > low, stays == low, stays < low
        moves = (csr_array((chances[part], (rows[part], target[part])), shape) for part in parts)
        return states, _Moves(*moves)


def _counted(states: States) -> States:
    """Keep only how many seats hold the lowest rank."""
    count = np.bitwise_count(states.lowest).astype(np.int16)
    return states._replace(lowest=(1 << count) - 1, kings=0 * states.kings)


def _next_card(rules: TradeRules, seat: int, at: States) -> Floats:
    """[position, rank]: the chance that it is the next card."""
    ranks: Ints = np.arange(len(rules.deck.ranks))
    held, low, tied = at.held[:, None], at.low[:, None], np.bitwise_count(at.lowest)[:, None]
    left = rules.suits - (ranks == held) - (ranks == low) * tied.astype(int)
    higher = (left * (ranks > low)).sum(axis=1, keepdims=True)
    unseen = 1 - (seat - tied) / np.maximum(higher, 1)  # the share of the higher cards
    return np.asarray(left * np.where(ranks > low, unseen, 1) / (len(rules.deck) - seat - 1))
