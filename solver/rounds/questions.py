"""From what a player types to what it knows."""

import re
from collections.abc import Sequence

import numpy as np

from games.cards import Cards, Deck, read_cards
from games.errors import InputError
from games.rounds import RoundsRules
from games.rounds.settlement import antes
from games.rounds.words import round_of
from solver.rounds.knowledge import Knowledge

_FACT = re.compile(
    r"(?:(?P<pot>high|low)(?: pot)?(?: is)? (?:taken|closed)"
    r"|seat ?(?P<seat>\d{1,3}) (?:showed|shows|had) (?P<cards>[^;]+?))"
    r"(?:$|(?:[ ,;]|and)+(?=seat|high|low|$))"
)
_EXAMPLES = "'seat 0 showed As Kd' or 'low taken', with ';' between two"


def read_question(
    rules: RoundsRules,
    typed: str,
    before: Sequence[str] = (),
    situation: str = "",
    *,
    seat: int | None = None,
    legs: Sequence[int] = (),
    pot: float | None = None,
    first_pot: float | None = None,
) -> Knowledge:
    """The number of cards tells the round. Two open pots are taken to be equal.

    `pot` is as it stands. Without it, the pot is the deal's `first_pot` and the antes since.
    """
    seat = _read_seat(rules, before, seat)
    taken, hands = _read_situation(rules, situation, seat)
    cards, *shown = _read_hands(rules, [typed, *hands.values()])
    round_ = round_of(rules, cards)
    if any(len(hand) >= len(cards) for hand in shown):
        raise InputError("cards were shown in an earlier round, so give fewer than you hold now")
    if taken and not (round_ and taken < set(rules.actions[1:]) and rules.pots > 1):
        raise InputError(
            "only one of two pots can be taken, and not before the first round: "
            "leave that out of --situation"
        )
    allowed = [action for action in rules.actions if action not in taken]
    if odd := [action for action in before if action not in allowed]:
        raise InputError(f"--before takes {', '.join(allowed)} here, not {odd[0]!r}")
    if pot is None:
        anted = sum(float(antes(rules, np.ones(1), earlier)[0]) for earlier in range(round_))
        each = round((first_pot or rules.first_pot) / rules.pots + rules.seats * anted, 10)
    else:
        each = pot / (len(allowed) - 1)
    pots = [each * (action in allowed) for action in rules.actions[1:]]
    seen = {other: [hand] for other, hand in zip(hands, shown, strict=True)}
    actions = tuple(map(rules.actions.index, before))
    return Knowledge(cards, seat, actions, pots, read_score(rules, legs), seen)


def read_score(rules: RoundsRules, legs: Sequence[int]) -> tuple[int, ...]:
    """Each seat's legs, which are none unless given. Empty in a game without them."""
    if not len(legs):
        return (0,) * rules.seats if rules.legs else ()
    if not rules.legs:
        raise InputError(f"{rules.name} is not played for legs: leave them out")
    if len(legs) != rules.seats:
        raise InputError(f"give legs for each of the {rules.seats} seats, not {len(legs)}")
    if not all(count in range(rules.legs_to_win) for count in legs):
        raise InputError(
            f"legs must be 0 to {rules.legs_to_win - 1} for each seat, since "
            f"{rules.legs_to_win} take the pot, not {','.join(map(str, legs))}"
        )
    return tuple(map(int, legs))


def _read_seat(rules: RoundsRules, before: Sequence[str], seat: int | None) -> int:
    if rules.declare == "together":
        if before:
            raise InputError(f"in {rules.name} all declare together: leave out --before")
    elif seat not in (None, len(before)):
        raise InputError(f"--before leads to seat {len(before)}, not {seat}: list every seat")
    seat = len(before) if seat is None else seat
    if seat not in range(rules.seats):
        raise InputError(f"seats go from 0 to {rules.seats - 1} at this table, not to {seat}")
    return seat


def _read_situation(rules: RoundsRules, text: str, seat: int) -> tuple[set[str], dict[int, str]]:
    """The pots that are taken, and the cards that each seat showed."""
    taken, hands, rest = set(), {}, " ".join(text.lower().split())
    while rest:
        fact = _FACT.match(rest)
        if not fact:
            raise InputError(f"cannot read {rest!r} in --situation: write facts like {_EXAMPLES}")
        if fact["pot"]:
            taken.add(fact["pot"])
        elif (other := int(fact["seat"])) in hands or other == seat or other >= rules.seats:
            raise InputError(
                f"--situation names seat {other}: name other seats than yours ({seat}), "
                f"from 0 to {rules.seats - 1}, once each"
            )
        else:
            hands[other] = fact["cards"]
        rest = rest[fact.end() :]
    return taken, hands


def _read_hands(rules: RoundsRules, texts: Sequence[str]) -> list[Cards]:
    """Cards typed without a suit get suits that make no flush."""
    sizes = [each.cards for each in rules.schedule]
    hands = [read_cards(text) for text in texts]
    for text, hand in zip(texts, hands, strict=True):
        if len(hand) not in sizes:
            raise InputError(
                f"a hand in this game has {' or '.join(map(str, sizes))} cards, "
                f"but {text!r} has {len(hand)}"
            )
    exact = " ".join(rank + suit for hand in hands for rank, suit in hand if suit)
    used = set(rules.deck.parse(exact))
    return [_fill_suits(rules.deck, hand, used) for hand in hands]


def _fill_suits(deck: Deck, typed: list[tuple[str, str]], used: set[int]) -> Cards:
    """The cards in the order typed. Those that are chosen here are added to `used`."""
    suits, cards = [suit for _, suit in typed], []
    for rank, suit in typed:
        if not suit:
            unused = (name for card, name in enumerate(deck.names) if card not in used)
            free = [name[-1] for name in unused if name[:-1] == rank]
            if not free:
                raise InputError(f"this game's deck has too few of {rank}: name other cards")
            suits.append(suit := min(free, key=suits.count))
        cards.append(deck.names.index(rank + suit))
        used.add(cards[-1])
    return tuple(cards)
