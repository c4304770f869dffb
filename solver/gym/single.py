"""One learner at one table, in any game."""

import textwrap
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from games.envs.seeded import GameCounter, SeededGame
from games.errors import InputError
from games.table import OVER
from solver.gym.learner_table import LearnerTable

Observation = NDArray[np.float32]


class LearnerEnv(gymnasium.Env[Observation, Any]):
    """An episode is a whole game from a random seat, and a step is one of the learner's choices.

    The arguments are `LearnerTable`'s. An action that is not legal just then counts as the first
    legal one, since Gymnasium's tools choose from the whole space.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, *game: Any, render_mode: str | None = None, **setting: Any) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode is 'ansi', 'rgb_array' or None, not {render_mode!r}")
        self._setting, self.render_mode = LearnerTable(*game, **setting), render_mode
        self.rules, self.table, self.player = self._setting.rules, self._setting.opening, 0
        self.observation_space = self._setting.observation_space()
        self.action_space = self._setting.action_space()
        self._games, self._bots = GameCounter(), [bot.fresh() for bot in self._setting.opponents]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        key, opening = self._games.next(seed), self._setting.opening
        super().reset(seed=None if seed is None else key[0])
        if seed is not None:  # an opponent that learns starts again
            self._bots = [bot.fresh() for bot in self._setting.opponents]
        self._luck = np.random.default_rng(key)
        self._game = SeededGame(self.rules, *key, opening.pot, opening.max_hands)
        self.table, self.player = self._game.table, int(self._luck.integers(self.rules.seats))
        self._rewarded = 0.0
        self._let_the_bots_play()
        return self._observe(), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A game that is cut short pays out its pot, so it is terminated and never truncated."""
        if self.table.turn != self.player:
            raise InputError("no game is in play: call reset() first")
        legal, actions = self.table.legal_actions(), range(len(self.table.action_names()))
        if np.size(action) != 1 or action not in actions:
            raise InputError(f"an action is 0 to {actions[-1]}, not {action}")
        self._game.act(action if action in legal else legal[0])
        self._let_the_bots_play()
        had, self._rewarded = self._rewarded, self.table.won[self.player]
        return self._observe(), self._rewarded - had, self.table.turn == OVER, False, self._info()

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action."""
        mask = np.zeros(len(self.table.action_names()), np.int8)
        mask[list(self.table.legal_actions())] = 1
        return mask

    def render(self) -> Any:
        """The game so far, as the learner saw it."""
        text = self.table.log_text(self.player) if self.render_mode else None
        return _picture(text) if text and self.render_mode == "rgb_array" else text

    def _let_the_bots_play(self) -> None:
        table, seats = self.table, self.rules.seats
        while table.turn not in (self.player, OVER):
            bot = self._bots[(table.turn - self.player) % seats - 1]
            self._game.act(bot.take_turn(table, self._luck))
        if table.turn == OVER:
            for place, bot in enumerate(self._bots, start=1):
                bot.game_over(table.view((self.player + place) % seats))

    def _observe(self) -> Observation:
        """All zeros once the game is over."""
        seen = self.table.observation(self.table.view(self.player))
        return np.zeros_like(seen) if self.table.turn == OVER else seen

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks(), "cut_short": bool(self.table.cut_short)}


def _picture(text: str) -> NDArray[np.uint8]:
    """[row, column, colour]: as much of the end of the text as fits."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas: Any = FigureCanvasAgg(Figure(figsize=(6.4, 3.2), dpi=100))
    lines = "\n".join(textwrap.wrap(text, 72)[-18:])
    canvas.figure.text(0.02, 0.97, lines, family="monospace", size=10, va="top")
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]
