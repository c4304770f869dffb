"""The grid of hands as a figure: one spot's play, or the pot from which each hand goes in."""

from collections.abc import Sequence
from typing import Any

from solver.charts import turns
from solver.charts.layout import Grid, Tile, in_rows
from solver.charts.paper import BLUES, INK, MUTED, NAVY, PALE, WHITE, Paper, house_style, text_width
from solver.charts.spots import UNREACHED_NOTE, listing_of, spot_subject, unreached
from solver.charts.words import fairness_line, rules_list, solution_notes
from solver.results.breaks import BreakPoints
from solver.results.solution import Solution, Spot

WIDTH, HEIGHT, RULE = 7.6, 0.54, 0.03  # of the grid and of a cell, in inches
LIST_COLUMNS = 3


@house_style()
def draw_play(solution: Solution, spot: Spot, form: str) -> bytes:
    listed, paper = listing_of(solution), Paper(WIDTH)
    fold, others, tiles = (
        spot.actions[0],
        " or ".join(spot.actions[1:]),
        listed.tiles(solution, spot),
    )
    paper.heading(solution.rules.name, spot_subject(solution, spot), rules_list(solution.rules))
    _draw_grid(paper, listed.grid or in_rows(range(len(tiles)), LIST_COLUMNS), tiles)
    _draw_key(paper, others, "mixes", fold)
    key = f'{listed.tiles_key}: the dollars that "{others}" gains over "{fold}".'
    notes = [key, *[UNREACHED_NOTE] * unreached(spot), fairness_line(solution)]
    paper.notes([*notes, *solution_notes(solution)])
    return paper.finish(form)


@house_style()
def draw_breaks(table: BreakPoints, form: str) -> bytes:
    paper = Paper(WIDTH)
    paper.heading(table.rules.name, turns.TITLE, rules_list(table.rules))
    _draw_grid(paper, *turns.break_grid(table))
    _draw_key(paper, "in at any pot", "in from the pot shown", "out")
    mix = 'From the pot after "mix", a hand goes in part of the time, until it is always in.'
    paper.notes([mix, *turns.grid_notes(table)])
    return paper.finish(form)


def _colour(shade: float) -> Any:
    return {0.0: PALE, 1.0: NAVY}.get(shade, BLUES(0.25 + 0.75 * shade))


def _draw_grid(paper: Paper, grid: Grid, tiles: Sequence[Tile]) -> None:
    width = paper.width / max(map(len, grid))
    for row in grid:
        for column, hand in enumerate(row):
            if hand is not None:
                _draw_tile(paper, column * width, width - RULE, tiles[hand])
        paper.y += HEIGHT


def _draw_tile(paper: Paper, x: float, width: float, tile: Tile) -> None:
    paper.box(x, paper.y, width, HEIGHT - RULE, _colour(tile.shade))
    ink = {0.0: MUTED, 1.0: WHITE}.get(tile.shade, INK)
    heights = (0.12, 0.285, 0.42) if tile.small else (0.17, 0.35, 0)
    for text, size, y in zip(tile[:3], (10.5, 9, 6.5), heights, strict=True):
        paper.text(
            x + width / 2, paper.y + y, text, size, text is tile.name, color=ink, room=0.94 * width
        )


def _draw_key(paper: Paper, *labels: str) -> None:
    """From the darkest shade to the palest."""
    x, y = 0.0, paper.y + 0.1
    for label, shade in zip(labels, (1, 0.5, 0), strict=True):
        paper.box(x, y, 0.26, 0.18, _colour(shade))
        paper.text(x + 0.33, y + 0.09, label, 9, ha="left")
        x += 0.6 + text_width(label, 9)
    paper.y = y + 0.18
