"""Numbers for the decisions of a drop game, so that a whole strategy is one array [spot, hand]."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.errors import InputError
from games.rules import Rules
from games.table import Table
from solver.solution import Solution


def drop_rules(rules: Rules, needed_by: str) -> DropRules:
    if not isinstance(rules, DropRules):
        raise InputError(
            f"{needed_by} needs a game with one drop a deal, and {rules.name} is not one: "
            "use equilibrium, mistakes:0.1, random, always or never"
        )
    return rules


@lru_cache(maxsize=64)
def spots(rules: DropRules) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """Each spot's seat, and the declarations that it has seen."""
    seen = rules.declare == "in-turn"
    return tuple(
        (seat, before)
        for seat in range(rules.seats)
        for before in product(Table.ACTIONS, repeat=seat * seen)
    )


def spot_number(rules: DropRules, seat: int, before: ArrayLike) -> Ints:
    """The place in `spots`. `before` is [..., seat], and is read only as far as `seat`."""
    earlier = np.asarray(before, int)[..., :seat]
    if rules.declare == "together":
        return np.full(earlier.shape[:-1], seat)
    return np.asarray(2**seat - 1 + earlier @ 2 ** np.arange(seat)[::-1])


def go_in_table(solution: Solution) -> Floats:
    """[spot, hand]: a solution's play."""
    assert isinstance(solution.rules, DropRules)
    return np.array([solution.spot(before, seat).go_in for seat, before in spots(solution.rules)])
