"""The chances of how a simultaneous drop ends, when everyone else plays one strategy."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.fast import odds
from games.fast.odds import RankDeck


class Contest(NamedTuple):
    """Chances by [the best hand beats or ties the dummy, others who hold it, own hand].

    A dummy that does not play is beaten. What the chances leave over is the dummy's win.
    """

    mine: Floats  # one goes in, and holds the best hand
    better: Floats  # one goes in, and another holds better
    theirs: Floats  # one folds, and someone else goes in
    nobody: Floats  # [hand]: all the others fold
    others_in: Floats  # [hand]: how many go in, on average


@lru_cache(maxsize=4096)
def contest(deck: RankDeck, others: int, dummy: str, go_in_bytes: bytes) -> Contest:
    """Exact, card removal included. The others go in as often as `go_in`, by hand."""
    go_in = np.frombuffer(go_in_bytes)
    nobody = odds.nobody_in(deck, others, go_in)
    levels = range(int(np.argmax(go_in > 0)) if go_in.any() else len(deck), len(deck))
    best = odds.best_of_others(deck, others, go_in, 1 - go_in, levels, dummy == "always")
    mine, better = _mine_and_better(deck, best, levels)
    theirs = best.sum(axis=0)
    theirs[:, 0] = 0
    mine[0, 0, : levels.start] = nobody[: levels.start]
    if dummy == "always":
        alone = odds.alone_against_dummy(deck, others, go_in)
        mine[:, 0, : levels.start] = alone[:, : levels.start]
    if dummy == "lone":
        mine[0, 0] -= nobody
        mine[:, 0] += odds.alone_against_dummy(deck, others, go_in)
        ties, loses = odds.rival_against_dummy(deck, others, go_in)
        theirs[:, 1] += [-ties - loses, ties]
    return Contest(mine, better, theirs, nobody, odds.mean_in(deck, others, go_in))


def weenies(deck: RankDeck, others: int, go_in: Floats, nobody: Floats) -> Floats:
    """[one's own hand is best or another is, others who hold the best, hand]: all of them fold."""
    folds = 1 - go_in
    levels = range(int(np.flatnonzero(folds).max(initial=-1)) + 1)
    best = odds.best_of_others(deck, others, folds, np.zeros_like(folds), levels)
    (mine, _), (better, _) = _mine_and_better(deck, best, levels)
    mine[0, levels.stop :] = nobody[levels.stop :]
    return np.array([mine, better])


def _mine_and_better(deck: RankDeck, best: Floats, levels: range) -> tuple[Floats, Floats]:
    """The chances that the best level is that of one's own hand, and that it is higher."""
    mine = np.zeros(best.shape[1:])
    mine[..., levels] = best[..., levels.start : levels.stop].diagonal(axis1=0, axis2=3)
    better = np.einsum("ldth,lh->dth", best, 1.0 * deck.below[levels])
    better[:, 0] = 0
    return mine, better
