"""The way in: choose the solver that fits the rules."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, Protocol, cast

from games.drop import DropRules
from games.errors import InputError
from games.money import parse_dollars
from games.rules import Rules
from solver.playbook import Playbook
from solver.solution import Solution


class Solver(Protocol):
    """What each solving subpackage exports."""

    def solve(self, rules: Any, pot: float, score: tuple[int, ...]) -> Solution:
        """`score` is empty for the start of the game."""

    def playbook(self, solution: Solution) -> Playbook: ...


def solver_name(rules: Rules) -> str:
    if not isinstance(rules, DropRules):
        return rules.family
    if rules.showdown == "high-low":
        return "high_low"
    if rules.legs:
        return "legs"
    one_plain_card = (rules.hand_size, rules.suits, rules.dummy) == (1, 1, "none")
    countable = one_plain_card and rules.declare == "together"
    return "together" if rules.plain_drop or countable else "tree"


def solve(
    rules: Rules,
    pot: float | str | None = None,
    *,
    legs: Sequence[int] = (),
    lives: Sequence[int] = (),
) -> Solution:
    """Solve one table at one pot, the antes unless given. Legs and lives go by seat."""
    for name, given in (("legs", legs), ("lives", lives)):
        if given and not getattr(rules, name, 0):
            raise InputError(f"{rules.name} is not played for {name}: leave them out")
        if given and len(given) != rules.seats:
            raise InputError(f"give {name} for each of the {rules.seats} seats, not {len(given)}")
    amount = rules.first_pot if pot is None else parse_dollars(pot, "pot")
    return _solver(rules).solve(rules, amount, (*legs, *lives))


def make_playbook(solution: Solution) -> Playbook:
    """Play that follows `solution`, and solves any other pot or score when it comes up."""
    return _solver(solution.rules).playbook(solution)


def _solver(rules: Rules) -> Solver:
    return cast(Solver, import_module(f"solver.{solver_name(rules)}"))
