"""Play at whatever pot and score a game reaches, by the plan that the values assume."""

from dataclasses import replace
from functools import lru_cache, partial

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
        self._opening_score = read_score(plan.future.rules, ())

    def at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        if pot == self.solution.pot and self.solution.score == (score or self._opening_score):
            return self.solution
        return super().at(*_played_like(self._plan, pot, score))


@lru_cache(maxsize=2**16)  # a match asks again in every spot
def _played_like(plan: Plan, pot: float, score: tuple[int, ...]) -> tuple[float, tuple[int, ...]]:
    rules = plan.future.rules
    state = State(rules, pot, read_score(rules, score))
    near = float(plan.future.pots[plan.nearest_pot(state.first_pots)]) * rules.first_pot
    alike = all_scores(rules)[plan.stand_in(state.score_number)].tolist() if rules.legs else ()
    return near, tuple(alike)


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
