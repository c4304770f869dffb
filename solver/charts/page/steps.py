"""What follows what in a deal, as a list of steps that `walk.js` follows from the last.

A step is a seat's turn or a question for the user. Each of its options leads to another step, or
to nothing. A turn's `own` step leads to the spot that the user is in, if the turn is theirs.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from solver.charts.page.packing import Json
from solver.results.solution import Solution, Spot

Follows = Mapping[str, int | None]


class Steps(list[Json]):
    def add(self, follows: Follows | None = None, **step: object) -> int:
        options = {"options": list(follows), "follows": list(follows.values())} if follows else {}
        self.append(step | options)
        return len(self) - 1

    def ask(self, question: str, follows: Follows, usual: str | None = None) -> int | None:
        """A question with one answer is not asked. One with no `usual` answer waits for a tap."""
        if len(follows) == 1:
            return next(iter(follows.values()))
        return self.add(follows, question=question, usual=usual)

    def round_the_table(self, words: Sequence[str], own: Sequence[int | None]) -> int | None:
        """A turn for each seat, whatever those before it do."""
        following = None
        for seat in reversed(range(len(own))):
            following = self.add(dict.fromkeys(words, following), seat=seat, own=own[seat])
        return following

    def through_spots(
        self,
        solution: Solution,
        seats: Sequence[int],
        words: Sequence[str],
        own: Callable[[list[Spot]], int | None],
        to_the_end: bool,
    ) -> None:
        """A turn for each history that the solution lists. Unless the deal is followed
        `to_the_end`, only those `words` are offered that lead on to another turn."""
        spots: dict[tuple[str, ...], list[Spot]] = {}
        for spot in solution.spots:
            spots.setdefault(spot.before, []).append(spot)

        @cache
        def turn(before: tuple[str, ...]) -> int | None:
            if before not in spots:
                return None
            follows = {word: turn(solution.listed((*before, word))) for word in words}
            offered = {word: to for word, to in follows.items() if to_the_end or to is not None}
            seat = seats.index(spots[before][0].seat or 0)
            return self.add(offered, seat=seat, own=own(spots[before]))

        turn(())
