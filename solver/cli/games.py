"""`guts games`: the catalogue."""

from typing import Annotated, Any

import typer

from games import catalogue, load_rules
from games.loading import GROUPS
from solver.charts.sheets import csv_text
from solver.charts.text import table, wrap
from solver.cli.options import Output, format_option
from solver.cli.results import choose_format, emit
from solver.files import json_text

FORMATS = ("table", "csv", "json")


def command(
    asked: Annotated[str | None, format_option(FORMATS)] = None, output: Output = None
) -> None:
    """List the games, their seats, and what each one is."""
    form = choose_format(asked, output, FORMATS)
    games = [_facts(game) for game in catalogue()]
    emit({"table": _games_text, "csv": csv_text, "json": json_text}[form](games), output)


def _facts(game: str) -> dict[str, Any]:
    rules, entry = load_rules(game), catalogue()[game]
    return {
        "game": game,
        "name": rules.name,
        "group": entry.group,
        "aliases": ", ".join(entry.aliases),
        "min_seats": 2,
        "max_seats": rules.max_seats,
        "about": entry.about,
        "solved": entry.solved,
    }


def _games_text(games: list[dict[str, Any]]) -> str:
    rows = [[game["game"], f"2-{game['max_seats']}", ""] for game in games]
    heading, *starts = table([["Game", "Seats", "What it is"], *rows]).splitlines()
    indent = max(len(game["game"]) for game in games) + len("  Seats  ")
    groups: dict[str, list[str]] = {}
    for game, start in zip(games, starts, strict=True):
        groups.setdefault(game["group"], []).append(wrap(game["about"], start.ljust(indent)))
    order = sorted(groups, key=GROUPS.index)
    lines = [line for g in order for line in ("", typer.style(g, bold=True), *groups[g])]
    hint = "Names and aliases work too, in any case. 'guts rules GAME' gives a game's rules."
    return "\n".join([heading, *lines, "", hint])
