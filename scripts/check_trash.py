"""Measure Pass the Trash on the real deck: the table in its page of the docs."""

import argparse

import numpy as np

from games import load_rules
from solver import solve
from solver.trade.modelled_lives import modelled_lives


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seats", type=int, nargs="+")
    parser.add_argument("--ties", choices=["all", "first"], default="all")
    asked = parser.parse_args()
    for seats in asked.seats:
        rules = load_rules("pass-the-trash", seats=seats, ties=asked.ties)
        solution = solve(rules)
        wins, accuracy = solution.details["win_chances"], solution.accuracy
        if accuracy.interval:
            error = solution.details["model_error"]
            gain = f"at most {accuracy.interval[1]:.0e} in a hand"
            gap = f"{100 * error['largest']:.2f} ± {100 * error['margin']:.2f}"
        else:
            gain, model = f"{accuracy.whole_game:.0e} in the game", modelled_lives(rules)
            modelled = model.solve_quickly(solution.score).payoffs(model.recall.rows)
            gap = f"{100 * np.abs(modelled - wins).max():.2f}"
        chances = ", ".join(f"{100 * chance:.1f}" for chance in wins)
        print(f"| {seats} | {chances} | {gain} | {gap} |", flush=True)


if __name__ == "__main__":
    main()
