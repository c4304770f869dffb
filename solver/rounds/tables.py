"""The true game, compiled: a table's cards, its declarations and its showdowns.

A table is one flat record that carries its own random numbers. So a copy of it is dealt the same
cards and has the same luck for the rest of the game, and most noise cancels between the two.
"""

from collections.abc import Sequence

import numpy as np

from games.cards import SUITS
from games.ranking import EVERY_RANK, FULL_HAND
from games.ranking import WIDTH as RANK_BITS
from games.rounds import RoundsRules
from games.rounds.rules import MAX_ROUNDS, MAX_SEATS
from solver.rounds.kernels import Array, Record, inlined, inner, kernel
from solver.rounds.lookups import BEST, LEFT, LEG, MAX_CARDS, MAX_POTS, MIDDLING, WORST

MAX_DEALS = 100  # unless another limit is asked for, a longer game is cut short
SUIT_COUNT = len(SUITS)
NO_CARD = 62

# A tell is what the whole table saw a player do in a round: stay out, or for each pot, one of:
LOST, WAS_PAID, WAS_ALONE = range(3)
TELLS = 1 + 3 * MAX_POTS

_TURNS = (MAX_ROUNDS, MAX_SEATS)
TABLE = np.dtype(
    [
        ("seed", "u8"),
        ("pots", "f8", MAX_POTS),  # zero once taken
        ("cash", "f8", MAX_SEATS),  # by player; all else goes by seat
        ("deals", "i8"),  # finished
        ("round", "i8"),
        ("seat", "i8"),  # whose turn it is
        ("first", "i8"),  # the player in seat 0
        ("dealt", "?"),  # whether a deal is under way
        ("over", "?"),
        ("legs", "u1", MAX_SEATS),
        ("declared", "u1", _TURNS),
        ("tells", "u1", _TURNS),
        ("met", "i1", (MAX_SEATS, MAX_SEATS)),  # the rounds up to their last showdown together
        ("cards", "u1", (MAX_SEATS, MAX_CARDS)),  # those to come as well
        ("levels", "u2", (MAX_ROUNDS, MAX_POTS, MAX_SEATS)),
        ("patterns", "u4", _TURNS),
        ("luck", "f4", _TURNS),  # uniform numbers that settle mixed play
        ("holdings", "i8", _TURNS),
        ("pots_then", "f8", (MAX_ROUNDS, MAX_POTS)),  # in each round, where a caller notes them
        ("legs_then", "u1", _TURNS),
    ],
    align=True,
)
_BYTES = np.dtype((np.void, TABLE.itemsize))


def new_tables(
    rules: RoundsRules, seeds: Array, pot: float | None = None, score: Sequence[int] = ()
) -> Array:
    """A game for each seed, about to be dealt."""
    tables = np.zeros(len(seeds), TABLE)
    tables["seed"] = seeds
    tables["pots"][:, : rules.pots] = (rules.first_pot if pot is None else pot) / rules.pots
    tables["cards"] = NO_CARD
    tables["legs"][:, : len(score)] = score
    return tables


def seeds(count: int, *labels: int) -> Array:
    """Unrelated seeds, which only the same `labels` give again."""
    return np.random.default_rng(labels).integers(2**64, size=count, dtype=np.uint64)


def resume(tables: Array, round_: int, pots: Array, legs: Array) -> None:
    """Put the tables at the start of a round of their first deal, whatever led up to it."""
    tables["round"], tables["seat"], tables["dealt"], tables["over"] = round_, 0, True, False
    tables["deals"] = tables["first"] = tables["cash"] = 0
    tables["pots"][:, : np.shape(pots)[-1]], tables["legs"][:, : np.shape(legs)[-1]] = pots, legs


def legal_actions(rules: RoundsRules, tables: Array) -> Array:
    """[table, action]"""
    return np.insert(tables["pots"][:, : rules.pots] > 0, 0, True, axis=1)


def take(tables: Array, places: Array) -> Array:
    """Copies of some tables. As plain bytes they copy many times faster than field by field."""
    return tables.view(_BYTES)[places].view(TABLE)


def put(tables: Array, places: Array, others: Array) -> None:
    tables.view(_BYTES)[places] = others.view(_BYTES)


@kernel
def deal_all(game: Record, tables: Array) -> None:
    for table in tables:
        deal(game, table)


@kernel
def draw_all(game: Record, tables: Array, seat: int, count: int) -> None:
    """Fill any gaps in the seat's first `count` cards, from those that nobody is known to hold."""
    for table in tables:
        gone = 0
        for other in range(game.seats):
            for card in table.cards[other]:
                gone |= 1 << card
        _draw(game, table, seat, count, gone)


@kernel
def declare_all(game: Record, tables: Array, actions: Array) -> None:
    for place, table in enumerate(tables):
        declare(game, table, actions[place])


@inlined
def uniform(table: Record) -> float:
    """The table's next random number, by SplitMix64 (Steele, Lea and Flood, 2014)."""
    table.seed += np.uint64(0x9E3779B97F4A7C15)
    bits = (table.seed ^ table.seed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ bits >> np.uint64(31)) >> np.uint64(40)) / (1 << 24)


@inner
def deal(game: Record, table: Record) -> None:
    """Shuffle, and deal every round's cards ahead of play."""
    table.dealt, table.round, table.seat = True, 0, 0
    table.met[:] = 0
    deal_again(game, table)


