"""Which tables a team is solved for, and how far card removal is counted at each."""

from collections.abc import Sequence

from games.drop import DropRules
from games.drop.rules import drop_rules
from games.drop.stakes import keeps_money
from games.errors import InputError, located, refuse_first
from games.rules import Rules
from games.table import whole_number
from solver.collusion.signals import SAMPLED, can_list
from solver.drop.counters.counter import Roles
from solver.drop.counters.holdings import holdings
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.signed_decks import deck_count, exact_order
from solver.drop.position import check_solvable
from solver.drop.states import StateSpace

MAX_CARDS = 3
MAX_TEAM = 7
MAX_SEATS_IN_TURN = 8
USUAL_WORK = 4e7  # numbers in one count of every state: a few seconds in all
_MOST_IN_A_STATE = 1.2e7  # keeps memory under a gigabyte
_WIDE_DECK = 100  # single cards from so many hardly get in each other's way
_DEFENCE_COUNTS = 8  # a defence counts each state about so many times more


def checked_rules(rules: Rules) -> DropRules:
    drop = drop_rules(rules, "a team", "try house, or another from 'guts games'")
    check_solvable(drop)
    faults = {
        "in a race, only in games of one deal: set legs = 0": drop.legs,
        "with a split pot: set showdown = high": len(drop.ways) > 1,
        "with an exchange: set exchange = 0": drop.exchange,
        f"for hands of more than {MAX_CARDS} cards: deal fewer": drop.hand_size > MAX_CARDS,
        f"for more than {MAX_SEATS_IN_TURN} seats in turn: use fewer": not drop.together
        and drop.seats > MAX_SEATS_IN_TURN,
        "where money leaves the table: drop that rule": not keeps_money(drop),
    }
    with located("teams are not solved"):
        refuse_first(faults)
    if not OneWay.fitted(drop.replace(second_chance=False), Roles(tuple(range(drop.seats)))):
        raise InputError(
            "teams are solved only where payments go by the best hand shown, and not by the worst "
            "hand, say: start from house"
        )
    return drop


def checked_team(
    rules: DropRules, team: int | Sequence[int], signals: bool, defended: bool
) -> tuple[int, ...]:
    """The members' places."""
    places = team if isinstance(team, Sequence) else range(whole_number(team, "the team", 0))
    size, seats, most = len(places), rules.seats, min(rules.seats - 1, MAX_TEAM)
    if seats < 3:
        raise InputError("a team needs two players and an opponent: use 3 or more seats")
    if not 2 <= size <= most:
        raise InputError(
            f"at {seats} seats a team has {'2 to ' * (most > 2)}{most} players, not {size}"
        )
    if len(set(places)) < size or not set(places) <= set(range(seats)):
        raise InputError(f"the team's seats must differ, and run from 0 to {seats - 1}")
    if defended and size != seats - 1:
        raise InputError(
            f"a defence is solved where one player is left, and this team leaves {seats - size}: "
            f"use --seats {size + 1}, or a team of {seats - 1}"
        )
    if signals and rules.draw and not can_list(rules, size):
        raise InputError(
            "with cards drawn after declaring, this team has too many hands to signal: "
            "take a smaller team, or set draw = 0"
        )
    return tuple(sorted(places))


def order_for(space: StateSpace, size: int, signals: bool, defended: bool, work: float) -> int:
    """The highest order of card removal within `work`, or that is needed and fits in memory."""
    rules, held = space.rules, holdings(space.rules)
    lines = 2**size * 2 * (rules.seats - size)
    if space.turns:
        lines = 2**rules.seats + bool(rules.second_chance) * 2**rules.seats
    ties = min(max(size, rules.seats - size), held.most_tied) + 1
    a_deck = lines * ties * held.levels.size
    listed = can_list(rules, size)
    deals = (len(held.hand) ** size if listed else SAMPLED) * signals
    counts = space.size * (_DEFENCE_COUNTS if defended else 1)
    needed = 2 if signals and rules.hand_size > 1 else 1  # known cards remove more
    if rules.hand_size == 1 and len(rules.deck) >= _WIDE_DECK:
        needed = 0

    def fits(order: int) -> bool:
        decks = deck_count(rules, held, order)
        quick = counts * decks * (a_deck + deals * 2**size / 16) <= work
        return (quick or order <= needed) and decks * max(a_deck, deals) <= _MOST_IN_A_STATE

    return max(filter(fits, range(min(exact_order(rules), 4) + 1)), default=0)
