"""Measure the one-deal variants on the real deck: the tables in docs/variants.md."""

import argparse

import numpy as np

from games import load_rules
from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.envs import BatchedGuts
from solver import Solution, solve
from solver.tree.evaluate import evaluate, spot_counts
from solver.tree.stakes import stakes
from solver.tree.worth import Worth

VARIANTS = (
    "two-card-guts",
    "chaos-ii",
    "two-card-guts-ii",
    "nuclear-guts",
    "two-card-guts-iii",
    "fierce",
    "fierce-howdy-doody",
    "joker-fierce",
    "pass-guts",
)


def play_by_seat(solution: Solution) -> list[Floats]:
    """By seat, [spot, hand]."""
    assert isinstance(solution.rules, DropRules)
    ends = np.cumsum(spot_counts(solution.rules))
    return np.split(np.array([spot.go_in for spot in solution.spots]), ends[:-1])


def recount(solution: Solution, order: int | None) -> float:
    """Exploitability by a fresh count, with the next pot worth what the solution claims."""
    rules, pot = solution.rules, solution.pot
    assert isinstance(rules, DropRules)
    worth = Worth(rules, np.array([pot]), np.array([solution.seat_values]) - pot / rules.seats)
    table, go_in = stakes(rules, [pot]), [play[None] for play in play_by_seat(solution)]
    found = evaluate(rules, table, go_in, worth.after(table.next_pots), order)
    return float(found.best_gains(go_in).max() / pot)


def played_out(solution: Solution, games: int) -> tuple[Floats, Floats]:
    """By seat, in pots: what whole games paid over the claimed value, and its standard error."""
    rules, pot, go_in = solution.rules, solution.pot, play_by_seat(solution)
    assert isinstance(rules, DropRules)
    tables, rng = BatchedGuts(rules, pot=pot, games=range(games)), np.random.default_rng(0)
    money = np.full((games, rules.seats), pot / rules.seats)
    while len(tables):
        views = tables.views()
        spots = views.before @ 2 ** np.arange(views.seat)[::-1]
        held = hands(rules).index[tuple(views.cards.T)]
        result = tables.step((rng.random(len(held)) < go_in[views.seat][spots, held]).astype(int))
        money[result.game] += result.rewards
    return (money.mean(axis=0) - solution.seat_values) / pot, money.std(axis=0) / pot / games**0.5


def exploitability(solution: Solution) -> str:
    """The exact figure; or a count one order finer than the solver's, and the sampled bound."""
    if solution.accuracy.interval is None:
        return f"{solution.exploitability:.0e}"
    finer = recount(solution, solution.details["count"]["order"] + 1)
    return f"{finer:.0e} ({solution.accuracy.interval[1]:.0e})"


def shares(solution: Solution) -> str:
    return " ".join(f"{100 * value / solution.pot:.1f}" for value in solution.seat_values)


def playout(solution: Solution, games: int) -> str:
    misses, errors = played_out(solution, games)
    seat = abs(misses / errors).argmax()
    return f"seat {seat} is off by {misses[seat]:+.4f}, standard error {errors[seat]:.4f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=VARIANTS)
    parser.add_argument("--seats", type=int, nargs="+", default=range(2, 9))
    parser.add_argument("--games", type=int, default=0, help="whole games to play out")
    asked = parser.parse_args()
    for game in asked.variants:
        for seats in asked.seats:
            solution = solve(load_rules(game, seats=seats))
            parts = [
                exploitability(solution),
                f"growth {solution.pot_growth:.2f}",
                shares(solution),
            ]
            parts += [playout(solution, asked.games)] if asked.games else []
            print(game, seats, *parts, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
