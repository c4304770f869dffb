"""Break points: how one table's play changes as the pot grows, to the cent."""

from bisect import bisect_right
from dataclasses import dataclass

from games.arrays import Floats
from games.rules import Rules
from solver.results.solution import Accuracy


@dataclass(frozen=True, eq=False)
class Stretch:
    """A run of pots over which each hand is out throughout, in throughout, or mixes throughout."""

    first_cents: int
    last_cents: int
    go_in: Floats  # by hand, at the first pot


@dataclass(frozen=True)
class Turn:
    """A hand's play from one pot on, until its next turn."""

    cents: int
    play: str  # "out", "mixes" or "in"


@dataclass(frozen=True, eq=False)
class BreakPoints:
    rules: Rules
    hands: tuple[str, ...]
    stretches: tuple[Stretch, ...]  # from one cent up, without gaps
    accuracy: Accuracy

    @property
    def last_cents(self) -> int:
        return self.stretches[-1].last_cents

    def at(self, cents: int) -> Stretch:
        """The stretch that holds a pot no greater than `last_cents`."""
        return self.stretches[bisect_right(self.stretches, cents, key=lambda s: s.first_cents) - 1]

    def turns(self, hand: int) -> list[Turn]:
        """The hand's play at one cent, and each change after that."""
        turns: list[Turn] = []
        for stretch in self.stretches:
            play = {0.0: "out", 1.0: "in"}.get(float(stretch.go_in[hand]), "mixes")
            if not turns or turns[-1].play != play:
                turns.append(Turn(stretch.first_cents, play))
        return turns
