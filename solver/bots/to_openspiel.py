"""Our bots in OpenSpiel's clothes. OpenSpiel hands over the whole state; a bot gets its view."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from games.errors import InputError
from games.spiel import GutsGame, unwrapped_game
from games.table import OVER, Table, View
from solver.bots.bot import Bot
from solver.bots.players import Player, make_bot


class SpielPolicy(Policy):  # type: ignore[misc]
    """An OpenSpiel policy for every player of a `python_guts` game, wrapped or not."""

    def __init__(self, game: pyspiel.Game, player: Player = "equilibrium") -> None:
        super().__init__(game, list(range(game.num_players())))
        self._guts = unwrapped_game(game)
        self.bot = make_bot(player, self._guts.rules)

    def action_probabilities(
        self, state: pyspiel.State, player_id: int | None = None
    ) -> dict[int, float]:
        if player_id is None and state.is_simultaneous_node():
            raise InputError("everyone acts at once here: give the player_id")
        player = state.current_player() if player_id is None else player_id
        return _chances(self.bot, _view(self._guts, state, player)) if player >= 0 else {}


class SpielBot(pyspiel.Bot):  # type: ignore[misc]
    """An OpenSpiel bot for one player of a `python_guts` game, wrapped or not."""

    def __init__(
        self, game: pyspiel.Game, player_id: int, player: Player = "equilibrium", seed: int = 0
    ) -> None:
        super().__init__()
        if not 0 <= player_id < game.num_players():
            raise InputError(f"player_id must be 0 to {game.num_players() - 1}, not {player_id}")
        self._guts = unwrapped_game(game)
        self.bot = make_bot(player, self._guts.rules).fresh()
        self._player_id, self._rng = player_id, np.random.default_rng([seed, player_id])
        self._watched: Table[Any] | None = None

    def player_id(self) -> int:
        return self._player_id

    def restart_at(self, state: pyspiel.State) -> None:
        """A view holds the whole game so far, so there is nothing to catch up on."""

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: pyspiel.State) -> list[tuple[int, float]]:
        return list(_chances(self.bot, _view(self._guts, state, self._player_id)).items())

    def step_with_policy(self, state: pyspiel.State) -> tuple[list[tuple[int, float]], int]:
        return self.get_policy(state), self.step(state)

    def step(self, state: pyspiel.State) -> int:
        action = self.bot.act(_view(self._guts, state, self._player_id), self._rng)
        self.inform_action(state, self._player_id, action)
        return action

    def inform_action(self, state: pyspiel.State, player_id: int, action: int) -> None:
        """OpenSpiel never shows a bot the end of a game, so look one action ahead for it.

        Where all act at once there is no looking ahead, so the table is looked at again later.
        """
        if type(self.bot).game_over is not Bot.game_over:
            self._learn()
            ahead = state if state.is_simultaneous_node() else state.child(action)
            self._watched = self._guts.unwrapped_state(ahead).table
            self._learn()

    def _learn(self) -> None:
        if self._watched and self._watched.turn == OVER:
            self.bot.game_over(self._watched.view(self._player_id))
            self._watched = None


def _view(game: GutsGame, state: pyspiel.State, player: int) -> View:
    """A table asks one player at a time, even where OpenSpiel asks them all."""
    view = game.unwrapped_state(state).table.view(player)
    return replace(view, legal=tuple(state.legal_actions(player)))


def _chances(bot: Bot, view: View) -> dict[int, float]:
    chances = bot.checked_chances(view).tolist() if view.legal else []
    return dict(zip(view.legal, chances, strict=True))
