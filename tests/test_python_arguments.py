"""NumPy's integers and arrays, and a view's own fields, serve as arguments."""

import numpy as np
import pytest

from games import InputError, load_rules
from games.envs import SeededGame
from games.table import IN
from solver import files, make_playbook, solve
from solver.bots import simulate

RACE = load_rules("tennessee-guts", seats=2, ranks="KA", legs=2)
IN_TURN = load_rules("two-card-guts", seats=2, ranks="QKA")


def test_a_score_may_be_an_array():
    solution = solve(RACE, np.float64(0.4), legs=np.array([1, 0]))
    assert files.to_json(solution) == files.to_json(solve(RACE, 0.4, legs=[1, 0]))
    assert make_playbook(solution).at(np.array(0.4), np.array([1, 0])) is solution


def test_a_views_own_declarations_name_its_spot():
    game, solution = SeededGame(IN_TURN, 0, 0), solve(IN_TURN)
    game.act(IN)
    before = game.table.view(game.table.turn).before
    assert solution.spot(before) is solution.spot(np.array(before)) is solution.spot(["in"])


def test_small_integers_do_not_overflow_in_a_simulation():
    result = simulate(IN_TURN, against="random", games=np.int8(100), evening=np.int8(20))
    assert (result.games, result.evening) == (100, 20)


@pytest.mark.parametrize(
    "call",
    [
        lambda: solve(RACE, legs=np.int64(1)),
        lambda: solve(RACE, np.array([1.0, 2.0])),
        lambda: solve(IN_TURN).go_in(np.int64(3)),
        lambda: simulate(IN_TURN, evening=2.5),
        lambda: files.to_json([solve(IN_TURN)]),
    ],
)
def test_what_cannot_be_meant_is_an_input_error(call):
    with pytest.raises(InputError):
        call()
