"""What any play is worth, and how much a best reply gains against it."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.fast.matchings import TooRaggedError
from solver.drop.alike import alike
from solver.drop.effort import final_order
from solver.drop.future import Future
from solver.drop.matchup import Matchup
from solver.drop.measure import Measured
from solver.drop.plan import EndlessError
from solver.drop.question import ask, check_solvable, read_score
from solver.drop.solving import solved
from solver.drop.stage import Policy, Stage
from solver.results.solution import Accuracy

SAMPLES = 50_000  # of each hand, where a play cannot be counted exactly
QUICK_WORK = 1e5


def exploitability(
    rules: DropRules, go_in: Floats, pot: float, score: tuple[int, ...] = ()
) -> Accuracy:
    """The most that one seat gains by changing `go_in[spot, hand]` for this hand.

    The pot that is left is worth what it is under good play.
    """
    if (table := alike(rules)) and (go_in == go_in[0]).all():
        with suppress(TooRaggedError):
            if (prices := table.prices(table.stage(np.array([pot])))) is not None:
                return table.accuracy(prices[0], go_in[0].copy())
    stage = _stage(rules, pot, read_score(rules, score), _seats_differ(rules, go_in, score))
    plan = ask(rules, pot).plan()
    counts = stage.counts(stage.by_team(_seated(stage, go_in, score)[None]), final_order(stage))
    return Measured(stage, counts, plan).accuracy(SAMPLES)


def whole_game_gain(rules: DropRules, policy: Policy, pot: float) -> float:
    """What a best reply gains over the whole game, as a share of the pot, from its best seat.

    Without limit, if it can make the pot grow for ever.
    """
    try:
        usual = Matchup(rules, [policy] * rules.seats, pot).edges[:, 0]
        best = Matchup(rules, [None, *[policy] * (rules.seats - 1)], pot).edges[:, 0]
    except EndlessError:
        return np.inf
    return max(float((best - usual).max() / pot), 0.0)


def action_values(
    rules: DropRules, go_in: Floats, pot: float, score: tuple[int, ...] = ()
) -> Floats:
    """[action, spot, hand] in dollars, given the spot: quick, and rough on card removal."""
    stage = _stage(rules, pot, read_score(rules, score), apart=True)
    counts = stage.counts(stage.by_team(go_in[None]), stage.order_for(QUICK_WORK))
    return np.asarray(pot * stage.table(counts[-1].values)[:, 0])


def seat_worth(rules: DropRules, pot: float, score: tuple[int, ...] = ()) -> Floats:
    """[seat]: what a pot that is about to be dealt is worth under good play, in dollars."""
    seating, places = ask(rules, pot, score).seating
    return np.asarray(pot / rules.seats + _future(rules).edges_at(seating, pot)[places])


def _seats_differ(rules: DropRules, go_in: Floats, score: tuple[int, ...]) -> bool:
    """Whether any two seats that good play takes to be alike are not."""
    legs = np.array(score if rules.legs_hold_pot and score else [0] * rules.seats)
    return rules.declare == "together" and bool(
        (go_in != go_in[(legs[:, None] == legs).argmax(axis=1)]).any()
    )


def _seated(stage: Stage, go_in: Floats, score: tuple[int, ...]) -> Floats:
    if stage.rules.declare == "in-turn" or stage.apart:
        return go_in
    return np.asarray(go_in[np.argsort(ask(stage.rules, 1.0, score).seating[1])])


@lru_cache(maxsize=16)
def _future(rules: DropRules) -> Future:
    check_solvable(rules)
    question = ask(rules, 1.0)
    if question.course.even:
        return Future(question.course)
    plan = question.plan()
    return plan.future if plan else question.stage(solved(question)).future


@lru_cache(maxsize=256)
def _stage(rules: DropRules, pot: float, score: tuple[int, ...], apart: bool) -> Stage:
    future = _future(rules)
    seating = future.course.seating(future.course.kinds, score)[0]
    if apart and score and future.course.has_scores:
        seating = seating._replace(legs=score)
    return Stage(future, [seating], np.array([pot]), apart=apart)
