"""A chart on faces the size of a bank card, in strips to cut out and fold."""

from math import ceil

from solver.charts.layout import Block, in_rows, lay_out, packed
from solver.charts.paper import MUTED, NAVY, POINT, WHITE, Paper, house_style, wrapped
from solver.charts.printing import Style
from solver.charts.words import accuracy_line, capital, chart_subject, rules_list
from solver.results.chart import Chart

FACE = (3.37, 2.125)  # inches
EDGE, NAME, RULE, STRIP_GAP = 0.08, 0.17, 0.008, 0.2  # inches
ROOM = FACE[0] - 2 * EDGE, FACE[1] - 2 * EDGE - NAME
CHARACTERS = (90, 70, 55, 40)  # across a face: the most that print large enough
LINES, FACES_DOWN = 11, 4  # a face's lines include its tables' titles and headings
LARGEST = Style(row=0.26, padding=0.05, entry=10, label=6.5)
SMALLEST, NOTE = LARGEST._replace(entry=7), 7


@house_style()
def draw_wallet(chart: Chart, form: str) -> bytes:
    for characters in CHARACTERS:
        sheet = lay_out(chart, characters)
        if all(sum(SMALLEST.widths(block)) <= ROOM[0] for block in sheet.blocks):
            break
    parts = (part for block in sheet.blocks for part in _short_blocks(block))
    faces = packed(parts, lambda face: _lines(face) <= LINES)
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


def _short_blocks(block: Block) -> list[Block]:
    """A table too long for one face, in even parts."""
    heading, *rows = block.rows
    size = ceil(len(rows) / max(ceil(len(rows) / (LINES - 2)), 1))
    return [Block(block.title, [heading, *part]) for part in in_rows(rows, size)]


def _lines(blocks: list[Block]) -> int:
    return sum(len(block.rows) + bool(block.title) for block in blocks)


def _draw_frame(paper: Paper, x: float, y: float, chart: Chart) -> None:
    paper.box(x, y, *FACE, MUTED)
    paper.box(x + RULE, y + RULE, FACE[0] - 2 * RULE, FACE[1] - 2 * RULE, WHITE)
    half, middle = ROOM[0] / 2, y + EDGE + NAME / 3
    rules = capital(rules_list(chart.rules, chart.varies))
    paper.text(x + EDGE, middle, chart.rules.name, 9, True, color=NAVY, ha="left", room=half)
    paper.text(x + FACE[0] - EDGE, middle, rules, LARGEST.label, color=MUTED, ha="right", room=half)


def _draw_tables(paper: Paper, x: float, y: float, blocks: list[Block]) -> None:
    row = min(ROOM[1] / _lines(blocks), LARGEST.row)
    for block in blocks:
        shrink = min(1, ROOM[0] / sum(LARGEST.widths(block)))
        entry = max(min(shrink * LARGEST.entry, 0.72 * row / POINT), SMALLEST.entry)
        style = LARGEST._replace(row=row, entry=entry)
        style.draw(paper, x, y, ROOM[0], block)
        y += style.height(block)


def _draw_notes(paper: Paper, x: float, y: float, notes: list[str]) -> None:
    size = float(NOTE)
    while True:
        lines = [line for note in notes for line in wrapped(note, ROOM[0], size)]
        if (height := 1.3 * size * POINT) * len(lines) <= ROOM[1]:
            break
        size *= 0.9
    for number, line in enumerate(lines):
        paper.text(x, y + (number + 0.5) * height, line, size, ha="left")
