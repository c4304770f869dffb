"""The counter for one-way races, in which it also matters who wins the leg.

Each role has one more point in the polynomials, at which only one of its players may be on top.
Where several others tie, it does not tell which they are: that is left to sampling.
"""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from solver.drop.counters.counter import Roles
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.tops import TOP, Tops


class Race(OneWay):
    """Each role has its own endings. Its ties go on with a lone rival on top, of each role."""

    SEES_SEATS = True

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        super().__init__(rules, roles)
        self.marks = len(roles.seats)
        self.tops = Tops(rules, self.held.most_tied, self.marks)
        seen, tie = self.tops.endings, np.indices(self.tops.shape)[3].ravel()
        places = np.concatenate([self._places(seat)[tie] for seat in roles.seats])
        endings = np.tile(np.arange(len(tie)), self.marks)[:, None]
        self.endings = Showdowns(
            seen.went_in[endings, places[:, :-1]], seen.levels[:, endings, places]
        )

    def prices(self, payoffs: Floats) -> Floats:
        by_role = payoffs.reshape(len(payoffs), self.marks, -1, self.marks)
        return super().prices(by_role.diagonal(axis1=1, axis2=3))

    def ending_of(self, showdowns: Showdowns, seat: int) -> Ints:
        return self.tops.of(showdowns, seat, np.array(self.roles.of))

    def as_endings(self, chances: Floats, alone_on_top: Floats) -> Floats:
        """A player who is alone on top sees that among its own role's endings."""
        by_role = np.zeros((len(chances), self.marks, *self.tops.shape))
        by_role[:, 0] = chances
        by_role[:, :, TOP, :, :, 0] = np.moveaxis(alone_on_top, 3, 1)
        return by_role

    def _places(self, seat: int) -> Ints:
        """[tie, seat and then the dummy]: its place as seat 0 sees that ending."""

        def in_order(winner: int) -> Sequence[int]:
            others = (other for other in range(self.rules.seats) if other != seat)
            rivals = sorted(others, key=lambda other: self.roles.of[other] != winner)
            return [seat, *rivals, self.rules.seats]

        return np.argsort([in_order(winner) for winner in range(-self.tops.ties, self.marks)])
