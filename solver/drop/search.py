"""CFR for a stage, with card removal as a correction.

Each step values the hands as if they were dealt independently, which is quick. Every few steps, a
count to first order says what card removal adds. Between rounds, a finer count says what that
still misses. Regrets are per visit to a spot, so the rarest spots are solved like any other.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.table import IN, OUT
from solver.cfr import Cfr, Settings
from solver.drop import thresholds
from solver.drop.counters.counter import Play, Sums, Sweep
from solver.drop.effort import Effort
from solver.drop.replays import Replayed
from solver.drop.sampling import remainders_by_spot
from solver.drop.stage import SLIP, Count, Stage
from solver.drop.tracing import logit_path
from solver.progress import track

STEPS_PER_COUNT = 25
LONGEST_ROUND = 400
FINISHES = 4  # tries at thresholds after a round, each with the corrections of the last
ROUGH_REPLIES = 4  # to settle the future on cheap counts, before the first dear one
EDGE_FELT = 0.2  # about how much of an error in the next pot's worth shows as exploitability
MOST_WEIGHT = 2  # of a step in a spot, over the usual
TRACE_SPACING = 1.4
LEFT_OVER = 2e-3  # a frequency this near to never or always is left over from early steps


def usual_variant(rules: DropRules) -> str:
    """Predicting settles bluffs and calls sooner, and gains nothing in the other games."""
    return "discounted" if rules.declare == "together" or rules.second_chance else "predictive"


class Search:
    """If it `refits`, the stage is a whole round of the future, whose edges it keeps up to date."""

    def __init__(self, stage: Stage, settings: Settings, refits: bool, start: Play | None) -> None:
        self.stage, self.settings, self.refits = stage, settings, refits
        self.together = stage.rules.declare == "together"
        self.replays = refits and stage.counter.REMOVES_CARDS and len(stage.state_pots) == 1
        self.solved = [np.isnan(locked) for locked in stage.locked]
        if settings.seed is not None:
            rng = np.random.default_rng(settings.seed)
            start = [rng.random(shape) for shape in stage.shapes]
        self.cfr = Cfr(
            [(2, *shape) for shape in stage.shapes],
            settings.variant or usual_variant(stage.rules),
            start and [np.array([1 - go_in, go_in]) for go_in in start],
            self._own_reach if stage.rules.second_chance else None,
        )
        self.corrections = [np.zeros((2, *shape)) for shape in stage.shapes]  # to the model
        self.usual_reach = [np.zeros(shape) for shape in stage.shapes]
        self.more_values, self.more_worth = self.corrections, np.zeros(1)  # fine less near count
        self.error = np.inf  # of the best play so far, as a share of the pot
        self.mistake = 0.0  # the most that any one of its hands gives up
        self.trace: list[tuple[int, float]] = []  # the average play's exploitability, by step
        self.misfit = 0.0  # above zero, what the counter leaves out is sampled after each round
        self.remainders = [np.zeros(1)] * len(stage.shapes)

    def run(self, effort: Effort) -> list[Count]:
        """The best play that is met, counted to each order up to the fine one."""
        self.effort, self.model = effort, self._model(effort.step_order)
        while True:
            for play in self._round():
                self._judge(play)
                if self._settled:
                    break
            hopeless = self.refits and self._replies_alone and self.stage.future.runs_away
            if self._settled or hopeless or self.cfr.steps >= effort.steps:
                break
        if self.replays and self.settings.finish and self.error > effort.goal:
            self._judge(self._by_tracing())
        if self.refits:
            self.stage.future.known |= self.best[0].known
            self.stage.reprice()
        return self.best

    def guess(self, steps: int) -> Play:
        """The latest play after a few steps on the model alone."""
        self.model = self._model(0)
        self.cfr.run(_Steps(self), steps)
        return self.play(self.cfr.current)

    def play(self, strategies: Sequence[Floats]) -> Play:
        return [self.unless_locked(team, each[IN]) for team, each in enumerate(strategies)]

    def unless_locked(self, team: int, go_in: Floats) -> Floats:
        return np.where(self.solved[team], go_in, self.stage.locked[team])

    def valued(self, team: int, sums: Sums, go_in: Floats) -> Floats:
        """[action, state, spot, hand]: the model's values, corrected, for a visit to each spot.

        A spot counts for more or less as it is reached more or less than usual, as in plain CFR.
        """
        values = self.stage.own[team].completed(sums.values, go_in)
        values += self.corrections[team] * sums.reach
        return np.asarray(values / np.maximum(sums.reach / MOST_WEIGHT, self.usual_reach[team]))

    def _own_reach(self, team: int, strategy: Floats) -> Floats:
        return self.stage.own[team].own_reach(strategy[IN]) + SLIP

    def _round(self) -> Iterator[Play]:
        """Take some steps, and offer the plays that they suggest."""
        if self._replies_alone and self.settings.finish:
            self.cfr.run(lambda team, _: self.corrections[team], STEPS_PER_COUNT)
            yield self._best_reply()
            return
        first = self.effort.first_round
        if (self.cfr.steps // first).bit_count() == 1 and self.settings.variant is None:
            self.cfr.restart_average()
        steps = min(max(self.cfr.steps, first), LONGEST_ROUND, self.effort.steps - self.cfr.steps)
        for done in track(range(0, steps, STEPS_PER_COUNT), "Solving"):
            if self.cfr.steps:
                self._correct(self._average())
            self._take_steps(min(STEPS_PER_COUNT, steps - done))
        play = self._average()
        if self.misfit and self.cfr.steps <= 4 * first:
            self.remainders = remainders_by_spot(self.stage, play, self.misfit)
        if self._has_thresholds:
            self._correct(play)
            for _ in range(FINISHES):
                if self.effort.near_order < self.effort.fine_order:  # a cheap try comes first
                    self._correct(play := self._as_thresholds(play))
                yield self._as_thresholds(play)
                if self.stage.exact_order == 0 and (self.replays or not self.refits):
                    break  # the model is the truth, so there is nothing new to try with
                play = self._latest
        if not self._has_thresholds or self.cfr.steps > 4 * first:
            yield self._average()

    def _take_steps(self, steps: int) -> None:
        if not self.settings.trace:
            return self.cfr.run(_Steps(self), steps)
        for _ in range(steps):
            self.cfr.run(_Steps(self), 1)
            due = TRACE_SPACING * self.trace[-1][0] if self.trace else 0
            if self.cfr.steps >= min(due, self.effort.steps):
                count = self.stage.counts(self.play(self.cfr.average), self.effort.fine_order)[-1]
                self.trace.append((self.cfr.steps, float(count.gains.max())))

    def _judge(self, play: Play) -> None:
        """Count the play finely, learn what the near count misses, and keep the best play."""
        counts = self.stage.counts(play, self.effort.fine_order)
        near, fine = counts[self.effort.near_order], counts[-1]
        self.more_values = [new - old for new, old in zip(fine.values, near.values, strict=True)]
        self.more_worth, self._latest = fine.worth - near.worth, play
        moved = self._correct(play, near)
        fine = fine.plus(self.remainders) if self.misfit else fine
        solving = self.stage.solving
        errors = np.maximum(fine.gains * solving, EDGE_FELT * moved)
        if self.replays:  # the model had allowed for the move
            counts = self.stage.counts(play, 0)
            errors = counts[-1].gains * solving
        error = float((errors.T / self.stage.stakes).max())
        mistake = fine.worst_mistake if self.effort.mistake < np.inf else 0.0
        if (
            self._shortfall(error, mistake) < self._shortfall(self.error, self.mistake)
            or self.effort.goal < 0
        ):
            self.error, self.mistake, self.best = error, mistake, counts

    def _shortfall(self, error: float, mistake: float) -> float:
        return max(error / self.effort.goal, mistake / self.effort.mistake)

    @property
    def _settled(self) -> bool:
        return self.effort.goal > 0 and self._shortfall(self.error, self.mistake) <= 1

    def _correct(self, play: Play, near: Count | None = None) -> Floats:
        """Set the model right at `play`, and refit the future. Gives how far the edges moved."""
        stage = self.stage
        near = near or stage.counts(play, self.effort.near_order)[-1]
        if not self.replays:
            for team, sums in enumerate(self.model.leaders(stage.seated(play))):
                self.usual_reach[team] = np.maximum(sums.reach, near.least_reach(team))
                wanted = near.values[team] + self.more_values[team]
                wanted += near.given(team, self.remainders[team]) if self.misfit else 0
                found = stage.own[team].completed(sums.values, play[team])
                self.corrections = [*self.corrections]
                self.corrections[team] = wanted - found / self.usual_reach[team]
        if not self.refits:
            return np.zeros(1)
        moved = stage.refit(near.worth + self.more_worth, near.known, stage.ending_chances(play))
        self.model = self._model(self.effort.step_order)
        return moved

    def _model(self, order: int) -> Sweep:
        return Replayed(self.stage) if self.replays else self.stage.model(order)

    def _average(self) -> Play:
        """Without the traces of early steps, unless CFR is to be seen as it is."""
        mean, now = self.play(self.cfr.average), self.play(self.cfr.current)
        if not self.settings.finish:
            return mean
        return [
            np.where((latest % 1 == 0) & (abs(usual - latest) < LEFT_OVER), latest, usual)
            for usual, latest in zip(mean, now, strict=True)
        ]

    @property
    def _replies_alone(self) -> bool:
        """Whether no state has two players to solve, so that a best reply is the answer."""
        return bool((self.stage.solving @ self.stage.teams.sizes).max() <= 1)

    def _best_reply(self) -> Play:
        if self.error < np.inf:
            return self._reply_to(self._latest)
        play = self.play(self.cfr.current)
        for _ in range(ROUGH_REPLIES if self.refits else 1):
            self._correct(play)
            play = self._reply_to(play)
        return play

    def _reply_to(self, play: Play) -> Play:
        for _ in range(1 + self.stage.rules.second_chance):
            play = [
                self.unless_locked(t, 1.0 * (gain > 0)) for t, gain in enumerate(self._gains(play))
            ]
        return play

    @property
    def _has_thresholds(self) -> bool:
        few = len(self.stage.own) <= thresholds.MOST_TEAMS
        return self.settings.finish and self.together and few and not self.stage.future.course.turns

    def _as_thresholds(self, play: Play) -> Play:
        free = [team for team, solved in enumerate(self.solved) if solved.any()]

        def seated(chosen: Floats) -> Play:
            return [
                chosen[free.index(t), :, None] if t in free else go for t, go in enumerate(play)
            ]

        def gains(chosen: Floats) -> Floats:
            return np.array(self._gains(seated(chosen)))[free, :, 0]

        chances = self.stage.counter.held.hands.chances
        return seated(thresholds.as_thresholds(gains, np.array(play)[free, :, 0], chances))

    def _gains(self, play: Play) -> list[Floats]:
        by_team = enumerate(self.model.leaders(self.stage.seated(play)))
        values = (self.valued(team, sums, play[team]) for team, sums in by_team)
        return [value[IN] - value[OUT] for value in values]

    def _by_tracing(self) -> Play:
        """For a race that CFR circles, as it can with three seats or more."""

        def gains(plays: Floats) -> Floats:
            return np.array(self._gains(list(plays[:, :, None])))[:, :, 0]

        if not all(solved.all() for solved in self.solved):
            return self._latest
        chances = self.stage.counter.held.hands.chances
        for play in logit_path(gains, len(self.solved), len(chances)):
            go_in = np.where(abs(play - play.round()) < 1e-6, play.round(), play)
            if thresholds.regrets(go_in, gains(go_in), chances) <= 1e-8:
                break
        self._judge(list(go_in[:, :, None]))
        return self._as_thresholds(list(go_in[:, :, None]))


class _Steps:
    """The evaluator for CFR. One sweep serves a whole step, as each team is updated in turn."""

    def __init__(self, search: Search) -> None:
        self.search, self.stage = search, search.stage
        self.seated: Play = []
        self.teams: Iterator[Sums] = iter(())

    def __call__(self, team: int, strategies: Sequence[Floats]) -> Floats:
        if team == 0:
            self.seated = self.stage.seated(self.search.play(strategies))
            self.teams = self.search.model.leaders(self.seated)
        else:
            latest = self.stage.slipping(
                self.search.unless_locked(team - 1, strategies[team - 1][IN])
            )
            for seat, its in enumerate(self.stage.teams.of):
                if its == team - 1:
                    self.seated[seat] = latest
        return self.search.valued(
            team, next(self.teams), self.seated[self.stage.teams.leaders[team]]
        )
