"""One learner at each of thousands of tables, on the batched engine."""

from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.table import PASS_LOW
from games.envs.batched import MAX_TABLES
from games.envs.seeded import GameCounter
from games.envs.tables import Tables, Terms
from games.errors import InputError
from games.table import OUT, whole_number
from solver.bots.bot import BatchBot, batch_actions
from solver.gym.learner_table import LearnerTable
from solver.gym.single import LearnerEnv, Observation

MODES = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)


def vector_env(
    *game: Any, num_envs: int = 1, autoreset_mode: Any = AutoresetMode.NEXT_STEP, **arguments: Any
) -> VectorEnv[Any, Any, Any]:
    """On the batched engine if the game and the opponents allow, and else one table at a time."""
    count, setting = (
        whole_number(num_envs, "num_envs", 1, MAX_TABLES),
        LearnerTable(*game, **arguments),
    )
    mode = AutoresetMode(autoreset_mode)
    batch_bots = all(isinstance(bot, BatchBot) for bot in setting.opponents)
    if isinstance(setting.rules, DropRules) and batch_bots and mode in MODES:
        return LearnerVectorEnv(setting, count, mode)

    def single() -> LearnerEnv:
        rules, pot, max_hands = setting.rules, setting.opening.pot, setting.opening.max_hands
        return LearnerEnv(rules, opponents=setting.opponents, pot=pot, max_hands=max_hands)

    return SyncVectorEnv([single] * count, autoreset_mode=mode)


class LearnerVectorEnv(VectorEnv[Any, Any, Any]):
    """Plays as `LearnerEnv` does. Between steps, every table waits at the learner's turn."""

    def __init__(self, setting: LearnerTable, num_envs: int, autoreset_mode: AutoresetMode) -> None:
        assert isinstance(setting.rules, DropRules)
        self.rules, self.num_envs, self._setting = setting.rules, num_envs, setting
        self.metadata = {"autoreset_mode": autoreset_mode}
        self.single_observation_space = setting.observation_space()
        self.single_action_space = setting.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._actions = np.arange(len(setting.opening.action_names()))
        self._runs, self._bots = GameCounter(), list[Any]()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        key, opening, count = self._runs.next(seed), self._setting.opening, self.num_envs
        super().reset(seed=None if seed is None else key[0])
        if seed is not None or not self._bots:  # an opponent that learns starts again
            self._bots = [bot.fresh() for bot in self._setting.opponents]
        self._luck = np.random.default_rng(key)
        terms = Terms(self.rules, int(self._luck.integers(2**63)), opening.pot, opening.max_hands)
        self._tables, self._started = Tables.start(terms, np.arange(count)), count
        self._player = self._luck.integers(self.rules.seats, size=count)
        self._turn = np.zeros(count, int)
        self._resting = np.zeros(count, bool)  # has just shown the end of a game
        self._let_the_bots_play()
        return self._observe(), self._info(np.zeros(count, bool))

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Bools, Bools, dict[str, Any]]:
        chosen, acting = self._legal(np.asarray(actions)), np.flatnonzero(~self._resting)
        self._tables.choices[acting, self._turn[acting]] = chosen[acting]
        self._turn[acting] += 1
        self._let_the_bots_play()
        rewards, ended, cut_short = self._end_rounds()
        self._let_the_bots_play()
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            self._resting = ended.copy()
        observations, info = self._observe(), self._info(cut_short)
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and ended.any():
            info |= self._final_info(ended, cut_short)
        return observations, rewards, ended, np.zeros_like(ended), info

    def action_masks(self) -> Any:
        """[table, action]: 1 for each legal action."""
        beyond_first = self._actions - self._first_actions()[:, None]
        return ((beyond_first >= 0) & (beyond_first < 2) & ~self._resting[:, None]).astype(np.int8)

    def _first_actions(self) -> Ints:
        return np.where(self._tables.passing, PASS_LOW, OUT)

    def _legal(self, actions: Ints) -> Ints:
        if not self._bots:
            raise InputError("no game is in play: call reset() first")
        if actions.shape != (self.num_envs,) or not np.isin(actions, self._actions).all():
            raise InputError(
                f"give an action, 0 to {self._actions[-1]}, for each of the {self.num_envs} tables"
            )
        first = self._first_actions()
        return np.asarray(first + (actions == first + 1))

    def _let_the_bots_play(self) -> None:
        """Until each table is at the learner's turn, or past the last turn of its round."""
        tables, seats = self._tables, self.rules.seats
        turns = tables.choices.shape[1]
        for turn in range(turns):
            here = np.flatnonzero(self._turn == turn)
            asked = tables.asked(turn, here)
            self._turn[here[~asked]] = turns
            place = (turn + tables.deals[here] - self._player[here]) % seats  # the learner's is 0
            here, place = here[asked & (place > 0)], place[asked & (place > 0)]
            if len(here):
                views = tables.views(turn, here)
                tables.choices[here, turn] = batch_actions(self._bots, place - 1, views, self._luck)
                self._turn[here] += 1

    def _end_rounds(self) -> tuple[Floats, Bools, Bools]:
        """The learner's reward at each table, and whether its game ended or was cut short."""
        done = np.flatnonzero(self._turn == self._tables.choices.shape[1])
        rewards, (ended, cut_short) = np.zeros(self.num_envs), np.zeros((2, self.num_envs), bool)
        if not len(done):
            return rewards, ended, cut_short
        settled, learner = self._tables.take(done), self._player[done]
        declared = ~settled.passing
        outcome = settled.end_round()
        self._tables.put(done, settled)
        self._turn[done] = 0
        rewards[done] = outcome.rewards[np.arange(len(done)), learner]
        ended[done], cut_short[done] = outcome.ended, outcome.cut_short

        assert outcome.shown
        places = (outcome.shown.player - learner[declared, None]) % self.rules.seats
        for place, bot in enumerate(self._bots, start=1):
            bot.watch(replace(outcome.shown, player=places), place)
        self._start_games(done[outcome.ended])
        return rewards, ended, cut_short

    def _start_games(self, free: Ints) -> None:
        self._tables.restart(free, self._started + np.arange(len(free)))
        self._player[free] = self._luck.integers(self.rules.seats, size=len(free))
        self._started += len(free)

    def _observe(self) -> Observation:
        observations = np.zeros(self.observation_space.shape or (), np.float32)
        for turn in np.flatnonzero(np.bincount(self._turn)).tolist():
            here = np.flatnonzero((self._turn == turn) & ~self._resting)
            observations[here] = self._tables.views(turn, here).features()
        return observations

    def _info(self, cut_short: Bools) -> dict[str, Any]:
        """As Gymnasium batches them: `_key` says at which tables `key` is given."""
        given = {"action_mask": self.action_masks(), "cut_short": cut_short & self._resting}
        return given | {f"_{key}": np.ones(self.num_envs, bool) for key in given}

    def _final_info(self, ended: Bools, cut_short: Bools) -> dict[str, Any]:
        last_seen = np.full(self.num_envs, None)
        blanks = np.zeros((ended.sum(), *(self.single_observation_space.shape or ())), np.float32)
        last_seen[ended] = np.fromiter(blanks, object)
        return {
            "final_obs": last_seen,
            "_final_obs": ended.copy(),
            "final_info": {"cut_short": cut_short, "_cut_short": ended.copy()},
            "_final_info": ended.copy(),
        }
