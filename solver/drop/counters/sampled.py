"""The counter of last resort, and the check on the others: real deals, paid as the rules say.

Sums are kept in bins, whose spread gives the sample's error. They take the place of the states in
`Sums`. Where payoffs depend only on how the hands compare, one deal values every hand at once: the
seat is tried with each whose cards the others have left.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.drop.ranking import rankings
from games.table import IN, OUT
from solver.drop.counters.counter import Sums
from solver.drop.counters.dealer import Dealer, Dealt
from solver.drop.counters.lines import own_spots
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.tops import Tops

Pay = Callable[[int, Showdowns], Floats]  # (seat, showdowns) -> what the seat gets from each

BINS = 24
_NUMBERS_AT_ONCE = 3_000_000
_MOST_DEALS_AT_ONCE = 40_000
_WORTH_TRYING_ALL = 3  # hands that a deal must leave free, on average


class Sampler:
    """`by_order` says that only comparisons matter.

    Where only those at the top do, `by_top` has the payoffs ready, as [seat, *ending].
    """

    def __init__(
        self, dealer: Dealer, pay: Pay, by_order: bool, by_top: tuple[Tops, Floats] | None
    ) -> None:
        self.dealer, self.pay, self.by_top = dealer, pay, by_top
        self.rules, self.held = dealer.rules, dealer.held
        size, each = len(self.rules.deck), self.rules.hand_size
        self.free_share = comb(size - self.rules.cards_needed + each, each) / comb(size, each)
        self.tries_all = by_order and self.free_share * len(self.held.hand) >= _WORTH_TRYING_ALL

    @property
    def deals_a_sample(self) -> float:
        """The deals that it takes to try a usual hand once."""
        return 1 / self.free_share if self.tries_all else len(self.held.hands)

    def everywhere(self, seats: list[int], deals: int, hands: Bools | None = None) -> list[Sums]:
        """For each of `seats`, in all its spots; at least for `hands`. Bins estimate a count."""
        size, everyone = len(self.rules.deck), np.arange(len(self.held.hand))
        tried = everyone if hands is None else everyone[hands[self.held.hand]]
        shuffles = BINS * -(-deals // (BINS * size))
        totals = [self._zeros(seat) for seat in seats]
        for part in _parts(shuffles, self._at_once(len(tried)) // size):
            dealt = self.dealer.deal(len(part))
            batch = _Batch(self, dealt, (part % BINS).repeat(size), 0, tried)
            for seat, total in zip(seats, totals, strict=True):
                batch.add(seat, total)
        scale = BINS / (shuffles * size * (self.free_share if self.tries_all else 1))
        return [Sums(values * scale, reach * scale) for values, reach in totals]

    def in_spot(self, spot: int, hands: Bools) -> Iterator[Sums]:
        """Ever larger sums for the seat at `spot`, on no one scale; at least for `hands`."""
        seat, before = self.dealer.tree.spots[spot]
        tried, total = np.flatnonzero(hands[self.held.hand]), self._zeros(seat)
        tries = wanted = self._at_once(len(tried)) // 4
        while True:
            dealt = self.dealer.deal_to(spot, tries)
            if count := dealt.hand.shape[1]:
                _Batch(self, dealt, np.arange(count) % BINS, spot, tried).add(
                    len(before) or seat, total
                )
            yield total
            wanted = min(2 * wanted, self._at_once(len(tried)))
            tries = min(tries * wanted // max(count, 1), 8 * _MOST_DEALS_AT_ONCE)

    def _at_once(self, tried: int) -> int:
        return min(_NUMBERS_AT_ONCE // (tried if self.tries_all else 1), _MOST_DEALS_AT_ONCE)

    def _zeros(self, seat: int) -> Sums:
        shape = BINS, len(own_spots(self.rules)[seat].numbers), len(self.held.hands)
        return Sums(np.zeros((2, *shape)), np.zeros(shape))


class _Batch:
    """Some deals, played on from `spot`."""

    def __init__(self, sampler: Sampler, dealt: Dealt, bins: Ints, spot: int, tried: Ints) -> None:
        self.sampler, self.dealer, self.dealt, self.bins = sampler, sampler.dealer, dealt, bins
        self.rules, self.held, self.tried = sampler.rules, sampler.held, tried
        self.natural = self.dealer.walk(dealt, spot)
        self.cards = self.held.examples(self.dealer.rng, tried)  # [tried, card]

    def add(self, turn: int, total: Sums) -> None:
        """For the seat that declares at `turn`, with each way that it can answer from there."""
        seat = turn % self.rules.seats
        numbers = own_spots(self.rules)[seat].numbers
        places = np.zeros(len(self.dealer.tree.spots), int)
        places[numbers] = np.arange(len(numbers))
        free = self._free(seat) if self.sampler.tries_all else None
        asked_again = turn + self.rules.seats < self.dealer.turns
        for actions in [(IN, IN), (OUT, OUT), *[(OUT, IN)] * asked_again]:
            last, went_in = self.dealer.walk_as_told(self.dealt, self.natural, turn, actions)
            # Unless it is asked again, to fold and then go in is just to fold.
            counts = (actions[0] == actions[1]) | (last != self.natural[0][turn])
            cells = self.bins * len(numbers) + places[last]
            targets = total.values[actions[1]], total.reach if actions[1] == IN else None
            if free is None:
                self._add_own_hand(seat, went_in, cells, counts, *targets)
            else:
                self._add_every_hand(seat, went_in, cells, counts, free, *targets)

    def _add_own_hand(
        self,
        seat: int,
        went_in: Bools,
        cells: Ints,
        counts: Bools,
        values: Floats,
        reach: Floats | None,
    ) -> None:
        entries = cells * len(self.held.hands) + self.dealt.hand[seat]
        paid = self.sampler.pay(seat, self.dealt.showdowns(went_in))
        values += np.bincount(entries, paid * counts, values.size).reshape(values.shape)
        if reach is not None:
            reach += np.bincount(entries, counts, reach.size).reshape(reach.shape)

    def _add_every_hand(
        self,
        seat: int,
        went_in: Bools,
        cells: Ints,
        counts: Bools,
        free: NDArray[np.float32],
        values: Floats,
        reach: Floats | None,
    ) -> None:
        from scipy.sparse import csc_array

        cells, rows = _numbered(cells)
        entries = counts.astype(np.float32), rows, np.arange(len(rows) + 1)
        by_cell = csc_array(entries, shape=(len(cells), len(rows)))
        paid = self._paid(seat, went_in)
        paid = paid * free if paid.shape != free.shape else np.multiply(paid, free, out=paid)
        for total, each in ((values, paid), (reach, free)):
            if total is not None:
                sums = np.zeros((len(cells), len(self.held.hand)))
                sums[:, self.tried] = by_cell @ each
                total.reshape(-1, total.shape[-1])[cells] += self.held.by_hand(
                    sums * self.held.chances
                )

    def _free(self, seat: int) -> NDArray[np.float32]:
        """[deal, tried]: 1 where the others hold none of its cards."""
        others = np.bitwise_or.reduce(np.delete(self._bits, seat, axis=1), axis=1)
        tried = _card_bits(self.cards.T, len(self.rules.deck))
        clear = (others[0, :, None] & tried[0]) == 0
        for more, its in zip(others[1:], tried[1:], strict=True):
            clear &= (more[:, None] & its) == 0
        return np.asarray(clear, np.float32)

    def _paid(self, seat: int, went_in: Bools) -> NDArray[np.float32]:
        """[deal, tried]. Deals that end alike are paid once."""
        if self.sampler.by_top is None:
            return self._rows(seat, went_in)
        tops, payoffs = self.sampler.by_top
        count, dummy_on_top, tied, top = tops.of_others(went_in, self._levels[0], seat)
        shows = went_in[seat] | (count == 0)
        top = np.where(shows, top, tops.stand_ins[tops.cost_of[top]])
        shape = 2, *tops.shape[1:4], len(tops.cost_of) + 1
        ending = shows, count, dummy_on_top, tied, top + 1
        keys, alike = _numbered(np.ravel_multi_index(ending, shape, mode="clip"))
        showing, *others, above = np.unravel_index(keys, shape)
        own = tops.ranking.of(self.cards)
        rows = tops.rows(payoffs[seat], (*others, above - 1), showing > 0, own)
        return rows.take(alike, axis=0)

    def _rows(self, seat: int, went_in: Bools) -> NDArray[np.float32]:
        """[deal, tried]. Hands that stand alike among the others are paid once."""
        standing, kinds = self._standings(seat, went_in, self._levels)
        places = standing + kinds * np.arange(len(standing))[:, None]
        example = np.full(kinds * len(standing), -1, np.int16)
        example[places] = np.arange(len(self.cards), dtype=np.int16)
        wanted = np.flatnonzero(example >= 0)
        showdowns = self.dealt.showdowns(went_in, wanted // kinds)
        showdowns.cards[:, seat] = self.cards[example[wanted]]
        paid = np.empty(len(example), np.float32)
        paid[wanted] = self.sampler.pay(seat, showdowns)
        return np.asarray(paid.take(places))

    def _standings(self, seat: int, went_in: Bools, levels: Ints) -> tuple[NDArray[Any], int]:
        """[deal, tried]: a number for its place among the hands that it meets; and how many."""
        meets = np.vstack([went_in & went_in[seat] | ~went_in.any(axis=0), went_in[seat]])
        meets[seat], meets[-1] = False, meets[-1] & (self.rules.dummy != "none")
        most = int(meets.sum(axis=0).max())
        # Only as many places as the fullest showdown needs; the unmet sort last.
        met = np.sort(np.where(meets, levels, np.iinfo(np.int16).max).astype(np.int16), axis=1)
        ways = rankings(self.rules)
        own = [way.of(self.cards).astype(np.int16) for way in ways]
        costs, cost = np.unique(ways[0].multiples[own[0]], return_inverse=True)
        standing = np.tile(cost.astype(np.int16), (went_in.shape[1], 1))
        for others, level in zip(met[:, :most, :, None], own, strict=True):
            standing *= 2 * most + 1
            for other in others:
                standing += (level > other).view(np.int8) + (level >= other).view(np.int8)
        return standing, len(costs) * (2 * most + 1) ** len(ways)

    @cached_property
    def _levels(self) -> Ints:
        """[way, seat and then the dummy, deal]."""
        return np.array([way.of(self.dealt.cards.swapaxes(1, 2)) for way in rankings(self.rules)])

    @cached_property
    def _bits(self) -> NDArray[np.uint64]:
        """[word, seat and then any dummy, deal]."""
        cards = self.dealt.cards[: self.rules.cards_needed // self.rules.hand_size]
        return _card_bits(cards.swapaxes(0, 1), len(self.rules.deck))


def _card_bits(cards: Ints, size: int) -> NDArray[np.uint64]:
    """[word, ...]: a bit for each of `cards`, which are [card, ...]."""
    every = np.arange(size, dtype=np.uint64)
    bits = (every // 64 == np.arange(-(-size // 64))[:, None]) * (np.uint64(1) << every % 64)
    return np.asarray(np.bitwise_or.reduce(bits.take(cards, axis=1), axis=1))


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """The keys that occur, and each one's place among them; without sorting, as keys are small."""
    occurs = np.bincount(keys) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[keys]


def _parts(count: int, most: int) -> list[Ints]:
    return np.array_split(np.arange(count), -(-count // max(most, 1)))
