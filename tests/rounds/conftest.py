from functools import cache

import pytest

from games import load_rules
from solver.rounds import solve


@pytest.fixture(scope="session")
def solved():
    """A rough solution of a game, at three seats unless told."""

    @cache
    def solution(game, seats=3, effort=0.02, **changes):
        rules = load_rules(game, seats=seats, **changes)
        return solve(rules, rules.first_pot, effort=effort)

    return solution
