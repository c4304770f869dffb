"""What a simultaneous drop is expected to bring, when everyone else plays one strategy."""

from functools import lru_cache
from math import comb

import numpy as np

from games.arrays import Floats, Ints
from games.drop.rules import DropRules
from games.fast import odds
from games.fast.odds import MOST_TIED, RankDeck, rank_deck
from games.table import IN, OUT

# The first axis of the outcomes: one's own share of the pot, the matches that one pays, the
# share of the pot that stays, and the matches that the whole table pays.
TAKEN, PAID, STAYS, MATCHES = range(4)

_TIED = np.arange(MOST_TIED + 1)


def outcomes(rules: DropRules, go_in: Floats) -> Floats:
    """[outcome, action, hand], exact on the real deck. None of it depends on the pot or the cap."""
    if rules.hand_size == 1:
        return _one_card(rules.seats - 1, go_in, rules.weenie)
    deck, others = rank_deck(len(rules.deck.ranks), rules.suits), rules.seats - 1
    result, nobody = _showdowns(deck, others, rules.dummy, rules.dummy_tie, go_in.tobytes())
    if rules.weenie:
        result = result.copy()
        result[[PAID, MATCHES], OUT] += _weenies(deck, others, go_in, nobody, rules.weenie_tie)
    return result


@lru_cache(maxsize=4096)
def _showdowns(
    deck: RankDeck, others: int, dummy: str, dummy_tie: str, go_in_bytes: bytes
) -> tuple[Floats, Floats]:
    """The outcomes without a weenie, and the chance that nobody else goes in."""
    go_in = np.frombuffer(go_in_bytes)
    nobody = odds.nobody_in(deck, others, go_in)
    levels = range(int(np.argmax(go_in > 0)) if go_in.any() else len(deck), len(deck))
    best = odds.best_of_others(deck, others, go_in, 1 - go_in, levels, dummy == "always")
    mine, better = _mine_and_better(best)  # [against the dummy, tied, hand]
    theirs = best.sum(axis=1)
    mine[0, 0, : levels.start] = nobody[: levels.start]
    if dummy == "always":
        mine[:, 0, : levels.start] = odds.alone_against_dummy(deck, others, go_in)[
            :, : levels.start
        ]
    if dummy == "lone":
        mine[0, 0] -= nobody
        mine[:, 0] += odds.alone_against_dummy(deck, others, go_in)
        ties, loses = odds.rival_against_dummy(deck, others, go_in)
        theirs[:, 1] += [-ties - loses, ties]

    share, safe = _prizes(_TIED, dummy_tie)
    my_share, my_safe = _prizes(_TIED + 1, dummy_tie)
    others_in = odds.mean_in(deck, others, go_in)
    result = np.zeros((4, 2, len(deck)))
    result[STAYS, OUT] = 1 - _mean(theirs, _TIED * share)
    result[MATCHES, OUT] = others_in - _mean(theirs, _TIED * safe)
    result[TAKEN, IN] = _mean(mine, my_share)
    result[PAID, IN] = 1 - _mean(mine, my_safe)
    result[STAYS, IN] = 1 - _mean(mine, (_TIED + 1) * my_share) - _mean(better, _TIED * share)
    all_safe = _mean(mine, (_TIED + 1) * my_safe) + _mean(better, _TIED * safe)
    result[MATCHES, IN] = others_in + 1 - all_safe
    result.flags.writeable = False
    return result, nobody


def _weenies(deck: RankDeck, others: int, go_in: Floats, nobody: Floats, tie: str) -> Floats:
    """The matches that one pays as the weenie, and that the whole table does."""
    folds = 1 - go_in
    levels = range(int(np.flatnonzero(folds).max(initial=-1)) + 1)
    best = odds.best_of_others(deck, others, folds, np.zeros_like(folds), levels)
    (mine, _), (better, _) = _mine_and_better(best)
    mine[0, levels.stop :] = nobody[levels.stop :]
    if tie == "split":
        return np.stack([1 / (_TIED + 1) @ mine, nobody])
    return np.stack([mine.sum(axis=0), (_TIED + 1) @ mine + _TIED @ better])


def _mine_and_better(best: Floats) -> tuple[Floats, Floats]:
    """The chances that the best level is that of one's own hand, and that it is higher."""
    higher = np.tri(best.shape[1], k=-1)  # [level, hand]
    return best.diagonal(axis1=1, axis2=3).copy(), np.einsum("dlth,lh->dth", best, higher)


def _prizes(winners: Ints, dummy_tie: str) -> tuple[Floats, Floats]:
    """[beats or ties the dummy, winners]: each one's share, and 1 if it need not match."""
    share = np.stack([1 / np.maximum(winners, 1), (dummy_tie == "split") / (winners + 1)])
    return share, np.array([[1.0], [dummy_tie != "lose"]]) * np.ones(len(winners))


def _mean(chances: Floats, amounts: Floats) -> Floats:
    return np.asarray(amounts.ravel() @ chances.reshape(amounts.size, -1))


def _one_card(others: int, go_in: Floats, weenie: bool) -> Floats:
    """The outcomes where each hand is one card, no two tie, and there is no dummy."""
    folds, deals = 1 - go_in, comb(len(go_in) - 1, others)
    fold_above = _choices(folds[::-1], others)[::-1, ::-1]
    fold_below, any_below = _choices(folds, others), _choices(np.ones_like(folds), others)
    wins = (any_below * fold_above).sum(axis=1) / deals
    nobody = (fold_below * fold_above).sum(axis=1) / deals
    others_in = others * (go_in.sum() - go_in) / (len(go_in) - 1)
    result = np.zeros((4, 2, len(go_in)))
    result[PAID, OUT] = weenie * fold_below[:, others] / deals
    result[STAYS, OUT] = nobody
    result[MATCHES, OUT] = others_in - (1 - nobody) + weenie * nobody
    result[TAKEN, IN], result[PAID, IN], result[MATCHES, IN] = wins, 1 - wins, others_in
    return result


def _choices(weight: Floats, most: int) -> Floats:
    """[card, count]: the weighted ways to choose so many of the earlier cards."""
    ways = np.zeros((len(weight), most + 1))
    ways[:, 0] = 1
    for count in range(1, most + 1):
        ways[1:, count] = np.cumsum(weight * ways[:, count - 1])[:-1]
    return ways
