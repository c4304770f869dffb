"""The explorer: one page that holds its own data, and needs no network.

A table's pots are cut into pieces. Each piece holds the solver's figures at one to three pots,
its knots, and the page passes a polynomial through them.
"""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from games.arrays import Floats
from games.drop import DropRules
from games.errors import InputError
from games.money import dollars
from solver.breaks import BreakPoints
from solver.charts.layout import hand_grid, short_name
from solver.charts.spots import (
    UNREACHED_NOTE,
    choices,
    play_text,
    scales_with_pot,
    spot_name,
    unreached,
)
from solver.charts.turns import turns_text
from solver.charts.words import accuracy_line, chance_lines, rules_list, score_text
from solver.progress import track
from solver.solution import Accuracy, Solution, worst
from solver.together import solve_pots

UNIT = 1e-6  # figures are stored as whole numbers of this
# How far a piece's middle knot may lie off the line between its ends; the parabola is far closer.
BEND, BEND_SHARE, BEND_FREQUENCY = 2e-3, 1e-5, 0.02  # dollars, or that share of a large pot
MAX_CAP = 1000.0  # dollars; higher stakes need ever more knots to be right to the cent
SCALED_TOP = 1000.0  # dollars; where every pot plays alike, the page's range ends here


@dataclass(frozen=True)
class _Piece:
    first_cents: int
    last_cents: int
    knots: tuple[Solution, ...]


def breaks_page(tables: Sequence[BreakPoints], pot: float | None = None) -> tuple[str, Accuracy]:
    """A page for every pot that the break points cover, and the worst solve behind it."""
    cap = getattr(tables[0].rules, "cap", None)
    if cap and cap > MAX_CAP:
        limit = dollars(MAX_CAP, short=True)
        raise InputError(f"the page takes a cap of at most {limit}: scale the stakes down")
    data, accuracies = [], []
    for table in track(tables, "Values"):
        pieces = _pieces(table)
        accuracies.append(worst([knot.accuracy for piece in pieces for knot in piece.knots]))
        turns = [turns_text(table, hand) for hand in range(len(table.hands))]
        data.append(_table(pieces, accuracies[-1]) | {"pots": "range", "turns": turns})
    start = min(round(100 * (pot or cap or 1)), tables[0].last_cents)
    return _page(pieces[0].knots[0], data, start), worst(accuracies)


def solutions_page(solutions: Sequence[Solution], up_to: float | None = None) -> str:
    """A page for the pots that were solved, or for any pot where all pots play alike."""
    data = []
    for rules in dict.fromkeys(solution.rules for solution in solutions):
        own = [solution for solution in solutions if solution.rules == rules]
        scales = scales_with_pot(rules)
        top = round(100 * max(up_to or SCALED_TOP, own[-1].pot))
        spans = [(1, top) if scales else (round(100 * s.pot),) * 2 for s in own]
        pieces = [_Piece(first, last, (s,)) for (first, last), s in zip(spans, own, strict=True)]
        table = _table(pieces, worst([solution.accuracy for solution in own]), scales)
        data.append(table | {"pots": "scaled" if scales else "listed", "turns": None})
    return _page(solutions[-1], data, round(100 * solutions[-1].pot))


