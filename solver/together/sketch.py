"""A quick, rough model of the drop, for CFR's many steps. Exact counts then correct it."""

import numpy as np

from games.arrays import Floats
from games.drop import DropRules


def rough_gain(rules: DropRules, chances: Floats, go_in: Floats, stakes: Floats) -> Floats:
    """[pot, hand]: what going in gains if hands are independent, and a tie is a coin toss."""
    others, stake = rules.seats - 1, stakes[:, None]
    entering = chances * go_in
    at_most = entering.cumsum(axis=1)
    folds = 1 - at_most[:, -1:]
    nobody = folds**others
    best = (folds + at_most - entering / 2) ** others
    dummy_wins = 1 - chances.cumsum() + chances / 2

    # `lost` is the chance of being best and losing to the dummy. `staying` is how much more often
    # the pot stays, with one more match in it, if one goes in than if one folds.
    if rules.dummy == "none":
        lost, staying = np.zeros_like(go_in), -nobody
    elif rules.dummy == "lone":
        lost = nobody * dummy_wins
        rival_loses = others * folds ** (others - 1) * (entering * dummy_wins).sum(1, keepdims=True)
        staying = lost - nobody - rival_loses
    else:
        lost = best * dummy_wins
        best_rival = np.diff((folds + at_most) ** others, axis=1, prepend=nobody)
        staying = lost - nobody - (best_rival * dummy_wins).cumsum(axis=1)

    wins = best - lost
    gain = wins - stake * (1 - wins) + (staying * (1 + stake) + stake) / rules.seats
    if rules.weenie:
        is_weenie = (chances - entering).cumsum(axis=1) ** others
        gain += stake * (is_weenie - nobody / rules.seats)
    return np.asarray(gain)
