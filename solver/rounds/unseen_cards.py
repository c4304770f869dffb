"""Deal what a player has not seen, to fit all that it has.

This is a particle filter. The deal is played again at many tables. Each seat draws its unseen
cards as its turn comes, and may take only the actions that fit what is known. The tables are then
redrawn by how likely the strategy was to take one of those. Tables in one island come to share
ancestors, so only whole islands are independent samples.
"""

from collections.abc import Sequence

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from solver.rounds.batches import choose
from solver.rounds.kernels import Array
from solver.rounds.lookups import MAX_CARDS, compile_game
from solver.rounds.strategy import RoundsStrategy
from solver.rounds.tables import NO_CARD, declare_all, draw_all, legal_actions, resume, take

UNTOLD = 255  # in place of a tell
# Any hand takes any action this often, so that every history can be explained: one that a
# player tells of, and one that the strategy itself played.
TOLD_TREMBLE, TREMBLE = 1e-3, 1e-5
RULED_OUT = 1e-10  # the weight of a table that fits nothing, for an island in which none does


class Redeal:
    """`seen` holds tables at one player's turn, with the stakes of each earlier round noted.

    A table is dealt for each of `cases`, a place in `seen`, and belongs to one of `islands`,
    which rise from zero. The earlier declarations are those in `seen`, unless `fits` gives all that
    may have been made, by [round][case, all seats' actions as digits].
    """

    def __init__(
        self,
        strategy: RoundsStrategy,
        seen: Array,
        cases: Ints,
        islands: Ints,
        rng: np.random.Generator,
        fits: Sequence[Bools] = (),
    ) -> None:
        self.strategy, self.rules, self.rng, self.fits = strategy, strategy.rules, rng, fits
        self.seen, self.cases, self.islands = seen, cases, islands
        self.now, self.hero = int(seen["round"][0]), int(seen["seat"][0])
        self.tremble = TOLD_TREMBLE if fits else TREMBLE
        self.tables = _known_cards(self.rules, seen, cases, rng)

    def run(self) -> Array:
        """The tables, at the player's turn again and with the whole deal's cards."""
        for round_ in range(self.now):
            self._declare(round_, self.rules.seats)
            self._check_results(round_)
        self._declare(self.now, self.hero)
        for seat in range(self.rules.seats):
            draw_all(compile_game(self.rules), self.tables, seat, self.rules.schedule[-1].cards)
        return self.tables

    def _declare(self, round_: int, seats: int) -> None:
        """Take the first `seats` turns of a round."""
        rules, tables, actions = self.rules, self.tables, len(self.rules.actions)
        resume(tables, round_, tables["pots_then"][:, round_], tables["legs_then"][:, round_])
        so_far = self.cases  # and then each action, as a further digit
        for seat in range(seats):
            draw_all(compile_game(rules), self.tables, seat, rules.schedule[round_].cards)
            if round_ < len(self.fits):
                sequels = self.fits[round_].reshape(len(self.seen) * actions**seat, actions, -1)
                allowed = np.asarray(sequels.any(axis=2))[so_far]
            elif round_ == self.now and rules.together:
                allowed = legal_actions(rules, self.tables)
            else:
                allowed = self.tables["declared"][:, round_, seat, None] == range(actions)
            chances = allowed.astype(float)
            if seat != self.hero or self.fits:
                chances *= self.strategy.chances(self.tables) + self.tremble
                kept = self._redraw(chances.sum(axis=1))
                chances, so_far = chances[kept], so_far[kept]
            chosen = choose(chances, self.rng.uniform(0, 1 - 1e-9, len(chances)) * chances.sum(1))
            declare_all(compile_game(rules), self.tables, chosen)
            so_far = so_far * actions + chosen

    def _check_results(self, round_: int) -> None:
        """Who was paid, and who won a leg, says something of the hands."""
        tables, told = self.tables, self.seen["tells"][self.cases, round_]
        told = np.where(told == UNTOLD, tables["tells"][:, round_], told)
        faults = (told != tables["tells"][:, round_]).any(axis=1) | tables["over"]
        faults |= (tables["legs"] != tables["legs_then"][:, round_ + 1]).any(axis=1)
        tables["tells"][:, round_] = told
        if faults.any():
            self._redraw(np.where(faults, RULED_OUT, 1))

    def _redraw(self, weights: Floats) -> Ints:
        """Systematic resampling, within each island. Gives the old place of each new table."""
        sizes, totals = np.bincount(self.islands), np.bincount(self.islands, weights)
        ends = np.cumsum(weights * (sizes / totals)[self.islands])
        offsets = self.rng.uniform(1e-6, 1 - 1e-6, len(sizes))
        kept = np.searchsorted(ends, np.arange(len(weights)) + offsets[self.islands])
        self.tables, self.cases = take(self.tables, kept), self.cases[kept]
        self.tables["seed"] = self.rng.integers(2**64, size=len(kept), dtype=np.uint64)
        return kept


def _known_cards(rules: RoundsRules, seen: Array, cases: Ints, rng: np.random.Generator) -> Array:
    """Tables with no showdowns yet, and only the cards that the player has seen."""
    now, hero, places = seen["round"][0], seen["seat"][0], np.arange(MAX_CARDS)
    sizes = np.array([0, *(each.cards for each in rules.schedule)])
    known = take(seen, np.arange(len(seen)))
    counts = sizes[seen["met"][:, hero]]  # [case, seat]
    counts[:, hero] = sizes[now + 1]
    known["cards"][places >= counts[..., None]], known["met"] = NO_CARD, 0
    tables = take(known, cases)
    tables["seed"] = rng.integers(2**64, size=len(cases), dtype=np.uint64)

    # A rival's cards were seen in no order, save for those that it had shown already.
    declared = seen["declared"][:, :now]
    met = (declared == declared[..., [hero]]) & (declared > 0)  # [case, round, seat]
    for seat in set(range(rules.seats)) - {hero}:
        showings = met[:, :, seat] * 1 @ (places >= sizes[1 : now + 1, None])
        showings += places >= counts[:, seat, None]
        among = np.flatnonzero(counts[cases, seat] > sizes[1])
        order = np.argsort(showings[cases[among]] + rng.random((len(among), MAX_CARDS)))
        tables["cards"][among, seat] = np.take_along_axis(tables["cards"][among, seat], order, 1)
    return tables


def each_action(strategy: RoundsStrategy, tables: Array, wanted: Bools) -> Array:
    """A copy for each `wanted` [table, action], which takes that action and finishes the round.

    The copies of a table meet the same cards and luck, so most noise cancels between them.
    """
    game, (places, actions) = compile_game(strategy.rules), np.nonzero(wanted)
    now, copies = tables["round"][0], take(tables, places)
    declare_all(game, copies, np.ascontiguousarray(actions))
    for seat in range(tables["seat"][0] + 1, strategy.rules.seats):
        declare_all(game, copies, choose(strategy.chances(copies), copies["luck"][:, now, seat]))
    return copies
