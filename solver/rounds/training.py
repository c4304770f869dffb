"""The long part of a solve: train a strategy, train a reply to it, and score the reply.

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
from games.rounds.rules import MAX_ROUNDS, MAX_SEATS
from solver.rounds.compiling import Array
from solver.rounds.dealing import TABLE, new_tables, seeds
from solver.rounds.duel import duel
from solver.rounds.effort import Plan
from solver.rounds.inputs import REPLY_ROWS, STRATEGY_ROWS
from solver.rounds.lookups import compile_game
from solver.rounds.network import AVERAGE, LATEST, descend, new_networks
from solver.rounds.practice import DESK, practise
from solver.rounds.strategy import TEMPERATURE
from solver.system import cache
from solver.system.progress import track

SHARDS = 4
SECONDS_BETWEEN_SAVES = 10.0
CODE = ("games/cards.py", "games/ranking.py", "games/rounds/*.py", "solver/rounds/*.py")
MEMORY = 500  # steps over which the size of a weight's slopes is judged
MARGIN = 0.005  # the scored reply departs from the strategy only for this much of the pot
DUEL_GAMES = 250  # in a shard


class Course(NamedTuple):
    """How networks are trained. A tuple is a figure's path, from the first step to the last."""

    tables: int  # in a shard; a step plays a deal at each
    rate: tuple[float, ...]
    temperature: tuple[float, ...]
    close: tuple[float, ...]  # see `DESK`
    rarely: float
    averaged: float  # the result is the mean of the weights over this last share of the steps


# A mean of weights plays like the mean of their play only while they wander by less than the
# temperature. So self-play ends at a steady temperature, with very small steps.
SELF_PLAY = Course(
    tables=128,
    rate=(3e-3, 1.5e-3, 8e-4, 3e-4, 6e-5),
    temperature=(0.08, 0.02, 0.012, TEMPERATURE, TEMPERATURE),
    close=(0.4, 0.15, 0.1, 0.1),
    rarely=0.03,
    averaged=0.15,
)
REPLY = Course(
    tables=256,
    rate=(6e-3, 4e-3, 1e-3),
    temperature=(TEMPERATURE,),
    close=(0.2, 0.1),
    rarely=0.03,
    averaged=0.3,
)


class Trained(NamedTuple):
    strategy: Array
    reply: Array
    moments: Floats  # sums of products of one and a game's figures from `duel`


def train(rules: RoundsRules, plan: Plan) -> Trained:
    """Picks up any saved work, and ends just as it would have without the break."""
    key = ("strategy", rules.replace(name=rules.game), plan)
    saved = cache.fetch(key, CODE) or {"done": 0}
    if saved["done"] < sum(plan):
        with ThreadPoolExecutor(min(SHARDS, os.cpu_count() or 1)) as pool:
            saved = _work(_Job(rules, plan, saved, pool.map), key, saved["done"])
    return Trained(*(saved[name] for name in Trained._fields))


def _work(job: "_Job", key: object, done: int) -> cache.Values:
    saving, last_save = cache.store(key, {"done": done} | job.state, CODE), time.monotonic()
    label = "Solving (the work is saved, so you may stop)" if saving else "Solving (cannot save)"
    steps = sum(job.plan)
    for step in track(range(done, steps), label, steps, done=done, at_once=True):
        job.step(step)
        if time.monotonic() - last_save >= SECONDS_BETWEEN_SAVES:
            cache.store(key, {"done": step + 1} | job.state, CODE)
            last_save = time.monotonic()
    result = {"done": steps} | job.result()._asdict()
    cache.store(key, result, CODE)
    return result


