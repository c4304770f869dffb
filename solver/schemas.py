"""What a saved result must hold, and how it becomes a record again."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands as drop_hands
from games.errors import InputError
from games.loading import rules_from
from games.rules import Rules
from solver.breaks import BreakPoints, Stretch
from solver.chart import Cell, Chart
from solver.solution import Accuracy, Method, Solution, Spot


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
        if any(
            self.go_in.get(hand, 0) is None for hand, v in self.value_out.items() if v is not None
        ):
            raise InputError("a hand with a value has no frequency")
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


class SolutionFile(_Solved):
    model_config = ConfigDict(extra="allow")  # any other key is one of the solver's details

    pot: float = Field(ge=0)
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
        self._check_details()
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

    def _check_details(self) -> None:
        details = _ShownDetails.model_validate(self.model_extra)
        others = details.actions[1:] if len(details.actions) > 2 else ()
        needed = {f"{kind}_{action}" for action in others for kind in ("go", "value")}
        if any(needed - spot.extra.keys() for spot in self.spots):
            raise InputError("its spots do not fit its actions")


class _ShownDetails(_Model):
    """The details that outputs read."""

    actions: tuple[_Text, ...] = Field(("out", "in"), min_length=2)
    win_chances: tuple[float, ...] = ()


class _CellFile(_Model):
    panel: _Text
    row: _Text
    column: _Text
    text: _Text
    record: dict[_Text, bool | int | float | _Text | None] | None = None


class ChartFile(_Solved):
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


class BreakFile(_Model):
    tables: list[_BreakTable] = Field(min_length=1)
