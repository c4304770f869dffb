"""OpenSpiel's own solvers on the two-seat, one-hand house game, written as an EFG file."""

import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import product

import numpy as np
import pyspiel

from games import load_rules
from games.arrays import Floats
from games.drop import DropRules
from games.drop.settlement import settle
from games.fast.odds import rank_deck

POT = 5.40
GOAL = 1e-6  # NashConv, as a share of the pot
STEPS_PER_CHECK = 20


def efg_game() -> pyspiel.Game:
    """Suits and the dummy are averaged out, which leaves 91 hands each and 58,059 nodes."""
    return pyspiel.load_efg_game("\n".join(_efg_lines()))


def cfr_plus_seconds(game: pyspiel.Game) -> float:
    """CPU seconds to reach the goal, not counting the checks on the way."""
    solver, seconds = pyspiel.CFRPlusSolver(game), 0.0
    while pyspiel.nash_conv(game, solver.average_policy()) > GOAL:
        start = time.process_time()
        for _ in range(STEPS_PER_CHECK):
            solver.evaluate_and_update_policy()
        seconds += time.process_time() - start
    return seconds


def linear_program_seconds(game: pyspiel.Game) -> float:
    from open_spiel.python.algorithms import sequence_form_lp

    start = time.process_time()
    sequence_form_lp.solve_zero_sum_game(game)
    return time.process_time() - start


def _efg_lines() -> Iterator[str]:
    ways, payoffs = _deals()
    hands = range(len(ways))
    yield 'EFG 2 R "guts" { "0" "1" } ""'
    yield _chance(1, ways.sum(axis=1))
    for first in hands:
        yield _chance(2 + first, ways[first])
        for second in hands:
            yield f'p "" 1 {first + 1} "{first}" {{ "out" "in" }} 0'
            for drop in payoffs[first, second]:
                yield f'p "" 2 {second + 1} "{second}" {{ "out" "in" }} 0'
                yield from (f't "" 0 "" {{ {pay:.15f} {-pay:.15f} }}' for pay in drop)


def _chance(node: int, ways: Floats) -> str:
    outcomes = " ".join(f'"{h}" {count:.0f}/{ways.sum():.0f}' for h, count in enumerate(ways))
    return f'c "" {node} "" {{ {outcomes} }} 0'


def _deals() -> tuple[Floats, Floats]:
    """The ways to deal [hand, hand]; seat 0's edge in pots, by [hand, hand, action, action]."""
    rules, deck = load_rules("house", seats=2, weenie=True), rank_deck(13, 4)
    assert isinstance(rules, DropRules)
    _, which, ways = deck.two_gone
    dummies = deck.three_gone[2][which]  # [hand, hand, dummy]
    cards = 4 * np.stack([deck.high, deck.low], axis=1)[np.indices(dummies.shape)]
    held, pots = np.stack(cards[:2], axis=-2), np.full(dummies.shape, POT)
    payoffs = []
    for drop in product([False, True], repeat=2):
        went_in = np.broadcast_to(drop, held.shape[:-1])
        result = settle(rules, pots, went_in, held, cards[2], 0 * went_in)
        edge = (result.cash[..., 0] + result.pot / 2) / POT - 1 / 2
        payoffs.append(np.average(edge, axis=-1, weights=dummies))
    return deck.ways[:, None] * ways, np.stack(payoffs, axis=-1).reshape(*ways.shape, 2, 2)


if __name__ == "__main__":
    print(cfr_plus_seconds(efg_game()))
    if find_spec("cvxpy") and find_spec("ecos"):  # the `benchmark` extra
        print(linear_program_seconds(efg_game()))