class _Job:
    """`state` holds all that a step changes. Each set of networks is as `descend` takes it."""

    def __init__(
        self,
        rules: RoundsRules,
        plan: Plan,
        saved: cache.Values,
        spread: Callable[..., Iterable[object]],
    ) -> None:
        self.rules, self.plan, self.spread, self.game = rules, plan, spread, compile_game(rules)
        rng, rounds = np.random.default_rng(0), len(rules.rounds)
        self.state = {
            "strategy": untrained(rounds + 1, STRATEGY_ROWS, rng),
            "reply": untrained(rounds, REPLY_ROWS, rng),
            "strategy tables": waiting_tables(rules, SHARDS * SELF_PLAY.tables, 1),
            "reply tables": waiting_tables(rules, SHARDS * REPLY.tables, 2),
            "moments": np.zeros((2 + rules.seats,) * 2),
        }
        for name in self.state.keys() & saved.keys():
            self.state[name][:] = saved[name]  # saved records lose the type that Numba knows
        self.slopes = {
            name: np.zeros((SHARDS, *self.state[name].shape[1:]), np.float32)
            for name in ("strategy", "reply")
        }
        self.desks = np.zeros(SHARDS, DESK)
        self.trials = np.zeros((SHARDS, MAX_ROUNDS * MAX_SEATS), TABLE)

    def result(self) -> Trained:
        return Trained(
            self.state["strategy"][AVERAGE], self.state["reply"][AVERAGE], self.state["moments"]
        )

    def step(self, step: int) -> None:
        if step < self.plan.self_play:
            self._practise("strategy", SELF_PLAY, step, self.plan.self_play)
        elif (step := step - self.plan.self_play) < self.plan.reply:
            self._practise("reply", REPLY, step, self.plan.reply)
        else:
            self._duel(step - self.plan.reply)

    def _practise(self, name: str, course: Course, step: int, steps: int) -> None:
        networks, slopes, desks = self.state[name], self.slopes[name], self.desks
        desks["replying"], desks["rarely"] = name == "reply", course.rarely
        desks["close"] = _along(course.close, step / steps)
        desks["mind"]["temperature"] = _along(course.temperature, step / steps)
        strategy = self.result().strategy if name == "reply" else networks[LATEST]
        tables = self.state[f"{name} tables"].reshape(SHARDS, -1)

        def shard(n: int) -> None:
            practise(
                self.game,
                strategy,
                networks[LATEST],
                desks[n],
                self.trials[n],
                tables[n],
                slopes[n],
            )

        list(self.spread(shard, range(SHARDS)))
        improve(networks, slopes, course, step, steps)

    def _duel(self, step: int) -> None:
        strategy, reply, moments = self.result()
        self.desks["close"], self.desks["mind"]["temperature"] = MARGIN, TEMPERATURE
        tables = new_tables(self.rules, seeds(SHARDS * DUEL_GAMES, 3, step)).reshape(SHARDS, -1)
        figures = np.zeros((SHARDS, DUEL_GAMES, len(moments) - 1))

        def shard(n: int) -> None:
            duel(self.game, strategy, reply, self.desks[n], tables[n], figures[n])

        list(self.spread(shard, range(SHARDS)))
        games = np.insert(figures.reshape(SHARDS * DUEL_GAMES, -1), 0, 1, axis=1)
        moments += np.einsum("gi,gj->ij", games, games)


def untrained(count: int, rows: int, rng: np.random.Generator) -> Array:
    weights = new_networks(count, rows, rng)
    return np.array([weights, np.zeros_like(weights), weights])


def waiting_tables(rules: RoundsRules, count: int, label: int) -> Array:
    """Tables at which `practise` will start new games."""
    tables = new_tables(rules, seeds(count, label))
    tables["over"] = True
    return tables


def improve(networks: Array, slopes: Array, course: Course, step: int, steps: int) -> None:
    """Take the course's step along `slopes`, which are by shard."""
    in_average = max(step + 1 - (steps - ceil(course.averaged * steps)), 1)
    rate, renewal = _along(course.rate, step / steps), 1 / min(step + 1, MEMORY)
    descend(networks.reshape(3, -1), slopes.reshape(len(slopes), -1), rate, renewal, 1 / in_average)


def _along(path: Sequence[float], share: float) -> float:
    """The figure at that share of the way, changing by equal ratios between its points."""
    return float(np.exp(np.interp(share, np.linspace(0, 1, len(path)), np.log(path))))
