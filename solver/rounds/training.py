"""CFR over the cells, on values sampled from the true game.

Each step plays one deal at every table. Its samples update the running estimates, and those
are the values that CFR sees: raw samples are too noisy for regrets that are discounted.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from solver.cfr import Cfr
from solver.rounds.beliefs import Beliefs, Census
from solver.rounds.buckets import Buckets, value_keys
from solver.rounds.checkpoints import nest, part
from solver.rounds.deals import Array, Deals, grade_edges
from solver.rounds.estimates import Arrays, Estimates, Feature
from solver.rounds.play import NOBODY, Tables, new_games
from solver.rounds.sampling import Outlook, Playout, carry_on, close_decisions, play_out
from solver.rounds.sight import Sight
from solver.rounds.strategy import Strategy, pack

SETTLING = 0.3  # the share of the steps in which beliefs follow the play; then they are fixed
SLIPS = 0.4  # random declarations a deal, so that spots that good play avoids are learnt too
SLIP_WEIGHT = 0.05  # what a deal with a slip counts for, beside one without
CAUTION = 30
MEMORY = 0.0
NOISE = 0.03  # an action that is averaged to less than this is dropped


class Training:
    """A job for `checkpoints.run`, whose result is a packed strategy and its outlook."""

    def __init__(self, rules: RoundsRules, pot: float, steps: int, tables: int) -> None:
        self.rules, self.steps = rules, steps
        self.buckets, self.edges = Buckets(rules), grade_edges(rules)
        self.keys = value_keys(self.buckets.features(np.arange(len(self.buckets))))
        self.new_games = new_games(rules, pot, np.full(tables, NOBODY))
        # All that follows changes from step to step.
        self.cfr = Cfr([self.buckets.legal.shape])
        self.gains = np.zeros(self.buckets.legal.shape)  # [action, cell]: over going out
        self.census = Census(rules)
        self.beliefs = Beliefs.from_counts(self.census.rounded())
        self.estimates = Estimates(len(rules.actions))
        self.averages = Estimates(len(rules.actions))  # weighted as CFR's average strategy is
        self.outlook = Outlook(rules)
        self.tables = self.new_games

    def step(self, rng: np.random.Generator) -> None:
        settling = self.cfr.steps < SETTLING * self.steps
        if settling:
            self.cfr.restart_average()
        earlier_weight = self.cfr.average_weight
        self.cfr.run(lambda _, strategies: self._evaluate(strategies, rng, settling), 1)
        for name, table in self.estimates.tables.items():
            average = self.averages.tables.setdefault(name, table.copy())
            average += (1 - earlier_weight / self.cfr.average_weight) * (table - average)

    def state(self) -> Arrays:
        cfr = self.cfr
        return nest(
            cfr={"regrets": cfr.regrets[0], "current": cfr.current[0], "average": cfr.average[0]},
            progress={"steps": np.array(cfr.steps), "weight": np.array(cfr.average_weight)},
            tables=self.tables._asdict(),
            census=self.census.counts,
            estimates=self.estimates.tables,
            averages=self.averages.tables,
            outlook=self.outlook.tables,
        )

    def restore(self, state: Arrays) -> None:
        cfr = self.cfr
        cfr.regrets, cfr.current, cfr.average = ([array] for array in part(state, "cfr").values())
        cfr.steps, cfr.average_weight = (n.item() for n in part(state, "progress").values())
        self.tables = Tables(**part(state, "tables"))
        self.census.counts = part(state, "census")
        self.estimates.tables = part(state, "estimates")
        self.averages.tables = part(state, "averages")
        self.outlook.tables = part(state, "outlook")
        self.beliefs = Beliefs.from_counts(self.census.rounded())
        self._update_gains()

    def result(self) -> Arrays:
        chances = self._legal(self.cfr.average[0])
        chances[chances < NOISE] = 0
        chances /= chances.sum(axis=0)
        packed = pack(self.edges, self.census.rounded(), chances, self.averages)
        return nest(strategy=packed, outlook=self.outlook.tables)

    def _evaluate(
        self, strategies: Sequence[Floats], rng: np.random.Generator, settling: bool
    ) -> Floats:
        chances = self._legal(strategies[0])
        strategy = Strategy(self.buckets, self.edges, self.beliefs, chances, self.estimates)

        def choose(sight: Sight, hero: Bools) -> Ints:
            return close_decisions(self.gains[1:].take(strategy.cell(sight), axis=1), sight, rng)

        deals = strategy.shuffle(len(self.tables.number), rng)
        weights = _add_slips(deals, len(chances), rng)
        playout = play_out(self.outlook, deals, self.tables, partial(_slipping, strategy), choose)
        self._learn(strategy, playout, weights)
        if settling:
            self._count_hands(deals, playout)
        self.tables = carry_on(playout.ends, self.new_games)
        return self.gains

    def _learn(self, strategy: Strategy, playout: Playout, weights: Floats) -> None:
        sights, tables, figures = zip(*playout.samples, strict=True)
        cells = np.hstack([strategy.cell(sight) for sight in sights])
        keys = {name: Feature(key.values[cells], key.size) for name, key in self.keys.items()}
        self.estimates.learn(keys, np.hstack(figures), weights[np.hstack(tables)], CAUTION, MEMORY)
        self.outlook.watch(self.tables, playout.ends, weights)
        self._update_gains()

    def _update_gains(self) -> None:
        # Declaring for a taken pot is played as out, so it gains nothing.
        self.gains[1:] = self.estimates.predict(self.keys, slice(1, -1)) * self.buckets.legal[1:]

    def _count_hands(self, deals: Deals, playout: Playout) -> None:
        self.census.fade(self.cfr.steps / (self.cfr.steps + 3))
        for sight, action, tables in playout.turns:
            self.census.count(sight, action, deals.grades[:, :, sight.seat, tables])
        self.beliefs = Beliefs.from_counts(self.census.rounded())

    def _legal(self, chances: Floats) -> Floats:
        legal: Floats = chances * self.buckets.legal
        legal[0] += (chances - legal).sum(axis=0)
        return legal


def _add_slips(deals: Deals, actions: int, rng: np.random.Generator) -> Floats:
    """Mark slips as luck of one more than the action to take, and give each deal's weight."""
    slips = rng.random(deals.luck.shape) < SLIPS / deals.luck[..., 0].size
    deals.luck[slips] = 1 + rng.integers(actions, size=slips.sum())
    return np.asarray(SLIP_WEIGHT ** slips.sum(axis=(0, 1)))


def _slipping(strategy: Strategy, sight: Sight, luck: Floats, hero: Bools) -> Array:
    actions, tables = strategy.act(sight, luck, hero), np.flatnonzero(luck >= 1)
    slips = luck[tables].astype(np.int8) - 1
    actions[tables] = slips * (sight.pots[slips - 1, tables] > 0)
    return actions
