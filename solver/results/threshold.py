"""From play to a threshold: the weakest hand that goes in.

`best_threshold` replaces play by a threshold. `cut` tells play whole, as one and its exceptions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Bools, Floats, Ints

ABOUT_THE_SAME = 2e-4  # of the pot, each time that the decision comes up
SLIP = 1e-12  # a chance too small to sway anything but a tie


@dataclass(frozen=True, eq=False)
class Ladder:
    """Hands in one order of strength. A threshold is a rung, or one past the top for "never"."""

    names: Sequence[str]  # by rung, from the weakest
    rungs: Ints  # by hand

    @classmethod
    def ordered(cls, names: Sequence[str], merit: ArrayLike | None = None) -> "Ladder":
        """A rung for each hand: by `merit`, or else in the order of `names`."""
        worst_first = np.arange(len(names)) if merit is None else np.argsort(merit, kind="stable")
        return cls([names[hand] for hand in worst_first], np.argsort(worst_first))

    def name(self, threshold: int) -> str:
        return ("any", *self.names[1:], "never")[threshold]

    def shares(self, chances: Floats) -> Floats:
        """[threshold]: the share of all deals that go in, where `chances` is by hand."""
        return _totals_in([self], chances)

    def nearest(self, share: float, chances: Floats) -> int:
        """The threshold that goes in about this often."""
        return int(abs(self.shares(chances) - share).argmin())

    def taking(self, share: ArrayLike, chances: Floats) -> Floats:
        """[..., hand]: the play that goes in just this often, from the best hand down."""
        better = self.shares(chances)
        covered = (np.asarray(share)[..., None] - better[1:]) / -np.diff(better)
        return np.asarray(covered.round(6).clip(0, 1)[..., self.rungs])


@dataclass(frozen=True, eq=False)
class Threshold:
    """Go in with a hand that reaches its rung on any ladder. There is one for each way to win."""

    ladders: Sequence[Ladder]
    rungs: tuple[int, ...]

    @cached_property
    def go_in(self) -> Bools:
        """By hand."""
        ways = zip(self.ladders, self.rungs, strict=True)
        return np.asarray(np.any([ladder.rungs >= least for ladder, least in ways], axis=0))

    def __str__(self) -> str:
        names = list(map(Ladder.name, self.ladders, self.rungs))
        return names[0] if set(names) in ({"any"}, {"never"}) else " / ".join(names)


def best_threshold(
    ladders: Sequence[Ladder], totals: Floats, slack: float = ABOUT_THE_SAME
) -> Threshold:
    """`totals` is [3, hand]: its chance, and that times `go_in`, and that times its gain.

    Hands that call a bluff gain next to nothing by it, so many thresholds earn about the same.
    Of those, the one that goes in as often as the full strategy is the hardest to play against.
    """
    held, went_in, gained = totals
    earns = _totals_in(ladders, gained)
    too_often = _totals_in(ladders, held) - went_in.sum()
    unlike = _totals_in(ladders, held - 2 * went_in)
    mismatch = abs(too_often) + unlike / 2
    mismatch[earns < earns.max() - slack * held.sum()] = np.inf
    equals = np.argwhere(mismatch <= mismatch.min() + SLIP * held.sum())
    tightest = Threshold(ladders, tuple(equals[-1].tolist()))  # it names a hand that can be held
    return tightest if held[~tightest.go_in].any() else Threshold(ladders, (0,) * len(ladders))


def _totals_in(ladders: Sequence[Ladder], by_hand: Floats) -> Floats:
    """[threshold on each ladder]: the sum over the hands that go in."""
    folded = np.zeros([len(ladder.names) + 1 for ladder in ladders])
    np.add.at(folded, tuple(ladder.rungs + 1 for ladder in ladders), by_hand)
    for axis in range(folded.ndim):
        folded = folded.cumsum(axis=axis)
    return np.asarray(by_hand.sum() - folded)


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
