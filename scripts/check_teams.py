"""Teams' figures beside whole games that are played out: the tables in docs/collusion.md."""

import argparse
import time
from typing import Any

import numpy as np

from games import load_rules
from solver.collusion import collude
from solver.collusion.dealt_games import play_out
from solver.collusion.limits import USUAL_WORK
from solver.results.solution import margin_of_mean

CONTINUOUS = {"cards": 1, "suits": 1, "dummy": "none", "cap": None}
TABLES: list[tuple[str, dict[str, Any], dict[str, Any]]] = [
    ("house", {"seats": 6}, {"team": 2, "signals": True}),
    ("house", {"seats": 6, "weenie": True}, {"team": 2, "signals": True}),
    ("house", {"seats": 6}, {"team": 3, "signals": True}),
    ("house", {"seats": 6}, {"team": 5}),
    ("house", {"seats": 6}, {"team": 5, "defended": True}),
    ("house", {"seats": 3}, {"team": 2, "signals": True, "defended": True}),
    ("two-card-guts", {"seats": 6}, {"team": 2}),
    ("two-card-guts", {"seats": 6}, {"team": 2, "signals": True}),
    ("fierce", {"seats": 4}, {"team": 2, "signals": True}),
    ("three-card-guts", {"seats": 4}, {"team": 2, "signals": True}),
]


def whole_games(games: int) -> None:
    for game, changes, team in TABLES:
        began = time.process_time()
        found = collude(load_rules(game, **changes), **team)
        took = time.process_time() - began
        losses = play_out(found, games)
        shares = found.honest_share + losses.sum(axis=1) / found.pot
        errors = losses.std(axis=0) / np.sqrt(games)
        furthest = (abs(losses.mean(axis=0) - list(found.losses.values())) / errors).max()
        print(
            f"{game} {changes} {team}: {found.team_share:.4f} +- {found.margin:.4f} "
            f"({found.method}, {took:.0f} s); played {shares.mean():.4f} +- "
            f"{margin_of_mean(shares):.4f}; each loss within {furthest:.1f} errors"
        )


def continuous() -> None:
    for deck, ranks, work in [("100 real cards", 100, USUAL_WORK), ("continuous", 400, 0)]:
        for weenie in (False, True):
            rules = load_rules("house", ranks=ranks, weenie=weenie, **CONTINUOUS)
            found = (
                collude(rules.replace(seats=seats), seats - 1, defended=True, work=work)
                for seats in range(3, 7)
            )
            antes = " ".join(f"{each.gain / rules.ante:.4f}" for each in found)
            print(f"{deck}, weenie {weenie}: {antes} antes at 3 to 6 seats")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000, help="whole games at each table")
    parser.add_argument("--continuous", action="store_true", help="solve continuous guts instead")
    asked = parser.parse_args()
    if asked.continuous:
        continuous()
    else:
        whole_games(asked.games)


if __name__ == "__main__":
    main()
