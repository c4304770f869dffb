"""One score and pot, solved on the real deck against the plan for all later hands."""

from dataclasses import replace
from functools import lru_cache

from games.drop import DropRules
from solver.high_low.accuracy import TARGET, measure
from solver.high_low.counting import Trainer
from solver.high_low.plan import make_plan
from solver.high_low.results import Result, State
from solver.high_low.scope import check_rules, pots_play_alike, read_score
from solver.high_low.survey import survey
from solver.progress import track
from solver.solution import Solution

_STEPS = 60  # of CFR, between one survey and the next
# Each survey's effort, and the accuracy that makes it the last. The first one usually does.
_SURVEYS = ((1, TARGET / 4), (1, TARGET / 4), (2, TARGET), (4, TARGET), (8, TARGET), (16, TARGET))


@lru_cache(maxsize=64)
def solve(rules: DropRules, pot: float, score: tuple[int, ...] = ()) -> Solution:
    check_rules(rules)
    state = State(rules, pot, read_score(rules, score))
    plan, trainer = make_plan(rules), Trainer(rules)
    future = plan.future
    corrections = plan.base.corrections(state.later(future, plan.base))
    for seed, (effort, aim) in enumerate(track(_SURVEYS, "Solving this hand"), 1):
        found = survey(rules, trainer.run(corrections, _STEPS), seed, effort)
        if pots_play_alike(rules):  # every later hand is this one again
            future = found.played_throughout(future)
        later = state.later(future, found)
        accuracy = measure(rules, found, later)
        if replace(accuracy, target=aim).converged:
            break
        # Going only half way keeps the play and its corrections from chasing each other.
        fresh = found.corrections(later)
        corrections = [(old + new) / 2 for old, new in zip(corrections, fresh, strict=True)]
    result = Result(found.play, found.values(later), found.fine, accuracy)
    return state.solution(result, future, found)
