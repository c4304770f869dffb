"""What a researcher can ask of CFR."""

import numpy as np
import pytest

from games import InputError, load_rules
from solver import solve
from solver.algorithms.cfr import VARIANTS

FIERCE = load_rules("fierce", seats=3, ranks=6)


def test_every_variant_converges_and_the_newer_ones_sooner():
    left = {}
    for variant in VARIANTS:
        solution = solve(FIERCE, variant=variant, steps=100, finish=False, trace=True)
        steps, gains = solution.details["convergence"].values()
        assert (steps[0], steps[-1]) == (1, 100)
        assert gains[-1] < gains[0] / 5
        assert solution.exploitability == pytest.approx(gains[-1], rel=0.2, abs=2e-4)
        left[variant] = solution.exploitability
    assert left["cfr"] > left["cfr+"] > min(left["discounted"], left["predictive"])


def test_without_the_finish_the_house_game_is_as_cfr_leaves_it():
    rules = load_rules(seats=3)
    rough, finished = (solve(rules, steps=15, finish=finish) for finish in (False, True))
    assert 1e-6 < rough.exploitability < 0.01
    assert (rough.spot().go_in % 1 > 0).sum() > 5
    assert finished.threshold == solve(rules).threshold
    assert finished.exploitability < 1e-12


def test_a_solve_that_is_stopped_early_says_that_it_missed():
    assert solve(FIERCE, steps=2).converged is False


def test_a_loose_target_stops_sooner_than_a_tight_one():
    loose, tight = (solve(FIERCE, target=target, trace=True) for target in (1e-2, 1e-6))
    assert (loose.converged, tight.converged, tight.accuracy.target) == (True, True, 1e-6)
    assert loose.details["convergence"]["steps"][-1] < tight.details["convergence"]["steps"][-1]


def test_a_seed_solves_a_simultaneous_game_seat_by_seat():
    rules = load_rules("fierce", seats=3, declare="together")
    apart = solve(rules, seed=1)
    assert [spot.seat for spot in apart.spots] == [0, 1, 2]
    assert apart.converged
    assert np.array_equal(apart.spots[0].go_in, solve(rules, 5, seed=1).spots[0].go_in)


@pytest.mark.parametrize(
    "asked", [{"variant": "mccfr"}, {"steps": 0}, {"steps": 2.5}, {"target": -1}, {"seed": -1}]
)
def test_settings_that_mean_nothing_are_refused(asked):
    with pytest.raises(InputError, match=next(iter(asked))):
        solve(FIERCE, **asked)
