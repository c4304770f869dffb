"""What a player knows at its turn, as the inputs of a network.

They are plain facts: the score, the pots, each declaration of the deal, and how the hand compares
with what the others' shown cards may have become. What any of it is worth is left to be learnt.
Saved strategies depend on the rows and their meaning, so new rows go after the present ones.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from games.rounds.rules import MAX_LEGS, MAX_ROUNDS, MAX_SEATS
from solver.rounds.kernels import Record, inlined, inner
from solver.rounds.lookups import MAX_POTS, SURE
from solver.rounds.network import FIRST_INPUT, feed
from solver.rounds.tables import TELLS, appraise

WAITING, STATUSES = 3, 4  # a rival's status is its action in this round, or else WAITING
EARLIER = MAX_ROUNDS - 1
KNOTS = 16
CURVE = 1 + KNOTS  # rows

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
CHANCE = _rows(MAX_POTS, 2, 4, CURVE)  # against a stranger, those waiting, one in, several in
SHOWN = _rows(MAX_POTS, 2, 3, EARLIER, 6)  # the 3 is waiting, in this pot, or neither
PROSPECT = _rows(MAX_POTS)
FIRST_LAYOUT_ROWS = _blocks[-1]
CAPPED = _rows(MAX_POTS)
IMAGES = _rows(MAX_POTS, 2, 3, 2 + 2 * CURVE)  # as SHOWN
BEST_OF_ALL = _rows(MAX_POTS, 2, 3, CURVE)  # the 3 is none, one or several in
ROWS = _blocks[-1]
# The critic reads no single hand, and has these in place of those rows.
_blocks.append(CHANCE)
FACE_UP = _rows(MAX_POTS, 2, 3 + 5 * CURVE)


class Outline(NamedTuple):
    """Some cards that are yet to be filled out at random, as they rank for one pot and round."""

    pattern: np.int64
    least: np.int64  # the lowest level that they can have
    flush: float  # their chance of one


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
        if money > game.largest_match:
            feed(work, CAPPED + pot, 3 - 3 * game.largest_match / money)


@inner
def read_turn(game: Record, table: Record, work: Record) -> None:
    """Start the inputs afresh with all that the strategy is told."""
    read_standing(game, table, table.seat, work)
    work.head = _kind_of_turn(game, table)
    for then in range(table.round):
        _read_tells(game, table, then, work)
    for pot in range(game.pots):
        if table.pots[pot] > 0:
            _read_hand(game, table, pot, work)


@inner
def read_both_hands(game: Record, table: Record, work: Record) -> None:
    """Start afresh with what the critic is told, before the new cards of a round of two seats."""
    now, held, shown = table.round, table.round - 1, table.met[0, 1] - 1
    read_standing(game, table, 0, work)
    work.head = _kind_of_turn(game, table) + held
    _read_tells(game, table, held, work)
    for pot in range(game.pots):
        if table.pots[pot] == 0:
            continue
        first = FACE_UP + (2 * pot + (table.pots[1 - pot] == 0)) * (3 + 5 * CURVE)
        feed(work, first, _lead(table, held, pot, 0, 1))
        own = _outline(game, table, now, pot, held, 0)
        rivals = _outline(game, table, now, pot, held, 1)
        feed(work, first + 1, 4 * _prospect(game, now, pot, own) - 2)
        feed(work, first + 2, 4 * _prospect(game, now, pot, rivals) - 2)
        _feed_curve(work, first + 3, _head_to_head(game, now, pot, own, rivals))
        at_the_end = _later(game, table, game.rounds - 1, pot, 0, held, 1, held)
        _feed_curve(work, first + 3 + CURVE, at_the_end)
        if shown < held:  # either hand, or both, as the other player knows it
            for place, (ours, theirs) in enumerate(((shown, held), (held, shown), (shown, shown))):
                chance = _later(game, table, now, pot, 0, ours, 1, theirs)
                _feed_curve(work, first + 3 + (2 + place) * CURVE, chance)


@inlined
def faces_shown_cards(game: Record, table: Record) -> bool:
    """Whether a rival whom the player has met in a showdown is in, or may yet be."""
    for other in range(game.seats):
        if other != table.seat and table.met[table.seat, other] and _status(game, table, other):
            return True
    return False


@inlined
def _read_tells(game: Record, table: Record, then: int, work: Record) -> None:
    ago = table.round - 1 - then
    for other in range(game.seats):
        tell = table.tells[then, other]
        if other == table.seat:
            feed(work, OWN_TELL + ago * TELLS + tell, 1.0)
        else:
            seen = table.met[table.seat, other] > then
            kind = (ago * STATUSES + _status(game, table, other)) * 2 + seen
            feed(work, RIVAL_TELL + kind * TELLS + tell, 1.0)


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
    level, any_flush = table.levels[now, pot, seat], game.flushes[now, pot, 0, 0]
    stranger = _chance(game, now, pot, level, Outline(np.int64(0), np.int64(0), any_flush))
    contest = 2 * pot + (table.pots[1 - pot] == 0)
    against_waiting, against_in, declarers = 1.0, 1.0, 0
    for other in range(game.seats):
        if other == seat:
            continue
        status, chance = _status(game, table, other), stranger
        if table.met[seat, other]:
            relation = 0 if status == WAITING else 1 if status == pot + 1 else 2
            chance = _read_rival(game, table, pot, other, contest * 3 + relation, work)
        if status == WAITING:
            against_waiting *= chance
        elif status == pot + 1:
            against_in, declarers = against_in * chance, min(declarers + 1, 2)
    first = CHANCE + contest * 4 * CURVE
    _feed_curve(work, first, stranger)
    if game.together or seat < game.seats - 1:
        _feed_curve(work, first + CURVE, against_waiting)
    if declarers:
        _feed_curve(work, first + (1 + declarers) * CURVE, against_in)
    first = BEST_OF_ALL + (contest * 3 + declarers) * CURVE
    _feed_curve(work, first, (against_waiting * against_in) ** 0.5)
    if now + 1 < game.rounds:
        own = _outline(game, table, now + 1, pot, now, seat)
        feed(work, PROSPECT + pot, 4 * _prospect(game, now + 1, pot, own) - 2)


@inner
def _read_rival(
    game: Record, table: Record, pot: int, other: int, kind: int, work: Record
) -> float:
    """Of one who saw the player's cards, and showed its own. Gives the chance of beating it."""
    seat, now, then = table.seat, table.round, table.met[table.seat, other] - 1
    own = _outline(game, table, now, pot, then, seat)
    rivals, level = _outline(game, table, now, pot, then, other), table.levels[now, pot, seat]
    chance, theirs = _chance(game, now, pot, level, rivals), _prospect(game, now, pot, rivals)
    surprise, image = _chance(game, now, pot, level, own), _prospect(game, now, pot, own)
    first = SHOWN + (kind * EARLIER + now - 1 - then) * 6
    feed(work, first, 2 * chance - 1)
    feed(work, first + 1, 4 * theirs - 2)
    feed(work, first + 2, 2 * surprise - 1)
    feed(work, first + 3, 4 * image - 2)
    feed(work, first + 4, 4 * abs(theirs - image))
    feed(work, first + 5, chance == 0)
    first = IMAGES + kind * (2 + 2 * CURVE)
    feed(work, first, _lead(table, then, pot, seat, other))
    if now + 1 < game.rounds:
        ahead = _later(game, table, now + 1, pot, seat, now, other, then)
        feed(work, first + 1, 4 * ahead - 2)
    _feed_curve(work, first + 2, _head_to_head(game, now, pot, own, rivals))
    _feed_curve(work, first + 2 + CURVE, chance)
    return float(chance)


