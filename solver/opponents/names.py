"""Players' names, which are the user's own text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from games.errors import InputError, suggestion

ME = "me"
MAX_PLAYERS = 40  # in one notebook or table file; fewer sit down on any night
LONGEST_NAME = 40


def typed_names(text: str) -> list[str]:
    return re.findall(r"[^,;\s][^,;]*", text)


def checked_names(typed: Sequence[str]) -> tuple[str, ...]:
    if len(typed) > MAX_PLAYERS:
        raise InputError(f"there are {len(typed)} players: keep at most {MAX_PLAYERS}")
    names = tuple(ME if _plain(name) == ME else _tidy(name) for name in typed)
    seen = set()
    for name in names:
        controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
        if controls or not 0 < len(name) <= LONGEST_NAME:
            raise InputError(
                f"a name is up to {LONGEST_NAME} letters of plain text, not {name[:80]!r}"
            )
        if _plain(name) in seen:
            raise InputError(f"two players are named {name}: tell them apart")
        seen.add(_plain(name))
    return names


def exact_name(typed: str, names: Sequence[str]) -> str | None:
    return next((name for name in names if _plain(name) == _plain(typed)), None)


def find_name(typed: str, names: Sequence[str], what: str) -> int:
    """The place of a name that is typed in any case, whole or by enough of its start."""
    wanted, known = _plain(typed), [_plain(name) for name in names]
    if wanted in known:
        return known.index(wanted)
    begun = [place for place, name in enumerate(known) if name.startswith(wanted)]
    if wanted and len(begun) == 1:
        return begun[0]
    cure = suggestion(typed, names, f"choose from {', '.join(names)}")
    raise InputError(f"{what}, {typed[:80]!r}, is not one of the players: {cure}")


def named_entries(text: str, names: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each player in a list such as "Ann K9; Cy Young, me: AA", and what follows the name."""
    whole = "|".join(re.escape(_plain(name)) for name in sorted(names, key=len, reverse=True))
    for name, rest in re.findall(rf"({whole}|[^\s;,:(]+)(?![^\s;,:(])([^;,]*)", _plain(text)):
        yield find_name(name, names, "one who went in"), rest.strip(" :")


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _plain(name: str) -> str:
    return _tidy(name).casefold()
