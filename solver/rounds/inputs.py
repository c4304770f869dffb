"""What a player knows at its turn, as the inputs of a network.

They are plain facts: the score, the pots, each declaration of the deal, and how the hand compares
with what the others' shown cards may have become. What any of it is worth is left to be learnt.
Saved strategies depend on the rows and their meaning, so a change here needs a new layout.
"""

from math import prod

from games.rounds.rules import MAX_LEGS, MAX_ROUNDS, MAX_SEATS
from solver.rounds.compiling import Record, inlined, inner
from solver.rounds.dealing import TELLS, appraise
from solver.rounds.lookups import GRADES, MAX_POTS, SURE
from solver.rounds.network import FIRST_INPUT, feed

WAITING, STATUSES = 3, 4  # a rival's status is its action in this round, or else WAITING
EARLIER = MAX_ROUNDS - 1
KNOTS = 16  # of a curve
FINE_KNOTS = 32

_blocks = [FIRST_INPUT]


def _rows(*shape: int) -> int:
    """Set rows aside, and give the first."""
    _blocks.append(_blocks[-1] + prod(shape))
    return _blocks[-2]


OWN_LEGS = _rows(MAX_LEGS)
OWN_SEAT = _rows(MAX_SEATS, MAX_LEGS)
RIVAL_LEGS = _rows(STATUSES, MAX_LEGS)
RIVAL_SEAT = _rows(MAX_SEATS, STATUSES, MAX_LEGS)
POT = _rows(MAX_POTS, 3)  # taken; its share of all the money; how fresh it is
OWN_TELL = _rows(EARLIER, TELLS)
RIVAL_TELL = _rows(EARLIER, STATUSES, 2, TELLS)  # the 2 is whether they have met since
# In the next two, the 2 is whether the other pot is taken.
CHANCE = _rows(MAX_POTS, 2, 4, 1 + KNOTS)  # against a stranger, those waiting, one in, several in
SHOWN = _rows(MAX_POTS, 2, 3, EARLIER, 6)  # the 3 is waiting, in this pot, or neither
PROSPECT = _rows(MAX_POTS)
STRATEGY_ROWS = _blocks[-1]
# Only the reply has these.
OWN_RANK = _rows(13)
SHOWN_RANK = _rows(STATUSES, 13)
GRADE = _rows(MAX_POTS, GRADES)
FINE_CHANCE = _rows(MAX_POTS, MAX_SEATS, 3, 1 + FINE_KNOTS)  # the 3 is none, one or several in
REPLY_ROWS = _blocks[-1]


@inner
def read_standing(game: Record, table: Record, seat: int, work: Record) -> None:
    """Start the inputs afresh with the pots, the score and this round's declarations."""
    work.count, work.head, in_turn = 0, 0, 1 - game.together
    feed(work, OWN_LEGS + table.legs[seat], 1.0)
    feed(work, OWN_SEAT + seat * in_turn * MAX_LEGS + table.legs[seat], 1.0)
    for other in range(game.seats):
        if other != seat:
            state = _status(game, table, other) * MAX_LEGS + table.legs[other]
            feed(work, RIVAL_LEGS + state, 1.0)
            if in_turn:
                feed(work, RIVAL_SEAT + other * STATUSES * MAX_LEGS + state, 1.0)
    for pot in range(game.pots):
        money, antes = table.pots[pot], game.first_pot / game.pots
        if money == 0:
            feed(work, POT + 3 * pot, 1.0)
        else:
            feed(work, POT + 3 * pot + 1, 4 * money / (table.pots[0] + table.pots[1]) - 3)
            feed(work, POT + 3 * pot + 2, 6 * antes / (antes + money) - 2)


@inner
def read_turn(game: Record, table: Record, work: Record) -> None:
    """Start the inputs afresh with all that the strategy is told."""
    seat, now = table.seat, table.round
    read_standing(game, table, seat, work)
    work.head = _kind_of_turn(game, table)
    for then in range(now):
        ago = now - 1 - then
        for other in range(game.seats):
            tell = table.tells[then, other]
            if other == seat:
                feed(work, OWN_TELL + ago * TELLS + tell, 1.0)
            else:
                seen = table.met[seat, other] > then
                kind = (ago * STATUSES + _status(game, table, other)) * 2 + seen
                feed(work, RIVAL_TELL + kind * TELLS + tell, 1.0)
    for pot in range(game.pots):
        if table.pots[pot] > 0:
            _read_hand(game, table, pot, work)


@inner
def read_more(game: Record, table: Record, work: Record, reply: Record) -> None:
    """After `read_turn`, give the `reply` those inputs, the very ranks, and finer chances."""
    seat, now, reply.count = table.seat, table.round, 0
    reply.head = work.head
    for place in range(work.count):
        feed(reply, work.rows[place], work.values[place])
    for other in range(game.seats):
        rounds = now + 1 if other == seat else table.met[seat, other]
        first = OWN_RANK if other == seat else SHOWN_RANK + 13 * _status(game, table, other)
        for place in range(game.cards[rounds - 1] if rounds else 0):
            feed(reply, first + game.card_ranks[table.cards[other, place]], 0.5)
    for pot in range(game.pots):
        if table.pots[pot] > 0:
            grade = game.grade[now, pot, table.levels[now, pot, seat]]
            feed(reply, GRADE + pot * GRADES + grade, 0.5)
            declarers, chance = int(work.notes[pot, 0]), work.notes[pot, 1]
            spot = (pot * MAX_SEATS + seat * (1 - game.together)) * 3 + declarers
            _feed_curve(reply, FINE_CHANCE + spot * (1 + FINE_KNOTS), FINE_KNOTS, chance)


