"""One term of a range, such as "A9s+", "JTs-87s", "Kx" or "any king or better"."""

import re
from itertools import combinations
from typing import NamedTuple

from games.cards import JOKER, Face, read_cards
from games.errors import InputError
from games.notation import read_hand
from solver.ranges.combinations import Combinations, Named, by_ranks, like_holdem
from solver.ranges.phrases import hands_described

OR_BETTER = re.compile(r">=\s*(.*)|(.*?)\s(?:or|and) (?:better|higher|above|up)", re.IGNORECASE)

_BLANKS = re.compile(r"(.*?)(?<!si)(x+) ?(s|suited|o|offsuit)?", re.IGNORECASE)


class _Pattern(NamedTuple):
    cards: list[Face]
    blanks: int  # each is an "x": any card that adds nothing
    suited: bool | None

    @property
    def size(self) -> int:
        return len(self.cards) + self.blanks


def read_term(text: str, dealt: Combinations) -> Named:
    if better := OR_BETTER.fullmatch(text):
        return _or_better(_plain(better[1] or better[2] or "", dealt), dealt)
    if text.endswith("+"):
        return _plus(text[:-1].strip(), dealt)
    if text.endswith("-"):
        raise InputError("a span needs both its ends, as in A9-A5")
    first, _, last = text.partition("-")
    if text.count("-") == 1 and _are_ends(first, last, dealt):
        return _span(first, last, dealt)
    return _plain(text, dealt)


def _plain(text: str, dealt: Combinations) -> Named:
    """One hand in every way that its suits allow, or a class of hands."""
    hands = dealt.hands
    if text in hands.places:
        return dealt.of_hands([hands.places[text]])
    if (described := hands_described(text, hands)) is not None:
        return dealt.of_hands(described)
    if not by_ranks(hands):
        return dealt.of_hands([hands.parse(text)])
    pattern = _pattern(text)
    if hands.size > 2 and 2 <= pattern.size < hands.size:
        pattern = pattern._replace(blanks=hands.size - len(pattern.cards))
    if pattern.size == hands.size and (named := _fill(pattern, dealt)):
        return named
    if not pattern.blanks:
        hands.parse(text)  # it says best what is wrong with a plain hand
    raise InputError(f"no hand in this game fits {text!r}: name hands such as {hands.names[-1]}")


def _pattern(text: str) -> _Pattern:
    if blanks := _BLANKS.fullmatch(text):
        cards = read_cards(blanks[1])
        if any(suit for _, suit in cards):
            raise InputError(
                "an x cannot follow a named suit: write it like Axs, or name both cards"
            )
        return _Pattern(cards, len(blanks[2]), blanks[3][0] in "sS" if blanks[3] else None)
    cards, suited = read_hand(text)
    return _Pattern(cards, 0, suited)


def _fill(pattern: _Pattern, dealt: Combinations) -> Named:
    """Blanks make no pair. They are lower than the cards named, unless those hold a set."""
    ranks, held = dealt.hands.deck.ranks, [rank for rank, _ in pattern.cards]
    if not held:
        return [k for k in range(len(dealt.kinds)) if pattern.suited in (None, dealt.is_suited(k))]
    free = [rank for rank in ranks if rank not in held]
    if len(set(held)) == len(held):
        lowest = min((ranks.index(rank) for rank in held if rank in ranks), default=len(ranks))
        free = list(ranks[:lowest])
    fills = combinations([(rank, "") for rank in free], pattern.blanks)
    return [n for more in fills for n in dealt.of_cards([*pattern.cards, *more], pattern.suited)]


def _or_better(named: Named, dealt: Combinations) -> Named:
    """These, and every hand above the weakest of them."""
    return named and named + dealt.of_hands(range(dealt.hands_in(named)[0] + 1, len(dealt.hands)))


def _plus(text: str, dealt: Combinations) -> Named:
    """Two cards climb as in hold'em. Anything else takes in every better hand."""
    named = _plain(text, dealt)
    if not like_holdem(dealt.hands) or hands_described(text, dealt.hands) is not None:
        return _or_better(named, dealt)
    pattern, ladder = _pattern(text), _ladder(dealt)
    if not pattern.cards:
        return named
    high, *low = _heights(pattern, ladder)
    if pattern.blanks:
        return _topped_by(ladder[high:], pattern, dealt)
    if [high] == low:
        return _rungs(pattern, [(rank, rank) for rank in range(high, len(ladder))], dealt)
    return _rungs(pattern, [(high, rank) for rank in range(low[0], high)], dealt)


