"""The high-low games that are solved, and the scores that they can stand at."""

import numpy as np

from games.drop import DropRules
from games.errors import InputError

MAX_SCORES = 3**6


def check_rules(rules: DropRules) -> None:
    faults = {
        "with a cap: set cap = none": rules.cap is not None,
        "with the weenie rule: turn it off": rules.weenie,
        "with passing: set passing = false": rules.passing,
        'when all declare together: set declare = "in-turn"': rules.declare != "in-turn",
        "when the legs hold the pot: set legs_hold_pot = false": rules.legs_hold_pot,
        "for hands of one card: set cards = 2, or draw = 1": rules.hand_size != 2,
        f"past {MAX_SCORES} scores, and {rules.legs} legs at {rules.seats} seats make "
        f"{rules.legs**rules.seats:,}: use fewer of either": rules.legs**rules.seats > MAX_SCORES,
    }
    for reason, faulty in faults.items():
        if faulty:
            raise InputError(f"a high-low showdown can be played, but is not solved, {reason}")


def pots_play_alike(rules: DropRules) -> bool:
    """Whether no pot is ever anted again, so that every value is in proportion to the pot."""
    return not rules.legs and not rules.reante


def read_score(rules: DropRules, score: tuple[int, ...]) -> tuple[int, ...]:
    """Legs by seat, none each unless given; empty in a game without them."""
    if not all(isinstance(legs, int | np.integer) and 0 <= legs < rules.legs for legs in score):
        raise InputError(
            f"legs must be whole numbers from 0 to {rules.legs - 1} while the game goes on, "
            f"not {','.join(map(str, score))}"
        )
    return tuple(map(int, score)) or (0,) * (rules.seats if rules.legs else 0)
