"""The game object: its terms, and what OpenSpiel's algorithms may assume of it."""

from functools import cached_property
from typing import Any

import pyspiel

from games.errors import InputError
from games.families import new_table
from games.rules import MAX_RANKS, Rules
from games.spiel.observers import PartObserver, RecallObserver
from games.spiel.parameters import (
    DEFAULTS,
    DEFAULTS_FOLLOW,
    asked_for,
    read_table,
    table_parameters,
)
from games.spiel.state import GutsState, SimultaneousState
from games.table import given_pot, whole_number

MAX_HANDS = 1000
_WRAPPERS = ("cached_tree", "add_noise", "turn_based_simultaneous_game")  # they keep its actions


def spiel_game(
    rules: Rules,
    pot: float | None = None,
    max_hands: int = 100,
    *,
    simultaneous: bool = False,
    terminal_rewards: bool = False,
) -> "GutsGame":
    """`python_guts` for any rules."""
    terms = {"simultaneous": simultaneous, "terminal_rewards": terminal_rewards}
    table = table_parameters(rules, given_pot(rules, pot))
    return GutsGame(table | terms | {"max_hands": max_hands})


def unwrapped_game(game: pyspiel.Game) -> "GutsGame":
    """`python_guts` itself, out of any of OpenSpiel's wrappers."""
    if isinstance(game, GutsGame):
        return game
    name, params = game.get_type().short_name, game.get_parameters()
    while name in _WRAPPERS:
        params = dict(params["game"])
        name = params.pop("name")
    if name != "python_guts":
        raise InputError(f"{game} is not a game of guts: use python_guts")
    return GutsGame(params)


class GutsGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        rules, pot = read_table(params or {})
        given = DEFAULTS | (params or {})
        max_hands = whole_number(given["max_hands"], "max_hands", 1, MAX_HANDS)
        forms = {key: bool(given[key]) for key in ("simultaneous", "terminal_rewards")}
        self.simultaneous, self.terminal_rewards = forms.values()
        if self.simultaneous and not rules.together:
            raise InputError(f"players act in turn in {rules.name}: leave out simultaneous")
        self.rules = rules
        self.start = table = new_table(rules, pot, max_hands)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(table.action_names()),
            max_chance_outcomes=len(rules.deck) ** 2,
            num_players=rules.seats,
            min_utility=-table.max_loss,
            max_utility=table.max_loss * (rules.seats - table.keeps_money),
            utility_sum=0.0 if table.keeps_money else None,
            max_game_length=max_hands * table.decisions_per_hand,
        )
        terms = DEFAULTS | table_parameters(rules, pot) | forms | {"max_hands": max_hands}
        super().__init__(_game_type(DEFAULTS, table.keeps_money, **forms), info, terms)

    @cached_property
    def recall(self) -> RecallObserver:
        """The observer of information states that all of this game's states share."""
        return RecallObserver(self.start)

    def new_initial_state(self) -> GutsState:
        return (SimultaneousState if self.simultaneous else GutsState)(self)

    def unwrapped_state(self, state: pyspiel.State) -> GutsState:
        """A wrapper hides the state inside it, so play its history again."""
        if isinstance(state, GutsState):
            return state
        own, history = self.new_initial_state(), state.history()
        while len(history) >= (acting := self.rules.seats if own.is_simultaneous_node() else 1):
            actions, history = history[:acting], history[acting:]
            own.apply_actions(actions) if acting > 1 else own.apply_action(*actions)
        return own

    def max_chance_nodes_in_history(self) -> int:
        return self.start.max_hands * 2 * self.rules.cards_needed  # each may be exchanged

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> PartObserver | None:
        """None, as OpenSpiel expects, for a kind of observer that the game lacks."""
        if isinstance(iig_obs_type, dict):  # OpenSpiel leaves out the type if it is the default
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        public = kind.public_info
        private = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        everyones = kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS
        if params or everyones or not (public or private):
            return None
        if kind.perfect_recall:
            return RecallObserver(self.start) if public and private else None
        return PartObserver(self.start, public, private)

    def __reduce__(self) -> tuple[Any, ...]:
        return GutsGame, (self.get_parameters(),)


def _game_type(
    parameters: dict[str, Any],
    zero_sum: bool = True,
    simultaneous: bool = False,
    terminal_rewards: bool = False,
) -> Any:
    dynamics, rewards = pyspiel.GameType.Dynamics, pyspiel.GameType.RewardModel
    sums = pyspiel.GameType.Utility
    return pyspiel.GameType(
        short_name="python_guts",
        long_name="Python Guts",
        dynamics=dynamics.SIMULTANEOUS if simultaneous else dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=sums.ZERO_SUM if zero_sum else sums.GENERAL_SUM,
        reward_model=rewards.TERMINAL if terminal_rewards else rewards.REWARDS,
        max_num_players=MAX_RANKS,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        provides_factored_observation_string=True,
        parameter_specification=parameters,
    )


class _LoadedGame(GutsGame):
    """A class, because OpenSpiel would free a function after Python has shut down, and crash."""

    def __init__(self, params: dict[str, Any]) -> None:
        super().__init__(asked_for(params))


pyspiel.register_game(_game_type(DEFAULTS | {DEFAULTS_FOLLOW: False}), _LoadedGame)
