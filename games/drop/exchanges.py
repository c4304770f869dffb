"""The `exchange` rule as typed: the most cards that may be taken, or the very counts allowed."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from games.cards import count_cards
from games.errors import InputError, shown
from games.hand_words import listed


def _read_exchange(typed: object) -> int | tuple[int, ...]:
    text = str(typed).strip().lower().replace("none", "0")
    if not re.fullmatch(r"[\[(]?\s*([0-5](\s*,\s*|\s+or\s+|\s+|(?=[\])]|$)))+[\])]?", text):
        raise InputError(
            f"exchange must be the most cards that may be taken, such as 3, or a list of the "
            f"counts allowed, such as [1, 3], not {shown(typed)}"
        )
    counts = sorted({int(count) for count in re.findall(r"\d", text)} - {0})
    if text.isdecimal() or counts == list(range(1, len(counts) + 1)):
        return max(counts, default=0)
    return (0, *counts) if len(counts) == 1 else tuple(counts)  # a list never reads as one number


def exchange_words(exchange: int | tuple[int, ...]) -> str:
    """Such as "up to three cards" or "one card or three cards"."""
    if isinstance(exchange, int):
        return "up to " * (exchange > 0) + count_cards(exchange)
    return "exactly " + listed([count_cards(count) for count in exchange if count], "or")


Exchange = Annotated[int | tuple[int, ...], BeforeValidator(_read_exchange)]
