"""Figures for the benchmark that leave out start-up. Prints the one that is named."""

import sys
import time

import numpy as np
from open_spiel.python import rl_environment

from games import load_rules, spiel_game
from games.drop import DropRules
from games.envs import BatchedGuts
from solver import drop

SECONDS = 3
GO_IN = 0.2  # how often the players in both environments go in


def two_seat_spot() -> float:
    """Seconds, with nothing counted beforehand."""
    load_rules("house")  # pydantic builds its validator on first use, which is start-up
    start = time.perf_counter()
    rules = load_rules("house", seats=2, weenie=True)
    assert isinstance(rules, DropRules)
    drop.solve(rules, 5.40)
    return time.perf_counter() - start


def batched_hands() -> float:
    """Hands a second, with every player's observation made."""
    env, rng = BatchedGuts(load_rules("house", seats=6), 4096, seed=0), np.random.default_rng(0)
    start, decisions = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        tables = len(env.views().features())
        env.step(rng.random(tables) < GO_IN)
        decisions += tables
    return decisions / 6 / (time.perf_counter() - start)


def rl_environment_hands() -> float:
    """The same, with observations rather than the far larger information states."""
    game, kind = spiel_game(load_rules("house", seats=6)), rl_environment.ObservationType
    return _steps(rl_environment.Environment(game, observation_type=kind.OBSERVATION)) / 6


def rl_environment_steps() -> float:
    """Steps a second, with OpenSpiel's default settings."""
    return _steps(rl_environment.Environment("python_guts"))


def _steps(env: rl_environment.Environment) -> float:
    rng, step = np.random.default_rng(0), env.reset()
    start, decisions = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        step = env.reset() if step.last() else step
        step = env.step([int(rng.random() < GO_IN)])
        decisions += 1
    return decisions / (time.perf_counter() - start)


if __name__ == "__main__":
    probes = two_seat_spot, batched_hands, rl_environment_hands, rl_environment_steps
    print({each.__name__: each for each in probes}[sys.argv[1]]())
