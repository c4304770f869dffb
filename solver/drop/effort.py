"""How hard a solve works. Work is as `StageGame.work` counts it: 25 million take about a second."""

from dataclasses import dataclass, replace

import numpy as np

from solver.algorithms.cfr import Settings
from solver.drop.count import CLEAR
from solver.drop.counters.two_cards import TwoCards
from solver.drop.stage_game import StageGame

EXACT_TARGET = 1e-9  # for the house game and its like
SHORT_DECK = 40  # with fewer cards, removal sways the play too much to be a mere correction
ROUND_WORK = 2e7  # for the count after each round of a search
NEAR_WORK = 1.5e7  # for the count every few steps, if it is to feel card removal
SECOND_ORDER_WORK = 6e8  # values need card removal to second order, even at this price
EXACT_WORK = 1.7e8  # the dearest exact count that a solve ends with
KEEN_WORK, SEARCH_WORK, OVERTIME_WORK = 1.5e5, 2.5e7, 1e8
FEWEST_STEPS, MOST_STEPS = 100, 6400
USUAL_SEATS = 6  # a larger table takes as many steps as this one would
DEAR_WORK = 4e5  # for a step of later hands, which then settle for twice the usual goal
CALL_WORK = 1e4  # what a step costs however small it is
PROFILE_GOAL = 5e-4  # the exploitability that later hands are solved to


@dataclass(frozen=True)
class Effort:
    goal: float  # the exploitability that is good enough; with none, all the steps are taken
    steps: int  # after which the search settles for less
    step_order: int  # of card removal, in every step
    near_order: int  # every few steps
    fine_order: int  # after every round
    first_round: int  # steps; each later one is as long as all before it
    mistake: float = np.inf  # the most that any one hand may give up in a common spot

    def shortfall(self, error: float, mistake: float) -> float:
        """At most one for a play that is good enough."""
        return max(error / self.goal, mistake / self.mistake) if self.goal else np.inf


def target(stage: StageGame, exact: bool) -> float:
    """The exploitability that a solve must reach."""
    rules = stage.rules
    if isinstance(stage.counter, TwoCards):
        return EXACT_TARGET
    if rules.second_chance:  # nearly every hand is indifferent to lying in wait, which slows CFR
        return 1e-4 if exact and rules.seats == 2 else 1e-3
    if exact and rules.seats == 2:
        return 1e-6
    if exact:
        return 1e-4 if rules.seats == 3 or rules.together else 1e-3
    small = rules.hand_size <= 3 and rules.seats <= 10
    return 1e-4 if stage.continuation.space.even and small else 1e-3


def final_order(stage: StageGame) -> int:
    """Of the count that a result's values come from."""
    quick = (
        stage.continuation.space.even and stage.rules.seats > 2
    )  # sampling shows enough, at once
    quick |= len(stage.continuation.grid) > 1  # later hands are not exact in any case
    work = ROUND_WORK if quick else EXACT_WORK
    exact = len(stage.pots) == 1 and stage.order_for(work) == stage.exact_order
    return stage.exact_order if exact else _fine_order(stage)


def full_effort(stage: StageGame, settings: Settings) -> Effort:
    """For the hand that was asked about."""
    rules, order = stage.rules, _fine_order(stage)
    if (
        rules.seats == 2
        and len(stage.pots) == 1
        and stage.order_for(EXACT_WORK / 4) == stage.exact_order
    ):
        order = stage.exact_order
    goal = {2: 1e-7, 3: 5e-6, 4: 1e-5}.get(rules.seats, 2.5e-5)
    goal = max(goal, target(stage, True) / 20) if rules.second_chance else goal
    each = stage.work(_step_order(stage)) / 2 ** max(rules.seats - USUAL_SEATS, 0) + CALL_WORK
    fewest = 8 * FEWEST_STEPS if _step_order(stage) else FEWEST_STEPS
    steps = int(np.clip(SEARCH_WORK / each, fewest, MOST_STEPS))
    if rules.together:  # one spot, whose last hand is cheap to settle
        goal = min(target(stage, order == stage.exact_order) / 5, 5e-5)
        goal *= 2.5 if len(stage.pots) > 1 else 1  # a chart is after thresholds alone
        goal = min(goal, 1e-7) if order == stage.exact_order else goal
        goal, steps = (1e-12 if stage.counter.REMOVES_CARDS else goal), 160
    if settings.target is not None:
        goal, steps = settings.target / (1 if order == stage.exact_order else 10), 4 * MOST_STEPS
    if settings.steps is not None:
        goal, steps = (goal if settings.target else 0.0), settings.steps
    tidy = not rules.together and stage.lump is None and settings.steps is settings.target is None
    return replace(_effort(stage, goal, steps, order), mistake=1.5 * CLEAR if tidy else np.inf)


def quick_effort(stage: StageGame, order: int) -> Effort:
    """For later hands, of which there are many."""
    together = stage.rules.together
    goal = PROFILE_GOAL * (2 if stage.work(0) > DEAR_WORK else 1)
    effort = _effort(stage, goal, 160 if together else 400, order)
    return effort if together else replace(effort, first_round=50)


def overtime(stage: StageGame, effort: Effort, goal: float) -> Effort:
    """More steps, each with the dearer count. Play can circle if it feels its blockers late."""
    order = effort.near_order if stage.work(effort.near_order) * 200 < OVERTIME_WORK else 0
    steps = int(min(OVERTIME_WORK / stage.work(order), MOST_STEPS / 2))
    return replace(effort, goal=goal, steps=effort.steps + steps, step_order=order, mistake=np.inf)


def _effort(stage: StageGame, goal: float, steps: int, order: int) -> Effort:
    near = max(1, stage.order_for(1e6)) if len(stage.rules.deck) < SHORT_DECK else 1
    near = near if stage.work(1) < NEAR_WORK else 0
    first = 20 if stage.rules.together else 100
    return Effort(goal, steps, min(_step_order(stage), order), min(near, order), order, first)


def _step_order(stage: StageGame) -> int:
    """Where blockers decide much of the play, or the target is fine, they are felt at once."""
    rules = stage.rules
    if len(rules.deck) < SHORT_DECK:
        return stage.order_for(KEEN_WORK)
    keen = rules.second_chance or (rules.seats == 2 and not rules.together)
    return min(stage.order_for(3 * KEEN_WORK), 1) if keen and len(stage.pots) == 1 else 0


def _fine_order(stage: StageGame) -> int:
    """A full deck's play needs order 2, and no more than 3."""
    cheap, needed = stage.order_for(ROUND_WORK), min(stage.order_for(SECOND_ORDER_WORK), 2)
    if len(stage.pots) > 1:  # a chart wants thresholds, which settle before values do
        return min(needed, max(stage.order_for(5 * ROUND_WORK), 1))
    if len(stage.rules.deck) < SHORT_DECK:
        return max(needed, cheap)
    return max(needed, min(cheap, 3 if stage.rules.seats <= 4 and not stage.rules.together else 2))
