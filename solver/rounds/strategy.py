"""A strategy over cells, with all that is needed to play it."""

import base64
from dataclasses import dataclass

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.errors import InputError
from games.rounds import RoundsRules
from solver.rounds.beliefs import Beliefs, Census
from solver.rounds.buckets import SLOTS, Buckets, Cell, Roster, value_keys
from solver.rounds.checkpoints import from_bytes, nest, part, to_bytes
from solver.rounds.deals import GRADES, WAYS, Array, Deals, shuffle
from solver.rounds.estimates import Arrays, Estimates
from solver.rounds.sight import Sight

VALUE_STEP = 1 / 512  # of the pot, in a packed strategy


@dataclass(frozen=True, eq=False)
class Strategy:
    """A cell on the roster mixes as CFR found. Any other takes its best estimated action."""

    buckets: Buckets
    edges: Ints  # see `grade_edges`
    beliefs: Beliefs
    roster: Roster
    mixes: Floats  # [action, place on the roster]
    estimates: Estimates  # of a sample's figures, by `value_keys`

    @property
    def rules(self) -> RoundsRules:
        return self.buckets.rules

    def shuffle(self, count: int, rng: np.random.Generator) -> Deals:
        return shuffle(self.rules, self.edges, count, rng)

    def cell(self, sight: Sight) -> Array:
        return self.buckets.find(self.beliefs, sight)

    def gains(self, cells: Array) -> Floats:
        return estimate_gains(self.estimates, self.buckets.features(cells))

    def chances(self, cells: Array) -> Floats:
        """[action, cell]"""
        places = self.roster.find(cells)
        chances, rare = self.mixes.take(places, axis=1), np.flatnonzero(places == 0)
        if len(rare):
            gains = self.gains(cells[rare])
            chances[:, rare] = np.eye(len(gains))[:, gains.argmax(axis=0)]
        return chances

    def act(self, sight: Sight, luck: Floats, hero: Bools) -> Array:
        """The policy that follows this strategy in every seat."""
        actions, at_least = np.zeros(len(luck), np.int8), np.zeros(len(luck))
        for chance in self.chances(self.cell(sight))[:0:-1]:
            at_least += chance
            actions += luck < at_least
        return actions

    def values(self, sight: Sight) -> Floats:
        """[action, table] -> dollars from now to the end of the game; NaN for a taken pot."""
        shares = self.estimates.predict(value_keys(self.buckets.features(self.cell(sight))))
        out = shares[0] + 1 / self.rules.seats
        others = np.where(sight.pots > 0, out + shares[1:], np.nan)
        return np.asarray(np.vstack([out, others]) * sight.pots.sum(axis=0))


def estimate_gains(estimates: Estimates, cells: Cell) -> Floats:
    """[action, cell] -> what it gains over going out, in pots. A taken pot is never best."""
    gains = estimates.predict(value_keys(cells))
    gains[0] = 0
    return np.where(cells.legal, gains, -np.inf)


def pack(strategy: Strategy, counts: Arrays) -> Arrays:
    """A strategy in few bytes. What is measured and played is the strategy unpacked from them."""
    tables = strategy.estimates.tables.items()
    values = {name: np.rint(table[:-2] / VALUE_STEP).astype(np.int32) for name, table in tables}
    return {
        "edges": strategy.edges,
        "cells": strategy.roster.cells[1:],
        "shares": np.rint(strategy.mixes[:, 1:] * np.iinfo(np.uint8).max).astype(np.uint8),
        **nest(counts=counts, values=values),
    }


def unpack(rules: RoundsRules, arrays: Arrays) -> Strategy:
    buckets = Buckets(rules)
    if not _fits(buckets, arrays):
        raise InputError(
            "this solution's strategy is damaged, or is from another release: solve it again"
        )
    roster, shares = Roster(), arrays["shares"]
    roster.add(arrays["cells"])
    mixes = np.pad(shares / shares.sum(axis=0), ((0, 0), (1, 0)))
    tables = {name: t.astype(np.float32) * VALUE_STEP for name, t in part(arrays, "values").items()}
    beliefs, estimates = Beliefs.from_counts(part(arrays, "counts")), Estimates(len(mixes), tables)
    return Strategy(buckets, arrays["edges"], beliefs, roster, mixes, estimates)


def to_text(arrays: Arrays) -> str:
    return base64.b64encode(to_bytes(arrays, compress=True)).decode()


def from_text(rules: RoundsRules, text: object) -> Strategy:
    try:
        data = base64.b64decode(str(text))
    except ValueError:
        data = b""
    return unpack(rules, from_bytes(data))


def _fits(buckets: Buckets, arrays: Arrays) -> bool:
    """Whether the arrays are those of a legal strategy over these cells."""
    rules, keys = buckets.rules, value_keys(buckets.features(np.arange(0)))
    cells = arrays.get("cells", np.zeros(0))
    expected = {
        "edges": ((len(rules.rounds), len(WAYS), GRADES - 1), "i"),
        "cells": ((cells.size,), "i"),
        "shares": ((len(rules.actions), cells.size), "u"),
        **{f"counts/{name}": (each.shape, "u") for name, each in Census(rules).counts.items()},
        **{f"values/{name}": ((len(rules.actions), key.size), "i") for name, key in keys.items()},
    }
    if {name: (array.shape, array.dtype.kind) for name, array in arrays.items()} != expected:
        return False
    if len(np.unique(cells[(cells >= 0) & (cells < len(buckets))] % SLOTS)) < len(cells):
        return False
    played = arrays["shares"] > 0
    return bool(played.any(axis=0).all() and not (played & ~buckets.features(cells).legal).any())
