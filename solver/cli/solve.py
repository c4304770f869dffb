"""`guts solve`: one table at one pot, every hand."""

import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Option, echo

from games import InputError
from solver.algorithms.cfr import VARIANTS
from solver.charts.convergence import CONVERGENCE_FORMATS, render_convergence
from solver.charts.render import FIGURES, render_solution
from solver.charts.spots import listing
from solver.charts.turned import beside
from solver.charts.words import rules_line, state_line
from solver.cli.advice.exchange import KEEP_FORMATS, exchange_turn, render_keeps
from solver.cli.options import Output, RuleFlags, flag, format_option, option
from solver.cli.results import choose_format, emit, require_converged
from solver.cli.spots import Question, SpotFlags
from solver.system import progress

FORMATS = ("table", "json", "csv", "range", "html", *FIGURES)


@dataclass(frozen=True)
class CfrFlags:
    variant: str | None = option("NAME", f"The kind of CFR: {', '.join(VARIANTS)}.")
    steps: int | None = option("N", "Take just so many steps of CFR.")
    target: float | None = option("SHARE", "The exploitability to reach, such as 1e-4.")
    finish: bool = flag(Option(help="Make CFR's answer exact, or tidy it."), True)
    seed: int | None = option("N", "Start from random play, and solve every seat apart.")


def command(
    flags: RuleFlags,
    place: SpotFlags,
    cfr: CfrFlags,
    convergence: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write exploitability by step, as data or a figure."),
    ] = None,
    form: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
) -> None:
    """Solve one table at one pot, and show every hand.

    GAME may also be a solution saved as FILE.json, which is drawn without solving.
    """
    form, asked = choose_format(form, output, FORMATS), Question(flags, place)
    plot_form = _convergence_format(convergence, output) if convergence else None
    asked.check()
    if asked.saved and cfr != CfrFlags():
        raise InputError(f"{flags.game} is solved already: leave out the flags for CFR")
    if form == "range":
        listing(asked.rules).ranges([])  # refuses a game that has none, before the solve
    exchanges = "took" in asked.adviser.own_flags(asked.rules)
    turn = exchange_turn(cast(Any, asked.rules), place) if exchanges else None
    if turn and form not in KEEP_FORMATS:
        raise InputError(f"keeps have no format {form!r}: give one of {', '.join(KEEP_FORMATS)}")
    every_spot = form in ("json", "html") or (form == "csv" and not place.chosen)  # has its values
    solution = asked.solution(trace=bool(plot_form), every_spot=every_spot, **asdict(cfr))
    spot = place.find(solution) if place.chosen and not turn else None
    if spot is None:
        first, *rest = solution.spots
        solution = replace(solution, spots=(solution.made_sure(first), *rest))
    if place.turned and form != "html":
        solution, first = beside(solution, spot or solution.spots[0], place.turned)
        spot = spot and first
    if form == "range" and sys.stderr.isatty():  # the text itself stays fit for pasting
        progress.clear()
        echo(f"{rules_line(asked.rules)}. {state_line(solution)}.", err=True)
    if plot_form:
        emit(render_convergence(solution, plot_form), convergence)
    shown = render_keeps(solution, turn, form) if turn else render_solution(solution, form, spot)
    emit(shown, output)
    require_converged(solution.accuracy)


def _convergence_format(file: Path, output: Path | None) -> str:
    if file.suffix[1:].lower() not in CONVERGENCE_FORMATS:
        raise InputError(f"--convergence takes a file ending in {', '.join(CONVERGENCE_FORMATS)}")
    if output and file.resolve() == output.resolve():
        raise InputError("--convergence and -o name one file: give each its own")
    return choose_format(None, file, CONVERGENCE_FORMATS)
