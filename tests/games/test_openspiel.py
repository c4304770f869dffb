import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, exploitability

from games import InputError, load_rules, spiel_game


def dealt(game):
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    return state


def test_parameters_are_whole_cents():
    game = pyspiel.load_game(
        "python_guts(players=4,weenie=True,ante_cents=25,cap_cents=500,pot_cents=540)"
    )
    assert game.rules == load_rules(seats=4, weenie=True, ante=0.25, cap=5)
    assert game.new_initial_state().table.pot == 5.40


def test_a_variant_keeps_its_own_weenie_rule_unless_told():
    assert pyspiel.load_game("python_guts(variant=nuclear-guts)").rules.weenie
    assert not pyspiel.load_game("python_guts(variant=nuclear-guts,weenie=False)").rules.weenie


@pytest.mark.parametrize(
    "setting", ["players=1", "players=26", "max_hands=0", "variant=snap", "pot_cents=-1"]
)
def test_bad_parameters_are_refused(setting):
    with pytest.raises(InputError):
        pyspiel.load_game(f"python_guts({setting})")


def test_the_drop_is_hidden_until_all_have_chosen():
    state = dealt(pyspiel.load_game("python_guts(players=3)"))
    for observe in ("information_state", "observation"):
        for form in ("string", "tensor"):
            ask = methodcaller(f"{observe}_{form}", 2)
            assert ask(state.child(0).child(1)) == ask(state.child(1).child(0))
    assert "p0 in; p1 in" in state.child(1).child(1).child(0).information_state_string(2)


def test_a_game_cut_short_shares_the_pot():
    state = dealt(pyspiel.load_game("python_guts(players=2,max_hands=1,weenie=True,pot_cents=100)"))
    state.apply_action(0)
    state.apply_action(0)
    assert state.is_terminal()
    assert state.table.cut_short
    assert sum(state.returns()) == 0


def test_games_and_states_cross_to_another_process():
    game = spiel_game(load_rules(seats=3, cap=5))
    state = dealt(game).child(1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(str, game).result() == str(game)
        assert pool.submit(str, state).result() == str(state)


def test_openspiels_own_cfr_runs_on_the_game():
    game = spiel_game(
        load_rules(seats=2, ranks=2, suits=2, dummy="none", weenie=True), 1.0, max_hands=1
    )
    for solver in (cfr.CFRPlusSolver(game), pyspiel.CFRPlusSolver(game)):
        for _ in range(30):
            solver.evaluate_and_update_policy()
        measure = exploitability if isinstance(solver, cfr.CFRPlusSolver) else pyspiel
        assert measure.nash_conv(game, solver.average_policy()) < 0.01
