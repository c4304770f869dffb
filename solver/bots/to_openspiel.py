"""Our bots in OpenSpiel's clothes. OpenSpiel hands over the whole state; a bot gets its view."""

from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from games.errors import InputError
from games.spiel import GutsGame, GutsState
from solver.bots.bot import Bot
from solver.bots.players import Player, make_bot


class SpielPolicy(Policy):  # type: ignore[misc]
    """An OpenSpiel policy for every player of a `python_guts` game."""

    def __init__(self, game: GutsGame, player: Player = "equilibrium") -> None:
        super().__init__(game, list(range(game.num_players())))
        self.bot = make_bot(player, game.rules)

    def action_probabilities(
        self, state: GutsState, player_id: int | None = None
    ) -> dict[int, float]:
        return _chances(self.bot, state, state.current_player() if player_id is None else player_id)


class SpielBot(pyspiel.Bot):  # type: ignore[misc]
    """An OpenSpiel bot for one player of a `python_guts` game."""

    def __init__(
        self, game: GutsGame, player_id: int, player: Player = "equilibrium", seed: int = 0
    ) -> None:
        super().__init__()
        if not 0 <= player_id < game.num_players():
            raise InputError(f"player_id must be 0 to {game.num_players() - 1}, not {player_id}")
        self.bot = make_bot(player, game.rules).fresh()
        self._player_id, self._rng = player_id, np.random.default_rng([seed, player_id])

    def player_id(self) -> int:
        return self._player_id

    def restart_at(self, state: GutsState) -> None:
        """A view holds the whole game so far, so there is nothing to catch up on."""

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: GutsState) -> list[tuple[int, float]]:
        return list(_chances(self.bot, state, self._player_id).items())

    def step_with_policy(self, state: GutsState) -> tuple[list[tuple[int, float]], int]:
        return self.get_policy(state), self.step(state)

    def step(self, state: GutsState) -> int:
        action = self.bot.act(state.table.view(self._player_id), self._rng)
        self.inform_action(state, self._player_id, action)
        return action

    def inform_action(self, state: GutsState, player_id: int, action: int) -> None:
        """OpenSpiel never shows a bot the end of a game, so look one action ahead for it."""
        if type(self.bot).game_over is not Bot.game_over:
            after: Any = state.child(action)
            if after.is_terminal():
                self.bot.game_over(after.table.view(self._player_id))


def _chances(bot: Bot, state: GutsState, player: int) -> dict[int, float]:
    view = state.table.view(player) if player >= 0 else None
    if not (view and view.legal):
        return {}
    return dict(zip(view.legal, bot.checked_chances(view).tolist(), strict=True))