@inlined
def _kind_of_turn(game: Record, table: Record) -> int:
    """One of three states of the stakes, by one of three of the declaring."""
    someone_in, rival_near = False, False
    for other in range(game.seats):
        someone_in |= 0 < _status(game, table, other) < WAITING
        rival_near |= table.legs[other] == game.legs - 1
    if game.pots == 1:  # whether anyone, and then whether the player, needs just one more leg
        stakes = rival_near + (table.legs[table.seat] == game.legs - 1)
    else:
        stakes = (table.pots[0] == 0) + 2 * (table.pots[1] == 0)
    last = table.seat == game.seats - 1 and not game.together
    return int(3 * stakes + (1 if someone_in else 2 * last))


@inner
def _read_hand(game: Record, table: Record, pot: int, work: Record) -> None:
    seat, now = table.seat, table.round
    stranger = _chance(
        game, now, pot, table.levels[now, pot, seat], 0, game.flushes[now, pot, 0, 0]
    )
    contest = 2 * pot + (table.pots[1 - pot] == 0)
    against_waiting, against_in, declarers = 1.0, 1.0, 0
    for other in range(game.seats):
        if other == seat:
            continue
        status, chance = _status(game, table, other), stranger
        if table.met[seat, other]:
            relation = 0 if status == WAITING else 1 if status == pot + 1 else 2
            then = table.met[seat, other] - 1
            first = SHOWN + ((contest * 3 + relation) * EARLIER + now - 1 - then) * 6
            chance, theirs = _compare(game, table, now, pot, then, other)
            surprise, image = _compare(game, table, now, pot, then, seat)  # they saw as many
            feed(work, first, 2 * chance - 1)
            feed(work, first + 1, 4 * theirs - 2)
            feed(work, first + 2, 2 * surprise - 1)
            feed(work, first + 3, 4 * image - 2)
            feed(work, first + 4, 4 * abs(theirs - image))
            feed(work, first + 5, chance == 0)
        if status == WAITING:
            against_waiting *= chance
        elif status == pot + 1:
            against_in, declarers = against_in * chance, declarers + 1
    work.notes[pot, 0], work.notes[pot, 1] = min(declarers, 2), against_waiting * against_in
    first = CHANCE + contest * 4 * (1 + KNOTS)
    _feed_curve(work, first, KNOTS, stranger)
    if game.together or seat < game.seats - 1:
        _feed_curve(work, first + 1 + KNOTS, KNOTS, against_waiting)
    if declarers:
        _feed_curve(work, first + (1 + min(declarers, 2)) * (1 + KNOTS), KNOTS, against_in)
    if now + 1 < game.rounds:
        feed(work, PROSPECT + pot, 4 * _compare(game, table, now + 1, pot, now, seat)[1] - 2)


@inlined
def _compare(
    game: Record, table: Record, now: int, pot: int, then: int, other: int
) -> tuple[float, float]:
    """Fill out the cards that `other` held `then` at random, and rank them for the round `now`.

    Gives the chance that the player's hand beats them, and the chance that they beat a stranger.
    """
    pattern, level = table.patterns[then, other], table.levels[now, pot, table.seat]
    least, suited = appraise(game, now, pot, pattern, table.holdings[then, other])
    flush, prospect = (
        game.flushes[now, pot, game.cards[then], suited],
        game.prospect[now, pot, pattern],
    )
    chance = (
        0.0
        if least > level or now > table.round
        else _chance(game, now, pot, level, pattern, flush)
    )
    return chance, prospect + flush * max(game.flush_prospect[now, pot] - prospect, 0)


@inlined
def _chance(game: Record, now: int, pot: int, level: int, pattern: int, flush: float) -> float:
    grade = game.grade[now, pot, level]
    no_better_flush = 1 - flush * game.flush_wins[now, pot, grade]
    return float(game.beats[now, pot, pattern, grade] * (1 / SURE) * no_better_flush)


@inlined
def _status(game: Record, table: Record, other: int) -> int:
    known = other < table.seat and not game.together
    return int(table.declared[table.round, other]) if known else WAITING


@inlined
def _feed_curve(work: Record, first: int, knots: int, share: float) -> None:
    """A number from 0 to 1, both as itself and as a blend of the two nearest knots."""
    knot = min(int(share * (knots - 1)), knots - 2)
    past = share * (knots - 1) - knot
    feed(work, first, 6 * share - 3)
    feed(work, first + 1 + knot, 1 - past)
    feed(work, first + 2 + knot, past)
