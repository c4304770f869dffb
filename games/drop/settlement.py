"""Who pays whom after a drop. Leading axes are tables, so one call settles one or millions.

Callers put seats last. Inside, seats come first, because NumPy is slow along a short last axis.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.drop.ranking import rankings
from games.drop.rules import DropRules

_Levels = NDArray[np.int16]
_CRUMB = 1e-12  # of a pot: what sums of dollars can be off by


class Settlement(NamedTuple):
    cash: Floats  # [..., seat]: taken from the pot, less any match
    pot: Floats  # [...]: left for the next hand, before any new antes
    legs: Ints  # [..., seat]
    over: Bools  # [...]
    anted: Bools  # [...]: whether everyone antes before the next hand; never once it is over


def dummy_plays(rules: DropRules, went_in: Bools) -> Bools:
    return _dummy_plays(rules, went_in.sum(axis=-1))


def match(rules: DropRules, owed: Floats) -> Floats:
    """What is really paid of the amount owed."""
    return owed if rules.cap is None else np.minimum(owed, rules.cap)


def prize(rules: DropRules, pot: Floats) -> Floats:
    """The part of the pot that one hand is played for."""
    if not rules.cap_winnings or rules.cap is None:
        return pot
    return np.where(pot > rules.cap * (1 + _CRUMB), rules.cap, pot)


def settle(
    rules: DropRules, pot: Floats, went_in: Bools, cards: Ints, dummy: Ints, legs: Ints
) -> Settlement:
    """Settle a hand. `cards` is [..., seat, card]; `dummy` counts only where it plays."""
    tables = np.broadcast_shapes(
        np.shape(pot), went_in.shape[:-1], cards.shape[:-2], dummy.shape[:-1]
    )
    tables = np.broadcast_shapes(tables, legs.shape[:-1]) if rules.legs else tables
    went_in = _seats_first(went_in, tables, np.bool_)
    levels = [_seats_first(ranking.of(cards), tables, np.int16) for ranking in rankings(rules)]
    count = _count(went_in)

    shares, multiples = _showdown(rules, went_in, levels, dummy, _dummy_plays(rules, count))
    paid = match(rules, multiples * pot)
    if rules.weenie:
        paid += _weenies(rules, levels[0], count == 0) * match(rules, pot)
    played_for, matched = prize(rules, pot), paid.sum(axis=0)
    kept = pot - played_for + matched
    if rules.legs:
        won = _seats_first(legs, tables, np.int64) + (shares > 0)
        legs, finished = _seats_last(won), won >= rules.legs
        if rules.legs_hold_pot:
            # The last leg takes this hand's matches too.
            shares, played_for, kept = _evenly(finished), pot + matched, 0
    # Rounding keeps three thirds of a pot from leaving a crumb to play for.
    left = np.asarray(played_for * np.round(1 - shares.sum(axis=0), 14) + kept)
    over = np.asarray(finished.any(axis=0) if rules.legs else left == 0)
    reante = count == 0 if rules.reante == "nobody-in" else rules.reante
    anted = np.asarray(~over & (reante | (left == 0)))
    return Settlement(_seats_last(shares * played_for - paid), left, legs, over, anted)


def _showdown(
    rules: DropRules, went_in: Bools, levels: list[_Levels], dummy: Ints, dummy_plays: Bools
) -> tuple[Floats, Ints | Bools]:
    """Each seat's share of the pot, and how many pots it owes."""
    ways = rankings(rules)
    shares, lost = np.zeros(went_in.shape), went_in
    below_player = below_dummy = np.zeros_like(went_in)
    for ranking, held in zip(ways, levels, strict=True):
        # Here levels count from one, and zero is a hand that does not play.
        level = (held + 1) * went_in
        table = (ranking.of(dummy) + 1).astype(np.int16) * dummy_plays
        best = level.max(axis=0)
        tops, beats, ties = went_in & (level == best), best > table, best == table
        takes = beats | (ties & (rules.dummy_tie == "split"))
        shares += tops * (takes / (len(ways) * np.maximum(_count(tops) + ties, 1)))
        lost = lost & ~(tops & (beats | (ties & (rules.dummy_tie != "lose"))))
        if rules.both_multiple > 1:
            below_player, below_dummy = below_player | (level < best), below_dummy | (level < table)
    if rules.losers == "worst":
        lost = _worst(levels[0], lost)
    owed: Ints | Bools = lost
    if rules.pair_multiple * rules.aces_multiple > 1:  # only in a high showdown
        owed = owed * ways[0].multiples[np.maximum(best, table) - 1]
    if rules.both_multiple > 1:
        owed = owed * np.where(below_player & below_dummy, rules.both_multiple, 1)
    return shares, owed


def _dummy_plays(rules: DropRules, count: NDArray[np.integer]) -> Bools:
    """`count` is how many went in."""
    if rules.dummy == "none":
        return np.zeros(np.shape(count), np.bool_)
    return np.asarray(count == 1 if rules.dummy == "lone" else count > 0)


def _worst(level: _Levels, among: Bools) -> Bools:
    """The lowest of some hands; the lowest as high hands, in high-low."""
    depth = (np.iinfo(np.int16).max - level) * among
    return np.asarray(among & (depth == depth.max(axis=0)))


def _weenies(rules: DropRules, level: _Levels, nobody_in: Bools) -> Floats | Bools:
    """Each seat's part of a match for holding the best hand with nobody in; high, in high-low."""
    best: Bools = (level == level.max(axis=0)) & nobody_in
    return _evenly(best) if rules.weenie_tie == "split" else best


def _evenly(among: Bools) -> Floats:
    return np.asarray(among / np.maximum(_count(among), 1))


def _count(seats: Bools) -> NDArray[np.int8]:
    return np.asarray(seats.view(np.int8).sum(axis=0, dtype=np.int8))


def _seats_first(by_seat: NDArray[Any], tables: tuple[int, ...], dtype: type) -> NDArray[Any]:
    shape = (*tables, by_seat.shape[-1])
    whole = by_seat if by_seat.shape == shape else np.broadcast_to(by_seat, shape)
    return whole.transpose(-1, *range(len(tables))).astype(dtype, order="C")


def _seats_last(by_seat: NDArray[Any]) -> NDArray[Any]:
    return by_seat.transpose(*range(1, by_seat.ndim), 0)
