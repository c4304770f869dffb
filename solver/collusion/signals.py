"""A team that sees all its own cards. It is then one player, whose best reply can be worked out.

What the others hold, given the team's cards, is counted. The team's own deals are all listed where
they are few, and else sampled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import bsr_array, csr_array

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.table import IN, OUT
from solver.collusion.sides import Said
from solver.collusion.tally import Facing, Tally, sums_by, to_points
from solver.drop.counters.dealer import Dealer
from solver.drop.counters.holdings import holdings

MOST_LISTED = 40_000
SAMPLED = 12_000
_DRAWN_FOR_EACH = 50  # deals, of which one is kept


@dataclass(frozen=True, eq=False)
class TeamDeals:
    """A *signal* is the hands that the members declare with. Any drawn cards are not in it."""

    holdings: Ints  # [member, deal]
    signal: Ints  # [deal]
    hands: Ints  # [member, signal]
    sampled: bool  # if so, each is a real deal and as likely as the next


class Signalled(NamedTuple):
    goes_in: Bools  # [choice, signal]
    facing: Facing  # what it is the best reply to, from which any other deal can be played


class _Showing(NamedTuple):
    """The moves in which the same members show their hands."""

    moves: Ints
    top: Ints  # [deal]: (how many hold their best grade - 1, that grade); or last, if none show


class Signals:
    """A *choice* is a moment at which a member declares: what has been said before it."""

    def __init__(self, tally: Tally, deals: TeamDeals) -> None:
        self.tally, self.sides, self.deals = tally, tally.sides, deals
        self.grades, self.ties = len(tally.decks.grades), tally.team_ties
        paths = [self._path(move) for move in self.sides.moves]
        self.choices = sorted({before for path in paths for before, _ in path}, key=len)
        number = {before: place for place, before in enumerate(self.choices)}
        self.paths = [[(number[before], action) for before, action in path] for path in paths]
        self.leads_to = {later[0]: step for path in self.paths for step, later in pairwise(path)}

    def polynomials(self, mix: Sequence[tuple[float, Signalled]]) -> Floats:
        """[move, deck, point, grade], for plans that are each picked so often."""
        by_signal = np.asarray(sum(often * self._moves_made(plan.goes_in) for often, plan in mix))
        made, decks = by_signal[:, self.deals.signal], self.weights.shape[1]
        found = np.empty((len(made), (self.ties - 1) * self.grades + 1, decks))
        for moves, top in self._showings:
            for move in moves:
                deals = np.flatnonzero(made[move])
                entries = made[move, deals], (top[deals], deals)
                found[move] = csr_array(entries, (found.shape[1], len(top))) @ self.weights
        at = found[:, :-1].reshape(len(made), self.ties - 1, self.grades, decks)
        any_count = at.sum(axis=1, keepdims=True)
        below = any_count.cumsum(axis=2) - any_count + found[:, None, -1:]
        by_ties = np.concatenate([below, at], axis=1).transpose(0, 3, 1, 2)
        return np.asarray(to_points(self.ties, self.ties) @ by_ties)

    def replies(
        self, facing: Facing, known: Sequence[Signalled] = (), afresh: bool = True
    ) -> list[tuple[float, Signalled]]:
        """The best reply, with its worth."""
        worth, goes_in = self.best(facing)
        return [(float(worth.sum()), Signalled(goes_in, facing))]

    def best(self, facing: Facing) -> tuple[Floats, Bools]:
        """Each signal's part of the team's worth, and the plan: from the last choice backwards."""
        values = np.zeros((len(self.choices), 2, self.deals.hands.shape[1]))
        for path, worth in zip(self.paths, self._move_values(facing.prices()), strict=True):
            values[path[-1]] += worth
        first = np.zeros(values.shape[-1])
        for choice in reversed(range(len(self.choices))):
            total = values[self.leads_to[choice]] if choice in self.leads_to else first
            total += values[choice].max(axis=0)
        return first, values[:, IN] > values[:, OUT] + 1e-18

    def reaches(self, goes_in: Bools) -> Bools:
        """[choice, signal]: whether the team does its part in getting there."""
        reached = np.ones_like(goes_in)
        for choice, (earlier, action) in sorted(self.leads_to.items()):
            reached[choice] = reached[earlier] & (goes_in[earlier] == action)
        return reached

    def sampling_error(self, facing: Facing) -> float:
        """The standard error of the team's worth. Neighbours in the sample are alike."""
        if not self.deals.sampled:
            return 0.0
        parts = self.best(facing)[0]
        within, drawn = np.square(np.diff(parts)).sum() / 2, parts.var() * len(parts)
        return float(np.sqrt(within + drawn / _DRAWN_FOR_EACH))

    @cached_property
    def weights(self) -> Floats:
        """[deal, deck]: its chance."""
        by_holding = np.ascontiguousarray(self.tally.chances.T)
        weights = by_holding[self.deals.holdings[0]]
        for holding in self.deals.holdings[1:]:
            weights *= by_holding[holding]
        if self.deals.sampled:
            weights /= (weights @ self.tally.weights)[:, None] * len(weights)
        return np.asarray(weights)

    def _move_values(self, prices: Floats) -> Floats:
        """[move, signal]."""
        by_ties = (to_points(self.ties, self.ties).T @ prices).transpose(2, 3, 1, 0)
        all_grades = by_ties[0].sum(axis=0)
        at = by_ties[1:] + all_grades - by_ties[0].cumsum(axis=0)
        by_top = np.concatenate([at.reshape(-1, *all_grades.shape), all_grades[None]])
        deals, decks = self.weights.shape
        values = np.empty((deals, len(prices)))
        for moves, top in self._showings:
            blocks = self.weights[:, None], top, np.arange(deals + 1)
            pick = bsr_array(blocks, shape=(deals, len(by_top) * decks))
            values[:, moves] = pick @ by_top[..., moves].reshape(-1, len(moves))
        return np.asarray((sums_by(self.deals.signal) @ values).T)

    @cached_property
    def _showings(self) -> list[_Showing]:
        shown = self.sides.shown[self.sides.a_line][:, list(self.sides.team)]
        grades, found = self.sides.held.grade[self.deals.holdings], []
        for members in np.unique(shown, axis=0):
            best = grades[members].max(axis=0, initial=0)
            tied = (grades[members] == best).sum(axis=0).clip(max=self.ties - 1)
            top = np.where(tied, (tied - 1) * self.grades + best, (self.ties - 1) * self.grades)
            found.append(_Showing(np.flatnonzero((shown == members).all(axis=1)), top))
        return found

    def _path(self, move: Said) -> list[tuple[Said, int]]:
        return [(move[:turn], move[turn]) for turn in self.sides.team_turns(move)]

    def _moves_made(self, goes_in: Bools) -> Bools:
        """[move, signal]: whether the team does its part."""
        choice, action = np.array([path[-1] for path in self.paths]).T
        return np.asarray(self.reaches(goes_in)[choice] & (goes_in[choice] == action[:, None]))


