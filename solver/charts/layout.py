"""Where things go, whatever they are drawn with: hands in a grid, and a chart's cells in tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from games.cards import JOKER, SUITS
from games.drop import DropRules
from games.drop.ranking import hands
from games.rules import Rules
from solver.ranges import split_name
from solver.results.chart import Cell, Chart

GRID_COLUMNS = 13
LONG_TAIL = 8  # characters after " but " that still fit in a cell

Grid = list[list[int | None]]  # [row][column] -> a hand, or None for a gap


def hand_grid(rules: Rules) -> Grid | None:
    """The usual grid for two cards, strips for one, and None where hands can only be listed."""
    if not isinstance(rules, DropRules) or rules.cards > 2:
        return None
    dealt = hands(rules)
    places = {name: hand for hand, name in enumerate(dealt.names)}
    ranks = dealt.deck.ranks[::-1]
    if dealt.size == 2:
        rows = [
            [_pair_name(ranks, row, column, dealt.suits_matter) for column in ranks]
            for row in ranks
        ]
        jokers = [name for name in dealt.names[::-1] if split_name(name)[0] == JOKER]
        rows += _wrapped(jokers)
    elif dealt.suits_matter:
        rows = [[rank + suit for rank in ranks] for suit in SUITS[::-1][: dealt.deck.suits]]
    else:
        rows = _wrapped(dealt.names[::-1])
    return [[places.get(name) for name in row] for row in rows]


def short_name(hand: str) -> str:
    """A hand's name as it fits a cell of the grid."""
    return "Jkr" if hand == JOKER else hand.replace(JOKER, "*")


def _pair_name(ranks: Sequence[str], row: str, column: str, suits_matter: bool) -> str:
    """Pairs lie on the diagonal, suited hands above it and offsuit ones below."""
    if row == column or not suits_matter:
        return row + column
    return f"{row}{column}s" if ranks.index(row) < ranks.index(column) else f"{column}{row}o"


def _wrapped(names: Sequence[str]) -> list[list[str]]:
    return [list(names[at : at + GRID_COLUMNS]) for at in range(0, len(names), GRID_COLUMNS)]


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
    blocks = [
        block
        for title, texts in panels.items()
        for block in _split(_upright(_block(title, texts, chart.row_heading), chart, width), width)
    ]
    return Sheet(blocks, [f"[{number}] but {tail}" for number, tail in enumerate(tails, 1)])


def _cell_text(cell: Cell, tails: list[str]) -> str:
    head, _, tail = cell.text.partition(" but ")
    if len(tail) <= LONG_TAIL:
        return cell.text
    if tail not in tails:
        tails.append(tail)
    return f"{head} [{tails.index(tail) + 1}]"


def _block(title: str, texts: dict[tuple[str, str], str], corner: str) -> Block:
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*texts, strict=True))
    body = [[row, *(texts.get((row, column), "") for column in columns)] for row in rows]
    return Block(title, [[corner, *columns], *body])


def _upright(block: Block, chart: Chart, width: int) -> Block:
    """A few seat counts by many pots are turned on their side, if that saves splitting them."""
    if chart.row_heading != "Seats" or block.width <= width:
        return block
    (_, *counts), *rows = map(list, zip(*block.rows, strict=True))
    turned = Block(block.title, [[chart.column_heading, *(f"{n} seats" for n in counts)], *rows])
    return turned if turned.width <= width else block


def _split(block: Block, width: int) -> Iterator[Block]:
    widths, start = block.widths, 1
    while start < len(widths):
        end = start + 1
        while (
            end < len(widths) and widths[0] + sum(w + 2 for w in widths[start : end + 1]) <= width
        ):
            end += 1
        rows = [[row[0], *row[start:end]] for row in block.rows]
        title = f"{block.title}, continued" if block.title and start > 1 else block.title
        yield Block(title, rows[:1] + [row for row in rows[1:] if any(row[1:])])
        start = end
