"""The sampling loop: play a deal, try other actions at its close decisions, and learn from them."""

import numpy as np

from games.rounds.rules import MAX_ROUNDS, MAX_SEATS
from solver.rounds.estimates import (
    ILLEGAL,
    MIND,
    best_gain,
    criticise,
    finish_deal,
    outlook_unit,
    pick,
    shared_worth,
    think,
    worth,
)
from solver.rounds.kernels import Array, Record, inlined, inner, kernel
from solver.rounds.network import OUTPUTS, backward
from solver.rounds.tables import MAX_DEALS, TABLE, deal, deal_again, declare, player_at, uniform

ODD_STARTS = 0.1  # the share of games that start at some other pot and score
LEAST_POT, MOST_POT = 0.2, 50.0  # of those, in first pots
SLIPS = 0.25  # the share of deals with one random declaration, to learn what good play avoids
NO_SLIP = -1
SLIP_WEIGHT = 0.1  # what another player's sample counts for after one
WATCHED = 0.5  # the share of the other deals that the outlook learns from
OUT_WEIGHT = 0.02  # play does not depend on the value of going out, so it must not crowd the rest
MOST_REPEATS = 4
RARELY = 0.03  # any action is tried at least this often

# A turn that is learnt from, once the deal is over.
LESSON = np.dtype(
    [
        ("table", TABLE),
        ("weight", "f8"),
        ("taken", "i8"),
        ("tried", "u1", OUTPUTS),
        ("found", "f8", OUTPUTS),  # what each action that was tried won, in pots
    ],
    align=True,
)
# Room for one thread to practise in.
DESK = np.dtype(
    [
        ("mind", MIND),
        ("start", TABLE),  # the table before the deal
        ("fork", TABLE),
        ("again", TABLE),
        ("plays", "i8", MAX_ROUNDS),
        ("repeats", "i8", MAX_ROUNDS),  # still to be played
        ("after", "f8", MAX_SEATS),  # each player's worth after it
        ("close", "f8"),  # an action this many pots behind the best is tried half the time
    ],
    align=True,
)
MOST_LESSONS = MAX_ROUNDS * (MAX_SEATS + 1)  # the last few keep the table as each round began


@kernel
def practise(
    game: Record, networks: Array, desk: Record, lessons: Array, tables: Array, slopes: Array
) -> None:
    """Play one deal at each table, and add what it teaches to `slopes`.

    Few deals may last to the late rounds, where the pots are largest. So one that does is also
    played on from there with other cards, until each round has had as much practice as the first.
    """
    desk.plays[:] = 0
    for table in tables:
        if table.over or table.deals >= MAX_DEALS:
            _new_game(game, table)
        desk.start = table
        deal(game, table)
        slip = NO_SLIP
        if uniform(table) < SLIPS:  # early slips lead to most new spots
            slip = int(uniform(table) ** 1.5 * game.rounds) * game.seats
            slip += int(uniform(table) * game.seats)
        desk.plays[0] += 1
        _study(game, networks, desk, lessons, table, slip, slopes)
        if slip == NO_SLIP and uniform(table) < WATCHED:
            _learn_outlook(game, networks[game.rounds], desk, table, slopes[game.rounds])
        while _set_up_repeat(game, desk, lessons, table):
            _study(game, networks, desk, lessons, desk.again, slip, slopes)


@inner
def _set_up_repeat(game: Record, desk: Record, lessons: Array, table: Record) -> bool:
    """Deal `desk.again` for the latest round that is to be played again, if there is one."""
    for round_ in range(game.rounds - 1, 0, -1):
        if desk.repeats[round_]:
            desk.repeats[round_] -= 1
            desk.again = lessons[-round_].table
            desk.again.seed = np.uint64(uniform(table) * 2**24) ^ table.seed
            deal_again(game, desk.again)
            return True
    return False


@inner
def _study(
    game: Record,
    networks: Array,
    desk: Record,
    lessons: Array,
    table: Record,
    slip: int,
    slopes: Array,
) -> None:
    """Finish the deal, and learn from its turns."""
    outlook, critic, mind = game.rounds, game.rounds + 1, desk.mind
    for lesson in lessons[: _play(game, networks, desk, lessons, table, slip)]:
        turn = lesson.table
        if _try_others(game, networks, desk, lesson, table):
            _learn_turn(game, networks[turn.round], mind, lesson, slopes[turn.round])
        if _for_critic(game, turn) and slip != turn.round * game.seats:
            found = shared_worth(game, networks[outlook], mind, table, turn.first)
            error = found - criticise(game, networks[critic], mind, turn)
            error /= turn.pots[0] + turn.pots[1]
            _learn_value(networks[critic], mind, error, slopes[critic])