def can_list(rules: DropRules, members: int) -> bool:
    return bool(len(holdings(rules).hand) ** members <= MOST_LISTED)


@lru_cache(maxsize=4)
def team_deals(rules: DropRules, members: int) -> TeamDeals:
    held = holdings(rules)
    if not can_list(rules, members):
        return real_deals(rules, _spread_sample(rules, members))
    every = np.indices((len(held.hand),) * members).reshape(members, -1)
    shape = (len(held.hands),) * members
    signal = np.ravel_multi_index(tuple(held.hand[every]), shape)
    return TeamDeals(every, signal, np.indices(shape).reshape(members, -1), sampled=False)


def real_deals(rules: DropRules, hands: Ints) -> TeamDeals:
    """From [member, deal], in a game with no draw."""
    holding_of = np.argsort(holdings(rules).hand)
    return TeamDeals(holding_of[hands], np.arange(hands.shape[1]), hands, sampled=True)


def _spread_sample(rules: DropRules, members: int) -> Ints:
    """[member, deal]: every so-manyth of many deals, put in order of their two best hands."""
    dealer = Dealer(rules, np.zeros((0, 0)), np.random.default_rng(0))
    shuffles = SAMPLED * _DRAWN_FOR_EACH // len(rules.deck) // 10
    hands = np.hstack([dealer.deal(shuffles).hand[:members] for _ in range(10)])
    order = np.lexsort((*np.sort(hands, axis=0)[-2:], hands.argmax(axis=0)))
    return np.asarray(hands[:, order[_DRAWN_FOR_EACH // 2 :: _DRAWN_FOR_EACH]], np.int64)
