"""A game in play, as OpenSpiel sees it: a thin cover on a `Table`."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import pyspiel

from games.cards import Cards
from games.errors import InputError
from games.spiel.chance import Outcomes, actions_for, cards_of, outcomes
from games.spiel.redeal import redeal
from games.table import CHANCE, OVER, Move, Table

SIMULTANEOUS = int(pyspiel.PlayerId.SIMULTANEOUS)


class GutsState(pyspiel.State):  # type: ignore[misc]
    """One player acts at a time."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.table: Table[Any] = game.start.__deepcopy__({})
        self.dealing: Cards = ()  # the first cards of a hand that takes several chance actions
        self.last_returns = [0.0] * game.rules.seats

    def current_player(self) -> int:
        return self.table.turn

    def is_terminal(self) -> bool:
        return self.table.turn == OVER

    def chance_outcomes(self) -> Outcomes:
        left = self.table.cards_left()
        if self.dealing:
            left = [card for card in left if card > self.dealing[-1]]
        return outcomes(len(self.table.rules.deck), left, self._cards_wanted())

    def returns(self) -> list[float]:
        """Money won so far. The first pot is charged with the first hand's reward."""
        table = self.table
        if table.turn != OVER and self.get_game().terminal_rewards:
            return [0.0] * len(table.money)
        return list(table.won)

    def rewards(self) -> list[float]:
        """Money won since the last decision."""
        return [now - then for now, then in zip(self.returns(), self.last_returns, strict=True)]

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        """What OpenSpiel's own method gives, without its trip through C++ and back."""
        seen: list[float] = self.get_game().recall.listed(self.table, self._viewer(player))
        return seen

    def observation_tensor(self, player: int | None = None) -> list[float]:
        """The same for an observation."""
        seen: list[float] = self.table.observation(self.table.view(self._viewer(player))).tolist()
        return seen

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Self:
        """A state that `player` cannot tell from this one, with this deal's secrets drawn anew."""
        game, rng = self.get_game(), np.random.default_rng(int(sampler() * 2**53))
        state: Self = game.new_initial_state()
        state.follow(redeal(game.start, self.table, player, rng))
        return state

    def follow(self, moves: Sequence[Move]) -> None:
        """Make a table's moves."""
        for action in self.actions_of(moves):
            self.apply_action(action)

    def actions_of(self, moves: Sequence[Move]) -> list[int]:
        """A table's moves as the actions of the sequential game."""
        size = len(self.table.rules.deck)
        runs = (actions_for(size, move) if isinstance(move, tuple) else [move] for move in moves)
        return [action for run in runs for action in run]

    def __str__(self) -> str:
        lines = [f"p{p}: {self.table.log_text(p)}" for p in range(len(self.table.logs))]
        dealing = [f"dealing {self.table.rules.deck.show(self.dealing)}"] if self.dealing else []
        return "\n".join(lines + dealing)

    def _viewer(self, player: int | None) -> int:
        player = self.current_player() if player is None else player
        if not 0 <= player < len(self.table.logs):
            raise InputError(f"only a player has a view of the game, and {player} is none")
        return player

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.table.legal_actions())

    def _apply_action(self, action: int) -> None:
        if self.table.turn == CHANCE:
            self._deal(self.dealing + self._cards(action))
        else:
            returns = self.returns()
            self.table.act(action)
            self.last_returns = returns

    def _action_to_string(self, player: int, action: int) -> str:
        if player == CHANCE:
            return f"deal {self.table.rules.deck.show(self._cards(action))} ({action})"
        return self.table.action_names()[action]

    def _deal(self, cards: Cards) -> None:
        if len(cards) >= self.table.cards_wanted:
            self.table.deal(cards)
            self.dealing = ()
        else:
            self.table.check_fresh(cards)
            self.dealing = cards

    def _cards_wanted(self) -> int:
        return self.table.cards_wanted - len(self.dealing)

    def _cards(self, action: int) -> Cards:
        return cards_of(len(self.table.rules.deck), action, self._cards_wanted())


class SimultaneousState(GutsState):
    """All act at once, but for an exchange. A joint action has a digit a player, 0's lowest."""

    def current_player(self) -> int:
        return SIMULTANEOUS if self.table.turn >= 0 and self.table.at_once else self.table.turn

    def follow(self, moves: Sequence[Move]) -> None:
        chosen: list[Move] = []  # by seat
        for move in moves:
            if self.current_player() != SIMULTANEOUS:
                super().follow([move])
                continue
            chosen.append(move)
            if len(chosen) == self.num_players():
                self.apply_actions([chosen[self.table.seat_of(p)] for p in range(len(chosen))])
                chosen.clear()

    def _legal_actions(self, player: int) -> list[int]:
        legal = self.table.legal_actions()
        return list(legal if player >= 0 else range(len(legal) ** self.num_players()))

    def _apply_action(self, action: int) -> None:
        if self.current_player() == SIMULTANEOUS:
            self._apply_actions(self._by_player(action))
        else:
            super()._apply_action(action)

    def _apply_actions(self, actions: Sequence[int]) -> None:
        returns = self.returns()
        self.table.act_together(actions)
        self.last_returns = returns

    def _action_to_string(self, player: int, action: int) -> str:
        if player != SIMULTANEOUS:
            return super()._action_to_string(player, action)
        return ", ".join(self.table.action_names()[each] for each in self._by_player(action))

    def _by_player(self, joint: int) -> list[int]:
        legal = self.table.legal_actions()
        return [legal[joint // len(legal) ** p % len(legal)] for p in range(self.num_players())]
