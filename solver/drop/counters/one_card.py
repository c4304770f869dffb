"""The counter for single cards that never tie, declared together with no dummy. It is exact.

A role's endings are [its leader's action, who holds the best card, others in]. The best card is
held by another player of some role or, last, by the leader. With nobody in, it is the weenie's.
"""

from collections.abc import Iterator

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import rankings
from games.table import IN, OUT
from solver.drop.counters.counter import COMMON_RULES, Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.holdings import holdings
from solver.drop.counters.in_order import field
from solver.drop.counters.showdowns import Showdowns
from solver.drop.counters.signed_decks import SignedDecks


class OneCard(Counter):
    UNDERSTANDS = COMMON_RULES
    REMOVES_CARDS = True

    def __init__(self, rules: DropRules, roles: Roles) -> None:
        self.rules, self.roles, self.held = rules, roles, holdings(rules)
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
        levels = np.pad(on_top.reshape(-1, rules.seats), ((0, 0), (0, 1))).astype(int)
        cards = rankings(rules)[0].examples[levels]
        self.endings = Showdowns(went_in.reshape(-1, rules.seats), cards)
        self.work = int(len(rules.deck) * rules.seats * count**2 * (roles.sizes + 1).prod())
        self._last: dict[int, tuple[bytes, Floats]] = {}

    @classmethod
    def understands(cls, rules: DropRules) -> bool:
        one_way = len(rankings(rules)) == 1 and len(rankings(rules)[0].examples) == len(rules.deck)
        return (
            rules.declare == "together"
            and one_way
            and rules.cards == 1
            and super().understands(rules)
        )

    def prices(self, cash: Floats, later: Floats) -> Floats:
        """[role, state, *its endings]."""
        payoffs = (cash + later).reshape(len(cash), *self.shape, -1)
        return np.array([payoffs[:, role, ..., seat] for role, seat in enumerate(self.roles.seats)])

    def sweep(self, prices: Floats, decks: SignedDecks, care: Care) -> Sweep:
        return _CardSweep(self, prices)

    def reckons(self, prices: Floats, state: int, role: int, showdowns: Showdowns) -> Floats:
        went_in, own = showdowns.went_in, self.roles.seats[role]
        shown = went_in | ~went_in.any(axis=1, keepdims=True)
        best = (shown * (showdowns.levels(self.rules)[0, :, :-1] + 1)).argmax(axis=1)
        holder = np.where(best == own, -1, np.take(self.roles.of, best))
        action = went_in[:, own].astype(int)
        return np.asarray(prices[role, state, action, holder, went_in.sum(axis=1) - action])

    def chances(self, role: int, play: Play) -> Floats:
        """[*the role's endings, state, card], for a leader who holds that card."""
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
        leaders = self.counter.roles.seats
        found = np.zeros((len(play[0]), len(leaders), *self.counter.shape))
        for role, seat in enumerate(leaders):
            plan = np.array([1 - play[seat][:, 0], play[seat][:, 0]]) / play[seat].shape[-1]
            found[:, role, role] = np.einsum(
                "abjpc,apc->pabj", self.counter.chances(role, play), plan
            )
        return found.reshape(*found.shape[:2], -1)
