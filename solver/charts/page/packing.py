"""A table's states as compressed text, which `figures.js` unpacks.

Each state is a line of JSON. Its figures are whole numbers, [often or value, spot, action, hand].
From them are taken those of an earlier state, its base, and then each from the next. That leaves
mostly zeros, since neighbouring pots, scores and hands are much alike.
"""

import base64
import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.errors import InputError
from games.money import MAX_DOLLARS, dollars
from solver.charts.spots import unreached
from solver.results.solution import Accuracy, Solution, Spot

Json = dict[str, Any]

NO_SUCH_PLAY = -1  # in place of a percent: the hand is not held here, or may not take the action
LARGEST_FIGURE = 2**48  # whole numbers are exact well past this
BASES_TRIED = 3
MOST_DOUBT = 0.01  # of the pot: the page shows no value that may be further off
MOST_SURE_SPOTS = 64  # making sure of a rare one takes up to a second


class Line(NamedTuple):
    about: Json
    figures: Ints
    accuracy: Accuracy


@dataclass(eq=False)
class State:
    """One pot and score. Between two pots, the page draws straight lines."""

    solution: Solution
    rough: bool = False  # solved closely enough to play by, but not to give values
    unsure: list[int] = field(default_factory=list)  # spots whose line to the next pot is not true

    @property
    def pot(self) -> float:
        return self.solution.pot

    @cached_property
    def spots(self) -> list[Spot]:
        """Real players get to rare spots, so all but the rarest are valued as `advise` would."""
        solution = self.solution
        likeliest = set(sorted(solution.spots, key=lambda spot: -spot.reach)[:MOST_SURE_SPOTS])
        return [solution.made_sure(s) if s in likeliest else s for s in solution.spots]

    @cached_property
    def values(self) -> Floats:
        return np.array([spot.values for spot in self.spots])

    def line(self, step: float, seats: list[int], **more: object) -> Line:
        """Values are rounded to `step` dollars, and a mixed hand never to always or never."""
        solution, value = self.solution, self.values
        often = np.array([spot.frequency for spot in self.spots])
        margins = np.array([np.max(spot.extra.get("margin", 0)) for spot in self.spots])
        largest = np.nanmax(np.abs(np.append(value, solution.seat_values)))
        if self.pot > MAX_DOLLARS or not largest < LARGEST_FIGURE * step:
            limit = dollars(MAX_DOLLARS, short=True)
            raise InputError(f"a page shows pots of up to {limit}, with values to match: use less")
        percent = np.where(often % 1 == 0, 100 * often, (100 * often).clip(1, 99))
        figures = np.where(np.isnan(value), NO_SUCH_PLAY, percent), np.nan_to_num(value / step)
        wins = solution.details.get("win_chances")
        about = {
            "pot": self.pot,
            "step": step,
            "actions": solution.spots[0].actions,
            "rough": np.flatnonzero(self.rough | (margins > MOST_DOUBT * self.pot)).tolist(),
            "unsure": self.unsure,
            "unreached": [place for place, spot in enumerate(solution.spots) if unreached(spot)],
            "worth": [round(solution.seat_values[seat] / step) for seat in seats],
            "wins": wins and [round(100 * wins[seat]) for seat in seats],
        }
        return Line(about | more, np.rint(figures).astype(np.int64).ravel(), solution.accuracy)


class Packer:
    def __init__(self) -> None:
        self._zip, self._packed = zlib.compressobj(), bytearray()
        self._lines: list[Line] = []

    @property
    def size(self) -> int:
        """The bytes that the lines so far add to the page, bar a few kilobytes in the works."""
        return len(self._packed) * 4 // 3

    def add(self, line: Json) -> "Packer":
        self._packed += self._zip.compress(f"{json.dumps(line, separators=(',', ':'))}\n".encode())
        return self

    def add_figures(self, line: Line) -> None:
        """Its steps are left out if they are those of its base."""
        earlier = list(enumerate(self._lines))
        at_pot = [pair for pair in earlier if pair[1].about["pot"] == line.about["pot"]]
        tried: dict[int | None, Ints] = {
            number: np.diff(line.figures - base.figures, prepend=0)
            for number, base in earlier[-BASES_TRIED:] + at_pot[-BASES_TRIED:]
            if base.about["steps"] == line.about["steps"] and len(base.figures) == len(line.figures)
        } or {None: np.diff(line.figures, prepend=0)}
        base = min(tried, key=lambda number: np.log1p(np.abs(tried[number])).sum())
        steps = line.about["steps"] if base is None else None
        self.add(line.about | {"base": base, "steps": steps, "changes": tried[base].tolist()})
        self._lines.append(line)

    def finish(self) -> str:
        return base64.b64encode(self._packed + self._zip.flush()).decode()
