"""How much one player can gain in a deal by departing from the strategy: two bounds.

At each of its turns, every action is played out over the true chances of the unseen cards. An
action's advantage is what it wins over the strategy's mix, and a player's gain is the sum of the
advantages of the actions that it takes.

The lower bound is a local best response (Lisý and Bowling, 2017). One sample picks each action,
and a fresh one scores it. The upper bound lets the player see the whole deal, and take the path
with the greatest sum (information relaxation). Noise can only raise it.
"""

from dataclasses import dataclass

import numpy as np

from games.arrays import Bools, Floats, Ints
from solver.rounds.batches import choose, play
from solver.rounds.kernels import Array
from solver.rounds.lookups import compile_game
from solver.rounds.strategy import Networks
from solver.rounds.tables import deal_all, declare_all, new_tables, resume, take
from solver.rounds.unseen_cards import Redeal, each_action

LOWER, UPPER = range(2)
WORK = 20_000  # tables that are dealt for a very close choice, times the turns in a deal
CLOSE = 0.06  # in pots: a choice that looks this clear gets half as many
CLEAR = 0.35  # and one this clear is not questioned, unless for the upper bound
LEAST_TABLES = 32  # a seat
TRUSTED = 100  # in picking, the strategy's own values count for as much as this many tables
CHUNK = 3000  # tables at once


@dataclass(frozen=True)
class Response:
    strategy: Networks
    hero: int  # the seat that may depart
    rng: np.random.Generator

    def measure(self, deals: int) -> Floats:
        """[deal, bound] -> `gains`, in pots. Their mean is the share of all pots that is gained.

        Deals start as in whole games of the strategy, but as much more often as their pot is large.
        Otherwise one rare, large pot would swamp the sample.
        """
        rules, rng = self.strategy.rules, self.rng
        games = new_tables(rules, rng.integers(2**64, size=8 * deals, dtype=np.uint64))
        starts = [
            (live["pots"].copy(), live["legs"].copy())
            for _, live, _ in play(rules, games, self.strategy.blueprint.chances)
            if live["round"][0] == live["seat"][0] == 0
        ]
        pots, legs = map(np.vstack, zip(*starts, strict=True))
        tables = new_tables(rules, rng.integers(2**64, size=deals, dtype=np.uint64))
        chosen = rng.choice(len(pots), deals, p=pots.sum(axis=1) / pots.sum())
        resume(tables, 0, pots[chosen], legs[chosen])
        deal_all(compile_game(rules), tables)
        return np.asarray(self.gains(tables, np.zeros(deals)) / pots[chosen].sum(axis=1)).T

    def gains(self, tables: Array, lost: Floats) -> Floats:
        """[bound, table] -> dollars, from this turn on. Only two seats have an upper bound.

        `lost` is what the hero seems to have given up on the way here, in pots.
        """
        found, live = np.zeros((2, len(tables))), tables["dealt"]
        if not live.any():
            return found
        tables, lost, game = take(tables, live), lost[live], compile_game(self.strategy.rules)
        now, seat, places = tables["round"][0], tables["seat"][0], np.arange(len(tables))
        tables["pots_then"][:, now], tables["legs_then"][:, now] = tables["pots"], tables["legs"]
        chances = self.strategy.chances(tables)
        usual = choose(chances, tables["luck"][:, now, seat])
        if seat != self.hero:
            declare_all(game, tables, usual)
            found[:, live] = self.gains(tables, lost)
            return found

        picked, advantages, behind = self._weigh(tables, chances, usual, lost)
        followed = ~np.isnan(advantages[UPPER])
        followed[places, picked], behind[places, picked] = True, 0
        parents, actions = np.nonzero(followed)
        copies = take(tables, parents)
        declare_all(game, copies, np.ascontiguousarray(actions))
        advantages[:, followed] += self.gains(copies, lost[parents] + behind[followed])
        found[:, live] = advantages[LOWER, places, picked], np.fmax.reduce(advantages[UPPER].T)
        return found

    def _weigh(
        self, tables: Array, chances: Floats, usual: Ints, lost: Floats
    ) -> tuple[Ints, Floats, Floats]:
        """The action picked, advantages by [bound, table, action], and how far back each looks."""
        rules, values = self.strategy.rules, self.strategy.values(tables)
        behind = (np.nanmax(values.T, axis=0) - values.T).T / tables["pots"].sum(axis=1)[:, None]
        wanted = behind < (np.inf if rules.seats == 2 else CLEAR)
        # The sizes are set beforehand, since stopping by what a sample shows would bias it.
        most, clearness = WORK / (rules.seats * len(rules.rounds)), np.sort(behind)[:, 1] + lost
        sizes = most / (1 + (clearness / CLOSE) ** 2) + LEAST_TABLES * rules.seats
        sizes = sizes.astype(int) * (wanted.sum(axis=1) > 1)

        first = self._advantages(tables, chances, wanted, sizes)
        picked = np.nanargmax(sizes[:, None] * first + TRUSTED * values, axis=1)
        departure = (sizes > 0) * (1 - chances[range(len(tables)), picked])
        departs = departure > 0
        if rules.seats > 2:  # a score's noise grows with the departure, so the tables go there
            wanted = (chances > 0) | np.eye(len(values.T), dtype=bool)[picked]
            sizes = (departure * most + departs * LEAST_TABLES * rules.seats).astype(int)
        fresh = self._advantages(tables, chances, wanted, sizes)
        upper = (first + fresh) / 2 if rules.seats == 2 else np.full_like(first, np.nan)
        return np.where(departs, picked, usual), np.array([fresh * departs[:, None], upper]), behind

    def _advantages(self, tables: Array, chances: Floats, wanted: Bools, sizes: Ints) -> Floats:
        """[table, action], each from so many deals; zero from none, and NaN if not `wanted`."""
        worth, asked = np.where(wanted, 0, np.nan), np.flatnonzero(sizes)
        chunks = sizes[asked].cumsum() // CHUNK
        for chunk in np.unique(chunks):
            places = asked[chunks == chunk]
            islands = np.arange(len(places)).repeat(sizes[places])
            dealt = Redeal(self.strategy, tables, places[islands], islands, self.rng).run()
            tried = wanted[places[islands]]
            won = np.zeros(tried.shape)
            won[tried] = self.strategy.finish(each_action(self.strategy, dealt, tried), self.hero)
            worth[places] += np.add.reduceat(won, sizes[places].cumsum() - sizes[places])
        worth /= np.maximum(sizes, 1)[:, None]
        return np.asarray(worth - np.nansum(chances * worth, axis=1, keepdims=True))
