"""Any chart as a one-page card, and several as a booklet."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from solver.charts.layout import Block, lay_out, packed
from solver.charts.paper import (
    BLUES,
    INK,
    NAVY,
    PALE,
    WHITE,
    Paper,
    booklet_bytes,
    house_style,
    text_width,
)
from solver.charts.spots import listing
from solver.charts.words import accuracy_line, chart_subject, rules_list
from solver.results.chart import Chart

BLOCK_CHARACTERS, MAX_ACROSS, MAX_STRETCH = 130, 6, 2.0
MIN_WIDTH, HEADING, GAP, PAGE = 6.0, 1.8, 0.2, (7.6, 10.1)  # inches; a page less its margins
SMALL = 0.7  # of an entry's size, for what follows it


class Style(NamedTuple):
    """How a table is set."""

    row: float = 0.28  # inches, as is the padding
    padding: float = 0.15
    entry: float = 10  # points, as are the labels
    label: float = 9
    even: bool = True  # whether columns of a like width are made equal

    def height(self, block: Block) -> float:
        return self.row * (len(block.rows) + bool(block.title))

    def widths(self, block: Block) -> list[float]:
        heading, *rows = block.rows
        first = max(text_width(row[0], self.label) for row in block.rows)
        rest = [
            max(text_width(label, self.label), *(sum(self._parts(row[at])) for row in rows))
            for at, label in enumerate(heading[1:], 1)
        ]
        even = self.even and max(rest) < 2.5 * min(rest)
        return [
            width + self.padding for width in (first, *([max(rest)] * len(rest) if even else rest))
        ]

    def draw(
        self,
        paper: Paper,
        left: float,
        top: float,
        room: float,
        block: Block,
        tints: Mapping[str, float],
    ) -> None:
        """Stretched to `room`. `tints` says how dark to shade each entry."""
        widths, rule, half = self.widths(block), self.row / 20, self.row / 2
        paper.text(
            left, top + half, block.title, 1.15 * self.label, True, color=NAVY, ha="left", room=room
        )
        for row, texts in enumerate(block.rows):
            x, y = left, top + (row + bool(block.title)) * self.row
            for column, text in enumerate(texts):
                width, (head, tail) = widths[column] * room / sum(widths), _split(text)
                if text or not row:
                    shade = BLUES(tints[head]) if column and head in tints else PALE
                    paper.box(x, y, width - rule, self.row - rule, shade if row else NAVY)
                if row and column and tail:
                    joint = x + (width + self._parts(text)[0] - self._parts(text)[1]) / 2
                    paper.text(joint, y + half, head, self.entry, True, ha="right")
                    paper.text(joint, y + half, tail, SMALL * self.entry, ha="left")
                else:
                    size, ink = self.entry if row and column else self.label, INK if row else WHITE
                    paper.text(
                        x + width / 2,
                        y + half,
                        text,
                        size,
                        bool(row and column),
                        color=ink,
                        room=width,
                    )
                x += width

    def _parts(self, text: str) -> tuple[float, float]:
        head, tail = _split(text)
        return text_width(head, self.entry, True), text_width(tail, SMALL * self.entry)


def _split(text: str) -> tuple[str, str]:
    """A cell's main text, and the frequency or footnote after it, which is set smaller."""
    tail = re.search(r" (\(|\[|but ).*", text)
    return (text[: tail.start()], tail[0]) if tail else (text, "")


@house_style()
def draw_card(chart: Chart, form: str) -> bytes:
    return _card(chart).finish(form)


@house_style()
def draw_booklet(charts: Sequence[Chart]) -> bytes:
    """A PDF with a page for each chart."""
    return booklet_bytes(_card(chart, fills_page=True) for chart in charts)


def _card(chart: Chart, fills_page: bool = False) -> Paper:
    sheet, style, tints = lay_out(chart, BLOCK_CHARACTERS), Style(), _tints(chart)
    notes = [*sheet.footnotes, *chart.notes, accuracy_line(chart.accuracy)]
    shelves = _best_shelves(sheet.blocks, upright=fills_page)
    page_width = _height(shelves) * PAGE[0] / PAGE[1]
    paper = Paper(max(MIN_WIDTH, page_width * fills_page, *map(_width, shelves)))
    if fills_page:
        spare = (paper.width - page_width) * PAGE[1] / PAGE[0]
        style = Style(row=style.row * min(1 + spare / (_height(shelves) - HEADING), MAX_STRETCH))
    paper.heading(chart.rules.name, chart_subject(chart), rules_list(chart.rules, chart.varies))
    for shelf in shelves:
        gaps, x = GAP * (len(shelf) - 1), 0.0
        stretch = (paper.width - gaps) / (_width(shelf) - gaps)
        for block in shelf:
            room = _width([block]) * (stretch if fills_page else min(stretch, MAX_STRETCH))
            style.draw(paper, x, paper.y, room, block, tints)
            x += room + GAP
        paper.y += max(map(style.height, shelf)) + GAP
    paper.y -= GAP
    paper.notes(notes)
    return paper


def _best_shelves(blocks: list[Block], upright: bool) -> list[list[Block]]:
    """Blocks go side by side if the card then prints larger, on a page turned either way."""

    def shrinkage(shelves: list[list[Block]]) -> float:
        sides = max(map(_width, shelves)), _height(shelves)
        across, down = sides if upright else sorted(sides)
        return max(1, across / PAGE[0], down / PAGE[1])

    def shelved(room: float) -> list[list[Block]]:
        return packed(blocks, lambda shelf: _width(shelf) <= max(room, MIN_WIDTH))

    widest = max(_width([block]) for block in blocks) + GAP
    return min((shelved(across * widest) for across in range(1, MAX_ACROSS + 1)), key=shrinkage)


def _width(shelf: list[Block]) -> float:
    """A block is no narrower than its title."""
    titles = (text_width(block.title, Style().entry, True) for block in shelf)
    return sum(map(max, titles, (sum(Style().widths(block)) for block in shelf))) + GAP * len(
        shelf[1:]
    )


def _height(shelves: list[list[Block]]) -> float:
    return HEADING + sum(max(map(Style().height, shelf)) + GAP for shelf in shelves)


def _tints(chart: Chart) -> dict[str, float]:
    """How dark to shade each hand that heads a cell: the tighter the play, the darker."""
    heads = {_split(cell.text)[0] for cell in chart.cells}
    used = [name for name in listing(chart.rules).thresholds if name in heads]
    return {name: place / len(used) for place, name in enumerate(used)}
