"""Results for a terminal. Lines fit 80 columns, and colour only repeats what the text says."""

import textwrap
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from typer import style

from games.drop import DropRules
from games.money import dollars
from solver.charts import turns
from solver.charts.bands import Band, bands
from solver.charts.layout import GRID_COLUMNS, Block, Grid, hand_grid, lay_out, short_name
from solver.charts.spots import UNREACHED_NOTE, play_text, span_text, unreached
from solver.charts.words import (
    accuracy_line,
    chart_subject,
    money,
    rules_line,
    seat_lines,
    signed,
    spot_name,
    state_line,
)
from solver.results.breaks import BreakPoints
from solver.results.chart import Chart
from solver.results.solution import Solution, Spot
from solver.results.threshold import percent

WIDTH = 80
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
    place = ". ".join(filter(None, (state_line(solution), spot_name(shown))))
    parts = [_heading(rules_line(solution.rules), f"{place}: {play_text(solution, shown)}.")]
    if unreached(shown):
        parts.append(wrap(UNREACHED_NOTE))
    parts.append(_every_hand(solution, shown))
    if spot is None and len(solution.spots) > 1:
        parts.append(_spot_list(solution))
    notes = [*seat_lines(solution), *solution.notes, accuracy_line(solution.accuracy)]
    return "\n\n".join([*parts, paragraphs(notes)])


def break_grid_text(breaks: BreakPoints) -> str:
    def cell(hand: int) -> tuple[str, str, float]:
        entry = turns.entry(breaks, hand)
        shade = 1.0 if entry.in_from == 1 else 0.5 if entry.in_from or entry.mixes_from else 0.0
        return breaks.hands[hand] + turns.grid_mark(entry), turns.grid_text(entry), shade

    return "\n\n".join(
        [
            _heading(rules_line(breaks.rules), turns.TITLE),
            _grid(hand_grid(breaks.rules) or [], cell),
            paragraphs([*turns.grid_notes(breaks), accuracy_line(breaks.accuracy)]),
        ]
    )


def _heading(title: str, subtitle: str) -> str:
    return f"{style(wrap(title), bold=True)}\n{wrap(subtitle)}"


def _grid(grid: Grid, cell: Callable[[int], tuple[str, str, float]]) -> str:
    """Two lines for each row. `cell` gives a hand's two texts and how often it is in."""
    cells = {hand: cell(hand) for row in grid for hand in row if hand is not None}
    width = max(5, *(len(text) for *texts, _ in cells.values() for text in texts))

    def paint(hand: int | None, line: int) -> str:
        if hand is None:
            return " " * width
        *texts, often = cells[hand]
        ink, paper = _SHADES[-1 if often == 1 else int(np.ceil(often * (len(_SHADES) - 2)))]
        return style(texts[line].rjust(width), fg=ink, bg=paper, bold=line == 0)

    across = max(1, (WIDTH + 1) // (width + 1))  # large amounts push columns into a second part
    rows = [row[at : at + across] for at in range(0, GRID_COLUMNS, across) for row in grid]
    rows = [row for row in rows if any(hand is not None for hand in row)]
    lines = (" ".join(paint(hand, line) for hand in row) for row in rows for line in (0, 1))
    return "\n".join(line.rstrip() for line in lines)


def _every_hand(solution: Solution, spot: Spot) -> str:
    if grid := hand_grid(solution.rules):
        return _play_grid(solution, spot, grid)
    if isinstance(solution.rules, DropRules):
        return _band_list(bands(solution.rules, spot))
    return _play_list(solution, spot)


def _band_list(listed: list[Band]) -> str:
    rows = [["Hands down to", "Top", "In", "In gains"]]
    rows += [
        [band.weakest, f"{band.dealt:.1%}", _often(band.go_in), money(band.gain)] for band in listed
    ]
    key = (
        "A row holds the hands below the row above, and gives their average. Top is the share of "
        "all hands that are that good. --format csv lists every hand."
    )
    return f"{table(rows, right=(1, 2, 3))}\n\n{wrap(key)}"


def _often(frequency: float) -> str:
    return {0.0: "-", 1.0: "100%"}.get(frequency) or percent(frequency)


def _play_grid(solution: Solution, spot: Spot, grid: Grid) -> str:
    go_in, gain = spot.frequency[1], spot.gain

    def cell(hand: int) -> tuple[str, str, float]:
        marks = {1.0: "[{}]", 0.0: "{} "}.get(go_in[hand], "~{}~")
        return marks.format(short_name(solution.hands[hand])), signed(gain[hand]), go_in[hand]

    key = "[AA] is in, ~AA~ mixes, the rest are out. Below: dollars gained by going in."
    return f"{_grid(grid, cell)}\n\n{wrap(key.replace('AA', short_name(solution.hands[-1])))}"


def _play_list(solution: Solution, spot: Spot) -> str:
    """Each action's value and frequency, for each run of hands that play alike."""
    rows = [["Hand", *(text for name in spot.actions for text in (name.capitalize(), "worth"))]]
    for run in spot.alike():
        first, *rest = textwrap.wrap(span_text(solution.hands, run), WIDTH - 16 * len(spot.actions))
        figures = zip(spot.frequency[:, run[0]], spot.values[:, run[0]], strict=True)
        rows.append([first, *(text for pair in figures for text in _action_texts(*pair))])
        rows += [[f" {line}", *[""] * 2 * len(spot.actions)] for line in rest]
    return table(rows, right=range(1, len(rows[0])))


def _action_texts(often: float, value: float) -> tuple[str, str]:
    if np.isnan(value):
        return "", ""
    return _often(often), dollars(value)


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
