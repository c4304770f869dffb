"""Results as versioned JSON that reopens whole. `docs/files.md` describes the keys."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pydantic_core
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands as drop_hands
from games.errors import InputError
from games.loading import rules_from
from games.rules import Rules
from solver.breaks import BreakPoints, Stretch
from solver.chart import Cell, Chart
from solver.output import write_whole
from solver.solution import Accuracy, Method, Solution, Spot

FORMAT = 1
MAX_BYTES = 500_000_000

Result = Solution | Chart | Sequence[BreakPoints]


def save(result: Result, path: str | Path) -> None:
    write_whole(path, to_json(result))


def to_json(result: Result) -> str:
    if isinstance(result, Solution):
        body = _solution_keys(result)
    elif isinstance(result, Chart):
        body = _chart_keys(result)
    else:
        body = {"kind": "break-points", "tables": [_break_keys(table) for table in result]}
    return json_text({"format": FORMAT} | body)


def json_text(data: Any) -> str:
    """Strict JSON: a NaN, which marks a hand that cannot be held, becomes null."""
    text = pydantic_core.to_json(data, indent=2, inf_nan_mode="null", fallback=lambda a: a.tolist())
    return text.decode() + "\n"


def load(path: str | Path) -> Result:
    """Reopen whatever `save` or a command's `--format json` wrote."""
    data = _read_json(Path(path))
    try:
        if data["kind"] == "solution":
            return _SolutionFile.model_validate(data).solution()
        if data["kind"] == "chart":
            return _ChartFile.model_validate(data).chart()
        return tuple(table.break_points() for table in _BreakFile.model_validate(data).tables)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}"
    except InputError as error:
        cause = str(error)
    raise InputError(f"{path} is damaged ({cause}): solve and save it again")


def load_solution(path: str | Path) -> Solution:
    result = load(path)
    if not isinstance(result, Solution):
        raise InputError(f"{path} holds a chart: open it with 'guts chart', or save a solution")
    return result


def accuracy_keys(accuracy: Accuracy) -> dict[str, Any]:
    interval = {"exploitability_interval": accuracy.interval} if accuracy.interval else {}
    return {
        "exploitability": accuracy.exploitability,
        **interval,
        "method": accuracy.method,
        "target": accuracy.target,
        "converged": accuracy.converged,
    }


def rules_keys(rules: Rules) -> dict[str, Any]:
    return {"game": rules.game, "rules": rules.model_dump(), "seats": rules.seats}


def _solution_keys(solution: Solution) -> dict[str, Any]:
    keys = {
        "kind": "solution",
        **rules_keys(solution.rules),
        "pot": solution.pot,
        "score": solution.score,
        **accuracy_keys(solution.accuracy),
        "threshold": solution.threshold,
        "seat_values": solution.seat_values,
        "pot_growth": solution.pot_growth,
        "notes": solution.notes,
    }
    spots = [_spot_keys(spot, solution.hands) for spot in solution.spots]
    return keys | dict(solution.details) | {"hands": solution.hands, "spots": spots}


def _spot_keys(spot: Spot, hands: Sequence[str]) -> dict[str, Any]:
    def by_hand(figures: Floats) -> dict[str, float]:
        return dict(zip(hands[::-1], figures[::-1].tolist(), strict=True))

    return {
        "seat": spot.seat,
        "before": spot.before,
        "situation": spot.situation,
        "reach": spot.reach,
        "go_in": by_hand(spot.go_in),
        "value_in": by_hand(spot.value_in),
        "value_out": by_hand(spot.value_out),
        "extra": {name: by_hand(figures) for name, figures in spot.extra.items()},
    }


def _chart_keys(chart: Chart) -> dict[str, Any]:
    return {
        "kind": "chart",
        "game": chart.rules.game,
        "rules": chart.rules.model_dump(),
        "varies": chart.varies,
        **accuracy_keys(chart.accuracy),
        "title": chart.title,
        "row_heading": chart.row_heading,
        "column_heading": chart.column_heading,
        "notes": chart.notes,
        "cells": [asdict(cell) for cell in chart.cells],
    }


def _break_keys(table: BreakPoints) -> dict[str, Any]:
    stretches, last = [], np.zeros(len(table.hands))
    for stretch in table.stretches:
        changes = {table.hands[h]: stretch.go_in[h] for h in np.flatnonzero(stretch.go_in != last)}
        cents = {"first_cents": stretch.first_cents, "last_cents": stretch.last_cents}
        stretches.append(cents | {"changes": changes})
        last = stretch.go_in
    return rules_keys(table.rules) | accuracy_keys(table.accuracy) | {"stretches": stretches}


