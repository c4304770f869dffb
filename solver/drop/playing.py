"""Good play at whatever pot and score a game reaches."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from games.drop import DropRules
from games.table import IN, View
from solver.drop.alike import alike
from solver.drop.answer import answer
from solver.drop.course import Course, Seating, pots_play_alike
from solver.drop.effort import quick_effort
from solver.drop.future import Future
from solver.drop.measure import Measured
from solver.drop.passing import premium
from solver.drop.plan import Plan
from solver.drop.question import Question, ask, check_solvable
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.solving import solved
from solver.drop.stage import Stage
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

POT_STEP = 1.15  # pots that are nearer to each other than this are played alike
LARGEST = 200  # caps; play has stopped changing by then


class DropPlaybook(Playbook):
    """Other states are played as the solution's values assume: by the plan for later hands."""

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
        asked = ask(self.rules, near.pot, score)
        if asked.score == near.score or not (plan := asked.plan()):
            return near
        seating = asked.seating[0]
        found = planned(plan, seating, plan.nearest(seating, pot)[1])
        return answer(asked, found, sharpens=False)

    def _near(self, pot: float, score: tuple[int, ...]) -> Solution:
        rules, own = self.rules, self.solution
        asked = ask(rules, pot, score)
        same_seats = asked.score == own.score or not rules.legs_hold_pot
        if same_seats and asked.like == ask(rules, own.pot, own.score).like:
            return own
        check_solvable(rules)
        if plan := asked.plan():
            seating, place = plan.nearest(asked.seating[0], pot)
            near = float(plan.future.pots[place])
            score = asked.score if rules.legs_hold_pot else seating.legs * bool(rules.legs)
            if pots_play_alike(rules):
                return answer(asked, planned(plan, seating, place), sharpens=False)
            asked = Question(rules, near, score)
            return self._once(asked, lambda: planned(plan, seating, place))
        asked = ask(rules, pot)
        if alike(rules):
            return answer(asked, solved(asked))
        asked = replace(asked, pot=_step_near(rules, pot))
        return self._once(asked, lambda: _solved_quickly(asked.course, asked.pot))

    def _once(self, asked: Question, find: Callable[[], Solved]) -> Solution:
        if (state := (asked.pot, asked.score)) not in self._by_state:
            self._by_state[state] = answer(asked, find(), sharpens=False)
        return self._by_state[state]


def playbook(solution: Solution) -> Playbook:
    return DropPlaybook(solution)


@lru_cache(maxsize=1024)
def planned(plan: Plan, seating: Seating, place: int) -> Solved:
    """The plan's own play in one of its states, with estimated values."""
    stage = Stage(plan.future, [seating], plan.future.pots[[place]])
    counts = stage.counts(stage.by_team(plan.go_in(seating, stage.pots[0])[None]), plan.order)
    return next(Measured(stage, counts, plan).estimates())


def _step_near(rules: DropRules, pot: float) -> float:
    """A pot near this one, so that a long match solves only a few."""
    unit = rules.cap or rules.first_pot
    steps = round(np.log(np.clip(pot / unit, 1 / LARGEST, LARGEST)) / np.log(POT_STEP))
    whole = round(pot / unit, 9) in range(1, 7)  # the pots that come up most
    return float(unit * (round(pot / unit) if whole else POT_STEP**steps))


@lru_cache(maxsize=256)
def _solved_quickly(course: Course, pot: float) -> Solved:
    stage = Stage(Future(course), course.rounds[0], np.array([pot]))
    order = max(stage.order_for(2e6), min(stage.exact_order, 1))
    effort = replace(quick_effort(stage, order), goal=1e-6)
    return next(Measured(stage, Search(stage).run(effort), None).estimates())
