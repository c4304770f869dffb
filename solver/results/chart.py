"""A chart as data: tidy records, and how to lay them out for a reader."""

from collections.abc import Mapping
from dataclasses import dataclass

from games.rules import Rules
from solver.results.solution import Accuracy

Record = Mapping[str, str | int | float | bool | None]


@dataclass(frozen=True)
class Cell:
    """One entry of a chart. Panels, rows and columns appear in the order of their first cell."""

    panel: str  # the title of the table that holds it, such as "Weenie rule on"
    row: str
    column: str
    text: str  # short; a long tail after " but " becomes a footnote
    record: Record | None = None  # its row in CSV and JSON; all of a chart's have the same keys


@dataclass(frozen=True)
class Chart:
    rules: Rules
    title: str  # what the cells say, such as "Weakest hand that goes in"
    row_heading: str
    column_heading: str
    cells: tuple[Cell, ...]
    accuracy: Accuracy  # the worst of the solves behind it
    varies: tuple[str, ...] = ("seats",)  # the rules that differ from cell to cell
    notes: tuple[str, ...] = ()
