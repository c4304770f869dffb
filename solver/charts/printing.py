"""Any chart as a one-page card, and several as a booklet."""

import io
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from matplotlib.backends.backend_pdf import PdfPages

from solver.charts.layout import Block, Sheet, lay_out, packed
from solver.charts.paper import BLUES, INK, NAVY, PALE, WHITE, Paper, house_style, text_width
from solver.charts.spots import listing
from solver.charts.words import accuracy_line, chart_subject, rules_list
from solver.results.chart import Chart

BLOCK_CHARACTERS, MAX_ACROSS, MAX_STRETCH, MAX_SHRINKAGE = 130, 6, 3.0, 1.6
MIN_WIDTH, WORDS, GAP = 5.0, 2.0, 0.2  # inches; the heading and notes take about WORDS
LETTER, PAGE = (8.5, 11.0), (7.6, 10.1)  # inches; with its margins and without

Shelves = list[list[Block]]  # rows of tables


class Style(NamedTuple):
    """How a table is set."""

    row: float = 0.28  # inches, as is the padding
    padding: float = 0.15
    entry: float = 10  # points, as are the labels
    label: float = 9
    tints: Sequence[str] = ()  # the entries to shade, from the palest

    def height(self, block: Block) -> float:
        return self.row * (len(block.rows) + bool(block.title))

    def widths(self, block: Block) -> list[float]:
        rows = [
            [text_width(text, *self._font(row, column)) for column, text in enumerate(texts)]
            for row, texts in enumerate(block.rows)
        ]
        return [max(column) + self.padding for column in zip(*rows, strict=True)]

    def draw(self, paper: Paper, left: float, top: float, room: float, block: Block) -> None:
        """Stretched across `room`, with its entries in even columns if they fit."""
        widths, rule, half = self.widths(block), self.row / 20, self.row / 2
        even = [widths[0], *[max(widths[1:])] * len(widths[1:])]
        widths = even if sum(even) <= room else widths
        size = 1.15 * self.label
        paper.text(left, top + half, block.title, size, True, color=NAVY, ha="left", room=room)
        for row, texts in enumerate(block.rows):
            x, y = left, top + (row + bool(block.title)) * self.row
            for column, text in enumerate(texts):
                width, head = widths[column] * room / sum(widths), text.partition(" (")[0]
                colour, ink = (PALE, INK) if row else (NAVY, WHITE)
                if row and column and head in self.tints:
                    colour = BLUES(self.tints.index(head) / len(self.tints))
                if text or not row:
                    paper.box(x, y, width - rule, self.row - rule, colour)
                font = self._font(row, column)
                paper.text(x + width / 2, y + half, text, *font, color=ink, room=width)
                x += width

    def _font(self, row: int, column: int) -> tuple[float, bool]:
        return (self.entry, True) if row and column else (self.label, False)


@house_style()
def draw_card(chart: Chart, form: str) -> bytes:
    return _card(chart, lay_out(chart, BLOCK_CHARACTERS), fills_page=False).finish(form)


@house_style()
def draw_booklet(charts: Sequence[Chart]) -> bytes:
    """A PDF with a page for each chart, or more where one would be too small to read."""
    file = io.BytesIO()
    with PdfPages(file, metadata={"CreationDate": None}) as pages:
        for chart in charts:
            sheet = lay_out(chart, BLOCK_CHARACTERS)
            panels = packed(sheet.blocks, lambda parts: parts[-1].title.endswith("continued"))
            for some in packed(panels, lambda some: _legible([*chain(*some)])):
                part = sheet._replace(blocks=[*chain(*some)])
                pages.savefig(_card(chart, part, fills_page=True).page(LETTER))
    return file.getvalue()


def _legible(blocks: list[Block]) -> bool:
    return _shrinkage(_best_shelves(blocks, upright=True), upright=True) <= MAX_SHRINKAGE


def _card(chart: Chart, sheet: Sheet, fills_page: bool) -> Paper:
    """The tighter the play, the darker its cell."""
    shown = {cell.text.partition(" (")[0] for cell in chart.cells}
    style = Style(tints=[name for name in listing(chart.rules).thresholds if name in shown])
    shelves = _best_shelves(sheet.blocks, upright=fills_page)
    width, height = _size(shelves)
    if fills_page:  # grow whichever way falls short of the page's shape
        width = max(width, height * PAGE[0] / PAGE[1])
        taller = (width * PAGE[1] / PAGE[0] - WORDS) / (height - WORDS)
        style = style._replace(row=style.row * min(taller, MAX_STRETCH))
    paper = Paper(width)
    paper.heading(chart.rules.name, chart_subject(chart), rules_list(chart.rules, chart.varies))
    for shelf in shelves:
        stretch, x = min((width + GAP) / _width(shelf), MAX_STRETCH), 0.0
        for block in shelf:
            style.draw(paper, x, paper.y, stretch * _width([block]) - GAP, block)
            x += stretch * _width([block])
        paper.y += max(map(style.height, shelf)) + GAP
    paper.y -= GAP
    paper.notes([*sheet.footnotes, *chart.notes, accuracy_line(chart.accuracy)])
    return paper


def _best_shelves(blocks: list[Block], upright: bool) -> Shelves:
    """Blocks go side by side if the card then prints larger, on a page that may be turned."""

    def shelved(room: float) -> Shelves:
        return packed(blocks, lambda shelf: _width(shelf) <= max(room, MIN_WIDTH))

    widest = max(_width([block]) for block in blocks)
    tried = (shelved(across * widest) for across in range(1, MAX_ACROSS + 1))
    return min(tried, key=lambda shelves: _shrinkage(shelves, upright))


def _shrinkage(shelves: Shelves, upright: bool) -> float:
    across, down = _size(shelves) if upright else sorted(_size(shelves))
    return max(1, across / PAGE[0], down / PAGE[1])


def _width(shelf: list[Block]) -> float:
    """With a gap after each block."""
    return sum(sum(Style().widths(block)) + GAP for block in shelf)


def _size(shelves: Shelves) -> tuple[float, float]:
    height = WORDS + sum(max(map(Style().height, shelf)) + GAP for shelf in shelves)
    return max(MIN_WIDTH, max(map(_width, shelves)) - GAP), height
