from itertools import permutations

import numpy as np
import pytest
from open_spiel.python.algorithms.exploitability import nash_conv

from games import load_rules, new_table, spiel_game
from scripts import continuous_guts, sweep_rules, train_bot
from solver import solve
from solver.bots import SpielPolicy, exploitability, make_bot


@pytest.mark.parametrize("weenie", [False, True])
@pytest.mark.parametrize("seats", [2, 3, 5, 8, 13, 25])
def test_continuous_thresholds_come_out_within_one_card(seats, weenie):
    published = (3 if weenie else 2) ** (-1 / (seats - 1))
    assert abs(continuous_guts.threshold(seats, weenie) - published) <= 1 / continuous_guts.RANKS


def test_a_sweep_is_the_same_for_any_number_of_jobs():
    grid = {"seats": [2, 3], "pot": [3, 12]}
    rows = sweep_rules.sweep(grid, jobs=1)
    assert [row["play"] for row in rows] == ["K7", "Q2", "A2", "QT"]
    assert sweep_rules.sweep(grid, jobs=2) == rows


def test_a_seeded_solve_finds_seats_that_differ_and_openspiel_agrees():
    rules = load_rules(seats=3, cards=1, ranks=4, suits=1, dummy="none", weenie=True)
    apart = solve(rules, seed=0)
    go_in = np.array([spot.go_in for spot in apart.spots])
    assert np.ptp(go_in, axis=0).max() > 0.5
    game = spiel_game(rules, max_hands=1)
    assert nash_conv(game, SpielPolicy(game, go_in)) < 1e-3 * rules.first_pot


def test_training_pays_what_the_real_game_is_worth():
    rules = load_rules("two-card-guts", seats=3, cards=1, ranks=5, suits=1)
    good, deals, paid = make_bot("equilibrium", rules), list(permutations(range(5), 3)), 0
    for cards in deals:
        for actions in np.ndindex(2, 2, 2):
            table, chance = new_table(rules), 1 / len(deals)
            for card in cards:
                table.deal([card])
            for action in actions:
                chance *= good.chances(table.view(table.turn))[action]
                table.act(action)
            paid += chance * np.array(train_bot.rewards(table))
    assert paid + rules.ante == pytest.approx(solve(rules).seat_values, abs=1e-5)


def test_training_learns_a_small_game(tmp_path):
    (game := tmp_path / "small.toml").write_text(
        'game = "two-card-guts"\ncards = 1\nranks = 5\nsuits = 1'
    )
    train_bot.main(str(game), episodes=1500, output=tmp_path / "bot.json")
    assert exploitability(tmp_path / "bot.json").exploitability < 0.1  # from 0.31
