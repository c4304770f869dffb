"""Who pays whom after a drop. Leading axes are tables, so one call settles one or millions.

Callers put seats last. Inside, seats come first, because NumPy is slow along a short last axis.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.drop.ranking import Ranking, rankings
from games.drop.rules import DropRules, Payments
from games.drop.settled import Settlement

_Levels = NDArray[np.int16]
_CRUMB = 1e-12  # of a pot: what sums of dollars can be off by


class _Contest(NamedTuple):
    """One way to win. Levels count from one here, and zero is a hand that does not compete."""

    level: _Levels
    dummy: _Levels
    best: _Levels
    shares: Floats  # of this way's prize
    safe: Bools  # won, or tied without losing
    dead: Bools
    unqualified: Bools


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
    rules: DropRules,
    pot: Floats,
    went_in: Bools,
    cards: Ints,
    dummy: Ints,
    legs: Ints,
    taken: Ints | None = None,
) -> Settlement:
    """Settle a hand. `cards` is [..., seat, card] and `dummy` [..., card], as `deal` lays them out.

    `taken` is how many cards each seat exchanged.
    """
    return settle_levels(rules, pot, went_in, *levels_of(rules, cards, dummy), legs, taken)


def levels_of(rules: DropRules, cards: Ints, dummy: Ints) -> tuple[list[Ints], list[Ints]]:
    """By way to win: the levels of the players' hands, and of the dummy's."""
    ways = rankings(rules)
    absent = np.zeros(dummy.shape[:-1], int)
    table = [way.of_dummy(dummy) if rules.dummy_size else absent for way in ways]
    return [way.of(cards) for way in ways], table


def settle_levels(
    rules: DropRules,
    pot: Floats,
    went_in: Bools,
    levels: Ints | Sequence[Ints],
    dummy: Ints | Sequence[Ints],
    legs: Ints,
    taken: Ints | None = None,
) -> Settlement:
    """The same from levels [way, ..., seat], and the dummy's [way, ...], which may not play."""
    by_seat = went_in, levels[0], legs if rules.legs else None, taken
    leading = (each.shape[:-1] for each in by_seat if each is not None)
    tables = np.broadcast_shapes(np.shape(pot), np.shape(dummy[0]), *leading)
    went_in = _seats_first(went_in, tables, np.bool_)
    held = [_seats_first(level, tables, np.int16) for level in levels]
    count = _count(went_in)
    ways = [
        _contest(rules, *way, went_in, count)
        for way in zip(rankings(rules), held, dummy, strict=True)
    ]
    lost = went_in & ~np.logical_or.reduce([way.safe for way in ways])
    matched = match(rules, _pots_owed(rules, ways, held[0], lost) * pot)
    weenies = np.zeros_like(went_in)
    if rules.weenie:  # the best hand is the high one, in high-low
        weenies = (held[0] == held[0].max(axis=0)) & (count == 0)
        fines = _evenly(weenies) if rules.weenie_tie == "split" else weenies
        matched += fines * _fine(rules, pot)

    shares = ways[0].shares if len(ways) == 1 else (ways[0].shares + ways[1].shares) / 2
    paid, with_fees = matched, pot
    if taken is not None and rules.card_fee:
        fees = rules.card_fee * _seats_first(taken, tables, np.float64)
        paid, with_fees = matched + fees, pot + fees.sum(axis=0)
    took, left = _share_out(rules, shares, with_fees, matched.sum(axis=0), count)
    over = np.asarray(left == 0)
    if rules.legs:
        won = _seats_first(legs, tables, np.int64) + (shares > 0)
        finished = won >= rules.legs
        legs, over = _seats_last(won), np.asarray(finished.any(axis=0))
        if rules.legs_hold_pot:  # the last leg takes this hand's matches too
            took, left = took + _evenly(finished) * left, np.asarray(left * ~over)
    reante = np.asarray(count == 0 if rules.reante == "nobody-in" else rules.reante)
    if rules.weenie and rules.weenie_pays == "antes":  # the weenie has paid them
        reante = reante & (count > 0)
    settled = Settlement(
        cash=_seats_last(took - paid),
        pot=left,
        legs=legs,
        over=over,
        anted=np.asarray(~over & (reante | (left == 0))),
        pot_before=np.broadcast_to(pot, tables),
        went_in=_seats_last(went_in),
        levels=np.moveaxis(np.array(held), 1, -1),
        winners=np.moveaxis(np.array([way.shares > 0 for way in ways]), 1, -1),
        dummy_on_top=np.array([(way.dummy > 0) & (way.dummy >= way.best) for way in ways]),
        lost=_seats_last(lost),
        unqualified=_seats_last(ways[0].unqualified),
        dead=_seats_last(ways[0].dead),
        weenies=_seats_last(weenies),
        took=_seats_last(took),
        matched=_seats_last(matched),
    )
    extra = rules.extra_payments(settled)
    return settled if extra is None else _with_payments(rules, settled, extra, reante)


