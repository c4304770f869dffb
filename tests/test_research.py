import pytest

from scripts import continuous_guts, sweep_rules


@pytest.mark.parametrize("weenie", [False, True])
@pytest.mark.parametrize("seats", range(2, 9))
def test_continuous_thresholds_come_out_within_one_card(seats, weenie):
    published = (3 if weenie else 2) ** (-1 / (seats - 1))
    assert abs(continuous_guts.threshold(seats, weenie) - published) <= 1 / continuous_guts.RANKS


def test_a_sweep_is_the_same_for_any_number_of_jobs():
    grid = {"seats": [2, 3], "pot": [3, 12]}
    rows = sweep_rules.sweep(grid, jobs=1)
    assert [row["play"] for row in rows] == ["K7", "Q2", "A2", "QT"]
    assert sweep_rules.sweep(grid, jobs=2) == rows
