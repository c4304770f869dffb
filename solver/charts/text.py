"""Results for a terminal. Lines fit 80 columns, and colour only repeats what the text says."""

import textwrap
from collections.abc import Iterable, Sequence
from math import ceil

from typer import style

from solver.charts import turns
from solver.charts.layout import GRID_COLUMNS, WIDTH, Block, Grid, Tile, lay_out
from solver.charts.spots import UNREACHED_NOTE, listing_of, play_text, spot_subject, unreached
from solver.charts.words import (
    accuracy_line,
    chart_subject,
    fairness_line,
    rules_line,
    solution_notes,
    spot_name,
)
from solver.results.breaks import BreakPoints
from solver.results.chart import Chart
from solver.results.solution import Solution, Spot

# (ink, paper) from the 256 colours: grey for out, paler to deeper blue for more often in.
_SHADES = ((250, 236), (16, 195), (16, 153), (16, 111), (231, 25))


def wrap(text: str, first: str = "", rest: str | None = None) -> str:
    """A paragraph, with `first` before its first line and `rest` before the others."""
    indent = " " * len(first) if rest is None else rest
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )


def paragraphs(texts: Iterable[str]) -> str:
    return "\n".join(map(wrap, texts))


def table(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
    """Rows in columns under a bold first row. The columns numbered in `right` align that way."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            text.rjust(width) if column in right else text.ljust(width)
            for column, (text, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
    return "\n".join([style(lines[0], bold=True), *lines[1:]])


def chart_text(chart: Chart) -> str:
    sheet = lay_out(chart, WIDTH)
    parts = [_heading(rules_line(chart.rules, chart.varies), chart_subject(chart))]
    parts += [f"{wrap(block.title)}\n{_block_text(block)}".lstrip("\n") for block in sheet.blocks]
    parts.append(paragraphs([*sheet.footnotes, *chart.notes, accuracy_line(chart.accuracy)]))
    return "\n\n".join(parts)


def _block_text(block: Block) -> str:
    if block.width <= WIDTH:
        return table(block.rows)
    # Only a lone column can be too wide, and it reads as well in sentences.
    return "\n".join(wrap(f"{row}: {text}", rest="    ") for row, text in block.rows[1:])


def solution_text(solution: Solution, spot: Spot | None = None) -> str:
    """Every hand at one spot. With no spot chosen: the first, and then a line for each spot."""
    shown = spot or solution.spots[0]
    parts = [_heading(rules_line(solution.rules), f"{spot_subject(solution, shown)}.")]
    parts[0] += f"\n{wrap(fairness_line(solution))}"
    if unreached(shown):
        parts.append(wrap(UNREACHED_NOTE))
    parts.append(_every_hand(solution, shown))
    if spot is None and len(solution.spots) > 1:
        parts.append(_spot_list(solution))
    return "\n\n".join([*parts, paragraphs(solution_notes(solution))])


def break_grid_text(breaks: BreakPoints) -> str:
    grid, tiles = turns.break_grid(breaks)
    mixes = [
        f"{tile.name} ${tile.small.removeprefix('mix ')}" for tile in tiles[::-1] if tile.small
    ]
    notes = [f"~ Mixes first, from: {', '.join(mixes)}."] * bool(mixes) + turns.grid_notes(breaks)
    marked = [tile._replace(name=tile.name + "~" * bool(tile.small)) for tile in tiles]
    heading = _heading(rules_line(breaks.rules), turns.TITLE)
    return "\n\n".join([heading, _grid(grid, marked), paragraphs(notes)])


def _heading(title: str, subtitle: str) -> str:
    return f"{style(wrap(title), bold=True)}\n{wrap(subtitle)}"


def _grid(grid: Grid, tiles: Sequence[Tile]) -> str:
    """Two lines for each row: names, and figures."""
    width = max(5, *(len(text) for tile in tiles for text in (tile.name, tile.figure)))

    def paint(hand: int | None, line: int) -> str:
        if hand is None:
            return " " * width
        name, figure, _, shade = tiles[hand]
        ink, paper = _SHADES[-1 if shade == 1 else ceil(shade * (len(_SHADES) - 2))]
        return style((name, figure)[line].rjust(width), fg=ink, bg=paper, bold=line == 0)

    across = max(1, (WIDTH + 1) // (width + 1))  # large amounts push columns into a second part
    rows = [row[at : at + across] for at in range(0, GRID_COLUMNS, across) for row in grid]
    rows = [row for row in rows if any(hand is not None for hand in row)]
    lines = (" ".join(paint(hand, line) for hand in row) for row in rows for line in (0, 1))
    return "\n".join(line.rstrip() for line in lines)


def _every_hand(solution: Solution, spot: Spot) -> str:
    listed = listing_of(solution)
    if not listed.grid:
        rows = listed.rows(solution, spot)
        return f"{table(rows, right=range(1, len(rows[0])))}\n\n{wrap(listed.rows_key)}".rstrip()
    tiles, marks = listed.tiles(solution, spot), {1.0: "[{}]", 0.0: "{} "}
    marked = [tile._replace(name=marks.get(tile.shade, "~{}~").format(tile.name)) for tile in tiles]
    key = "[AA] is in, ~AA~ mixes, the rest are out. Below: dollars gained by going in."
    return f"{_grid(listed.grid, marked)}\n\n{wrap(key.replace('AA', tiles[-1].name))}"


def _spot_list(solution: Solution) -> str:
    lines = [style("Reached  Spot and play", bold=True)]
    for spot in solution.spots:
        reach = (
            "never" if unreached(spot) else "rarely" if spot.reach < 1e-3 else f"{spot.reach:.1%}"
        )
        lines.append(wrap(f"{spot_name(spot)}: {play_text(solution, spot)}", f"{reach:>7}  "))
    if any(map(unreached, solution.spots)):
        lines.append(wrap(f'"never": {UNREACHED_NOTE}'))
    return "\n".join([*lines, "To see another spot's hands, add --before, --seat or --situation."])
