"""From a network's outputs to play, and from play to what a table is worth.

A strategy has a network for each round. Output 0 is what going out is worth over an even share
of the pots, and each other output is what that action gains over going out, all in pots. The next
network, the outlook, values the rest of the game before a deal. The last, the critic, values it
between rounds for two players who have met, knowing both their hands.
"""

import numpy as np

from solver.rounds.inputs import ROWS, faces_shown_cards, read_both_hands, read_standing, read_turn
from solver.rounds.kernels import Array, Record, inlined, inner, kernel
from solver.rounds.network import OUTPUTS, PASS, WIDTH, forward
from solver.rounds.tables import declare

ILLEGAL = -1e9
ANTES_TO_COME = 4  # first pots
MOST_EDGE = 3.0  # over an even share, in the outlook's unit
FAINT = 9  # an action this many temperatures behind the best is never played

NETWORK = np.dtype([("weights", "f4", (ROWS, WIDTH))], align=True)

# Room for one thread to think in.
MIND = np.dtype(
    [
        ("work", PASS),
        ("temperature", "f8"),  # in pots: an action this far behind is played 1/e as often
        ("heat", "f8"),  # see `_temperature`
        ("gains", "f8", OUTPUTS),
        ("chances", "f8", OUTPUTS),
    ],
    align=True,
)


def as_records(weights: Array) -> Array:
    """The same memory as `weights`, by [..., row, column], with a record for each network."""
    return weights.reshape(*weights.shape[:-2], -1).view(NETWORK)[..., 0]


@kernel
def judge_all(game: Record, networks: Array, mind: Record, tables: Array, figures: Array) -> None:
    """Fill in `figures`: [table, chance or value, action]. A taken pot's value is NaN."""
    for place, table in enumerate(tables):
        think(game, networks[table.round], mind, table)
        out, pots = mind.work.outputs[0] + 1 / game.seats, table.pots[0] + table.pots[1]
        for action in range(game.pots + 1):
            gain = mind.gains[action]
            figures[place, 0, action] = mind.chances[action]
            figures[place, 1, action] = (out + gain) * pots if gain > ILLEGAL else np.nan


@kernel
def finish_all(
    game: Record, networks: Array, mind: Record, tables: Array, player: int, money: Array
) -> None:
    """Finish each table's deal, and fill in `money` with the player's `worth`."""
    for place, table in enumerate(tables):
        finish_deal(game, networks, mind, table)
        money[place] = worth(game, networks[game.rounds], mind, table, player)


@kernel
def criticise_all(game: Record, networks: Array, mind: Record, tables: Array, money: Array) -> None:
    """Fill in `money` with seat 0's cash and all that is to come, between rounds of two seats."""
    for place, table in enumerate(tables):
        if table.dealt:
            money[place] = criticise(game, networks[game.rounds + 1], mind, table)
        else:
            money[place] = shared_worth(game, networks[game.rounds], mind, table, 0)


@inner
def think(game: Record, network: Record, mind: Record, table: Record) -> None:
    """Find the gains and the chances of the player whose turn it is."""
    read_turn(game, table, mind.work)
    forward(network, mind.work)
    mind.gains[0] = 0
    for pot in range(game.pots):
        mind.gains[pot + 1] = mind.work.outputs[pot + 1] if table.pots[pot] > 0 else ILLEGAL
    best, total, temperature = best_gain(game, mind), 0.0, _temperature(game, mind, table)
    for action in range(game.pots + 1):
        behind = (best - mind.gains[action]) / temperature
        mind.chances[action] = 1.0 if behind == 0 else np.exp(-behind) if behind < FAINT else 0.0
        total += mind.chances[action]
    for action in range(game.pots + 1):
        mind.chances[action] /= total


@inlined
def _temperature(game: Record, mind: Record, table: Record) -> float:
    """Against shown cards many hands are worth the same, and a small error would swing them all.

    So play is softer there, and most where few new cards set the hands apart.
    """
    if not faces_shown_cards(game, table):
        return float(mind.temperature)
    new_cards = game.cards[table.round] - game.cards[table.round - 1]
    return float(mind.temperature * (1 + mind.heat / new_cards))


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
def finish_deal(game: Record, networks: Array, mind: Record, table: Record) -> None:
    while table.dealt:
        think(game, networks[table.round], mind, table)
        declare(game, table, pick(game, mind, table))


@inner
def worth(game: Record, outlook: Record, mind: Record, table: Record, player: int) -> float:
    """Between deals: the player's cash, and the outlook's value of the rest of the game."""
    if table.over:
        return float(table.cash[player])
    seat = player - table.first + game.seats * (player < table.first)
    read_standing(game, table, seat, mind.work)
    forward(outlook, mind.work)
    edge = min(max(mind.work.outputs[0], -MOST_EDGE), MOST_EDGE) * outlook_unit(game, table)
    return float(table.cash[player] + (table.pots[0] + table.pots[1]) / game.seats + edge)


@inner
def shared_worth(game: Record, outlook: Record, mind: Record, table: Record, player: int) -> float:
    """As `worth` at two seats, but so that what one player gains the other loses."""
    own = worth(game, outlook, mind, table, player)
    rivals = worth(game, outlook, mind, table, 1 - player)
    money = table.cash[0] + table.cash[1] + table.pots[0] + table.pots[1]
    return float(money + own - rivals) / 2


@inner
def criticise(game: Record, critic: Record, mind: Record, table: Record) -> float:
    """Between rounds: seat 0's cash, and the critic's value of the rest of the game."""
    read_both_hands(game, table, mind.work)
    forward(critic, mind.work)
    pots = table.pots[0] + table.pots[1]
    return float(table.cash[table.first] + pots * (0.5 + mind.work.outputs[0]))


@inlined
def outlook_unit(game: Record, table: Record) -> float:
    """The outlook learns from itself a deal later, and would run away if its unit grew fast."""
    return float(table.pots[0] + table.pots[1] + ANTES_TO_COME * game.first_pot)
