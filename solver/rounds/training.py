"""CFR over the cells, on values sampled from the true game.

Each step plays one deal at every table. Its samples update the running estimates, and those
are the values that CFR sees: raw samples are too noisy for regrets that are discounted.
"""

from functools import partial

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from solver.cfr import Cfr, match_regrets
from solver.rounds.beliefs import Beliefs, Census
from solver.rounds.buckets import Buckets, Roster, value_keys
from solver.rounds.checkpoints import nest, part
from solver.rounds.deals import Array, Deals, grade_edges
from solver.rounds.estimates import Arrays, Estimates
from solver.rounds.play import NOBODY, Tables, new_games
from solver.rounds.sampling import Outlook, Playout, carry_on, close_decisions, play_out
from solver.rounds.sight import Sight
from solver.rounds.strategy import Strategy, pack

SETTLING = 0.3  # the share of the steps in which beliefs and the roster change
ENROLLED = 0.05  # the chance that a visit puts a cell on the roster
SLIPS = 0.4  # the share of deals with one random declaration, to learn what good play avoids
SLIP_WEIGHT = 0.05  # what such a deal counts for, beside one without
CAUTION = 100
# Estimates lag, so CFR's latest strategy swings between bluffing and not. The tables play it
# only this much of the time, and otherwise the average, which is the strategy that is kept.
LEAD = 0.5


class Training:
    """A job for `checkpoints.run`, whose result is a packed strategy and its outlook."""

    def __init__(self, rules: RoundsRules, pot: float, steps: int, tables: int) -> None:
        self.rules, self.steps = rules, steps
        self.buckets, self.edges = Buckets(rules), grade_edges(rules)
        self.new_games = new_games(rules, pot, np.full(tables, NOBODY))
        # All that follows changes from step to step.
        self.roster = Roster()
        self.cfr = Cfr([(len(rules.actions), len(self.roster.cells))])
        self.census = Census(rules)
        self.estimates = Estimates(len(rules.actions))
        self.averages = Estimates(len(rules.actions))  # weighted as CFR's average strategy is
        self.outlook = Outlook(rules)
        self.tables = self.new_games
        self._refresh()

    def step(self, rng: np.random.Generator) -> None:
        mixes = LEAD * self.cfr.current[0] + (1 - LEAD) * self.cfr.average[0]
        strategy = self._strategy(mixes)
        deals = strategy.shuffle(len(self.tables.number), rng)
        playout = self._sample(strategy, deals, rng)
        self.tables = carry_on(playout.ends, self.new_games)
        if self.cfr.steps < SETTLING * self.steps:
            self._settle(strategy, deals, playout, rng)
        # Declaring for a taken pot is played as out, so it gains nothing.
        gains = np.zeros(self.legal.shape)
        gains[1:] = self.estimates.predict(self.keys, first=1) * self.legal[1:]
        earlier_weight = self.cfr.average_weight
        self.cfr.run(lambda player, strategies: gains, 1)
        for name, table in self.estimates.tables.items():
            average = self.averages.tables.setdefault(name, np.zeros_like(table))
            average += (1 - earlier_weight / self.cfr.average_weight) * (table - average)

    def state(self) -> Arrays:
        cfr = self.cfr
        return nest(
            cfr={"regrets": cfr.regrets[0], "current": cfr.current[0], "average": cfr.average[0]},
            progress={"steps": np.array(cfr.steps), "weight": np.array(cfr.average_weight)},
            roster={"cells": self.roster.cells[1:]},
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
        self.roster.add(state["roster/cells"])
        self.tables = Tables(**part(state, "tables"))
        self.census.counts = part(state, "census")
        self.estimates.tables = part(state, "estimates")
        self.averages.tables = part(state, "averages")
        self.outlook.tables = part(state, "outlook")
        self._refresh()

    def result(self) -> Arrays:
        # Nothing is rounded away: rare bluffs, spread over many hands, keep the callers honest.
        strategy = self._strategy(self.cfr.average[0])
        return nest(strategy=pack(strategy, self.census.rounded()), outlook=self.outlook.tables)

    def _sample(self, strategy: Strategy, deals: Deals, rng: np.random.Generator) -> Playout:
        """Play a deal at every table, and learn from it."""

        def choose(sight: Sight, hero: Bools) -> Ints:
            return close_decisions(strategy.gains(strategy.cell(sight)), rng)

        weights = _add_slips(deals, len(self.rules.actions), rng)
        playout = play_out(self.outlook, deals, self.tables, partial(_slipping, strategy), choose)
        sights, tables, figures = zip(*playout.samples, strict=True)
        keys = value_keys(self.buckets.features(np.hstack([strategy.cell(s) for s in sights])))
        backing = [weights[s.round, s.seat, t] for s, t in zip(sights, tables, strict=True)]
        self.estimates.learn(keys, np.hstack(figures), np.hstack(backing), CAUTION, inertia=0)
        self.outlook.watch(self.tables, playout.ends, weights.min(axis=(0, 1)))
        return playout

    def _settle(
        self, strategy: Strategy, deals: Deals, playout: Playout, rng: np.random.Generator
    ) -> None:
        """Bring the beliefs up to date, and enrol more cells. The average starts after this."""
        self.census.fade(self.cfr.steps / (self.cfr.steps + 3))
        visited = []
        for sight, action, tables in playout.turns:
            self.census.count(sight, action, deals.grades[:, :, sight.seat, tables])
            visited.append(
                strategy.cell(sight.at(np.flatnonzero(rng.random(len(tables)) < ENROLLED)))
            )
        self.roster.add(np.hstack(visited))
        regrets = self.cfr.regrets[0]
        regrets = np.pad(regrets, ((0, 0), (0, len(self.roster.cells) - regrets.shape[1])))
        self.cfr.regrets, self.cfr.current = [regrets], [match_regrets(regrets)]
        self.cfr.average = [np.zeros_like(regrets)]
        self.cfr.restart_average()
        self._refresh()

    def _refresh(self) -> None:
        cells = self.buckets.features(self.roster.cells)
        self.keys, self.legal = value_keys(cells), cells.legal
        self.beliefs = Beliefs.from_counts(self.census.rounded())

    def _strategy(self, mixes: Floats) -> Strategy:
        legal = mixes * self.legal
        legal[0] += (mixes - legal).sum(axis=0)
        return Strategy(self.buckets, self.edges, self.beliefs, self.roster, legal, self.averages)


def _add_slips(deals: Deals, actions: int, rng: np.random.Generator) -> Floats:
    """Mark slips as luck of one more than the action. Gives weights by [round, seat, deal].

    As in CFR, a player's own earlier choice takes nothing from the weight of what follows it.
    """
    rounds, seats, count = deals.luck.shape
    slipped = np.flatnonzero(rng.random(count) < SLIPS)
    when = (rng.geometric(0.5, len(slipped)) - 1) % rounds  # early slips lead to most new spots
    who = rng.integers(seats, size=len(slipped))
    deals.luck[when, who, slipped] = 1 + rng.integers(actions, size=len(slipped))
    weights = np.ones(deals.luck.shape)
    weights[..., slipped] = SLIP_WEIGHT
    weights[:, who, slipped] = np.where(np.arange(rounds)[:, None] >= when, 1, SLIP_WEIGHT)
    return weights


def _slipping(strategy: Strategy, sight: Sight, luck: Floats, hero: Bools) -> Array:
    actions, tables = strategy.act(sight, luck, hero), np.flatnonzero(luck >= 1)
    slips = luck[tables].astype(np.int8) - 1
    actions[tables] = slips * (sight.pots[slips - 1, tables] > 0)
    return actions
