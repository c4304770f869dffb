"""`guts solve`: one table at one pot, every hand."""

import sys
from dataclasses import replace
from typing import Annotated

import typer

from games import InputError
from games.drop import DropRules
from solver.charts.render import FIGURES, render_solution
from solver.charts.words import rules_line, state_line
from solver.cli.options import Legs, Lives, Output, RuleFlags, counts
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
from solver.methods import make_playbook
from solver.solution import Solution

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
    saved = _saved_solution(flags, legs, lives)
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


def _saved_solution(flags: RuleFlags, legs: str | None, lives: str | None) -> Solution | None:
    if not (path := saved_file(replace(flags, pot=None))):
        return None
    saved = load_solution(path)
    if saved.rules.family != "rounds" or lives:  # only those are saved for every pot and score
        saved_file(flags, legs, lives)
        return saved
    score = counts(legs, "--legs") or saved.score
    if len(score) != len(saved.score):
        raise InputError(
            f"--legs does not fit {path}, which has {len(saved.score)} seats with legs"
        )
    return make_playbook(saved).at(flags.dollars() or saved.pot, score)
