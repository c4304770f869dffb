"""The list of commands, and how a failure becomes one line and an exit status."""

from collections.abc import Sequence
from importlib import import_module

import typer

from games.errors import InputError, suggestion
from solver.cli.options import spread_rule_flags
from solver.cli.results import complain

COMMANDS = (
    *("chart", "solve", "advise", "games", "rules"),
    *("exploit", "match", "simulate", "play", "drill"),
)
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
        app.command(name)(spread_rule_flags(import_module(f"solver.cli.{name}").command))
    return app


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
