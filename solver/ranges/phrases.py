"""Classes of hands as players say them: "any pair", "ace-nine high", "three kings"."""

import re

from games.cards import PLURAL_RANK, plain_sets, read_cards
from games.errors import InputError
from games.hands import Hands
from games.ranking import SETS, HandType
from solver.ranges.combinations import by_ranks

_EVERY_HAND = re.compile(
    r"all|random|everything|anything|any|(?:any|all|every) hands?|any \w+ cards"
)
_FILLER = re.compile(r"\b(?:any|all|of|with|and|high|low|cards?)\b")
_ARTICLE = re.compile(r"(?<!of[ -])\ban? (?!high|low)(?=[a-z]{3})")  # else "a" is an ace

# The words that give a type, most telling first. What is left over gives its ranks.
_TYPES = {
    HandType.STRAIGHT_FLUSH: r"straight[ -]flush(?:es)?",
    HandType.FIVE_OF_A_KIND: rf"five[ -]of[ -]a[ -]kind|five(?= {PLURAL_RANK})",
    HandType.QUADS: rf"quads|four[ -]of[ -]a[ -]kind|four(?= {PLURAL_RANK})",
    HandType.FULL_HOUSE: r"full(?:[ -]houses?)?",
    HandType.FLUSH: r"flush(?:es)?",
    HandType.STRAIGHT: r"straights?",
    HandType.TRIPS: rf"trips?|three[ -]of[ -]a[ -]kind|three(?= {PLURAL_RANK})",
    HandType.TWO_PAIR: rf"two[ -]pairs?|(?<=s )and(?= {PLURAL_RANK})",
    HandType.PAIR: rf"(?:pocket |one )?pairs?|two(?= {PLURAL_RANK})|(?={PLURAL_RANK})",
    HandType.NO_PAIR: r"high|low",
}


def hands_described(text: str, hands: Hands) -> list[int] | None:
    """The hands that a phrase takes in, or None if `text` is no such phrase."""
    phrase = plain_sets(text)
    if _EVERY_HAND.fullmatch(phrase) or (phrase == "any two" and hands.size == 2):
        return list(range(len(hands)))
    if phrase in ("none", "nothing"):
        return []
    for kind, words in _TYPES.items():
        rest, found = re.subn(
            rf"\b(?:{words})(?:\b|(?<![a-z]))", " ", _ARTICLE.sub("", phrase), count=1
        )
        if found and hands.size + hands.public > 1:
            return _some(_of_type(kind, _ranks(rest), hands), text)
    if holding := re.fullmatch(r"(?:any|an?(?= [a-z]{3})) (\w+)", phrase):
        return _some(_holding(_ranks(holding[1]), hands), text)
    return None


def _ranks(words: str) -> str:
    """In the order said, with a set's rank once."""
    cards = read_cards(_FILLER.sub(" ", words))
    if any(suit for _, suit in cards):
        raise InputError("words take no suits: write it like A9s")
    return "".join(dict.fromkeys(rank for rank, _ in cards))


def _of_type(kind: HandType, ranks: str, hands: Hands) -> list[int]:
    """`ranks` are the first that decide. "Any pair" takes in the larger sets, which hold one."""
    kinds = SETS if kind == HandType.PAIR and not ranks else (kind,)
    return [
        hand
        for hand, made in enumerate(hands.made)
        if made and made.kind in kinds and (made.ranks + made.kickers).startswith(ranks)
    ]


def _holding(rank: str, hands: Hands) -> list[int]:
    if not by_ranks(hands):
        raise InputError("hands do not go by their ranks alone here: try 'any pair or better'")
    examples = enumerate(hands.examples.tolist())
    return [hand for hand, cards in examples if rank in map(hands.deck.rank, cards)]


def _some(hands: list[int], text: str) -> list[int]:
    if not hands:
        raise InputError(f"no hand in this game is {text!r}: 'guts rules' says what beats what")
    return hands
