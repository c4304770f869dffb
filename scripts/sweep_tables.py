"""A seeded sample of ordinary tables, for the benchmark.

They have 4 to 8 seats, two to five cards, and up to three house rules each.
"""

import random
from collections.abc import Iterator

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