def _are_ends(first: str, last: str, dealt: Combinations) -> bool:
    """Whether a dash joins two hands, as in "A9-A5", and not two cards, as in "A-9"."""
    if dealt.hands.size == 1 or {first, last} <= dealt.hands.places.keys():
        return True
    try:
        return _pattern(first).size == _pattern(last).size > 1
    except InputError:
        return False


def _span(first: str, last: str, dealt: Combinations) -> Named:
    ends = _plain(first, dealt), _plain(last, dealt)
    if like_holdem(dealt.hands):
        return _two_card_span(_pattern(first), _pattern(last), dealt)
    found = sorted(hand for end in ends for hand in dealt.hands_in(end))
    if not found:
        return []
    suited_twins = dealt.hands.size > 2 and dealt.kinds is not dealt.hands
    if suited_twins and dealt.hands.suits_matter:
        # Suited hands lie far from their unsuited twins, so a span between both means nothing.
        for end in ends:
            if {"s", "o"} <= {dealt.hands.names[hand][-1] for hand in dealt.hands_in(end)}:
                raise InputError("suits matter in this game: end each hand of a span in s or o")
    between = dealt.of_hands(set(range(found[0], found[-1])) - set(found))
    if suited_twins and not dealt.hands.suits_matter:
        suited = _same_suits(_pattern(first), _pattern(last)).suited
        between = [
            k for k in between if isinstance(k, int) and suited in (None, dealt.is_suited(k))
        ]
    return [*ends[0], *ends[1], *between]


def _two_card_span(first: _Pattern, last: _Pattern, dealt: Combinations) -> Named:
    ladder, pattern = _ladder(dealt), _same_suits(first, last)
    if first.blanks == last.blanks == 1:
        (bottom,), (top,) = sorted(_heights(end, ladder) for end in (first, last))
        return _topped_by(ladder[bottom : top + 1], pattern, dealt)
    if not (first.blanks or last.blanks):
        (high, low), (top, other) = sorted(_heights(end, ladder) for end in (first, last))
        if high - low == top - other:  # pairs, or cards the same distance apart
            return _rungs(pattern, [(high + n, low + n) for n in range(top - high + 1)], dealt)
        if high == top > other:
            return _rungs(pattern, [(high, rank) for rank in range(low, other + 1)], dealt)
    raise InputError("a span keeps its top card, as in A9-A5, or its gap, as in JT-87 and 99-66")


def _same_suits(first: _Pattern, last: _Pattern) -> _Pattern:
    """The end that says the suits of a span: one may leave them out, but they cannot disagree."""
    told = [end for end in (first, last) if end.suited is not None or any(dict(end.cards).values())]
    if len({(end.suited, *sorted(suit for _, suit in end.cards)) for end in told}) > 1:
        raise InputError("both ends of a span need the same suits, as in A9s-A5s")
    return (told or [first])[0]


def _rungs(pattern: _Pattern, heights: list[tuple[int, int]], dealt: Combinations) -> Named:
    """Two-card hands of these heights, with the pattern's suits."""
    ladder = _ladder(dealt)
    cards = sorted(pattern.cards, key=lambda card: ladder.index(card[0]), reverse=True)
    held = ([(ladder[high], cards[0][1]), (ladder[low], cards[1][1])] for high, low in heights)
    return [n for two in held for n in dealt.of_cards(two, pattern.suited)]


def _topped_by(ranks: list[str], pattern: _Pattern, dealt: Combinations) -> Named:
    return [n for top in ranks for n in _fill(pattern._replace(cards=[(top, "")]), dealt)]


def _ladder(dealt: Combinations) -> list[str]:
    return [*dealt.hands.deck.ranks, JOKER]


def _heights(pattern: _Pattern, ladder: list[str]) -> list[int]:
    """Highest first."""
    if missing := [rank for rank, _ in pattern.cards if rank not in ladder]:
        raise InputError(f"this game's deck has no {missing[0]}: name other cards")
    return sorted((ladder.index(rank) for rank, _ in pattern.cards), reverse=True)
