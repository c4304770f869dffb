"""Sampled intervals, against figures that were counted over every deal."""

from functools import partial

import numpy as np

from games import load_rules
from solver.drop import intervals
from solver.drop.continuation import Continuation
from solver.drop.measure import Measured
from solver.drop.sampler import Sampler
from solver.drop.search import Search
from solver.drop.stage_game import StageGame
from solver.drop.states import good_play


def test_a_sampled_interval_nearly_always_holds_the_exact_figure(monkeypatch):
    space = good_play(load_rules("two-card-guts", seats=3))
    stage = StageGame(Continuation(space), space.orbits[0], np.ones(1))
    rough = Search(stage).guess(30)
    exact = stage.counts(rough, stage.exact_order)[-1].gains.max()
    counts = stage.counts(rough, 1)
    (solved,) = Measured(stage, counts, None).estimates()
    ends = []
    for seed in range(30):
        monkeypatch.setattr(intervals, "Sampler", partial(Sampler, seed=seed))
        ends.append(intervals.sampled_accuracy(stage, counts[-1], solved, 0, 1, 2000).interval)
    low, high = np.transpose(ends)
    assert ((low <= exact) & (exact <= high)).sum() >= 27
    assert (high - low).mean() < 0.02
