"""A team's play as an onlooker could come to know it."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from games.declaring import Decision, declaring
from games.drop.ranking import hands
from solver.collusion.agreed import Agreed
from solver.collusion.game import PotPlay, TeamGame, TeamSeating
from solver.collusion.signals import Signals

# What a habit goes by: the member's own hand, with no signals; or else the team's best hand, for
# the member who holds it and for one who holds a weaker.
Holding = Literal["own", "best", "weaker"]


class Habit(NamedTuple):
    spot: Decision | None  # None where it does not matter which member it is
    holding: Holding
    seen: Floats  # [hand]: the share of deals in which this comes up
    go_in: Floats  # [hand]
    honest: Floats  # [hand]: the equilibrium's play there


class TeamPlan(NamedTuple):
    pot: float
    seats: tuple[int, ...]  # the members', counted from the first to declare
    chance: float  # that the team picks this plan before the deal
    habits: list[Habit]


def plans_at(game: TeamGame, pot: float) -> list[TeamPlan]:
    place = game.later.grid.nearest(pot)
    solved, found = float(game.later.pots[place]), []
    for seating in game.seatings:
        play, seats = seating.plays[place], tuple(seating.members)
        if isinstance(seating.team, Signals):
            found.append(
                TeamPlan(solved, seats, 1.0, list(_signalled(seating, seating.team, play)))
            )
        else:
            found += [
                TeamPlan(solved, seats, chance, list(_agreed(seating, play, plan)))
                for chance, plan in play.mix
            ]
    return found


def members_in(game: TeamGame, honest: bool) -> Floats:
    found = []
    for seating in game.seatings:
        play = seating.plays[game.later.grid.nearest(game.pot)]
        if honest:
            play = PotPlay(play.honest, play.honest, [(1.0, play.honest)])
        team = Agreed(seating.tally) if honest else seating.team
        by_line = _line_chances(seating, play.others, team.polynomials(play.mix))
        found.append(np.bincount(seating.sides.went_in[:, seating.members].sum(axis=1), by_line))
    return np.asarray(np.mean(found, axis=0).clip(0, 1))


def _agreed(seating: TeamSeating, play: PotPlay, plan: Any) -> Iterator[Habit]:
    rules = seating.sides.rules
    by_line = _line_chances(seating, play.others, seating.team.polynomials([(1.0, plan)]))
    for number, spot in enumerate(declaring(rules).spots):
        if spot.seat in seating.members:
            seen = hands(rules).chances * _reach(seating, by_line, spot.before)
            yield Habit(spot, "own", np.asarray(seen), plan[number], play.honest[number])


def _signalled(seating: TeamSeating, team: Signals, play: PotPlay) -> Iterator[Habit]:
    rules, held = seating.sides.rules, team.deals.hands
    dealt = np.bincount(team.deals.signal, team.weights @ team.tally.weights).clip(0)
    best, count = held.max(axis=0), len(hands(rules))

    def habit(spot: Any, holding: Holding, there: Floats, going_in: Floats, share: float) -> Habit:
        seen, entered = (np.bincount(best, dealt * each, count) for each in (there, going_in))
        honest = play.honest[declaring(rules).number(*spot) if spot else 0]
        return Habit(spot, holding, np.asarray(seen * share), entered / seen.clip(1e-300), honest)

    there, going_in = np.zeros((2, len(team.choices), held.shape[1]))
    several = np.zeros((2, held.shape[1]))
    for chance, plan in play.mix:
        reached: Bools = team.reaches(plan.goes_in)
        there += chance * reached
        going_in += chance * (reached & plan.goes_in)
        several += chance * ((reached & plan.goes_in).sum(axis=0) > [[0], [1]])
    if rules.together:
        yield habit(None, "best", there[0], several[0], 1)
        yield habit(None, "weaker", there[0], several[1], 1)
        return
    by_line = _line_chances(seating, play.others, team.polynomials(play.mix))
    for before, reaching, entering in zip(team.choices, there, going_in, strict=True):
        spot = Decision(len(before) % rules.seats, before)
        leads = held[seating.members.index(spot.seat)] == best
        share = _reach(seating, by_line, before) / max(float(dealt @ reaching), 1e-300)
        yield habit(spot, "best", reaching * leads, entering * leads, share)
        yield habit(spot, "weaker", reaching * ~leads, entering * ~leads, share)


def _line_chances(seating: TeamSeating, others: Floats, polynomials: Floats) -> Floats:
    return np.asarray(seating.chances(others, polynomials).sum(axis=(1, 2, 3, 4)))


def _reach(seating: TeamSeating, by_line: Floats, before: tuple[int, ...]) -> float:
    return max(float(by_line @ [said[: len(before)] == before for said in seating.sides.said]), 0)
