"""The score of a game that is played for legs or lives."""

from dataclasses import dataclass
from itertools import combinations_with_replacement, islice, product
from typing import Literal

from games.cards import numbered

Score = tuple[int, ...]
GoesBy = Literal["seats", "counts", "nothing"]  # what of a score the figures depend on

MOST_SCORES = 2200  # for one count of players


@dataclass(frozen=True)
class Race:
    name: str  # "legs" or "lives", as `solve` takes them
    counts: tuple[int, ...]  # a player's, from the start to the end
    words: tuple[str, ...]  # for each count
    end: Literal["wins", "leaves"]  # what a player does at the last count
    goes_by: GoesBy = "seats"

    @classmethod
    def for_legs(cls, legs: int, goes_by: GoesBy) -> "Race":
        words = (numbered(count, "leg") for count in range(legs))
        return cls("legs", tuple(range(legs + 1)), (*words, "wins"), "wins", goes_by)

    def seats(self, score: Score) -> list[int]:
        """Those still playing, in the order that the page's figures have them."""
        left = [seat for seat, count in enumerate(score) if count != self.counts[-1]]
        return sorted(left, key=score.__getitem__) if self.goes_by == "counts" else left

    def key(self, score: Score) -> Score:
        """All of a score that play depends on. The page finds its figures by this."""
        return () if self.goes_by == "nothing" else tuple(score[s] for s in self.seats(score))

    def keys(self, players: int) -> list[Score]:
        """Those nearest the start, which come up most, are first."""
        counts = self.counts[:-1]
        every = {
            "seats": product(counts, repeat=players),
            "counts": combinations_with_replacement(counts, players),
            "nothing": [()],
        }[self.goes_by]
        return sorted(islice(every, MOST_SCORES), key=lambda key: sum(map(counts.index, key)))
