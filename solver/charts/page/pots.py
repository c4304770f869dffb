"""The pots at which a page holds figures, where the play changes with the pot."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from math import floor, log

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from solver.algorithms.pot_grid import PotGrid
from solver.charts.page.packing import State
from solver.together import break_points, solve_pots

# A span is halved while its middle lies this far off the line. The halves are four times closer.
EXACT_BEND, EXACT_BEND_SHARE, FREQUENCY_BEND = 0.008, 1e-4, 0.04  # dollars, of the pot, frequency
MOST_DOUBT = 0.01  # of the pot: the page shows no value that may be further off
WORTH_A_POT = 2e-3  # a span that lacks values less often than this is left as it is
POTS_AT_ONCE = 12


def exact_pots(rules: DropRules, top: float) -> Iterator[State]:
    """Both ends of each stretch between break points, and more where mixed play bends values."""
    cap = floor(100 * (rules.cap or 0))
    for stretch in break_points(rules, top).stretches:
        first, last = stretch.first_cents, stretch.last_cents
        corners = {first, last} | ({cap, cap + 1} if first <= cap < last else set())
        ends = _solved(rules, [cents / 100 for cents in sorted(corners)])
        yield from ends
        spans = list(pairwise(ends)) if (stretch.go_in % 1).any() else []
        while spans := [(low, high) for low, high in spans if high.pot - low.pot > 0.015]:
            middles = _solved(rules, [round((low.pot + high.pot) / 2, 2) for low, high in spans])
            yield from middles
            spans = [
                half
                for (low, high), middle in zip(spans, middles, strict=True)
                if _bend_shows(low, middle, high)
                for half in ((low, middle), (middle, high))
            ]


def _solved(rules: DropRules, pots: list[float]) -> list[State]:
    return list(map(State, solve_pots(rules, pots)))


def _bend_shows(low: State, middle: State, high: State) -> bool:
    """Whether the middle lies off the line on a page, which gives cents and whole percents."""
    line = PotGrid.of([low.pot, high.pot]).read(np.array([low.figures, high.figures]), middle.pot)
    often, value = abs(middle.figures - line).max(axis=(1, 2, 3))
    return bool(often > FREQUENCY_BEND or value > max(EXACT_BEND, EXACT_BEND_SHARE * middle.pot))


def some_pots(
    solved: Callable[[list[float]], list[State]], pots: Iterable[float], opening: float, most: int
) -> list[State]:
    """`pots`, and more where lines between them are in doubt. The nearest to `opening` is first."""

    def distance(pot: float) -> float:
        return abs(log(pot / opening))

    wanted, tried, by_pot = sorted(pots, key=distance)[:most], set[float](), dict[float, State]()
    while wanted:
        tried |= set(wanted)
        by_pot |= {state.pot: state for state in solved(wanted)}
        grid, states = PotGrid.of(by_pot), [by_pot[pot] for pot in sorted(by_pot)]
        unsure = _doubts(grid, states) > MOST_DOUBT
        reach = np.array([[spot.reach for spot in state.solution.spots] for state in states])
        # How often a player would go without values, if pots were spread evenly in proportion.
        lacking = (unsure * reach[1:]).sum(axis=1) * np.diff(np.log(grid.pots))
        middles = np.sqrt(grid.pots[1:] * grid.pots[:-1]).round(2).tolist()
        worst = [middles[span] for span in np.argsort(-lacking) if lacking[span] > WORTH_A_POT]
        wanted = [pot for pot in worst if pot not in tried][: min(most - len(tried), POTS_AT_ONCE)]
    for state, spots in zip(states, unsure, strict=False):
        state.unsure = np.flatnonzero(spots).tolist()
    return sorted(states, key=lambda state: distance(state.pot))


def _doubts(grid: PotGrid, states: list[State]) -> Floats:
    """[span, spot]: how far a line may be off, as a share of the pot, if values turn sharply."""
    values = np.nan_to_num([state.figures[1] for state in states])
    if len(grid) < 3:
        return np.full((len(grid) - 1, values.shape[1]), np.inf)
    bends = [grid.bends(spot.reshape(len(grid), -1)) for spot in values.swapaxes(0, 1)]
    return np.asarray((bends * np.diff(grid.pots) ** 2 / np.sqrt(grid.pots[1:] * grid.pots[:-1])).T)
