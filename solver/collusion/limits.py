"""Which tables a team is solved for, and how far card removal is counted at each."""

from collections.abc import Sequence

from games.drop import DropRules
from games.drop.stakes import keeps_money
from games.errors import InputError
from games.rules import Rules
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
    if not isinstance(rules, DropRules) or rules.legs:
        raise InputError(
            f"teams are solved for games of one deal, and {rules.name} is a race or has several "
            "rounds: try house, or another from 'guts games'"
        )
    faults = {
        "with a split pot: set showdown = high": rules.showdown == "high-low",
        "where only the worst hand pays: set losers = all": rules.losers == "worst",
        f"for hands of more than {MAX_CARDS} cards: deal fewer": rules.hand_size > MAX_CARDS,
        f"for more than {MAX_SEATS_IN_TURN} seats in turn: use fewer": rules.declare == "in-turn"
        and rules.seats > MAX_SEATS_IN_TURN,
        "where a loss to two hands costs more: set both_multiple = 1": rules.both_multiple > 1,
        "under these rules: start from house": not keeps_money(rules)
        or not OneWay.fitted(rules.replace(second_chance=False), Roles(tuple(range(rules.seats)))),
    }
    for cause, faulty in faults.items():
        if faulty:
            raise InputError(f"teams are not solved {cause}")
    check_solvable(rules)
    if rules.public_cards or holdings(rules).dummy:
        raise InputError("teams are not solved with a turned card, or a dummy of its own kind")
    return rules


def check_team(rules: DropRules, members: Sequence[int], signals: bool, defended: bool) -> None:
    size, seats = len(members), rules.seats
    if len(set(members)) < size or not set(members) <= set(range(seats)):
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


def check_size(size: int, seats: int) -> None:
    if seats < 3:
        raise InputError("a team needs two players and an opponent: use 3 or more seats")
    if not 2 <= size <= min(seats - 1, MAX_TEAM):
        most = min(seats - 1, MAX_TEAM)
        sizes = f"2 to {most}" if most > 2 else "2"
        raise InputError(f"at {seats} seats a team has {sizes} players, not {size}")


def order_for(course: StateSpace, size: int, signals: bool, defended: bool, work: float) -> int:
    """The highest order of card removal within `work`, or that is needed and fits in memory."""
    rules, held = course.rules, holdings(course.rules)
    lines = 2**size * 2 * (rules.seats - size)
    if course.turns:
        lines = 2**rules.seats + rules.second_chance * 2**rules.seats
    ties = min(max(size, rules.seats - size), held.most_tied) + 1
    a_deck = lines * ties * held.levels.size
    listed = can_list(rules, size)
    deals = (len(held.hand) ** size if listed else SAMPLED) * signals
    counts = course.size * (_DEFENCE_COUNTS if defended else 1)
    needed = 2 if signals and rules.hand_size > 1 else 1  # known cards remove more
    if rules.hand_size == 1 and len(rules.deck) >= _WIDE_DECK:
        needed = 0

    def fits(order: int) -> bool:
        decks = deck_count(rules, held, order)
        quick = counts * decks * (a_deck + deals * 2**size / 16) <= work
        return (quick or order <= needed) and decks * max(a_deck, deals) <= _MOST_IN_A_STATE

    return max(filter(fits, range(min(exact_order(rules), 4) + 1)), default=0)
