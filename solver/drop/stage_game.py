"""Some states of a game that are solved side by side, with what their hands pay.

A state is a seating and a pot; arrays run over seatings, and over pots within a seating. Money is
in units of each state's own pot. A play here is a list by role of [state, spot, hand].
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from games.arrays import Bools, Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.settlement import prize
from games.errors import InputError
from games.table import IN, OUT
from solver.drop.continuation import Continuation, SeatingValues, Transition
from solver.drop.count import SLIP, Count
from solver.drop.counters.choice import counter_for
from solver.drop.counters.counter import Care, Play, Roles, Sums, Sweep
from solver.drop.counters.holdings import holdings
from solver.drop.counters.lines import own_spots
from solver.drop.counters.showdowns import Showdowns, probes
from solver.drop.counters.signed_decks import (
    SignedDecks,
    deck_count,
    exact_order,
    flipped_decks,
    order_weights,
)
from solver.drop.states import Seating
from solver.system.progress import track

# (pot, legs by seat) -> [spot, hand]: how often a player goes in, at every seat's spots
Policy = Callable[[float, tuple[int, ...]], Floats]

ROUNDING = 1e-9
_CHECKS = 400  # trial showdowns; a counter whose prices are fitted gets many more


class StageGame:
    """`locks` gives the play of any kind of player that is not to be solved."""

    def __init__(
        self,
        continuation: Continuation,
        seatings: Sequence[Seating],
        pots: Floats,
        locks: Mapping[int, Policy] | None = None,
        apart: bool = False,
    ) -> None:
        self.continuation, self.rules, self.seatings = (
            continuation,
            continuation.rules,
            tuple(seatings),
        )
        self.pots, self.state_pots = pots, np.tile(pots, len(seatings))
        self.apart = apart  # whether no two seats are taken to play alike
        self.roles = (
            Roles(tuple(range(self.rules.seats)))
            if apart
            else continuation.space.roles(seatings[0])
        )
        self.own = [own_spots(self.rules)[seat] for seat in self.roles.seats]
        self.counter = counter_for(self.rules, self.roles, continuation.space.has_scores)
        self.transitions = [
            self.transition(seating, self.counter.endings, pots) for seating in seatings
        ]
        self.shapes = [
            (len(self.state_pots), len(own.numbers), len(hands(self.rules))) for own in self.own
        ]
        self.locked = self._locked(locks or {})  # a play, with NaN for what is to be solved
        self.reprice()

    def transition(self, seating: Seating, showdowns: Showdowns, pots: Floats) -> Transition:
        return self.continuation.transition(
            seating, showdowns.settle(self.rules, pots, np.array(seating.legs))
        )

    def transition_from(self, state: int, showdowns: Showdowns) -> Transition:
        pot = self.state_pots[state : state + 1]
        return self.transition(self.seatings[state // len(self.pots)], showdowns, pot)

    def reprice(self) -> None:
        """Take up any change in the continuation."""
        unit = self.state_pots[:, None, None]
        cash = np.concatenate([transition.settled.cash for transition in self.transitions])
        later = np.concatenate(
            [self.continuation.worth(transition) for transition in self.transitions]
        )
        self.prices = self.counter.prices(cash / unit, later / unit)

    def pay(self, state: int, seat: int, showdowns: Showdowns) -> Floats:
        """[showdown]: what the seat really gets, to the end of the game."""
        transition = self.transition_from(state, showdowns)
        paid = (
            transition.settled.cash[0, :, seat]
            + self.continuation.worth(transition, [seat])[0, :, 0]
        )
        return np.asarray(paid / self.state_pots[state])

    def remainder(self, state: int, seat: int, showdowns: Showdowns) -> Floats:
        """[showdown]: what the counter leaves out of `pay`."""
        reckoned = self.counter.reckons(self.prices, state, self.roles.of[seat], showdowns)
        return self.pay(state, seat, showdowns) - reckoned

    def misfit(self, thorough: bool = True) -> float:
        """The usual size of the remainder on trial showdowns; zero if the counter has it all."""
        some = trials(self.rules, _CHECKS * (1 if self.counter.tops or not thorough else 20))
        last = len(self.state_pots) - 1
        misses = [
            self.remainder(state, seat, some)
            for state in {0, last // 2, last}
            for seat in {self.roles.seats[0], self.roles.seats[-1]}
        ]
        found = float(np.sqrt(np.mean(np.square(misses), axis=1).max()))
        trusted = self.counter.understands(self.rules) and not self.counter.held.rounded
        return 0.0 if trusted and found < ROUNDING else max(found, ROUNDING)

    @cached_property
    def stakes(self) -> Floats:
        """[state]: the share of the pot that is played for."""
        return np.asarray(prize(self.rules, self.state_pots) / self.state_pots)

    @cached_property
    def solving(self) -> Bools:
        """[state, role]: whether any of its play is to be solved."""
        return np.transpose([np.isnan(locked).any(axis=(1, 2)) for locked in self.locked])

    @property
    def exact_order(self) -> int:
        """The order of card removal that leaves nothing out."""
        return 0 if self.counter.REMOVES_CARDS else exact_order(self.rules)

    def order_for(self, work: float) -> int:
        """The highest order of card removal that takes no more than `work`."""
        held = self.counter.held
        orders = range(min(self.exact_order, self.exact_order if held.whole else 1) + 1)
        return max((order for order in orders if self.work(order) <= work), default=0)

    def work(self, order: int) -> float:
        """About how many numbers a count goes through, making its decks included."""
        held = self.counter.held
        each = len(self.state_pots) * self.counter.work + held.listed.size / 50
        return deck_count(self.rules, held, order) * each

    def decks(self, flipped: int) -> SignedDecks:
        return flipped_decks(self.rules, self.counter.held, flipped)

    def model(self, order: int, prices: Any = None) -> Sweep:
        """A quick count, for every step of a search; at other `prices`, if given."""
        decks = [self.decks(j) for j in range(order + 1)]
        weights = [w * each.weights for w, each in zip(self._weights(order), decks, strict=True)]
        joined = SignedDecks(np.concatenate(weights), np.concatenate([d.chances for d in decks]))
        return self.counter.sweep(
            self.prices if prices is None else prices, joined, "fine" if order else "rough"
        )

    def counts(self, play: Play, order: int) -> list[Count]:
        """The play's values with card removal counted to each order from 0 to `order`."""
        seated, by_flipped = self.seated(play), []
        for flipped in range(order + 1):
            parts = (_flat(sweep.sums(seated)) for sweep in self._sweeps(flipped, order))
            by_flipped.append(sum(parts, np.zeros(1)))
        found = [
            self._unflat(self._weights(each) @ np.array(by_flipped[: each + 1]))
            for each in range(order + 1)
        ]
        known = {each: self.continuation.values_of(each) for each in self.seatings}
        return [
            Count(self.own, self.locked, play, sums, found[0], each >= self.exact_order, known)
            for each, sums in enumerate(found)
        ]

    def ending_chances(self, play: Play, order: int = 0) -> Floats:
        """[seating, pot, role or 1, ending]."""
        seated, chances = self.seated(play), np.zeros(1)
        for flipped, weight in enumerate(self._weights(order)):
            for sweep in self._sweeps(flipped, order):
                chances = chances + weight * sweep.ending_chances(seated)
        return chances.reshape(len(self.seatings), len(self.pots), *chances.shape[1:])

    def refit(self, worth: Floats, known: dict[Seating, SeatingValues], chances: Floats) -> Floats:
        """Refit the continuation to hands that were worth [state, role] when it held `known`.

        Gives how far the edges moved from those.
        """
        self.continuation.known |= known
        old = self.edges()
        gaps = (worth - 1 / self.rules.seats - old) * self.state_pots[:, None]
        self.continuation.refit(
            self.seatings, self.transitions, chances, gaps.reshape(*chances.shape[:2], -1)
        )
        self.reprice()
        return abs(self.edges() - old)

    def seated(self, play: Play) -> Play:
        return self.roles.seated([self.slipping(go_in) for go_in in play])

    def slipping(self, go_in: Floats) -> Floats:
        if self.rules.declare == "together":
            return go_in
        slips = _slips(self.rules)
        return np.asarray(slips[IN] + go_in * (1 - slips[IN] - slips[OUT]))

    def table(self, play: Play) -> Floats:
        """[..., spot, hand] over all the table's spots, from the same by role."""
        order = np.argsort(np.concatenate([own.numbers for own in own_spots(self.rules)]))
        return np.concatenate(self.roles.seated(play), axis=-2).take(order, axis=-2)

    def by_role(self, table: Floats) -> Play:
        return [table.take(own.numbers, axis=-2) for own in self.own]

    def edges(self) -> Floats:
        """[state, role], where the stage's pots are the continuation's."""
        edges = np.concatenate(
            [self.continuation.values_of(seating).edges for seating in self.seatings]
        )
        return np.asarray(edges[:, self.roles.seats] / self.state_pots[:, None])

    def _weights(self, order: int) -> Floats:
        return order_weights(self.rules, order) if order else np.ones(1)

    def _sweeps(self, flipped: int, order: int) -> Iterable[Sweep]:
        care: Care = "exact" if order >= self.exact_order else "fine"
        at_once = max(self.counter.WORK_AT_ONCE // (len(self.state_pots) * self.counter.work), 1)
        parts = self.decks(flipped).split(at_once)
        return (
            self.counter.sweep(self.prices, part, care) for part in track(parts, "Counting deals")
        )

    def _unflat(self, flat: Floats) -> list[Sums]:
        ends = np.cumsum([3 * np.prod(shape) for shape in self.shapes])[:-1]
        parts = (
            part.reshape(3, *shape)
            for part, shape in zip(np.split(flat, ends), self.shapes, strict=True)
        )
        return [Sums(part[:2], part[2]) for part in parts]

    def _locked(self, locks: Mapping[int, Policy]) -> Play:
        locked = [np.full(shape, np.nan) for shape in self.shapes]
        for state, pot in enumerate(self.state_pots.tolist() if locks else ()):
            kinds, legs = self.seatings[state // len(self.pots)]
            tables = {kind: locks[kind](pot, legs * bool(self.rules.legs)) for kind in locks}
            for role, seat in enumerate(self.roles.seats):
                if kinds[seat] in tables:
                    locked[role][state] = tables[kinds[seat]][self.own[role].numbers]
        if self.rules.passes:
            take_unwanted_pots(locked[-1][:, 0])
        return locked


def take_unwanted_pots(dealer: Floats) -> None:
    """With nobody in, the dealer must go in, or else cards would be passed."""
    if (dealer < 1).any():
        raise InputError(
            "these players would sometimes pass cards, and passed cards are not solved: "
            "turn the weenie rule on, or set passing = false"
        )
    dealer[...] = 1


def _flat(sums: Iterable[Sums]) -> Floats:
    return np.concatenate([part.ravel() for each in sums for part in each])


@lru_cache(maxsize=64)
def _slips(rules: DropRules) -> Floats:
    """[action, hand]: it is mostly weak hands that fold by mistake, and strong ones that go in."""
    chances = hands(rules).chances
    strength = chances.cumsum() - chances / 2
    return np.asarray(SLIP * (np.array([1 - strength, strength]) ** 8 + 1e-3))


@lru_cache(maxsize=8)
def trials(rules: DropRules, count: int = _CHECKS) -> Showdowns:
    """Showdowns of every size, but mostly small, in any seats."""
    rng = np.random.default_rng(0)
    counts = np.arange(count) % (rules.seats + 1)
    counts[::3] = rng.integers(min(rules.seats, 3) + 1, size=len(counts[::3]))
    some = probes(rules, holdings(rules), counts, seed=1000)
    seats = rng.permuted(np.tile(np.arange(rules.seats), (len(some.went_in), 1)), axis=1)
    each = np.arange(len(seats))[:, None]
    some.cards[:, :-1] = some.cards[each, seats]
    return Showdowns(some.went_in[each, seats], some.cards)
