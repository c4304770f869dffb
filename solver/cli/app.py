"""The list of commands, and how a failure becomes one line and an exit status."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import wraps
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

import typer

from games.errors import InputError, suggestion
from games.loading import catalogue
from solver.cli.options import spread_flags
from solver.cli.results import complain, protect_inputs
from solver.system import progress

COMMANDS = (
    *("chart", "solve", "advise", "games", "rules"),
    *("exploit", "match", "simulate", "play", "drill", "read", "collude", "cache"),
)
TALKATIVE = (".play", ".drill")  # these wait for the user, who needs no progress bar then
OUTPUTS = ("output", "convergence")  # the parameters that name a file to write
BAD_INPUT = 2


def run(args: Sequence[str]) -> int:
    named = args[0] if args and not args[0].startswith("-") else None
    try:
        if named is not None and named not in COMMANDS:
            cure = suggestion(named, COMMANDS, "'guts --help' lists them")
            raise InputError(f"there is no command {named!r}: {cure}")
        app = _app([named] if named else COMMANDS)
        return int(app(list(args) or ["--help"], prog_name="guts", standalone_mode=False) or 0)
    except InputError as error:
        complain(str(error))
    except typer.Abort:  # the input ended at a prompt
        return 1
    except typer.TyperException as error:
        cause = " ".join(error.format_message().split()).removesuffix(".")
        complain(f"{cause}; see 'guts {named + ' ' if named else ''}--help'")
    return BAD_INPUT


def _app(names: Sequence[str]) -> typer.Typer:
    """Only the commands asked for are loaded, so that each starts fast."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_guts)
    for name in names:
        command = import_module(f"solver.cli.{name}").command
        app.command(name)(_sparing_inputs(spread_flags(command)))
    return app


def _sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Any argument but an output may name a file to read, so no command has to list its own."""

    @wraps(command)
    def checked(**given: Any) -> None:
        others = (value for name, value in given.items() if name not in OUTPUTS)
        typed = chain.from_iterable(v if isinstance(v, list | tuple) else [v] for v in others)
        inputs = [
            word for word in typed if isinstance(word, str | Path) and word not in catalogue()
        ]
        protect_inputs([given[name] for name in OUTPUTS if name in given], inputs)
        with (
            nullcontext() if command.__module__.endswith(TALKATIVE) else progress.working("Working")
        ):
            command(**given)

    return checked


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"guts-solver {version('guts-solver')}")
        raise typer.Exit


def _guts(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the release."
    ),
) -> None:
    """Equilibrium strategy for guts poker and its variants. Start with 'guts chart'."""
