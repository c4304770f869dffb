"""`guts solve`: one table at one pot, every hand."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from games import InputError
from games.drop import DropRules
from solver.algorithms.cfr import USUAL, VARIANTS, Settings
from solver.charts.convergence import CONVERGENCE_FORMATS, render_convergence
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
from solver.families import make_playbook
from solver.files import load_solution
from solver.results.solution import Solution

FORMATS = ("table", "json", "csv", "range", "html", *FIGURES)
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}; or from FILE's suffix."),
]
Variant = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"The kind of CFR: {', '.join(VARIANTS)}.")
]
Steps = Annotated[int | None, typer.Option(metavar="N", help="Take just so many steps of CFR.")]
Target = Annotated[
    float | None,
    typer.Option(metavar="SHARE", help="The exploitability to reach, such as 1e-4 of the pot."),
]
Finish = Annotated[
    bool, typer.Option(help="Make CFR's answer exact, or tidy it. Turn it off to see CFR as it is.")
]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="Start from random play, and solve every seat apart."),
]
Convergence = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Also write exploitability by step: .csv, .json, .png, .svg or .pdf."
    ),
]


def command(
    flags: RuleFlags,
    legs: Legs = None,
    lives: Lives = None,
    before: Before = None,
    seat: Seat = None,
    situation: Situation = None,
    variant: Variant = None,
    steps: Steps = None,
    target: Target = None,
    finish: Finish = True,
    seed: Seed = None,
    convergence: Convergence = None,
    asked: Format = None,
    output: Output = None,
) -> None:
    """Solve one table at one pot, and show every hand.

    GAME may also be a solution saved as FILE.json, which is drawn without solving.
    """
    form = choose_format(asked, output, FORMATS)
    plot_form = _convergence_format(convergence, output)
    how: dict[str, Any] = {
        "variant": variant,
        "steps": steps,
        "target": target,
        "finish": finish,
        "seed": seed,
    }
    saved = _saved_solution(flags, legs, lives)
    if saved and Settings(**how) != USUAL:
        raise InputError(f"{flags.game} is solved already: leave out the flags for CFR")
    rules = saved.rules if saved else flags.rules()
    actions = earlier_actions(rules, before, seat)
    if form == "range" and not isinstance(rules, DropRules):
        raise InputError(f"{rules.name} has no range text: use --format csv")
    solution = saved or solve_as_asked(rules, flags, legs, lives, trace=bool(plot_form), **how)
    chosen = (before, seat, situation) != (None, None, None)
    spot = find_spot(solution, actions, seat, situation) if chosen else None
    if form == "range" and sys.stderr.isatty():  # the text itself stays fit for pasting
        typer.echo(f"{rules_line(rules)}. {state_line(solution)}.", err=True)
    if plot_form:
        emit(render_convergence(solution, plot_form), convergence)
    emit(render_solution(solution, form, spot), output)
    require_converged(solution.accuracy)


def _convergence_format(file: Path | None, output: Path | None) -> str | None:
    if file is None:
        return None
    if file.suffix[1:].lower() not in CONVERGENCE_FORMATS:
        raise InputError(
            f"--convergence takes a file that ends in {', '.join(CONVERGENCE_FORMATS)}"
        )
    form = choose_format(None, file, CONVERGENCE_FORMATS)
    if output and file.resolve() == output.resolve():
        raise InputError("--convergence and -o name one file: give each its own")
    return form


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
