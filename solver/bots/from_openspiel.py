"""OpenSpiel's policies and bots, seated at our tables. They are handed a whole `GutsState`."""

from abc import abstractmethod
from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from inspect import isfunction
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
import pyspiel

from games.arrays import Floats
from games.envs import SeededGame
from games.errors import InputError
from games.money import dollars
from games.rules import Rules
from games.spiel import MAX_HANDS, GutsGame, GutsState, spiel_game, unwrapped_game
from games.table import OVER, Table, View
from solver.bots.bot import Bot, checked, draw


@runtime_checkable
class AnyPolicy(Protocol):
    """OpenSpiel's policies, in Python or C++. Their own module takes a second to import."""

    def action_probabilities(self, state: Any) -> Any: ...


Foreign: TypeAlias = AnyPolicy | pyspiel.Bot | list[pyspiel.Bot]
PROBES = 100  # games, to find how far a policy that carries no game goes
PROBED_HANDS = 4  # a table of information states that goes further is taken to go all the way

_game = lru_cache(maxsize=32)(spiel_game)


class OpenSpielPlayer(Bot):
    """Follows a table in a state of its own."""

    own_game: GutsGame | None = None
    portable = False  # they may keep a state of their own, and cannot all be pickled

    def __init__(self, rules: Rules, name: str) -> None:
        super().__init__(rules, name)
        self._table: Table[Any] | None = None

    @abstractmethod
    def state_chances(self, state: GutsState) -> Floats:
        """How often the player whose turn it is takes each legal action."""

    def chances(self, view: View) -> Floats:
        raise InputError(f"{self.name} needs more than a view: seat it in a match, or in OpenSpiel")

    def fresh(self) -> Self:
        return copy(self)

    def take_turn(self, table: Table[Any], rng: np.random.Generator) -> int:
        return draw(table.legal_actions(), self.state_chances(self.state_at(table)), rng)

    def state_at(self, table: Table[Any]) -> GutsState:
        if table is not self._table:
            self._table, self._player = table, table.turn
            game = game_like(self.own_game, self.rules, table.first_pot, table.max_hands)
            self._state = game.new_initial_state()
            self._start()
        for action in self._state.actions_of(table.moves[len(self._state.table.moves) :]):
            self._hear(action)
            self._state.apply_action(action)
        return self._state

    def _start(self) -> None:
        """Called before the first move of each game."""

    def _hear(self, action: int) -> None:
        """Called before each action is applied."""


class OpenSpielPolicy(OpenSpielPlayer):
    def __init__(self, policy: Any, rules: Rules | None) -> None:
        self._policy, self._covered = policy, dict[float, int]()
        if hasattr(policy, "game"):
            self.own_game = unwrapped_game(policy.game)
            rules, self.own_pot = self.own_game.rules, self.own_game.start.pot
        if rules is None:
            raise InputError("a C++ policy carries no rules: give them too")
        super().__init__(rules, "the policy")

    def state_chances(self, state: GutsState) -> Floats:
        if (chances := self._look_up(state)) is None:
            raise self._uncovered(state.table.first_pot)
        return chances

    def hands_covered(self, pot: float) -> int:
        if pot not in self._covered:
            self._covered[pot] = self._probe(pot)
        if not self._covered[pot]:
            raise self._uncovered(pot)
        return self._covered[pot]

    def _look_up(self, state: GutsState) -> Floats | None:
        try:
            answer = dict(self._policy.action_probabilities(state))
        except (KeyError, pyspiel.SpielError):
            return None
        legal = state.table.legal_actions()
        return checked([answer.get(a, 0) for a in legal], legal, self.name) if answer else None

    def _probe(self, pot: float) -> int:
        """How far into some random games it has answers of its own."""
        own, known = self.own_game, 0
        if own and own.start.pot == pot:
            return own.start.max_hands
        depth = 1 if own else PROBED_HANDS
        for state in self._random_states(pot, depth):
            hand, chances = state.table.hands_played + 1, self._look_up(state)
            if chances is None:  # a table that has no default misses nothing of its own game
                return hand - 1
            if np.ptp(chances) or not self._hides_misses():
                known = max(known, hand)
            if known == depth:
                return own.start.max_hands if own else MAX_HANDS
        return known or int(self._lists(next(self._random_states(pot, 1))))

    def _random_states(self, pot: float, max_hands: int) -> Iterator[GutsState]:
        rng, follower = np.random.default_rng(0), self.fresh()
        for number in range(PROBES):
            game = SeededGame(self.rules, 0, number, pot, max_hands)
            while game.table.turn != OVER:
                yield follower.state_at(game.table)
                game.act(rng.choice(game.table.legal_actions()))

    def _hides_misses(self) -> bool:
        """Whether it gives even chances where it has no entry, as those of sampled CFR do."""
        from open_spiel.python.algorithms.mccfr import AveragePolicy

        return type(self._policy) is pyspiel.Policy or isinstance(self._policy, AveragePolicy)

    def _lists(self, state: GutsState) -> bool:
        """Whether even chances are a real entry. Asked by name, a C++ policy has no default."""
        try:
            name = state.information_state_string()
            return not self.own_game and bool(self._policy.get_state_policy(name))
        except pyspiel.SpielError:
            return False

    def _uncovered(self, pot: float) -> InputError:
        own = self.own_game
        cure = (
            f"it was made for a pot of {dollars(own.start.pot)} and max_hands = "
            f"{own.start.max_hands}, so ask about that game, or train it on this one"
            if own
            else "give the rules and the pot that it was trained with, or train it longer"
        )
        return InputError(
            f"the policy does not cover {self.rules.name} at {self.rules.seats} seats and a pot "
            f"of {dollars(pot)}: {cure}"
        )


