"""`guts solve`: one table at one pot, every hand."""

import sys
from typing import Annotated

import typer

from games import InputError
from games.drop import DropRules
from solver.charts.render import FIGURES, render_solution
from solver.charts.words import rules_line, state_line
from solver.cli.options import Legs, Lives, Output, RuleFlags
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import (
    Before,
    Seat,
    Situation,
    earlier_actions,
    find_spot,
    saved_file,
    solve_as_asked,
)
from solver.files import load_solution

FORMATS = ("table", "json", "csv", "range", "html", *FIGURES)
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}; or from FILE's suffix."),
]


def command(
    flags: RuleFlags,
    legs: Legs = None,
    lives: Lives = None,
    before: Before = None,
    seat: Seat = None,
    situation: Situation = None,
    asked: Format = None,
    output: Output = None,
) -> None:
    """Solve one table at one pot, and show every hand.

    GAME may also be a solution saved as FILE.json, which is drawn without solving.
    """
    form = choose_format(asked, output, FORMATS)
    path = saved_file(flags, legs, lives)
    saved = load_solution(path) if path else None
    rules = saved.rules if saved else flags.rules()
    actions = earlier_actions(rules, before, seat)
    if form == "range" and not isinstance(rules, DropRules):
        raise InputError(f"{rules.name} has no range text: use --format csv")
    solution = saved or solve_as_asked(rules, flags, legs, lives)
    chosen = (before, seat, situation) != (None, None, None)
    spot = find_spot(solution, actions, seat, situation) if chosen else None
    if form == "range" and sys.stderr.isatty():  # the text itself stays fit for pasting
        typer.echo(f"{rules_line(rules)}. {state_line(solution)}.", err=True)
    emit(render_solution(solution, form, spot), output)
    require_converged(solution.accuracy)
