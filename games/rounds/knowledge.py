"""What a player knows at its turn, and the ways that the earlier rounds may have gone."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Ints
from games.cards import Cards
from games.ranking import holding
from games.rounds.rules import RoundsRules
from games.rounds.settlement import settle
from games.rounds.table import seat_in, this_deal
from games.rounds.words import round_of
from games.table import OUT, Kind, View


class Knowledge(NamedTuple):
    """Other players go by seat. What is None was not told."""

    cards: Cards  # in the order dealt
    seat: int
    before: tuple[int, ...]
    pots: Sequence[float]
    legs: Sequence[int]  # empty in a game without them
    shown: Mapping[int, Cards]  # at the last showdown with the player; those seen sooner first
    earlier: Ints | None = None  # [round, seat] -> declaration
    paid: Bools | None = None  # [round, seat]: who won money


class Outcome(NamedTuple):
    """One way that an earlier round may have ended."""

    legs: tuple[int, ...]  # won in it, by seat
    still_open: tuple[bool, ...]  # by pot
    fits: Bools  # which declarations lead to it; all seats' actions are the digits of a place


History = tuple[Outcome, ...]  # by round


def read_view(rules: RoundsRules, view: View) -> Knowledge:
    declared, paid = np.zeros((2, view.round + 1, rules.seats), int)
    shown: dict[int, Cards] = {}
    acts = 0
    for event in this_deal(view.log):
        seat, settled = seat_in(view, event.player, rules.seats), acts // rules.seats - 1
        if event.kind == Kind.ACTS:
            declared[settled + 1, seat], acts = event.action, acts + 1
        elif event.kind == Kind.SHOWS and seat != view.seat:
            shown[seat] = tuple(dict.fromkeys(shown.get(seat, ()) + event.cards))
        elif event.kind == Kind.PAID:
            paid[settled, seat] |= event.amount > 0
    now = view.cards, view.seat, view.before, view.details, view.score
    return Knowledge(*now, shown, declared[:-1], paid[:-1] > 0)


def histories(rules: RoundsRules, known: Knowledge, in_order: bool = False) -> list[History]:
    """All that fit the cards and declarations, whatever pots and legs they lead to.

    Rivals' cards may be taken to be `in_order` as they were dealt.
    """

    @cache
    def outcomes(round_: int, open_pots: tuple[bool, ...]) -> list[Outcome]:
        return _outcomes(rules, known, round_, open_pots, in_order)

    found: list[History] = [()]
    for round_ in range(round_of(rules, known.cards)):
        found = [(*h, end) for h in found for end in outcomes(round_, pots_left(rules, h))]
    return found


def pots_left(rules: RoundsRules, history: History) -> tuple[bool, ...]:
    return history[-1].still_open if history else (True,) * rules.pots


def legs_won(rules: RoundsRules, history: History) -> Ints:
    return sum((np.array(outcome.legs) for outcome in history), np.zeros(rules.seats, int))


def leads_to(rules: RoundsRules, history: History, known: Knowledge) -> bool:
    """Whether it leaves the pots that are open now, and gives nobody more legs than they have."""
    same_pots = pots_left(rules, history) == tuple(pot > 0 for pot in known.pots)
    return same_pots and bool((legs_won(rules, history) <= (known.legs or 0)).all())


def _outcomes(
    rules: RoundsRules, known: Knowledge, round_: int, open_pots: tuple[bool, ...], in_order: bool
) -> list[Outcome]:
    """Ask the settlement about every set of declarations that fits, and every winner."""
    declared = np.array(list(product(range(len(rules.actions)), repeat=rules.seats)))
    fits = np.array([True, *open_pots])[declared].all(axis=1)
    if known.earlier is not None:
        fits &= (declared == known.earlier[round_]).all(axis=1)
    met = (declared == declared[:, [known.seat]]) & (declared != OUT)
    for seat in set(range(rules.seats)) - {known.seat}:
        last = round_of(rules, known.shown[seat]) if seat in known.shown else -1
        if last <= round_:
            fits &= met[:, seat] == (last == round_)
    pots = np.outer(open_pots, np.ones(len(declared)))
    found: dict[tuple[int, ...], Bools] = {}
    for strengths in _strengths(rules, known, round_, in_order):
        by_pot = np.broadcast_to(strengths[:, None], (rules.pots, *declared.T.shape))
        result = settle(rules, pots, declared.T, by_pot, 0 * declared.T)
        ends = np.vstack([result.legs, result.pots > 0]).T
        for end in map(tuple, np.unique(ends[fits & result.pots.any(axis=0)], axis=0).tolist()):
            found[end] = fits & (ends == end).all(axis=1) | found.get(end, False)
    seats = rules.seats
    return [Outcome(end[:seats], tuple(map(bool, end[seats:])), found[end]) for end in found]


def _strengths(rules: RoundsRules, known: Knowledge, round_: int, in_order: bool) -> Iterator[Ints]:
    """By seat. The unseen hands all lose, or tie with one that was seen, or one of them wins."""
    cards, (way, *_), _ = rules.schedule[round_]
    seen = np.zeros(rules.seats, np.int64)
    for seat, hand in {**known.shown, known.seat: known.cards}.items():
        if len(hand) == cards or (len(hand) > cards and (in_order or seat == known.seat)):
            held = np.array(holding(rules.deck, hand[:cards]))
            seen[seat] = 2 + rules.ranker(round_, way).strength(held)
    for unseen in (1, *seen[seen > 0]):
        yield np.where(seen, seen, unseen)
    for winner in np.flatnonzero(seen == 0) if rules.legs else ():
        yield np.where(np.arange(rules.seats) == winner, seen.max() + 1, np.maximum(seen, 1))
