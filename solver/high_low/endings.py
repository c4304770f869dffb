"""How a hand ends: who wins a share and what pot is left, by real deals that the rules settle.

Later hands depend on both at once, which no product of chances gives. They move a value by a few
hundredths of the pot, so a sample's error in them is small.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.settlement import settle
from games.table import IN, OUT
from solver.high_low.counting import Play, trembling

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_RAREST_SHARE = 0.05  # of the first spot's deals: what a spot gets, however rare it is
_TRIES = 4  # for each deal wanted, since the earlier seats' hands may share a card
_DEALS_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class Endings:
    won: Bools  # [ending, seat]: who gains a leg
    left: Floats  # [ending]: the next pot over this one, before any new antes
    odds: "tuple[csr_array, ...]"  # by seat, [action * spot * hand, ending]
    deals: tuple[Ints, ...]  # by seat, [spot, hand]: how many are behind those odds

    def expect(self, seat: int, worth: Floats) -> Floats:
        """[action, table, spot, hand]: the mean of `worth[table, ending]`."""
        means: Floats = self.odds[seat] @ worth.T
        return np.moveaxis(means.reshape(2, *self.deals[seat].shape, -1), -1, 1)

    def error(self, seat: int, worth: Floats) -> Floats:
        """[spot, hand]: at most the standard error of going in less folding, for one table."""
        variance = self.expect(seat, worth**2) - self.expect(seat, worth) ** 2
        spread = np.sqrt(variance.clip(0)).sum(axis=0)[0]
        deals = self.deals[seat]
        error: Floats = spread / np.sqrt((deals - 1).clip(1))
        return np.where(deals > 1, error, 2 * float(np.abs(worth).max()))

    def weigh(self, seat: int, weights: Floats) -> Floats:
        """[table, ending]: the odds, summed with `weights[action, table, spot, hand]`."""
        return np.asarray(weights.swapaxes(0, 1).reshape(weights.shape[1], -1) @ self.odds[seat])


def sample_endings(
    rules: DropRules, play: Play, reach: Sequence[Floats], deals: int, rng: np.random.Generator
) -> Endings:
    """One table's endings, from about `deals` deals of the first spot and fewer of rarer ones."""
    from scipy.sparse import csr_array

    go_in, size = [trembling(each[0]) for each in play], len(hands(rules))
    cells, keys = [], []
    for seat in range(rules.seats):
        share = np.sqrt(reach[seat][0].sum(axis=1).clip(_RAREST_SHARE**2))
        spots = np.repeat(np.arange(2**seat), (deals * share).astype(int))
        parts = np.array_split(spots, len(spots) // _DEALS_AT_ONCE + 1)
        dealt = [_play_from(rules, go_in, seat, part, rng) for part in parts]
        cells.append(np.concatenate([cell for cell, _ in dealt]))
        keys.append(np.concatenate([key for _, key in dealt], axis=1))
    known = np.flatnonzero(np.bincount(np.concatenate(keys, axis=None)))
    odds, counts = [], []
    for seat, (cell, key) in enumerate(zip(cells, keys, strict=True)):
        count = np.bincount(cell, minlength=2**seat * size)
        places = np.append(cell, cell + len(count)), known.searchsorted(key.ravel())
        odds.append(csr_array((np.tile(1 / count[cell], 2), places), (2 * len(count), len(known))))
        counts.append(count.reshape(-1, size))
    halves, winners = np.divmod(known, 2**rules.seats)
    return Endings(digits(winners, rules.seats), halves / 2, tuple(odds), tuple(counts))


def digits(numbers: Ints, seats: int) -> Bools:
    """[..., seat]: binary digits, seat 0's first."""
    return np.asarray((numbers[..., None] >> np.arange(seats)[::-1]) % 2 == 1)


def _play_from(
    rules: DropRules, go_in: Sequence[Floats], seat: int, spots: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Deal the seat into `spots`: each deal's place in [spot, hand], and [action, deal] endings."""
    spots, cards = _deal(rules, go_in[:seat], spots, rng)
    held = hands(rules).index[tuple(cards[:, :, : rules.cards].T)]  # [seat, deal]
    declared = 2 * spots + np.array([[OUT], [IN]])
    for later in range(seat + 1, rules.seats):
        declared = 2 * declared + (rng.random(len(spots)) < go_in[later][declared, held[later]])
    went_in = digits(declared, rules.seats)
    pot, no_legs = np.ones(declared.shape), np.zeros(went_in.shape, np.int64)
    result = settle(rules, pot, went_in, cards[:, : rules.seats], cards[:, -1], no_legs)
    # Only a split with the dummy leaves other than a whole number of half pots.
    halves = np.ceil(2 * result.pot).astype(np.int64)
    winners = result.legs @ 2 ** np.arange(rules.seats)[::-1]
    return spots * len(hands(rules)) + held[seat], halves * 2**rules.seats + winners


def _deal(
    rules: DropRules, earlier: Sequence[Floats], spots: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Real deals [deal, seat and then any dummy, card] that lead to most of `spots`."""
    tries = np.repeat(spots, _TRIES)
    shown = np.hstack([np.empty((len(tries), 0), np.int64), *_shown(rules, earlier, tries, rng)])
    clean = (np.diff(np.sort(shown), axis=1) > 0).all(axis=1).reshape(-1, _TRIES)
    kept = (_TRIES * np.arange(len(spots)) + clean.argmax(axis=1))[clean.any(axis=1)]
    # Shuffle by sorting random keys that end in their cards. The cards already dealt come first.
    size, shown = len(rules.deck), shown[kept]
    keys = rng.integers(2**24, size=(len(kept), size), dtype=np.int32)
    np.put_along_axis(keys, shown, np.arange(-shown.shape[1], 0), axis=1)
    shuffled = np.sort(keys << 6 | np.arange(size, dtype=np.int32))[:, : rules.cards_needed] & 63
    places = np.arange(rules.cards_needed).reshape(-1, rules.hand_size)
    taken = places[: len(earlier), : rules.cards].ravel()
    dealt_as = np.append(taken, np.setdiff1d(places, taken)).argsort()
    return tries[kept], shuffled[:, dealt_as[places]]


def _shown(
    rules: DropRules, earlier: Sequence[Floats], spots: Ints, rng: np.random.Generator
) -> Iterator[Ints]:
    """For each earlier seat, [deal, card]: cards that it would have declared with as it did."""
    cards = np.array(list(permutations(range(len(rules.deck)), rules.cards)))
    hand = hands(rules).index[tuple(cards.T)]
    for seat, go_in in enumerate(earlier):
        ranges = np.stack([1 - go_in, go_in], axis=1).reshape(-1, go_in.shape[1])[:, hand]
        ladder = (ranges / ranges.sum(axis=1, keepdims=True)).cumsum()
        row = spots >> (len(earlier) - 1 - seat)
        yield cards[ladder.searchsorted(row + rng.random(len(row))) % len(cards)]
