"""One hand of the game in some of its states, side by side, with what each of its endings pays.

A state is a seating and a pot; arrays run over seatings, and over pots within a seating. Money is
in units of each state's own pot. A play here is a list by role of [state, spot, hand].
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop.ranking import hands
from games.drop.settlement import prize
from games.errors import InputError
from solver.drop.continuation import Continuation, SeatingValues, Transition
from solver.drop.count import Count, Slips
from solver.drop.counters import signed_decks
from solver.drop.counters.choice import counter_for
from solver.drop.counters.counter import ROUNDING, Care, Counter, Play, Roles, Sums, Sweep
from solver.drop.counters.grades import Grades, graded_decks, grades
from solver.drop.counters.lines import own_spots, whole_table
from solver.drop.counters.lumps import lumps
from solver.drop.counters.showdowns import TRIALS, Showdowns, trials
from solver.drop.counters.signed_decks import SignedDecks
from solver.drop.states import Seating
from solver.results.keeps import Keeps
from solver.system import cores

# (pot, legs by seat) -> [spot, hand]: how often a player goes in, at every seat's spots
Policy = Callable[[float, tuple[int, ...]], Floats]

STEP_WORK = 1.5e5  # past this, a search steps on fewer grades
_BANDED_DECKS = 14
_WORK_AT_ONCE = 1.5e6  # more would take too much memory, and less too many small steps
QUICK_GRADES = 24, 128  # the fewest and the most, for each way to win


@dataclass(frozen=True)
class KeepingPolicy:
    """One with keeps of its own for an exchange. Any other keeps plainly."""

    go_in: Policy
    keeps: Callable[[float, tuple[int, ...]], Keeps | None]

    def __call__(self, pot: float, legs: tuple[int, ...]) -> Floats:
        return self.go_in(pot, legs)


class PaidStates(ABC):
    """Some states, and where each of a hand's `endings` leads from them."""

    def __init__(
        self,
        continuation: Continuation,
        seatings: Sequence[Seating],
        pots: Floats,
        roles: Roles,
        endings: Showdowns,
    ) -> None:
        self.continuation, self.rules, self.roles = continuation, continuation.rules, roles
        self.seatings, self.pots = tuple(seatings), pots
        self.state_pots = np.tile(pots, len(seatings))
        self.transitions = self.transitions_of(endings)

    @abstractmethod
    def reprice(self) -> None:
        """Take up any change in the continuation."""

    @property
    @abstractmethod
    def replies_alone(self) -> bool:
        """Whether no state has two players to solve, so that a best reply is the answer."""

    def transitions_of(self, showdowns: Showdowns) -> list[Transition]:
        """By seating."""
        return [self.continuation.after(each, showdowns, self.pots) for each in self.seatings]

    def in_pots(self, money: Callable[[Transition], Floats], by: Sequence[Transition]) -> Floats:
        """[state, ...]: some `money` [pot, ...] that follows from each seating's transition."""
        return np.asarray((np.concatenate([money(each) for each in by]).T / self.state_pots).T)

    def edges(self) -> Floats:
        """[state, role], where the stage's pots are the continuation's."""
        edges = np.concatenate([self.continuation.values_of(each).edges for each in self.seatings])
        return np.asarray(edges[:, self.roles.seats] / self.state_pots[:, None])

    def refit(self, worth: Floats, known: dict[Seating, SeatingValues], chances: Floats) -> Floats:
        """Refit the continuation to hands that were worth [state, role] when it held `known`.

        Gives how far the edges moved from those.
        """
        self.continuation.known |= known
        old = self.edges()
        gaps = (worth - 1 / self.rules.seats - old) * self.state_pots[:, None]
        gaps = gaps.reshape(*chances.shape[:2], -1)
        self.continuation.refit(self.seatings, self.transitions, chances, gaps, self.replies_alone)
        self.reprice()
        return abs(self.edges() - old)


