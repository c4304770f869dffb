"""One learner at each of thousands of tables, on the batched engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit
from numpy.typing import ArrayLike

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.envs.batched import MAX_TABLES
from games.envs.seeded import GameCounter, check_seed, shuffled
from games.envs.tables import Tables, Terms
from games.errors import InputError
from games.table import OVER, whole_number
from solver.bots.bot import batch_actions
from solver.gym.learner_table import LearnerTable
from solver.gym.single import LearnerEnv, Observation
from solver.matches.drop import can_batch

_GAME_NUMBERS = 2**62  # so many that no two tables' runs of games meet


def vector_env(
    *game: Any,
    num_envs: int = 1,
    autoreset_mode: Any = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    render_mode: str | None = None,
    **arguments: Any,
) -> VectorEnv[Any, Any, Any]:
    """On the batched engine, which draws nothing, if it can be; and else one table at a time."""
    count, mode = whole_number(num_envs, "num_envs", 1, MAX_TABLES), AutoresetMode(autoreset_mode)
    unlimited = max_episode_steps in (None, -1)
    most_steps = None if unlimited else whole_number(max_episode_steps, "max_episode_steps", 1)
    table = LearnerTable(*game, **arguments)
    if isinstance(table.rules, DropRules) and can_batch(table.opponents) and not render_mode:
        return LearnerVectorEnv(table, count, mode, most_steps)

    def single() -> Any:
        terms = {"pot": table.opening.pot, "max_hands": table.opening.max_hands}
        env = LearnerEnv(table.rules, opponents=table.opponents, render_mode=render_mode, **terms)
        return TimeLimit(env, most_steps) if most_steps else env

    return SyncVectorEnv([single] * count, autoreset_mode=mode)


class LearnerVectorEnv(VectorEnv[Any, Any, Any]):
    """Plays as `LearnerEnv` does. Between steps, every table waits at the learner's turn."""

    def __init__(
        self, table: LearnerTable, num_envs: int, mode: AutoresetMode, most_steps: int | None
    ) -> None:
        self.rules, self.num_envs = cast(DropRules, table.rules), num_envs
        self.metadata = {"autoreset_mode": mode}
        self.single_observation_space = table.observation_space()
        self.single_action_space = table.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._opponents, self._mode, self._most_steps = table.opponents, mode, most_steps or np.inf
        self._masks = np.zeros((num_envs, len(table.opening.action_names())), np.int8)
        self._runs, self._bots = GameCounter(), list[Any]()
        terms = Terms(self.rules, 0, table.opening.pot, table.opening.max_hands)
        self._tables = Tables.start(terms, np.zeros(num_envs, int))
        self._player, self._turn, self._steps = np.zeros((3, num_envs), int)
        self._finished = np.ones(num_envs, bool)  # has shown the end of an episode, or had none

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed in a list sets that table's cards and seats. `reset_mask` picks the tables."""
        chosen = self._reset_mask(options or {})
        whole_seed, own_seeds = self._seeds(seed)
        key = self._runs.next(whole_seed)
        super().reset(seed=None if whole_seed is None else key[0])
        if not self._bots or (whole_seed is not None and chosen.all()):
            self._bots = [bot.fresh() for bot in self._opponents]  # one that learns starts again
        self._luck = np.random.default_rng(key)
        games = self._luck.integers(_GAME_NUMBERS, size=self.num_envs)
        for place, own in own_seeds.items():
            games[place] = np.random.default_rng(own).integers(_GAME_NUMBERS)
        self._tables.game[chosen] = games[chosen]
        self._start_games(chosen)
        self._let_the_bots_play()
        return self._observe(), self._info(np.zeros_like(chosen), chosen)

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Bools, Bools, dict[str, Any]]:
        chosen, resting = self._legal(np.asarray(actions)), self._finished.copy()
        acting, same_step = np.flatnonzero(~resting), self._mode == AutoresetMode.SAME_STEP
        self._tables.choices[acting, self._turn[acting]] = chosen[acting]
        self._turn[acting] += 1
        self._steps[acting] += 1
        self._let_the_bots_play()
        rewards, ended, cut_short = self._end_rounds()
        truncated = (self._steps >= self._most_steps) & ~resting
        self._start_games(ended if same_step else resting)
        self._let_the_bots_play()
        finished, final = ended | truncated, {}
        if not same_step:
            self._finished = finished
        elif finished.any():
            final = self._final_info(finished, truncated & ~ended, cut_short)
        seen = self._observe()
        info = self._info(cut_short & self._finished, np.ones_like(ended)) | final
        return seen, rewards, ended, truncated, info

    def action_masks(self) -> Any:
        """[table, action]: 1 for each legal action."""
        return self._masks.copy()

    def _reset_mask(self, options: dict[str, Any]) -> Bools:
        chosen = np.array(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InputError(f"reset_mask needs True or False for each of {self.num_envs} tables")
        if not (self._bots or chosen.all()):
            raise InputError("no game is in play: call reset() with no reset_mask first")
        return chosen

    def _seeds(self, seed: Any) -> tuple[int | None, dict[int, int]]:
        """One seed for everything, and any that are given to single tables, by table."""
        if not np.ndim(seed):
            return seed, {}
        if len(seed) != self.num_envs:
            raise InputError(f"give one seed, or one for each of the {self.num_envs} tables")
        own = {place: check_seed(each) for place, each in enumerate(seed) if each is not None}
        mixed = np.random.default_rng(list(own.values())).integers(_GAME_NUMBERS)
        return int(mixed) if own else None, own

    def _legal(self, actions: Ints) -> Ints:
        if not self._bots or (self._mode == AutoresetMode.DISABLED and self._finished.any()):
            raise InputError("a table has no game in play: call reset() first")
        tables, count = self._masks.shape
        if actions.shape != (tables,) or not np.isin(actions, range(count)).all():
            raise InputError(f"give an action, 0 to {count - 1}, for each of the {tables} tables")
        allowed = self._masks[np.arange(tables), actions.astype(int)]
        return np.where(allowed, actions, self._masks.argmax(axis=1))

    def _let_the_bots_play(self) -> None:
        """Until each table is at the learner's turn, or past the last turn of its round."""
        tables, seats = self._tables, self.rules.seats
        for turn in range(tables.turns):
            here = np.flatnonzero(self._turn == turn)
            asked = tables.asked(turn, here)
            self._turn[here[~asked]] += 1
            place = (turn + tables.deals[here] - self._player[here]) % seats  # the learner's is 0
            here, place = here[asked & (place > 0)], place[asked & (place > 0)]
            if len(here):
                views = tables.views(turn, here)
                tables.choices[here, turn] = batch_actions(self._bots, place - 1, views, self._luck)
                self._turn[here] += 1

    def _end_rounds(self) -> tuple[Floats, Bools, Bools]:
        """The learner's reward at each table, and whether its game ended or was cut short."""
        done = np.flatnonzero(self._turn == self._tables.turns)
        rewards, (ended, cut_short) = np.zeros(self.num_envs), np.zeros((2, self.num_envs), bool)
        if not len(done):
            return rewards, ended, cut_short
        settled, learner = self._tables.take(done), self._player[done]
        declared = ~settled.passing
        outcome = settled.end_round()
        self._tables.put(done, settled)
        self._turn[done] = np.where(outcome.ended, OVER, 0)
        rewards[done] = outcome.rewards[np.arange(len(done)), learner]
        ended[done], cut_short[done] = outcome.ended, outcome.cut_short

        assert outcome.shown
        places = (outcome.shown.player - learner[declared, None]) % self.rules.seats
        for place, bot in enumerate(self._bots, start=1):
            bot.watch(replace(outcome.shown, player=places), place)
        return rewards, ended, cut_short

    def _start_games(self, free: Bools) -> None:
        """A game's number gives its cards and the learner's seat, whatever other tables do."""
        games = self._tables.game[free] + 1
        self._tables.restart(np.flatnonzero(free), games)
        self._player[free] = shuffled(self.rules.seats, 1, games, 0)[:, 0]
        self._turn[free] = self._steps[free] = self._finished[free] = 0

    def _observe(self) -> Observation:
        """This sets the masks too. Both are all zeros where a game is over."""
        observations, self._masks[:] = np.zeros(self.observation_space.shape or (), np.float32), 0
        for turn in np.flatnonzero(np.bincount(self._turn.clip(0))).tolist():
            here = np.flatnonzero(self._turn == turn)
            views = self._tables.views(turn, here)
            observations[here], self._masks[here] = views.features(), views.legal
        return observations

    def _info(self, cut_short: Bools, given_at: Bools) -> dict[str, Any]:
        """As Gymnasium batches them: `_key` says at which tables `key` is given."""
        given = {"action_mask": self.action_masks(), "cut_short": cut_short}
        return given | {f"_{key}": given_at.copy() for key in given}

    def _final_info(self, finished: Bools, unended: Bools, cut_short: Bools) -> dict[str, Any]:
        """The last of these episodes. Those that only ran out of steps start again now."""
        seen = np.zeros((finished.sum(), *(self.single_observation_space.shape or ())), np.float32)
        if unended.any():
            seen[unended[finished]] = self._observe()[unended]
            self._start_games(unended)
            self._let_the_bots_play()
        last_seen = np.full(self.num_envs, None)
        last_seen[finished] = np.fromiter(seen, object)
        return {
            "final_obs": last_seen,
            "_final_obs": finished.copy(),
            "final_info": {"cut_short": cut_short, "_cut_short": finished.copy()},
            "_final_info": finished.copy(),
        }
