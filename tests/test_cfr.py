import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.algorithms.cfr import Cfr, regret
from solver.results.threshold import cut


def solve_matrix(payoff, steps):
    def values(player, strategies):
        return -payoff.T @ strategies[0] if player else payoff @ strategies[1]

    cfr = Cfr([(size,) for size in payoff.shape])
    cfr.run(values, steps)
    return cfr.average, sum(regret(cfr.average[p], values(p, cfr.average)) for p in (0, 1))


def test_a_lopsided_game_gets_its_mixed_equilibrium():
    (row, column), _ = solve_matrix(np.array([[9.0, -1], [-3, 1]]), 3000)
    assert row == pytest.approx([2 / 7, 5 / 7], abs=2e-3)
    assert column == pytest.approx([1 / 7, 6 / 7], abs=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_regret_vanishes_in_any_matrix_game(seed):
    _, left = solve_matrix(np.random.default_rng(seed).normal(size=(4, 6)), 1000)
    assert left < 5e-3


@given(st.lists(st.sampled_from([0.0, 0.25, 1.0]), min_size=1, max_size=8))
def test_a_threshold_and_its_exceptions_give_back_the_strategy(go_in):
    names = list("abcdefgh")[: len(go_in)]
    found = cut(names, np.array(go_in))
    rebuilt = {hand: float(found.weakest is not None and hand > found.weakest) for hand in names}
    rebuilt |= {found.weakest: found.frequency, **dict(found.exceptions)}
    assert [rebuilt[hand] for hand in names] == go_in
    assert bool(found.exceptions) != (go_in == sorted(go_in) and go_in.count(0.25) <= 1)
