"""Hands and whole games on the real deck, many at once: the check on what large tables model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from games.arrays import Bools, Floats, Ints
from games.trade.rules import TradeRules
from games.trade.settlement import next_seating
from games.trade.table import KEEP, TRADE
from solver.results.solution import margin_of_mean
from solver.trade.graph import king
from solver.trade.losses import lost_lives
from solver.trade.recall import STOPPED, WORDS, short_recall


class _Deals(NamedTuple):
    """Deals at one seat's turn. Arrays are by deal."""

    cards: tuple[Ints, ...]  # ranks by seat, and then the top of the deck
    history: Ints  # as it is recalled
    whole_history: Ints  # a digit for each action
    gave: Ints


class _Hand:
    def __init__(self, rules: TradeRules, keep: Floats, rng: Generator) -> None:
        self.rules, self.keep, self.rng = rules, keep, rng
        self.follows, self.king = short_recall(rules.seats).follows, king(rules)
        self.ranks = len(rules.deck.ranks)

    def deal(self, count: int) -> _Deals:
        deck = np.arange(self.ranks, dtype=np.int8).repeat(self.rules.suits)
        decks, starts, cards = np.tile(deck, count), len(deck) * np.arange(count), []
        for left in range(len(deck), len(deck) - self.rules.seats - 1, -1):
            picked = starts + self.rng.integers(left, size=count)
            cards.append(decks[picked])
            decks[picked] = decks[starts + left - 1]  # the last card left fills the gap
        start = np.zeros(count, int)
        return _Deals(tuple(cards), start, start, start + self.ranks)

    def often(self, seat: int, at: _Deals) -> Floats:
        return self.keep.take(self.entry(at.history, seat, at))

    def entry(self, history: Ints, seat: int, at: _Deals) -> Ints:
        return (history * (self.ranks + 1) + at.gave) * self.ranks + at.cards[seat]

    def act(self, seat: int, at: _Deals, keeps: Bools) -> _Deals:
        dealer, (own, other) = seat == self.rules.seats - 1, at.cards[seat : seat + 2]
        blocked = (other == self.king) & (self.rules.refuse_drawn_king or not dealer)
        swaps = ~keeps & ~blocked
        change = swaps * (other - own)
        word = np.where(keeps, KEEP, np.where(blocked, STOPPED, TRADE))
        return _Deals(
            (*at.cards[:seat], own + change, other - change, *at.cards[seat + 2 :]),
            at.history if dealer else self.follows.take(at.history * len(WORDS) + word),
            at.whole_history * len(WORDS) + word,
            np.where(swaps, other, self.ranks),
        )

    def lowest(self, at: _Deals, luck: Floats, first: int = 0) -> Ints:
        """The seats that end lowest, if all from `first` play on. `luck` is [seat, deal]."""
        for seat in range(first, self.rules.seats):
            at = self.act(seat, at, luck[seat] < self.often(seat, at))
        cards = np.array(at.cards[:-1])
        return np.asarray(2 ** np.arange(len(cards)) @ (cards == cards.min(axis=0)))

    def endings(self, count: int) -> Ints:
        return self.lowest(self.deal(count), self.rng.random((self.rules.seats, count)))


def ending_chances(rules: TradeRules, keep: Floats, deals: int) -> Floats:
    """[lowest seats]."""
    lowest = _Hand(rules, keep, np.random.default_rng(0)).endings(deals)
    return np.bincount(lowest, minlength=2**rules.seats) / deals


def reply_gain(rules: TradeRules, keep: Floats, payoffs: Floats, deals: int) -> tuple[float, ...]:
    """The most that a seat which recalls everything gains in this hand, and a 95% interval.

    A reply that is scored on the deals that it was fitted to does too well, and one scored on
    others does too badly, so the two bound the truth. Payoffs are [lowest seats, seat].
    """
    bounds = np.array([_reply_bounds(*turn) for turn in _choices(rules, keep, payoffs, deals)])
    unfitted, fitted, low, high = bounds.max(axis=0).clip(0).tolist()
    return (unfitted + fitted) / 2, low, high


def _choices(
    rules: TradeRules, keep: Floats, payoffs: Floats, deals: int
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """By seat, [deal]: all that it knows, how often it keeps, and what keeping gains."""
    hand = _Hand(rules, keep, np.random.default_rng(1))
    at, luck = hand.deal(deals), hand.rng.random((rules.seats, deals))
    played = hand.lowest(at, luck)
    for seat in range(rules.seats):
        often = hand.often(seat, at)
        keeps = luck[seat] < often
        otherwise = hand.lowest(hand.act(seat, at, ~keeps), luck, seat + 1)
        edge = (payoffs[played, seat] - payoffs[otherwise, seat]) * np.where(keeps, 1, -1)
        known = hand.entry(at.whole_history, seat, at)
        yield np.unique(known, return_inverse=True)[1], often, edge
        at = hand.act(seat, at, keeps)


def _reply_bounds(known: Ints, often: Floats, edge: Floats) -> tuple[float, ...]:
    """The gains of an unfitted and a fitted reply, and the outer ends of their 95% intervals."""
    half = np.arange(len(known)) % 2
    by_half = np.bincount(2 * known + half, edge, 2 * known.max() + 2).reshape(-1, 2)
    unfitted, fitted = (
        (np.where(evidence == 0, often, evidence > 0) - often) * edge
        for evidence in (by_half[known, 1 - half], by_half.sum(axis=1)[known])
    )
    low, high = unfitted.mean(), fitted.mean()
    return low, high, low - margin_of_mean(unfitted), high + margin_of_mean(fitted)


def share_of_wins(
    rules: TradeRules, keep: Mapping[int, Floats], score: Sequence[int], games: int
) -> Floats:
    """[seat]: in whole games from `score`. `keep` is the play for each number of players left."""
    rng, lives = np.random.default_rng(2), np.tile(score, (games, 1))
    players, left = np.tile(np.arange(len(score)), (games, 1)), np.full(games, len(score))
    for seats in range(len(score), 1, -1):
        table = rules.replace(seats=seats)
        hand = _Hand(table, keep[seats], rng)
        losses = np.array([lost_lives(table, last) for last in (False, True)])
        while len(going := np.flatnonzero(left == seats)):
            lowest, had = hand.endings(len(going)), lives[going, :seats]
            last = had.max(axis=1) == 1
            has = had - losses[last.astype(int), lowest]
            seating = _seatings(seats)[(has > 0) @ 2 ** np.arange(seats)]
            lives[going, :seats] = np.take_along_axis(has, seating, axis=1)
            players[going, :seats] = np.take_along_axis(players[going], seating, axis=1)
            left[going] = np.count_nonzero(has, axis=1)
    return np.bincount(players[:, 0], minlength=len(score)) / games


@lru_cache
def _seatings(seats: int) -> Ints:
    """[seats still in, next seat]: the seat in the last hand, with those who are out at the end."""
    orders = (next_seating([mask >> seat & 1 for seat in range(seats)]) for mask in range(2**seats))
    return np.array([order + sorted(set(range(seats)) - set(order)) for order in orders])
