"""A strategy over cells, with all that is needed to play it."""

import base64
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.errors import InputError
from games.rounds import RoundsRules
from solver.rounds.beliefs import Beliefs, Census
from solver.rounds.buckets import Buckets, value_keys
from solver.rounds.checkpoints import from_bytes, nest, part, to_bytes
from solver.rounds.deals import GRADES, WAYS, Array, Deals, shuffle
from solver.rounds.estimates import Arrays, Estimates
from solver.rounds.sight import Sight


@dataclass(frozen=True, eq=False)
class Strategy:
    buckets: Buckets
    edges: Ints  # see `grade_edges`
    beliefs: Beliefs
    chances: Floats  # [action, cell]
    estimates: Estimates  # of a sample's figures, by `value_keys`

    @property
    def rules(self) -> RoundsRules:
        return self.buckets.rules

    def shuffle(self, count: int, rng: np.random.Generator) -> Deals:
        return shuffle(self.rules, self.edges, count, rng)

    def cell(self, sight: Sight) -> Array:
        return self.buckets.find(self.beliefs, sight)

    def act(self, sight: Sight, luck: Floats, hero: Bools) -> Array:
        """The policy that follows this strategy in every seat."""
        passed = luck < self._at_least.take(self.cell(sight), axis=1)
        return np.asarray(passed.sum(axis=0, dtype=np.int8))

    def values(self, sight: Sight) -> Floats:
        """[action, table] -> dollars from now to the end of the game; NaN for a taken pot."""
        shares = self.estimates.predict(value_keys(self.buckets.features(self.cell(sight))))
        out = shares[0] + 1 / self.rules.seats
        others = np.where(sight.pots > 0, out + shares[1:], np.nan)
        return np.asarray(np.vstack([out, others]) * sight.pots.sum(axis=0))

    @cached_property
    def _at_least(self) -> Floats:
        """[action - 1, cell] -> the chance of that action or a later one."""
        return np.array([self.chances[a:].sum(axis=0) for a in range(1, len(self.chances))])


def pack(edges: Ints, counts: Arrays, chances: Floats, estimates: Estimates) -> Arrays:
    """A strategy in few bytes. What is measured and played is the strategy unpacked from them."""
    values = {name: table[:-1].astype(np.float16) for name, table in estimates.tables.items()}
    shares = np.rint(chances * np.iinfo(np.uint8).max).astype(np.uint8)
    return {"edges": edges, "shares": shares, **nest(counts=counts, values=values)}


def unpack(rules: RoundsRules, arrays: Arrays) -> Strategy:
    buckets = Buckets(rules)
    if not _fits(buckets, arrays):
        raise InputError(
            "this solution's strategy is damaged, or is from another release: solve it again"
        )
    beliefs, shares = Beliefs.from_counts(part(arrays, "counts")), arrays["shares"]
    values = part(arrays, "values").items()
    tables = {name: np.pad(table.astype(np.float32), ((0, 1), (0, 0))) for name, table in values}
    estimates = Estimates(len(shares), tables)
    return Strategy(buckets, arrays["edges"], beliefs, shares / shares.sum(axis=0), estimates)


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
    expected = {
        "edges": ((len(rules.rounds), len(WAYS), GRADES - 1), "i"),
        "shares": (buckets.legal.shape, "u"),
        **{f"counts/{name}": (each.shape, "u") for name, each in Census(rules).counts.items()},
        **{f"values/{name}": ((len(rules.actions), key.size), "f") for name, key in keys.items()},
    }
    if {name: (array.shape, array.dtype.kind) for name, array in arrays.items()} != expected:
        return False
    played = arrays["shares"] > 0
    return bool(played.any(axis=0).all() and not (played & ~buckets.legal).any())
