"""A table's states as compressed text, which `figures.js` unpacks.

Each state is a line of JSON. Its figures are whole numbers, [often or value, spot, action, hand].
From them are taken those of an earlier state, its base, and then each from the next. That leaves
mostly zeros, since neighbouring pots, scores and hands are much alike.
"""

import base64
import json
import zlib
from collections import deque
from typing import Any

import numpy as np

from games.arrays import Ints
from games.errors import InputError
from games.money import MAX_DOLLARS, dollars
from games.rounds import RoundsRules
from solver.charts.page.scores import Score
from solver.charts.page.states import State
from solver.charts.spots import unreached
from solver.results.solution import Accuracy, Solution, worst

NO_SUCH_PLAY = -1  # in place of a percent: the hand is not held here, or may not take the action
CENT_FRACTION = 0.002  # dollars; values are shown to the cent
FINEST, COARSEST, SAMPLED = 2e-5, 2e-3, 4e-3  # steps of value, as shares of the pot
LARGEST_FIGURE = 2**48  # JavaScript's whole numbers are exact up to 2**53
BASES_TRIED = 3


class Packer:
    def __init__(self, any_pot: bool) -> None:
        """With `any_pot` the page scales one state to every pot, which takes finer steps."""
        self._any_pot = any_pot
        self._zip = zlib.compressobj()
        self._packed = bytearray()
        self._listings: dict[str, int] = {}
        self._latest: deque[tuple[int, Ints]] = deque(maxlen=BASES_TRIED)
        self._latest_at_pot: dict[float, tuple[int, Ints]] = {}
        self._accuracies: list[Accuracy] = []

    @property
    def size(self) -> int:
        """The bytes that the states so far add to the page, bar a few kilobytes in the works."""
        return len(self._packed) * 4 // 3

    @property
    def accuracy(self) -> Accuracy:
        """The first state's, or a worse one. A plan's estimates have no measure of their own."""
        first, *others = self._accuracies
        return worst([first, *(other for other in others if other.method != "lower-bound")])

    def add(self, key: Score, state: State) -> None:
        solution, step = state.solution, self._step(state)
        figures = _whole_figures(state, step)
        base, changes = self._against_best_base(figures, state.pot)
        line = {
            "key": key,
            "pot": state.pot,
            "step": step,
            "base": base,
            "changes": changes.tolist(),
            "listing": self._listing(solution),
            "unreached": [place for place, spot in enumerate(solution.spots) if unreached(spot)],
            "worth": [round(state.scale * value / step) for value in solution.seat_values],
            "wins": [round(100 * chance) for chance in solution.details.get("win_chances", ())],
        }
        self._packed += self._zip.compress(f"{compact_json(line)}\n".encode())
        self._latest.append((len(self._accuracies), figures))
        self._latest_at_pot[state.pot] = self._latest[-1]
        self._accuracies.append(solution.accuracy)

    def finish(self) -> str:
        return base64.b64encode(self._packed + self._zip.flush()).decode()

    def _step(self, state: State) -> float:
        rules = state.solution.rules
        stake = state.pot if rules.first_pot else rules.seats * rules.ante
        if isinstance(rules, RoundsRules):
            return SAMPLED * stake
        if self._any_pot:
            return FINEST * stake
        return min(max(CENT_FRACTION, FINEST * stake), COARSEST * stake)

    def _against_best_base(self, figures: Ints, pot: float) -> tuple[int | None, Ints]:
        earlier = [*self._latest, *filter(None, [self._latest_at_pot.get(pot)])]
        tried: list[tuple[int | None, Ints]] = [(None, np.diff(figures, prepend=0))]
        for number, base in earlier:
            if len(base) == len(figures):
                tried.append((number, np.diff(figures - base, prepend=0)))
        return min(tried, key=lambda pair: np.log1p(np.abs(pair[1])).sum())

    def _listing(self, solution: Solution) -> Any:
        """The list of spots, or the number of the earlier state that has the same list."""
        listing = {
            "rows": [(spot.seat, spot.before, spot.situation) for spot in solution.spots],
            "sameAs": solution.details.get("same_as"),
        }
        first = self._listings.setdefault(compact_json(listing), len(self._accuracies))
        return listing if first == len(self._accuracies) else first


def compact_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def packed_json(data: Any) -> str:
    return base64.b64encode(zlib.compress(f"{compact_json(data)}\n".encode())).decode()


def _whole_figures(state: State, step: float) -> Ints:
    """A mixed hand is never rounded to always or never."""
    often, value = state.figures
    largest = np.nanmax(np.abs(np.append(value, state.solution.seat_values)))
    if state.pot > MAX_DOLLARS or not largest < LARGEST_FIGURE * step:
        limit = dollars(MAX_DOLLARS, short=True)
        raise InputError(f"a page shows pots of up to {limit}, and values to match: solve again")
    percent = np.where(often % 1 == 0, 100 * often, (100 * often).clip(1, 99))
    figures = np.where(np.isnan(value), NO_SUCH_PLAY, percent), np.nan_to_num(value / step)
    return np.rint(figures).astype(np.int64).ravel()
