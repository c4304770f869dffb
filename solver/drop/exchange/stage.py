"""A hand with an exchange in some states of the game: its search, and what comes of it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from solver.algorithms.cfr import USUAL, Settings
from solver.drop.continuation import Continuation
from solver.drop.counters.counter import Play
from solver.drop.effort import PROFILE_GOAL, ROUND_WORK, SHORT_DECK
from solver.drop.exchange import values
from solver.drop.exchange.choices import plain_keeps, shortlist
from solver.drop.exchange.search import HandSearch
from solver.drop.exchange.sweep import exchange_counter
from solver.drop.exchange.tree import ExchangeTree
from solver.drop.search import EDGE_FELT
from solver.drop.stage_game import KeepingPolicy, PaidStates, Policy
from solver.drop.states import Seating
from solver.results.keeps import Keeps
from solver.results.solution import out_and_in
from solver.system.progress import track

LATER_STEPS = 150
FIRST_ROUND, LONGEST_ROUND = 20, 100  # steps between fine counts
_MOST_UNLISTED = 0.03  # of a locked player's keeps may lack a slot, and are then played plainly
_UNCOUNTED = "what one of these players throws cannot be counted: give a range, or use 'guts match'"


class ExchangeStage(PaidStates):
    """A `quick` one counts few grades throughout."""

    def __init__(
        self,
        continuation: Continuation,
        seatings: Sequence[Seating],
        pots: Floats,
        locks: Mapping[int, Policy] | None = None,
        settings: Settings = USUAL,
        quick: bool = False,
    ) -> None:
        rules, self.locks, self.settings = continuation.rules, locks or {}, settings
        self.rough = exchange_counter(rules, "rough")
        self.fine = self.rough if quick else exchange_counter(rules, "fine")
        roles = continuation.space.roles(seatings[0])
        super().__init__(continuation, seatings, pots, roles, self.rough.payoffs.endings)
        self.searches = [
            self._search(seating, pot) for seating in seatings for pot in pots.tolist()
        ]
        # On a short deck, card removal sways the play too much to stop at the first order.
        short = len(rules.deck) < SHORT_DECK
        self.quick_order = self.fine.order_for(ROUND_WORK / (4 if short else 40))
        self.trace: list[tuple[int, float]] = []  # the gain that is left, by step
        self.reprice()

    def reprice(self) -> None:
        self.paid = self.in_pots(lambda t: self.continuation.paid(t, slice(None)), self.transitions)

    @property
    def replies_alone(self) -> bool:
        return self.searches[0].replies_alone

    def run(self, goal: float, most_steps: int, orders: Sequence[int], refits: bool) -> None:
        """Rounds of CFR, counted to each of `orders` in turn, until no seat gains over `goal`.

        If it `refits`, the stage is a whole orbit, whose edges it keeps up to date.
        """
        for turn in range(most_steps):
            done, order = self.searches[0].cfr.steps, orders[min(turn, len(orders) - 1)]
            steps = min(max(done // 2, FIRST_ROUND), LONGEST_ROUND, most_steps - done)
            for search, paid in track(list(zip(self.searches, self.paid, strict=True)), "Solving"):
                search.run(paid, steps)
                search.correct(paid, order)
            self.gain = max(search.gain for search in self.searches)
            self.trace.append((self.searches[0].cfr.steps, self.gain))
            self.moved = self.fit_edges() if refits else 0.0
            settled = turn >= len(orders) - 1 and max(self.gain, EDGE_FELT * self.moved) <= goal
            if settled or self.searches[0].cfr.steps >= most_steps:
                return

    def fit_edges(self) -> float:
        """To the latest count. Gives how far they moved."""
        return float(self.refit(self.worth, {}, self.ending_chances(0)).max())

    def run_quickly(self, refits: bool) -> None:
        """For later hands, of which there are many."""
        self.run(PROFILE_GOAL, LATER_STEPS, [self.quick_order] * 2, refits)

    @property
    def worth(self) -> Floats:
        """[state, seat], by the latest count."""
        return np.array([search.worth for search in self.searches])

    def ending_chances(self, order: int) -> Floats:
        """[seating, pot, 1, ending]."""
        found = [values.ending_chances(self.fine, each.average, order) for each in self.searches]
        return np.reshape(found, (len(self.seatings), len(self.pots), 1, -1))

    def _search(self, seating: Seating, pot: float) -> HandSearch:
        rules, seed = self.rules, self.settings.seed
        start, legs = Play(), seating.legs * bool(rules.legs)
        for seat, kind in enumerate(seating.kinds):
            start += self._start(seat, self.locks.get(kind), pot, legs)
        locked = [kind in self.locks for kind in seating.kinds]
        players = list(zip(*seating, strict=True))
        as_one = rules.together and seed is None
        alike = [players.index(player) if as_one else seat for seat, player in enumerate(players)]
        return HandSearch(self.rough, self.fine, start, locked, alike, self.settings)

    def _start(self, seat: int, lock: Policy | None, pot: float, legs: tuple[int, ...]) -> Play:
        """Unless it is locked, a seat first goes in with its share of the hands, or at random."""
        listed, numbers = shortlist(self.rules), self.rough.own[seat].numbers
        if lock:
            go_in = lock(pot, legs)[numbers]
        elif self.settings.seed is None:
            best = listed.dealt.chances.cumsum() > 1 - 1 / self.rules.seats
            go_in = np.tile(1.0 * best, (len(numbers), 1))
        else:
            rng = np.random.default_rng([self.settings.seed, seat])
            go_in = rng.random((len(numbers), len(listed.group)))
        own = lock.keeps if isinstance(lock, KeepingPolicy) else None
        if not (given := own(pot, legs) if own else plain_keeps(self.rules, pot)):
            raise InputError(_UNCOUNTED)
        keeps = _by_slot(self.rough.tree, seat, given)
        return [out_and_in((go_in @ listed.averaging.T).clip(0, 1)), keeps]


@lru_cache(maxsize=64)
def _by_slot(tree: ExchangeTree, seat: int, keeps: Keeps) -> Floats:
    """[slot, situation, group]: any keeps, as the seat's in the solver's own slots and groups."""
    rules, listed = tree.rules, shortlist(tree.rules)
    places, place = np.unique([*map(keeps.place, tree.situations[seat])], return_inverse=True)
    same = (listed.throws[:, None] == keeps.throws) & listed.allowed[:, None]  # [own, given, hand]
    by_hand = np.einsum("ogh,gsh->osh", same, keeps.frequency[:, places][..., keeps.group])
    unlisted = 1 - by_hand.sum(axis=0)
    if (unlisted @ listed.dealt.chances).max() > _MOST_UNLISTED:
        raise InputError(_UNCOUNTED)
    plain = (listed.throws == plain_keeps(rules, rules.first_pot).throws) & listed.allowed
    by_hand += plain[:, None] * unlisted.clip(0)
    return np.array([each @ listed.averaging.T for each in by_hand])[:, place]
