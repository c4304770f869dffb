"""The exact finish for the house game and its like, at any table size.

All seats share one play and every pot is worth an even share to each, so pots are solved apart.
"""

from functools import lru_cache, partial

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.table import IN, OUT
from solver.algorithms.cfr import regret
from solver.drop import repair
from solver.drop.continuation import Continuation
from solver.drop.counters import two_cards
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.drop.states import good_play
from solver.results.solution import Accuracy

TARGET = 1e-9
GUESS_STEPS = 12  # of CFR, which leave the threshold within a few hands of its place
KEPT_PLAYS = 4096
ANTES_WORK = 2e6


class SymmetricGame:
    """One table. Prices are [action, figure], as `TwoCards` takes them."""

    def __init__(self, rules: DropRules) -> None:
        self.rules, self.continuation = rules, Continuation(good_play(rules))
        self.sample = self.stage(np.array([1.0, 10.0]) * (rules.cap or 1))
        assert self.sample.counter.tops
        self.two_cards = two_cards.TwoCards(rules, self.sample.counter.tops)
        self.chances = self.sample.counter.held.hands.chances
        self._plays: dict[bytes, Floats | None] = {}

    def stage(self, pots: Floats) -> StageGame:
        return StageGame(self.continuation, self.continuation.space.orbits[0], pots)

    def prices(self, stage: StageGame) -> Floats | None:
        """By pot; None if the payoffs are not of the form that the count needs."""
        return self.two_cards.prices(stage.prices[:, 0].reshape(len(stage.pots), -1))

    def gain(self, prices: Floats, go_in: Floats) -> Floats:
        values = self.two_cards.values(go_in, prices)
        return np.asarray(values[IN] - values[OUT])

    def finish(self, prices: Floats, rough: Floats) -> Floats | None:
        """The exact play, from any that is near it."""
        unit = abs(prices[IN] - prices[OUT]).max()  # capped winnings can be a speck of the pot
        gain = partial(self.gain, prices / min(unit, 1))
        return repair.finish(gain, rough, self.chances)

    def plays(
        self, stage: StageGame, prices: Floats, rough: Floats | None = None
    ) -> list[Floats | None]:
        """By pot, from `rough[pot, hand]` or else from a few steps of CFR. Pots may play alike."""
        if len(self._plays) > KEPT_PLAYS:
            self._plays.clear()
        keys = [(each.round(11) + 0).tobytes() for each in prices]
        for pot, key in enumerate(keys):
            if self._plays.get(key) is None:
                if rough is None:
                    rough = Search(stage).guess(GUESS_STEPS)[0][:, 0]
                self._plays[key] = self.finish(prices[pot], self._as_threshold(rough[pot]))
        return [self._plays[key] for key in keys]

    def accuracy(self, prices: Floats, go_in: Floats, target: float | None = None) -> Accuracy:
        lost = regret(np.array([1 - go_in, go_in]), self.two_cards.values(go_in, prices))
        return Accuracy(float(self.chances @ lost), "exact", target or TARGET)

    def results(
        self, stage: StageGame, prices: Floats, plays: list[Floats], target: float | None
    ) -> list[Solved]:
        (transition,), seats = stage.transitions, self.rules.seats
        left = self.two_cards.prices(transition.settled.pot / stage.pots[:, None])
        assert left is not None, "what is left is priced like what it is worth"
        antes = (transition.pot - transition.settled.pot) / stage.pots[:, None]
        if antes[:, self.two_cards.tops.possible].any():  # they turn on whether the pot is emptied
            order = max(stage.order_for(ANTES_WORK), 1)
            antes = antes * stage.ending_chances([np.array(plays)[:, None]], order)[0, :, 0]
        else:
            antes = 0 * antes

        def result(prices: Floats, left: Floats, antes: float, go_in: Floats) -> Solved:
            plan = np.array([1 - go_in, go_in]) * self.chances
            pot_left = float((self.two_cards.values(go_in, left) * plan).sum())
            tables = go_in, self.two_cards.values(go_in, prices)[:, None], self.chances, 0 * go_in
            go, values, reach, margin = (each * np.ones((seats, 1)) for each in tables)
            shares, accuracy = np.full(seats, 1 / seats), self.accuracy(prices, go_in, target)
            return Solved(go, values, reach, margin, shares, accuracy, pot_left + antes, pot_left)

        return list(map(result, prices, left, antes.sum(axis=1).tolist(), plays))

    def _as_threshold(self, go_in: Floats) -> Floats:
        """As many hands of each shape as `go_in` plays, but the best ones: quick to count."""
        tidy = np.empty_like(go_in)
        for chance in set(self.chances.tolist()):
            shape = self.chances == chance
            tidy[shape] = np.arange(shape.sum())[::-1] < round(go_in[shape].sum())
        return tidy


@lru_cache(maxsize=32)
def symmetric_game(rules: DropRules) -> SymmetricGame | None:
    """None unless the exact count understands the rules, and agrees with how they pay."""
    if not two_cards.understands(rules):
        return None
    table = SymmetricGame(rules)
    return None if table.sample.misfit() or table.prices(table.sample) is None else table