@inner
def deal_again(game: Record, table: Record) -> None:
    """Before a round, change its new cards and all that follow."""
    kept, gone = game.cards[table.round - 1] if table.round else 0, 0
    for seat in range(game.seats):
        for place in range(MAX_CARDS):
            if place >= kept:
                table.cards[seat, place] = NO_CARD
            gone |= 1 << table.cards[seat, place]
    for seat in range(game.seats):
        gone = _draw(game, table, seat, game.cards[game.rounds - 1], gone)


@inner
def _draw(game: Record, table: Record, seat: int, count: int, gone: int) -> int:
    """Fill and rank a hand, and draw its luck. `gone` has a bit for each card out of the deck."""
    round_, pattern, holding = 0, 0, 0
    for place in range(count):
        while table.cards[seat, place] == NO_CARD:
            card = int(uniform(table) * game.deck_size)
            if not gone >> card & 1:
                table.cards[seat, place], gone = card, gone | 1 << card
        pattern = game.grown[pattern, game.card_ranks[table.cards[seat, place]]]
        holding += game.card_bits[table.cards[seat, place]]
        if place + 1 == game.cards[round_]:
            table.patterns[round_, seat], table.holdings[round_, seat] = pattern, holding
            table.luck[round_, seat] = uniform(table)
            for pot in range(game.pots):
                table.levels[round_, pot, seat] = appraise(game, round_, pot, pattern, holding)[0]
            round_ += 1
    return gone


@inlined
def appraise(game: Record, round_: int, pot: int, pattern: int, holding: int) -> tuple[int, int]:
    """The level of some cards, and the most of them that are of one suit or wild."""
    wild, wilds, longest, level = game.wild[round_], 0, 0, game.by_pattern[round_, pot, pattern]
    if game.flush_prospect[round_, pot] == 0:  # suits do not count
        return level, longest
    for suit in range(SUIT_COUNT):
        wilds += holding >> RANK_BITS * suit & wild > 0
    for suit in range(SUIT_COUNT):
        ranks = holding >> RANK_BITS * suit & EVERY_RANK & ~wild
        longest = max(longest, wilds + game.bit_counts[ranks])
        if wilds + game.bit_counts[ranks] >= FULL_HAND:
            level = max(level, game.by_suit[round_, pot, wilds, ranks])
    return level, longest


@inlined
def player_at(game: Record, table: Record, seat: int) -> int:
    player = seat + table.first
    return int(player - game.seats * (player >= game.seats))


@inner
def declare(game: Record, table: Record, action: int) -> None:
    """Take the turn. The last of a round settles it, and may end the deal or the game."""
    table.declared[table.round, table.seat] = action
    table.tells[table.round, table.seat] = 0
    table.seat += 1
    if table.seat < game.seats:
        return
    for pot in range(game.pots):
        _show_down(game, table, pot)
    table.over = table.pots[0] + table.pots[1] == 0
    if not table.over:
        _ante(game, table)
    table.round, table.seat = table.round + 1, 0
    if table.over or table.round == game.rounds:
        _pass_the_deal(game, table)


@inner
def _show_down(game: Record, table: Record, pot: int) -> None:
    declared, levels = table.declared[table.round], table.levels[table.round, pot]
    players, winner, last = 0, 0, 0
    for seat in range(game.seats):
        if declared[seat] == pot + 1:
            winner = seat if players == 0 or levels[seat] > levels[winner] else winner
            last = seat if players == 0 or levels[seat] < levels[last] else last
            players += 1
    if players == 0:
        return
    best, worst = 0, 0
    for seat in range(game.seats):
        best += declared[seat] == pot + 1 and levels[seat] == levels[winner]
        worst += declared[seat] == pot + 1 and levels[seat] == levels[last]
    payoff = game.payoffs[players, best, worst, table.legs[winner]]
    for seat in range(game.seats):
        if declared[seat] == pot + 1:
            level = levels[seat]
            kind = BEST if level == levels[winner] else WORST if level == levels[last] else MIDDLING
            matches = payoff[kind] * min(table.pots[pot], game.largest_match)
            table.cash[player_at(game, table, seat)] += matches
            outcome = WAS_ALONE if players == 1 else WAS_PAID if matches > 0 else LOST
            table.tells[table.round, seat] = 1 + 3 * pot + outcome
            for other in range(game.seats):
                if declared[other] == pot + 1 and players > 1:
                    table.met[seat, other] = table.round + 1
    table.cash[player_at(game, table, winner)] += table.pots[pot] * (1 - payoff[LEFT])
    table.legs[winner] += int(payoff[LEG])
    table.pots[pot] *= payoff[LEFT]


@inner
def _ante(game: Record, table: Record) -> None:
    for pot in range(game.pots):
        ante = game.antes[table.round, int(table.pots[pot] > 0)]
        table.pots[pot] += game.seats * ante
        for player in range(game.seats):
            table.cash[player] -= ante


@inner
def _pass_the_deal(game: Record, table: Record) -> None:
    """Each player's seat drops by one."""
    legs = table.legs[0]
    for seat in range(1, game.seats):
        table.legs[seat - 1] = table.legs[seat]
    table.legs[game.seats - 1] = legs
    table.first = player_at(game, table, 1)
    table.deals, table.dealt = table.deals + 1, False
