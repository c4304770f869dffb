"""A chart on faces the size of a bank card, in strips to cut out and fold."""

from collections.abc import Iterator
from math import ceil

from solver.charts.layout import Block, lay_out
from solver.charts.paper import (
    INK,
    MUTED,
    NAVY,
    PALE,
    POINT,
    WHITE,
    Paper,
    house_style,
    text_width,
    wrapped,
)
from solver.charts.words import accuracy_line, capital, chart_subject, rules_list
from solver.results.chart import Chart

FACE = (3.37, 2.125)  # inches
EDGE, NAME, RULE, PADDING, STRIP_GAP = 0.08, 0.17, 0.008, 0.05, 0.2  # inches
CHARACTERS = (90, 70, 55, 40)  # across a face: the most that print large enough
LINES, FACES_DOWN = 11, 4  # a face's lines include its tables' titles and headings
TALLEST_LINE = 0.26  # inches
SIZE, LABEL, NOTE = 10, 6.5, 7  # points, at most
SMALLEST = 7  # points, for an entry


@house_style()
def draw_wallet(chart: Chart, form: str) -> bytes:
    for characters in CHARACTERS:
        sheet = lay_out(chart, characters)
        if all(sum(_widths(block, SMALLEST)) <= FACE[0] - 2 * EDGE for block in sheet.blocks):
            break
    faces = _faces([part for block in sheet.blocks for part in _short_blocks(block)])
    strips = ceil((len(faces) + 1) / FACES_DOWN)
    paper = Paper(strips * (FACE[0] + STRIP_GAP) - STRIP_GAP)
    paper.paragraph("Print at actual size. Cut out, and fold between the faces.", NOTE)
    top = paper.y + EDGE
    for place, blocks in enumerate([*faces, []]):
        strip, down = divmod(place, FACES_DOWN)
        x, y = strip * (FACE[0] + STRIP_GAP), top + down * FACE[1]
        _draw_frame(paper, x, y, chart)
        if blocks:
            _draw_tables(paper, x + EDGE, y + EDGE + NAME, blocks)
        else:
            notes = [f"{chart_subject(chart)}.", *sheet.footnotes, *chart.notes]
            notes += [accuracy_line(chart.accuracy)] * chart.accuracy.missed
            _draw_notes(paper, x + EDGE, y + EDGE + NAME, notes)
    paper.y = top + min(len(faces) + 1, FACES_DOWN) * FACE[1]
    return paper.finish(form)


def _short_blocks(block: Block) -> Iterator[Block]:
    """A table too long for one face, in even parts."""
    heading, *rows = block.rows
    size = ceil(len(rows) / ceil(len(rows) / (LINES - 2))) if rows else 1
    for start in range(0, len(rows), size):
        yield Block(block.title, [heading, *rows[start : start + size]])


def _lines(blocks: list[Block]) -> int:
    return sum(len(block.rows) + bool(block.title) for block in blocks)


def _faces(blocks: list[Block]) -> list[list[Block]]:
    faces: list[list[Block]] = []
    for block in blocks:
        if faces and _lines([*faces[-1], block]) <= LINES:
            faces[-1].append(block)
        else:
            faces.append([block])
    return faces


def _draw_frame(paper: Paper, x: float, y: float, chart: Chart) -> None:
    paper.box(x, y, *FACE, MUTED)
    paper.box(x + RULE, y + RULE, FACE[0] - 2 * RULE, FACE[1] - 2 * RULE, WHITE)
    half, middle = FACE[0] / 2 - EDGE, y + EDGE + NAME / 3
    rules = capital(rules_list(chart.rules, chart.varies))
    paper.fitted(x + EDGE, middle, half, chart.rules.name, SIZE - 1, True, color=NAVY, ha="left")
    paper.fitted(x + FACE[0] - EDGE, middle, half, rules, LABEL, color=MUTED, ha="right")


def _draw_tables(paper: Paper, left: float, y: float, blocks: list[Block]) -> None:
    room = FACE[0] - 2 * EDGE
    line = min((FACE[1] - 2 * EDGE - NAME) / _lines(blocks), TALLEST_LINE)
    size = min(SIZE, 0.72 * line / POINT)
    for block in blocks:
        if block.title:
            paper.fitted(left, y + line / 2, room, block.title, NOTE, True, color=NAVY, ha="left")
            y += line
        widths = _widths(block, size)
        scale = room / sum(widths)
        for row, texts in enumerate(block.rows):
            x = left
            for column, text in enumerate(texts):
                width, entry = scale * widths[column], bool(row and column)
                if text:
                    paper.box(x, y, width - RULE, line - RULE, PALE if row else NAVY)
                points = min(scale, 1) * (size if entry else LABEL)
                paper.text(
                    x + width / 2, y + line / 2, text, points, entry, color=INK if row else WHITE
                )
                x += width
            y += line


def _widths(block: Block, size: float) -> list[float]:
    def width(row: int, column: int) -> float:
        entry = bool(row and column)
        return text_width(block.rows[row][column], size if entry else LABEL, entry) + PADDING

    rows, columns = range(len(block.rows)), range(len(block.rows[0]))
    return [max(width(row, column) for row in rows) for column in columns]


def _draw_notes(paper: Paper, x: float, y: float, notes: list[str]) -> None:
    size, room = float(NOTE), FACE[1] - 2 * EDGE - NAME
    while True:
        lines = [line for note in notes for line in wrapped(note, FACE[0] - 2 * EDGE, size)]
        if (height := 1.3 * size * POINT) * len(lines) <= room:
            break
        size *= 0.9
    for number, line in enumerate(lines):
        paper.text(x, y + (number + 0.5) * height, line, size, ha="left")
