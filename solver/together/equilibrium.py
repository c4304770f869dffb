"""CFR for the simultaneous drop. All seats share one strategy, and all pots share one array."""

from collections.abc import Sequence

import numpy as np

from games.arrays import Floats
from games.table import IN
from solver.cfr import Cfr
from solver.together.finish import finish
from solver.together.sketch import rough_gain
from solver.together.values import Drop

STEPS = 60  # between corrections
MOST_ROUNDS = 12


def equilibria(drop: Drop, stakes: Sequence[float]) -> list[Floats]:
    """How often each hand goes in, at each stake. One that is not found gets CFR's last answer.

    CFR's early strategies are too ragged to count exactly. So it runs on the rough model, plus
    the difference between the exact and the rough gains at its last answer.
    """
    chances, all_stakes = drop.hands.chances, np.array(stakes)
    cfr = Cfr([(2, len(stakes), len(chances))])
    correction = np.zeros((len(stakes), len(chances)))
    values = np.zeros((2, *correction.shape))  # folding stays at zero: only the gain matters

    def evaluate(_: int, strategies: Sequence[Floats]) -> Floats:
        values[IN] = rough_gain(drop.rules, chances, strategies[0][IN], all_stakes) + correction
        return values

    found: list[Floats | None] = [None] * len(stakes)
    for rounds in range(MOST_ROUNDS):
        cfr.run(evaluate, STEPS)
        guesses = _as_thresholds(cfr.current[0][IN], chances)
        rough = rough_gain(drop.rules, chances, guesses, all_stakes)
        for pot, stake in enumerate(stakes):
            if found[pot] is None:
                correction[pot] = drop.gain(guesses[pot], stake) - rough[pot]
                found[pot] = finish(drop, guesses[pot], stake) if rounds else None
        if all(go_in is not None for go_in in found):
            break
    return [guess if go_in is None else go_in for go_in, guess in zip(found, guesses, strict=True)]


def _as_thresholds(go_in: Floats, chances: Floats) -> Floats:
    """As many hands of each shape as `go_in[pot]` plays, but the best ones: quick to count."""
    tidy = np.empty_like(go_in)
    for chance in np.unique(chances):
        shape = chances == chance
        played = go_in[:, shape].round().sum(axis=1, keepdims=True)
        tidy[:, shape] = np.arange(shape.sum())[::-1] < played
    return tidy
