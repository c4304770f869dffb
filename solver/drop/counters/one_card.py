"""The counter for single cards that never tie, declared together with no dummy. It is exact.

A role's endings are [its seat's action, who holds the best card, others in]. The best card is
held by another player of some role or, last, by the seat itself. With nobody in, it is the
weenie's.
"""

from collections.abc import Iterator

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import rankings
from games.table import IN, OUT
from solver.drop.counters.counter import Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.grades import GradedDecks, Grades
from solver.drop.counters.in_order import field
from solver.drop.counters.showdowns import Showdowns

_MOST_SPLITS = 300  # of the roles into better and worse cards


class OneCard(Counter):
    REMOVES_CARDS = True

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        super().__init__(rules, roles)
        count = len(roles.seats)
        self.shape = (count, 2, count + 1, rules.seats)
        went_in, on_top = np.zeros((2, *self.shape, rules.seats), bool)
        for ending in np.ndindex(self.shape):
            role, action, best, others_in = ending
            own = roles.seats[role]
            others = [seat for seat in range(rules.seats) if seat != own]
            others.sort(key=lambda seat: roles.of[seat] != best)
            went_in[ending][[own] * action + others[:others_in]] = True
            on_top[ending][own if best == count else others[0]] = True
        levels = np.pad(on_top.reshape(1, -1, rules.seats), ((0, 0), (0, 0), (0, 1))).astype(int)
        self.endings = Showdowns(went_in.reshape(-1, rules.seats), levels)
        self._last: dict[int, tuple[bytes, Floats]] = {}

    @classmethod
    def takes(cls, rules: DropRules, roles: Roles) -> bool:
        untied = [len(way) for way in rankings(rules)] == [len(rules.deck)]
        few = (roles.sizes + 1).prod() <= _MOST_SPLITS
        return rules.together and rules.cards_needed == rules.seats and untied and bool(few)

    def work(self, grades: Grades) -> int:
        sizes = self.roles.sizes
        return int(len(grades) * self.rules.seats * len(sizes) ** 2 * (sizes + 1).prod())

    def prices(self, payoffs: Floats) -> Floats:
        """[role, state, *its endings]."""
        by_role = payoffs.reshape(len(payoffs), *self.shape, -1)
        return np.array([by_role[:, role, ..., role] for role in range(len(self.roles.seats))])

    def sweep(self, prices: Floats, decks: GradedDecks, care: Care) -> Sweep:
        return _CardSweep(self, prices)

    def reckons(self, prices: Floats, role: int, showdowns: Showdowns) -> Floats:
        went_in, own = showdowns.went_in, self.roles.seats[role]
        best = (showdowns.shown(self.rules) * (showdowns.levels[0] + 1)).argmax(axis=1)
        holder = np.where(best == own, -1, np.take(self.roles.of, best))
        action = went_in[:, own].astype(int)
        return np.asarray(prices[role][:, action, holder, went_in.sum(axis=1) - action])

    def chances(self, role: int, play: Play) -> Floats:
        """[*the role's endings, state, card], for a seat that holds that card."""
        go_in = np.array([play[seat][:, 0] for seat in self.roles.seats])
        if self._last.get(role, (b"",))[0] != go_in.tobytes():
            others = field(go_in, self.roles.others(role))
            chances = np.zeros((*self.shape[1:], *go_in.shape[1:]))
            chances[IN, :-1], chances[IN, -1] = others.beaten, others.unbeaten.sum(axis=0)
            chances[OUT, :-1] = others.beaten + others.unbeaten
            chances[OUT, 0, 0] -= others.weenie
            chances[OUT, -1, 0] = others.weenie
            self._last[role] = go_in.tobytes(), chances
        return self._last[role][1]


class _CardSweep(Sweep):
    def __init__(self, counter: OneCard, prices: Floats) -> None:
        self.counter, self.prices = counter, prices

    def sums(self, play: Play) -> Iterator[Sums]:
        for role, prices in enumerate(self.prices):
            chances = self.counter.chances(role, play)
            values = np.einsum("abjpc,pabj->apc", chances, prices)[:, :, None] / chances.shape[-1]
            yield Sums(values, np.full(values.shape[1:], 1 / chances.shape[-1]))

    def ending_chances(self, play: Play) -> Floats:
        seats = self.counter.roles.seats
        found = np.zeros((len(play[0]), len(seats), *self.counter.shape))
        for role, seat in enumerate(seats):
            plan = np.array([1 - play[seat][:, 0], play[seat][:, 0]]) / play[seat].shape[-1]
            found[:, role, role] = np.einsum(
                "abjpc,apc->pabj", self.counter.chances(role, play), plan
            )
        return found.reshape(*found.shape[:2], -1)
