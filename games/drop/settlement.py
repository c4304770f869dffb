"""Who pays whom after a drop. Leading axes are tables, so one call settles one or thousands."""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop.ranking import rankings
from games.drop.rules import DropRules


class Settlement(NamedTuple):
    cash: Floats  # [..., seat]: taken from the pot, less any match
    pot: Floats  # [...]: left for the next hand, before any new antes
    legs: Ints  # [..., seat]
    over: Bools  # [...]


def dummy_plays(rules: DropRules, went_in: Bools) -> Bools:
    count = went_in.sum(axis=-1)
    return np.asarray({"none": count < 0, "lone": count == 1, "always": count > 0}[rules.dummy])


def match(rules: DropRules, owed: Floats) -> Floats:
    """What is really paid of the amount owed."""
    return owed if rules.cap is None else np.minimum(owed, rules.cap)


def antes_again(rules: DropRules, pot: Floats) -> Bools:
    """Whether a game that goes on with this pot takes new antes."""
    return np.asarray(rules.reante | (pot == 0))


def settle(
    rules: DropRules, pot: Floats, went_in: Bools, cards: Ints, dummy: Ints, legs: Ints
) -> Settlement:
    """Settle a hand. `cards` is [..., seat, card]; `dummy` is read only where it plays."""
    shares, multiples = _showdown(rules, went_in, cards, dummy)
    stake = pot[..., None]
    paid = match(rules, multiples * stake)
    if rules.weenie:
        paid = paid + _weenies(rules, went_in, cards) * match(rules, stake)
    legs = legs + (shares > 0) if rules.legs else legs
    if rules.legs_hold_pot:
        # The last leg takes this hand's matches too.
        shares = _evenly(legs >= rules.legs)
        stake, matched = stake + paid.sum(axis=-1, keepdims=True), np.zeros_like(pot)
    else:
        matched = paid.sum(axis=-1)
    # Rounding keeps three thirds of a pot from leaving a crumb to play for.
    left = stake[..., 0] * np.round(1 - shares.sum(axis=-1), 14) + matched
    over = (legs >= rules.legs).any(axis=-1) if rules.legs else left == 0
    return Settlement(shares * stake - paid, np.asarray(left), legs, np.asarray(over))


def _showdown(rules: DropRules, went_in: Bools, cards: Ints, dummy: Ints) -> tuple[Floats, Ints]:
    """Each seat's share of the pot, and how many pots it owes."""
    ways = rankings(rules)
    plays = dummy_plays(rules, went_in)[..., None]
    shares = np.zeros(went_in.shape)
    safe = below_player = below_dummy = np.zeros_like(went_in)
    for ranking in ways:
        level = np.where(went_in, ranking.of(cards), -1)
        table = np.where(plays, ranking.of(dummy)[..., None], -1)
        best = level.max(axis=-1, keepdims=True)
        tops = went_in & (level == best)
        beats, ties = tops & (best > table), tops & (best == table)
        takes = beats | (ties & (rules.dummy_tie == "split"))
        shares += takes / np.maximum(tops.sum(axis=-1, keepdims=True) + (best == table), 1)
        safe = safe | beats | (ties & (rules.dummy_tie != "lose"))
        below_player, below_dummy = below_player | (level < best), below_dummy | (level < table)
        multiple = ranking.multiples[np.maximum(best, table)]
    multiple = multiple * np.where(below_player & below_dummy, rules.both_multiple, 1)
    return shares / len(ways), (went_in & ~safe) * multiple


def _weenies(rules: DropRules, went_in: Bools, cards: Ints) -> Floats:
    """Each seat's part of a match for holding the best hand with nobody in; high, in high-low."""
    level = rankings(rules)[0].of(cards)
    best = (level == level.max(axis=-1, keepdims=True)) & ~went_in.any(axis=-1, keepdims=True)
    return _evenly(best) if rules.weenie_tie == "split" else best.astype(np.float64)


def _evenly(among: Bools) -> Floats:
    return np.asarray(among / np.maximum(among.sum(axis=-1, keepdims=True), 1))
