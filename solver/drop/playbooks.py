"""Good play at whatever pot and score a game reaches."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from games.drop import DropRules
from games.table import IN, View
from solver.algorithms.pot_grid import rung_near
from solver.drop.answer import answer
from solver.drop.continuation import Continuation
from solver.drop.effort import quick_effort
from solver.drop.equilibrium import solved
from solver.drop.measure import Measured
from solver.drop.passes import premium
from solver.drop.position import Position, check_solvable, position_at
from solver.drop.profiles import Profile
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.drop.states import Seating, StateSpace, pots_play_alike
from solver.drop.symmetric import symmetric_game
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

POT_STEP = 1.15  # pots that are nearer to each other than this are played alike
LARGEST = 200  # caps; play has stopped changing by then


class DropPlaybook(Playbook):
    """Other states are played as the solution's values assume: by the profile for later hands."""

    rules: DropRules

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution, self._near)
        self._by_state: dict[tuple[float, tuple[int, ...]], Solution] = {}

    def decision(self, view: View) -> tuple[Spot, int]:
        spot, hand = super().decision(view)
        unopposed = view.seat == self.rules.seats - 1 and IN not in view.before
        if view.round and not unopposed:
            spot = replace(spot.playing(spot.go_in * premium(self.rules)), situation="after a pass")
        return spot, hand

    def valued_at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        near = self.at(pot, score)
        asked = position_at(self.rules, near.pot, score)
        if asked.score == near.score or not (profile := asked.profile()):
            return near
        seating = asked.seating[0]
        found = planned(profile, seating, profile.nearest(seating, pot)[1])
        return answer(asked, found, sharpens=False)

    def _near(self, pot: float, score: tuple[int, ...]) -> Solution:
        rules, own = self.rules, self.solution
        asked = position_at(rules, pot, score)
        same_seats = asked.score == own.score or not rules.legs_hold_pot
        if same_seats and asked.like == position_at(rules, own.pot, own.score).like:
            return own
        check_solvable(rules)
        if profile := asked.profile():
            seating, place = profile.nearest(asked.seating[0], pot)
            near = float(profile.continuation.pots[place])
            score = asked.score if rules.legs_hold_pot else seating.legs * bool(rules.legs)
            if pots_play_alike(rules):
                return answer(asked, planned(profile, seating, place), sharpens=False)
            asked = Position(rules, near, score)
            return self._once(asked, lambda: planned(profile, seating, place))
        asked = position_at(rules, pot)
        if symmetric_game(rules):
            return answer(asked, solved(asked))
        asked = replace(asked, pot=_step_near(rules, pot))
        return self._once(asked, lambda: _solved_quickly(asked.space, asked.pot))

    def _once(self, asked: Position, find: Callable[[], Solved]) -> Solution:
        if (state := (asked.pot, asked.score)) not in self._by_state:
            self._by_state[state] = answer(asked, find(), sharpens=False)
        return self._by_state[state]


def playbook(solution: Solution) -> Playbook:
    return DropPlaybook(solution)


@lru_cache(maxsize=1024)
def planned(profile: Profile, seating: Seating, place: int) -> Solved:
    """The profile's own play in one of its states, with estimated values."""
    stage = StageGame(profile.continuation, [seating], profile.continuation.pots[[place]])
    counts = stage.counts(stage.by_role(profile.go_in(seating, stage.pots[0])[None]), profile.order)
    return next(Measured(stage, counts, profile).estimates())


def _step_near(rules: DropRules, pot: float) -> float:
    """A pot near this one, so that a long match solves only a few."""
    unit = rules.cap or rules.first_pot
    if round(pot / unit, 9) in range(1, 7):  # the pots that come up most
        return unit * round(pot / unit)
    return float(rung_near(np.clip(pot, unit / LARGEST, unit * LARGEST), unit, POT_STEP))


@lru_cache(maxsize=256)
def _solved_quickly(space: StateSpace, pot: float) -> Solved:
    stage = StageGame(Continuation(space), space.orbits[0], np.array([pot]))
    order = max(stage.order_for(2e6), min(stage.exact_order, 1))
    effort = replace(quick_effort(stage, order), goal=1e-6)
    return next(Measured(stage, Search(stage).run(effort), None).estimates())