def _contest(
    rules: DropRules, ranking: Ranking, held: _Levels, dummy: Ints, went_in: Bools, count: Ints
) -> _Contest:
    dead = unqualified = np.zeros_like(went_in)
    competing, table = went_in, (dummy + 1).astype(np.int16) * _dummy_plays(rules, count)
    if ranking.first_alive:
        dead = went_in & (held < ranking.first_alive)
        competing = went_in & ~dead
    if ranking.first_qualified:
        needed = ranking.first_qualified * ((count == 1) | (rules.qualifier_for == "all"))
        unqualified = competing & (held < needed)
    level = (held + 1) * competing
    best = level.max(axis=0)
    tops, beats, ties = competing & ~unqualified & (level == best), best > table, best == table
    takes = beats | (ties & (rules.dummy_tie == "split"))
    shares = tops * (takes / np.maximum(_count(tops) + ties, 1))
    safe = tops & (beats | (ties & (rules.dummy_tie != "lose")))
    return _Contest(level, table, best, shares, safe, dead, unqualified)


def _pots_owed(rules: DropRules, ways: list[_Contest], held: _Levels, lost: Bools) -> Ints | Bools:
    """What each seat owes, in pots, before any cap."""
    first = ways[0]  # the high way, in high-low
    owed: Ints | Bools = lost
    if rules.losers == "worst":  # a hand that could not have won is never let off
        owed = _worst(held, lost & ~first.dead) | lost & (first.dead | first.unqualified)
    if not rules.killed_match:
        owed = owed & ~first.dead
    if rules.pair_multiple * rules.aces_multiple > 1:  # only in a high showdown
        top = np.maximum((first.level * ~first.unqualified).max(axis=0), first.dummy)
        owed = owed * np.append(1, rankings(rules)[0].multiples)[top]
    if rules.both_multiple > 1:
        below_player = np.logical_or.reduce([way.level < way.best for way in ways])
        below_dummy = np.logical_or.reduce([way.level < way.dummy for way in ways])
        owed = owed * np.where(below_player & below_dummy, rules.both_multiple, 1)
    return owed


def _fine(rules: DropRules, pot: Floats) -> Floats | float:
    """What the weenie pays."""
    if rules.weenie_pays == "match":
        return match(rules, pot)
    return rules.first_pot if rules.weenie_pays == "antes" else rules.weenie_pays


def _share_out(
    rules: DropRules, shares: Floats, pot: Floats, matches: Floats, count: Ints
) -> tuple[Floats, Floats]:
    """What each seat takes, and what is left for the next hand."""
    played_for = 0 * pot if rules.legs_hold_pot else prize(rules, pot)
    kept = pot - played_for + matches
    if rules.losers_pay == "winner":
        played_for, kept = np.where(count > 1, matches, played_for), np.where(count > 1, pot, kept)
    # Rounding keeps three thirds of a pot from leaving a crumb to play for.
    return shares * played_for, np.asarray(played_for * np.round(1 - shares.sum(axis=0), 14) + kept)


def _with_payments(
    rules: DropRules, settled: Settlement, extra: Payments, reante: Bools
) -> Settlement:
    """Money that joins an empty pot keeps the game going."""
    left = settled.pot + np.broadcast_to(extra.to_pot, settled.cash.shape).sum(axis=-1)
    over = settled.over if rules.legs else np.asarray(left == 0)
    cash, anted = settled.cash - extra.to_pot - extra.to_house, ~over & (reante | (left == 0))
    return settled._replace(cash=cash, pot=np.asarray(left), over=over, anted=np.asarray(anted))


def _dummy_plays(rules: DropRules, count: NDArray[np.integer]) -> Bools:
    """`count` is how many went in."""
    if rules.dummy == "none":
        return np.zeros(np.shape(count), np.bool_)
    return np.asarray(count == 1 if rules.dummy == "lone" else count > 0)


def _worst(level: _Levels, among: Bools) -> Bools:
    depth = (np.iinfo(np.int16).max - level) * among
    return np.asarray(among & (depth == depth.max(axis=0)))


def _evenly(among: Bools) -> Floats:
    return np.asarray(among / np.maximum(_count(among), 1))


def _count(seats: Bools) -> Ints:
    return np.asarray(seats.view(np.int8).sum(axis=0, dtype=np.int8))


def _seats_first(by_seat: NDArray[Any], tables: tuple[int, ...], dtype: type) -> NDArray[Any]:
    shape = (*tables, by_seat.shape[-1])
    whole = by_seat if by_seat.shape == shape else np.broadcast_to(by_seat, shape)
    return whole.transpose(-1, *range(len(tables))).astype(dtype, order="C")


def _seats_last(by_seat: NDArray[Any]) -> NDArray[Any]:
    return by_seat.transpose(*range(1, by_seat.ndim), 0)
