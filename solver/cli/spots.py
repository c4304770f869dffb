"""From the flags of `solve` and `advise` to a solution and one of its spots."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from games import InputError, Rules
from games.drop import DropRules
from games.drop.order import next_to_declare
from games.errors import suggestion
from games.table import Table
from solver.cli.options import RuleFlags, counts, words
from solver.families import solve
from solver.results.solution import Solution, Spot

Before = Annotated[
    str | None, Option(metavar="out,in", help="Every declaration so far, from seat 0 on.")
]
Seat = Annotated[int | None, Option(metavar="N", help="Your seat; 0 is on the dealer's left.")]
Situation = Annotated[
    str | None, Option(metavar="TEXT", help="What else you know, such as a card seen in a trade.")
]


def saved_file(flags: RuleFlags, *others: object) -> Path | None:
    """The saved result that GAME names, if it names one. `others` are flags that need a solve."""
    if Path(flags.game).suffix.lower() != ".json":
        return None
    if flags.changes() or any(flag is not None for flag in (flags.pot, *others)):
        raise InputError(
            f"{flags.game} is solved already, so its rules, pots and score are fixed: "
            "leave out the flags that change them, or name a game"
        )
    return Path(flags.game)


def solve_as_asked(
    rules: Rules, flags: RuleFlags, legs: str | None, lives: str | None, **how: Any
) -> Solution:
    """`how` is for CFR, as in `solve`."""
    won, left = counts(legs, "--legs"), counts(lives, "--lives")
    return solve(rules, flags.pot, legs=won, lives=left, **how)


def earlier_actions(rules: Rules, before: str | None, seat: int | None) -> tuple[str, ...]:
    """The actions of `--before`, checked against the rules so that nothing is solved in vain."""
    actions = tuple(word.lower() for word in words(before))
    if seat is not None and not 0 <= seat < rules.seats:
        raise InputError(f"--seat must be 0 to {rules.seats - 1} at this table, not {seat}")
    if isinstance(rules, DropRules):
        _check_declarations(rules, actions, seat)
    elif len(actions) >= rules.seats:
        raise _too_many(rules, actions)
    return actions


def _check_declarations(rules: DropRules, actions: tuple[str, ...], seat: int | None) -> None:
    if odd := [action for action in actions if action not in Table.ACTIONS]:
        raise InputError(f"--before takes 'in' and 'out', as in out,in, not {odd[0]!r}")
    if rules.declare == "together":
        if actions:
            raise InputError(f"in {rules.name} all declare together: leave out --before")
        return
    asked = next_to_declare(rules, [Table.ACTIONS.index(action) for action in actions])
    if asked is None and rules.second_chance:
        raise InputError("nobody is left to declare after --before: shorten it, or raise --seats")
    if asked is None:
        raise _too_many(rules, actions)
    if seat not in (None, asked):
        raise InputError(f"--before leads to seat {asked}, not {seat}: list them all, in order")


def _too_many(rules: Rules, actions: tuple[str, ...]) -> InputError:
    return InputError(
        f"--before has {len(actions)} declarations, but at most {rules.seats - 1} come before "
        f"the last of {rules.seats} seats: shorten it, or raise --seats"
    )


def find_spot(
    solution: Solution, before: tuple[str, ...], seat: int | None, situation: str | None
) -> Spot:
    """The first spot that fits, where `situation` is any part of the spot's own."""
    solution.listed_spot(before, seat)  # refuses actions that lead nowhere
    fitting = [
        spot
        for spot in solution.spots
        if spot.before == solution.listed(before) and (seat is None or spot.seat in (None, seat))
    ]
    wanted = (situation or "").strip().lower()
    if found := [spot for spot in fitting if wanted in spot.situation.lower()]:
        closest = min(found, key=lambda spot: len(spot.situation)) if wanted else found[0]
        return solution.made_sure(closest)
    known = [spot.situation for spot in fitting if spot.situation]
    cure = suggestion(wanted, known, f"try {known[0]!r}" if known else "leave out --situation")
    raise InputError(f"no spot here is {situation!r}: {cure}")
