"""From a network's outputs to play, and from play to what a table is worth.

A strategy has a network for each round. Output 0 is what going out is worth over an even share
of the pots, and each other output is what that action gains over going out, all in pots. A last
network, the outlook, values the rest of the game before a deal.
"""

import numpy as np

from solver.rounds.compiling import Array, Record, inlined, inner, kernel
from solver.rounds.dealing import declare, player_at
from solver.rounds.inputs import read_more, read_standing, read_turn
from solver.rounds.network import OUTPUTS, PASS, forward

ILLEGAL = -1e9
ANTES_TO_COME = 4  # first pots
MOST_EDGE = 3.0  # over an even share, in the outlook's unit
FAINT = 9  # an action this many temperatures behind the best is never played

# Room for one thread to think in.
MIND = np.dtype(
    [
        ("strategy", PASS),
        ("reply", PASS),
        ("temperature", "f8"),  # in pots: an action this far behind is played 1/e as often
        ("gains", "f8", OUTPUTS),
        ("chances", "f8", OUTPUTS),
        ("found", "f8", OUTPUTS),
    ],
    align=True,
)


def new_mind(temperature: float) -> Record:
    mind = np.zeros(1, MIND)[0]
    mind["temperature"] = temperature
    return mind


@kernel
def judge_all(
    game: Record, strategy: Array, reply: Array, mind: Record, tables: Array, figures: Array
) -> None:
    """Fill in `figures`: [table, chance or value in pots, action]. A taken pot's value is NaN."""
    for place, table in enumerate(tables):
        think(game, strategy, reply, mind, table)
        out = mind.strategy.outputs[0] + 1 / game.seats
        for action in range(game.pots + 1):
            gain = mind.gains[action]
            figures[place, 0, action] = mind.chances[action]
            figures[place, 1, action] = out + gain if gain > ILLEGAL else np.nan


@kernel
def worth_all(game: Record, strategy: Array, mind: Record, tables: Array, money: Array) -> None:
    """Fill in `money`, by [table, player], with `worth`."""
    for place, table in enumerate(tables):
        for player in range(game.seats):
            money[place, player] = worth(game, strategy, mind, table, player)


@inner
def think(game: Record, strategy: Array, reply: Array, mind: Record, table: Record) -> None:
    """Find the gains and the chances of the player whose turn it is."""
    read_turn(game, table, mind.strategy)
    forward(strategy[table.round], mind.strategy)
    mind.gains[0] = 0
    for pot in range(game.pots):
        mind.gains[pot + 1] = mind.strategy.outputs[pot + 1] if table.pots[pot] > 0 else ILLEGAL
    if player_at(game, table, table.seat) == table.hero:
        correct(game, reply, mind, table)
    best, total = best_gain(game, mind), 0.0
    for action in range(game.pots + 1):
        behind = (best - mind.gains[action]) / mind.temperature
        mind.chances[action] = 1.0 if behind == 0 else np.exp(-behind) if behind < FAINT else 0.0
        total += mind.chances[action]
    for action in range(game.pots + 1):
        mind.chances[action] /= total


@inner
def correct(game: Record, reply: Array, mind: Record, table: Record) -> None:
    """Add the reply's corrections to the strategy's gains."""
    read_more(game, table, mind.strategy, mind.reply)
    forward(reply[table.round], mind.reply)
    for action in range(1, game.pots + 1):
        mind.gains[action] += mind.reply.outputs[action] * (mind.gains[action] > ILLEGAL)


@inlined
def best_gain(game: Record, mind: Record) -> float:
    best = 0.0
    for action in range(1, game.pots + 1):
        best = max(best, mind.gains[action])
    return best


@inlined
def pick(game: Record, mind: Record, table: Record) -> int:
    """After `think`, the action that the player's luck falls on."""
    luck = float(table.luck[table.round, table.seat])
    for action in range(game.pots, 0, -1):
        luck -= mind.chances[action]
        if luck < 0:
            return action
    return 0


@inner
def finish_deal(game: Record, strategy: Array, reply: Array, mind: Record, table: Record) -> None:
    while table.dealt:
        think(game, strategy, reply, mind, table)
        declare(game, table, pick(game, mind, table))


@inner
def worth(game: Record, strategy: Array, mind: Record, table: Record, player: int) -> float:
    """Between deals: the player's cash, and the outlook's value of the rest of the game."""
    if table.over:
        return float(table.cash[player])
    seat = player - table.first + game.seats * (player < table.first)
    read_standing(game, table, seat, mind.strategy)
    forward(strategy[game.rounds], mind.strategy)
    edge = min(max(mind.strategy.outputs[0], -MOST_EDGE), MOST_EDGE) * outlook_unit(game, table)
    return float(table.cash[player] + (table.pots[0] + table.pots[1]) / game.seats + edge)


@inlined
def outlook_unit(game: Record, table: Record) -> float:
    """The outlook learns from itself a deal later, and would run away if its unit grew fast."""
    return float(table.pots[0] + table.pots[1] + ANTES_TO_COME * game.first_pot)
