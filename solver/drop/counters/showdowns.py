"""Ways for a hand to end, as declarations and levels that the settlement can pay."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules, settlement
from games.drop.settled import Settlement
from games.drop.stakes import tiers
from solver.drop.counters.grades import grades

TRIALS = 400


class Showdowns(NamedTuple):
    """Hands need not come from one deck: a count may ask what any of them would be paid."""

    went_in: Bools  # [showdown, seat]
    levels: Ints  # [way, showdown, seat and then the dummy]
    taken: Ints | None = None  # [showdown, seat]: the cards exchanged

    def take(self, which: Ints | Bools | slice) -> "Showdowns":
        taken = None if self.taken is None else self.taken[which]
        return Showdowns(self.went_in[which], self.levels[:, which], taken)

    def settle(self, rules: DropRules, pots: Floats, legs: Ints | int = 0) -> Settlement:
        """Its arrays are [pot, showdown, ...]."""
        players, dummy = self.levels[..., :-1], self.levels[..., -1]
        legs = np.broadcast_to(legs, (len(pots), *self.went_in.shape))
        return settlement.settle_levels(
            rules, pots[:, None], self.went_in, players, dummy, legs, self.taken
        )

    def shown(self, rules: DropRules) -> Bools:
        """[showdown, seat and then the dummy]. With nobody in, all hands are, for the weenie."""
        players = self.went_in | ~self.went_in.any(axis=1, keepdims=True)
        return np.column_stack([players, settlement.dummy_plays(rules, self.went_in)])


def probes(rules: DropRules, counts: Ints, seed: int) -> Showdowns:
    """Showdowns with the first `counts` seats in. They favour good hands, rare tiers and ties."""
    rng, graded = np.random.default_rng(seed), grades(rules)
    chances, shape = graded.chances, (len(counts), rules.seats + 1)
    strength = np.max([np.bincount(way, chances).cumsum()[way] for way in graded.levels], axis=0)
    tier = tiers(rules)[graded.levels[0]]

    def draw(odds: Floats, size: tuple[int, ...]) -> Ints:
        return np.asarray(rng.choice(len(odds), size, p=odds / odds.sum()))

    grade = draw(chances * (0.05 + strength**3), shape)
    grade[:, -1] = draw(chances, shape[:1])
    if tier.any():
        grade[::3] = draw(chances / np.bincount(tier, chances)[tier], grade[::3].shape)
    grade[2::16] = draw(np.ones(len(chances)), grade[2::16].shape)  # weak hands meet too
    # In every other showdown, most hands copy the dummy's or one of the first two.
    tying = grade[1::2]
    copied = rng.integers(rng.integers(1, 4, (len(tying), 1)), size=tying.shape) - 1
    copies = rng.random(tying.shape) < 0.6
    tying[copies] = np.take_along_axis(tying, copied, 1)[copies]
    found = Showdowns(np.arange(rules.seats) < counts[:, None], graded.levels[:, grade])
    return found.take(_could_be_dealt(rules, found, graded.held.most_tied))


@lru_cache(maxsize=32)
def trials(rules: DropRules, count: int = TRIALS) -> Showdowns:
    """Showdowns of every size, but mostly small, in any seats: to test a counter on."""
    rng = np.random.default_rng(0)
    counts = np.arange(count) % (rules.seats + 1)
    counts[::3] = rng.integers(min(rules.seats, 3) + 1, size=len(counts[::3]))
    some = probes(rules, counts, seed=1000)
    seats = rng.permuted(np.tile(np.arange(rules.seats), (len(some.went_in), 1)), axis=1)
    each = np.arange(len(seats))[:, None]
    some.levels[..., :-1] = some.levels[:, each, seats]
    return Showdowns(some.went_in[each, seats], some.levels)


def _could_be_dealt(rules: DropRules, found: Showdowns, most_tied: int) -> Bools:
    """Whether no level is shown by more hands than the deck allows."""
    levels = np.sort(np.where(found.shown(rules), found.levels, -1 - np.arange(rules.seats + 1)))
    return np.asarray((levels[..., most_tied:] != levels[..., :-most_tied]).all(axis=(0, 2)))
