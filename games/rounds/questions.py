"""From what a player types to what it knows."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from games.arrays import Ints
from games.cards import Cards, Deck, counted, read_cards
from games.errors import InputError, shown
from games.money import dollars
from games.rounds.knowledge import Knowledge, histories, leads_to, legs_won, pots_left
from games.rounds.rules import RoundsRules
from games.rounds.settlement import antes
from games.rounds.words import round_of
from games.table import OUT

_FACT = re.compile(
    r"(?:(?P<pot>high|low)(?: pot)?(?: is)? (?:taken|closed)"
    r"|seat ?(?P<seat>\d{1,3}) (?:showed|shows|had) (?P<cards>[^;]+?))"
    r"(?:$|(?:[ ,;]|and)+(?=seat|high|low|$))"
)
_WORD = re.compile(r"[^\s,]+")
_EXAMPLES = "'seat 0 showed As Kd' or 'low taken', with ';' between two"


def read_question(
    rules: RoundsRules,
    typed: str,
    before: Sequence[str] = (),
    situation: str = "",
    *,
    earlier: str = "",
    seat: int | None = None,
    legs: Sequence[int] = (),
    pot: float | None = None,
    first_pot: float | None = None,
    first_legs: Sequence[int] = (),
) -> Knowledge:
    """The number of cards tells the round. Two open pots are taken to be equal.

    `pot` and `legs` are as they stand. Without them, they are the deal's first, with the antes
    since, and the legs that the facts show to have been won.
    """
    seat = _read_seat(rules, before, seat)
    taken, hands = _read_situation(rules, situation, seat)
    cards, *seen = _read_hands(rules, [typed, *hands.values()])
    round_ = round_of(rules, cards)
    if any(len(hand) >= len(cards) for hand in seen):
        raise InputError("cards were shown in an earlier round, so give fewer than you hold now")
    if taken and not (round_ and taken < set(rules.actions[1:]) and rules.pots > 1):
        raise InputError(
            "only one of two pots can be taken, and not before the first round: "
            "leave that out of --situation"
        )
    declared = _read_earlier(rules, earlier, round_)
    known = Knowledge(cards, seat, (), (), (), dict(zip(hands, seen, strict=True)), declared)
    _check_showdowns(rules, known)
    open_pots = _open_pots(rules, known, taken)
    allowed = list(compress(rules.actions, (True, *open_pots)))
    if odd := [action for action in before if action not in allowed]:
        raise InputError(f"--before takes {', '.join(allowed)} here, not {shown(odd[0])}")
    each = _each_pot(rules, round_, sum(open_pots), pot, first_pot or rules.first_pot)
    known = known._replace(
        before=tuple(map(rules.actions.index, before)), pots=[each * left for left in open_pots]
    )
    return known._replace(legs=_legs_now(rules, known, legs, read_score(rules, first_legs)))


def antes_so_far(rules: RoundsRules, round_: int) -> float:
    """What has joined an open pot since the deal began."""
    return rules.seats * sum(float(antes(rules, np.ones(1), each)[0]) for each in range(round_))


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
            f"{rules.legs_to_win} take the pot, not {_commas(legs)}"
        )
    return tuple(map(int, legs))


def _read_earlier(rules: RoundsRules, text: str, round_: int) -> Ints | None:
    rounds = [
        words for part in re.split(r"[;/|\n]", text.lower()) if (words := _WORD.findall(part))
    ]
    if not rounds:
        return None
    if len(rounds) != round_:
        raise InputError(
            f"--earlier has {counted(len(rounds), 'round')}, but your cards are those of round "
            f"{round_ + 1}: give each round before it, with ';' between two"
        )
    for words in rounds:
        if len(words) != rules.seats or not set(words) <= set(rules.actions):
            raise InputError(
                f"a round of --earlier takes {' or '.join(rules.actions)} for each of the "
                f"{rules.seats} seats, not {shown(','.join(words))}"
            )
    return np.array([[rules.actions.index(word) for word in words] for words in rounds])


def _check_showdowns(rules: RoundsRules, known: Knowledge) -> None:
    """Each rival's shown cards must be those of its last showdown with the player."""
    if known.earlier is None:
        return
    met = (known.earlier == known.earlier[:, [known.seat]]) & (known.earlier != OUT)
    for seat in set(range(rules.seats)) - {known.seat}:
        last = max(np.flatnonzero(met[:, seat]), default=None)
        if last is None and seat in known.shown:
            raise InputError(
                f"by --earlier you never met seat {seat} at a showdown, so it showed you nothing: "
                "mend --earlier or --situation"
            )
        if last is not None and len(known.shown.get(seat, ())) != rules.schedule[last].cards:
            raise InputError(
                f"by --earlier you last met seat {seat} in round {last + 1}: give the "
                f"{rules.schedule[last].cards} cards that it showed, with --situation "
                f"'seat {seat} showed ...'"
            )


def _open_pots(rules: RoundsRules, known: Knowledge, taken: set[str]) -> tuple[bool, ...]:
    possible = {pots_left(rules, history) for history in histories(rules, known)}
    if not possible:
        raise InputError(
            "no deal gets here that way, since the game would have ended or a pot that was taken "
            "is played for again: check --earlier and --situation"
        )
    told = tuple(action not in taken for action in rules.actions[1:])
    if taken and told not in possible:
        raise InputError(
            f"nobody can have declared {min(taken)} alone in the earlier rounds as you give them: "
            f"leave out '{min(taken)} taken', or mend the rest"
        )
    return told if told in possible else max(possible)


def _each_pot(
    rules: RoundsRules, round_: int, open_pots: int, pot: float | None, first_pot: float
) -> float:
    anted = antes_so_far(rules, round_)
    each = round(first_pot / rules.pots + anted if pot is None else pot / open_pots, 10)
    if each <= round(anted, 10):
        raise InputError(
            f"by round {round_ + 1} the antes since the deal alone come to "
            f"{dollars(anted * open_pots)}: give the pot as it stands now, or set --ante"
        )
    return each


def _legs_now(
    rules: RoundsRules, known: Knowledge, typed: Sequence[int], first: tuple[int, ...]
) -> tuple[int, ...]:
    if legs := read_score(rules, typed) if len(typed) else ():
        if any(leads_to(rules, h, known._replace(legs=legs)) for h in histories(rules, known)):
            return legs
    elif not rules.legs:
        return ()
    possible = np.array([legs_won(rules, h) for h in histories(rules, known, in_order=not legs)])
    least = possible.min(axis=0)
    if legs:
        raise InputError(
            f"the earlier rounds gave legs, such as {_commas(min(possible, key=sum))}, that "
            f"--legs {_commas(legs)} leaves out: give them as they stand now, and your cards in "
            "the order dealt"
        )
    as_least = (possible == least).all(axis=1)
    if not as_least.any() or (known.earlier is not None and not as_least.all()):
        raise InputError("the cards that you saw do not tell who won every round: give --legs")
    if (first + least).max() >= rules.legs_to_win:
        raise InputError(
            f"the earlier rounds make the legs {_commas(first + least)}, which ends the game: "
            "check --earlier and --situation"
        )
    return tuple((first + least).tolist())


def _commas(counts: Sequence[int] | Ints) -> str:
    return ",".join(map(str, counts))


def _read_seat(rules: RoundsRules, before: Sequence[str], seat: int | None) -> int:
    if rules.together:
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
