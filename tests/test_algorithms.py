"""The pot grid and Newton's step."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.algorithms import newton
from solver.algorithms.pot_grid import PotGrid, rung_near

GRID = PotGrid.of([4, 1, 2, 16, 2.0])


def test_the_nearest_pot_is_nearest_in_proportion():
    assert GRID.pots[GRID.nearest([0.1, 1.4, 1.5, 7.9, 8.1, 99])].tolist() == [1, 1, 2, 4, 16, 16]
    assert rung_near([0.9, 5, 100], 3, 2).tolist() == [0.75, 6, 96]


@given(pot=st.floats(0.01, 16))
def test_a_parabola_is_misread_by_just_what_the_grid_says(pot):
    table, pots = GRID.pots[:, None] ** 2, np.array(pot)
    span = GRID.between(pots)[0]
    said = GRID.bends(table)[span] * GRID.misreading(pots, span)
    assert abs(GRID.read(table, pot)[0] - pot**2) == pytest.approx(said, abs=1e-9)


def test_above_the_grid_money_is_in_proportion_to_the_pot():
    assert GRID.read(np.array([1.0, 1, 1, 3]), 32) == 6


def test_spans_are_split_by_how_badly_they_are_read():
    errors = np.array([0, 0.1, 16])
    assert GRID.refined(errors, 1, unit=1).amounts == (1, 2, 4, 6, 8, 11, 16)
    assert GRID.refined(errors, 20, unit=1) == GRID


@settings(max_examples=30)
@given(seed=st.integers(0, 2**32), choices=st.integers(1, 8))
def test_one_step_solves_a_game_whose_gains_are_linear(seed, choices):
    rng = np.random.default_rng(seed)
    often, gains = rng.random(choices), rng.normal(size=choices)
    slopes = 3 * rng.normal(size=(choices, choices))
    found = newton.step(often, gains, slopes)
    assert newton.mistakes(found, gains + slopes @ (found - often)).max() < 1e-6
