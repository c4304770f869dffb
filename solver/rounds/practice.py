"""The sampling loop: play a deal, try other actions at its close decisions, and learn from them."""

import numpy as np

from games.rounds.rules import MAX_ROUNDS, MAX_SEATS
from solver.rounds.compiling import Array, Record, inner, kernel
from solver.rounds.dealing import MAX_DEALS, NOBODY, TABLE, deal, declare, player_at, uniform
from solver.rounds.deciding import (
    ILLEGAL,
    MIND,
    best_gain,
    finish_deal,
    outlook_unit,
    pick,
    think,
    worth,
)
from solver.rounds.network import OUTPUTS, backward

ODD_STARTS = 0.1  # the share of games that start at some other pot and score
LEAST_POT, MOST_POT = 0.2, 50.0  # of those, in first pots
SLIPS = 0.25  # the share of deals with one random declaration, to learn what good play avoids
SLIP_WEIGHT = 0.1  # what another player's sample counts for after one
WATCHED = 0.5  # the share of the other deals that the outlook learns from
OUT_WEIGHT = 0.02  # play does not depend on the value of going out, so it must not crowd the rest

_TURNS = MAX_ROUNDS * MAX_SEATS
# Room for one thread to practise in.
DESK = np.dtype(
    [
        ("mind", MIND),
        ("start", TABLE),  # the table before the deal
        ("fork", TABLE),
        ("after", "f8", MAX_SEATS),  # each player's worth after it
        ("weights", "f8", _TURNS),  # by trial
        ("taken", "i8", _TURNS),
        ("tried", "u1", (_TURNS, OUTPUTS)),
        ("close", "f8"),  # an action this many pots behind the best is tried half the time
        ("rarely", "f8"),  # and any action, at least this often
        ("replying", "?"),  # whether the reply learns, and not the strategy
    ],
    align=True,
)


@kernel
def practise(
    game: Record,
    strategy: Array,
    reply: Array,
    desk: Record,
    trials: Array,
    tables: Array,
    slopes: Array,
) -> None:
    """Play one deal at each table, and add what it teaches to `slopes`."""
    for table in tables:
        if table.over or table.deals >= MAX_DEALS:
            _new_game(game, table, desk.replying)
        desk.start = table
        deal(game, table)
        slip = NOBODY
        if uniform(table) < SLIPS:  # early slips lead to most new spots
            slip = int(uniform(table) ** 1.5 * game.rounds) * game.seats
            slip += int(uniform(table) * game.seats)
        for trial in range(_play(game, strategy, reply, desk, trials, table, slip)):
            _try(game, strategy, reply, desk, trials[trial], table, trial, slopes)
        if slip == NOBODY and not desk.replying and uniform(table) < WATCHED:
            _learn_outlook(game, strategy, desk, table, slopes)


@inner
def _new_game(game: Record, table: Record, replying: bool) -> None:
    odd = uniform(table) < ODD_STARTS
    table.over, table.deals = False, 0
    table.hero = int(uniform(table) * game.seats) if replying else NOBODY
    growth = LEAST_POT * (MOST_POT / LEAST_POT) ** uniform(table) if odd else 1.0
    for pot in range(game.pots):
        table.pots[pot] = growth * game.first_pot / game.pots
    for seat in range(game.seats):
        table.legs[seat] = int(uniform(table) ** 1.5 * game.legs) if odd else 0
        table.cash[seat] = 0


@inner
def _play(
    game: Record,
    strategy: Array,
    reply: Array,
    desk: Record,
    trials: Array,
    table: Record,
    slip: int,
) -> int:
    """Finish the deal with a random action at the turn `slip`, and count the trials set up."""
    mind, count, turn = desk.mind, 0, 0
    while table.dealt:
        think(game, strategy, reply, mind, table)
        action = pick(game, mind, table)
        if turn == slip:
            action = int(uniform(table) * (game.pots + 1))
            action *= mind.gains[action] > ILLEGAL
        learner = table.hero in (NOBODY, player_at(game, table, table.seat))
        if learner and turn >= slip and _choose(game, desk, count, action, uniform(table)):
            desk.weights[count] = _weight(game, table, slip)
            trials[count] = table
            count += 1
        declare(game, table, action)
        turn += 1
    return count


