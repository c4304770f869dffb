"""This hand's money with card removal, and CFR on it. Plays and spots are as in `sweep`."""

from collections.abc import Iterator, Sequence

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.table import IN
from solver.cfr import Cfr
from solver.high_low.sweep import Sweep, Worth
from solver.tree.deals import deals, exact_order

Play = Sequence[Floats]  # by seat, [table, spot, hand]: how often it goes in

TREMBLE = 1e-5  # every hand errs this often, so that every spot has a meaning
LEAVES_AT_ONCE = 512  # tables times ways to declare: keeps a batch near the processor's cache
_LEAST_MIX = 0.02  # rarer play than this is what is left of CFR's first steps


def trembling(go_in: Floats) -> Floats:
    return np.clip(go_in, TREMBLE, 1 - TREMBLE)


def count(rules: DropRules, play: Play, order: int) -> list[Worth]:
    """Each seat's worth, with card removal among any 2 * order + 1 cards."""
    play = [trembling(go_in) for go_in in play]
    one_table = len(play[0]) == 1
    precision = np.float64 if one_table else np.float32
    totals = [[np.zeros((*lead, *go_in.shape)) for lead in ((2,), (2,), ())] for go_in in play]
    for part in deals(rules, order).split(
        max(LEAVES_AT_ONCE >> rules.seats, 1) if one_table else 1
    ):
        weights = part.weights[:, None, None]
        sweep = Sweep(rules, part.chances.astype(precision))
        for sums, worth in zip(totals, sweep.seats(play), strict=True):
            for total, each in zip(sums, worth, strict=True):
                total += (
                    (weights * each).sum(axis=-3, keepdims=True) if one_table else weights * each
                )
    return [Worth(*sums) for sums in totals]


def mean(go_in: Floats, by_action: Floats) -> Floats:
    """[table]: one seat's total of `Worth.values` or `Worth.left` under its play."""
    return np.asarray(((1 - go_in) * by_action[0] + go_in * by_action[IN]).sum(axis=(1, 2)))


def edges(play: Play, worths: Sequence[Worth]) -> Floats:
    """[table, seat]: what each seat gets from this hand, over an even share of the pot."""
    by_seat = np.array([mean(go_in, w.values) for go_in, w in zip(play, worths, strict=True)])
    return np.asarray((by_seat - by_seat.mean(axis=0)).T)


def given_spot(rules: DropRules, rough: Worth, fine: Worth, order: int) -> Floats:
    """[action, table, spot, hand]: `fine.values` for a seat that is there with that hand.

    Where the real deck can hardly deal the spot and hand, the quotient is mostly the error of
    stopping at `order`, and independent hands fill in.
    """
    guess = rough.values / rough.reach
    least = rough.reach * (1e-6 if order >= exact_order(rules) else 0.05)
    return guess + (fine.values - guess * fine.reach) / np.maximum(fine.reach, least)


class Trainer:
    """CFR for a batch of tables, on independent hands plus a correction for all they leave out."""

    def __init__(self, rules: DropRules, tables: int = 1) -> None:
        size = len(hands(rules))
        self._cfr = Cfr([(2, tables, 2**seat, size) for seat in range(rules.seats)])
        self._sweep = Sweep(rules, deals(rules, 0).chances.astype(np.float32))

    def run(self, corrections: Sequence[Floats], steps: int) -> Play:
        """The play of these steps. `corrections` add to each seat's values, given its spot."""
        play = [trembling(strategy[IN]) for strategy in self._cfr.current]
        seats: Iterator[Worth] = iter(())

        def evaluate(seat: int, strategies: Sequence[Floats]) -> Floats:
            nonlocal seats
            play[seat - 1] = trembling(strategies[seat - 1][IN])
            if seat == 0:
                seats = self._sweep.seats(play)
            worth = next(seats)
            return np.asarray(worth.values / worth.reach + corrections[seat])

        self._cfr.restart_average()
        self._cfr.run(evaluate, steps)
        return [_tidy(strategy[IN]) for strategy in self._cfr.average]


def _tidy(go_in: Floats) -> Floats:
    return np.where(np.minimum(go_in, 1 - go_in) < _LEAST_MIX, go_in.round(), go_in)
