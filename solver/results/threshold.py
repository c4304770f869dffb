"""A strategy in a player's words: the weakest hand that goes in, and any exceptions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from games.arrays import Floats, Ints


@dataclass(frozen=True)
class Cut:
    """Go in with `weakest`, as often as `frequency`, and with all better hands, bar exceptions."""

    weakest: str | None  # None if no hand goes in
    frequency: float
    exceptions: tuple[tuple[str, float], ...]  # (hand, how often it goes in), strongest first

    def __str__(self) -> str:
        text = self.weakest or "never"
        if 0 < self.frequency < 1:
            text += f" ({percent(self.frequency)})"
        if self.exceptions:
            words = {0.0: "out", 1.0: "in"}
            others = (f"{hand} {words.get(f) or percent(f)}" for hand, f in self.exceptions)
            text += f" but {', '.join(others)}"
        return text


def percent(frequency: float) -> str:
    """A mixed frequency, never rounded to always or never."""
    return f"{min(max(frequency, 0.01), 0.99):.0%}"


def cut(hands: Sequence[str], go_in: Floats) -> Cut:
    """The threshold with the fewest exceptions; the tightest, if several have as few."""
    played = np.flatnonzero(go_in > 0)[::-1]
    if not len(played):
        return Cut(None, 0.0, ())
    in_below: Ints = np.cumsum(go_in > 0) - (go_in > 0)
    out_above = (go_in < 1).sum() - np.cumsum(go_in < 1)
    place = played[np.argmin((in_below + out_above)[played])]
    exceptions = tuple(
        (hands[hand], float(go_in[hand]))
        for hand in reversed(range(len(hands)))
        if hand != place and go_in[hand] != (hand > place)
    )
    return Cut(hands[place], float(go_in[place]), exceptions)
