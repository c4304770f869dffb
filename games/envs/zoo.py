"""PettingZoo environments. They need the extra: `pip install 'guts-solver[pettingzoo]'`."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from games.envs.seeded import GameCounter, SeededGame, opening_table
from games.errors import InputError
from games.loading import load_rules
from games.rules import Rules
from games.table import OUT, OVER

Observation = dict[str, Any]
RENDER_MODES = ("ansi", "human")


class _Guts:
    """What both kinds share. An episode is a whole game, and rewards are in dollars."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "guts_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: Rules | str | Path = "house",
        *,
        pot: float | None = None,
        max_hands: int = 1000,
        render_mode: str | None = None,
        **changes: Any,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        rules = game.replace(**changes) if isinstance(game, Rules) else load_rules(game, **changes)
        self.rules, self.render_mode = rules, render_mode
        self.table = opening_table(rules, pot, max_hands)
        self.possible_agents = [f"player_{player}" for player in range(rules.seats)]
        self.agents: list[str] = []
        self._pot, self._games = pot, GameCounter()
        actions, features = len(self.table.action_names()), len(self._features(0))
        widest = float(np.finfo(np.float32).max)
        self.action_spaces: dict[str, Any] = {
            agent: spaces.Discrete(actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-widest, widest, (features,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(-widest, widest, (rules.seats * features,), np.float32)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def state(self) -> NDArray[np.float32]:
        """Every player's observation, one after another: for a critic, never for a policy."""
        return np.concatenate([self._features(player) for player in range(self.rules.seats)])

    def render(self) -> str | None:
        """The game so far, as each player saw it."""
        text = "\n".join(
            f"{agent}: {self.table.log_text(player)}"
            for player, agent in enumerate(self.possible_agents)
        )
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _start_game(self, seed: int | None) -> None:
        game = SeededGame(self.rules, *self._games.next(seed), self._pot, self.table.max_hands)
        self._game, self.table = game, game.table
        self.agents = list(self.possible_agents)

    def _paid(self, by_player: list[float]) -> dict[str, float]:
        rewards = dict(zip(self.possible_agents, by_player, strict=True))
        if self.render_mode == "human":
            self.render()
        return rewards

    def _observe(self, player: int, acting: bool) -> Observation:
        mask = np.zeros(len(self.table.action_names()), np.int8)
        mask[list(self.table.legal_actions())] = acting
        return {"observation": self._features(player), "action_mask": mask}

    def _features(self, player: int) -> NDArray[np.float32]:
        return self.table.observation(self.table.view(player))

    def _endings(self) -> tuple[dict[str, bool], dict[str, bool]]:
        """Terminations and truncations.

        A game that is cut short pays out its pot. Nothing more is to come, so it is terminated:
        a learner would add its guess at the rest of a truncated game to that payout.
        """
        over = self.table.turn == OVER
        return dict.fromkeys(self.agents, over), dict.fromkeys(self.agents, False)

    def _infos(self) -> dict[str, dict[str, Any]]:
        return {agent: {"cut_short": bool(self.table.cut_short)} for agent in self.agents}

    def _check_in_play(self) -> None:
        if not self.agents:
            raise InputError("no game is in play: call reset() first")


class GutsEnv(_Guts, AECEnv):  # type: ignore[misc]
    """Any game, one player at a time. A drop made together stays hidden until all have chosen."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._start_game(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations, self.truncations = self._endings()
        self.infos = self._infos()
        self.agent_selection = self.agents[self.table.turn]

    def observe(self, agent: str) -> Observation:
        player = self.possible_agents.index(agent)
        return self._observe(player, acting=player == self.table.turn)

    def step(self, action: Any) -> None:
        self._check_in_play()
        if self.table.turn == OVER:
            self._was_dead_step(action)
            return
        self.rewards = self._paid(self._game.act(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self.terminations, self.truncations = self._endings()
        self.infos = self._infos()
        self.agent_selection = self.agents[max(self.table.turn, 0)]


class GutsParallelEnv(_Guts, ParallelEnv):  # type: ignore[misc]
    """A game in which all declare together. One step is one drop.

    An exchange is made in turn, a step each. Those who wait have only action 0, which does nothing.
    """

    def __init__(self, game: Rules | str | Path = "house", **settings: Any) -> None:
        super().__init__(game, **settings)
        if not self.rules.together:
            raise InputError(f"players act in turn in {self.rules.name}: use env() instead")

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        self._start_game(seed)
        return self._observations(), self._infos()

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        self._check_in_play()
        chosen: list[Any] = [actions.get(agent) for agent in self.agents]
        game, turn = self._game, self.table.turn
        rewards = self._paid(
            game.act_together(chosen) if self.table.at_once else game.act(chosen[turn])
        )
        result = self._observations(), rewards, *self._endings(), self._infos()
        if self.table.turn == OVER:
            self.agents = []
        return result

    def _observations(self) -> dict[str, Observation]:
        seen = {}
        for player, agent in enumerate(self.agents):
            waits = not self.table.at_once and player != self.table.turn
            seen[agent] = self._observe(player, acting=not waits)
            seen[agent]["action_mask"][OUT] |= waits
        return seen


# The names that PettingZoo's own environments go by.
env = raw_env = GutsEnv
parallel_env = GutsParallelEnv
