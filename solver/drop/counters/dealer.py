"""Real deals, drawn at random and played out. Arrays have the deal as their last axis."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.declaring import declaring
from games.drop import DropRules
from games.drop.deal import deal_rows
from games.drop.ranking import hands, rankings
from games.table import IN
from solver.drop.counters.holdings import holdings
from solver.drop.counters.showdowns import Showdowns

_NARROW = 0.6  # a range with less of the hands than this is dealt from; a wider one is filtered
_CARD_BITS = 9


class Dealt(NamedTuple):
    cards: Ints  # [place in the deck, deal]
    hand: Ints  # [seat, deal]
    levels: Ints  # [way, seat and then the dummy, deal]
    luck: Floats  # [declaration, deal]: decides a mixed hand

    def showdowns(self, went_in: Bools) -> Showdowns:
        return Showdowns(went_in.T, self.levels.swapaxes(1, 2))


class Dealer:
    """For one play, `go_in[spot, hand]` over all the table's spots."""

    def __init__(self, rules: DropRules, go_in: Floats, rng: np.random.Generator) -> None:
        self.rules, self.held, self.go_in, self.rng = rules, holdings(rules), go_in, rng
        self.tree, self.in_turn = declaring(rules), not rules.together
        self.turns = max(map(len, self.tree.lines), default=rules.seats)
        # Where each seat's row of cards lies in the deck, [seat, card], and the dummy's.
        self.rows, self.dummy = deal_rows(rules, np.arange(rules.cards_needed))

    def deal(self, shuffles: int) -> Dealt:
        """Each shuffle is dealt from every cut, so every card comes equally often to each seat."""
        size = len(self.rules.deck)
        decks = self._shuffled(np.zeros((0, shuffles), int))
        # From scattered places: off the top, one cut would deal much the same hands as the next.
        places = self.rng.choice(size, (self.rules.cards_needed, 1), replace=False)
        cuts = decks[(places + np.arange(size)) % size].swapaxes(1, 2)
        return self.read(cuts.reshape(-1, shuffles * size))

    def deal_to(self, spot: int, tries: int) -> Dealt:
        """Those of some deals in which the other seats declare as they have at `spot`."""
        rules, ranges = self.rules, self._ranges(spot)
        share = {seat: self.held.hands.chances @ often for seat, often in ranges.items()}
        narrow = sorted((seat for seat in ranges if share[seat] < _NARROW), key=share.__getitem__)
        narrow = narrow[:1] if rules.public_cards else narrow  # whose rows share no card
        known: NDArray[Any] = np.zeros((0, tries), np.int16)
        for seat in narrow:
            odds = self.held.chances * ranges[seat][self.held.hand]
            counts = self.rng.multinomial(known.shape[1], odds / odds.sum())
            holdings = self.rng.permutation(np.repeat(np.arange(len(odds)), counts))
            more = self.held.examples(self.rng, holdings).T
            known = np.vstack([known, more])[:, ~(known[:, None] == more).any(axis=(0, 1))]
        first = self.rows[narrow].ravel()
        places = [*first, *np.setdiff1d(np.arange(rules.cards_needed), first)]
        cards = self._shuffled(known)[np.argsort(places)]
        for seat in ranges.keys() - narrow:
            often = ranges[seat][self._hands(cards[self.rows[seat]].T)]
            cards = cards[:, self.rng.random(len(often)) < often]
        return self.read(cards)

    def read(self, cards: Ints) -> Dealt:
        rows, ways = cards[self.rows].swapaxes(1, 2), rankings(self.rules)
        levels: NDArray[Any] = np.zeros((len(ways), self.rules.seats + 1, cards.shape[1]), np.int16)
        for level, way in zip(levels, ways, strict=True):
            level[:-1] = way.of(rows)
            if self.rules.dummy_size:
                level[-1] = way.of_dummy(cards[self.dummy].T)
        return Dealt(
            cards, self._hands(rows), levels, self.rng.random((self.turns, cards.shape[1]))
        )

    def showdowns(self, deals: int) -> Showdowns:
        """At least so many, as they are played."""
        dealt = self.deal(-(-deals // len(self.rules.deck)))
        return dealt.showdowns(self.walk(dealt)[1])

    def walk(self, dealt: Dealt, spot: int = 0) -> tuple[list[Ints], Bools]:
        """Play on from `spot`: where each deal is before each declaration, and who ends up in."""
        seats = self.rules.seats
        if not self.in_turn:
            at = [np.full(dealt.hand.shape[1], seat) for seat in range(seats)]
            return at, np.array([self._declares(dealt, seat, at[seat]) for seat in range(seats)])
        first = len(self.tree.spots[spot].before)
        at = [np.full(dealt.hand.shape[1], spot)] * (first + 1)
        for turn in range(first, self.turns):
            at.append(self._follow(at[-1], self._declares(dealt, turn, at[-1]), turn))
        return at, self.tree.went_in.T.take(~at[-1], axis=1)

    def walk_as_told(
        self, dealt: Dealt, natural: tuple[list[Ints], Bools], turn: int, actions: Sequence[int]
    ) -> tuple[Ints, Bools]:
        """The seat at `turn` takes `actions`, one each time that it is asked.

        Gives its last spot, and who ends up in.
        """
        here, seats = natural[0][turn], self.rules.seats
        if not self.in_turn:
            went_in = natural[1].copy()
            went_in[turn] = actions[0]
            return here, went_in
        last = here
        for later in range(turn, self.turns):
            asked, between = divmod(later - turn, seats)
            if not between:
                last = np.where(here < 0, last, here)
            action = self._declares(dealt, later, here) if between else actions[asked]
            here = self._follow(here, action, later)
        return last, self.tree.went_in.T.take(~here, axis=1)

    def _hands(self, rows: Ints) -> Ints:
        return hands(self.rules).of_many(rows[..., : self.rules.cards + self.rules.public_cards])

    def _declares(self, dealt: Dealt, turn: int, spots: Ints) -> Bools:
        entries = spots * self.go_in.shape[1] + dealt.hand[turn % self.rules.seats]
        return np.asarray(dealt.luck[turn] < self.go_in.take(entries, mode="clip"))

    def _follow(self, spots: Ints, actions: Bools | int, turn: int) -> Ints:
        """A deal whose declaring is over keeps its line, which is negative."""
        after = self.tree.follows.take(2 * spots + actions, mode="clip")
        return after if turn < self.rules.seats else np.where(spots < 0, spots, after)

    def _ranges(self, spot: int) -> dict[int, Floats]:
        """For each other seat that has declared: how often each hand would have done so."""
        own, before = self.tree.spots[spot]
        ranges: dict[int, Floats] = {}
        for turn, action in enumerate(before):
            if (seat := turn % self.rules.seats) != own:
                go_in = self.go_in[self.tree.number(seat, before[:turn])]
                ranges[seat] = ranges.get(seat, 1) * (go_in if action == IN else 1 - go_in)
        return ranges

    def _shuffled(self, first: Ints) -> Ints:
        """[place, deal]: decks that begin with `first`, by sorting keys that end in their cards."""
        size = len(self.rules.deck)
        keys = self.rng.integers(
            2 ** (31 - _CARD_BITS), size=(first.shape[1], size), dtype=np.int32
        )
        np.put_along_axis(keys, first.T, np.arange(-len(first), 0), axis=1)
        keys = np.sort(keys << _CARD_BITS | np.arange(size, dtype=np.int32))
        return np.asarray((keys & 2**_CARD_BITS - 1).T.astype(np.int16, order="C"))