@inlined
def _lead(table: Record, then: int, pot: int, seat: int, other: int) -> int:
    """1 if the seat's hand was the better, -1 if the other's was, or 0."""
    own, theirs = table.levels[then, pot, seat], table.levels[then, pot, other]
    return int(own > theirs) - int(own < theirs)


@inlined
def _outline(game: Record, table: Record, now: int, pot: int, then: int, seat: int) -> Outline:
    """Of the cards that the seat held `then`, for the round `now`."""
    pattern, holding = np.int64(table.patterns[then, seat]), table.holdings[then, seat]
    least, suited = appraise(game, now, pot, pattern, holding)
    return Outline(pattern, np.int64(least), game.flushes[now, pot, game.cards[then], suited])


@inlined
def _chance(game: Record, now: int, pot: int, level: int, cards: Outline) -> float:
    """That a hand of this level beats the cards."""
    grade = game.grade[now, pot, level]
    no_better_flush = 1 - cards.flush * game.flush_wins[now, pot, grade]
    by_ranks = game.beats[now, pot, cards.pattern, grade] * (1 / SURE)
    return 0.0 if cards.least > level else float(by_ranks * no_better_flush)


@inlined
def _prospect(game: Record, now: int, pot: int, cards: Outline) -> float:
    """The chance that the cards beat a stranger."""
    by_ranks = game.prospect[now, pot, cards.pattern]
    return float(by_ranks + cards.flush * max(game.flush_prospect[now, pot] - by_ranks, 0))


@inner
def _head_to_head(game: Record, now: int, pot: int, own: Outline, rivals: Outline) -> float:
    """Roughly, the chance that the first cards beat the second."""
    first, second = game.beats[now, pot, own.pattern], game.beats[now, pot, rivals.pattern]
    # The area under one distribution drawn against the other, by the shoelace formula.
    area = np.int32(SURE * (np.int32(second[-1]) - np.int32(first[-1])))
    for grade in range(len(first) - 1):
        area = np.int32(area + np.int32(first[grade + 1]) * np.int32(second[grade]))
        area = np.int32(area - np.int32(first[grade]) * np.int32(second[grade + 1]))
    by_ranks = (0.5 + area / (2 * SURE**2)) * (1 - own.flush) * (1 - rivals.flush)
    return float(by_ranks + own.flush * (1 - rivals.flush / 2))


@inner
def _later(
    game: Record, table: Record, now: int, pot: int, seat: int, own: int, other: int, theirs: int
) -> float:
    """`_head_to_head`, for the seat's cards of round `own` and the other's of round `theirs`."""
    cards = _outline(game, table, now, pot, own, seat)
    rivals = _outline(game, table, now, pot, theirs, other)
    return float(_head_to_head(game, now, pot, cards, rivals))


@inlined
def _status(game: Record, table: Record, other: int) -> int:
    known = other < table.seat and not game.together
    return int(table.declared[table.round, other]) if known else WAITING


@inlined
def _feed_curve(work: Record, first: int, share: float) -> None:
    """A number from 0 to 1, both as itself and as a blend of the two nearest knots."""
    knot = min(int(share * (KNOTS - 1)), KNOTS - 2)
    past = share * (KNOTS - 1) - knot
    feed(work, first, 6 * share - 3)
    feed(work, first + 1 + knot, 1 - past)
    feed(work, first + 2 + knot, past)
