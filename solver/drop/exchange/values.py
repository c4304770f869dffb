"""A play's values, for both decisions, with card removal counted to some order.

A play is a list with two strategies for each seat: its declarations [action, spot, group], and its
keeps [slot, situation, group]. Values come in the same way, as `Sums` for one holding that hand.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.table import IN
from solver.drop.count import SLIP, Slips
from solver.drop.counters.counter import Play, Sums
from solver.drop.exchange import removal
from solver.drop.exchange.choices import shortlist
from solver.drop.exchange.removal import Decks
from solver.drop.exchange.sweep import ExchangeCounter, Sweep, Worths, or_pat

_NUMBERS_AT_ONCE = 200_000
OUT_OF_RANGE = 1e-6  # the weight, in choosing a keep, of a spot where the hand does not go in


class Counted(NamedTuple):
    """For one seat, by the hand that it holds. Each is times the chance of getting there."""

    keeps: Floats  # [slot, choice, group]
    keep_reach: Floats  # [choice, group]
    unshown: Floats  # [row, group]
    reach: Floats  # [row, group]

    def plus(self, other: "Counted") -> "Counted":
        return Counted(*map(np.add, self, other))


def by_hand(worths: Worths, decks: Decks, taken: Ints) -> Counted:
    """`taken` is by slot."""
    by_slot = worths.by_grade[np.unique(taken, return_inverse=True)[1]]
    keeps = np.array([worth @ each.T for worth, each in zip(by_slot, decks.becomes, strict=True)])
    return Counted(keeps, *(by_deck @ decks.tilts for by_deck in worths[1:]))


def decks_for(counter: ExchangeCounter, order: int) -> Iterable[Decks]:
    if order > 1:
        return removal.signed_decks(counter.rules, counter.graded, order, decks_at_once(counter))
    return _kept_decks(counter, order)


def decks_at_once(counter: ExchangeCounter) -> int:
    return 1 + _NUMBERS_AT_ONCE // counter.size


@lru_cache(maxsize=4)
def _kept_decks(counter: ExchangeCounter, order: int) -> list[Decks]:
    if not order:
        return [removal.fresh_decks(counter.choices)]
    parts = counter.rules, counter.graded, counter.choices, decks_at_once(counter)
    return list(removal.first_order_decks(*parts))


def sweep_of(counter: ExchangeCounter, decks: Decks, play: Sequence[Floats]) -> Sweep:
    sweep = Sweep(counter, decks)
    for seat in range(counter.rules.seats):
        seat_in(sweep, seat, play)
    return sweep


def seat_in(sweep: Sweep, seat: int, play: Sequence[Floats]) -> None:
    go_in = _slips(sweep.counter).added_to(play[2 * seat][IN])
    keeps = (play[2 * seat + 1] + SLIP) * sweep.counter.choices.allowed[:, None]
    sweep.set(seat, go_in, keeps / keeps.sum(axis=0))


def counted(sweep: Sweep, seat: int, prices: list[Floats]) -> Counted:
    worths = sweep.worths(sweep.counter.vantages[seat], prices)
    return by_hand(worths, sweep.decks, sweep.counter.choices.taken)


def declaring_sums(
    counter: ExchangeCounter, parts: Ints, found: Counted, after_keeps: Floats
) -> Sums:
    """`after_keeps` is [choice, group], and `parts` gives each choice's part of the tree."""
    to_rows = np.eye(len(found.unshown))[:, counter.tree.row[parts]]
    values = found.unshown + to_rows @ after_keeps
    return Sums(values.reshape(2, -1, values.shape[1]), found.reach[len(values) // 2 :])


def seat_sums(
    counter: ExchangeCounter, seat: int, found: Counted, play: Sequence[Floats]
) -> list[Sums]:
    """For its declarations, with what follows a fold, and for its keeps."""
    tree, parts, keeps = counter.tree, counter.vantages[seat].parts, play[2 * seat + 1]
    after_keeps = np.einsum("kcg,kcg->cg", found.keeps, or_pat(keeps)[:, tree.situation[parts]])
    weights = counter.own[seat].plan(play[2 * seat][IN])[tree.row[parts]] + OUT_OF_RANGE
    to_situations = 1.0 * (np.arange(keeps.shape[1])[:, None] == tree.situation[parts])
    declaring = declaring_sums(counter, parts, found, after_keeps)
    return [
        Sums(counter.own[seat].completed(declaring.values, play[2 * seat][IN]), declaring.reach),
        Sums(to_situations @ (found.keeps * weights), to_situations @ (found.keep_reach * weights)),
    ]


def count(counter: ExchangeCounter, paid: Floats, play: Play, order: int) -> list[Sums]:
    prices, totals = counter.payoffs.prices(paid), dict[int, Counted]()
    for decks in decks_for(counter, order):
        sweep = sweep_of(counter, decks, play)
        for seat in range(counter.rules.seats):
            found = counted(sweep, seat, prices)
            totals[seat] = totals[seat].plus(found) if seat in totals else found
    return [
        sums for seat, found in totals.items() for sums in seat_sums(counter, seat, found, play)
    ]


def ending_chances(counter: ExchangeCounter, play: Play, order: int) -> Floats:
    each = (sweep_of(counter, decks, play).ending_chances() for decks in decks_for(counter, order))
    return np.asarray(sum(each))


@lru_cache(maxsize=8)
def _slips(counter: ExchangeCounter) -> Slips:
    listed = shortlist(counter.rules)
    return Slips(listed.averaging @ listed.dealt.chances.cumsum())
