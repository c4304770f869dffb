"""The `order` rule: the types of hand that count, and which beats which."""

import re
from typing import Annotated, Literal

from games.errors import InputError
from games.ranking import POKER_ORDER, RUNS, SETS, HandType
from games.rules import AnyCase

TypeName = Annotated[
    Literal[
        "five-of-a-kind",
        "straight-flush",
        "quads",
        "full-house",
        "flush",
        "straight",
        "trips",
        "two-pair",
        "pair",
    ],
    AnyCase,
]

_NAMES = {kind: kind.name.lower().replace("_", "-") for kind in HandType}
_TYPES = {name: kind for kind, name in _NAMES.items()}
POKERS = tuple(_NAMES[kind] for kind in POKER_ORDER[-2:0:-1])  # from a straight flush to a pair
_ALSO_CALLED = {
    "one-pair": "pair",
    "pairs": "pair",
    "two-pairs": "two-pair",
    "three-of-a-kind": "trips",
    "3-of-a-kind": "trips",
    "straights": "straight",
    "flushes": "flush",
    "four-of-a-kind": "quads",
    "4-of-a-kind": "quads",
    "5-of-a-kind": "five-of-a-kind",
}


def read_order(typed: object) -> object:
    """The names in a list, or in text such as "straight flush, three of a kind, pair"."""
    if isinstance(typed, str):
        typed = _split(typed.lower())
    if not isinstance(typed, list | tuple) or not all(isinstance(name, str) for name in typed):
        return typed
    names = [_plain_name(name) for name in typed]
    if names[-1:] == ["high-card"]:
        names.pop()
    if "royal-flush" not in names:
        return names
    # It is only the best straight flush. A list that starts as poker's does goes on as it does.
    names = list(dict.fromkeys(name.replace("royal", "straight") for name in names))
    return list(POKERS) if tuple(names) == POKERS[: len(names)] else names


def type_named(name: str) -> HandType | None:
    return _TYPES.get(_plain_name(name))


def _plain_name(name: str) -> str:
    plain = re.sub(r"[\s_-]+", "-", name.strip().lower())
    return _ALSO_CALLED.get(plain, plain)


def _split(text: str) -> list[str]:
    text = re.sub(r"royal\s+flush", "royal-flush", text)
    parts = [part.strip("\"' \t") for part in re.split(r"[,;>\[\]()\n]", text)]
    parts = [part for part in parts if part]
    if len(parts) != 1:
        return parts
    if re.search(r"straight\s+flush", text):
        raise InputError(
            f"order cannot be {text!r}, which could be read two ways: "
            "write 'straight-flush' for one type, or 'straight,flush' for two"
        )
    return parts[0].split()


def sets_made(size: int, suits: int, wilds: int) -> list[HandType]:
    """The sets that `size` cards can make, with that many suits and wild cards in the deck."""
    return [
        kind
        for kind, groups in SETS.items()
        if sum(groups) <= size and sum(max(cards - suits, 0) for cards in groups) <= wilds
        # One suit holds no natural pair, and wild cards all join the best set.
        if suits > 1 or len(groups) == 1
    ]


def types_in_force(order: tuple[str, ...], size: int, sets: list[HandType]) -> tuple[HandType, ...]:
    """The types of a high hand of `size` cards, worst first. `sets` are those that can be made."""
    named = [_TYPES[name] for name in reversed(order)]
    _check_places(named)
    if size == 1:
        named = []
    elif size == 2:
        named = [kind for kind in named if kind in (HandType.PAIR, *RUNS)]
    elif not set(named) & set(RUNS):
        named = sets
    else:
        if HandType.FIVE_OF_A_KIND not in named:
            named.append(HandType.FIVE_OF_A_KIND)
        if missing := [_NAMES[kind] for kind in reversed(sets) if kind not in named]:
            raise InputError(
                f"order has straights or flushes, so it must place every type that {size} cards "
                f"make: add {', '.join(missing)}"
            )
        named = [kind for kind in named if kind in (*sets, *RUNS)]
    return (HandType.NO_PAIR, *named)


def _check_places(named: list[HandType]) -> None:
    sets, runs = [kind for kind in named if kind in SETS], [k for k in named if k in RUNS]
    if len(set(named)) < len(named):
        raise InputError("order names a type of hand twice: give each once")
    if sets != sorted(sets):
        right = ", ".join(_NAMES[kind] for kind in sorted(sets, reverse=True))
        raise InputError(f"order goes from best to worst, and sets keep poker's order: {right}")
    if HandType.STRAIGHT_FLUSH in runs[:-1]:
        raise InputError("order goes from best to worst: put straight-flush before its two parts")
