"""This hand's money, when every hand is dealt independently from its own copy of a deck.

Whether a hand wins, pays or pays double follows from a few *tests* that each rival passes or
fails: "no better high", "no better low", "no better either way". The chance that all rivals pass
is a product, so the tree of declarations is summed in one pass up and one pass down.

A seat's play is `go_in[table, spot, hand]`. A spot's binary digits are the earlier declarations,
seat 0's first. Tables differ in their play or in their deck. Money is in pots.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import rankings
from games.drop.settlement import dummy_plays
from games.table import IN
from solver.tree.deals import holdings

# A hand that ties with k others takes the integral of t^k. Two Gauss points do up to k = 3.
_TIE_POINTS = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)


class Worth(NamedTuple):
    """One seat's view of the hand. `values` and `left` are multiplied by `reach`."""

    values: Floats  # [action, table, spot, hand]: its cash, plus an even share of `left`
    left: Floats  # [action, table, spot, hand]: the pot that the hand leaves
    reach: Floats  # [table, spot, hand]: the chance of that spot and hand


class _Player(NamedTuple):
    folds: Floats  # [table, spot, 1, 1]
    shows: Floats  # [table, spot, 1, holding]: the chance of going in with that holding
    passes: Floats  # [table, spot, test, holding]: of going in and passing a test set by it


class _Part(NamedTuple):
    """The seats before a spot, or those after it, while we count the cash of one holding."""

    rivals: Floats  # [table, spot, test, holding]: none of these seats is its holder
    holder: Floats  # the same, summed over each of them being its holder


class Sweep:
    def __init__(self, rules: DropRules, chances: Floats) -> None:
        """`chances` is [table, holding]. Its precision is the precision of the sums."""
        self.rules, self.chances, self.held = rules, chances, holdings(rules)
        self.tests = _tests(rules).astype(chances.dtype)
        self.to_hands = self.held.to_hands.astype(chances.dtype)
        self.total = chances.sum(axis=1)[:, None, None]  # one, or zero for some signed decks
        went_in = (np.arange(2**rules.seats)[:, None] >> np.arange(rules.seats)) % 2 == 1
        against, alone = _prices(rules)
        unseen = self.total if rules.dummy != "none" else 1
        self.prices = np.where(  # [table, everyone's declarations, test, holding]
            dummy_plays(rules, went_in)[:, None, None],
            np.tensordot(chances, against, 1)[:, None],
            (unseen * alone * np.ones_like(self.total))[:, None],
        ).astype(chances.dtype)

    def seats(self, go_in: Sequence[Floats]) -> Iterator[Worth]:
        """Each seat in turn. Its play may be changed before the next seat is asked for."""
        later = [_Part(self.prices, np.zeros_like(self.prices[:1]))]
        for seat in reversed(range(1, self.rules.seats)):
            later.append(_prepend(self._player(go_in[seat]), later[-1]))
        tables = max(len(go_in[0]), len(self.chances))
        start = np.ones((tables, 1, *self.prices.shape[2:]), self.chances.dtype)
        earlier = _Part(start, np.zeros_like(start))
        for seat in range(self.rules.seats):
            if seat:
                earlier = _append(earlier, self._player(go_in[seat - 1]))
            yield self._worth(earlier, later.pop(), seat)

    def _player(self, go_in: Floats) -> _Player:
        shows = go_in.astype(self.chances.dtype)[..., self.held.hand] * self.chances[:, None]
        passes = shows.reshape(-1, len(self.tests)) @ self.tests
        folds = self.total - shows.sum(axis=2, keepdims=True)
        return _Player(
            folds[..., None],
            shows[:, :, None],
            passes.reshape(*shows.shape[:2], -1, shows.shape[2]),
        )

    def _worth(self, earlier: _Part, later: _Part, seat: int) -> Worth:
        out, going_in = _branches(later)
        own = np.einsum("...th,...th->...h", earlier.rivals, going_in.rivals)
        by_test = earlier.rivals * going_in.holder + earlier.holder * going_in.rivals
        others_in = (by_test.reshape(-1, self.tests.shape[1]) @ self.tests.T).reshape(own.shape)
        others_out = np.einsum("...th,...th->...", earlier.rivals, out.holder)
        others_out += np.einsum("...th,...th->...", earlier.holder, out.rivals)
        unseen = seat < self.rules.seats - 1 or self.rules.dummy != "none"
        reach = earlier.rivals[:, :, 0, :1] * self.total**unseen
        cash, others_in = self._by_hand(own), self._by_hand(others_in)
        chances = (self.chances @ self.to_hands)[:, None]
        reach, others_out = reach * chances, others_out[..., None] * chances
        left = np.stack([reach - others_out, reach - cash - others_in])
        values = left / self.rules.seats
        values[IN] += cash
        return Worth(values, left, reach)

    def _by_hand(self, by_holding: Floats) -> Floats:
        dealt = (by_holding * self.chances[:, None]).reshape(-1, len(self.to_hands))
        return np.reshape(dealt @ self.to_hands, (*by_holding.shape[:2], -1))


