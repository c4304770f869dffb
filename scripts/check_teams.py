"""Teams' figures beside whole games that are played out: the table in docs/collusion.md."""

import argparse
import time
from typing import Any

import numpy as np

from games import load_rules
from solver.collusion import collude
from solver.collusion.playing import play_out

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
            f"{1.96 * shares.std() / np.sqrt(games):.4f}; each loss within {furthest:.1f} errors"
        )


def continuous(ranks: int) -> None:
    for seats in range(3, 7):
        rules = load_rules("house", seats=seats, ranks=ranks, **CONTINUOUS)
        gains = [
            collude(rules.replace(weenie=weenie), seats - 1, defended=True).gain / rules.ante
            for weenie in (False, True)
        ]
        print(f"{seats} seats: {gains[0]:.4f} antes; {gains[1]:.4f} with the weenie rule")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000, help="whole games at each table")
    parser.add_argument("--ranks", type=int, help="solve continuous guts on so many cards instead")
    asked = parser.parse_args()
    if asked.ranks:
        continuous(asked.ranks)
    else:
        whole_games(asked.games)


if __name__ == "__main__":
    main()
