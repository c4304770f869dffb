"""Every game as the OpenSpiel game `python_guts`."""

from functools import cached_property
from itertools import combinations
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from games.errors import InputError
from games.families import new_table
from games.loading import changed_rules, load_rules
from games.money import parse_dollars
from games.rules import Rules
from games.table import CHANCE, OVER, Kind, Table, event_text

MAX_HANDS = 1000

# A zero leaves the rule as the variant has it; cap_cents = -1 removes the cap.
_DEFAULTS: dict[str, Any] = {
    "ante_cents": 0,
    "cap_cents": 0,
    "max_hands": 100,
    "players": 0,
    "pot_cents": 0,
    "rules": "",
    "variant": "house",
    "weenie": False,
}
_GAME_TYPE = pyspiel.GameType(
    short_name="python_guts",
    long_name="Python Guts",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.REWARDS,
    max_num_players=25,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


def spiel_game(rules: Rules, pot: float | None = None, max_hands: int = 100) -> "GutsGame":
    """`python_guts` for any rules."""
    cents = 0 if pot is None else round(100 * parse_dollars(pot, "pot"))
    return GutsGame(_parameters(rules, cents, max_hands))


class GutsGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.rules = rules = _read_rules(params or {})
        given = _DEFAULTS | (params or {})
        cents, max_hands = given["pot_cents"], given["max_hands"]
        if max_hands > MAX_HANDS:
            raise InputError(f"max_hands must be at most {MAX_HANDS}, not {max_hands}")
        pot = parse_dollars(cents / 100, "pot") if cents else None
        self.start = table = new_table(rules, pot, max_hands)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(table.action_names()),
            max_chance_outcomes=len(rules.deck) ** 2,
            num_players=rules.seats,
            min_utility=-table.max_loss,
            max_utility=table.max_loss * (rules.seats - 1),
            utility_sum=0.0,
            max_game_length=max_hands * table.decisions_per_hand,
        )
        super().__init__(_GAME_TYPE, info, _parameters(rules, cents, max_hands))

    def new_initial_state(self) -> "GutsState":
        return GutsState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.start.max_hands * self.rules.cards_needed

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "GutsObserver":
        if isinstance(iig_obs_type, dict):  # OpenSpiel leaves out the type if it is the default
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if (
            params
            or not kind.public_info
            or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise InputError("python_guts observes one player's view, and takes no parameters")
        return GutsObserver(self.start, kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return GutsGame, (self.get_parameters(),)


class GutsState(pyspiel.State):  # type: ignore[misc]
    """A chance action deals one card, or two as `low * deck size + high` with low < high."""

    def __init__(self, game: GutsGame) -> None:
        super().__init__(game)
        self.table: Table[Any] = game.start.__deepcopy__({})
        self.opening_money = self.table.money
        self.last_returns = [0.0] * game.rules.seats

    def current_player(self) -> int:
        return self.table.turn

    def is_terminal(self) -> bool:
        return self.table.turn == OVER

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.table.legal_actions())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        actions, size = self.table.cards_left(), len(self.table.rules.deck)
        if self.table.cards_wanted == 2:
            actions = [low * size + high for low, high in combinations(actions, 2)]
        chance = 1 / len(actions)
        return [(action, chance) for action in actions]

    def _apply_action(self, action: int) -> None:
        if self.table.turn == CHANCE:
            self.table.deal(self._cards(action))
        else:
            returns = self.returns()
            self.table.act(action)
            self.last_returns = returns

    def _action_to_string(self, player: int, action: int) -> str:
        if player == CHANCE:
            return f"deal {self.table.rules.deck.show(self._cards(action))} ({action})"
        return self.table.action_names()[action]

    def returns(self) -> list[float]:
        """Money won so far. The first pot is charged with the first hand's reward."""
        table = self.table
        started = table.hands_played or table.money != self.opening_money
        return list(table.money) if started else [0.0] * len(table.money)

    def rewards(self) -> list[float]:
        """Money won since the last decision."""
        return [now - then for now, then in zip(self.returns(), self.last_returns, strict=True)]

    def __str__(self) -> str:
        return "\n".join(_log_text(self.table, player) for player in range(self.num_players()))

    def _cards(self, action: int) -> tuple[int, ...]:
        size = len(self.table.rules.deck)
        return (action,) if action < size and self.table.cards_wanted == 1 else divmod(action, size)


class GutsObserver:
    """This hand's features; with perfect recall, also a row for each event that the player saw."""

    def __init__(self, start: Table[Any], perfect_recall: bool) -> None:
        self.perfect_recall = perfect_recall
        self.shapes = {name: part.shape for name, part in start.features(0).items()}
        if perfect_recall:
            self.shapes["log"] = (start.max_hands * start.log_rows_per_hand, 3)
        self.tensor = np.zeros(sum(np.prod(shape) for shape in self.shapes.values()), np.float32)

    @cached_property
    def dict(self) -> dict[str, Any]:
        ends = np.cumsum([np.prod(shape) for shape in self.shapes.values()])
        parts = zip(self.shapes.items(), np.split(self.tensor, ends[:-1]), strict=True)
        return {name: part.reshape(shape) for (name, shape), part in parts}

    def set_from(self, state: GutsState, player: int) -> None:
        self.tensor.fill(0)
        for name, part in state.table.features(player).items():
            self.dict[name][...] = part
        if self.perfect_recall:
            rows = _log_rows(state.table, player)
            self.dict["log"][: len(rows)] = rows

    def string_from(self, state: GutsState, player: int) -> str:
        if self.perfect_recall:
            return _log_text(state.table, player)
        table, view = state.table, state.table.view(player)
        return (
            f"seat {view.seat}, cards [{table.rules.deck.show(view.cards)}], pot {view.pot:.12g}, "
            f"round {view.round}, before {view.before}, score {view.score}, details {view.details}"
        )


def _log_text(table: Table[Any], player: int) -> str:
    deck, actions = table.rules.deck, table.action_names()
    return f"p{player}: " + "; ".join(event_text(e, deck, actions) for e in table.logs[player])


def _log_rows(table: Table[Any], player: int) -> list[tuple[float, float, float]]:
    """(kind, player, card or action or money), each scaled to be near one."""
    seats, size = table.rules.seats, len(table.rules.deck)
    return [
        (event.kind / len(Kind), event.player / seats, value)
        for event in table.logs[player]
        for value in [card / size for card in event.cards]
        or [event.action + np.arcsinh(event.amount)]
    ]


def _read_rules(params: dict[str, Any]) -> Rules:
    given = _DEFAULTS | params
    pairs = (setting.partition(":") for setting in given["rules"].split(";") if setting)
    changes: dict[str, Any] = {key: unquote(value) for key, _, value in pairs}
    # OpenSpiel appends the defaults, sorted, after the parameters that it was given. So a
    # "weenie" that is not last was asked for, and turns off a variant's own weenie rule.
    if given["weenie"] or "weenie" in list(params)[:-1]:
        changes["weenie"] = given["weenie"]
    if given["players"]:
        changes["seats"] = given["players"]
    if given["ante_cents"]:
        changes["ante"] = given["ante_cents"] / 100
    if given["cap_cents"]:
        changes["cap"] = None if given["cap_cents"] == -1 else given["cap_cents"] / 100
    return load_rules(given["variant"], **changes)


def _parameters(rules: Rules, pot_cents: int, max_hands: int) -> dict[str, Any]:
    """Parameters that survive the game string, which floats, commas and brackets do not."""
    settings = (
        f"{key}:{quote(' '.join(value) if isinstance(value, tuple) else str(value), safe='')}"
        for key, value in changed_rules(rules).items()
        if key != "seats"
    )
    return _DEFAULTS | {
        "max_hands": max_hands,
        "players": rules.seats,
        "pot_cents": pot_cents,
        "rules": ";".join(settings),
        "variant": rules.game,
        "weenie": getattr(rules, "weenie", False),
    }


pyspiel.register_game(_GAME_TYPE, GutsGame)
