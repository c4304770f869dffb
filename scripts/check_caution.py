"""Do whole games pay a cautious player the sure amount claimed, and more of it than ordinary play?

python scripts/check_caution.py [GAMES]
"""

import sys
from typing import NamedTuple

import numpy as np

from games import load_rules
from games.rules import Rules
from solver.bots import Bot, simulate
from solver.exploit import best_reply, cautious_reply
from solver.results.solution import NORMAL_MARGIN

# The rules, how the others play, the first pot and the bankroll.
TABLES = [
    (load_rules(seats=3, dummy="none"), ">=K5", 12, 20),
    (load_rules(seats=6), ">=Q2", 6, 10),
    (load_rules(seats=4, weenie=True), "equilibrium", 6, 10),
    (load_rules(seats=3, cap=None), ">=K2", 4, 10),
    (load_rules("two-card-guts", seats=4), ">=K2", 4, 10),
    (load_rules("two-card-guts", seats=3, second_chance=True, reante=True), ">=K2", 4, 10),
    (load_rules("tennessee-guts", seats=3, cap=2), "Qc+", 2, 10),
    (load_rules("sixty-nine-ii", seats=2, cap=3), "equilibrium", 4, 10),
    (load_rules("three-card-guts", seats=3, showdown="high-low"), "equilibrium", 4, 10),
]


class Outcome(NamedTuple):
    mean: float
    sure: float
    margin: float  # of the sure amount, at 95%


def outcome(bot: Bot, against: str, pot: float, bankroll: float, games: int) -> Outcome:
    played = simulate(bot.rules, [bot], against=against, games=games, evening=1, pot=pot)
    money, times = np.array(list(played.nights[0].won.counts.items())).T
    dread = np.exp(-money / bankroll)
    mean = np.average(dread, weights=times)
    spread = np.sqrt(np.average((dread - mean) ** 2, weights=times) / games)
    sure, margin = -bankroll * np.log(mean), NORMAL_MARGIN * bankroll * spread / mean
    return Outcome(float(np.average(money, weights=times)), float(sure), float(margin))


def check(rules: Rules, against: str, pot: float, bankroll: float, games: int) -> None:
    reply = cautious_reply(rules, bankroll, against=against, pot=pot)
    ordinary = best_reply(rules, against=against, pot=pot)
    careful, usual = (outcome(r.bot, against, pot, bankroll, games) for r in (reply, ordinary))
    assert reply.standing.caution
    print(
        f"{rules.game}, {rules.seats} seats, against {against}: claims a sure "
        f"{reply.standing.caution.sure:+.3f}, gets {careful.sure:+.3f} ± {careful.margin:.3f}, "
        f"ordinary play {usual.sure:+.3f}; claims a mean of {reply.earnings:+.3f}, gets "
        f"{careful.mean:+.3f}, ordinary play {usual.mean:+.3f}",
        flush=True,
    )


if __name__ == "__main__":
    for table in TABLES:
        check(*table, games=int(sys.argv[1]) if sys.argv[1:] else 100_000)
