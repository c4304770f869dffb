"""Play for the whole game, and what it is worth: every score at each of a few pots.

Scores are solved backwards from the last leg. Legs that pay nothing by themselves change the play
so little that all their scores share the opening one's; values still go by the score.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from solver.algorithms.cfr import Settings
from solver.drop import effort as efforts
from solver.drop.count import Count, count_doubt
from solver.drop.counters.counter import Play, Teams
from solver.drop.course import Course, Seating
from solver.drop.future import ENDLESS, Future, Outlook
from solver.drop.sampling import Deals
from solver.drop.search import Search
from solver.drop.stage import Policy, Stage
from solver.system import cache
from solver.system.progress import track

MAX_STATES = 20_000
MAX_WORK = 1.5e8  # for one pass over all the states that are solved: about ten minutes in all
PLAN_WORK = 3e7  # for one count of them all
_DEALS_A_STATE = 1500  # for the mean of what a counter leaves out
_NEXT_ORDER = 0.02  # of one order's change to a seat's worth, about what further orders add
_NEGLIGIBLE = 1e-7


class EndlessError(InputError):
    """A game's value is needed, and its pot is expected to grow for ever."""


@dataclass(eq=False)
class Plan:
    future: Future
    plays: dict[Seating, Floats] = field(default_factory=dict)  # each [pot, spot, hand]
    order: int = 0  # of the card removal behind the values
    whole: bool = True  # whether that leaves none out
    gain: float = 0.0  # the most that a solved player gains in any hand, as a share of its pot
    exact: bool = True  # whether the values are counted over every deal, with no pots between

    def nearest(self, seating: Seating, pot: float) -> tuple[Seating, int]:
        """The solved state whose play stands for this one's."""
        seating = self.future.course.remembered(seating)
        if seating not in self.plays:
            seating = seating._replace(legs=(0,) * len(seating.legs))
        return seating, int(abs(np.log(self.future.pots / pot)).argmin())

    def go_in(self, seating: Seating, pot: float) -> Floats:
        seating, place = self.nearest(seating, pot)
        return np.asarray(self.plays[seating][place])


@lru_cache(maxsize=16)
def good_plan(course: Course, seed: int | None = None) -> Plan:
    """The plan of a table where all play well. Slow ones are kept in the user's cache."""
    key = "later hands", course.rules, course.turns, seed
    return kept_plan(key, course, lambda: make_plan(course, {}, seed))


def kept_plan(key: object, course: Course, make: Callable[[], Plan]) -> Plan:
    return _unpacked(course, cache.remember(key, lambda: _packed(make())))


def stopped_plan(course: Course, locks: Mapping[int, Policy], rough: bool = False) -> Plan:
    """Each hand as if it were the last, and what it leaves were shared evenly."""
    plan = Plan(Future(course), exact=False)
    for circle in course.rounds:
        stage = Stage(plan.future, circle, course.pots, locks)
        plan.order = _order(stage, len(course.rounds), locked=not rough)
        plan.whole = plan.order == stage.exact_order
        search = Search(stage)
        _keep(
            plan, stage, search.run(efforts.quick_effort(stage, plan.order))[0].play, search.error
        )
    return plan


def make_plan(
    course: Course, locks: Mapping[int, Policy], seed: int | None = None, rough: bool = False
) -> Plan:
    if course.size > MAX_STATES:
        raise too_large(course)
    plan, settings = Plan(Future(course)), Settings(seed=seed)
    shared = course.has_scores and not course.rules.legs_hold_pot and not locks
    opening = Stage(plan.future, course.rounds[-1], course.pots, locks)
    stages = 1 if shared else course.size / len(opening.state_pots)
    if stages * opening.work(0) * _crowding(course, opening.teams) > MAX_WORK:
        raise too_large(course)
    plan.order = _order(opening, stages, bool(locks) and not rough)
    plan.whole = plan.order == opening.exact_order
    if shared:
        _solve_shared(plan, opening, settings)
    for circle in track([] if shared else course.rounds, "Solving later hands"):
        _solve_round(plan, Stage(plan.future, circle, course.pots, locks), settings)
    return plan


def _crowding(course: Course, opening: Teams) -> float:
    """How much dearer the usual score is to count than the first, where more seats play alike."""
    every = [course.teams(circle[0]) for circle in course.rounds]
    work = np.mean([float(teams.lines * len(teams.leaders)) for teams in every])
    return float(work / (opening.lines * len(opening.leaders)))


def _order(opening: Stage, stages: float, locked: bool) -> int:
    """Exact where the plan can be; else enough for values. A reply is wanted for its values."""
    if (
        len(opening.pots) == 1
        and opening.order_for(efforts.EXACT_WORK / 4 / stages) == opening.exact_order
    ):
        return opening.exact_order
    needed = min(opening.order_for(8 * PLAN_WORK / stages) if locked else 1, 2, opening.exact_order)
    return max(opening.order_for(PLAN_WORK / stages / 4), needed, min(opening.exact_order, 1))


def _solve_round(plan: Plan, stage: Stage, settings: Settings) -> None:
    effort = efforts.quick_effort(stage, plan.order)
    if plan.whole and len(stage.pots) == 1:
        effort = replace(
            effort, goal=efforts.full_effort(stage, settings).goal, steps=2 * effort.steps
        )
    search = Search(stage, settings, refits=True)
    counts = search.run(effort)
    chances = stage.ending_chances(counts[0].play, min(plan.order, 2))
    worth, doubts = _worth(plan, stage, counts)
    stage.refit(worth, counts[0].known, chances)
    plan.future.close(stage.seatings, stage.onwards, chances, doubts)
    _keep(plan, stage, counts[0].play, search.error)
    if plan.future.must_end and plan.future.carried >= ENDLESS:
        raise _endless(stage, plan.future.carried)


