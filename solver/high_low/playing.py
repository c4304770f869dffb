"""Play at whatever pot and score a game reaches, by the plan that the values assume."""

from dataclasses import replace
from functools import partial

from games.drop import DropRules
from solver.high_low.accuracy import TARGET, best_gain
from solver.high_low.counting import count
from solver.high_low.future import all_scores
from solver.high_low.plan import Plan, make_plan
from solver.high_low.results import Result, State
from solver.high_low.scope import pots_play_alike, read_score
from solver.playbook import Playbook
from solver.solution import Accuracy, Solution

_ESTIMATED = "These figures are estimated from nearby play: solve this pot to measure them."


def playbook(solution: Solution) -> Playbook:
    assert isinstance(solution.rules, DropRules)
    if pots_play_alike(solution.rules):
        return Playbook(solution, lambda pot, score: solution)
    return _PlanPlaybook(solution, make_plan(solution.rules))


class _PlanPlaybook(Playbook):
    """Answers with the plan's nearest pot, at a score that is played alike."""

    def __init__(self, solution: Solution, plan: Plan) -> None:
        super().__init__(solution, partial(_planned, plan))
        self._plan = plan
        self._scores = all_scores(plan.future.rules).tolist()

    def at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        plan, rules = self._plan, self._plan.future.rules
        state = State(rules, pot, read_score(rules, score))
        if (pot, state.score) == (self.solution.pot, self.solution.score):
            return self.solution
        near = float(plan.future.pots[plan.nearest_pot(state.first_pots)]) * rules.first_pot
        alike = self._scores[plan.stand_in(state.score_number)] if rules.legs else ()
        return super().at(near, tuple(alike))


def _planned(plan: Plan, pot: float, score: tuple[int, ...]) -> Solution:
    """The plan's play at one of its pots, with values that take no new sample."""
    state = State(plan.future.rules, pot, score)
    table = plan.tables[state.score_number, plan.nearest_pot(state.first_pots)]
    play = [go_in[[table]] for go_in in plan.play]
    worths = count(state.rules, play, 0)
    corrections = plan.base.corrections(state.later(plan.future, plan.base))
    values = [w.values / w.reach + more for w, more in zip(worths, corrections, strict=True)]
    gain = best_gain(play, values, [worth.reach for worth in worths], [0.0] * len(play))
    result = Result(play, values, worths, Accuracy(gain, "sampled", TARGET))
    solution = state.solution(result, plan.future, plan.base)
    return replace(solution, notes=(*solution.notes, _ESTIMATED))
