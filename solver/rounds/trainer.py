"""The long part of a solve: train a strategy by self-play, and then measure it.

Work is cut into shards that do not depend on the number of cores, so neither does the result.
"""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.rounds import RoundsRules
from solver.rounds.best_response import Response
from solver.rounds.effort import Work
from solver.rounds.estimates import as_records
from solver.rounds.inputs import ROWS
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.network import AVERAGE, DENSE, FIRST_INPUT, HEAD_ROWS, LATEST, WIDTH, descend
from solver.rounds.self_play import DESK, LESSON, MOST_LESSONS, practise
from solver.rounds.strategy import HEAT, TEMPERATURE, Networks
from solver.rounds.tables import new_tables, seeds
from solver.system import cache
from solver.system.progress import track

SHARDS = 4
SHARD_TABLES = 128  # a step of self-play plays a deal at each
SHARD_DEALS = 25  # at most, in a step of measuring
SECONDS_BETWEEN_SAVES = 10.0
CODE = ("games/cards.py", "games/ranking.py", "games/rounds/*.py", "solver/rounds/*.py")
MEMORY = 500  # steps over which the size of a weight's slopes is judged

# Each is a figure's path, from the first step to the last. A mean of weights plays like the mean
# of their play only while they wander by less than the temperature, so that is steady meanwhile.
RATES = (5e-3, 2e-3, 1e-3, 5e-4, 1e-4)
TEMPERATURES = (0.04, 0.014, TEMPERATURE, TEMPERATURE, TEMPERATURE)
CLOSENESS = (0.4, 0.17, 0.14, 0.14)  # see `DESK`
AVERAGED = 0.35  # the result is the mean of the weights over this last share of the steps


class Trained(NamedTuple):
    weights: Array  # [network, row, column]
    measured: Floats  # [deal, bound] -> what one seat gains, in pots


def train(rules: RoundsRules, work: Work) -> Trained:
    """Picks up any saved work, and ends just as it would have without the break."""
    key = ("strategy", rules.replace(name=rules.game), work)
    saved = cache.fetch(key, CODE) or {"done": 0}
    if "done" in saved:
        with ThreadPoolExecutor(min(SHARDS, os.cpu_count() or 1)) as pool:
            saved = _finish(_Job(rules, work, saved, pool.map), key, saved["done"])
    return Trained(**saved)


def _finish(job: "_Job", key: object, done: int) -> cache.Values:
    saving, last_save = cache.store(key, {"done": done} | job.state, CODE), time.monotonic()
    label = "Solving (the work is saved, so you may stop)" if saving else "Solving (cannot save)"
    count = job.work.steps + len(job.state["measured"])
    for step in track(range(done, count), label, count, done=done):
        job.step(step)
        if time.monotonic() - last_save >= SECONDS_BETWEEN_SAVES:
            cache.store(key, {"done": step + 1} | job.state, CODE)
            last_save = time.monotonic()
    result = job.result()._asdict()
    cache.store(key, result, CODE)
    return result


class _Job:
    """`state` holds all that a step changes. The networks are as `descend` takes them."""

    def __init__(
        self,
        rules: RoundsRules,
        work: Work,
        saved: cache.Values,
        spread: Callable[..., Iterable[object]],
    ) -> None:
        self.rules, self.work, self.spread, self.game = rules, work, spread, compile_game(rules)
        weights = _untrained(len(rules.rounds) + 2)
        batches = ceil(work.deals / (SHARDS * SHARD_DEALS))
        self.state = {
            "networks": np.array([weights, np.zeros_like(weights), weights]),
            "tables": new_tables(rules, seeds(SHARDS * SHARD_TABLES, 1)).reshape(SHARDS, -1),
            "measured": np.zeros((batches, SHARDS, ceil(work.deals / (batches * SHARDS)), 2)),
        }
        self.state["tables"]["over"] = True  # so that new games are started
        for name in self.state.keys() & saved.keys():
            self.state[name][:] = saved[name]  # saved records lose the type that Numba knows
        self.slopes = np.zeros((SHARDS, *weights.shape), np.float32)
        self.desks, self.lessons = np.zeros(SHARDS, DESK), np.zeros((SHARDS, MOST_LESSONS), LESSON)

    def result(self) -> Trained:
        return Trained(self.state["networks"][AVERAGE], self.state["measured"].reshape(-1, 2))

    def step(self, step: int) -> None:
        if step < self.work.steps:
            self._practise(step, self.work.steps)
        else:
            self._measure(step - self.work.steps)

    def _practise(self, step: int, count: int) -> None:
        networks, desks, tables = self.state["networks"], self.desks, self.state["tables"]
        desks["close"], desks["mind"]["heat"] = _along(CLOSENESS, step / count), HEAT
        desks["mind"]["temperature"] = _along(TEMPERATURES, step / count)
        latest, slopes = as_records(networks[LATEST]), as_records(self.slopes)

        def shard(n: int) -> None:
            practise(self.game, latest, desks[n], self.lessons[n], tables[n], slopes[n])

        list(self.spread(shard, range(SHARDS)))
        in_average = max(step + 1 - (count - ceil(AVERAGED * count)), 1)
        shares = _along(RATES, step / count), 1 / min(step + 1, MEMORY), 1 / in_average
        descend(networks.reshape(3, -1), self.slopes.reshape(SHARDS, -1), *shares)

    def _measure(self, step: int) -> None:
        def shard(n: int) -> None:
            found, hero = self.state["measured"][step, n], (step * SHARDS + n) % self.rules.seats
            strategy = Networks(self.rules, self.result().weights)
            response = Response(strategy, hero, np.random.default_rng([step, n]))
            found[:] = response.measure(len(found))

        list(self.spread(shard, range(SHARDS)))


def _untrained(count: int) -> Array:
    """[network, row, column]. They all start by giving zero."""
    weights = np.random.default_rng(0).normal(0, 0.1, (count, ROWS, WIDTH)).astype(np.float32)
    weights[:, np.flatnonzero(np.arange(FIRST_INPUT) % HEAD_ROWS < DENSE)] = 0
    return weights


def _along(path: Sequence[float], share: float) -> float:
    """The figure at that share of the way, changing by equal ratios between its points."""
    return float(np.exp(np.interp(share, np.linspace(0, 1, len(path)), np.log(path))))
