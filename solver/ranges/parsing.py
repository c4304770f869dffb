"""Reading a whole range: its terms, their frequencies, and files of them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.cards import PLURAL_RANK, RANK_WORDS
from games.errors import InputError, located, shown
from games.hands import Hands
from games.text_files import any_text, read_file
from solver.ranges.combinations import Combinations, Named, combinations_of
from solver.ranges.terms import OR_BETTER, read_term
from solver.ranges.writing import format_range

MAX_TERM = 200  # characters
MAX_RANGE_BYTES = 20_000_000  # a file may hold every spot of a large table

_SIGNS = str.maketrans({"\u2013": "-", "\u2014": "-", "\u2265": ">="})
_NUMBER = r"(?:\d++\.?\d*+|\.\d++)"
_GROUP = re.compile(rf"\[({_NUMBER})%?\]([^\[\]]*)\[/{_NUMBER}?%?\]|\b({_NUMBER}) ?% ?\(([^()]*)\)")
_DECIMAL_COMMA = re.compile(r"(?<![^\s,;])([^\s,;:]*+ ?: *0,\d++)(?![\w+:-])")
_JOINING = re.compile(r" (?:or|and|plus) (?!better|higher|above|up)", re.IGNORECASE)
_SPOKEN = re.compile(r"[^\W\dtjqkacdhsox]", re.IGNORECASE)  # words have letters that cards lack
_NOT_SPOKEN = re.compile(r"joker|all|none|\de-", re.IGNORECASE)
_STARTS_WITH_A_CARD = re.compile(r"(>=)?(joker|10|\w)[cdhs♣♦♥♠]? ", re.IGNORECASE)
_KICKER_COMMA = re.compile(
    rf"\b({PLURAL_RANK}), *(?=(?:an? )?(?:{'|'.join(RANK_WORDS.values())})(?: kicker)?"
    r"(?: *[,;:+\r\n]| *$| or ))",
    re.IGNORECASE,
)
_OPEN_ENDED = re.compile(r"\+$|^any \w+$|^an? [a-z]{3,}$| high$", re.IGNORECASE)
_SPOT_LABEL = re.compile(r"[^\t]*\b(?:seat|declare)\b[^\t]*\t", re.IGNORECASE)


class _Term(NamedTuple):
    text: str  # without its frequency
    named: Named
    frequency: float


def parse_range(text: str, hands: Hands) -> Floats:
    """How often each of `hands` goes in: the share of its combinations that are named.

    Where terms name the same combination, the later one stands.
    """
    return _frequencies(_read(text, hands), hands)


def parse_player_range(text: str, hands: Hands) -> Floats:
    """As `parse_range`, for all that one player goes in with.

    Hold'em's "K2+" stops at KQ, but said of a guts player it usually means K2 or better. Among
    other terms it is plainly the first. Alone it could be either, so it is refused.
    """
    reading = _read(text, hands)
    terms = list(islice(reading, 2))
    go_in = _frequencies(chain(terms, reading), hands)
    lone = terms[0].text
    if len(terms) == 1 and _OPEN_ENDED.search(lone) and go_in.any():
        weakest = int(np.flatnonzero(go_in)[0])
        if not (go_in[weakest + 1 :].all() or OR_BETTER.fullmatch(lone)):
            exactly = format_range(go_in, hands, plus=False)
            raise InputError(
                f"{lone!r} could mean two players: write '>={hands.names[weakest]}' for one who "
                f"also plays every better hand, or {exactly!r} for one who folds them"
            )
    return go_in


def read_range_file(path: Path, hands: Hands) -> Floats:
    """One player's range in a text file: [hand], or [spot, hand] if each line names its spot."""
    text = any_text(read_file(path, MAX_RANGE_BYTES, "a range"))
    lines = [kept for line in text.splitlines() if (kept := line.partition("#")[0].strip())]
    labels = [_SPOT_LABEL.match(line) for line in lines]
    with located(f"{path}:"):
        if not any(labels):
            return parse_player_range("\n".join(lines), hands)
        if not all(labels):
            raise InputError("some lines name a spot and others do not: name it on every line")
        return np.array([parse_range(_SPOT_LABEL.sub("", line, 1), hands) for line in lines])


def _frequencies(terms: Iterable[_Term], hands: Hands) -> Floats:
    return combinations_of(hands).frequencies((term.named, term.frequency) for term in terms)


def _read(text: str, hands: Hands) -> Iterator[_Term]:
    if not re.search(r"[^\s,;]", _GROUP.sub(r"\2\4", text)):
        raise InputError("the range is empty: write it like 22+,A9+,A8:0.34, or 'none'")
    if comma := _DECIMAL_COMMA.search(text):
        raise InputError(f"{shown(comma[1])} has a decimal comma: write a frequency like 0.34")
    dealt = combinations_of(hands)
    if hands.size > 2:  # where one card is no term, "two jacks, nine" is one hand
        text = _KICKER_COMMA.sub(r"\1 with ", text)
    for group, share in _groups(text.translate(_SIGNS)):
        for part in filter(str.strip, re.split(r"[,;\r\n]", group)):
            for term in _read_part(part, dealt):
                yield term._replace(frequency=term.frequency * share)


def _groups(text: str) -> Iterator[tuple[str, float]]:
    """The text in pieces, with the frequency that "[25]QQ,JJ[/25]" or "25%(QQ,JJ)" gives one."""
    end = 0
    for group in _GROUP.finditer(text):
        yield text[end : group.start()], 1.0
        yield group[2] or group[4] or "", _frequency(f"{group[1] or group[3]}%")
        end = group.end()
    yield text[end:], 1.0


def _read_part(part: str, dealt: Combinations) -> list[_Term]:
    """What lies between commas: one term such as "As 9d", or several such as "22+ A9+"."""
    tight = re.sub(r" (?=[+:%-])|(?<=[:=-]) ", "", " ".join(part.split()))
    spoken = _SPOKEN.search(_NOT_SPOKEN.sub("", tight))
    several = _JOINING.split(tight) if spoken else tight.split()
    # "Kings and queens" is two pair where hands are large enough; "AA KK" is always two terms.
    readings = [[tight], several] if spoken else [several, [tight]]
    for reading in readings:
        with suppress(InputError):
            return [_read_weighted(term, dealt) for term in reading]
    likeliest = [tight] if not spoken and _STARTS_WITH_A_CARD.match(tight) else several
    return [_read_weighted(term, dealt) for term in likeliest]  # raises


def _read_weighted(term: str, dealt: Combinations) -> _Term:
    if len(term) > MAX_TERM:
        raise InputError(f"{shown(term)} is too long for one term of a range: add commas")
    text, colon, frequency = term.partition(":")
    with located(f"in the range, at {term!r}:"):
        return _Term(text, read_term(text, dealt), _frequency(frequency) if colon else 1.0)


def _frequency(text: str) -> float:
    number = re.fullmatch(rf"({_NUMBER}(?:e-\d+)?)(%?)", text.strip())
    if not number or (frequency := float(number[1]) / (100 if number[2] else 1)) > 1:
        raise InputError(f"a frequency is from 0 to 1, like 0.34 or 34%, not {text!r}")
    return frequency