def _read_json(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES:,} bytes: is it a saved result?")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}): save it again") from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} is in format {version}, and this release reads format {FORMAT}: "
            "upgrade guts-solver"
        )
    if version != FORMAT or data.get("kind") not in ("solution", "chart", "break-points"):
        raise InputError(f"{path} is not a saved result: write one with 'guts solve -o FILE.json'")
    return dict(data)


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("should be one line of plain text")
    return text


_Text = Annotated[str, AfterValidator(_printable)]
_Frequency = Annotated[float, Field(ge=0, le=1 + 1e-9)]


def _array(by_hand: dict[str, Any], hands: Sequence[str]) -> Floats:
    if odd := by_hand.keys() ^ set(hands):
        raise InputError(f"the hand {min(odd)!r} is missing or unknown")
    return np.array([by_hand[hand] for hand in hands], dtype=float)


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


class _Solved(_Model):
    """The keys that every kind of result has."""

    game: str
    rules: dict[str, Any]
    exploitability: float
    exploitability_interval: tuple[float, float] | None = None
    method: Method
    target: float

    def table(self) -> Rules:
        return rules_from({"game": self.game} | self.rules)

    def accuracy(self) -> Accuracy:
        return Accuracy(self.exploitability, self.method, self.target, self.exploitability_interval)


class _SpotFile(_Model):
    seat: int | None = None
    before: tuple[_Text, ...] = ()
    situation: _Text = ""
    reach: float = 1.0
    go_in: dict[str, _Frequency | None]
    value_in: dict[str, float | None]
    value_out: dict[str, float | None]
    extra: dict[_Text, dict[str, float | None]] = {}

    def spot(self, hands: Sequence[str]) -> Spot:
        return Spot(
            go_in=_array(self.go_in, hands),
            value_in=_array(self.value_in, hands),
            value_out=_array(self.value_out, hands),
            seat=self.seat,
            before=self.before,
            situation=self.situation,
            reach=self.reach,
            extra={name: _array(figures, hands) for name, figures in self.extra.items()},
        )


class _SolutionFile(_Solved):
    model_config = ConfigDict(extra="allow")  # any other key is one of the solver's details

    pot: float = Field(gt=0)
    score: tuple[int, ...] = ()
    seat_values: tuple[float, ...]
    pot_growth: float | None = None
    notes: tuple[_Text, ...] = ()
    hands: tuple[_Text, ...] = Field(min_length=1)
    spots: list[_SpotFile] = Field(min_length=1)

    def solution(self) -> Solution:
        rules = self.table()
        if isinstance(rules, DropRules) and self.hands != drop_hands(rules).names:
            raise InputError("its hands are not those of its rules")
        if len(self.seat_values) != rules.seats:
            raise InputError("its seat_values do not fit its seats")
        derived = ("format", "kind", "seats", "converged", "threshold")
        return Solution(
            rules=rules,
            pot=self.pot,
            hands=self.hands,
            spots=tuple(spot.spot(self.hands) for spot in self.spots),
            seat_values=self.seat_values,
            accuracy=self.accuracy(),
            score=self.score,
            pot_growth=self.pot_growth,
            notes=self.notes,
            details={k: v for k, v in (self.model_extra or {}).items() if k not in derived},
        )


class _CellFile(_Model):
    panel: _Text
    row: _Text
    column: _Text
    text: _Text
    record: dict[_Text, bool | int | float | _Text | None] | None = None


class _ChartFile(_Solved):
    varies: tuple[str, ...]
    title: _Text
    row_heading: _Text
    column_heading: _Text
    notes: tuple[_Text, ...] = ()
    cells: list[_CellFile] = Field(min_length=1)

    def chart(self) -> Chart:
        cells = tuple(Cell(**cell.model_dump()) for cell in self.cells)
        headings = self.title, self.row_heading, self.column_heading
        return Chart(self.table(), *headings, cells, self.accuracy(), self.varies, self.notes)


class _StretchFile(_Model):
    first_cents: int
    last_cents: int
    changes: dict[str, _Frequency]


class _BreakTable(_Solved):
    stretches: list[_StretchFile] = Field(min_length=1)

    def break_points(self) -> BreakPoints:
        rules = self.table()
        if not isinstance(rules, DropRules):
            raise InputError(f"{rules.name} has no break points")
        joined = all(a.last_cents + 1 == b.first_cents for a, b in pairwise(self.stretches))
        if not joined or self.stretches[0].first_cents != 1:
            raise InputError("its stretches leave out some pots")
        hands = drop_hands(rules).names
        stretches, go_in = [], dict.fromkeys(hands, 0.0)
        for stretch in self.stretches:
            go_in |= stretch.changes
            stretches.append(Stretch(stretch.first_cents, stretch.last_cents, _array(go_in, hands)))
        return BreakPoints(rules, hands, tuple(stretches), self.accuracy())


class _BreakFile(_Model):
    kind: Literal["break-points"]
    tables: list[_BreakTable] = Field(min_length=1)
