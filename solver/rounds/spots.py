"""A strategy as the spots of a solution, with hands in poker's words."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.ranking import Way
from games.rounds import RoundsRules
from games.rounds.words import hand_names, round_name
from solver.results.solution import Spot
from solver.rounds.turns import Turns

MOST_SPOTS = 96
LEAST_REACH = 0.005


class SpotKey(NamedTuple):
    """What tells one listed spot from another."""

    round: int
    taken: tuple[bool, ...]  # by pot
    seat: int | None  # None where all seats play alike
    before: tuple[int, ...]


@cache
def hand_list(rules: RoundsRules) -> tuple[str, ...]:
    """Every low hand and then every high hand, each from weakest to strongest."""
    return tuple(
        name if name.endswith(way) or way == "high" else f"{name} for low"
        for way in _ways(rules)
        for name in hand_names(way)
        if rules.wild or not name.startswith("five ")
    )


def hand_places(rules: RoundsRules, turns: Turns) -> Ints:
    """Places in `hand_list`. A hand goes by its name for the open pot that it stands best for."""
    ways = rules.schedule[turns.round].ways
    starts = [len(hand_names("low")) * _ways(rules).index(way) for way in ways]
    pots = np.where(turns.pots > 0, turns.grades, -1).argmax(axis=1)
    return np.asarray((turns.hands + starts)[np.arange(len(pots)), pots])


def situation(rules: RoundsRules, round_: int, pots: Iterable[float]) -> str:
    """Such as "round 2, 5 cards, low taken"."""
    taken = [f"{name} taken" for name, pot in zip(rules.actions[1:], pots, strict=True) if not pot]
    return ", ".join([f"round {round_ + 1}", round_name(rules, round_), *taken])


def common_spots(
    rules: RoundsRules, played: Iterable[Turns], deals: int, alike: bool
) -> tuple[Spot, ...]:
    """Each is averaged over all that earlier rounds may have shown. Seats may play `alike`."""
    tallies: dict[SpotKey, Floats] = {}
    for turns in played:
        public = np.hstack([turns.pots == 0, turns.before])
        codes = public @ len(rules.actions) ** np.arange(public.shape[1])
        _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
        for first, sums in zip(firsts, tally(rules, turns, groups), strict=True):
            taken, before = (turns.pots[first] == 0).tolist(), turns.before[first].tolist()
            place = SpotKey(turns.round, tuple(taken), None if alike else turns.seat, tuple(before))
            tallies[place] = tallies.get(place, 0) + sums
    reach = {p: sums[0].sum() / (deals * rules.seats**alike) for p, sums in tallies.items()}
    common = [place for place in reach if reach[place] >= LEAST_REACH]
    common = sorted(common, key=lambda place: -reach[place])[:MOST_SPOTS]
    return tuple(make_spot(rules, p, tallies[p], float(reach[p])) for p in sorted(common))


def tally(rules: RoundsRules, turns: Turns, groups: Ints) -> Floats:
    """[group, figure, hand] -> sum. The figures are one, going in, and each action's value."""
    count, size = groups.max() + 1, len(hand_list(rules))
    cells = groups * size + hand_places(rules, turns)
    figures = [np.ones(len(cells)), 1 - turns.chances[:, 0], *turns.values.T]
    sums = np.array([np.bincount(cells, figure, count * size) for figure in figures], float)
    return sums.reshape(-1, count, size).swapaxes(0, 1)


def make_spot(rules: RoundsRules, place: SpotKey, sums: Floats, reach: float) -> Spot:
    """From a group's `tally`. The play shown is the best by the values shown."""
    means = sums[1:] / np.where(sums[0] > 0, sums[0], np.nan)
    values, best = means[1:], np.nan_to_num(means[1:], nan=-np.inf).argmax(axis=0)
    plays = np.where(sums[0] > 0, np.eye(len(values))[:, best], np.nan)
    return Spot(
        plays,
        values,
        rules.actions,
        seat=place.seat,
        before=tuple(rules.actions[action] for action in place.before),
        situation=situation(rules, place.round, np.logical_not(place.taken)),
        reach=reach,
        extra={"bot_go_in": means[0]},
    )


def _ways(rules: RoundsRules) -> list[Way]:
    ways: tuple[Way, ...] = ("low", "high")
    return [way for way in ways if any(way in each.ways for each in rules.schedule)]
