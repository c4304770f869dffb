"""Where things go, whatever they are drawn with: hands in a grid, and a chart's cells in tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from games.cards import JOKER, SUITS, WILD
from games.hands import Hands
from solver.results.chart import Cell, Chart

WIDTH = 80  # of a terminal
GRID_COLUMNS = 13
LONG_TAIL = 8  # characters after " but " that still fit in a cell

Grid = list[list[int | None]]  # [row][column] -> a hand, or None for a gap


T = TypeVar("T")


class Tile(NamedTuple):
    """What a grid shows of a hand."""

    name: str
    figure: str
    small: str
    shade: float  # from 0 for out to 1 for in


def packed(items: Iterable[T], fits: Callable[[list[T]], bool]) -> list[list[T]]:
    """The items in order, in runs that are as long as fits; and one at least."""
    runs: list[list[T]] = []
    for item in items:
        if runs and fits([*runs[-1], item]):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def in_rows(items: Iterable[T], across: int = GRID_COLUMNS) -> list[list[T]]:
    return packed(items, lambda row: len(row) <= across)


def hand_grid(dealt: Hands) -> Grid | None:
    """The usual grid for two cards, strips for one, and None where hands can only be listed."""
    if dealt.size > 2 or "/" in dealt.names[0]:
        return None
    places, ranks = dealt.places, dealt.deck.ranks[::-1]
    if dealt.size == 2:
        rows = [
            [_pair_name(ranks, row, column, dealt.suits_matter) for column in ranks]
            for row in ranks
        ]
        jokers = [name for name in dealt.names[::-1] if name.startswith((JOKER, WILD))]
        rows += in_rows(jokers)
    elif dealt.suits_matter:
        rows = [[rank + suit for rank in ranks] for suit in SUITS[::-1][: dealt.deck.suits]]
    else:
        rows = in_rows(dealt.names[::-1])
    fits = places.keys() <= {name for row in rows for name in row}
    return [[places.get(name) for name in row] for row in rows] if fits else None


def short_name(hand: str) -> str:
    """A hand's name as it fits a cell of the grid."""
    return "Jkr" if hand == JOKER else hand.replace(JOKER, "*").replace(WILD, "W")


def _pair_name(ranks: Sequence[str], row: str, column: str, suits_matter: bool) -> str:
    """Pairs lie on the diagonal, suited hands above it and offsuit ones below."""
    if row == column or not suits_matter:
        return row + column
    return f"{row}{column}s" if ranks.index(row) < ranks.index(column) else f"{column}{row}o"


@dataclass(frozen=True)
class Block:
    """A panel, or as many of its columns as fit. The first row and column are headings."""

    title: str
    rows: list[list[str]]

    @property
    def widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(*self.rows, strict=True)]

    @property
    def width(self) -> int:
        return sum(self.widths) + 2 * (len(self.widths) - 1)


class Sheet(NamedTuple):
    blocks: list[Block]
    footnotes: list[str]


def lay_out(chart: Chart, width: int) -> Sheet:
    """The chart as blocks of at most `width` characters, with two between columns."""
    panels: dict[str, dict[tuple[str, str], str]] = {}
    tails: list[str] = []
    for cell in chart.cells:
        panels.setdefault(cell.panel, {})[cell.row, cell.column] = _cell_text(cell, tails)
    tables = (_upright(block, chart, width) for block in _merged(panels, chart.row_heading))
    blocks = [part for table in tables for part in _split(table, width)]
    return Sheet(blocks, [f"[{number}] but {tail}" for number, tail in enumerate(tails, 1)])


def _cell_text(cell: Cell, tails: list[str]) -> str:
    head, _, tail = cell.text.partition(" but ")
    if len(tail) <= LONG_TAIL:
        return cell.text
    if tail not in tails:
        tails.append(tail)
    return f"{head} [{tails.index(tail) + 1}]"


def _merged(panels: dict[str, dict[tuple[str, str], str]], corner: str) -> Iterator[Block]:
    """Panels that say the same are one."""
    titles: dict[tuple[tuple[tuple[str, str], str], ...], list[str]] = {}
    for title, texts in panels.items():
        titles.setdefault(tuple(texts.items()), []).append(title)
    for first, *others in titles.values():
        texts = panels[first]
        rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*texts, strict=True))
        body = [[row, *(texts.get((row, column), "") for column in columns)] for row in rows]
        title = first
        for other in others:  # as in "2 seats, pot $3 or pot $9"
            start, _, end = other.rpartition(", ")
            brief = start == first.rpartition(", ")[0] and ";" not in title
            title += f" or {end.lower()}" if brief else f"; or {other.lower()}"
        yield Block(title, [[corner, *columns], *body])


def _upright(block: Block, chart: Chart, width: int) -> Block:
    """A few seat counts by many pots are turned on their side, if that saves splitting them."""
    if chart.row_heading != "Seats" or block.width <= width:
        return block
    (_, *counts), *rows = map(list, zip(*block.rows, strict=True))
    counts = [re.sub(r"^\d+", r"\g<0> seats", count) for count in counts]
    turned = Block(block.title, [[chart.column_heading, *counts], *rows])
    return turned if turned.width <= width else block


def _split(block: Block, width: int) -> Iterator[Block]:
    widths = block.widths
    runs = packed(
        range(1, len(widths)), lambda run: widths[0] + sum(widths[c] + 2 for c in run) <= width
    )
    for run in runs:
        heading, *rows = ([row[column] for column in (0, *run)] for row in block.rows)
        title = f"{block.title}, continued" if block.title and run is not runs[0] else block.title
        yield Block(title, [heading, *(row for row in rows if any(row[1:]))])
