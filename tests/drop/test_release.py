"""Play is still that of the first release, which other solvers found; values, of the second."""

import gzip
import json
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from games import load_rules
from solver import solve
from solver.together import solve_pots


def recorded(name):
    return json.loads(gzip.decompress(Path(__file__).with_name(name).read_bytes()))


RELEASED = recorded("released_play.json.gz")


def plays(solution):
    return np.array([spot.go_in for spot in solution.spots])


def test_the_house_game_is_played_as_released():
    for (seats, weenie), run in groupby(RELEASED["house"], lambda e: (e["seats"], e["weenie"])):
        kept = list(run)
        solutions = solve_pots(load_rules(seats=seats, weenie=weenie), [e["pot"] for e in kept])
        for solution, each in zip(solutions, kept, strict=True):
            assert plays(solution) == pytest.approx(np.array(each["go_in"]), abs=1e-8)
            assert solution.exploitability <= 1e-9


def test_tennessee_is_played_as_released():
    for each in RELEASED["tennessee-guts"]:
        solution = solve(load_rules("tennessee-guts", seats=len(each["legs"])), legs=each["legs"])
        assert plays(solution) == pytest.approx(np.array(each["go_in"]), abs=1e-8)


@pytest.mark.parametrize(
    "each",
    [each for each in RELEASED["variants"] if each["seats"] == 2 or "two-card" in each["game"]],
    ids=lambda each: f"{each['game']}-{each['seats']}",
)
def test_the_seats_of_the_variants_are_worth_what_they_were(each):
    solution = solve(load_rules(each["game"], seats=each["seats"]))
    close = 1e-6 if solution.method == "exact" and each["seats"] == 2 else 1e-3
    assert solution.seat_values == pytest.approx(each["seat_values"], abs=close * solution.pot)
    assert solution.converged


@pytest.mark.parametrize("each", recorded("released_values.json.gz"), ids=lambda each: each["game"])
def test_every_value_is_what_it_was(each):
    solution = solve(load_rules(each["game"], **each["changes"]), each["pot"])
    close = 1e-11 if solution.accuracy.target <= 1e-9 else 2e-3 * each["pot"]
    values = solution.spots[0].values[:, :: each["every"]]
    assert values == pytest.approx(np.array(each["values"]), abs=close)
    assert solution.seat_values == pytest.approx(each["seat_values"], abs=close)
    assert solution.pot_growth == pytest.approx(each["growth"], abs=5e-3)
