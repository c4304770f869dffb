"""Good play at whatever pot and score a game reaches."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from games.drop import DropRules
from games.drop.stakes import pots_play_alike
from games.table import IN, View
from solver.algorithms.pot_grid import rung_near
from solver.drop.counters.choice import threshold_counter
from solver.drop.equilibrium import solved
from solver.drop.measure import Measured, solved_quickly
from solver.drop.passes import premium
from solver.drop.position import Position, check_solvable, position_at
from solver.drop.profiles import Profile
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.drop.states import Seating
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

POT_STEP = 1.15  # pots that are nearer to each other than this are played alike
LARGEST = 200  # caps; play has stopped changing by then


class DropPlaybook(Playbook):
    """Other states are played as the solution's values assume: by the profile for later hands."""

    rules: DropRules

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution, self._near)

    def decision(self, view: View) -> tuple[Spot, int]:
        spot, hand = super().decision(view)
        unopposed = view.seat == self.rules.seats - 1 and IN not in view.before
        if view.round and not unopposed:
            spot = replace(spot.playing(spot.go_in * premium(self.rules)), situation="after a pass")
        return spot, hand

    def valued_at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        """Solved quickly for this very pot and score, unless the play that stands for it was."""
        near, asked = self.at(pot, score), position_at(self.rules, pot, score)
        if asked.like == position_at(self.rules, near.pot, near.score).like:
            return near
        return _quickly(asked)

    def _near(self, pot: float, score: tuple[int, ...]) -> Solution:
        rules, own = self.rules, self.solution
        asked = position_at(rules, pot, score)
        same_seats = asked.score == own.score or not rules.legs_hold_pot
        if same_seats and asked.like == position_at(rules, own.pot, own.score).like:
            return own
        check_solvable(rules)
        if profile := asked.profile():
            seating, place = profile.nearest(asked.seating[0], pot)
            if not pots_play_alike(rules):
                score = asked.score if rules.legs_hold_pot else seating.legs * bool(rules.legs)
                asked = Position(rules, float(profile.continuation.pots[place]), score)
            return (
                _quickly(asked)
                if profile.modelled or rules.exchange
                else _as_planned(asked, profile)
            )
        asked = position_at(rules, pot)
        if asked.space.even and threshold_counter(rules):
            return asked.solution(solved(asked))
        return _quickly(replace(asked, pot=_step_near(rules, pot)))


def playbook(solution: Solution) -> Playbook:
    return DropPlaybook(solution)


@lru_cache(maxsize=4096)
def _as_planned(position: Position, profile: Profile) -> Solution:
    return position.solution(_planned(profile, *profile.nearest(position.seating[0], position.pot)))


@lru_cache(maxsize=1024)
def _planned(profile: Profile, seating: Seating, place: int) -> Solved:
    """The profile's own play in one of its states, with estimated values."""
    stage = StageGame(profile.continuation, [seating], profile.continuation.pots[[place]])
    counts = stage.counts(stage.by_role(profile.plays[seating][[place]]), profile.order)
    return Measured(stage, counts, profile).estimates()[0]


@lru_cache(maxsize=1024)
def _quickly(position: Position) -> Solution:
    if position.rules.exchange:
        from solver.drop.exchange.solving import solve_later_hand

        return position.solution(solve_later_hand(position))
    return position.solution(solved_quickly(position.stage(), position.profile()))


def _step_near(rules: DropRules, pot: float) -> float:
    """A pot near this one, so that a long match solves only a few."""
    unit = rules.cap or rules.first_pot
    if round(pot / unit, 9) in range(1, 7):  # the pots that come up most
        return unit * round(pot / unit)
    return float(rung_near(np.clip(pot, unit / LARGEST, unit * LARGEST), unit, POT_STEP))
