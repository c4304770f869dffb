"""The pots at which a page holds figures, where the play changes with the pot."""

from collections.abc import Callable, Iterable
from math import ceil, floor, log

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from solver.algorithms.pot_grid import PotGrid
from solver.charts.page.packing import MOST_DOUBT, State
from solver.together import break_points, solve_pots

MIXED_STEP = 0.01  # of the pot: pots this close keep values that bend within a cent of the line
WORTH_A_POT = 2e-3  # a span that lacks values less often than this is left as it is
POTS_AT_ONCE = 12


def exact_pots(rules: DropRules, top: float) -> list[State]:
    """Values run straight between the cap and the break points, unless some hand mixes there."""
    cap = floor(100 * (rules.cap or 0))
    cents = {cap, cap + 1} if 0 < cap < 100 * top else set()
    for stretch in break_points(rules, top).stretches:
        first, last = stretch.first_cents, stretch.last_cents
        pieces = ceil(log(last / max(first, cap)) / MIXED_STEP) if (stretch.go_in % 1).any() else 1
        cents |= {
            first,
            *np.geomspace(last, min(max(first, cap), last), max(pieces, 1) + 1).round(),
        }
    return list(map(State, solve_pots(rules, [amount / 100 for amount in sorted(cents)])))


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
    values = np.nan_to_num([state.values for state in states])
    if len(grid) < 3:
        return np.full((len(grid) - 1, values.shape[1]), np.inf)
    bends = [grid.bends(spot.reshape(len(grid), -1)) for spot in values.swapaxes(0, 1)]
    return np.asarray((bends * np.diff(grid.pots) ** 2 / np.sqrt(grid.pots[1:] * grid.pots[:-1])).T)