class StageGame(PaidStates):
    """`locks` gives the play of any kind of player that is not to be solved.

    If seats are `apart`, no two are taken to play alike.
    """

    step_work = STEP_WORK
    lump: Ints | None = None  # [hand], in one that is `lumped`

    def __init__(
        self,
        continuation: Continuation,
        seatings: Sequence[Seating],
        pots: Floats,
        locks: Mapping[int, Policy] | None = None,
        apart: bool = False,
        counter: Counter | None = None,
    ) -> None:
        rules, space, self.apart = continuation.rules, continuation.space, apart
        if rules.exchange:
            raise InputError("this is not counted where cards are exchanged: try 'guts match'")
        roles = Roles(tuple(range(rules.seats))) if apart else space.roles(seatings[0])
        self.own = [own_spots(rules)[seat] for seat in roles.seats]
        self.counter = counter or counter_for(rules, roles, space.has_scores)
        super().__init__(continuation, seatings, pots, roles, self.counter.endings)
        self.chances = hands(self.rules).chances  # [hand]
        self.locked = self._locked(locks or {})  # a play, with NaN for what is to be solved
        self.reprice()

    @property
    def shapes(self) -> list[tuple[int, int, int]]:
        """Of a play."""
        return [(len(self.state_pots), len(own.numbers), len(self.chances)) for own in self.own]

    def lumped(self) -> "StageGame":
        """Where hands and their spots are many, the same with lumps of hands in their place."""
        lump = lumps(self.rules, self.counter.held)
        if lump is None or not all(np.isnan(locked).all() for locked in self.locked):
            return self
        stage = StageGame(self.continuation, self.seatings, self.pots, None, self.apart)
        stage.lump, stage.chances = lump, np.asarray(np.bincount(lump, self.chances), float)
        stage.locked, stage.step_work = stage._locked({}), self.step_work
        return stage

    def at(self, state: int) -> "StageGame":
        """That state alone, to pay its hands."""
        if len(self.state_pots) == 1 and self.lump is None:
            return self
        seating, pot = self.seatings[state // len(self.pots)], self.state_pots[[state]]
        return StageGame(self.continuation, [seating], pot, None, self.apart, self.counter)

    # What hands pay.

    @cached_property
    def after_trials(self) -> list[Transition]:
        return self.transitions_of(trials(self.rules))

    def reprice(self) -> None:
        seats, payees = self.roles.seats, self.counter.payees
        payoffs = self.in_pots(lambda t: self.continuation.paid(t, seats, payees), self.transitions)
        self.prices = self.counter.prices(payoffs)

    def pay(self, seat: int, showdowns: Showdowns) -> Floats:
        """[state, showdown]: what the seat really gets, to the end of the game."""
        after = self.transitions_of(showdowns)
        return self.in_pots(lambda each: self.continuation.paid(each, [seat])[..., 0], after)

    def remainder(self, seat: int, showdowns: Showdowns) -> Floats:
        """[state, showdown]: what the counter leaves out of `pay`."""
        reckoned = self.counter.reckons(self.prices, self.roles.of[seat], showdowns)
        return self.pay(seat, showdowns) - reckoned

    def misfit(self, thorough: bool = False) -> float:
        """The usual size of the remainder on trial showdowns; zero if the counter has it all."""
        some = trials(self.rules, 20 * TRIALS) if thorough else trials(self.rules)
        after, seats = (
            self.transitions_of(some) if thorough else self.after_trials,
            self.roles.seats,
        )
        paid = self.in_pots(lambda each: self.continuation.paid(each, seats), after)
        roles = {0, len(seats) - 1}
        misses = [paid[..., role] - self.counter.reckons(self.prices, role, some) for role in roles]
        found = float(np.sqrt(np.square(misses).mean(axis=-1).max()))
        return found * (found > ROUNDING)

    @cached_property
    def stakes(self) -> Floats:
        """[state]: the share of the pot that is played for."""
        return np.asarray(prize(self.rules, self.state_pots) / self.state_pots)

    # Counting.

    @property
    def exact_order(self) -> int:
        """The order of card removal that leaves nothing out."""
        return 0 if self.counter.REMOVES_CARDS else signed_decks.exact_order(self.rules)

    def order_for(self, work: float) -> int:
        """The highest order of card removal that takes no more than `work`."""
        order, most = 0, signed_decks.highest_order(self.rules, self.counter.held)
        most = min(most, self.exact_order)
        while order < most and self.work(order + 1) <= work:
            order += 1
        return order

    def work(self, order: int) -> float:
        """About how many numbers a count goes through, making its decks included."""
        held, graded = self.counter.held, self.grades_at(order)
        making = signed_decks.making_work(self.rules, held)
        each_deck = len(self.state_pots) * self.counter.work(graded) + making
        once = sum(map(prod, self.shapes))
        return signed_decks.deck_count(self.rules, held, order) * each_deck + once

    @cached_property
    def quick_grades(self) -> Grades:
        """Few enough for a quick step."""
        fine = self.counter.grades
        most = len(fine) * self.step_work / (len(self.state_pots) * self.counter.work(fine))
        if most > len(fine) / 1.5 or self.counter.REMOVES_CARDS:
            return fine
        ways = len(fine.levels)
        return grades(
            self.rules, np.clip(2 ** int(np.log2(most + 1)), *np.multiply(QUICK_GRADES, ways))
        )

    def model(self, order: int, prices: Any = None) -> Sweep:
        """A quick count, for every step of a search; at other `prices`, if given."""
        decks = signed_decks.decks_to(self.rules, self.counter.held, order)
        return self.counter.sweep(
            self.prices if prices is None else prices,
            graded_decks(self.grades_at(order), decks, self.lump),
            "fine" if order else "rough",
        )

    def counts(self, play: Play, order: int) -> list[Count]:
        """The play's values with card removal counted to each order from 0 to `order`.

        What the last order adds may be counted on the quick grades.
        """
        seated, fine = self.seated(play), self.counter.grades
        graded = self.grades_at(order) if order else fine

        def totals(sweep: Sweep) -> Floats:
            """[out or in or reach, state, spot of any role, hand]."""
            return np.concatenate([[*values, reach] for values, reach in sweep.sums(seated)], 2)

        def to_each_order(last: int, graded: Grades) -> list[Floats]:
            sums = np.array([self._sum(totals, each, order, graded) for each in range(last + 1)])
            weights = (signed_decks.order_weights(self.rules, each) for each in range(last + 1))
            return [np.tensordot(each, sums[: len(each)], 1) for each in weights]

        by_order = to_each_order(order, graded)
        if graded is not fine:
            added, by_order = by_order[-1] - by_order[-2], to_each_order(order - 1, fine)
            by_order.append(by_order[-1] + added)
        role_ends = np.cumsum([spots for _, spots, _ in self.shapes])[:-1]
        found = [[Sums(s[:2], s[2]) for s in np.split(total, role_ends, 2)] for total in by_order]
        known = {each: self.continuation.values_of(each) for each in self.seatings}
        whole = np.inf if fine.rounded else self.exact_order
        return [
            Count(self.own, self.locked, play, sums, found[0], each >= whole, known)
            for each, sums in enumerate(found)
        ]

    def ending_chances(self, play: Play, order: int = 0) -> Floats:
        """[seating, pot, role or 1, ending]."""
        seated, fine, graded = self.seated(play), self.counter.grades, self.grades_at(order)

        def chances(flipped: int, graded: Grades) -> Floats:
            return self._sum(lambda sweep: sweep.ending_chances(seated), flipped, order, graded)

        by_flipped = [chances(flipped, graded) for flipped in range(order + 1)]
        detail = 0 if graded is fine or not order else chances(0, fine) - by_flipped[0]
        found = detail + np.tensordot(signed_decks.order_weights(self.rules, order), by_flipped, 1)
        return np.reshape(found, (len(self.seatings), len(self.pots), *found.shape[1:]))

    def _sum(
        self, count: Callable[[Sweep], Floats], flipped: int, order: int, graded: Grades
    ) -> Floats:
        """Over the decks with so many cards `flipped`, for a count to `order`."""
        care: Care = "exact" if order >= self.exact_order else "fine"
        at_once = _WORK_AT_ONCE / (len(self.state_pots) * self.counter.work(graded))
        banded = self.lump is None and len(graded) * _BANDED_DECKS < len(self.chances)
        if banded:  # those decks share the work on hands
            at_once = max(at_once, _BANDED_DECKS)
        decks = signed_decks.flipped_decks(self.rules, self.counter.held, flipped)
        parts = decks.split(cores.pieces(len(decks.weights) / at_once))

        def count_part(part: SignedDecks) -> Floats:
            return count(
                self.counter.sweep(self.prices, graded_decks(graded, part, self.lump), care)
            )

        counted: Iterator[Floats] = cores.in_threads(count_part, parts, "Counting deals")
        return sum(counted, np.zeros(1))

    def grades_at(self, order: int) -> Grades:
        """For the last order of a count. The high ones are for values, so must save much."""
        fine, quick = self.counter.grades, self.quick_grades
        saves_enough = order < 2 or 3 * len(quick) < len(fine)
        return quick if order < self.exact_order and saves_enough else fine

    # Plays.

    def seated(self, play: Play) -> Play:
        return self.roles.seated([self.slipping(go_in) for go_in in play])

    def slipping(self, go_in: Floats) -> Floats:
        return go_in if self.rules.together else self._slips.added_to(go_in)

    @cached_property
    def _slips(self) -> Slips:
        return Slips(self.chances.cumsum() - self.chances / 2)

    def by_hand(self, play: Play) -> Play:
        return play if self.lump is None else [each.take(self.lump, axis=-1) for each in play]

    def table(self, play: Play) -> Floats:
        """[..., spot, hand] over all the table's spots, from the same by role."""
        return whole_table(self.rules, self.roles.seated(self.by_hand(play)))

    def by_role(self, table: Floats) -> Play:
        return [table.take(own.numbers, axis=-2) for own in self.own]

    @cached_property
    def solving(self) -> Bools:
        """[state, role]: whether any of its play is to be solved."""
        return np.transpose([np.isnan(locked).any(axis=(1, 2)) for locked in self.locked])

    @property
    def replies_alone(self) -> bool:
        return bool((self.solving @ self.roles.sizes).max() <= 1)

    def _locked(self, locks: Mapping[int, Policy]) -> Play:
        locked = [np.full(shape, np.nan) for shape in self.shapes]
        for state, pot in enumerate(self.state_pots.tolist() if locks else ()):
            kinds, legs = self.seatings[state // len(self.pots)]
            tables = {kind: locks[kind](pot, legs * bool(self.rules.legs)) for kind in locks}
            for role, seat in enumerate(self.roles.seats):
                if kinds[seat] in tables:
                    locked[role][state] = tables[kinds[seat]][self.own[role].numbers]
        if self.rules.passes:  # with nobody in, the dealer must go in, or cards would be passed
            if (locked[-1][:, 0] < 1).any():
                raise InputError(
                    "these players would sometimes pass cards, and passed cards are not solved: "
                    "turn the weenie rule on, or set passing = false"
                )
            locked[-1][:, 0] = 1
        return locked
