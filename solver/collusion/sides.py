"""A table split into a team and the others: how the declaring can go, and how a hand can end."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Bools, Ints
from games.declaring import declaring
from games.drop import DropRules
from solver.drop.counters.counter import Roles
from solver.drop.counters.holdings import holdings
from solver.drop.counters.lines import lines, own_spots
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.tops import Tops

Said = tuple[int, ...]  # declarations, in the order made


class Sides:
    """Declared together, the team takes the first seats, and the others all play alike.

    A *move* is the team's part in a line: what was said up to its last word. The line with nobody
    in is a move of its own, since folded hands are shown there to find the weenie.
    """

    def __init__(self, rules: DropRules, team: Sequence[int]) -> None:
        self.rules, self.team, self.held = rules, tuple(team), holdings(rules)
        self.others = tuple(seat for seat in range(rules.seats) if seat not in team)
        self.own, self.tops = own_spots(rules), Tops(rules, self.held.most_tied)
        last_kind = len(team) if rules.together else rules.seats
        found = lines(rules, Roles(tuple(min(seat, last_kind) for seat in range(rules.seats))))
        self.went_in, self.ways = found.went_in, found.ways
        nobody_in = ~self.went_in.any(axis=1, keepdims=True)
        self.shown: Bools = self.went_in | nobody_in
        # [line, seat]: a row of the seat's plan, or one past them for a hand that may be the weenie
        self.rows: Ints = np.where(nobody_in, np.diff(found.starts), found.rows - found.starts[:-1])

        self.said = declaring(rules).lines or tuple(map(tuple, self.went_in.astype(int).tolist()))
        moves = [(said[: self.team_turns(said)[-1] + 1], any(said)) for said in self.said]
        numbers = {move: number for number, move in enumerate(dict.fromkeys(moves))}
        self.moves = [said for said, _ in numbers]
        self.move_of: Ints = np.array([numbers[move] for move in moves])
        self.a_line: Ints = np.unique(self.move_of, return_index=True)[1]  # [move]

    def team_turns(self, said: Said) -> list[int]:
        """The places in `said` where a member speaks."""
        return [turn for turn in range(len(said)) if turn % self.rules.seats in self.team]

    def but(self, seats: Sequence[int]) -> list[int]:
        return [seat for seat in range(self.rules.seats) if seat not in seats]

    def ties(self, seats: Sequence[int]) -> int:
        """How many counts there are of these seats on top, from none."""
        return min(len(seats), self.held.most_tied) + 1

    def shape(self, seats: Sequence[int]) -> tuple[int, ...]:
        """Of the endings: [line, the top's tier, dummy on top, `seats` on top, the rest on top]."""
        on_top = 1 + bool(self.rules.dummy_size), self.ties(seats), self.ties(self.but(seats))
        return len(self.went_in), len(self.tops.stand_ins), *on_top

    def endings(self, seats: Sequence[int]) -> Showdowns:
        """A showdown for each of `shape`. The first to show on each side are the ones on top."""
        line, tier, dummy_on_top, *tied = np.indices(self.shape(seats)).reshape(5, -1, 1)
        on_top = np.zeros((len(line), self.rules.seats), bool)
        for side, count in zip((list(seats), self.but(seats)), tied, strict=True):
            shown = self.shown[line, side]
            on_top[:, side] = shown & (shown.cumsum(axis=1) <= count)
        levels = np.hstack([on_top, dummy_on_top]) * self.tops.stand_ins[tier]
        return Showdowns(self.went_in[line[:, 0]], levels[None])
