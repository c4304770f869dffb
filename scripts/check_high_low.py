"""Measure the high-low solver on the real deck: the figures in docs/high-low.md."""

import argparse

import numpy as np

from games import load_rules
from games.arrays import Floats
from games.drop import DropRules
from solver import Solution, make_playbook, solve
from solver.bots.making import seat_bots
from solver.bots.playing import Lineup, sittings
from solver.high_low.future import all_scores
from solver.high_low.plan import POTS, make_plan
from solver.high_low.scope import MAX_SCORES

FINE_POTS = tuple(2 ** (step / 2) for step in range(-12, 13))
MOST_SEATS_PLANNED_FINELY = 4


def played_out(solution: Solution, games: int) -> tuple[Floats, Floats]:
    """By seat, in pots: what whole games paid over the claimed value, and its 95% margin."""
    rules, pot = solution.rules, solution.pot
    lineup = Lineup(rules, seat_bots(rules, [solution], solution), 0, pot, max_hands=1000)
    money = np.concatenate([lineup.play(part).money for part in sittings(games, lineup.sitting)])
    worth = money / pot + 1 / rules.seats
    claimed = np.array(solution.seat_values) / pot
    return worth.mean(axis=0) - claimed, 1.96 * worth.std(axis=0) / np.sqrt(games)


def plan_error(rules: DropRules) -> Floats:
    """By pot of the usual plan: the most that any value moves under a far finer one, in pots."""
    usual, fine = make_plan(rules).future, make_plan(rules, FINE_POTS, MAX_SCORES).future
    same_pots = fine.edges[:, [FINE_POTS.index(pot) for pot in POTS]]
    return np.asarray(np.abs(same_pots - usual.edges).max(axis=(0, 2)) / usual.pots)


def plan_gains(solution: Solution) -> Floats:
    """By pot of the plan: the most that a seat is estimated to gain against it at any score."""
    rules, book = solution.rules, make_playbook(solution)
    assert isinstance(rules, DropRules)
    scores = [tuple(score) for score in all_scores(rules).tolist()]
    pots = np.array(POTS) * rules.first_pot
    return np.array([max(book.at(pot, score).exploitability for score in scores) for pot in pots])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["sixty-nine-ii", "fierce-howdy-doody"])
    parser.add_argument("seats", type=int, nargs="+")
    parser.add_argument("--games", type=int, default=300_000, help="whole games to play out")
    asked = parser.parse_args()
    np.set_printoptions(precision=4, suppress=True, linewidth=100)
    for seats in asked.seats:
        rules = load_rules(asked.game, seats=seats, showdown="high-low")
        assert isinstance(rules, DropRules)
        solution = solve(rules)
        print(f"{seats} seats: {solution.accuracy}")
        print(f"  pot left {solution.details['pot_left']:.3f}, next pot {solution.pot_growth:.3f}")
        print("  values", np.array(solution.seat_values) / solution.pot)
        print("  played out, off by {} +- {}".format(*played_out(solution, asked.games)))
        if rules.legs:
            print(f"  at {POTS} first pots:")
            print("    the plan's exploitability", plan_gains(solution))
            if seats <= MOST_SEATS_PLANNED_FINELY:
                print("    a finer plan moves values by", plan_error(rules))


if __name__ == "__main__":
    main()
