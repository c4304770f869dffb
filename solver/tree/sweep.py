"""Action values for every seat, spot and hand, when hands are dealt independently.

A group of players is summed up by a polynomial for each level. Its coefficient of x^c is the
chance that they declare as they did, that c of those who are in hold that level, and that none
holds more. Independent players' polynomials multiply, so each is kept as its values at a few
points. Arrays are [pot, deck, spot, point, level]; for the seats yet to declare there is also an
axis, after the spot, for how many of them go in.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.settlement import dummy_plays
from solver.tree.deals import Deals, holdings
from solver.tree.stakes import BEATEN, FOLDED, TOP, Stakes


class SeatValues(NamedTuple):
    values: Floats  # [action, pot, spot, hand]: dollars, times `reach`
    reach: Floats  # [pot, spot, hand]: the chance of being in the spot with the hand


class _Player(NamedTuple):
    goes_in: Floats  # a polynomial
    folds: Floats  # [pot, deck, spot]: a chance
    weenie: Floats  # a polynomial for its folded hands, in the spot where nobody is in yet


class _Prices(NamedTuple):
    """What one seat is paid for each value of the other players' polynomial."""

    going_in: Floats  # [TOP or BEATEN, pot, deck, spot, later players in, point, level]
    folding: Floats  # [pot, deck, spot, later players in, point, level]
    nobody_in: Floats  # [TOP or BEATEN, pot, deck, point, level]


@cache
def players_in(seat: int) -> Ints:
    """[spot]: how many of the seats before `seat` went in."""
    return np.bitwise_count(np.arange(2**seat)).astype(np.int64)


