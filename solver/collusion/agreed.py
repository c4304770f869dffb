"""A team that agrees on a plan before the deal. Each member then sees only its own cards.

The team's worth is linear in each member's play, but not in all of them at once. So the members
take turns at replying to the rest, from several starts, and a better plan may exist than is found.
"""

from collections.abc import Sequence
from math import prod

import numpy as np

from games.arrays import Bools, Floats
from games.drop.ranking import hands
from games.table import IN, OUT
from solver.collusion.tally import Facing, Tally

_MOST_PASSES = 30
_RANDOM_STARTS = 3
_WORTH_A_CHANGE = 1e-12


class Agreed:
    """A plan is `go_in[spot, hand]` for the whole table, of which the team's spots count."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.sides = tally, tally.sides
        self.rows = self.sides.rows[self.sides.a_line]  # [move, seat]
        self._rng = np.random.default_rng(0)

    def polynomials(self, mix: Sequence[tuple[float, Floats]]) -> Floats:
        """[move, deck, point, grade], for plans that are each picked so often."""
        team = self.sides.team
        each = (
            often * prod(self._member(seat, plan[None])[0] for seat in team) for often, plan in mix
        )
        return np.asarray(sum(each))

    def replies(
        self, facing: Facing, known: Sequence[Floats], afresh: bool
    ) -> list[tuple[float, Floats]]:
        """Good plans with their worth, the best first: from `known` ones, and maybe `afresh`."""
        starts = [(plan, -1) for plan in known] + (self._starts(known[0]) if afresh else [])
        plans, first_to_wait = (np.array(each) for each in zip(*starts, strict=True))
        prices, worth = facing.prices(), np.full(len(plans), -np.inf)
        moving = np.arange(len(plans))
        for done in range(_MOST_PASSES):
            waiting = first_to_wait[moving] if done == 0 else np.full(len(moving), -1)
            plans[moving], better = self._pass(prices, plans[moving], waiting)
            worth[moving], moving = better, moving[better > worth[moving] + 1e-9]
            if not len(moving):
                break
        distinct = np.unique(worth.round(10), return_index=True)[1][::-1]
        return [(float(worth[place]), plans[place]) for place in distinct]

    def _starts(self, usual: Floats) -> list[tuple[Floats, int]]:
        """Each with the member whose play the rest reply to first."""
        team, starts = self.sides.team, []
        for seat in team[:1] if self.sides.rules.together else team:
            for always in (OUT, IN):
                plan = usual.copy()
                plan[self.sides.own[seat].numbers] = always
                starts.append((plan, seat))
        below = hands(self.sides.rules).chances.cumsum()
        for _ in range(_RANDOM_STARTS):
            folded = np.sqrt(self._rng.random((len(usual), 1)))
            starts.append(((below > folded).astype(float), int(self._rng.choice(team))))
        return starts

    def _pass(self, prices: Floats, plans: Floats, waiting: Floats) -> tuple[Floats, Floats]:
        """Each member replies once, bar the one `waiting`. Gives the plans and their worth."""
        team, earlier = self.sides.team, [prices]
        for seat in team[:-1]:
            earlier.append(earlier[-1] * self._member(seat, plans))
        later = np.ones((len(plans), 1, 1, 1, 1))
        for seat in reversed(team):
            own = self.sides.own[seat]
            values = self.tally.by_hand(seat, self.rows[:, seat], earlier.pop() * later)
            out, going_in = own.completed(values, None)
            changes: Bools = abs(going_in - out) > _WORTH_A_CHANGE
            changes &= (waiting != seat)[:, None, None]
            plans[:, own.numbers] = np.where(changes, going_in > out, plans[:, own.numbers])
            if earlier:
                later = later * self._member(seat, plans)
        return plans, own.worth(values, plans[:, own.numbers])

    def _member(self, seat: int, plans: Floats) -> Floats:
        return self.tally.player(seat, plans, self.tally.team_ties).take(self.rows[:, seat], axis=1)
