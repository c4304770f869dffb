"""Results as CSV: one header, plain numbers, and the rules on every row."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from games.rules import Rules
from solver.charts.words import rules_list
from solver.results.breaks import BreakPoints
from solver.results.chart import Chart
from solver.results.solution import Accuracy, Solution, Spot

Row = dict[str, Any]


def solution_csv(solution: Solution, spots: Sequence[Spot] = ()) -> str:
    """A row for each hand at each of `spots`, or at every spot."""
    shared = {"pot": solution.pot, "score": " ".join(map(str, solution.score))}
    shared |= _table_columns(solution.rules, solution.accuracy)
    rows = (row for spot in spots or solution.spots for row in _hand_rows(solution, spot))
    return csv_text([row | shared for row in rows])


def chart_csv(chart: Chart) -> str:
    """A row for each of the chart's records."""
    records = [dict(cell.record) for cell in chart.cells if cell.record] or [
        {"panel": cell.panel, "row": cell.row, "column": cell.column, "text": cell.text}
        for cell in chart.cells
    ]
    shared = _table_columns(chart.rules, chart.accuracy, chart.varies)
    return csv_text([record | shared | record for record in records])


def breaks_csv(tables: Sequence[BreakPoints]) -> str:
    """A row for each run of pots over which a hand's play stays the same."""
    rows = []
    for table in tables:
        shared = _table_columns(table.rules, table.accuracy)
        for hand in reversed(range(len(table.hands))):
            turns = table.turns(hand)
            ends = [turn.cents - 1 for turn in turns[1:]] + [table.last_cents]
            for turn, end in zip(turns, ends, strict=True):
                pots = {"from_pot": turn.cents / 100, "to_pot": end / 100}
                rows.append({"hand": table.hands[hand], "play": turn.play} | pots | shared)
    return csv_text(rows)


def csv_text(rows: Sequence[Row]) -> str:
    sheet = io.StringIO()
    columns = dict.fromkeys(key for row in rows for key in row)
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(key)) for key in columns] for row in rows)
    text = sheet.getvalue()
    return text if text.isascii() else "\ufeff" + text  # without the mark, Excel garbles UTF-8


def _hand_rows(solution: Solution, spot: Spot) -> Iterator[Row]:
    figures = {"go_in": spot.go_in, "value_in": spot.value_in, "value_out": spot.value_out}
    figures |= {"gain": spot.gain, **spot.more_figures}
    place = {"seat": spot.seat, "before": " ".join(spot.before), "situation": spot.situation}
    for hand in np.flatnonzero(spot.held)[::-1]:
        own = {name: float(by_hand[hand]) for name, by_hand in figures.items()}
        yield {"hand": solution.hands[hand]} | own | place | {"reach": spot.reach}


def _table_columns(rules: Rules, accuracy: Accuracy, varies: Collection[str] = ()) -> Row:
    settings = rules.model_dump()
    main = (key for key in ("seats", "weenie", "cap", "ante", "game", "name") if key in settings)
    columns = {key: settings[key] for key in main if key not in varies}
    solved = {"method": accuracy.method, "converged": accuracy.converged}
    return columns | {"rules": rules_list(rules, varies)} | solved


def _inert(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return "" if isinstance(value, float) and np.isnan(value) else value