@inner
def _weight(game: Record, table: Record, slip: int) -> float:
    """A slip would mislead a player about its maker's hand, unless that is its own or was shown."""
    round_, seat = divmod(slip, game.seats)
    harmless = slip == NOBODY or seat == table.seat or table.met[table.seat, seat] > round_
    return 1.0 if harmless else SLIP_WEIGHT


@inner
def _choose(game: Record, desk: Record, trial: int, taken: int, luck: float) -> bool:
    """Whether any other action is to be tried: mostly those that are close to the best."""
    best, found, desk.taken[trial] = best_gain(game, desk.mind), False, taken
    for action in range(game.pots + 1):
        behind = (best - desk.mind.gains[action]) / desk.close
        legal = desk.mind.gains[action] > ILLEGAL
        desk.tried[trial, action] = action == taken or (
            legal and luck < desk.rarely + 1 / (1 + behind**2)
        )
        found |= desk.tried[trial, action] > 0 and action != taken
    return found


@inner
def _try(
    game: Record,
    strategy: Array,
    reply: Array,
    desk: Record,
    table: Record,
    end: Record,
    trial: int,
    slopes: Array,
) -> None:
    """Play out a trial's other actions on the same cards. `end` is where its own action led."""
    mind = desk.mind
    player, pots = player_at(game, table, table.seat), table.pots[0] + table.pots[1]
    for action in range(game.pots + 1):
        mind.found[action] = np.nan
        if desk.tried[trial, action]:
            copy = end
            if action != desk.taken[trial]:
                desk.fork = table
                copy = desk.fork
                declare(game, copy, action)
                finish_deal(game, strategy, reply, mind, copy)
            mind.found[action] = (
                worth(game, strategy, mind, copy, player) - table.cash[player]
            ) / pots
    learn(game, strategy, reply, mind, table, desk.weights[trial], slopes)


@inner
def learn(
    game: Record,
    strategy: Array,
    reply: Array,
    mind: Record,
    table: Record,
    weight: float,
    slopes: Array,
) -> None:
    """Learn from `mind.found`: what each action won at this turn in pots, or NaN if not tried."""
    think(game, strategy, reply, mind, table)
    replying = table.hero != NOBODY
    work, out, tried = mind.reply if replying else mind.strategy, 0.0, 0
    for action in range(game.pots + 1):
        if not np.isnan(mind.found[action]):
            out, tried = out + mind.found[action] - mind.gains[action], tried + 1
    out /= tried  # what going out was worth, if the gains are right
    for action in range(1, OUTPUTS):
        known = action <= game.pots and not np.isnan(mind.found[action])
        work.errors[action] = (
            weight * (mind.found[action] - mind.gains[action] - out) if known else 0
        )
    work.errors[0] = (
        0 if replying else weight * OUT_WEIGHT * (out - 1 / game.seats - work.outputs[0])
    )
    backward((reply if replying else strategy)[table.round], work, slopes[table.round])


@inner
def _learn_outlook(game: Record, strategy: Array, desk: Record, end: Record, slopes: Array) -> None:
    """Each player's worth before the deal should be what it is after. None is made or lost."""
    mind, start = desk.mind, desk.start
    surplus = -(start.pots[0] + start.pots[1])
    for player in range(game.seats):
        desk.after[player] = worth(game, strategy, mind, end, player)
        surplus += desk.after[player] - start.cash[player]
    for player in range(game.seats):
        error = (
            desk.after[player] - surplus / game.seats - worth(game, strategy, mind, start, player)
        )
        for output in range(OUTPUTS):
            mind.strategy.errors[output] = error / outlook_unit(game, start) * (output == 0)
        backward(strategy[game.rounds], mind.strategy, slopes[game.rounds])