@inner
def _new_game(game: Record, table: Record) -> None:
    odd = uniform(table) < ODD_STARTS
    table.over, table.deals = False, 0
    growth = LEAST_POT * (MOST_POT / LEAST_POT) ** uniform(table) if odd else 1.0
    for pot in range(game.pots):
        table.pots[pot] = growth * game.first_pot / game.pots
    for seat in range(game.seats):
        table.legs[seat] = int(uniform(table) ** 1.5 * game.legs) if odd else 0
        table.cash[seat] = 0


@inner
def _play(
    game: Record, networks: Array, desk: Record, lessons: Array, table: Record, slip: int
) -> int:
    """Finish the deal with a random action at the turn `slip`, and count the lessons set up."""
    mind, count, turn = desk.mind, 0, table.round * game.seats
    while table.dealt:
        think(game, networks[table.round], mind, table)
        action, lesson = pick(game, mind, table), lessons[count]
        if turn == slip:
            action = int(uniform(table) * (game.pots + 1))
            action *= mind.gains[action] > ILLEGAL
        others_tried = _choose(game, desk, lesson, action, uniform(table))
        if turn >= slip and (others_tried or _for_critic(game, table)):
            lesson.table, lesson.weight = table, _weight(game, table, slip)
            count += 1
        declare(game, table, action)
        turn += 1
        if table.dealt and table.seat == 0:
            now = table.round
            desk.repeats[now] = min(max(desk.plays[0] - desk.plays[now] - 1, 0), MOST_REPEATS)
            desk.plays[now] += 1 + desk.repeats[now]
            lessons[-now].table = table
    return count


@inlined
def _for_critic(game: Record, table: Record) -> bool:
    return bool(game.seats == 2 and table.seat == 0 and table.met[0, 1] > 0)


@inlined
def _weight(game: Record, table: Record, slip: int) -> float:
    """A slip would mislead a player about its maker's hand, unless that is its own or was shown."""
    round_, seat = divmod(slip, game.seats)
    harmless = slip == NO_SLIP or seat == table.seat or table.met[table.seat, seat] > round_
    return 1.0 if harmless else SLIP_WEIGHT


@inner
def _choose(game: Record, desk: Record, lesson: Record, taken: int, luck: float) -> bool:
    """Whether any other action is to be tried: mostly those that are close to the best."""
    best, count, lesson.taken = best_gain(game, desk.mind), 0, taken
    for action in range(game.pots + 1):
        gain = desk.mind.gains[action]
        often = RARELY + 1 / (1 + ((best - gain) / desk.close) ** 2)
        lesson.tried[action] = action == taken or (gain > ILLEGAL and luck < often)
        count += lesson.tried[action]
    return count > 1


@inner
def _try_others(game: Record, networks: Array, desk: Record, lesson: Record, end: Record) -> bool:
    """Play out any other actions on the same cards. `end` is where the one taken led."""
    table, outlook, others = lesson.table, networks[game.rounds], False
    player, pots = player_at(game, table, table.seat), table.pots[0] + table.pots[1]
    for action in range(game.pots + 1):
        if lesson.tried[action]:
            copy = end
            if action != lesson.taken:
                desk.fork = table
                copy, others = desk.fork, True
                declare(game, copy, action)
                finish_deal(game, networks, desk.mind, copy)
            won = worth(game, outlook, desk.mind, copy, player) - table.cash[player]
            lesson.found[action] = won / pots
    return others


@inner
def _learn_turn(
    game: Record, network: Record, mind: Record, lesson: Record, slopes: Record
) -> None:
    think(game, network, mind, lesson.table)
    work, out, tried = mind.work, 0.0, 0
    for action in range(game.pots + 1):
        if lesson.tried[action]:
            out, tried = out + lesson.found[action] - mind.gains[action], tried + 1
    out /= tried  # what going out was worth, if the gains are right
    work.errors[0] = lesson.weight * OUT_WEIGHT * (out - 1 / game.seats - work.outputs[0])
    for action in range(1, OUTPUTS):
        error = lesson.found[action] - mind.gains[action] - out
        work.errors[action] = lesson.weight * error if lesson.tried[action] else 0
    backward(network, work, slopes)


@inner
def _learn_outlook(
    game: Record, outlook: Record, desk: Record, end: Record, slopes: Record
) -> None:
    """Each player's worth before the deal should be what it is after. None is made or lost."""
    mind, start = desk.mind, desk.start
    surplus = -(start.pots[0] + start.pots[1])
    for player in range(game.seats):
        desk.after[player] = worth(game, outlook, mind, end, player)
        surplus += desk.after[player] - start.cash[player]
    for player in range(game.seats):
        found = desk.after[player] - surplus / game.seats
        error = found - worth(game, outlook, mind, start, player)
        _learn_value(outlook, mind, error / outlook_unit(game, start), slopes)


@inner
def _learn_value(network: Record, mind: Record, error: float, slopes: Record) -> None:
    for output in range(OUTPUTS):
        mind.work.errors[output] = error * (output == 0)
    backward(network, mind.work, slopes)
