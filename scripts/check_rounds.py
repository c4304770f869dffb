"""Measure the solver of the games of rounds, with `python -m scripts.check_rounds` and one of:

bound GAME SEATS    the bounds on what other play gains
calibrate           those bounds beside an exact reply, in small games
match NEW OLD       what one saved solution's bot wins among the other's
last-round FILE     an exact reply to the last round after a showdown
page FILE           what following the page costs against the advice
"""

import sys
import time

import numpy as np

from games import load_rules
from games.envs import SeededGame
from games.rounds import RoundsRules
from games.rounds.knowledge import read_view
from games.table import OVER
from scripts.exact_reply import exact_gain, sampled_gains
from scripts.last_round_reply import before_the_last_cards, reply_gain
from solver import files
from solver.charts.guide import guide_of
from solver.results.solution import margin_of_mean
from solver.rounds.advice import search
from solver.rounds.batches import BATCH, by_player, play, winnings
from solver.rounds.effort import Work
from solver.rounds.known_tables import table_of
from solver.rounds.playbooks import RoundsPlaybook
from solver.rounds.solutions import Solved, share_of_pots, solved
from solver.rounds.strategy import Networks
from solver.rounds.tables import new_tables, seeds
from solver.rounds.trainer import train

SMALL_GAMES = (
    ("napalm", {"seats": 2, "rounds": "2-high", "legs_to_win": 1}),
    ("napalm", {"seats": 2, "rounds": "2-high,3-low", "ranks": "89TJQKA", "legs_to_win": 2}),
    ("napalm", {"seats": 3, "rounds": "2-high,3-low", "ranks": "JQKA", "legs_to_win": 2}),
    ("guts-high-low", {"seats": 2, "rounds": "2-high-low,3-high-low", "ranks": "89TJQKA"}),
)


def table(game: str, **changes: object) -> RoundsRules:
    rules = load_rules(game, **changes)
    assert isinstance(rules, RoundsRules)
    return rules


def said(low: float, share: float, high: float) -> str:
    return f"{share:.2%} ({low:.2%} to {high:.2%})"


def bound(game: str, seats: str) -> None:
    start = time.process_time()
    accuracy = solved(table(game, seats=seats)).accuracy
    low, high = accuracy.interval or (0, 0)
    most = "" if accuracy.upper_bound is None else f", at most {accuracy.upper_bound:.2%}"
    print(f"{said(low, accuracy.exploitability, high)}{most}; {time.process_time() - start:.0f} s")


def calibrate(steps: str = "600", deals: str = "1200") -> None:
    for game, changes in SMALL_GAMES:
        rules = table(game, **changes)
        strategy = Networks(rules, train(rules, Work(int(steps), deals=4)).weights)
        lower, upper = sampled_gains(strategy, int(deals))
        most = f", upper {said(*upper)}" * (rules.seats == 2)
        print(f"{game} {changes}: exact {exact_gain(strategy):.2%}, lower {said(*lower)}{most}")


def match(new: str, old: str, games: str = "50000") -> None:
    """As a share of the pot a deal. Each game's cards are played with the one bot in every seat."""
    one, rest = (Solved.of(files.load_solution(path)).strategy for path in (new, old))
    rules, count = one.rules, int(games)
    won, pots = np.zeros((2, count))
    for start in range(0, count, BATCH):
        part = slice(start, min(start + BATCH, count))
        for hero in range(rules.seats):
            tables = new_tables(rules, seeds(part.stop - start, 8, start))
            lineup = by_player([(one if p == hero else rest).chances for p in range(rules.seats)])
            for places, live, _ in play(rules, tables, lineup):
                if live["round"][0] == live["seat"][0] == 0:
                    pots[start + places] += live["pots"].sum(axis=1)
            won[part] += winnings(rules, tables)[:, hero] - rules.first_pot / rules.seats
    print(said(*share_of_pots(won, pots)))


def last_round(path: str, deals: str = "20") -> None:
    book, rng = RoundsPlaybook(files.load_solution(path)), np.random.default_rng(0)
    gains = [reply_gain(book, before_the_last_cards(book.rules, rng)) for _ in range(int(deals))]
    print(f"{np.mean(gains):.3%} of the pot on average, and {max(gains):.3%} at most")


def page(path: str, decisions: str = "300") -> None:
    """At turns of good play, by the advice's values. Only those where the two part need them."""
    book, rng = RoundsPlaybook(files.load_solution(path)), np.random.default_rng(0)
    rules, guide, costs = book.rules, guide_of(book.solution), list[float]()
    while len(costs) < int(decisions):
        game = SeededGame(rules, 0, len(costs))
        while game.table.turn != OVER:
            view = game.table.view(game.table.turn)
            known, chances = read_view(rules, view), book.chances(view)
            action, cost = int(guide.policy(table_of(rules, known)).argmax()), 0.0
            if action != view.legal[chances.argmax()]:
                advice = search(book.strategy, known, size=16)
                cost = (advice.values[advice.best] - advice.values[action]) / view.pot
            costs.append(cost)
            game.act(rng.choice(view.legal, p=chances))
    print(f"{np.mean(costs):.2%} ± {margin_of_mean(np.array(costs)):.2%} of the pot a decision")


if __name__ == "__main__":
    checks = {
        each.__name__.replace("_", "-"): each
        for each in (bound, calibrate, match, last_round, page)
    }
    if len(sys.argv) < 2 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    checks[sys.argv[1]](*sys.argv[2:])
