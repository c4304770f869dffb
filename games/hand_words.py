"""Hands in poker's words, such as "ace-nine high" and "a pair of fours"."""

from collections.abc import Sequence
from itertools import takewhile

from games.cards import JOKER, RANK_WORDS, SUIT_WORDS, Deck
from games.ranking import HandType, Made, Way

_SETS = {
    HandType.PAIR: "a pair of {}",
    HandType.TWO_PAIR: "{} and {}",
    HandType.TRIPS: "three {}",
    HandType.FULL_HOUSE: "{} full",
    HandType.QUADS: "four {}",
    HandType.FIVE_OF_A_KIND: "five {}",
}


def type_words(kind: HandType, way: Way = "high") -> str:
    return f"{way} card" if kind == HandType.NO_PAIR else kind.name.lower().replace("_", " ")


def card_words(deck: Deck, card: int, with_suit: bool) -> str:
    """Such as "an ace" or "the nine of clubs"."""
    rank = deck.rank(card)
    if rank == JOKER:
        return "a joker"
    if deck.numbered:
        return f"card {rank}"
    if with_suit:
        return f"the {RANK_WORDS[rank]} of {SUIT_WORDS[deck.names[card][-1]]}"
    return with_article(RANK_WORDS[rank])


def made_words(made: Made, weaker: Made | None, way: Way) -> str:
    """As few ranks as tell the hand from the next `weaker` one, so that "or better" is exact.

    Of three cards, A-9-2 is "ace-nine high", and A-9-5 is "ace-nine-five high".
    """
    ranks, shared = made.ranks + made.kickers, 0
    if weaker and weaker.kind == made.kind:
        both = zip(ranks, weaker.ranks + weaker.kickers, strict=False)
        shared = len(list(takewhile(lambda two: two[0] == two[1], both)))
    needed = ranks[: shared + 1 if shared else 0]
    if made.kind == HandType.NO_PAIR:
        return f"{spelled(max(needed, ranks[:2], key=len))} {way}"
    if made.kind not in _SETS:
        return with_article(f"{spelled(needed or ranks[0])}-high {type_words(made.kind)}")
    words, kickers = _SETS[made.kind].format(*map(plural, made.ranks)), needed[len(made.ranks) :]
    if not kickers:
        return words
    if made.kind == HandType.FULL_HOUSE:
        return f"{words} of {plural(kickers)}"
    return f"{words} with {spelled(kickers) if kickers[1:] else with_article(spelled(kickers))}"


def spelled(ranks: str) -> str:
    return "-".join(RANK_WORDS[rank] for rank in ranks)


def listed(things: Sequence[str], joint: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {joint} ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def plural(rank: str) -> str:
    return RANK_WORDS[rank] + ("es" if rank == "6" else "s")


def with_article(words: str) -> str:
    return f"{'an' if words[0] in 'ae' else 'a'} {words}"
