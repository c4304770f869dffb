"""One score and pot, solved on the real deck against the plan for all later hands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands
from games.table import IN, OUT, Table
from solver.high_low.accuracy import TARGET, best_gain, measure
from solver.high_low.counting import Play, Trainer, count, mean
from solver.high_low.endings import digits
from solver.high_low.future import score_number
from solver.high_low.plan import Plan, make_plan
from solver.high_low.scope import check_rules, pots_play_alike, read_score
from solver.high_low.survey import survey
from solver.high_low.sweep import Worth
from solver.playbook import Playbook
from solver.progress import track
from solver.solution import Accuracy, Solution, Spot, growth_notes

_STEPS = 60  # of CFR, between one survey and the next
# Each survey's effort, and the accuracy that makes it the last. The first one usually does.
_SURVEYS = ((1, TARGET / 4), (1, TARGET / 4), (2, TARGET), (4, TARGET), (8, TARGET), (16, TARGET))


@lru_cache(maxsize=64)
def solve(rules: DropRules, pot: float, score: tuple[int, ...] = ()) -> Solution:
    check_rules(rules)
    score = read_score(rules, score)
    plan, trainer = make_plan(rules), Trainer(rules)
    future, state = plan.future, (_score_number(rules, score), pot / rules.first_pot)
    corrections = plan.base.corrections(future.after(plan.base.endings, *state)[None])
    for seed, (effort, aim) in enumerate(track(_SURVEYS, "Solving this hand"), 1):
        found = survey(rules, trainer.run(corrections, _STEPS), seed, effort)
        if pots_play_alike(rules):  # every later hand is this one again
            future = found.played_throughout(future)
        later = future.after(found.endings, *state)[None]
        accuracy = measure(rules, found, later)
        if replace(accuracy, target=aim).converged:
            break
        # Going only half way keeps the play and its corrections from chasing each other.
        fresh = found.corrections(later)
        corrections = [(old + new) / 2 for old, new in zip(corrections, fresh, strict=True)]
    return _solution(rules, pot, score, found.play, found.values(later), found.fine, accuracy)


def playbook(solution: Solution) -> Playbook:
    assert isinstance(solution.rules, DropRules)
    if pots_play_alike(solution.rules):
        return Playbook(solution, lambda pot, score: solution)
    return _PlanPlaybook(solution, make_plan(solution.rules))


class _PlanPlaybook(Playbook):
    """Plays every other pot as the plan plays the nearest of its own."""

    def __init__(self, solution: Solution, plan: Plan) -> None:
        assert isinstance(solution.rules, DropRules)
        super().__init__(solution, partial(_planned, solution.rules, plan))
        self._pots = plan.future.pots * solution.rules.first_pot

    def at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        assert isinstance(self.rules, DropRules)
        score = read_score(self.rules, score)
        if (pot, score) != (self.solution.pot, self.solution.score):
            pot = float(self._pots[_nearest(self._pots, pot)])
        return super().at(pot, score)


def _planned(rules: DropRules, plan: Plan, pot: float, score: tuple[int, ...]) -> Solution:
    """The plan's play at one of its pots, with values that take no new sample."""
    number, size = _score_number(rules, score), pot / rules.first_pot
    table = plan.tables[number, _nearest(plan.future.pots, size)]
    play = [go_in[table] for go_in in plan.play]
    worths = count(rules, play, 0)
    corrections = plan.base.corrections(plan.future.after(plan.base.endings, number, size)[None])
    values = [w.values / w.reach + more for w, more in zip(worths, corrections, strict=True)]
    gain = best_gain(play, values, [worth.reach for worth in worths], [0.0] * rules.seats)
    solution = _solution(rules, pot, score, play, values, worths, Accuracy(gain, "sampled", TARGET))
    note = "These figures are estimated from nearby play: solve this pot to measure them."
    return replace(solution, notes=(*solution.notes, note))


def _nearest(pots: Floats, pot: float) -> int:
    return int(np.abs(np.log(pots / pot)).argmin())


def _score_number(rules: DropRules, score: tuple[int, ...]) -> Ints:
    return score_number(rules, np.array([score or (0,) * rules.seats]))


def _solution(
    rules: DropRules,
    pot: float,
    score: tuple[int, ...],
    play: Play,
    values: Sequence[Floats],
    worths: Sequence[Worth],
    accuracy: Accuracy,
) -> Solution:
    shares = np.concatenate(
        [mean(go_in, v * w.reach) for go_in, v, w in zip(play, values, worths, strict=True)]
    )
    excess = (shares.sum() - 1) / rules.seats  # sampling error: money is conserved
    dollars = [(value - excess) * pot for value in values]
    growth = float(mean(play[0], worths[0].left)[0])
    return Solution(
        rules=rules,
        pot=pot,
        hands=hands(rules).names,
        spots=tuple(_spots(play, dollars, worths)),
        seat_values=tuple(((shares - excess) * pot).tolist()),
        accuracy=accuracy,
        score=score,
        pot_growth=growth,
        notes=growth_notes(rules, growth),
    )


def _spots(play: Play, values: Sequence[Floats], worths: Sequence[Worth]) -> Iterator[Spot]:
    reached = np.ones(1, bool)  # without anyone's trembling
    for seat, ([go_in], value, worth) in enumerate(zip(play, values, worths, strict=True)):
        reach = worth.reach[0].sum(axis=1).clip(0, 1) * reached
        for spot, before in enumerate(digits(np.arange(2**seat), seat).tolist()):
            yield Spot(
                go_in=go_in[spot],
                value_in=value[IN, 0, spot],
                value_out=value[OUT, 0, spot],
                seat=seat,
                before=tuple(Table.ACTIONS[action] for action in before),
                reach=float(reach[spot]),
            )
        reached = (reached & [(go_in < 1).any(axis=1), (go_in > 0).any(axis=1)]).T.ravel()
