"""Time `guts advise` from cold at a seeded sample of ordinary tables.

They have 4 to 8 seats, two to five cards, and up to three house rules each. It prints a line for
each, and exits 1 if any is unconverged or refused.
"""

import argparse
import random
import sys
from collections.abc import Iterator
from statistics import median

from games import InputError, load_rules

TABLES = 60
HANDS = {2: "K9", 3: "AK2", 4: "AAK7", 5: "AAK72"}
GAMES = {2: "house", 3: "three-card-guts", 4: "three-card-guts", 5: "five-card-guts"}
HOUSE_RULES: list[dict[str, object]] = [
    {"declare": "in-turn"},
    {"declare": "in-turn"},  # twice, as so many tables play it
    {"declare": "in-turn", "second_chance": True},
    {"weenie": True},
    {"cap": 5},
    {"cap": 5, "cap_winnings": True},
    {"dummy": "lone"},
    {"dummy": "always"},
    {"reante": True},
    {"showdown": "low"},
    {"showdown": "high-low"},
    {"wild": "2"},
    {"wild": "lowest"},
    {"jokers": 2},
    {"losers": "worst"},
    {"losers_pay": "winner"},
    {"qualifier": "pair"},
    {"legs": 3},
    {"legs": 3, "legs_hold_pot": True},
]


def tables(seed: int = 0) -> Iterator[str]:
    """The arguments of a command for each. A mix that the rules refuse is drawn again."""
    rng, found = random.Random(seed), 0
    while found < TABLES:
        cards = rng.choice([2, 2, 3, 3, 4, 5])
        chosen: dict[str, object] = {"seats": rng.randint(4, 8), "cards": cards}
        for rule in rng.sample(HOUSE_RULES, rng.randint(0, 3)):
            chosen |= rule
        try:
            load_rules(GAMES[cards], **chosen)
        except InputError:
            continue
        found += 1
        flags = (f"--set {name}={str(value).lower()}" for name, value in chosen.items())
        yield " ".join(["advise", HANDS[cards], GAMES[cards], *flags])


def main() -> int:
    from benchmark import guts

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    runs = []
    for line in tables(parser.parse_args().seed):
        runs.append(done := guts(line))
        verdict = "" if done.converged else " NOT CONVERGED"
        print(f"{done.seconds:5.1f} s {done.megabytes:4.0f} MB  {line}{verdict}", flush=True)
    seconds, megabytes = [run.seconds for run in runs], max(run.megabytes for run in runs)
    print(f"median {median(seconds):.1f} s, worst {max(seconds):.1f} s, most {megabytes:.0f} MB")
    return int(not all(run.converged for run in runs))


if __name__ == "__main__":
    sys.exit(main())
