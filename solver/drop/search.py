"""CFR for a stage, in rounds. After each, its play is tidied and judged by a fine count.

Regrets are per visit to a spot, so the rarest spots are solved like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.table import IN
from solver.algorithms.cfr import USUAL, Cfr, Settings
from solver.algorithms.logit_path import logit_path
from solver.algorithms.newton import MOST_TRIED
from solver.drop import finish
from solver.drop.count import SLIP, Count
from solver.drop.counters.counter import Play
from solver.drop.effort import ROUND_WORK, Effort, target
from solver.drop.model import Model
from solver.drop.stage_game import StageGame
from solver.results.solution import out_and_in
from solver.system.progress import track

STEPS_PER_COUNT = 25
ROUGH_STEPS = 8
LONGEST_ROUND = 400
FINISHES = 4  # tries at thresholds after a round, each with the corrections of the last
MOST_REPLIES = 30
PATIENCE = 6  # replies in a row that let the pot grow for ever, before that is believed
STALE = 1 / 50  # of the target: how far the later hands behind a result may lag its play
ROUGH_REPLIES = 4  # on the near count, which settle the continuation before any fine one
EDGE_FELT = 0.2  # about how much of an error in the next pot's worth shows as exploitability
LEFT_OVER = 2e-3  # a frequency this near to never or always is left over from early steps
TRACE_SPACING = 1.4
CIRCLING = 1e-3  # CFR that is left this far off is not on its way
TRACED_TO, TRACE_WORK = 1e-8, 3e4


def usual_variant(rules: DropRules) -> str:
    """Predicting settles bluffs and calls sooner, and gains nothing in the other games."""
    if rules.together or rules.second_chance:
        return "discounted"
    return "predictive" if rules.exchange else "predictive-late"


class Search:
    """`refits` and `misfit` are as for `Model`."""

    def __init__(
        self,
        stage: StageGame,
        settings: Settings = USUAL,
        refits: bool = False,
        misfit: float = 0.0,
    ) -> None:
        self.stage, self.settings, self.model = stage, settings, Model(stage, refits, misfit)
        self.solved = [np.isnan(locked) for locked in stage.locked]
        self.free = all(solved.all() for solved in self.solved)
        self.cfr = Cfr(
            [(2, *shape) for shape in stage.shapes],
            settings.variant or usual_variant(stage.rules),
            None if settings.seed is None else _random_start(stage, settings.seed),
            self._own_reach if stage.rules.second_chance else None,
        )
        self.error = np.inf  # the exploitability of the best play so far
        self.mistake = 0.0  # the most that any one of its hands gives up
        self.trace: list[tuple[int, float]] = []  # the average play's exploitability, by step

    def run(self, effort: Effort) -> list[Count]:
        """The best play that is met, counted to each order up to the fine one."""
        self.effort = effort
        self.model.count_to(effort.step_order)
        if self.stage.replies_alone:
            self._improve_replies()
        else:
            while not any(map(self._judge, self._round())) and not self._out_of_steps:
                pass
        if self._worth_tracing:
            any(map(self._judge, self._by_tracing()))
        if self.model.refits:
            self.stage.continuation.known |= self.best[0].known
            self.stage.reprice()
        return self.best

    def result(self, order: int) -> list[Count]:
        """The best play, counted to `order`. If its later hands are its own, they are made so."""
        play = self.best[0].play
        if self.model.refits:
            return self._with_own_later_hands(self.best, order)
        return self.best if len(self.best) > order else self.stage.counts(play, order)

    def _with_own_later_hands(self, counts: list[Count], order: int) -> list[Count]:
        stage, play, whole = self.stage, counts[0].play, order >= self.stage.exact_order
        close = STALE * target(stage, whole) / (50 if whole else 1)
        chances = stage.ending_chances(play, min(order, 1 + whole))
        for _ in range(FINISHES):
            worth = self.model.with_remainders(counts[-1]).worth
            if stage.refit(worth, counts[-1].known, chances).max() <= close and len(counts) > order:
                break
            if whole or len(counts) <= order:
                counts = stage.counts(play, order)
            else:  # card removal hardly bears on so small a change
                (plain,) = stage.counts(play, 0)
                more = [
                    (new.values - old.values) / new.reach
                    for new, old in zip(plain.sums, counts[0].sums, strict=True)
                ]
                counts = [replace(count.plus(more), known=plain.known) for count in counts]
        return counts

    def guess(self, steps: int) -> Play:
        """The latest play after a few steps on the model alone."""
        self.cfr.run(_Steps(self), steps)
        return self.play(self.cfr.current)

    def play(self, strategies: Sequence[Floats]) -> Play:
        return [self.unless_locked(role, each[IN]) for role, each in enumerate(strategies)]

    def unless_locked(self, role: int, go_in: Floats) -> Floats:
        return go_in if self.free else np.where(self.solved[role], go_in, self.stage.locked[role])

    def _round(self) -> Iterator[Play]:
        """Take some steps, and offer the plays that they suggest."""
        first = self.effort.first_round
        if (self.cfr.steps // first).bit_count() == 1 and self.settings.variant is None:
            self.cfr.restart_average()
        steps = min(max(self.cfr.steps, first), LONGEST_ROUND)
        left = self.effort.steps - self.cfr.steps
        steps = left if left < 1.5 * steps else steps  # a short last round is not worth its judge
        if self.model.refits and not self.cfr.steps and self.settings == USUAL:
            steps -= self._first_edges(steps)
        for done in track(range(0, steps, STEPS_PER_COUNT), "Solving"):
            if self.cfr.steps > ROUGH_STEPS:
                self._correct(self._average())
            self._take_steps(min(STEPS_PER_COUNT, steps - done))
        if self._has_thresholds:
            yield from self._thresholds()
        if not self._has_thresholds or self.cfr.steps > 4 * first:
            yield self._average()

    def _first_edges(self, steps: int) -> int:
        """Use a few of `steps` on a rough play, to give later hands some edges. Gives how many."""
        self._take_steps(min(ROUGH_STEPS, steps // 2))
        self.model.correct(self.stage.counts(self.play(self.cfr.average), 0)[0])
        return self.cfr.steps

    def _take_steps(self, steps: int) -> None:
        if not self.settings.trace:
            return self.cfr.run(_Steps(self), steps)
        for _ in range(steps):
            self.cfr.run(_Steps(self), 1)
            due = TRACE_SPACING * self.trace[-1][0] if self.trace else 0
            if self.cfr.steps >= min(due, self.effort.steps):
                self.trace.append((self.cfr.steps, self._exploitability(self.cfr.average)))

    def _exploitability(self, strategies: Sequence[Floats]) -> float:
        """With the search left as it was."""
        stage, order = self.stage, self.effort.fine_order
        counts, known = stage.counts(self.play(strategies), order), dict(stage.continuation.known)
        if self.model.refits:
            counts = self._with_own_later_hands(counts, order)
            stage.continuation.known = known
            stage.reprice()
        return float(counts[-1].gains.max())

    def _correct(self, play: Play) -> None:
        self.model.correct(self.stage.counts(play, self.effort.near_order)[-1])

    def _judge(self, play: Play) -> bool:
        """Count the play finely, and keep it if it is the best yet. Says if that is good enough."""
        stage, effort = self.stage, self.effort
        counts = stage.counts(play, effort.fine_order)
        near = counts[effort.near_order]
        if 0 < effort.near_order < effort.fine_order and stage.quick_grades.rounded:
            near = stage.counts(play, effort.near_order)[-1]  # on the grades that corrections use
        fine = self.model.learn(near, counts[-1])
        errors = EDGE_FELT * self.model.correct(near)
        if self.model.replays and stage.counter.REMOVES_CARDS:  # it is quick to count once more
            counts, errors = [fine := stage.counts(play, 0)[-1]], np.zeros(1)
        error = float((np.maximum(fine.gains * stage.solving, errors).T / stage.stakes).max())
        mistake = fine.worst_mistake if effort.mistake < np.inf else 0.0
        better = effort.shortfall(error, mistake) < effort.shortfall(self.error, self.mistake)
        if better or not effort.goal:  # with no goal, the steps were asked for
            self.error, self.mistake, self.best = error, mistake, counts
        return effort.shortfall(self.error, self.mistake) <= 1

    def _average(self) -> Play:
        """Without the traces of early steps, unless CFR is to be seen as it is."""
        return self.play(self.cfr.tidy_average(LEFT_OVER * self.settings.finish))

    def _own_reach(self, role: int, strategy: Floats) -> Floats:
        return self.stage.own[role].own_reach(strategy[IN]) + SLIP

    @property
    def _out_of_steps(self) -> bool:
        return self.cfr.steps >= self.effort.steps

    # Against locked players.

    def _improve_replies(self) -> None:
        """Policy iteration. Each reply improves on the last, from a game that stops at once.

        From any other start it could settle on a play that ends the game at a loss, while one that
        keeps it going would gain without limit.
        """
        stage, play, runaways = self.stage, self.play(self.cfr.current), 0
        self.model.correct(stage.counts(play, self.effort.near_order)[-1], refit=False)
        for replies in range(MOST_REPLIES, 0, -1):
            play, runaways = self._reply_to(play), (runaways + 1) * stage.continuation.runs_away
            early = self.model.refits and replies > MOST_REPLIES - ROUGH_REPLIES
            if replies > 1 and (early or 0 < runaways < PATIENCE):
                self._correct(play)
                continue
            self.error = np.inf
            if self._judge(play) or runaways >= PATIENCE:
                return

    def _reply_to(self, play: Play) -> Play:
        for _ in range(2 if self.stage.rules.second_chance else 1):
            gains = enumerate(self.model.gains(play))
            play = [self.unless_locked(role, (gain > 0).astype(float)) for role, gain in gains]
        return play

    # Where all declare together.

    @property
    def _has_thresholds(self) -> bool:
        few = len(self.stage.own) <= MOST_TRIED
        return self.settings.finish and few and not self.stage.continuation.space.turns

    @property
    def _worth_tracing(self) -> bool:
        """It is slow, so it is a last resort unless the count is quick and exact."""
        enough = max(self.effort.goal, 0 if self.stage.counter.REMOVES_CARDS else CIRCLING)
        return self.model.replays and self._has_thresholds and self.free and self.error > enough

    def _thresholds(self) -> Iterator[Play]:
        self._correct(play := self._average())
        true = self.stage.counter.REMOVES_CARDS and (self.model.replays or not self.model.refits)
        for _ in range(1 if true else FINISHES):
            for _ in range(self._cheap_tries):
                self._correct(play := self._as_thresholds(play))
            yield (play := self._as_thresholds(play))

    @property
    def _cheap_tries(self) -> int:
        """At thresholds, on the near count, before each that is judged."""
        near, fine = self.effort.near_order, self.effort.fine_order
        return (near < fine) * (3 if self.stage.work(fine) > ROUND_WORK else 1)

    def _as_thresholds(self, play: Play) -> Play:
        free = [role for role, solved in enumerate(self.solved) if solved.any()]

        def whole(chosen: Floats) -> Play:
            return [chosen[free.index(t), :, None] if t in free else p for t, p in enumerate(play)]

        def gains(chosen: Floats) -> Floats:
            return np.array(self.model.gains(whole(chosen)))[free, :, 0]

        rough, enough = np.array(play)[free, :, 0], self.effort.goal / 20
        return whole(finish.as_thresholds(gains, rough, self.stage.chances, enough))

    def _by_tracing(self) -> Iterator[Play]:
        """For a race that CFR circles, as it can with three seats or more."""

        def gains(plays: Floats) -> Floats:
            return np.array(self.model.gains(list(plays[:, :, None])))[:, :, 0]

        chances = self.stage.chances
        self.model.count_to(min(self.stage.order_for(TRACE_WORK), self.effort.fine_order))
        self._judge(self.best[0].play)
        for play in logit_path(gains, len(self.solved), len(chances)):
            go_in = np.where(abs(play - play.round()) < 1e-6, play.round(), play)
            if finish.regrets(go_in, gains(go_in), chances) <= TRACED_TO:
                break
        yield (traced := list(go_in[:, :, None]))
        yield self._as_thresholds(traced)
        yield traced  # once more, now that the continuation has been fitted to it


class _Steps:
    """The evaluator for CFR. One sweep serves a whole step, as each role is updated in turn."""

    def __init__(self, search: Search) -> None:
        self.search, self.stage = search, search.stage
        self.seated: Play = [np.zeros(0)] * self.stage.rules.seats
        self.values: Iterator[Floats] = iter(())

    def __call__(self, role: int, strategies: Sequence[Floats]) -> Floats:
        stage, last = self.stage, (role - 1) % len(strategies)
        for changed in [last] if self.seated[0].size else range(len(strategies)):
            latest = stage.slipping(self.search.unless_locked(changed, strategies[changed][IN]))
            for seat in stage.roles.members(changed):
                self.seated[seat] = latest
        if role == 0:
            self.values = self.search.model.values(self.seated)
        return next(self.values)


def _random_start(stage: StageGame, seed: int) -> list[Floats]:
    rng = np.random.default_rng(seed)
    return [out_and_in(rng.random(shape)) for shape in stage.shapes]
