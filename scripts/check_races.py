"""Measure the races for legs on the real deck: the figures in their page of the docs."""

import argparse

import numpy as np

from games import load_rules
from games.arrays import Floats
from solver import Solution, make_chart, solve
from solver.bots.players import seat_bots
from solver.matches.games import Lineup, sittings
from solver.results.solution import NORMAL_MARGIN


def played_out(solution: Solution, games: int) -> Floats:
    """[game, seat]: the money won in whole games."""
    rules = solution.rules
    lineup = Lineup(rules, seat_bots(rules, [solution], solution), 0, solution.pot, max_hands=1000)
    return np.concatenate([lineup.play(part).money for part in sittings(games, lineup.sitting)])


def report(what: str, claimed: Floats, samples: Floats) -> None:
    margin = NORMAL_MARGIN * samples.std(axis=0).max() / np.sqrt(len(samples))
    print(f"  {what}: claimed {claimed}, played out {samples.mean(axis=0)} +- {margin:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["tennessee-guts", "arkansas-guts"])
    parser.add_argument("seats", type=int, nargs="+")
    parser.add_argument("--games", type=int, default=5000, help="whole games to play out")
    asked = parser.parse_args()
    np.set_printoptions(precision=4, suppress=True)
    for seats in asked.seats:
        rules = load_rules(asked.game, seats=seats)
        solution, worst = solve(rules), make_chart([rules]).accuracy
        print(f"{seats} seats: exploitability at most {worst.exploitability:.1e} at every score")
        money = played_out(solution, asked.games)
        report("money", np.array(solution.seat_values) - solution.pot / seats, money)
        final = solution.details["final_pot"] / solution.pot
        print(f"  next pot {solution.pot_growth:.3f} and final pot {final:.2f} first pots")


if __name__ == "__main__":
    main()
