import os

import numpy as np

from games import load_rules
from solver import solve
from solver.drop import equilibrium
from solver.drop.profiles import make_profile
from solver.drop.states import good_play
from solver.system import cores


def test_quick_work_stays_in_this_process():
    assert set(cores.each(lambda _: os.getpid(), range(5), "Trying")) == {os.getpid()}


def test_work_that_is_spread_comes_back_in_order(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(cores, "_WORTH_PROCESSES", -1)
    for spread in (cores.each, cores.in_threads):
        assert list(spread(abs, range(0, -9, -1), "Trying")) == list(range(9))


def test_a_race_is_solved_alike_on_one_core_and_on_several(monkeypatch):
    rules = load_rules("house", seats=2, ranks="TJQKA", legs=3, legs_hold_pot=True, cap=None)
    here = make_profile(good_play(rules), {})
    monkeypatch.setattr(cores, "_WORTH_PROCESSES", -1)
    spread = make_profile(good_play(rules), {})
    assert len(here.plays) == 6
    for seating, play in here.plays.items():
        assert np.array_equal(play, spread.plays[seating])
        edges = (each.continuation.known[seating].edges for each in (here, spread))
        assert np.array_equal(*edges)


def test_counts_and_samples_are_alike_in_one_thread_and_in_several(monkeypatch, tmp_path):
    monkeypatch.setattr(equilibrium, "WIDEST_MARGIN", 0.0005)  # so that some spots need more deals

    def values(threads):
        monkeypatch.setattr(os, "cpu_count", lambda: threads)
        monkeypatch.setenv("GUTS_CACHE", str(tmp_path / str(threads)))
        spots = solve(load_rules("nuclear-guts", seats=6)).spots
        equilibrium._solved.cache_clear()
        equilibrium._sure.cache_clear()
        return [spot.values for spot in spots]

    np.testing.assert_array_equal(values(1), values(3))
