from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from games import InputError, load_rules
from scripts.exact_reply import exact_gain, sampled_gains
from solver import files, make_playbook
from solver.algorithms.cfr import Settings
from solver.bots import make_bot, match
from solver.matches.games import Lineup
from solver.results.solution import Accuracy
from solver.rounds import solve, trainer
from solver.rounds.batches import play
from solver.rounds.best_response import Response
from solver.rounds.effort import Work
from solver.rounds.strategy import Networks
from solver.rounds.tables import new_tables, seeds

GAMES = ["napalm", "guts-high-low", "three-five-seven"]
SMALL = {"seats": 2, "rounds": "2-high", "legs_to_win": 1, "ranks": "TJQKA"}


def one_round_value():
    """Seat 0's share of the pot in one round of two cards from five ranks, for one leg."""
    hands = list(combinations(range(20), 2))
    ranks = np.array([(a // 4 == b // 4) * 100 + b // 4 * 10 + a // 4 for a, b in hands])
    apart = np.array([[not set(one) & set(other) for other in hands] for one in hands])
    chance, result = apart / apart.sum(), np.sign(ranks[:, None] - ranks)
    value, size = 0.5, len(hands)
    for _ in range(6):  # after a tie the seats swap, so seat 0 is then worth 1 - value
        call = chance * (np.choose(result + 1, [-1, 1 - value, 2]) - 1)
        # Seat 0 wins the pot by going in, less the most that each calling hand can take back.
        costs = -np.append(chance.sum(axis=1), np.ones(size))
        bounds = [(0, 1)] * size + [(None, 0)] * size
        value = -linprog(
            costs, np.hstack([-call.T, np.eye(size)]), np.zeros(size), bounds=bounds
        ).fun
    return value


def test_one_round_for_one_leg_has_the_value_that_linear_programming_gives(solved):
    solution = solved("napalm", effort=0.1, **SMALL)
    margin = solution.details["seat_value_margins"][0] / solution.pot + 0.01
    assert solution.seat_values[0] / solution.pot == pytest.approx(one_round_value(), abs=margin)
    assert exact_gain(make_playbook(solution).strategy) < 0.01


def test_only_an_upper_bound_can_show_that_a_solve_converged(solved):
    rules, settings = load_rules("napalm", **SMALL), Settings(target=0.5)
    assert solve(rules, 0.2, settings=settings, effort=0.01).converged is True
    larger = solve(rules.replace(seats=3), 0.2, settings=settings, effort=0.01)
    assert (larger.method, larger.accuracy.upper_bound, larger.converged) == (
        "lower-bound",
        None,
        None,
    )
    assert Accuracy(0.003, "lower-bound", 0.01, (0.002, 0.004), upper_bound=0.015).converged is None
    assert solved("guts-high-low").converged is False


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("napalm", {"seats": 2, "rounds": "2-high,3-low", "ranks": "QKA", "legs_to_win": 2}),
        ("napalm", {"seats": 3, "rounds": "2-high,3-low", "ranks": "QKA", "legs_to_win": 2}),
    ],
)
def test_the_bounds_lie_close_on_either_side_of_what_an_exact_reply_gains(
    game, changes, monkeypatch
):
    monkeypatch.setattr("solver.rounds.best_response.WORK", 600)
    rules = load_rules(game, **changes)
    strategy = Networks(rules, trainer.train(rules, Work(steps=5, deals=4)).weights)
    exact, (lower, upper) = exact_gain(strategy), sampled_gains(strategy, 450)
    assert exact > 0.02 and lower[0] < exact and lower[1] > 2 / 3 * exact
    assert rules.seats > 2 or upper[1] < 2 * exact < 2 * upper[2]


def test_a_gain_is_measured_as_a_share_of_all_the_pots(solved, monkeypatch):
    strategy = make_playbook(solved("napalm")).strategy
    rules, pots = strategy.rules, []
    for _, live, _ in play(rules, new_tables(rules, seeds(3000, 0)), strategy.chances):
        if live["round"][0] == live["seat"][0] == 0:
            pots += live["pots"].sum(axis=1).tolist()
    monkeypatch.setattr(Response, "gains", lambda self, tables, lost: np.ones((2, len(tables))))
    a_dollar_a_deal = Response(strategy, 0, np.random.default_rng(0)).measure(2000).mean()
    assert a_dollar_a_deal == pytest.approx(1 / np.mean(pots), rel=0.05)
    assert np.mean(1 / np.array(pots)) > 1.15 * a_dollar_a_deal


def test_play_is_softer_only_against_shown_cards_that_are_still_in(solved):
    strategy = make_playbook(solved("guts-high-low")).strategy
    rules, found = strategy.rules, {True: [], False: []}
    for _, live, chances in play(rules, new_tables(rules, seeds(300, 0)), strategy.chances, 1):
        for table, often, worth in zip(live, chances, strategy.values(live), strict=True):
            seat, declared = table["seat"], table["declared"][table["round"]]
            rivals = [other for other in range(3) if other > seat or declared[other]]
            shown = any(table["met"][seat, other] for other in rivals if other != seat)
            if often[0] and often[1]:
                gap = (worth[1] - worth[0]) / table["pots"].sum()
                found[shown].append(gap / np.log(often[1] / often[0]))
    assert found[True] and found[True] == pytest.approx([0.04] * len(found[True]), rel=1e-3)
    assert found[False] and found[False] == pytest.approx([0.01] * len(found[False]), rel=1e-3)


@pytest.mark.parametrize("game", GAMES)
def test_a_match_runs_in_batches_and_the_solved_bot_beats_a_random_one(game, solved):
    solution = solved(game)
    played = match(solution.rules, [solution], against="random", games=3000, max_hands=8)
    assert Lineup(solution.rules, (make_bot(solution),) * 3, 0, 1.0, 1).batched
    assert played.earnings[0].interval[0] > 0
    assert played.earnings[0].mean + 2 * played.earnings[1].mean == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("game", GAMES)
def test_every_listed_play_is_a_best_one_by_the_values_listed(game, solved):
    solution = solved(game)
    assert sum(solution.seat_values) == pytest.approx(solution.pot)
    for spot in solution.spots:
        best = spot.values == np.fmax.reduce(spot.values)
        assert spot.held.any() and best[spot.frequency > 0].all()


def test_a_saved_solution_serves_any_pot_and_score_with_no_solving(solved, tmp_path, monkeypatch):
    files.save(solved("napalm"), tmp_path / "saved.json")
    monkeypatch.setattr(trainer, "_Job", None)
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "empty"))
    book = make_playbook(files.load(tmp_path / "saved.json"))
    ahead = book.at(30.0, (0, 2, 0))
    assert ahead.seat_values[1] > 30 * (book.solution.seat_values[1] / book.solution.pot + 0.3)
    assert ahead.pot_growth < 1 < book.solution.pot_growth
    with pytest.raises(InputError, match="0 to 2"):
        book.at(1.0, (0, 3, 0))