class OpenSpielBots(OpenSpielPlayer):
    """One OpenSpiel bot for each player, or a lone one, which has to stay as the one player."""

    def __init__(self, bots: Any, rules: Rules) -> None:
        self.one_player = isinstance(bots, pyspiel.Bot)
        self._bots = [bots] * rules.seats if self.one_player else list(bots)
        if len(self._bots) != rules.seats:
            raise InputError(f"give a list of {rules.seats} OpenSpiel bots, one for each player")
        if any(isinstance(bot, pyspiel.ISMCTSBot) for bot in self._bots):
            raise InputError(
                "OpenSpiel's C++ IS-MCTS cannot play a game written in Python: use "
                "open_spiel.python.algorithms.ismcts"
            )
        super().__init__(rules, type(self._bots[0]).__name__)

    def take_turn(self, table: Table[Any], rng: np.random.Generator) -> int:
        state = self.state_at(table)
        return _step(self._bot_for(state), state.clone())

    def game_over(self, view: View) -> None:
        if self._table:
            self.state_at(self._table)

    def state_chances(self, state: GutsState) -> Floats:
        bot, legal = self._bot_for(state), state.table.legal_actions()
        # OpenSpiel's own Python bots give their policy without saying that they do.
        if bot.provides_policy() or isfunction(type(bot).step_with_policy):
            answer = dict(bot.step_with_policy(state)[0])
        else:
            answer = {_step(bot, state): 1}
        return checked([answer.get(action, 0) for action in legal], legal, self.name)

    def _bot_for(self, state: GutsState) -> Any:
        player = state.table.turn
        bot = self._bots[player]
        if (made_for := getattr(bot, "player_id", lambda: player)()) != player:
            raise InputError(
                f"{self.name} was made for player {made_for} but sits as player {player}: "
                f"give a list of {self.rules.seats} OpenSpiel bots, one for each player"
            )
        return bot

    def _start(self) -> None:
        self._bots[self._player].restart()

    def _hear(self, action: int) -> None:
        if (actor := self._state.table.turn) != self._player:
            self._bots[self._player].inform_action(self._state, actor, action)


def game_like(own: GutsGame | None, rules: Rules, pot: float, max_hands: int) -> GutsGame:
    """A tensor's size follows the limit on hands, so a policy keeps that of its `own` game."""
    return _game(rules, pot, own.start.max_hands if own else max_hands)


def _step(bot: Any, state: GutsState) -> int:
    """The C++ MCTS bot's own `step` lets go of Python's lock, and crashes on a game in Python."""
    step = pyspiel.Bot.step if isinstance(bot, pyspiel.MCTSBot) else type(bot).step
    return int(step(bot, state))


def are_bots(player: object) -> bool:
    each = player if isinstance(player, list | tuple) else [player]
    return bool(each) and all(isinstance(bot, pyspiel.Bot) for bot in each)
