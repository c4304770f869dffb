"""A strategy as the spots of a solution, with hands in poker's words."""

from functools import cache

import numpy as np

from games.arrays import Floats, Ints
from games.rounds import RoundsRules
from games.rounds.ranking import Way
from games.rounds.words import hand_names, name_places
from solver.rounds.deals import WAYS, Array, pot_ways
from solver.rounds.estimates import Feature, combine
from solver.rounds.play import NOBODY, first_deal
from solver.rounds.sampling import watch_round
from solver.rounds.sight import Sight
from solver.rounds.strategy import Strategy
from solver.solution import Spot

LEAST_REACH = 0.025  # of the spots that are listed


@cache
def hand_list(rules: RoundsRules) -> tuple[str, ...]:
    """Every low hand and then every high hand, each from weakest to strongest."""
    return tuple(
        name if name.endswith(way) or way == "high" else f"{name} for low"
        for way in _ways(rules)
        for name in hand_names(way)
    )


def hand_places(rules: RoundsRules, strengths: Array, way: Way) -> Ints:
    """Places in `hand_list`."""
    earlier = _ways(rules)[: _ways(rules).index(way)]
    return name_places(strengths, way) + sum(len(hand_names(other)) for other in earlier)


def round_name(rules: RoundsRules, round_: int) -> str:
    cards, ways, _ = rules.schedule[round_]
    return f"{cards} cards" + (f" {ways[0]}" if len(ways) == 1 else "")


def make_spot(rules: RoundsRules, sight: Sight, hands: Ints, figures: Floats, reach: float) -> Spot:
    """The spot of the sight's first table, with each hand's figures averaged over its entries.

    `figures` is [chance or value, action, entry], and `hands` is each entry's hand.
    """
    size = len(hand_list(rules))
    counts = np.bincount(hands, minlength=size)
    sums = np.array([[np.bincount(hands, row, size) for row in rows] for rows in figures])
    chances, values = sums / np.where(counts > 0, counts, np.nan)
    taken = [name for name, pot in zip(rules.actions[1:], sight.pots, strict=True) if not pot[0]]
    situation = [f"round {sight.round + 1}", round_name(rules, sight.round)]
    extra: dict[str, Floats] = {}
    for action, name in enumerate(rules.actions[1:] if rules.pots > 1 else (), start=1):
        extra |= {f"go_{name}": chances[action], f"value_{name}": values[action]}
    return Spot(
        go_in=1 - chances[0],
        value_in=np.fmax.reduce(values[1:]),
        value_out=values[0],
        seat=sight.seat,
        before=tuple(rules.actions[action] for action in sight.before[:, 0]),
        situation=", ".join(situation + [f"{name} taken" for name in taken]),
        reach=reach,
        extra=extra,
    )


def chances_and_values(strategy: Strategy, sight: Sight) -> Floats:
    return np.array([strategy.chances(strategy.cell(sight)), strategy.values(sight)])


def survey_spots(
    strategy: Strategy, pot: float, score: tuple[int, ...], count: int
) -> tuple[Spot, ...]:
    """The next deal's common spots, averaged over all that earlier rounds may have shown."""
    rules, spots = strategy.rules, []
    deals = strategy.shuffle(count, np.random.default_rng(0))
    tables = first_deal(rules, pot, score, np.full(count, NOBODY))
    for round_ in range(len(rules.rounds)):
        tables, turns = watch_round(rules, deals, round_, tables.at(tables.live), strategy.act)
        for sight, _, numbers in turns:
            strengths = deals.strengths[round_, :, sight.seat][:, numbers]
            for members in _common_groups(rules, sight, LEAST_REACH * count):
                spot = _average(strategy, sight.at(members), strengths[:, members], count)
                spots.append(spot)
    return tuple(spots)


def _common_groups(rules: RoundsRules, sight: Sight, least: float) -> list[Ints]:
    """Tables that have the same pots taken and the same declarations so far."""
    taken = (Feature(pot == 0, 2) for pot in sight.pots)
    spots = combine(*taken, *(Feature(action, len(rules.actions)) for action in sight.before))
    common = np.flatnonzero(np.bincount(spots.values) >= least)
    return [np.flatnonzero(spots.values == spot) for spot in common]


def _average(strategy: Strategy, sight: Sight, strengths: Array, deals: int) -> Spot:
    """Each hand goes by its name for the open pot that it has the better grade for."""
    rules = strategy.rules
    ways = [way for way, p in zip(pot_ways(rules, sight.round), sight.pots, strict=True) if p[0]]
    names = [hand_places(rules, strengths[way], WAYS[way]) for way in ways]
    hands = np.choose(sight.grades[ways].argmax(axis=0), names)
    figures = chances_and_values(strategy, sight)
    return make_spot(rules, sight, hands, figures, strengths.shape[1] / deals)


def _ways(rules: RoundsRules) -> list[Way]:
    return [way for way in WAYS[::-1] if any(way in each.ways for each in rules.schedule)]
