"""Deal what a player has not seen, to fit all that it has.

This is a particle filter. The deal is played again at many tables. Each seat draws its unseen
cards as its turn comes, and may take only the actions that fit what is known. The tables are then
redrawn by how likely the strategy was to take one of those. Tables in one island come to share
ancestors, so only whole islands are independent samples.
"""

from itertools import pairwise, product

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.rounds import RoundsRules
from games.rounds.settlement import antes, settle
from games.rounds.words import round_of
from solver.rounds.batches import choose
from solver.rounds.compiling import Array
from solver.rounds.dealing import declare_all, draw_all, new_tables, take
from solver.rounds.knowledge import Knowledge, known_hands, resume
from solver.rounds.lookups import compile_game, legs_in_play
from solver.rounds.strategy import RoundsStrategy

TREMBLE = 1e-3  # any hand takes any action this often, so that every history can be explained


def replay(
    strategy: RoundsStrategy, known: Knowledge, islands: int, size: int, rng: np.random.Generator
) -> Array:
    """`islands` runs of `size` tables, at the player's turn and with the whole deal's cards."""
    rules, now = strategy.rules, round_of(strategy.rules, known.cards)
    game, filter_ = compile_game(rules), _Filter(strategy, known, islands, size, rng)
    for round_ in range(now):
        filter_.earlier_round(round_)
    resume(filter_.tables, now, known.pots, known.legs)
    fits = (_declarations(rules)[:, : len(known.before)] == known.before).all(axis=1)
    filter_.declare(now, known.seat, fits[None], np.zeros(islands * size, int))
    for seat in range(rules.seats):
        draw_all(game, filter_.tables, seat, rules.schedule[-1].cards)
    return filter_.tables


class _Filter:
    def __init__(
        self,
        strategy: RoundsStrategy,
        known: Knowledge,
        islands: int,
        size: int,
        rng: np.random.Generator,
    ) -> None:
        self.strategy, self.rules, self.known = strategy, strategy.rules, known
        self.islands, self.rng = islands, rng
        self.tables = new_tables(self.rules, self._seeds(islands * size))
        for seat, cards in known_hands(known).items():
            held = np.tile(cards, (islands * size, 1))
            sizes = [0, *map(len, known.shown.get(seat, ()))]
            for start, end in pairwise(sizes):  # their order was not seen
                held[:, start:end] = rng.permuted(held[:, start:end], axis=1)
            self.tables["cards"][:, seat, : len(cards)] = held

    def earlier_round(self, round_: int) -> None:
        rules, known, history = self.rules, self.known, self.known.history
        still_open = self.tables["pots"][:, : rules.pots] > 0
        still_open |= np.array(known.pots) > 0
        # Where the score then was not told, it is as now, short of a leg that would end the game.
        legs = np.minimum(known.legs, max(legs_in_play(rules) - 2, 0))
        pots = _pots_then(rules, known, round_) * still_open
        resume(self.tables, round_, pots, history.legs[round_] if history else legs)
        fits = np.array([_fitting(rules, known, round_, closed) for closed in (False, True)])
        self.declare(round_, rules.seats, fits, 1 - still_open.all(axis=1))
        if history:  # who was paid says something of the hands
            tells = self.tables["tells"][:, round_, : rules.seats]
            self._redraw(TREMBLE ** (tells != history.tells[round_]).sum(axis=1))
            self.tables["tells"][:, round_, : rules.seats] = history.tells[round_]

    def declare(self, round_: int, seats: int, fits: Bools, case: Ints) -> None:
        """Take the first `seats` turns. `fits` is by each table's `case` and whole declarations."""
        rules, game, actions = self.rules, compile_game(self.rules), len(self.rules.actions)
        so_far = case  # and then each action, as a further digit
        for seat in range(seats):
            draw_all(game, self.tables, seat, rules.schedule[round_].cards)
            sequels = fits.reshape(len(fits) * actions**seat, actions, -1)
            allowed = np.asarray(sequels.any(axis=2))[so_far]
            chances = (self.strategy.chances(self.tables) + TREMBLE) * allowed
            kept = self._redraw(chances.sum(axis=1))
            chances = chances[kept] / chances[kept].sum(axis=1, keepdims=True)
            chosen = choose(chances, self.rng.random(len(kept)) * (1 - 1e-9))
            declare_all(game, self.tables, chosen)
            so_far = so_far[kept] * actions + chosen

    def _redraw(self, weights: Floats) -> Ints:
        """Systematic resampling, within each island. Gives the old place of each new table."""
        shares = weights.reshape(self.islands, -1)
        size = shares.shape[1]
        ends = np.cumsum(shares / shares.sum(axis=1, keepdims=True))
        marks = np.arange(len(weights)) + self.rng.uniform(1e-6, 1 - 1e-6, self.islands).repeat(
            size
        )
        kept = np.searchsorted(ends, marks / size)
        self.tables = take(self.tables, kept)
        self.tables["seed"] = self._seeds(len(kept))
        return kept

    def _seeds(self, count: int) -> Array:
        return self.rng.integers(2**64, size=count, dtype=np.uint64)


def _declarations(rules: RoundsRules) -> Ints:
    """[way that a round can go, seat] -> action"""
    return np.array(list(product(range(len(rules.actions)), repeat=rules.seats)))


def _fitting(rules: RoundsRules, known: Knowledge, round_: int, closed: bool) -> Bools:
    """Which declarations fit an earlier round, if any taken pot was already `closed`, or not."""
    declared, taken = _declarations(rules), np.array(known.pots) == 0
    if known.history:
        return np.asarray((declared == known.history.declared[round_]).all(axis=1))
    own = declared[:, known.seat, None]
    met = (declared == own) & (own > 0)
    wishes = [~np.isin(declared, 1 + np.flatnonzero(taken & closed)).any(axis=1)]
    for seat in set(range(rules.seats)) - {known.seat}:
        last = round_of(rules, known.shown[seat][-1]) if seat in known.shown else -1
        if last <= round_:
            wishes.append(met[:, seat] == (last == round_))
    ones = np.ones((rules.pots, *declared.T.shape), int)
    takes = settle(rules, ones[:, 0], declared.T, ones, 0 * declared.T).pots.T == 0
    wishes.append(~takes[:, ~taken].any(axis=1))
    if not closed and round_ + 1 == round_of(rules, known.cards):
        wishes.append(takes[:, taken].all(axis=1))
    fits = np.ones(len(declared), bool)
    for wish in wishes:  # what was typed may not all be possible together
        fits &= wish | ~(fits & wish).any()
    return fits


def _pots_then(rules: RoundsRules, known: Knowledge, round_: int) -> Floats:
    """The pots less the antes since. One that has been taken was as large as the other."""
    pots = np.where(known.pots, known.pots, max(known.pots))
    since = sum(antes(rules, pots, each) for each in range(round_, round_of(rules, known.cards)))
    return np.asarray(np.maximum(pots - rules.seats * since, pots / len(rules.rounds)))
