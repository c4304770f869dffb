"""CFR over the tree of declarations, with card removal as a correction.

Each step values the hands as if they were dealt independently, which is quick. Every few steps,
a count to first order says what card removal adds. Between rounds, a finer count says what that
still misses. A short deck takes higher orders throughout. Regrets are per visit to a spot, so the
rarest spots are solved like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import factorial

import numpy as np

from games.arrays import Bools, Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.table import IN, OUT
from solver.cfr import Cfr
from solver.progress import track
from solver.tree.deals import deals, exact_order
from solver.tree.effort import near_order, step_order
from solver.tree.evaluate import Evaluation, evaluate, spot_counts
from solver.tree.stakes import stakes
from solver.tree.sweep import SeatValues, Sweep
from solver.tree.worth import Worth

STEPS_PER_COUNT = 25
FIRST_ROUND, LONGEST_ROUND = 100, 400  # steps
HINDSIGHT_STEPS = 400  # before regrets look ahead, which damps cycles but is slow off the mark
WORTH_FELT = 0.2  # about how much of an error in the next pot's worth shows as exploitability
SLIP = 1e-9  # how often a player takes the action it never should, to give such spots a meaning
CROWDED = 0.3  # a count says little of a hand and spot if it leaves out a term this large
TRACE = 2e-3  # a frequency this near to never or always is left over from early steps


@dataclass(frozen=True, eq=False)
class Counted:
    """Some play, and what one count of the deals makes of it."""

    go_in: list[Floats]  # by seat, [pot, spot, hand]
    found: Evaluation
    values: list[Floats]  # by seat, [action, pot, spot, hand]: dollars, once there with that hand
    reach: list[Floats]  # by seat, [pot, spot, hand]: as found, but never near or below zero
    cash: Floats  # [pot, seat]: from this hand alone


class Search:
    """Solves some pots at once. Unless `refit` is false, they are the pots that `worth` knows."""

    def __init__(self, rules: DropRules, pots: Floats, worth: Worth, refit: bool) -> None:
        self.rules, self.pots, self.worth = rules, pots, worth
        self.in_turn = rules.declare == "in-turn"
        self.refit = refit and self.in_turn
        self.stakes = stakes(rules, pots.tolist())
        self.players = rules.seats if self.in_turn else 1  # together, all seats play alike
        self.near_order = near_order(rules)
        self.step_order = step_order(rules)
        shapes = [(2, len(pots), spots, len(hands(rules))) for spots in spot_counts(rules)]
        self.cfr = Cfr(shapes[: self.players])
        self.slips = _slips(rules)
        self.last_values: dict[int, Floats] = {}  # by seat, from the latest step
        self.error = np.inf  # of the play last given, as a share of the pot
        # What the finer count adds to the first-order one.
        self.more_values = [np.zeros(shape) for shape in shapes[: self.players]]
        self.more_cash = np.zeros((len(pots), self.players))
        self.more_chances = np.zeros_like(self.stakes.next_pots)
        # Where too many are in for it to add anything, by seat, [pot, spot, hand].
        self.crowded = [np.zeros(shape[1:], dtype=bool) for shape in shapes[: self.players]]

    def run(self, order: int, goal: float, max_steps: int) -> Counted:
        """Go on until the error is `goal`, or the steps run out. Gives the best round's play."""
        best, least_error = None, np.inf
        while best is None or (least_error > goal and self.cfr.steps < max_steps):
            if (self.cfr.steps // FIRST_ROUND).bit_count() == 1:
                self.cfr.restart_average()
            steps = min(max(self.cfr.steps, FIRST_ROUND), LONGEST_ROUND)
            for _ in track(range(steps // STEPS_PER_COUNT), "Solving"):
                self._take_steps()
            fine = self._correct(order)
            moved = self._refit(fine.cash, fine.found.next_chances)
            errors = np.maximum(fine.found.best_gains(fine.go_in), WORTH_FELT * moved)
            if (error := (errors.T / self.pots).max()) < least_error:
                best, least_error, worth = fine, error, self.worth
        self.worth, self.error = worth, float(least_error)
        return best

    def count(self, go_in: list[Floats], order: int, rough: Evaluation | None = None) -> Counted:
        """`rough` is the count of the same play to order 0, if that is at hand."""
        rough = rough or self._evaluate(go_in, 0)
        found = self._evaluate(go_in, order) if order else rough
        # A count that is cut short can all but lose a spot that needs most of a rank's cards.
        least = SLIP / 100 if order >= exact_order(self.rules) else 1.0 if order <= 1 else 0.1
        values, reach = [], []
        for seat in range(self.players):
            guess = rough.values[seat] / rough.reach[seat]
            reach.append(np.maximum(found.reach[seat], least * rough.reach[seat]))
            values.append(guess + (found.values[seat] - guess * found.reach[seat]) / reach[seat])
        later = np.einsum("pso,po->ps", self.worth_after(), found.next_chances)
        return Counted(go_in, found, values, reach, found.seat_values(go_in) - later)

    def play(self) -> list[Floats]:
        """The average play by seat, without the traces of early steps."""
        tidy = []
        for (_, mean), (_, now) in zip(self.cfr.average, self.cfr.current, strict=True):
            tidy.append(np.where((now % 1 == 0) & (abs(mean - now) < TRACE), now, mean))
        return tidy * (self.rules.seats // self.players)

    def worth_after(self) -> Floats:
        """[pot, seat, outcome], for the seats that are solved."""
        return self.worth.after(self.stakes.next_pots)[:, : self.players]

    def slipping(self, go_in: Floats) -> Floats:
        return np.asarray(go_in + (1 - go_in) * self.slips[IN] - go_in * self.slips[OUT])

    def _take_steps(self) -> None:
        go_in = self.play()
        rough = self._evaluate(go_in, 0)
        counts = {o: self.count(go_in, o, rough) for o in {self.step_order, self.near_order}}
        near, plain = counts[self.near_order], counts[self.step_order]
        if self.cfr.steps:
            self._refit(near.cash + self.more_cash, near.found.next_chances + self.more_chances)
        parts = zip(near.values, self.more_values, plain.values, strict=True)
        corrections = [first + more - cheap for first, more, cheap in parts]
        decks = deals(self.rules, self.step_order)
        sweep = Sweep(self.rules, decks, self.stakes, self.worth_after())
        self.cfr.run(_Steps(self, sweep, corrections, plain.reach), STEPS_PER_COUNT)

    def _correct(self, order: int) -> Counted:
        go_in = self.play()
        rough = self._evaluate(go_in, 0)
        fine, near = self.count(go_in, order, rough), self.count(go_in, self.near_order, rough)
        for seat in range(self.players):
            if self.in_turn and order < exact_order(self.rules):
                self.crowded[seat] = _crowded(near.found.reach[seat] / rough.reach[seat], order)
            self.more_values[seat] = (fine.values[seat] - near.values[seat]) * ~self.crowded[seat]
        self.more_cash = fine.cash - near.cash
        self.more_chances = fine.found.next_chances - near.found.next_chances
        return fine

    def _refit(self, cash: Floats, next_chances: Floats) -> Floats:
        """Bring the worth of the next pot up to date, and say how far it moved."""
        old = self.worth
        if self.refit:
            self.worth = old.refitted(cash, self.stakes.next_pots, next_chances)
        return abs(self.worth.seat_values(self.pots) - old.seat_values(self.pots))

    def _evaluate(self, go_in: list[Floats], order: int) -> Evaluation:
        slipping = [self.slipping(play) for play in go_in]
        return evaluate(self.rules, self.stakes, slipping, self.worth_after(), order)


class _Steps:
    """The evaluator for CFR. One sweep serves a whole step, as each seat is updated in turn."""

    def __init__(
        self, search: Search, sweep: Sweep, corrections: list[Floats], usual_reach: list[Floats]
    ) -> None:
        self.search, self.sweep = search, sweep
        self.corrections, self.usual_reach = corrections, usual_reach
        self.looks_ahead = search.step_order > 0 or search.cfr.steps >= HINDSIGHT_STEPS
        self.go_in: list[Floats] = []
        self.seats: Iterator[SeatValues] = iter(())

    def __call__(self, player: int, strategies: Sequence[Floats]) -> Floats:
        if player == 0:
            self.go_in = [self.search.slipping(strategy[IN]) for strategy in strategies]
            self.go_in *= self.search.rules.seats // len(strategies)
            self.seats = self.sweep.seats(self.go_in)
        else:
            self.go_in[player - 1] = self.search.slipping(strategies[player - 1][IN])
        found = next(self.seats)
        values: Floats = found.values + self.corrections[player] * found.reach
        values /= np.maximum(found.reach, self.usual_reach[player])
        last, self.search.last_values[player] = self.search.last_values.get(player, values), values
        # Optimistic regrets: count the latest values twice, as a guess at the next.
        return 2 * values - last if self.looks_ahead else values


def _crowded(kept: Floats, order: int) -> Bools:
    """Where a count to `order` fails, from the share of the reach that a first-order one keeps.

    The count is a series in the number of cards that independent hands would have in common.
    """
    clashes = (1 - kept).clip(0)
    return np.asarray(clashes ** (order + 1) / factorial(order + 1) * np.exp(clashes) > CROWDED)


def _slips(rules: DropRules) -> Floats:
    """[action, hand]: it is mostly weak hands that fold by mistake, and strong ones that go in."""
    chances = hands(rules).chances
    strength = chances.cumsum() - chances / 2
    return np.asarray(SLIP * (np.array([1 - strength, strength]) ** 8 + 1e-3))
