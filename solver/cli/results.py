"""Where a command's results and complaints go."""

import os
import re
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from games.errors import InputError
from solver.charts.words import share_text
from solver.results.solution import Accuracy
from solver.system import progress
from solver.system.output import check_writable, write_whole

UNCONVERGED = 3
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SUFFIXES = {"txt": "table", "htm": "html"}
_BINARY = ("pdf", "png")


def choose_format(asked: str | None, output: Path | None, formats: Sequence[str]) -> str:
    """The format that was asked for, else the one that the file's suffix names, else the first.

    Call it before the work starts: it also refuses a file that has no folder to go in.
    """
    if output:
        check_writable(output)
    suffix = output.suffix[1:].lower() if output else ""
    suffix = _SUFFIXES.get(suffix, suffix)
    chosen = (suffix or formats[0]) if asked is None else asked.strip().lower()
    if chosen not in formats:
        raise InputError(
            f"this command has no format {chosen!r}: give --format one of {', '.join(formats)}"
        )
    if chosen in _BINARY and output is None and os.isatty(1):
        raise InputError(f"a terminal cannot show {chosen}: add -o guts.{chosen}")
    return chosen


def emit(content: str | bytes, output: Path | None = None) -> None:
    """Write a result. Colours from `typer.style` reach only a terminal that wants them."""
    progress.clear()
    if isinstance(content, str):
        plain = output or os.environ.get("NO_COLOR") or not os.isatty(1)
        text = _COLOUR.sub("", content) if plain else content
        content = (text.removesuffix("\n") + "\n").encode()
    if output:
        write_whole(output, content)
        return
    try:
        typer.echo(content, nl=False)
    except BrokenPipeError:
        raise  # typer ends quietly
    except OSError as error:
        raise InputError(f"cannot write the result: {error.strerror}; try -o FILE") from None


def complain(message: str) -> None:
    """One line on standard error, whatever the user's text in it holds."""
    progress.clear()
    typer.echo(f"guts: {printable(message)}", err=True)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[str | Path]) -> None:
    """Refuse to write onto a file that the command reads, by whatever path or link.

    An output of None is standard output, which the shell may have pointed at a file.
    """
    read = {_file_identity(name): name for name in inputs}
    for output in outputs:
        if (written := _file_identity(output or 1)) and written in read:
            raise InputError(
                f"the result would overwrite {read[written]}, which this command reads: "
                "write to another file"
            )


def _file_identity(file: str | Path | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def require_converged(accuracy: Accuracy) -> None:
    """After the result is out, fail if the solve missed its target."""
    if accuracy.missed:
        found = f"{share_text(accuracy.exploitability)} of the pot"
        if accuracy.interval:
            found += f", and may be {share_text(accuracy.interval[1])}"
        fail_unconverged(f"exploitability is {found}; the target is {share_text(accuracy.target)}")


def fail_unconverged(how: str) -> NoReturn:
    complain(f"the solve did not converge: {how}")
    raise typer.Exit(UNCONVERGED)