class Sweep:
    """Passes over the tree for one batch of decks and one worth of the next pots."""

    def __init__(self, rules: DropRules, deals: Deals, stakes: Stakes, worth: Floats) -> None:
        self.rules, self.deals, self.stakes, self.held = rules, deals, stakes, holdings(rules)
        self.in_turn = rules.declare == "in-turn"
        self.points = (1 - np.cos(np.linspace(0, np.pi, deals.most_tied + 1))) / 2
        self.to_ties = np.linalg.inv(np.vander(self.points, increasing=True))  # [ties, point]
        self.dealt = deals.weights[:, None] * deals.chances
        self.total = deals.chances.sum(axis=1)
        self.dummy = self._dummy()
        self.prices = [self._prices(seat, worth[:, seat]) for seat in range(worth.shape[1])]

    def seats(self, go_in: Sequence[Floats]) -> Iterator[SeatValues]:
        """Each seat's values in turn. A seat's play may be changed before the next is asked for."""
        return self._in_turn(go_in) if self.in_turn else self._together(go_in)

    def next_chances(self, go_in: Sequence[Floats]) -> Floats:
        """[pot, outcome]: how often each next pot is left."""
        players = [self._player(play) for play in go_in]
        table = self._later(players)[0][:, :, 0].copy()
        table[:, :, 0] = np.prod([player.weenie for player in players], axis=0)
        table *= self.deals.weights[:, None, None, None]
        by_point = np.einsum("pdkxl,dkel->pkexl", table, self.dummy)
        chances = self.to_ties @ by_point  # [pot, players in, dummy on top, players on top, level]
        outcome = self.stakes.outcome[:, :, :, : len(self.points)]
        # Seen by a player on top, or by a beaten one if the dummy is there alone.
        ending = np.concatenate([outcome[BEATEN, :, :, :1], outcome[TOP, :, :, :-1]], axis=2)
        chances[:, :, 0, 0] = 0
        size = self.stakes.next_pots.shape[1]
        return np.array([np.bincount(ending.ravel(), each.ravel(), size) for each in chances])

    def _in_turn(self, go_in: Sequence[Floats]) -> Iterator[SeatValues]:
        players = [self._player(play) for play in go_in[1:]]
        later = self._later(players)
        weenies = [player.weenie for player in players]
        earlier = np.ones_like(players[0].goes_in[:, :, :1])
        for seat in range(self.rules.seats):
            yield self._values(seat, earlier, later[seat], np.prod(weenies, axis=0))
            if seat < len(players):
                player = self._player(go_in[seat])
                weenies[seat] = player.weenie
                both = np.empty((*earlier.shape[:3], 2, *earlier.shape[3:]))
                np.multiply(earlier, player.folds[..., None, None], out=both[:, :, :, 0])
                np.multiply(earlier, player.goes_in, out=both[:, :, :, 1])
                earlier = both.reshape(*earlier.shape[:2], -1, *earlier.shape[3:])

    def _together(self, go_in: Sequence[Floats]) -> Iterator[SeatValues]:
        for seat in range(self.rules.seats):
            others = [self._player(play) for other, play in enumerate(go_in) if other != seat]
            weenies = np.prod([other.weenie for other in others], axis=0)
            yield self._values(
                seat, np.ones_like(others[0].goes_in), self._later(others)[0], weenies
            )

    def _later(self, players: Sequence[_Player]) -> list[Floats]:
        """For each of `players`, and then for nobody: the polynomials from there on."""
        later = [np.ones((1,) * 6)]
        for player in reversed(players):
            after_out, after_in = _branches(later[0])
            goes_in = player.goes_in[:, :, :, None]
            both = np.empty((*goes_in.shape[:3], after_in.shape[3] + 1, *goes_in.shape[4:]))
            both[:, :, :, 0] = 0
            np.multiply(goes_in, after_in, out=both[:, :, :, 1:])
            both[:, :, :, :-1] += player.folds[..., None, None, None] * after_out
            later.insert(0, both)
        return later

    def _values(self, seat: int, earlier: Floats, later: Floats, weenies: Floats) -> SeatValues:
        prices, (after_out, after_in) = self.prices[seat], _branches(later)
        others = earlier[:, :, :, None]
        going_in = np.einsum("pdsjxl,rpdsjxl->rpdsl", others * after_in, prices.going_in)
        folding = np.einsum("pdsjxl,pdsjxl->pds", others * after_out, prices.folding)
        nobody_in = np.einsum("pdxl,rpdxl->rpdl", weenies, prices.nobody_in)
        value_out = folding.swapaxes(1, 2) @ self.dealt
        value_out[:, :1] += self._by_holding(nobody_in[:, :, :, None])
        unseen = (seat < self.rules.seats - 1 or not self.in_turn) or self.rules.dummy != "none"
        reach = (earlier[..., -1, -1] * self.total[:, None] ** unseen).swapaxes(1, 2) @ self.dealt
        values = np.stack([value_out, self._by_holding(going_in)])
        return SeatValues(values @ self.held.to_hands, reach @ self.held.to_hands)

    def _by_holding(self, paid: Floats) -> Floats:
        """[pot, spot, holding]: on top at its own level, or beaten at any level above."""
        so_far = paid[BEATEN].cumsum(axis=-1)
        by_level = paid[TOP] + so_far[..., -1:] - so_far
        return np.asarray(np.einsum("pdsh,dh->psh", by_level.take(self.held.level, -1), self.dealt))

    def _player(self, go_in: Floats) -> _Player:
        # One more row, for the hands that fold while nobody is in.
        rows = np.concatenate([go_in, 1 - go_in[:, :1]], axis=1).take(self.held.hand, -1)
        below, at = self._levels(rows[:, None] * self.deals.chances[:, None])
        polynomials = self.points[:, None] * at[..., None, :]
        polynomials += below[..., None, :]
        folds = self.deals.chances @ (1 - rows[:, :-1]).swapaxes(1, 2)
        return _Player(polynomials[:, :, :-1], folds, polynomials[:, :, -1])

    def _levels(self, chances: Floats) -> tuple[Floats, Floats]:
        """From [..., holding] to [..., level]: the chance of a lower level, and of that level."""
        up_to = chances.cumsum(axis=-1).take(self.held.level_ends, -1)
        below = np.zeros_like(up_to)
        below[..., 1:] = up_to[..., :-1]
        return below, up_to - below

    def _dummy(self) -> Floats:
        """[deck, players in, on top, level]: it is absent or below the level; or it is at it."""
        absent = np.zeros((1, self.rules.seats + 1, 2, self.held.levels))
        absent[:, :, 0] = 1
        if self.rules.dummy == "none":
            return absent
        plays = dummy_plays(self.rules, np.tri(self.rules.seats + 1, self.rules.seats, -1, bool))
        present = np.stack(self._levels(self.deals.chances), axis=1)[:, None]
        return np.where(plays[:, None, None], present, absent * self.total[:, None, None, None])

    def _prices(self, seat: int, worth: Floats) -> _Prices:
        payoffs = self.stakes.payoffs(worth)[..., : len(self.points), :]
        payoffs[:, [BEATEN, FOLDED], :, 0, 0] = 0  # someone has to be on top
        payoffs[:, FOLDED, 0] = 0  # with nobody in, the weenie's prices apply
        prices = np.einsum("prkexl,dkel->rpdkxl", self.to_ties.T @ payoffs, self.dummy)
        before = seat if self.in_turn else 0
        others_in = players_in(before)[:, None] + np.arange(self.rules.seats - before)
        return _Prices(
            going_in=prices[:FOLDED].take(others_in + 1, axis=3),
            folding=prices[FOLDED].take(others_in, axis=2),
            nobody_in=prices[:FOLDED, :, :, 0],
        )


def _branches(later: Floats) -> tuple[Floats, Floats]:
    """The spots that follow a fold, and those that follow going in; one spot if that is unseen."""
    return (later[:, :, ::2], later[:, :, 1::2]) if later.shape[2] > 1 else (later, later)
