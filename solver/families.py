"""The way in: choose the solver that fits the rules."""

from collections.abc import Sequence
from typing import Any, Protocol, cast

import numpy as np

from games.errors import InputError
from games.families import family_part
from games.rules import Rules
from solver.algorithms.cfr import Settings
from solver.results.playbook import Playbook
from solver.results.solution import Solution


class Solver(Protocol):
    """What each solving subpackage exports."""

    def solve(
        self, rules: Any, pot: float, score: tuple[int, ...], settings: Settings, /
    ) -> Solution:
        """`score` is empty for the start of the game."""

    def playbook(self, solution: Solution, /) -> Playbook: ...


def solver_for(rules: Rules) -> Solver:
    return cast(Solver, family_part("solver", rules.family))


def solve(
    rules: Rules,
    pot: float | str | None = None,
    *,
    legs: Sequence[int] = (),
    lives: Sequence[int] = (),
    variant: str | None = None,
    steps: int | None = None,
    target: float | None = None,
    finish: bool = True,
    trace: bool = False,
    seed: int | None = None,
    every_spot: bool = True,
) -> Solution:
    """Solve one table at one pot, the antes unless given. Legs and lives go by seat.

    The rest say how CFR runs: see `solver.algorithms.cfr.Settings`.
    """
    score = read_score(rules, legs, lives)
    settings = Settings(variant, steps, target, bool(finish), bool(trace), seed, every_spot)
    return solver_for(rules).solve(rules, rules.read_pot(pot), score, settings)


def make_playbook(solution: Solution) -> Playbook:
    """Play that follows `solution`, and solves any other pot or score when it comes up."""
    return solver_for(solution.rules).playbook(solution)


def read_score(rules: Rules, legs: Sequence[int], lives: Sequence[int]) -> tuple[int, ...]:
    """Whichever the game is played for; empty if neither is given."""
    return _score(rules, "legs", legs) + _score(rules, "lives", lives)


def _score(rules: Rules, name: str, given: Sequence[int]) -> tuple[int, ...]:
    score = tuple(np.ravel(np.array(given, object)).tolist())
    if score and not getattr(rules, name, 0):
        raise InputError(f"{rules.name} is not played for {name}: leave them out")
    if score and len(score) != rules.seats:
        raise InputError(f"give {name} for each of the {rules.seats} seats, not {len(score)}")
    return tuple(each.item() if isinstance(each, np.generic) else each for each in score)
