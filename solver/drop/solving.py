"""The path of a solve: plan the later hands, search for this one's play, and measure it."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import lru_cache

import numpy as np

from games.arrays import Floats, Ints
from games.declaring import declaring
from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError
from solver import cache
from solver.cfr import USUAL, Settings
from solver.drop import effort as efforts
from solver.drop.alike import alike
from solver.drop.count import COMMON, Count
from solver.drop.course import Course, Seating, good_play, pots_play_alike
from solver.drop.future import Future, Outlook
from solver.drop.margins import Spots
from solver.drop.measure import Measured
from solver.drop.passing import check_passing
from solver.drop.plan import MAX_WORK, Plan, good_plan, too_large
from solver.drop.sampling import next_pot_at
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage import Stage
from solver.solution import Solution, Spot

MAX_SEATS_IN_TURN = 10
FELT_MISFIT = 1e-3  # what a counter leaves out is too small to sway the play, below this


@dataclass(frozen=True)
class Question:
    """A table, and where its game stands."""

    rules: DropRules
    pot: float
    score: tuple[int, ...]
    settings: Settings = USUAL

    @property
    def course(self) -> Course:
        return good_play(self.rules, apart=self.settings.seed is not None)

    @property
    def seating(self) -> tuple[Seating, Ints]:
        return self.course.seating(self.course.kinds, self.score)

    @property
    def like(self) -> "Question":
        """The one that is solved in this one's place."""
        pot = 1.0 if pots_play_alike(self.rules) else self.pot
        return Question(self.rules, pot, self.seating[0].legs, self.settings)

    def solution(self, solved: Solved) -> Solution:
        rules, (seating, places) = self.rules, self.seating
        as_one = len(self.course.teams(seating).leaders) == 1
        if self.course.even and max(self.score, default=-2) == rules.legs - 1:
            next_pot = next_pot_at(self.stage(solved), solved.go_in, self.score)
            solved = replace(solved, next_pot=next_pot)
        return Solution(
            rules=rules,
            pot=self.pot,
            hands=hands(rules).names,
            spots=tuple(solved.spots(rules, self.pot, self.score, places, as_one)),
            seat_values=tuple((self.pot * solved.shares[places]).tolist()),
            accuracy=solved.accuracy,
            score=self.score,
            pot_growth=solved.next_pot,
            notes=tuple(solved.notes(rules, self.pot)),
            details=solved.all_details(self.pot),
            sharpen=_Sharpener(self, solved),
        )

    def stage(self, solved: Solved) -> Stage:
        """The stage that `solved` came from, with the future that it was valued by."""
        course, (seating, _), future = self.course, self.seating, Future(self.course)
        if plan := plan_for(course, self.settings):
            future = plan.future
        elif course.turns:
            edges = solved.shares[None] - 1 / self.rules.seats
            future.known[seating] = Outlook(edges, np.zeros(1), np.zeros(1))
        return Stage(future, [seating], np.array([self.pot]))


def solve(
    rules: DropRules, pot: float, score: tuple[int, ...] = (), settings: Settings = USUAL
) -> Solution:
    question = Question(rules, pot, read_score(rules, score), settings)
    return question.solution(solved(question))


def solve_pots(rules: DropRules, pots: Sequence[float]) -> list[Solution]:
    """One table at many pots. Where each is a game of its own, they are solved side by side."""
    questions = [Question(rules, pot, read_score(rules, ())) for pot in pots]
    if not pots or not good_play(rules).even:
        return [question.solution(solved(question)) for question in questions]
    likes = sorted({question.like.pot for question in questions})
    found = dict(zip(likes, _solved(questions[0].like, tuple(likes)), strict=True))
    return [question.solution(found[question.like.pot]) for question in questions]


def solved(question: Question) -> Solved:
    return _solved(question.like, (question.like.pot,))[0]


def read_score(rules: DropRules, score: Sequence[int]) -> tuple[int, ...]:
    """Legs by seat, none each unless given; empty in a game without them."""
    if not all(legs in range(rules.legs) for legs in score):
        raise InputError(
            f"legs must be 0 to {rules.legs - 1} for each seat while the race is on, "
            f"not {','.join(map(str, score))}"
        )
    return tuple(map(int, score)) or (0,) * (rules.seats if rules.legs else 0)


def check_solvable(rules: DropRules) -> None:
    check_passing(rules)
    if rules.declare == "in-turn" and rules.seats > MAX_SEATS_IN_TURN:
        raise InputError(
            f"a game declared in turn is solved for up to {MAX_SEATS_IN_TURN} seats, not "
            f'{rules.seats}: use fewer, or set declare = "together"; it can still be played '
            "with simple bots"
        )


def plan_for(course: Course, settings: Settings) -> Plan | None:
    """None where later hands give no edge, or are all this one again."""
    return (
        None
        if course.even or (course.size == 1 and not course.rules.legs)
        else good_plan(course, settings.seed)
    )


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
    plan = plan_for(course, settings)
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
    convergence = dict(
        zip(("steps", "exploitability"), map(list, zip(*trace, strict=True)), strict=True)
    )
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
    return (
        table.results(stage, prices, plays, question.settings.target)
        if len(plays) == len(pots)
        else None
    )


@dataclass(frozen=True)
class _Sharpener:
    """Makes sure of a rare spot's values when it is asked about."""

    question: Question
    solved: Solved

    def __call__(self, spot: Spot) -> Spot:
        question, solved, (seating, places) = self.question, self.solved, self.question.seating
        teams = question.course.teams(seating)
        seat = teams.leaders[teams.of[places[spot.seat or 0]]]
        number = declaring(question.rules).number(seat, [word == "in" for word in spot.before])
        if solved.unsure is None or not solved.unsure[number]:
            return spot

        def compute() -> dict[str, Floats]:
            stage = question.stage(solved)
            go_in, values, margin = solved.go_in.copy(), solved.values.copy(), solved.margin.copy()
            spots = Spots(stage, 0, go_in, values, solved.reach, margin, stage.misfit())
            spots.margin[number] = (margin[number] - spots.misfit).clip(0)
            spots.sharpen(number)
            if question.settings.finish and spot.reach < COMMON:
                spots.play_best(number)
            return {
                name: getattr(spots, name)[..., [number], :]
                for name in ("go_in", "values", "reach", "margin")
            }

        key = (
            "rare spot",
            solved.go_in,
            question.rules,
            question.like.pot,
            question.like.score,
            astuple(question.settings),
            number,
        )
        return replace(solved, **cache.remember(key, compute)).spot(
            0, question.pot, seat=spot.seat, before=spot.before, situation=spot.situation
        )
