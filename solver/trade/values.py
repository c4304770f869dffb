"""What each choice in a hand is worth, given everyone's play.

Play is one array a seat, [spot, rank]: how often to keep. Payoffs are [lowest seats, column],
so one pass values any number of ways to score the hand.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array

from games.arrays import Floats
from solver.trade.graph import Graph, Turn

# Everyone slips this often, so that spots which good play never reaches still have a best play.
TREMBLE = 1e-13
UNREACHED = 1e-11  # a chance this small comes only from a slip


def reaches(graph: Graph, keep: Sequence[Floats]) -> list[Floats]:
    """By seat, [state]: the chance of getting there. Last, the chances of the lowest seats."""
    found = [graph.deal]
    for turn, often in zip(graph.turns, keep, strict=True):
        found.append(advance(turn, often, found[-1]))
    return found


def advance(turn: Turn, keep: Floats, reach: Floats) -> Floats:
    """The chances of the states after this turn, from those before it."""
    return np.asarray(turn.moves.T @ (_choices(turn, keep).T @ reach))


def by_knowledge(graph: Graph, seat: int, reach: Floats) -> Floats:
    """[spot, rank]: the chance of holding that rank in that spot."""
    turn = graph.turns[seat]
    chances = np.bincount(turn.knows, reach, len(turn.spots) * graph.ranks)
    return np.asarray(chances, dtype=np.float64).reshape(-1, graph.ranks)


def futures(graph: Graph, keep: Sequence[Floats], payoffs: Floats) -> Iterator[tuple[int, Floats]]:
    """Each seat from the dealer back, and the payoff to come: [action and position, column]."""
    for seat, turn in reversed(list(enumerate(graph.turns))):
        after = turn.moves @ payoffs
        yield seat, after
        payoffs = _choices(turn, keep[seat]) @ after


def choice_values(graph: Graph, seat: int, reach: Floats, future: Floats) -> Floats:
    """[action, spot, rank, column]: a payoff times the chance of being there."""
    turn = graph.turns[seat]
    shape = len(turn.spots) * graph.ranks, len(future) // 2
    beliefs = coo_array((reach, (turn.knows, turn.position)), shape)
    values = [beliefs @ after for after in np.split(future, 2)]
    return np.reshape(values, (2, len(turn.spots), graph.ranks, -1))


def _choices(turn: Turn, keep: Floats) -> csr_array:
    """[state, action and position]."""
    actions = np.stack([1 - keep.ravel(), keep.ravel()], axis=1).clip(TREMBLE, 1 - TREMBLE)
    positions = turn.moves.shape[0] // 2
    columns = np.stack([turn.position, turn.position + positions], axis=1)
    starts = np.arange(0, columns.size + 1, 2, dtype=np.int32)
    return csr_array(
        (actions[turn.knows].ravel(), columns.ravel(), starts), (len(columns), 2 * positions)
    )
