"""Any chart as a one-page card."""

import re
from collections.abc import Sequence

from games.drop import DropRules
from solver.charts.cards.ladders import drop_ladders
from solver.charts.layout import Block, lay_out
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
from solver.charts.words import accuracy_line, chart_subject, rules_list
from solver.results.chart import Chart

BLOCK_CHARACTERS, MAX_ACROSS, MAX_STRETCH = 130, 6, 2.0
MIN_WIDTH, HEADING, PAGE = 6.0, 1.4, (7.6, 10.1)  # inches; a page less its margins
ROW, TITLE, GAP, PADDING, RULE = 0.28, 0.32, 0.2, 0.15, 0.015  # inches
SIZE, SMALL = 10, 7  # points


@house_style()
def draw_card(chart: Chart, form: str) -> bytes:
    return _card(chart, MIN_WIDTH).finish(form)


@house_style()
def draw_booklet(charts: Sequence[Chart]) -> bytes:
    """A PDF with a page for each chart."""
    return booklet_bytes(_card(chart, PAGE[0]) for chart in charts)


def _card(chart: Chart, least_width: float) -> Paper:
    sheet = lay_out(chart, BLOCK_CHARACTERS)
    shelves = _best_shelves(sheet.blocks)
    paper = Paper(max(least_width, *map(_shelf_width, shelves)))
    paper.heading(chart.rules.name, chart_subject(chart), rules_list(chart.rules, chart.varies))
    tints = _tints(chart)
    for shelf in shelves:
        gaps = GAP * (len(shelf) - 1)
        stretch, x = min((paper.width - gaps) / (_shelf_width(shelf) - gaps), MAX_STRETCH), 0.0
        for block in shelf:
            widths = [width * stretch for width in _widths(block)]
            _draw_block(paper, x, block, widths, tints)
            x += sum(widths) + GAP
        paper.y += max(map(_height, shelf)) + GAP
    paper.y -= GAP
    paper.notes([*sheet.footnotes, *chart.notes, accuracy_line(chart.accuracy)])
    return paper


def _best_shelves(blocks: list[Block]) -> list[list[Block]]:
    """Blocks go side by side if the card then prints larger, on a page turned either way."""

    def shrinkage(shelves: list[list[Block]]) -> float:
        height = HEADING + sum(max(map(_height, shelf)) + GAP for shelf in shelves)
        short, long = sorted((max(map(_shelf_width, shelves)), height))
        return max(1, short / PAGE[0], long / PAGE[1])

    widest = max(_shelf_width([block]) for block in blocks) + GAP
    rooms = [max(MIN_WIDTH, across * widest) for across in range(1, MAX_ACROSS + 1)]
    return min((_shelves(blocks, room) for room in rooms), key=shrinkage)


def _shelves(blocks: list[Block], room: float) -> list[list[Block]]:
    shelves: list[list[Block]] = []
    for block in blocks:
        if shelves and _shelf_width([*shelves[-1], block]) <= room:
            shelves[-1].append(block)
        else:
            shelves.append([block])
    return shelves


def _shelf_width(shelf: list[Block]) -> float:
    return sum(sum(_widths(block)) + GAP for block in shelf) - GAP


def _height(block: Block) -> float:
    return ROW * len(block.rows) + TITLE * bool(block.title)


def _widths(block: Block) -> list[float]:
    """Columns of a like width are evened out, and together are no narrower than the title."""
    first, *rest = (
        max(sum(_part_widths(text)) for text in column) + PADDING
        for column in zip(*block.rows, strict=True)
    )
    widths = [first, *([max(rest)] * len(rest) if max(rest) < 2.5 * min(rest) else rest)]
    stretch = max(1, text_width(block.title, SIZE + 0.5, True) / sum(widths))
    return [width * stretch for width in widths]


def _parts(text: str) -> tuple[str, str]:
    """A cell's main text, and the frequency or footnote after it, which is set smaller."""
    tail = re.search(r" (\(|\[|but ).*", text)
    return (text[: tail.start()], tail[0]) if tail else (text, "")


def _part_widths(text: str) -> tuple[float, float]:
    head, tail = _parts(text)
    return text_width(head, SIZE, True), text_width(tail, SMALL) if tail else 0


def _tints(chart: Chart) -> dict[str, float]:
    """How dark to shade each hand that heads a cell: the tighter the play, the darker."""
    if not isinstance(chart.rules, DropRules) or chart.rules.showdown == "high-low":
        return {}  # hands have no one order
    heads = {_parts(cell.text)[0] for cell in chart.cells}
    used = [name for name in ("any", *drop_ladders(chart.rules)[0].names, "never") if name in heads]
    return {name: place / len(used) for place, name in enumerate(used)}


def _draw_block(
    paper: Paper, left: float, block: Block, widths: list[float], tints: dict[str, float]
) -> None:
    top = paper.y + TITLE * bool(block.title)
    paper.text(left, top - TITLE / 2, block.title, SIZE + 0.5, True, color=NAVY, ha="left")
    paper.box(left, top, sum(widths), ROW - RULE, NAVY)
    for row, texts in enumerate(block.rows):
        x, y = left, top + row * ROW
        for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
            head, tail = _parts(text)
            if row and text:
                tinted = column and head in tints
                paper.box(x, y, width - RULE, ROW - RULE, BLUES(tints[head]) if tinted else PALE)
            if row and column:
                head_width, tail_width = _part_widths(text)
                joint = x + (width + head_width - tail_width) / 2
                paper.text(joint, y + ROW / 2, head, SIZE, True, ha="right")
                paper.text(joint, y + ROW / 2, tail, SMALL, ha="left")
            else:
                paper.text(x + width / 2, y + ROW / 2, text, SIZE - 1, color=INK if row else WHITE)
            x += width