def _pieces(table: BreakPoints) -> list[_Piece]:
    """Pure play has values that are linear in the pot. Mixed play is halved until nearly so."""
    assert isinstance(table.rules, DropRules)
    pieces, spans = [], list(_spans(table))
    while spans:
        knots = [sorted({a, (a + b) // 2 if mixed else a, b}) for a, b, mixed in spans]
        solved = iter(solve_pots(table.rules, [cents / 100 for own in knots for cents in own]))
        tried = [_Piece(own[0], own[-1], tuple(next(solved) for _ in own)) for own in knots]
        pieces += [piece for piece in tried if not _bent(piece)]
        spans = [half for piece in tried if _bent(piece) for half in _halves(piece)]
    return sorted(pieces, key=lambda piece: piece.first_cents)


def _spans(table: BreakPoints) -> Iterator[tuple[int, int, bool]]:
    """(first cents, last cents, whether a hand mixes), cut at the cap, where values turn."""
    cap = floor(100 * (getattr(table.rules, "cap", None) or 0))
    for stretch in table.stretches:
        first, last = stretch.first_cents, stretch.last_cents
        for start, end in ((first, min(last, cap)), (max(first, cap + 1), last)):
            if start <= end:
                yield start, end, bool((stretch.go_in % 1).any())


def _bent(piece: _Piece) -> bool:
    if len(piece.knots) < 3 or piece.last_cents - piece.first_cents == 2:
        return False
    first, middle, last = piece.knots
    along = (middle.pot - first.pot) / (last.pot - first.pot)
    line = (1 - along) * _figures(first) + along * _figures(last)
    frequency, value = np.abs(_figures(middle) - line).max(axis=(0, 2, 3))
    return bool(value > max(BEND, BEND_SHARE * first.pot) or frequency > BEND_FREQUENCY)


def _halves(piece: _Piece) -> list[tuple[int, int, bool]]:
    middle = (piece.first_cents + piece.last_cents) // 2
    return [(piece.first_cents, middle, True), (middle + 1, piece.last_cents, True)]


def _figures(solution: Solution) -> Floats:
    """[spot, frequency or value, action, hand]"""
    options = (choices(solution, spot) for spot in solution.spots)
    return np.array([(spot.frequency, spot.value) for spot in options])


def _table(pieces: Sequence[_Piece], accuracy: Accuracy, scales: bool = False) -> dict[str, Any]:
    solution = pieces[0].knots[0]
    rules = solution.rules
    return {
        "seats": rules.seats,
        "weenie": getattr(rules, "weenie", None),
        "rules": ", ".join(filter(None, (rules_list(rules), score_text(solution)))),
        "accuracy": accuracy_line(accuracy),
        "pieces": [_piece(piece, scales) for piece in pieces],
    }


def _piece(piece: _Piece, scales: bool) -> dict[str, Any]:
    solution = piece.knots[0]
    spots = [
        {
            "name": spot_name(spot),
            "seat": spot.seat,
            "before": spot.before,
            "situation": spot.situation,
            "reach": None if unreached(spot) else float(f"{spot.reach:.3g}"),
            "play": play_text(solution, spot, percents=len(piece.knots) == 1),
        }
        for spot in solution.spots
    ]
    notes = [*chance_lines(solution), *solution.notes]
    if scales and any("$" in note for note in notes):  # sentences do not scale
        notes.insert(0, f"At a pot of {dollars(solution.pot)}:")
    return {
        "first": piece.first_cents,
        "last": piece.last_cents,
        "spots": spots,
        "notes": notes,
        "knots": [_knot(knot, piece.last_cents if scales else None) for knot in piece.knots],
    }


def _knot(solution: Solution, scaled_to: int | None) -> dict[str, Any]:
    """Scaling a solution up to the top of its range keeps its cents when it is scaled down."""
    scale = scaled_to / 100 / solution.pot if scaled_to else 1
    figures = _figures(solution)
    figures[:, 0] = np.where(figures[:, 0] % 1, figures[:, 0].clip(UNIT, 1 - UNIT), figures[:, 0])
    figures[:, 1] *= scale
    return {
        "cents": scaled_to or round(100 * solution.pot),
        "seats": [value * scale for value in solution.seat_values],
        "steps": _steps(figures.ravel()),
    }


def _steps(figures: Floats) -> list[int | None]:
    """Each figure less the last one, which packs far smaller. None stands for NaN."""
    known = ~np.isnan(figures)
    steps = np.full(len(figures), None)
    steps[known] = np.diff(np.rint(figures[known] / UNIT).astype(np.int64), prepend=0)
    return list(steps)


def _page(sample: Solution, tables: list[dict[str, Any]], cents: int) -> str:
    usual = min(tables, key=lambda table: abs(table["seats"] - 6))
    data = {
        "unit": UNIT,
        "hands": sample.hands,
        "labels": [short_name(hand) for hand in sample.hands],
        "grid": hand_grid(sample.rules),
        "actions": choices(sample, sample.spots[0]).names,
        "unreached": UNREACHED_NOTE,
        "start": {"seats": usual["seats"], "weenie": usual["weenie"], "cents": cents},
        "tables": tables,
    }
    packed = zlib.compress(json.dumps(data, separators=(",", ":")).encode())
    pages = Environment(loader=PackageLoader(__package__, "page"), autoescape=True)
    return pages.get_template("explorer.html").render(
        name=sample.rules.name, data=base64.b64encode(packed).decode()
    )
