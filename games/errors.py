"""The one error that bad input raises."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import SequenceMatcher

from pydantic_core import ValidationError

_BRIEFLY = reprlib.Repr()
_BRIEFLY.maxstring = _BRIEFLY.maxother = 80


class InputError(ValueError):
    """Input that cannot be used. The message is one line, and names the cause and the cure."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Start the message of any `InputError` with where the fault is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where} {error}") from None


def refuse_first(faults: Mapping[str, object]) -> None:
    """Raise the first message whose fault is there."""
    for message, faulty in faults.items():
        if faulty:
            raise InputError(message)


def first_fault(error: ValidationError, depth: int | None = None) -> str:
    """Which key of a file is wrong, to that `depth`, and how."""
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc'][:depth]))}: {fault['msg'].lower()}"


def shown(value: object) -> str:
    """A value to quote in a message, cut short if it is long."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "so large a number"
    return " ".join(_BRIEFLY.repr(value).splitlines())


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    """The cure for a misspelt word: the nearest known one, if a slip could explain it."""
    likely = [name for name in known if _could_be_a_slip(word.lower(), name.lower())]
    nearest = max(likely, key=lambda name: SequenceMatcher(None, word, name).ratio(), default=None)
    return f"did you mean {nearest!r}?" if nearest else otherwise


def _could_be_a_slip(word: str, name: str) -> bool:
    """One wrong letter; two in a long name or after a right start; or the start of the name."""
    if len(word) >= 4 and name.startswith(word):
        return True
    allowed = 2 if len(name) >= 8 or word[:4] == name[:4] else 1
    return abs(len(word) - len(name)) <= allowed and _within(word, name, allowed)


def _within(word: str, name: str, slips: int) -> bool:
    """Whether that many letters added, dropped, changed or swapped turn one into the other."""
    while word and name and word[0] == name[0]:
        word, name = word[1:], name[1:]
    if word == name or not slips:
        return word == name
    mended = [(word[1:], name), (word, name[1:]), (word[1:], name[1:])]
    mended.append((word[1:2] + word[:1] + word[2:], name))
    return any(_within(*both, slips - 1) for both in mended)
