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
    if any("spot" in (cell.record or ()) for cell in recorded):
        cells = sorted(map(_by_spot, recorded), key=lambda cell: _order(cell.record or {}))
        chart = replace(chart, row_heading="Spot", column_heading="")
    else:
        cells = [_by_table(cell) for cell in recorded]
    return replace(chart, title="The full strategy", cells=tuple(cells), notes=(MIXES,))


def _by_table(cell: Cell) -> Cell:
    """All declare together, so the card's own rows and columns serve."""
    record = cell.record or {}
    cell = replace(cell, text=str(record["play"]))
    if "legs" in record:
        return replace(cell, panel=_table(record), row=str(record.get("other_legs")))
    if "pot" not in record or cell.column.startswith(("any", "up to")):
        return cell
    return replace(cell, column=_pot(record))


def _by_spot(cell: Cell) -> Cell:
    record = cell.record or {}
    return Cell(_table(record), str(record.get("spot")), "Play", str(record["play"]), record)


def _table(record: Record) -> str:
    parts = [f"{record.get('seats')} seats"]
    if record.get("weenie"):
        parts.append("weenie rule on")
    if "pot" in record:
        parts.append(f"pot {_pot(record)}")
    if "score" in record:
        parts.append(f"{'lives' if 'lives' in record else 'legs'} {record['score']}")
    return ", ".join(parts)


def _pot(record: Record) -> str:
    pot = record["pot"]
    return dollars(pot, short=True) if isinstance(pot, int | float) else str(pot)


def _order(record: Record) -> tuple[str, int, str]:
    """Tables in turn, and within each the spots in the order of play."""
    before = str(record.get("before") or "")
    return _table(record).rjust(99), len(before.split(",")) * bool(before), before
