"""The grid of hands as a figure: one spot's play, or the pot from which each hand goes in."""

from collections.abc import Callable
from math import log
from typing import Any, NamedTuple

import numpy as np

from games.drop import DropRules
from games.money import dollars
from solver.charts import turns
from solver.charts.bands import Band, bands
from solver.charts.layout import Grid, hand_grid, short_name
from solver.charts.paper import (
    BLUES,
    INK,
    MUTED,
    NAVY,
    PALE,
    WHITE,
    Paper,
    house_style,
    text_width,
)
from solver.charts.spots import UNREACHED_NOTE, play_text, span_text, unreached
from solver.charts.words import accuracy_line, rules_list, seat_lines, signed, spot_name, state_line
from solver.results.breaks import BreakPoints
from solver.results.solution import Solution, Spot
from solver.results.threshold import percent

WIDTH, HEIGHT, RULE = 7.6, 0.54, 0.03  # of the grid and of a cell, in inches
LIST_COLUMNS = 3


class Tile(NamedTuple):
    name: str
    figure: str
    small: str
    colour: Any


@house_style()
def draw_play(solution: Solution, spot: Spot, form: str) -> bytes:
    grid = hand_grid(solution.rules)
    fold, *others = spot.actions
    runs = {run[0]: run for run in spot.alike()}
    rules, key = solution.rules, f'the dollars that "{" or ".join(others)}" gains over "{fold}".'

    def tile(hand: int) -> Tile:
        often, gain = 1 - spot.frequency[0, hand], spot.gain[hand]
        play = spot.play(hand)
        small = play if not grid else "" if often in (0, 1) else play.partition(",")[0]
        figure = "" if np.isnan(gain) else signed(gain)
        name = short_name(solution.hands[hand]) if grid else span_text(solution.hands, runs[hand])
        return Tile(name, figure, small, _colour(often))

    paper = Paper(WIDTH)
    place = ". ".join(filter(None, (state_line(solution), spot_name(spot))))
    subject = f"{place}: {play_text(solution, spot)}"
    paper.heading(solution.rules.name, subject, rules_list(solution.rules))
    if isinstance(rules, DropRules) and rules.cards > 2:
        tiles = [_band_tile(band) for band in bands(rules, spot)]
        _draw_grid(paper, _listed(list(range(len(tiles)))), tiles.__getitem__)
        key = f"Each box runs from the hand named up to the box before. Under it, on average: {key}"
    else:
        _draw_grid(paper, grid or _listed(list(runs)), tile)
        key = f"Under each hand: {key}"
    _draw_key(paper, {" or ".join(others): NAVY, "mixes": BLUES(0.65), fold: PALE})
    rare = [UNREACHED_NOTE] if unreached(spot) else []
    paper.notes(
        [key, *rare, *seat_lines(solution), *solution.notes, accuracy_line(solution.accuracy)]
    )
    return paper.finish(form)


@house_style()
def draw_breaks(table: BreakPoints, form: str) -> bytes:
    entries = [turns.entry(table, hand) for hand in range(len(table.hands))]
    first = table.stretches[0].last_cents

    def tile(hand: int) -> Tile:
        entry = entries[hand]
        start = entry.in_from or entry.mixes_from
        if start is None or entry.in_from == 1:
            colour: Any = PALE if start is None else NAVY
        else:
            colour = BLUES(1 - 0.8 * log(start / first) / log((table.last_cents + 1) / first))
        small = "" if entry.mixes_from is None else f"mix {entry.mixes_from / 100:.2f}"
        return Tile(
            table.hands[hand] + "!" * bool(entry.later), turns.grid_text(entry), small, colour
        )

    paper, top = Paper(WIDTH), dollars(table.last_cents / 100, short=True)
    paper.heading(table.rules.name, f"{turns.TITLE}, in dollars", rules_list(table.rules))
    _draw_grid(paper, hand_grid(table.rules) or [], tile)
    key = {"in at any pot": NAVY, "in from the pot shown": BLUES(0.65), f"out up to {top}": PALE}
    _draw_key(paper, key)
    mix = 'From the pot after "mix", a hand goes in part of the time, until it is always in.'
    paper.notes([mix, *turns.later_notes(table), accuracy_line(table.accuracy)])
    return paper.finish(form)


def _colour(often: float) -> Any:
    return {0.0: PALE, 1.0: NAVY}.get(often, BLUES(0.3 + 0.7 * often))


def _band_tile(band: Band) -> Tile:
    small = f"in {percent(band.go_in)}" if 0 < band.go_in < 1 else ""
    return Tile(band.weakest, signed(band.gain), small, _colour(band.go_in))


def _listed(hands: list[int | None]) -> Grid:
    return [hands[at : at + LIST_COLUMNS] for at in range(0, len(hands), LIST_COLUMNS)]


def _draw_grid(paper: Paper, grid: Grid, tile: Callable[[int], Tile]) -> None:
    width = paper.width / max(map(len, grid))
    for row in grid:
        for column, hand in enumerate(row):
            if hand is not None:
                _draw_tile(paper, column * width, width - RULE, tile(hand))
        paper.y += HEIGHT


def _draw_tile(paper: Paper, x: float, width: float, tile: Tile) -> None:
    paper.box(x, paper.y, width, HEIGHT - RULE, tile.colour)
    ink = WHITE if tile.colour == NAVY else MUTED if tile.colour == PALE else INK
    heights = (0.12, 0.285, 0.42) if tile.small else (0.17, 0.35, 0)
    for text, size, y in zip(tile[:3], (10.5, 9, 6.5), heights, strict=True):
        if text:
            middle, bold = x + width / 2, text is tile.name
            paper.fitted(middle, paper.y + y, 0.94 * width, text, size, bold, color=ink)


def _draw_key(paper: Paper, colours: dict[str, Any]) -> None:
    x, y = 0.0, paper.y + 0.1
    for label, colour in colours.items():
        paper.box(x, y, 0.26, 0.18, colour)
        paper.text(x + 0.33, y + 0.09, label, 9, ha="left")
        x += 0.6 + text_width(label, 9)
    paper.y = y + 0.18
