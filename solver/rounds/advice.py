"""From what a player types to its spot."""

import re
from collections.abc import Sequence

from games.cards import Cards, Deck, read_cards
from games.errors import InputError
from games.rounds import RoundsRules
from solver.rounds.playing import spot_for, strategy_of
from solver.rounds.views import Knowledge, round_of
from solver.solution import Solution, Spot

_FACT = re.compile(
    r"(?:(?P<pot>high|low)(?: pot)?(?: is)? (?:taken|closed)"
    r"|seat ?(?P<seat>\d{1,3}) (?:showed|shows|had) (?P<cards>[^;]+?))"
    r"(?:$|(?:[ ,;]|and)+(?=seat|high|low|$))"
)
_EXAMPLES = "'seat 0 showed As Kd' or 'low taken', with ';' between two"


def check_advice(rules: RoundsRules, cards: str, before: tuple[str, ...], situation: str) -> None:
    _read(rules, cards, before, situation, rules.first_pot, ())


def locate(
    solution: Solution, cards: str, before: tuple[str, ...], situation: str
) -> tuple[Spot, int]:
    """The number of cards tells the round. The solution's pot and legs are taken as those now."""
    assert isinstance(solution.rules, RoundsRules)
    known = _read(solution.rules, cards, before, situation, solution.pot, solution.score)
    return spot_for(strategy_of(solution), known)


def _read(
    rules: RoundsRules,
    typed: str,
    before: tuple[str, ...],
    situation: str,
    pot: float,
    legs: Sequence[int],
) -> Knowledge:
    taken, hands = _read_situation(rules, situation, seat=len(before))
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
    # Each open pot holds an ante for every earlier round, unless the pot given is larger.
    antes = min(pot, rules.first_pot) / rules.pots + round_ * rules.seats * rules.ante
    each = max(pot / (len(allowed) - 1) if pot > rules.first_pot else 0, antes)
    pots = [each * (action in allowed) for action in rules.actions[1:]]
    actions = tuple(map(rules.actions.index, before))
    seen = dict(zip(hands, shown, strict=True))
    if shown:  # a showdown works both ways
        seen[len(before)] = cards[: max(map(len, shown))]
    return Knowledge(cards, actions, pots, legs, seen)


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
