"""Ways for a hand to end, as cards and declarations that `settle` can pay."""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules, settlement
from games.drop.ranking import rankings
from solver.drop.counters.holdings import Holdings


class Showdowns(NamedTuple):
    """Hands need not come from one deck: a count may ask what any of them would be paid."""

    went_in: Bools  # [showdown, seat]
    cards: Ints  # [showdown, seat and then the dummy, card]

    def take(self, which: Ints | Bools | slice) -> "Showdowns":
        return Showdowns(self.went_in[which], self.cards[which])

    def levels(self, rules: DropRules) -> Ints:
        """[way, showdown, seat and then the dummy]."""
        return np.array([way.of(self.cards) for way in rankings(rules)])

    def settle(self, rules: DropRules, pots: Floats, legs: Ints) -> settlement.Settlement:
        """Its arrays are [pot, showdown, ...]."""
        shape = len(pots), len(self.went_in)
        return settlement.settle(
            rules,
            np.broadcast_to(pots[:, None], shape),
            self.went_in,
            self.cards[:, :-1],
            self.cards[:, -1],
            np.broadcast_to(legs, (*shape, rules.seats)),
        )


def probes(rules: DropRules, held: Holdings, counts: Ints, seed: int) -> Showdowns:
    """Showdowns with the first `counts` seats in: good hands and then, in every other one, ties."""
    rng, shape = np.random.default_rng(seed), (len(counts), rules.seats + 1)
    strength = np.max([_share_below(held, level) for level in held.levels], axis=0)
    keen = held.chances * (0.05 + strength**3)
    holding = rng.choice(len(keen), shape, p=keen / keen.sum())
    holding[:, -1] = rng.choice(len(keen), len(counts), p=held.chances)
    if len(costs := set(multiples := rankings(rules)[0].multiples[held.levels[0, held.grade]])) > 1:
        evenly = held.chances / np.bincount(multiples, held.chances)[multiples] / len(costs)
        holding[::3] = rng.choice(len(keen), holding[::3].shape, p=evenly)  # dear hands are rare
    tying = holding[1::2]
    copied = rng.integers(rng.integers(1, 4, (len(tying), 1)), size=tying.shape) - 1
    tying[...] = np.where(
        rng.random(tying.shape) < 0.6, np.take_along_axis(tying, copied, 1), tying
    )
    found = Showdowns(np.arange(rules.seats) < counts[:, None], held.examples(rng, holding))
    return found.take(_could_be_dealt(rules, found, held.most_tied))


def _share_below(held: Holdings, level: Ints) -> Floats:
    by_holding = level[held.grade]
    return np.asarray(np.bincount(by_holding, held.chances).cumsum()[by_holding])


def _could_be_dealt(rules: DropRules, found: Showdowns, most_tied: int) -> Bools:
    """Whether no level is shown by more hands than the deck allows."""
    shown = found.went_in | ~found.went_in.any(axis=1, keepdims=True)
    shown = np.column_stack([shown, settlement.dummy_plays(rules, found.went_in)])
    levels = np.sort(np.where(shown, found.levels(rules), -1 - np.arange(shown.shape[1])))
    return np.asarray((levels[..., most_tied:] != levels[..., :-most_tied]).all(axis=(0, 2)))