def test_the_result_is_the_same_on_any_number_of_cores_and_after_any_break(tmp_path, monkeypatch):
    rules, work, step = load_rules("napalm", **SMALL), Work(4, 8), trainer._Job.step
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "whole"))
    monkeypatch.setattr(trainer.os, "cpu_count", lambda: 1)
    whole, taken = trainer.train(rules, work), []

    def one_step_a_run(job, number):
        if taken and taken[-1] is job:
            raise KeyboardInterrupt
        assert job.state["tables"].dtype.isalignedstruct  # or a new process cannot compile
        taken.append(job)
        step(job, number)

    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "broken"))
    monkeypatch.setattr(trainer.os, "cpu_count", lambda: 3)
    monkeypatch.setattr(trainer, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(trainer._Job, "step", one_step_a_run)
    for _ in range(work.steps):
        with pytest.raises(KeyboardInterrupt):
            trainer.train(rules, work)
    assert all(map(np.array_equal, trainer.train(rules, work), whole))
    assert len(taken) == work.steps + 1


def test_one_bar_covers_the_whole_wait_and_says_that_the_work_is_saved(tmp_path, monkeypatch):
    bars = []
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path))
    monkeypatch.setattr(trainer, "track", lambda steps, *bar, done: bars.append(bar) or steps)
    trainer.train(load_rules("napalm", **SMALL), Work(4, 8))
    assert bars == [("Solving (the work is saved, so you may stop)", 5)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-1000],
        lambda text: None,
        lambda text: "é",
        lambda text: text.replace("networks-2", "networks-3"),
        lambda text: text[:100] + "/" * 32 + text[132:],  # not a number
    ],
)
def test_a_damaged_strategy_is_refused(damage, solved):
    details = {"strategy": damage(solved("napalm").details["strategy"])}
    with pytest.raises(InputError, match="damaged"):
        make_playbook(replace(solved("napalm"), details=details))


@pytest.mark.parametrize("typed", ["lots", "0", "nan", "1e9"])
def test_an_effort_out_of_range_is_refused(typed, monkeypatch):
    monkeypatch.setenv("GUTS_EFFORT", typed)
    with pytest.raises(InputError, match="GUTS_EFFORT"):
        solve(load_rules("napalm"), 0.4)


@pytest.mark.parametrize("setting", [{"variant": "cfr+"}, {"trace": True}, {"seed": 0}])
def test_settings_of_cfr_are_refused(setting):
    with pytest.raises(InputError, match=f"takes no {min(setting)}"):
        solve(load_rules("napalm"), 0.4, settings=Settings(**setting))
