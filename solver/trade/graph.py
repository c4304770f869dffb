"""Every way that one hand can go, with the deals that no longer differ merged.

Of the cards behind the turn, only the lowest rank and who holds it still matter. The cards ahead
of it are unseen, so their order does not. That leaves a few million states where six players
have 300 million deals and lines of play, and card removal is exact.

A set of seats is a bit mask, with seat 0 as the lowest bit.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from games.arrays import Floats, Ints
from games.trade.rules import KING, TradeRules, hands
from games.trade.table import BLOCKED, KEEP, NO_CARD, TRADE, TradeTable

_WORDS = (*TradeTable.ACTIONS, BLOCKED)  # the digits of a history

Seen = tuple[tuple[str, ...], int]  # what the earlier seats did, and the rank handed over


@dataclass(frozen=True, eq=False)
class Turn:
    """One seat's turn. A position is a state without what only this player remembers."""

    spots: tuple[Seen, ...]
    knows: Ints  # [state] -> spot * ranks + the rank held
    position: Ints  # [state]
    moves: csr_array  # [action and position, next state]; the dealer's lead to the lowest seats


@dataclass(frozen=True, eq=False)
class Graph:
    ranks: int
    deal: Floats  # [state]: the chance of each of the first turn's states
    turns: tuple[Turn, ...]


class _States(NamedTuple):
    history: Ints  # one digit of `_WORDS` for each earlier seat, seat 0 first
    gave: Ints  # the rank handed over, or one more than the highest
    held: Ints
    low: Ints  # the lowest rank behind, or one more than the highest
    lowest: Ints  # the seats that hold it
    kings: Ints  # behind; counted only if the dealer must refuse one
    ahead: Ints  # a row of `_unordered`


def graph(rules: TradeRules) -> Graph:
    """The hand in which all of the table's seats are dealt in."""
    ranks = len(rules.deck.ranks)
    states, deal = _first_states(rules)
    turns = []
    for seat in range(rules.seats):
        dealer = seat == rules.seats - 1
        situations, spot = np.unique(
            states.history * (ranks + 1) + states.gave, return_inverse=True
        )
        knows = spot * ranks + states.held
        # The dealer's choice ends the hand, so nobody is left to recall the history.
        forgotten = states._replace(gave=0 * states.gave, history=states.history * (not dealer))
        positions, position = _merge(forgotten)
        if dealer:
            moves = _showdowns(rules, positions)
        else:
            states, moves = _moves(rules, seat, positions)
        spots = tuple(_seen(situation, seat, ranks) for situation in situations.tolist())
        turns.append(Turn(spots, knows.astype(np.int32), position, moves))
    return Graph(ranks, deal, tuple(turns))


def _first_states(rules: TradeRules) -> tuple[_States, Floats]:
    ranks, size, others = len(rules.deck.ranks), len(rules.deck), rules.seats - 1
    counts = _unordered(ranks, others)
    choose = np.array([comb(rules.suits, count) for count in range(others + 1)])
    chances = choose[counts].prod(axis=1, keepdims=True) * (rules.suits - counts)
    ahead, held = np.nonzero(chances > 0)
    nobody, no_rank = np.zeros_like(held), np.full_like(held, ranks)
    states = _States(nobody, no_rank, held, no_rank, nobody, nobody, ahead)
    return _small(states), chances[ahead, held] / (comb(size, others) * (size - others))


def _moves(rules: TradeRules, seat: int, at: _States) -> tuple[_States, csr_array]:
    """Turn up the next player's card, and keep or trade."""
    ranks, waiting = len(rules.deck.ranks), rules.seats - 1 - seat
    counts = _unordered(ranks, waiting)
    source, card = np.nonzero((counts > 0)[at.ahead])
    source, card = source.astype(np.int32), card.astype(np.int16)
    history, _, held, low, lowest, kings, ahead = (column[source] for column in at)
    chances, rest = counts[ahead, card] / waiting, _without(ranks, waiting)[ahead, card]
    blocked = card == _king(rules)
    arrivals = []
    for word, swaps in ((np.where(blocked, _WORDS.index(BLOCKED), TRADE), ~blocked), (KEEP, False)):
        stays, goes_on = np.where(swaps, card, held), np.where(swaps, held, card)
        arrivals.append(
            _small(
                (
                    history * len(_WORDS) + word,
                    np.where(swaps, card, ranks),
                    goes_on,
                    np.minimum(low, stays),
                    lowest * (low <= stays) + (stays <= low) * (1 << seat),
                    kings + rules.refuse_drawn_king * (stays == _king(rules)),
                    rest,
                )
            )
        )
    states, target = _merge(_States(*map(np.concatenate, zip(*arrivals, strict=True))))
    rows = np.concatenate([source, source + len(at.held)])
    shape = 2 * len(at.held), len(states.held)
    return states, csr_array((np.tile(chances, 2), (rows, target)), shape)


def _showdowns(rules: TradeRules, at: _States) -> csr_array:
    """[action and position, the seats that end with the lowest rank]."""
    dealer, rows = 1 << rules.seats - 1, np.arange(len(at.held))
    # No seat behind holds less than `low`, so the deck's cards at or below it are all known.
    below = rules.suits * at.low - (at.held < at.low)
    level = rules.suits - np.bitwise_count(at.lowest).astype(int) - (at.held == at.low)
    left = len(rules.deck) - rules.seats
    drawn = np.stack([below, level, left - below - level]) / left
    kept = np.stack([at.held < at.low, at.held == at.low, at.held > at.low])
    if rules.refuse_drawn_king and (king := _king(rules)) != NO_CARD:
        refused = (rules.suits - at.kings - (at.held == king)) / left
        drawn[np.where(at.low == king, 1, 2), rows] -= refused
        drawn += refused * kept
    outcomes = np.stack([np.full_like(at.lowest, dealer), at.lowest + dealer, at.lowest])
    chances = np.zeros((2, len(rows), 2 * dealer))
    chances[TRADE, rows, outcomes], chances[KEEP, rows, outcomes] = drawn, kept
    return csr_array(chances.reshape(-1, 2 * dealer))


def _merge(states: _States) -> tuple[_States, Ints]:
    """The different states, and the place among them of each one given."""
    sizes = [column.max() + 1 for column in states]
    keys, places = np.unique(np.ravel_multi_index(states, sizes), return_inverse=True)
    return _small(np.unravel_index(keys, sizes)), places.astype(np.int32)


def _small(columns: Iterable[Ints]) -> _States:
    """Two bytes hold any of a state's numbers, and there are millions of states."""
    return _States._make(column.astype(np.int16) for column in columns)


def _king(rules: TradeRules) -> int:
    return hands(rules).names.index(KING) if KING in rules.deck.ranks else NO_CARD


def _seen(situation: int, seat: int, ranks: int) -> Seen:
    history, gave = divmod(situation, ranks + 1)
    digits = np.unravel_index(history, (len(_WORDS),) * seat)
    return tuple(_WORDS[digit] for digit in digits), NO_CARD if gave == ranks else gave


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