def _solve_shared(plan: Plan, stage: Stage, settings: Settings) -> None:
    """A rough play gives rough edges at every score, and the play is then solved against those."""
    rough = Search(stage, settings).guess(12)
    _value_every_score(plan, stage, stage.counts(rough, 0))
    search = Search(stage, settings)
    counts = search.run(efforts.quick_effort(stage, plan.order))
    _value_every_score(plan, stage, counts)
    _keep(plan, stage, counts[0].play, search.error)
    plan.exact &= len(plan.future.course.rounds) == 1


def _value_every_score(plan: Plan, stage: Stage, counts: list[Count]) -> None:
    """A hand's cash and its chances are the same at every score; only what follows differs."""
    future, pots = plan.future, stage.pots
    chances = stage.ending_chances(counts[0].play, min(len(counts) - 1, 1))[0]
    worth, doubts = _worth(plan, stage, counts)
    later = (chances[:, 0, :, None] * future.edges(stage.onwards[0])).sum(axis=1)
    now = (worth[: len(pots)] - 1 / stage.rules.seats) * pots[:, None] - later
    likely = abs(chances).max(axis=(0, 1)) > _NEGLIGIBLE
    endings, chances = stage.counter.endings.take(likely), chances[..., likely]
    for circle in track(future.course.rounds, "Valuing later hands"):
        onwards = [stage.onward(seating, endings, pots) for seating in circle]
        gaps = [
            now
            + (chances[:, 0, :, None] * future.edges(onward)).sum(axis=1)
            - future.outlook(seating).edges
            for seating, onward in zip(circle, onwards, strict=True)
        ]
        each = np.array([chances] * len(circle))
        future.refit(circle, onwards, each, np.array(gaps))
        future.close(circle, onwards, each, np.array([doubts[0]] * len(circle)))
    stage.reprice()


def _worth(plan: Plan, stage: Stage, counts: list[Count]) -> tuple[Floats, Floats]:
    """[state, team] in pots; and about how far it is off, as [seating, pot] in dollars."""
    worth, misfit = (
        counts[-1].worth.copy(),
        stage.misfit(thorough=plan.exact and plan.whole and len(stage.pots) == 1),
    )
    doubts = count_doubt([count.worth for count in counts], counts[-1].whole, _NEXT_ORDER).max(
        axis=1
    )
    if misfit and len(counts) > 1 - stage.counter.REMOVES_CARDS:
        for state, go_in in enumerate(stage.table(counts[0].play)):
            mean, error = Deals(stage, state, go_in).mean_remainders(misfit, _DEALS_A_STATE)
            worth[state] += mean
            # Each hand of a game has its own sample, so their errors add as squares.
            doubts[state] += error.max() / np.sqrt(1 + 2 * stage.rules.legs)
    plan.exact &= not misfit
    return worth, np.reshape(doubts * stage.state_pots, (len(stage.seatings), -1))


def _keep(plan: Plan, stage: Stage, play: Play, gain: float) -> None:
    tables = np.split(stage.table(play), len(stage.seatings))
    plan.plays |= dict(zip(stage.seatings, tables, strict=True))
    plan.gain = max(plan.gain, gain)
    plan.exact &= plan.whole and len(stage.pots) == 1


def too_large(course: Course) -> InputError:
    rules = course.rules
    cures = [
        "fewer seats",
        *["fewer legs"] * (rules.legs > 1),
        *["no cap"] * (rules.cap is not None),
    ]
    return InputError(
        f"this table has {course.size:,} scores and pots, which is too many to solve at its size: "
        f"try {' or '.join(cures)}; it can still be played with simple bots"
    )


def _endless(stage: Stage, carried: float) -> InputError:
    if stage.rules.cap is not None:
        return EndlessError(
            "at this table a game all but never ends, so it has no finite value to give: "
            "tighten the ranges, or use 'guts match'"
        )
    legs = ",".join(map(str, stage.seatings[0].legs))
    where = f"at legs {legs}" if stage.rules.legs else "at this table"
    return EndlessError(
        f"{where} the pot is expected to grow {carried:.3f} times a hand, so a game has no finite "
        "value: set a cap, or use 'guts match'"
    )


def _packed(plan: Plan) -> dict[str, Any]:
    known = plan.future.known
    return {
        "known": np.array(list(known)),
        **{
            name: np.array([getattr(each, name) for each in known.values()])
            for name in Outlook._fields
        },
        "played": np.array(list(plan.plays)),
        "plays": np.array(list(plan.plays.values())),
        "figures": [plan.order, plan.whole, plan.gain, bool(plan.exact)],
    }


def _unpacked(course: Course, kept: Mapping[str, Any]) -> Plan:
    def seatings(name: str) -> list[Seating]:
        return [Seating(*map(tuple, each)) for each in kept[name].tolist()]

    future = Future(course)
    outlooks = map(Outlook, *(kept[name] for name in Outlook._fields))
    future.known = dict(zip(seatings("known"), outlooks, strict=True))
    return Plan(future, dict(zip(seatings("played"), kept["plays"], strict=True)), *kept["figures"])
