"""Values from real deals, paid as the rules say: the check on every count, and its last resort.

Sums are kept in bins, whose spread gives the sample's error; they take the place of the states in
`Sums`. Where payoffs depend only on how the hands compare, one deal values many hands at once: the
seat is tried with each whose cards the others have left. Deals that are paid alike are packed 64 to
a word, so that one `and` finds those that leave a hand free.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from games.arrays import Floats, Ints
from games.drop.ranking import rankings
from games.drop.stakes import tiers
from games.table import IN, OUT
from solver.drop.counters.counter import Sums
from solver.drop.counters.dealer import Dealer, Dealt
from solver.drop.counters.lines import own_spots
from solver.drop.counters.showdowns import Showdowns, trials
from solver.drop.stage_game import StageGame
from solver.system import cores

Words = NDArray[np.uint64]

BINS = 24
_DEALS_AT_ONCE = 40_000
_TRIED_AT_ONCE = 256
_WORDS_AT_ONCE = 16_000  # which stay in the processor's cache
_MOST_WAYS = 16  # to hold one hand, that are tried on each deal
_TRIES_A_DEAL = 60  # take about as long as a deal in which the seat keeps its own hand
_WORK_AT_ONCE = 1e5  # as `Sampler.work` counts it
_PAID_ALIKE = 1e-6  # of the pot


class Sampler:
    """For a stage of one state, and its play `go_in[spot, hand]`.

    It sums what a seat is paid, or only the `remainder` that the counter leaves out of that. The
    way to sample suits the `share` of the hands that will be asked about.
    """

    def __init__(
        self,
        stage: StageGame,
        go_in: Floats,
        remainder: bool = False,
        seed: int = 0,
        share: float = 0.0,
    ) -> None:
        self.share = share
        self.stage, self.rules, self.held = stage, stage.rules, stage.counter.held
        self.go_in, self.seeds = stage.slipping(go_in), np.random.SeedSequence(seed)
        self.remainder, self.pay = remainder, stage.remainder if remainder else stage.pay
        size, public = len(self.rules.deck), self.rules.public_cards
        own, undealt = self.rules.cards + self.rules.draw, size - self.rules.cards_needed
        # How often a deal has a given row's public card, and leaves its other cards free.
        self.free_share = comb(undealt + own, own) / comb(size - public, own) / size**public
        self.ways = min(round(3 / self.free_share), _MOST_WAYS) if self.held.whole else 1

    def dealer(self) -> Dealer:
        """Each has luck of its own, in the order in which they are asked for."""
        return Dealer(self.rules, self.go_in, np.random.default_rng(self.seeds.spawn(1)[0]))

    @cached_property
    def tops_only(self) -> bool | None:
        """Whether only the best of the other hands bear on a seat's payoff, or else all that are
        shown. None if more does than how they compare with its own."""
        some, seat = trials(self.rules), self.stage.roles.seats[-1]
        paid = self.pay(seat, some)[0]
        for tops_only in (True, False):
            own = some.levels[..., seat]
            by_hand = self.paid(seat, self.as_they_matter(some, seat, tops_only, own), own)
            if abs(by_hand.diagonal() - paid).max() < _PAID_ALIKE:
                return tops_only
        return None

    @cached_property
    def tries_all(self) -> bool:
        """Otherwise a seat keeps the hand that it is dealt, as it must if few cards are left."""
        # Each of a hand's holdings is tried, which is a waste if there are many and few are free.
        holdings = len(self.held.hand) / len(self.held.hands)
        tries = holdings / (self.free_share * self.ways)  # for one sample of a hand
        worth_it = tries <= len(self.held.hands) / 3 and tries * self.share <= _TRIES_A_DEAL
        return worth_it and self.tops_only is not None

    @property
    def deals_a_sample(self) -> float:
        """The deals that it takes to try a usual hand once."""
        return 1 + 1 / (self.free_share * self.ways) if self.tries_all else len(self.held.hands)

    def work(self, hands: Ints) -> float:
        """About the microseconds that a deal takes, for one seat."""
        if not self.tries_all:
            return 2.0 * float(2 if self.remainder else self.stage.roles.sizes.mean())
        tried = np.isin(self.held.hand, hands).sum()
        plain = self.tops_only and not self.stage.counter.SEES_SEATS
        return float((0.5 + tried * (4 + self.ways) / 6000) * (1 if plain else 6))

    def everywhere(self, hands: Mapping[int, Ints], deals: int) -> tuple[list[Sums], Floats]:
        """For some seats, in all their spots, and for the `hands` of each. Bins estimate a count.

        With them comes how often each hand was dealt, [bin, seat, hand].
        """
        size, seats, count = len(self.rules.deck), self.rules.seats, len(self.held.hands)
        shuffles = BINS * -(-deals // (BINS * size))
        bins = np.arange(shuffles) * BINS // shuffles
        work = sum(map(self.work, hands.values())) / _WORK_AT_ONCE
        batches = shuffles * size * max(1 / _DEALS_AT_ONCE, min(work, 1 / deals))
        parts = np.array_split(bins, cores.pieces(batches))

        def of_role(batch: _Batch, seat: int) -> Floats:
            """If seats keep the hands that they are dealt, any of a role is as good for its pay."""
            roles = self.stage.roles
            like = [seat] if self.tries_all or self.remainder else roles.members(roles.of[seat])
            return np.asarray(np.mean([batch.totals(each, hands[seat]) for each in like], axis=0))

        def sample(part: tuple[Ints, Dealer]) -> list[Floats]:
            bins, dealer = part[0].repeat(size), part[1]
            batch = _Batch(self, dealer, dealer.deal(len(part[0])), bins, 0)
            cells = (bins * seats + np.arange(seats)[:, None]) * count + batch.dealt.hand
            dealt = np.bincount(cells.ravel(), minlength=BINS * seats * count)
            return [dealt.astype(float), *(of_role(batch, seat) for seat in hands)]

        sampled = cores.in_threads(sample, [(p, self.dealer()) for p in parts], "Dealing")
        dealt, *totals = next(sampled)
        for more in sampled:
            for total, each in zip((dealt, *totals), more, strict=True):
                total += each
        scale = BINS / (shuffles * size)
        sums = [Sums(total[:2] * scale, total[2] * scale) for total in totals]
        return sums, dealt.reshape(BINS, seats, count) * scale

    def in_spot(self, spot: int, hands: Ints) -> Iterator[tuple[Sums, int]]:
        """Ever larger sums for the seat at `spot`, on no one scale; and the deals behind them."""
        dealer, total, dealt_so_far = self.dealer(), np.zeros(1), 0
        seat, before = dealer.tree.spots[spot]
        tries = wanted = _DEALS_AT_ONCE // 8
        while True:
            dealt = dealer.deal_to(spot, tries)
            count = dealt.hand.shape[1]
            if count:
                batch = _Batch(self, dealer, dealt, np.arange(count) % BINS, spot)
                total, dealt_so_far = (
                    total + batch.totals(len(before) or seat, hands),
                    dealt_so_far + count,
                )
                yield Sums(total[:2], total[2]), dealt_so_far
            elif tries == 8 * _DEALS_AT_ONCE:
                return
            wanted = min(2 * wanted, _DEALS_AT_ONCE)
            tries = min(tries * wanted // max(count, 1), 8 * _DEALS_AT_ONCE)

    def as_they_matter(self, some: Showdowns, seat: int, tops_only: bool, tried: Ints) -> Showdowns:
        """With as few different levels as will do for `tried` ones, [way, tried]. It is quicker.

        The seat's own hand gets the level -1, as does any that has no part in the showdown.
        """
        nobody_in, shown = ~some.went_in.any(axis=1, keepdims=True), some.shown(self.rules)
        shown[:, seat] = False
        if self.remainder and self.stage.counter.FITS_PRICES and self.rules.dummy_size:
            shown[:, -1] = True  # a fit may lean on a dummy that does not play
        levels = np.where(shown & (self._weenies | ~nobody_in), some.levels, np.int16(-1))
        tops = levels.max(axis=-1, keepdims=True)
        shows, plain = (some.went_in[:, [seat]] | nobody_in).view(np.int8), np.minimum(levels, 0)
        for way, (top, own) in enumerate(zip(tops, tried, strict=True)):
            plain[way] += (levels[way] == top) * (top >= 0) * self._raised(way, own)[shows, top]
        return Showdowns(some.went_in, plain if tops_only else np.where(nobody_in, plain, levels))

    def _raised(self, way: int, tried: Ints) -> Ints:
        """[the seat's hand is hidden or shown, level]: the highest that stands as that one does."""
        count = len(rankings(self.rules)[way])
        tier_ends = np.flatnonzero(np.diff(tiers(self.rules) * (way == 0), append=-1))[:-1]
        marks = (
            np.append(tier_ends, count - 1),
            np.unique([*tier_ends, count - 1, *tried, *(tried - 1)]),
        )
        return np.array([each[each.searchsorted(range(count))] for each in marks], np.int16)

    @cached_property
    def _weenies(self) -> bool:
        """Whether the cards bear on a hand in which nobody goes in."""
        some = trials(self.rules)
        cash = some.take(some.went_in.sum(axis=1) == 0).settle(self.rules, self.stage.pots).cash
        return bool(np.ptp(cash, axis=1).any())

    def paid(self, seat: int, showdowns: Showdowns, tried: Ints) -> NDArray[np.float32]:
        """[tried, showdown], for levels [way, tried]. Hands that stand alike are paid once."""
        shows = showdowns.went_in[:, seat] | ~showdowns.went_in.any(axis=1)
        met = -np.sort(-np.where(shows[:, None], showdowns.levels, -1).astype(np.int16))
        most, tried = int((met[0] >= 0).sum(axis=1).max()), tried.astype(np.int16)
        tiers_held, tier = np.unique(tiers(self.rules)[tried[0]], return_inverse=True)
        standing = np.tile(tier.astype(np.int32)[:, None], len(shows))
        for rivals, level in zip(met[..., :most].swapaxes(1, 2), tried[..., None], strict=True):
            standing *= 2 * most + 1
            for rival in rivals:
                standing += (level > rival).view(np.int8) + (level >= rival).view(np.int8)
        kinds = len(tiers_held) * (2 * most + 1) ** len(tried)
        places = standing + kinds * np.arange(len(shows))
        example = np.full(kinds * len(shows), -1, np.int16)
        example[places] = np.arange(tried.shape[1], dtype=np.int16)[:, None]
        wanted = np.flatnonzero(example >= 0)
        some = showdowns.take(wanted // kinds)
        some.levels[..., seat] = tried[:, example[wanted]]
        paid = np.empty(len(example), np.float32)
        some, pattern = self._patterns(some) if self.remainder else (some, slice(None))
        paid[wanted] = self.pay(seat, some._replace(levels=some.levels.clip(0)))[0, pattern]
        return np.asarray(paid.take(places))

    def _patterns(self, some: Showdowns) -> tuple[Showdowns, Ints]:
        """One showdown for each order of the hands, as remainders are slow; and which each is."""
        levels = np.ascontiguousarray(some.levels.swapaxes(1, 2))  # [way, hand, showdown]
        beaten = (levels[:, :, None] > levels[:, None]).sum(axis=2, dtype=np.int8)
        facts = np.vstack([*beaten, tiers(self.rules)[levels[0]], some.went_in.T])
        keys = np.random.default_rng(0).integers(2**63, size=len(facts)) @ facts
        _, example, pattern = np.unique(keys, return_index=True, return_inverse=True)
        return some.take(example), pattern


class _Batch:
    """Some deals, played on from `spot`."""

    def __init__(
        self, sampler: Sampler, dealer: Dealer, dealt: Dealt, bins: Ints, spot: int
    ) -> None:
        self.sampler, self.dealer, self.dealt, self.bins = sampler, dealer, dealt, bins
        self.rules, self.held, self.natural = sampler.rules, sampler.held, dealer.walk(dealt, spot)

    def totals(self, turn: int, hands: Ints) -> Floats:
        """[out or in or reach, bin, spot, hand], for the seat that declares at `turn`."""
        seat = turn % self.rules.seats
        numbers = own_spots(self.rules)[seat].numbers
        totals = np.zeros((3, BINS * len(numbers), len(hands)))
        add = self._add_every_hand if self.sampler.tries_all else self._add_own_hand
        asked_again = turn + self.rules.seats < self.dealer.turns
        for first, second in [(IN, IN), (OUT, OUT), *[(OUT, IN)] * asked_again]:
            last, went_in = self.dealer.walk_as_told(
                self.dealt, self.natural, turn, (first, second)
            )
            # Unless it is asked again, to fold and then go in is just to fold.
            deals = np.flatnonzero((first == second) | (last != self.natural[0][turn]))
            cells = self.bins * len(numbers) + numbers.searchsorted(last)
            values, reach = add(seat, self.dealt.showdowns(went_in), deals, cells[deals], hands)
            totals[second, : len(values)] += values
            totals[2, : len(reach)] += reach * (second == IN)
        return totals.reshape(3, BINS, len(numbers), -1)

    def _add_own_hand(
        self, seat: int, showdowns: Showdowns, deals: Ints, cells: Ints, hands: Ints
    ) -> Floats:
        """[paid or reach, cell, hand]."""
        totals = np.zeros((2, cells.max(initial=0) + 1, len(self.held.hands)))
        np.add.at(
            totals[0],
            (cells, self.dealt.hand[seat, deals]),
            self.sampler.pay(seat, showdowns)[0, deals],
        )
        np.add.at(totals[1], (cells, self.dealt.hand[seat, deals]), 1)
        return totals[..., hands]

    def _add_every_hand(
        self, seat: int, showdowns: Showdowns, deals: Ints, cells: Ints, hands: Ints
    ) -> Floats:
        sampler, held = self.sampler, self.held
        totals = np.zeros((2, cells.max(initial=0) + 1, len(hands)))
        if not len(deals):
            return totals
        holdings = np.flatnonzero(np.isin(held.hand, hands))
        levels = held.levels[:, held.grade[holdings]]
        plain = sampler.as_they_matter(showdowns, seat, bool(sampler.tops_only), levels)
        _, example, kind = np.unique(
            self._keys(plain, seat)[deals], return_index=True, return_inverse=True
        )
        plain = plain.take(deals[example])
        groups, word, bit = _packed(cells * len(example) + kind)
        word_cell, word_kind = np.divmod(groups, len(example))
        free, turned = self._free_cards(seat, deals, word, bit)
        cell_starts = np.flatnonzero(np.diff(word_cell, prepend=-1))

        for part in np.array_split(range(len(holdings)), -(-len(holdings) // _TRIED_AT_ONCE)):
            tried = holdings[part]
            times_free = self._times_free(tried, free, turned)
            paid = sampler.paid(seat, plain, levels[:, part]).take(word_kind, axis=1)
            weight = held.chances[tried, None] / (sampler.free_share * sampler.ways)
            entries = word_cell[cell_starts], hands.searchsorted(held.hand[tried])[:, None]
            for total, each in zip(totals, (paid * times_free, times_free), strict=True):
                np.add.at(total, entries, np.add.reduceat(each, cell_starts, axis=1) * weight)
        return totals

    def _keys(self, plain: Showdowns, seat: int) -> Ints:
        """[deal]: the same for two that differ only in which of some like seats hold what."""
        stage, most = self.sampler.stage, int(plain.levels.max()) + 2
        likeness = np.append(np.multiply(stage.roles.of, stage.counter.SEES_SEATS), -1)
        shape = len(plain.levels), self.rules.seats + 1, most
        codes = np.random.default_rng(0).integers(2**63, size=shape) | 1
        keys = plain.went_in.any(axis=1).astype(np.int64)
        for hand, like in enumerate(likeness):
            by_way = (
                code[like].take(way[:, hand]) for code, way in zip(codes, plain.levels, strict=True)
            )
            keys += 2 * np.multiply.reduce(list(by_way)) * (hand != seat)
        return np.asarray(keys)

    def _free_cards(self, seat: int, deals: Ints, word: Ints, bit: Words) -> tuple[Words, Words]:
        """[card, word]: the deals in which nobody else has it, and those in which it is public."""
        own = self.dealer.rows[seat]
        public = own[self.rules.cards :][: self.rules.public_cards]
        others = np.setdiff1d(np.arange(self.rules.cards_needed), own)
        held, turned = np.zeros((2, len(self.rules.deck), word.max() + 1), np.uint64)
        for table, places in ((held, [*others, *public]), (turned, public)):
            for place in places:
                entries = self.dealt.cards[place].take(deals) * np.int64(table.shape[1]) + word
                np.add.at(table.ravel(), entries, bit)
        return np.bitwise_or.reduce(held) ^ held, turned

    def _times_free(self, tried: Ints, free: Words, turned: Words) -> NDArray[np.float32]:
        """[holding, word]: in how many of the deals, summed over some ways to hold each."""
        held, ways = self.held, self.sampler.ways
        spread = (self.dealer.rng.random(len(tried)) + np.arange(ways)[:, None]) / ways
        rows = held.listed[held.starts[tried] + (spread * held.counts[tried]).astype(int)]
        public = range(self.rules.cards, self.rules.cards + self.rules.public_cards)
        first, *rest = (turned if place in public else free for place in range(rows.shape[-1]))
        times = np.empty((len(tried), free.shape[1]), np.float32)
        at_once = 1 + _WORDS_AT_ONCE // (ways * free.shape[1])
        for start in range(0, len(tried), at_once):
            cards = rows[:, start : start + at_once].T  # [place, holding, way]
            clear = first.take(cards[0], axis=0)
            for table, card in zip(rest, cards[1:], strict=True):
                clear &= table.take(card, axis=0)
            times[start : start + at_once] = np.bitwise_count(clear).sum(axis=1, dtype=np.uint16)
        return times


def _packed(groups: Ints) -> tuple[Ints, Ints, Words]:
    """Words for some deals, each word with one group: by word, its group; by deal, word and bit."""
    order = np.argsort(groups)
    in_order = groups[order]
    starts = np.flatnonzero(np.diff(in_order, prepend=-1))
    place = (np.arange(len(order)) - starts.repeat(np.diff(starts, append=len(order)))) % 64
    word, bit = np.empty_like(order), np.empty(len(order), np.uint64)
    word[order], bit[order] = (place == 0).cumsum() - 1, np.uint64(1) << place.astype(np.uint64)
    return in_order[place == 0], word, bit
