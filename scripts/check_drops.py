"""Solve drop games on the real deck, and check by whole games that they pay what they claim.

With no game named, it takes every mix of seven common rules, and plays out some. It prints a line
for each table, and exits 1 if any is unconverged, or is paid other than it claims.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from games import Rules, load_rules
from games.arrays import Floats
from games.envs import BatchedGuts
from solver import Solution, solve
from solver.bots.bot import batch_actions
from solver.bots.built_in import SolutionBot
from solver.drop.profiles import EndlessError

CHOICES: list[list[dict[str, Any]]] = [
    [{"declare": "together"}, {"declare": "in-turn"}],
    [{"showdown": "high"}, {"showdown": "high-low"}],
    [{}, {"legs": 3}, {"legs": 3, "legs_hold_pot": True}],
    [{"cap": 3}, {"cap": None}],
    [{"weenie": False}, {"weenie": True}],
    [{"dummy": "none"}, {"dummy": "lone"}, {"dummy": "always"}],
    [{"cards": 1}, {"cards": 2}],
]
HOUSE_RULES: list[dict[str, Any]] = [
    *({"wild": wild} for wild in ("lowest", "turned", "spades", "Js Jh")),
    {"wild": "7", "draw": 1, "wild_kills": True},
    {"wild": "7", "draw": 1, "wild_kills": True, "killed_match": False},
    {"common": 1},
    {"cards": 3, "draw": 3, "order": "royal flush"},
    {"dummy": "always", "dummy_cards": 4},
    {"dummy": "lone", "dummy_wild": "357"},
    {"cards": 3, "best_hand": "333"},
    {"qualifier": "queen high"},
    {"qualifier": "pair", "qualifier_for": "lone", "cap": 1},
    {"losers_pay": "winner"},
    {"weenie_pays": 0.5, "dummy": "lone", "cap": 1},
    {"weenie_pays": "antes", "dummy": "lone", "cap": 1},
    {"second_chance": "dealer"},
]
PLAY_EVERY = 11  # of the mixes
FAR_OFF = 4  # standard errors


def mixes() -> Iterator[dict[str, Any]]:
    for chosen in product(*CHOICES):
        yield {key: value for choice in chosen for key, value in choice.items()}


def played_out(solution: Solution, games: int) -> tuple[Floats, Floats]:
    """By seat, in pots: what whole games paid over the claimed value, and its standard error."""
    rules, pot, bot = solution.rules, solution.pot, SolutionBot(solution)
    tables, rng = BatchedGuts(rules, pot=pot, games=range(games)), np.random.default_rng(0)
    money = np.full((games, rules.seats), pot / rules.seats)
    while len(tables):
        views = tables.views()
        result = tables.step(batch_actions([bot], 0 * views.player, views, rng))
        money[result.game] += result.rewards
    return (money.mean(axis=0) - solution.seat_values) / pot, money.std(axis=0) / pot / games**0.5


def check(rules: Rules, games: int) -> tuple[str, str]:
    """A verdict, and the figures behind it."""
    start = time.process_time()
    try:
        solution = solve(rules)
    except EndlessError as error:
        return "no finite value", str(error)
    top = solution.accuracy.interval[1] if solution.accuracy.interval else solution.exploitability
    shares = " ".join(f"{100 * value / solution.pot:.1f}" for value in solution.seat_values)
    figures = f"{solution.method} {solution.exploitability:.0e}"
    figures += f" (at most {top:.1e})" * (solution.method != "lower-bound")
    figures += f" in {time.process_time() - start:.1f} s; shares {shares}"
    figures += f"; growth {solution.pot_growth:.2f}"
    verdict = "NOT CONVERGED" if solution.accuracy.missed else "solved"
    if games:
        misses, errors = played_out(solution, games)
        worst = abs(misses / errors).argmax()
        figures += f"; played out {misses[worst]:+.4f} ± {errors[worst]:.4f}"
        verdict = "PAID OTHERWISE" if abs(misses[worst]) > FAR_OFF * errors[worst] else verdict
    return verdict, figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("named", nargs="*", metavar="GAME")
    parser.add_argument("--house-rules", action="store_true", help="each alone, in two-card guts")
    parser.add_argument("--seats", type=int, nargs="+", default=[3])
    parser.add_argument("--games", type=int, default=100_000, help="at each table that is played")
    parser.add_argument("--only", type=int, nargs="+", metavar="NUMBER", help="of the tables")
    parser.add_argument("--jobs", type=int, default=1)
    asked = parser.parse_args()
    games = [(game, dict[str, Any]()) for game in asked.named]
    games += [("two-card-guts", rule) for rule in HOUSE_RULES if asked.house_rules]
    every = 1 if games or asked.only else PLAY_EVERY
    games = games or [("house", mix) for mix in mixes()]
    tables = [(game, {"seats": seats} | mix) for game, mix in games for seats in asked.seats]
    chosen = [each for each in enumerate(tables) if not asked.only or each[0] in asked.only]
    results = Parallel(asked.jobs, return_as="generator")(
        delayed(check)(load_rules(game, **mix), asked.games * (number % every == 0))
        for number, (game, mix) in chosen
    )
    verdicts = []
    for (number, (game, mix)), (verdict, figures) in zip(chosen, results, strict=True):
        changes = " ".join(f"{key}={value}" for key, value in mix.items())
        print(f"{number} {game} {changes} | {verdict} | {figures}", flush=True)
        verdicts.append(verdict)
    print(", ".join(f"{verdicts.count(each)} {each}" for each in dict.fromkeys(verdicts)))
    return int(any(verdict.isupper() for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