def _branches(part: _Part) -> tuple[_Part, _Part]:
    """The spots that follow a fold, and those that follow going in."""
    return _Part(*(each[:, ::2] for each in part)), _Part(*(each[:, 1::2] for each in part))


def _prepend(player: _Player, later: _Part) -> _Part:
    out, going_in = _branches(later)
    rivals = player.folds * out.rivals + player.passes * going_in.rivals
    holder = player.passes * going_in.holder + player.shows * going_in.rivals
    holder += player.folds * out.holder
    return _Part(rivals, holder)


def _append(earlier: _Part, player: _Player) -> _Part:
    tables, spots, *rest = earlier.rivals.shape
    both = _Part(*np.empty((2, tables, 2 * spots, *rest), earlier.rivals.dtype))
    out, going_in = _branches(both)
    for before, after_out, after_in in zip(earlier, out, going_in, strict=True):
        np.multiply(before, player.folds, out=after_out)
        np.multiply(before, player.passes, out=after_in)
    going_in.holder[...] += earlier.rivals * player.shows
    return both


def _leads(rules: DropRules) -> Ints:
    """[way, rival's holding, holding]: 1 where the holding beats the rival's, 0 for a tie."""
    first = np.unique(holdings(rules).index, return_index=True)[1]
    levels = np.array([ranking.level.ravel()[first] for ranking in rankings(rules)])
    return np.asarray(np.sign(levels[:, None, :] - levels[:, :, None]))


@lru_cache(maxsize=8)
def _tests(rules: DropRules) -> Floats:
    """[rival's holding, test * holding]. Every rival passes the first test."""
    high, low = _leads(rules)
    shares = [(lead > 0) + point * (lead == 0) for lead in (high, low) for point in _TIE_POINTS]
    tests = [np.ones(high.shape), high >= 0, low >= 0, (high >= 0) & (low >= 0), *shares]
    return np.concatenate(tests, axis=1)


@lru_cache(maxsize=8)
def _prices(rules: DropRules) -> tuple[Floats, Floats]:
    """What passing each test pays: [dummy's holding, test, holding], and with no dummy."""
    leads = _leads(rules)
    leads = np.concatenate([leads, np.ones_like(leads[:, :1])], axis=1)
    high, low = (leads > 0) | ((leads == 0) & (rules.dummy_tie != "lose"))
    extra = (rules.both_multiple - 1) * (leads < 0).any(axis=0)
    owed = 1 + extra
    # A hand owes unless it is safe one way or the other, and owes no extra if no rival beats it.
    matches = [-owed, owed * high, owed * low, extra * ~(high | low) - owed * (high & low)]
    splits = (leads == 0) & (rules.dummy_tie == "split")
    shares = [((leads[way] > 0) + t * splits[way]) / 4 for way in range(2) for t in _TIE_POINTS]
    prices = np.stack(matches + shares, axis=1)
    return prices[:-1], prices[-1]
