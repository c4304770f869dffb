"""CFR for one hand with an exchange. Each seat is two of its players: one declares, one keeps.

Steps are taken on a quick count. A finer one, now and then, says what that misses on each visit.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import product

import numpy as np

from games.arrays import Floats
from games.table import IN
from solver.algorithms.cfr import Cfr, Evaluator, Settings, regret
from solver.drop.count import SLIP, per_visit
from solver.drop.counters.counter import Play, Sums
from solver.drop.effort import SHORT_DECK
from solver.drop.exchange import values
from solver.drop.exchange.limits import order_for
from solver.drop.exchange.sweep import ExchangeCounter, Sweep
from solver.drop.model import step_values
from solver.drop.search import usual_variant

LEFT_OVER = 5e-3  # a frequency this small, of an action no longer taken, is from early steps
_LEAST_KEPT = 0.2  # a short count is not believed if it leaves a visit less of its chance than this
_STEP_WORK = 4e5
_BARRED = -100.0  # pots: what a keep that is not allowed is taken to be worth


class HandSearch:
    """Seats that are `locked` keep their `start`. Those with one number in `alike` declare alike.

    What is `paid` is by [ending, seat].
    """

    def __init__(
        self,
        rough: ExchangeCounter,
        fine: ExchangeCounter,
        start: Play,
        locked: Sequence[bool],
        alike: Sequence[int],
        settings: Settings,
    ) -> None:
        self.rough, self.fine, self.start = rough, fine, start
        self.locked, self.alike, self.tidies = locked, alike, settings.finish
        variant = settings.variant or usual_variant(rough.rules)
        self.cfr = Cfr([each.shape for each in start], variant, start, self._own_reach)
        short = len(rough.rules.deck) < SHORT_DECK  # where blockers must be felt at once
        self._step_order = order_for(rough.rules, short * _STEP_WORK / rough.work)
        self._corrections = [np.zeros(1) for _ in start]
        self.rough_sums: list[Sums] = []

    def run(self, paid: Floats, steps: int) -> None:
        every = values.decks_for(self.rough, self._step_order)
        sweeps = [
            values.sweep_of(self.rough, decks, self._played(self.cfr.current)) for decks in every
        ]
        prices, found, changed = self.rough.payoffs.prices(paid), dict[int, Sums](), set[int]()

        def evaluate(player: int, strategies: Sequence[Floats]) -> Floats:
            if self.locked[player // 2]:
                return np.zeros_like(strategies[player])
            if player not in found:
                play = self._played(strategies)
                for sweep, seat in product(sweeps, changed):
                    values.seat_in(sweep, seat, play)
                changed.clear()
                found.update(self._sums_of_alike(player // 2, sweeps, prices, play))
            changed.add(player // 2)
            return self._per_visit(player, found.pop(player))

        self.rough_sums = self.rough_sums or values.count(self.rough, paid, self.start, 0)
        if self.replies_alone:
            return self._reply(evaluate, steps)
        if self.tidies:  # earlier steps were less well corrected
            self.cfr.restart_average()
        self.cfr.run(evaluate, steps)

    @property
    def replies_alone(self) -> bool:
        return sum(not locked for locked in self.locked) <= 1

    def correct(self, paid: Floats, order: int) -> None:
        """Count the average play finely, and set the quick count right there."""
        play, self.order = self.average, order
        self.rough_sums = values.count(self.rough, paid, play, 0)
        self.sums = values.count(self.fine, paid, play, order)
        quick = self.rough_sums
        if self._step_order:
            quick = values.count(self.rough, paid, play, self._step_order)
        self._corrections = [
            visit_values(rough, fine) - visit_values(rough, step)
            for rough, fine, step in zip(self.rough_sums, self.sums, quick, strict=True)
        ]
        totals = np.array([*map(self._totals, range(len(play)), play, self.sums)])
        self.worth = totals[::2, 0]  # [seat]
        gains = (totals[::2, 1] + totals[1::2, 1]) * ~np.array(self.locked)
        self.gain = float(gains.max())  # by the keeps and situations that are solved

    @property
    def average(self) -> Play:
        """Without the traces of early steps, unless CFR is to be seen as it is."""
        return self._played(self.cfr.tidy_average(LEFT_OVER * self.tidies))

    @property
    def go_in(self) -> Floats:
        """[spot, hand]."""
        return self.fine.table([often[IN] for often in self.average[::2]])

    def _totals(self, player: int, often: Floats, sums: Sums) -> Floats:
        """What its first choices are worth, and what its best choices would add."""
        first = slice(self.fine.own[player // 2].again.start)
        lost = regret(often, self._legal(player, sums.values)) * self._own_reach(player, often)
        by_hand = (often * sums.values)[:, first].sum(axis=(0, 1)), lost.sum(axis=0)
        return np.asarray(np.array(by_hand) @ self.fine.choices.chances)

    def _reply(self, evaluate: Evaluator, steps: int) -> None:
        """In place of CFR. Each pass settles one more decision, from the last one back."""
        cfr, passes = self.cfr, 2 + bool(self.rough.rules.second_chance)
        for _, player in product(range(passes), range(len(self.start))):
            worth = evaluate(player, cfr.current)
            best = np.moveaxis(np.eye(len(worth))[worth.argmax(axis=0)], -1, 0)
            cfr.current[player] = cfr.average[player] = best
        cfr.steps += steps

    def _played(self, strategies: Sequence[Floats]) -> Play:
        return [self.start[n] if self.locked[n // 2] else s for n, s in enumerate(strategies)]

    def _sums_of_alike(
        self, seat: int, sweeps: list[Sweep], prices: list[Floats], play: Play
    ) -> dict[int, Sums]:
        """By player, corrected, for the seat and all that declare as it does."""
        seats, found = np.flatnonzero(np.equal(self.alike, self.alike[seat])).tolist(), {}
        for each in seats:
            counted = reduce(values.Counted.plus, (values.counted(s, each, prices) for s in sweeps))
            sums = values.seat_sums(self.rough, each, counted, play)
            for player, (quick, reach) in enumerate(sums, 2 * each):
                found[player] = Sums(quick + self._corrections[player] * reach, reach)
        declaring = zip(*(found[2 * each] for each in seats), strict=True)
        shared = (np.mean(part, axis=0) for part in declaring)
        return found | dict.fromkeys([2 * each for each in seats], Sums(*shared))

    def _per_visit(self, player: int, sums: Sums) -> Floats:
        return self._legal(player, step_values(sums, self.rough_sums[player].reach))

    def _legal(self, player: int, worth: Floats) -> Floats:
        allowed = self.rough.choices.allowed[:, None] if player % 2 else True
        return np.where(allowed, worth, _BARRED)

    def _own_reach(self, player: int, strategy: Floats) -> Floats:
        if player % 2:
            return np.ones(1)
        return self.rough.own[player // 2].own_reach(strategy[IN]) + SLIP


def visit_values(rough: Sums, fine: Sums) -> Floats:
    return per_visit(fine, rough, _LEAST_KEPT)
