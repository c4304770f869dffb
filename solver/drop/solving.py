"""The path of a solve: plan the later hands, search for this one's play, and measure it."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from solver.algorithms.cfr import USUAL, Settings
from solver.drop import effort as efforts
from solver.drop.alike import alike
from solver.drop.answer import answer
from solver.drop.count import Count
from solver.drop.course import good_play
from solver.drop.future import Future
from solver.drop.measure import Measured
from solver.drop.plan import MAX_WORK, Plan, too_large
from solver.drop.question import Question, ask, check_solvable
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage import Stage
from solver.results.solution import Solution
from solver.system import cache

FELT_MISFIT = 1e-3  # what a counter leaves out is too small to sway the play, below this


def solve(
    rules: DropRules, pot: float, score: tuple[int, ...] = (), settings: Settings = USUAL
) -> Solution:
    question = ask(rules, pot, score, settings)
    return answer(question, solved(question))


def solve_pots(rules: DropRules, pots: Sequence[float]) -> list[Solution]:
    """One table at many pots. Where each is a game of its own, they are solved side by side."""
    questions = [ask(rules, pot) for pot in pots]
    if not pots or not good_play(rules).even:
        return [answer(question, solved(question)) for question in questions]
    likes = sorted({question.like.pot for question in questions})
    found = dict(zip(likes, _solved(questions[0].like, tuple(likes)), strict=True))
    return [answer(question, found[question.like.pot]) for question in questions]


def solved(question: Question) -> Solved:
    return _solved(question.like, (question.like.pot,))[0]


@lru_cache(maxsize=256)
def _solved(question: Question, pots: tuple[float, ...]) -> list[Solved]:
    """The house game is solved quicker than it can be read back."""
    check_solvable(question.rules)
    if question.settings == USUAL and (exact := _solve_alike(question, pots, None)):
        return exact

    def compute() -> dict[str, object]:
        found = enumerate(_solve(question, pots))
        return {f"{place} {k}": v for place, each in found for k, v in each.packed().items()}

    key = "solve", question.rules, pots, question.score, astuple(question.settings)
    kept = [(*name.split(), value) for name, value in cache.remember(key, compute).items()]
    return [
        Solved.unpacked({name: value for its, name, value in kept if int(its) == place})
        for place in range(len(pots))
    ]


def _solve(question: Question, pots: tuple[float, ...]) -> list[Solved]:
    course, settings, seating = question.course, question.settings, question.seating[0]
    plan = question.plan()
    stage = Stage(plan.future if plan else Future(course), [seating], np.array(pots))
    if stage.work(0) > MAX_WORK / 4:
        raise too_large(course)
    counts, trace = _search(stage, plan, settings)
    rough = counts[0].play[0][:, 0]
    found = _solve_alike(question, pots, rough) if settings.finish and course.even else None
    if not found:
        found = list(Measured(stage, counts, plan).results(settings.target, settings.finish))
    if not trace:
        return found
    convergence = {"steps": [s for s, _ in trace], "exploitability": [e for _, e in trace]}
    return [replace(each, details={**each.details, "convergence": convergence}) for each in found]


def _search(
    stage: Stage, plan: Plan | None, settings: Settings
) -> tuple[list[Count], list[tuple[int, float]]]:
    effort, course = efforts.full_effort(stage, settings), stage.future.course
    if plan and plan.exact and plan.gain <= max(effort.goal, 1e-8) and settings == USUAL:
        go_in = plan.go_in(stage.seatings[0], 1.0)
        return stage.counts(stage.by_team(go_in[None]), plan.order), []
    misfit, refits = stage.misfit(thorough=False), plan is None and not course.even
    search = Search(stage, settings, refits, misfit if misfit > FELT_MISFIT else 0.0)
    counts = search.run(effort)
    enough = efforts.target(stage, effort.fine_order == stage.exact_order and not misfit) / 4
    if search.error > enough and settings.steps is settings.target is None:
        counts = search.run(efforts.overtime(stage, effort, enough))
    return counts, search.trace


def _solve_alike(
    question: Question, pots: tuple[float, ...], rough: Floats | None
) -> list[Solved] | None:
    if (table := alike(question.rules)) is None:
        return None
    stage = table.stage(np.array(pots))
    if (prices := table.prices(stage)) is None:
        return None
    plays = [play for play in table.plays(stage, prices, rough) if play is not None]
    if len(plays) < len(pots):
        return None
    return table.results(stage, prices, plays, question.settings.target)
