"""Real deals, drawn at random, for what counting cannot afford.

One deal values every hand at once: a seat is tried with each hand whose cards the others left.
"""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands, rankings
from games.drop.settlement import dummy_plays
from solver.tree.deals import holdings
from solver.tree.stakes import BEATEN, FOLDED, TOP

SEED = 0
REDEALS = 8  # tries that each earlier seat gets at a hand that fits its declaration


class Dealt(NamedTuple):
    """The dummy, if there is one, comes after the dealer."""

    cards: Ints  # [seat, card, deal]
    held: Ints  # [seat, deal]: the hand that it declares with
    levels: Ints  # [seat, deal]
    luck: Floats  # [seat, deal]: decides a mixed hand
    left: Bools  # [card of the deck, deal]: not dealt


class Sampler:
    """Deals for one pot and some play, `go_in[seat][spot, hand]`."""

    def __init__(self, rules: DropRules, go_in: list[Floats]) -> None:
        self.rules, self.go_in, self.rng = rules, go_in, np.random.default_rng(SEED)
        self.hands, self.level = hands(rules), rankings(rules)[0].level
        self.in_turn = rules.declare == "in-turn"
        self.ways = np.argwhere(self.hands.index >= 0)  # [way, card]: every way to hold a hand
        self.way_hands = self.hands.index[self.hands.index >= 0]
        self.examples = self.ways[np.unique(self.way_hands, return_index=True)[1]]  # [hand, card]
        self.plays = dummy_plays(rules, np.tri(rules.seats + 1, rules.seats, -1, bool))

    def deal(self, shuffles: int) -> Dealt:
        """Each shuffle is dealt from every cut, so every card comes equally often to each seat."""
        size = len(self.rules.deck)
        decks = self.rng.permuted(np.tile(np.arange(size), (shuffles, 1)), axis=1).T
        # From scattered places: off the top, one cut would deal much the same hands as the next.
        places = self.rng.choice(size, (self.rules.cards_needed, 1), replace=False)
        cuts = (places + np.arange(size)) % size
        return self.read(decks[cuts].reshape(-1, self.rules.hand_size, size * shuffles))

    def deal_to(self, seat: int, spot: int, count: int) -> Dealt:
        """Deals in which the seats before `seat` declare as they do in `spot`.

        Each is offered hands as often as it would declare so with them, and takes any whose cards
        are free. That is a Metropolis chain, and soon forgets the deal that it began with.
        """
        rules, size = self.rules, len(self.rules.deck)
        shuffled = np.argsort(self.rng.random((count, size)), axis=1).T
        starts = size * np.arange(count)  # each deal has a stretch of `used`
        known = starts + shuffled[: seat * rules.cards].reshape(seat, rules.cards, count)
        used = np.zeros(count * size, dtype=bool)
        used[known] = True
        offers = [self._offers(other, spot >> (seat - other - 1), count) for other in range(seat)]
        for one_each in zip(*offers, strict=True):
            for hand, offer in zip(known, one_each, strict=True):
                used[hand] = False
                np.copyto(hand, starts + offer, where=~used[starts + offer].any(axis=0))
                used[hand] = True
        rest = np.argsort((used + self.rng.random(len(used))).reshape(count, size), axis=1).T
        cards = np.full((rules.cards_needed // rules.hand_size, rules.hand_size, count), -1)
        cards[:seat, : rules.cards] = known - starts
        cards[cards < 0] = rest[: rules.cards_needed - seat * rules.cards].ravel()
        return self.read(cards)

    def read(self, cards: Ints) -> Dealt:
        by_card = tuple(cards.swapaxes(0, 1))
        held = np.asarray(self.hands.index[by_card[: self.rules.cards]])
        left = np.ones((len(self.rules.deck), cards.shape[-1]), dtype=bool)
        left[cards, np.arange(cards.shape[-1])] = False
        return Dealt(
            cards, held, np.asarray(self.level[by_card]), self.rng.random(held.shape), left
        )

    def play(self, dealt: Dealt, so_far: Bools | None = None) -> Bools:
        """[seat, deal]: who goes in, once the first seats have declared `so_far`."""
        went_in = [] if so_far is None else list(so_far)
        spots = 0 if so_far is None else self.spots(so_far)
        for seat in range(len(went_in), self.rules.seats):
            go_in = self.go_in[seat].take(spots * len(self.hands) + dealt.held[seat])
            went_in.append(dealt.luck[seat] < go_in)
            spots = 2 * spots + went_in[-1] if self.in_turn else 0
        return np.array(went_in)

    def spots(self, so_far: Bools) -> Ints:
        digits = 2 ** np.arange(len(so_far))[::-1, None] * self.in_turn
        return np.asarray((digits * so_far).sum(axis=0))

    def free(self, dealt: Dealt, seat: int) -> Bools:
        """[deal, hand]: whether the seat could hold the hand instead of its own."""
        left = dealt.left.copy()
        left[dealt.cards[seat, : self.rules.cards], np.arange(left.shape[1])] = True
        return np.ascontiguousarray((left[self.examples[:, 0]] & left[self.examples[:, -1]]).T)

    def ending(self, dealt: Dealt, before: Bools, goes_in: bool) -> Ints:
        """[deal]: how the hand ends for the seat after `before`, as a row of its `pay_table`."""
        held, seats = holdings(self.rules), self.rules.seats
        went_in = self.play(dealt, np.vstack([before, np.full(before.shape[1], goes_in)]))
        count = went_in.sum(axis=0)
        shown = went_in | (count == 0)
        rivals = shown * (dealt.levels[:seats] + 1) - 1
        rivals[len(before)] = -1
        dummy = np.where(self.plays[count], dealt.levels[-1], -1)
        top = np.maximum(rivals.max(axis=0), dummy)
        tied = (rivals == top).sum(axis=0)
        shape = (2, seats + 1, 2, held.most_tied + 1, held.levels + 1)
        ending = (shown[len(before)], count, dummy == top, tied, top + 1)
        return np.asarray(np.ravel_multi_index(ending, shape, mode="clip"))

    def _offers(self, seat: int, line: int, count: int) -> Ints:
        """[try, card, deal] for a seat whose spot and action are the binary digits of `line`."""
        go_in = self.go_in[seat][line >> 1, self.way_hands]
        odds = go_in if line & 1 else 1 - go_in
        counts = self.rng.multinomial(REDEALS * count, odds / odds.sum())
        chosen = self.rng.permutation(np.repeat(np.arange(len(odds)), counts))
        return self.ways.T.take(chosen.reshape(REDEALS, count), axis=1).swapaxes(0, 1)


def pay_table(payoffs: Floats) -> Floats:
    """[ending, own level] from one seat's payoffs at one pot, which are by `Stakes` ending.

    Here an ending is [shows, players in, dummy on top, others on top, the top level of the rest],
    and that level counts from 1, with 0 for a player who faces nobody.
    """
    by_top = np.insert(payoffs, 0, 0, axis=-1)[..., None]
    own, top = np.arange(payoffs.shape[-1]), np.arange(-1, payoffs.shape[-1])[:, None]
    wins = payoffs[TOP, :, :1, :1, None]
    shows = np.where(own > top, wins, np.where(own == top, by_top[TOP], by_top[BEATEN]))
    return np.array(np.broadcast_arrays(by_top[FOLDED], shows)).reshape(-1, len(own))


class Payer:
    """What one seat gets, with every hand that it could hold."""

    def __init__(self, sampler: Sampler, payoffs: Floats) -> None:
        self.sampler, self.table = sampler, pay_table(payoffs)
        self.own = np.asarray(sampler.level[tuple(sampler.examples.T)])  # [hand], or [hand, drawn]
        if not sampler.rules.draw:
            self.table = self.table.take(self.own, axis=1)

    def paid(self, dealt: Dealt, before: Bools, goes_in: bool) -> Floats:
        """[deal, hand] for the seat after `before`."""
        ending = self.sampler.ending(dealt, before, goes_in)
        if self.sampler.rules.draw:
            own = self.own.T[dealt.cards[len(before), -1]]
            return np.asarray(self.table[ending[:, None], own])
        return self.table.take(ending, axis=0)
