"""Range text, such as "22+,A9+,A8:0.34": how often each hand goes in, as players write it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from games.arrays import Floats
from games.cards import JOKER, RANKS, read_cards
from games.errors import InputError
from games.hands import Hands
from solver.threshold import cut

MAX_EXCEPTIONS = 2  # past this, they are shorter as range text

_TWO_CARDS = re.compile(rf"({JOKER}|.)({JOKER}|.)([so]?)")
_DASHES = str.maketrans({"\u2013": "-", "\u2014": "-", "\u2265": ">="})


def parse_range(text: str, hands: Hands) -> Floats:
    """How often each of `hands` goes in. Where parts overlap, the later one stands."""
    if comma := re.search(r"[^,]*:\s*0,\d+", text):
        raise InputError(f"{comma[0].strip()!r} has a decimal comma: write a frequency like 0.34")
    parts = [part.strip() for part in re.split(r"[,;\n]", text.translate(_DASHES))]
    if not any(parts):
        raise InputError("the range is empty: write it like 22+,A9+,A8:0.34, or 'none'")
    go_in = np.zeros(len(hands))
    for part in filter(None, parts):
        for term in _terms(part, hands):
            named, colon, weight = term.partition(":")
            try:
                go_in[_hands_named(named.strip(), hands)] = _frequency(weight) if colon else 1
            except InputError as error:
                raise InputError(f"in the range, at {term!r}: {error}") from None
    return go_in


def format_range(go_in: Floats, hands: Hands) -> str:
    """Text that `parse_range` reads back, with frequencies to six figures."""
    if (go_in == 1).all():
        return "all"
    terms = []
    for ladder in _ladders(hands):
        for weight, run in groupby(reversed(ladder), key=lambda hand: f"{go_in[hand]:.6g}"):
            top, *rest = run
            span = hands.names[top]
            if rest:
                bottom = hands.names[rest[-1]]
                span = f"{bottom}+" if top == ladder[-1] else f"{span}-{bottom}"
            if float(weight):
                terms.append(span if weight == "1" else f"{span}:{weight}")
    return ",".join(terms) or "none"


def rough_range(go_in: Floats, hands: Hands) -> str:
    """Range text to read: spaced, and to the nearest percent short of always or never."""
    rounded = np.where(go_in % 1 == 0, go_in, go_in.clip(0.01, 0.99).round(2))
    return format_range(rounded, hands).replace(",", ", ")


def threshold_text(go_in: Floats, hands: Hands) -> str:
    """The nearest threshold, as in "K7 (40%) but also T8-T3, 92:0.3; not A2"."""
    nearest = cut(hands.names, go_in)
    if nearest.weakest is None or len(nearest.exceptions) <= MAX_EXCEPTIONS:
        return str(nearest)
    above = np.arange(len(hands)) - hands.names.index(nearest.weakest)
    parts = {
        "also": np.where(above < 0, go_in, 0),
        "only": np.where(above > 0, go_in % 1, 0),
        "not": np.where(above > 0, go_in == 0, 0.0),
    }
    told = (f"{word} {rough_range(part, hands)}" for word, part in parts.items() if part.any())
    return f"{replace(nearest, exceptions=())} but {'; '.join(told)}"


def split_name(name: str) -> tuple[str, str, str]:
    """A two-card hand's high rank, low rank and "s", "o" or ""."""
    parts = _TWO_CARDS.fullmatch(name)
    assert parts
    return parts[1], parts[2], parts[3]


def _ladders(hands: Hands) -> list[list[int]]:
    """The runs that "+" and "-" climb, each from the bottom: pairs, then each top card's."""
    if hands.size == 1:
        return [list(range(len(hands)))]
    height = {rank: place for place, rank in enumerate((*RANKS, JOKER))}
    ladders: dict[tuple[int, str], list[int]] = {}
    parts = [split_name(name) for name in hands.names]
    for hand in sorted(range(len(hands)), key=lambda hand: height[parts[hand][1]]):
        high, low, suited = parts[hand]
        ladders.setdefault((len(height) if high == low else height[high], suited), []).append(hand)
    return [ladders[key] for key in sorted(ladders, reverse=True)]


def _terms(part: str, hands: Hands) -> list[str]:
    """Spaces may stand for commas, as in "22+ A9+", but "As 9d" is one hand."""
    tight = re.sub(r"\s+(?=[+:%-])|(?<=[:=-])\s+", "", part)
    first_is_a_card = re.match(r"(?i)(>=)?(joker|10|\w)[cdhs♣♦♥♠]?\s", tight)
    return [tight] if hands.size == 2 and first_is_a_card else tight.split()


def _hands_named(text: str, hands: Hands) -> list[int]:
    if text.lower() in ("all", "any", "none"):
        return [] if text.lower() == "none" else list(range(len(hands)))
    if text.startswith(">="):
        return list(range(min(_matches(text[2:], hands)), len(hands)))
    if text.endswith("+"):
        return _climb(_matches(text[:-1], hands), None, hands)
    first, dash, last = text.partition("-")
    if dash and (hands.size == 1 or len(read_cards(first.rstrip("soSO"))) == 2):
        return _climb(_matches(first, hands), _matches(last, hands), hands)
    return _matches(text, hands)


def _climb(starts: Sequence[int], ends: Sequence[int] | None, hands: Hands) -> list[int]:
    """The hands from `starts` to `ends` along their ladders, or to the top without `ends`."""
    climbed: list[int] = []
    for ladder in _ladders(hands):
        here = [ladder.index(hand) for hand in starts if hand in ladder]
        there = [ladder.index(hand) for hand in ends or ladder[-1:] if hand in ladder]
        if here and not there:
            raise InputError("a span joins two pairs, or hands with one top card, as in A9-A5")
        if here:
            climbed += ladder[min(here + there) : max(here + there) + 1]
    return climbed


def _matches(text: str, hands: Hands) -> list[int]:
    """One hand; or, if suits matter and were left out, that hand in every suit."""
    try:
        return [hands.parse(text)]
    except InputError:
        ranks = sorted(read_cards(text)) if hands.suits_matter else []
        suited = [
            hand
            for hand, name in enumerate(hands.names)
            if ranks and sorted(read_cards(name.rstrip("cdhso"))) == ranks
        ]
        if not suited:
            raise
        return suited


def _frequency(text: str) -> float:
    number = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:e-\d+)?)(%?)", text.strip())
    if not number or (frequency := float(number[1]) / (100 if number[2] else 1)) > 1:
        raise InputError(f"a frequency is from 0 to 1, like 0.34 or 34%, not {text!r}")
    return frequency
