"""How exploitable a user's own policy is."""

from collections.abc import Callable, Iterator
from inspect import isfunction
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from games.arrays import Floats
from games.cards import Cards
from games.declaring import declaring
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs.seeded import opening_table
from games.errors import InputError
from games.rules import Rules
from games.spiel import GutsGame, GutsState, spiel_game
from games.table import IN, OUT
from solver.bots.making import Player, check_same_rules, make_bot
from solver.bots.sparring import PlaybookBot
from solver.bots.strategy import Strategy, go_in_table, spots
from solver.progress import track
from solver.solution import Accuracy

Measurable: TypeAlias = Player | Policy | pyspiel.Policy | list[pyspiel.Bot]


def exploitability(
    player: Measurable, rules: Rules | None = None, pot: float | None = None
) -> Accuracy:
    """The most that one seat gains, for a hand, at a table where everyone plays as `player` does.

    `player` is anything that `make_bot` takes, an OpenSpiel policy, or an OpenSpiel bot for each
    player. A policy's own game supplies the rules and the pot.
    """
    from solver import exploit

    if isinstance(player, Policy) and pot is None:
        pot = _game_of(player).start.pot
    strategy = strategy_of(player, rules, pot)
    return exploit.exploitability(strategy.rules, strategy.go_in, pot)


def strategy_of(
    player: Measurable, rules: Rules | None = None, pot: float | None = None
) -> Strategy:
    """How `player` plays a game's first hand: it is asked about every holding at every spot."""
    if isinstance(player, Policy):
        game = _game_of(player)
        check_same_rules(game.rules, rules or game.rules, "the policy")
        if pot not in (None, game.start.pot):
            game = spiel_game(game.rules, pot, game.start.max_hands)
        return _ask(game, lambda state: player.action_probabilities(state).get(IN, 0))
    if isinstance(player, pyspiel.Policy | pyspiel.Bot | list | tuple):
        if rules is None:
            raise InputError("OpenSpiel's bots and C++ policies carry no rules: give them too")
        return _ask(spiel_game(rules, pot), _asker(player, rules))
    bot = make_bot(player, rules)
    drop = _one_deal(bot.rules)
    if isinstance(bot, Strategy):
        return bot
    if isinstance(bot, PlaybookBot):
        return Strategy(
            drop, go_in_table(bot.playbook.at(opening_table(drop, pot, 1).pot)), bot.name
        )
    return _ask(
        spiel_game(drop, pot), lambda s: bot.checked_chances(s.table.view(s.table.turn))[IN]
    )


def _game_of(policy: Any) -> GutsGame:
    if not isinstance(policy.game, GutsGame):
        raise InputError(f"this policy is for {policy.game}: give one for python_guts")
    return policy.game


def _one_deal(rules: Rules) -> DropRules:
    if not isinstance(rules, DropRules) or rules.legs:
        raise InputError(
            f"play in {rules.name} depends on more than one drop: measure it with a match instead"
        )
    return rules


def _asker(player: Any, rules: Rules) -> Callable[[GutsState], float]:
    if isinstance(player, pyspiel.Policy):
        return lambda state: dict(player.action_probabilities(state)).get(IN, 0)
    bots = list(player) if isinstance(player, list | tuple) else [player]
    if len(bots) != rules.seats or not all(isinstance(bot, pyspiel.Bot) for bot in bots):
        raise InputError(f"give a list of {rules.seats} OpenSpiel bots, one for each player")
    return lambda state: _ask_bot(bots[state.current_player()], state)


def _ask_bot(bot: Any, state: GutsState) -> float:
    # OpenSpiel's own Python bots give their policy without saying that they do.
    if bot.provides_policy() or isfunction(type(bot).step_with_policy):
        return float(dict(bot.step_with_policy(state)[0]).get(IN, 0))
    action = bot.step(state)
    if action != bot.step(state):
        raise InputError("this bot mixes its play: give it a step_with_policy that says how")
    return float(action == IN)


def _ask(game: GutsGame, go_in: Callable[[GutsState], float]) -> Strategy:
    """Holdings that are one hand, such as the suits of A-9, count at their mean."""
    rules = _one_deal(game.rules)
    named, table = hands(rules), np.zeros((len(spots(rules)), len(hands(rules))))
    holdings = list(combinations(range(len(rules.deck)), rules.cards))
    for cards in track(holdings, "asking the policy"):
        for seat in range(rules.seats):
            for before, state in _states(_dealt(game, seat, cards), seat, ()):
                table[
                    declaring(rules).number(seat, before if rules.declare == "in-turn" else ()),
                    named.of(cards),
                ] += go_in(state)
    mean: Floats = table / np.bincount([named.of(cards) for cards in holdings])
    return Strategy(rules, mean.round(12))


def _dealt(game: GutsGame, seat: int, cards: Cards) -> GutsState:
    """A first hand in which `seat` holds `cards`, and the others hold any."""
    size, state = len(game.rules.deck), game.new_initial_state()
    spare = (card for card in range(size) if card not in cards)
    for other in range(game.rules.seats):
        held = cards if other == seat else [next(spare) for _ in cards]
        state.apply_action(int(np.ravel_multi_index(held, (size,) * len(held))))
    return state


def _states(
    state: GutsState, seat: int, before: tuple[int, ...]
) -> Iterator[tuple[tuple[int, ...], GutsState]]:
    """The seat's turn after each run of declarations that it can tell apart."""
    if len(before) == seat:
        yield before, state
        return
    for action in (OUT, IN) if state.table.rules.declare == "in-turn" else (OUT,):
        yield from _states(state.child(action), seat, (*before, action))
