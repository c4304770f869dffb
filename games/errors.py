"""The one error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message is one line, and names the cause and the cure."""


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    """The cure for a misspelt word: the nearest known one, if any is near."""
    nearest = get_close_matches(word, list(known), n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else otherwise
