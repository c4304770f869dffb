import os

import numpy as np

from games import load_rules
from solver.drop.profiles import make_profile
from solver.drop.states import good_play
from solver.system import cores


def test_quick_work_stays_in_this_process():
    assert set(cores.each(lambda _: os.getpid(), range(5), "Trying")) == {os.getpid()}


def test_work_that_is_spread_comes_back_in_order(monkeypatch):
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
