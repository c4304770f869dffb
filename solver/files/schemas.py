"""What a saved result must hold, and how it becomes a record again."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from games.arrays import Floats
from games.drop.ranking import hands as drop_hands
from games.drop.rules import DropRules, drop_rules
from games.errors import InputError
from games.families import listed_hands
from games.loading import rules_from
from games.rules import Rules
from games.table import POT_LIMIT
from solver.results.breaks import BreakPoints, Stretch
from solver.results.chart import Cell, Chart
from solver.results.keeps import Keeps
from solver.results.reply import Caution, NearestSaved, ReplyBook, Standing
from solver.results.solution import Accuracy, Method, Solution, Spot

ACCURACY_KEYS = {"interval": "exploitability_interval"}  # where a key is not the field's name
LARGEST_FIGURE = 1e18  # far past any pot that play reaches, and safe to add, square and draw
SMALLEST_POT = 1e-18
MOST_POTS = 1e6  # that a hand can be worth


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("should be one line of plain text")
    return text


_Text = Annotated[str, AfterValidator(_printable)]
_Frequency = Annotated[float, Field(ge=0, le=1 + 1e-9)]
_Figure = Annotated[float, Field(ge=-LARGEST_FIGURE, le=LARGEST_FIGURE)]
_Count = Annotated[int, Field(ge=0, le=int(LARGEST_FIGURE))]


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
    exploitability: _Figure
    exploitability_interval: tuple[_Figure, _Figure] | None = None
    method: Method
    target: _Figure
    whole_game: _Figure | None = None
    whole_game_interval: tuple[_Figure, _Figure] | None = None
    upper_bound: _Figure | None = None

    def table(self) -> Rules:
        return rules_from({"game": self.game} | self.rules)

    def accuracy(self) -> Accuracy:
        names = Accuracy.__dataclass_fields__
        return Accuracy(*(getattr(self, ACCURACY_KEYS.get(name, name)) for name in names))


class _SpotFile(_Model):
    seat: _Count | None = None
    before: tuple[_Text, ...] = ()
    situation: _Text = ""
    reach: _Figure = 1.0
    go_in: dict[str, _Frequency | None]
    value_in: dict[str, _Figure | None]
    value_out: dict[str, _Figure | None]
    extra: dict[_Text, dict[str, _Figure | None]] = {}

    def spot(self, hands: Sequence[str], actions: tuple[str, ...]) -> Spot:
        valued = (hand for hand, value in self.value_out.items() if value is not None)
        if any(self.go_in.get(hand, 0) is None for hand in valued):
            raise InputError("a hand with a value has no frequency")
        extra = {name: _array(figures, hands) for name, figures in self.extra.items()}
        go_in, value_out = _array(self.go_in, hands), _array(self.value_out, hands)
        often, values = [go_in], [_array(self.value_in, hands)]
        if len(actions) > 2:
            try:
                often = [extra.pop(f"go_{name}") for name in actions[1:]]
                values = [extra.pop(f"value_{name}") for name in actions[1:]]
            except KeyError:
                raise InputError("its spots do not fit its actions") from None
        return Spot(
            np.array([1 - go_in, *often]),
            np.array([value_out, *values]),
            actions,
            seat=self.seat,
            before=self.before,
            situation=self.situation,
            reach=self.reach,
            extra=extra,
        )


class _KeepsFile(_Model):
    situations: list[tuple[int, int, int, int, int]] = Field(min_length=1)
    group: list[_Count]
    throws: list[list[_Count]] = Field(min_length=1)
    frequency: list[list[list[_Frequency]]]
    values: list[list[list[_Figure | None]]]
    reach: list[list[_Frequency]]

    def keeps(self, rules: DropRules) -> Keeps:
        wrong, hands = InputError("its keeps do not fit its hands"), len(drop_hands(rules))
        shape = len(self.throws), len(self.situations), max(self.group, default=0) + 1
        shapes = {"group": (hands,), "throws": (shape[0], hands), "reach": shape[1:]}
        arrays = {"situations": np.array(self.situations)}
        for name, wanted in (shapes | {"frequency": shape, "values": shape}).items():
            with suppress(ValueError):  # rows of different lengths
                arrays[name] = np.array(getattr(self, name), float if name == "values" else None)
            if name not in arrays or arrays[name].shape != wanted:
                raise wrong
        valued = np.where(np.isnan(arrays["values"]), 0, arrays["frequency"]).sum(axis=0)
        if arrays["throws"].max() >= 2**rules.cards or abs(valued - 1).max() > 1e-6:
            raise wrong
        return Keeps.of_arrays(rules, arrays)


class SolutionFile(_Solved):
    model_config = ConfigDict(extra="allow")  # any other key is one of the solver's details

    pot: float = Field(ge=0, le=POT_LIMIT)
    score: tuple[_Count, ...] = ()
    seat_values: tuple[_Figure, ...]
    pot_growth: _Figure | None = None
    notes: tuple[_Text, ...] = ()
    hands: tuple[_Text, ...] = Field(min_length=1)
    spots: list[_SpotFile] = Field(min_length=1)
    keeps: _KeepsFile | None = None

    def solution(self) -> Solution:
        rules = self.table()
        if "turned" in (self.model_extra or {}):
            raise InputError("it has the hands of one turned card only, so leave out --turned")
        if (dealt := listed_hands(rules)) and self.hands != dealt.names:
            raise InputError("its hands are not those of its rules")
        if len(self.seat_values) != rules.seats:
            raise InputError("its seat_values do not fit its seats")
        if self.pot < min(rules.first_pot, SMALLEST_POT):
            raise InputError("its pot is empty")
        if len(self.score) not in (0, rules.seats):
            raise InputError("its score does not fit its seats")
        if any((spot.seat or 0) >= rules.seats for spot in self.spots):
            raise InputError("it has a spot for a seat that is not at its table")
        actions = _ShownDetails.model_validate(self.model_extra).actions
        spots = tuple(spot.spot(self.hands, actions) for spot in self.spots)
        most = MOST_POTS * max(self.pot, rules.ante)
        if any((abs(spot.values) > most).any() for spot in spots):
            raise InputError("its values are out of all proportion to its pot")
        derived = ("format", "kind", "seats", "converged", "threshold")
        return Solution(
            rules=rules,
            pot=self.pot,
            hands=self.hands,
            spots=spots,
            seat_values=self.seat_values,
            accuracy=self.accuracy(),
            score=self.score,
            pot_growth=self.pot_growth,
            notes=self.notes,
            details={k: v for k, v in (self.model_extra or {}).items() if k not in derived},
            keeps=self._keeps(rules),
        )

    def _keeps(self, rules: Rules) -> Keeps | None:
        if bool(self.keeps) != bool(self.rules.get("exchange")):
            raise InputError("it must have keeps if its rules have an exchange, and only then")
        return self.keeps.keeps(drop_rules(rules, "keeps")) if self.keeps else None


class _ShownDetails(_Model):
    """The details that outputs read."""

    actions: tuple[_Text, ...] = Field(("out", "in"), min_length=2)
    win_chances: tuple[_Figure, ...] = ()


class ReplyFile(_Model):
    pot: float = Field(gt=0, le=POT_LIMIT)
    opponents: tuple[_Text, ...]
    earnings: _Figure
    gain: _Figure
    cards_counted: _Count
    against_good: _Figure | None = None
    stopped: bool = False
    heavy_tail: bool = False
    caution: Caution | None = None
    solutions: list[SolutionFile] = Field(min_length=1)

    def reply(self) -> ReplyBook:
        solutions = [each.solution() for each in self.solutions]
        rules, score = solutions[0].rules, solutions[0].score
        if any(each.rules != drop_rules(rules, "a reply") for each in solutions):
            raise InputError("its solutions are not all of one game")
        if len(self.opponents) != rules.seats - 1:
            raise InputError("its opponents do not fit its seats")
        figures = {k: v for k, v in self if k not in ("pot", "opponents", "solutions")}
        standing = Standing(self.opponents, **figures)
        states = [(each.pot, each.score) for each in solutions]
        return ReplyBook(rules, (self.pot, score), standing, states, NearestSaved(solutions))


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
    first_cents: _Count
    last_cents: _Count
    changes: dict[str, _Frequency]


class _BreakTable(_Solved):
    stretches: list[_StretchFile] = Field(min_length=1)

    def break_points(self) -> BreakPoints:
        rules = drop_rules(self.table(), "a list of break points")
        joined = all(a.last_cents + 1 == b.first_cents for a, b in pairwise(self.stretches))
        joined &= all(each.first_cents <= each.last_cents for each in self.stretches)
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
