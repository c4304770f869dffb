"""The full strategy behind a card, read from the card's records."""

from dataclasses import replace

from games.errors import InputError
from games.money import dollars
from games.rules import Rules
from solver.charts.making import card_type
from solver.results.chart import Cell, Chart, Record

MIXES = "A figure after a hand, as in K7 (40%) or 92:0.3, is how often it is played that way."


def check_has_full(rules: Rules) -> None:
    if not card_type(rules).charts_full_play:
        raise InputError(
            f"the full strategy of {rules.name} is too large to chart: 'guts solve' lists its "
            "spots, and 'guts advise' gives any hand"
        )


def full_chart(chart: Chart) -> Chart:
    """Every spot, with its mixes and exceptions."""
    check_has_full(chart.rules)
    recorded = [cell for cell in chart.cells if {"card", "play"} <= {*(cell.record or ())}]
    if not recorded:  # saved before cards had whole thresholds, so it is full as it stands
        return chart
    cells = [_full_cell(cell, cell.record or {}) for cell in recorded]
    if "spot" in (cells[0].record or ()):
        cells.sort(key=_in_order_of_play)
        chart = replace(chart, row_heading="Spot", column_heading="")
    return replace(chart, title="The full strategy", cells=tuple(cells), notes=(MIXES,))


def _full_cell(cell: Cell, record: Record) -> Cell:
    """Where all declare together, the card's own rows and columns serve."""
    amount, play = record.get("pot"), str(record["play"])
    pot = dollars(amount, short=True) if isinstance(amount, int | float) else ""
    score = record.get("score") and f"{'lives' if 'lives' in record else 'legs'} {record['score']}"
    parts = record.get("weenie") and "weenie rule on", pot and f"pot {pot}", score
    table = ", ".join(map(str, filter(None, (f"{record.get('seats')} seats", *parts))))
    if "spot" in record:
        return Cell(table, str(record["spot"]), "Play", play, record)
    if "legs" in record:
        return Cell(table, str(record.get("other_legs")), cell.column, play, record)
    column = cell.column if cell.column.startswith(("any", "up to")) else pot or cell.column
    return Cell(cell.panel, str(record.get("seats")), column, play, record)


def _in_order_of_play(cell: Cell) -> tuple[int, str, int, str]:
    """Tables in turn, and within each the spots."""
    before = str((cell.record or {}).get("before") or "")
    return len(cell.panel), cell.panel, len(before.replace(",", " ").split()), before
