"""`guts cache`"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from games import InputError
from solver.charts.text import table
from solver.cli.results import emit, printable
from solver.system import cache


def command(
    action: Annotated[str, Argument(metavar="[show|clear]", help="What to do.")] = "show",
    clear: Annotated[bool, Option("--clear", help="The same as 'guts cache clear'.")] = False,
) -> None:
    """See or clear the slow solves that are kept, so that none is done twice."""
    if action.lower() not in ("show", "clear"):
        raise InputError(f"the cache has no action {action!r}: choose show or clear")
    folder = printable(str(cache.folder()))
    if clear or action.lower() == "clear":
        emit(f"Removed {_amount(cache.clear())} from {folder}.")
        return
    entries, kinds = cache.entries(), defaultdict(list)
    for entry in entries:
        kinds[printable(cache.about(entry))].append(entry)
    limit = f"{cache.MAX_BYTES / 1e6:,.0f} MB"
    lines = [f"{folder} holds {_amount(entries)}. It keeps at most {limit}."]
    if entries:
        rows = [[kind, str(len(each)), _megabytes(each)] for kind, each in kinds.items()]
        lines.append(table([["latest used first", "entries", "MB"], *rows], right=(1, 2)))
        lines.append("'guts cache clear' removes them all.")
    emit("\n\n".join(lines))


def _amount(entries: Sequence[cache.CacheFile]) -> str:
    noun = "entry" if len(entries) == 1 else "entries"
    return f"{len(entries):,} {noun} ({_megabytes(entries)} MB)"


def _megabytes(entries: Sequence[cache.CacheFile]) -> str:
    return f"{sum(entry.size for entry in entries) / 1e6:,.1f}"
