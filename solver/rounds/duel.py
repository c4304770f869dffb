"""Whole games by the strategy, beside the same games with each player in turn as the reply."""

from solver.rounds.compiling import Array, Record, inner, kernel
from solver.rounds.dealing import MAX_DEALS, deal, declare, player_at
from solver.rounds.deciding import best_gain, correct, pick, think


@kernel
def duel(
    game: Record, strategy: Array, reply: Array, desk: Record, tables: Array, figures: Array
) -> None:
    """Fill in `figures` by table: the sum of its deals' first pots, then each reply's gain.

    The two games are one until the reply first departs, so only then is the table copied.
    """
    for place, table in enumerate(tables):
        found, departed = figures[place], 0
        while _playing(game, table):
            if not (table.round or table.seat):
                found[0] += table.pots[0] + table.pots[1]
            player = player_at(game, table, table.seat)
            think(game, strategy, reply, desk.mind, table)
            action = pick(game, desk.mind, table)
            if not departed >> player & 1 and _answer(game, reply, desk, table, action) != action:
                desk.fork = table
                found[1 + player] = _depart(game, strategy, reply, desk, player)
                departed |= 1 << player
            declare(game, table, action)
        for player in range(game.seats):
            if departed >> player & 1:
                found[1 + player] -= _winnings(game, table, player)


@inner
def _depart(game: Record, strategy: Array, reply: Array, desk: Record, player: int) -> float:
    """What the player wins at the desk's copy of the table, as the reply."""
    table = desk.fork
    while _playing(game, table):
        think(game, strategy, reply, desk.mind, table)
        action = pick(game, desk.mind, table)
        if player_at(game, table, table.seat) == player:
            action = _answer(game, reply, desk, table, action)
        declare(game, table, action)
    return float(_winnings(game, table, player))


@inner
def _answer(game: Record, reply: Array, desk: Record, table: Record, usual: int) -> int:
    """After `think`, the reply's best action, unless the strategy's is close to it."""
    correct(game, reply, desk.mind, table)
    best = best_gain(game, desk.mind)
    for action in range(game.pots + 1):
        if desk.mind.gains[action] == best > desk.mind.gains[usual] + desk.close:
            return action
    return usual


@inner
def _playing(game: Record, table: Record) -> bool:
    """Whether the game goes on. Deals the next hand if it is due."""
    if not (table.dealt or table.over or table.deals >= MAX_DEALS):
        deal(game, table)
    return bool(table.dealt)


@inner
def _winnings(game: Record, table: Record, player: int) -> float:
    """A game that was cut short shares its pot."""
    return float(table.cash[player] + (table.pots[0] + table.pots[1]) / game.seats)
