"""From one player's view of a table to the sight that the strategy reads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from games.arrays import Ints
from games.cards import Cards
from games.rounds import RoundsRules
from games.rounds.ranking import holding, strength
from games.rounds.table import this_deal
from games.table import Event, Kind, View
from solver.rounds.deals import WAYS, Array, grade
from solver.rounds.sight import NO_CLUE, Sight, shown_clues, stance, tells


class Knowledge(NamedTuple):
    """What a player knows at its turn. Other players go by seat."""

    cards: Cards
    before: tuple[int, ...]
    pots: Sequence[float]
    legs: Sequence[int]  # empty in a game without them
    shown: Mapping[int, Cards]  # as last seen
    tells: Array | None = None


def read_view(rules: RoundsRules, view: View) -> Knowledge:
    events = this_deal(view.log)

    def seat(event: Event) -> int:
        return (event.player - view.player + view.seat) % rules.seats

    shown = {seat(event): event.cards for event in events if event.kind == Kind.SHOWS}
    known = Knowledge(view.cards, view.before, view.details, view.score, shown)
    if not view.round:
        return known
    acts = [place for place, event in enumerate(events) if event.kind == Kind.ACTS]
    last_round = acts[(view.round - 1) * rules.seats : view.round * rules.seats]
    declared = np.array([events[place].action for place in last_round])
    paid = {seat(e) for e in events[last_round[-1] :] if e.kind == Kind.PAID and e.amount > 0}
    return known._replace(tells=tells(declared, np.isin(range(rules.seats), list(paid))))


def strengths_of(rules: RoundsRules, hands: Sequence[Cards]) -> Ints:
    """[way, hand]"""
    holdings = np.array([holding(rules.deck, cards) for cards in hands])
    return np.array([strength(holdings, way) for way in WAYS])


def round_of(rules: RoundsRules, cards: Cards) -> int:
    return [each.cards for each in rules.schedule].index(len(cards))


def sight_of(rules: RoundsRules, edges: Ints, known: Knowledge) -> Sight:
    """A sight of one table."""
    round_, seat = round_of(rules, known.cards), len(known.before)
    strengths = strengths_of(rules, [known.cards, *known.shown.values()])
    told = np.full(rules.seats, NO_CLUE if known.tells is None else known.tells, np.uint8)
    clues = np.tile(told, (len(WAYS), 1))
    for (other, cards), shown in zip(known.shown.items(), strengths.T[1:], strict=True):
        then = round_of(rules, cards)
        clues[:, other] = shown_clues(then, grade(edges[then], shown))
    before = np.array(known.before, np.int8)[:, None]
    pots = np.array(known.pots)[:, None]
    legs = np.array(known.legs or [0] * rules.seats, np.int8)[:, None]
    stances = np.array([stance(rules, round_, before[:s], pots, legs) for s in range(seat + 1)])
    grades = grade(edges[round_], strengths[:, :1])
    return Sight(round_, seat, before, stances, pots, legs, grades, clues[..., None], told[[seat]])
