"""From a play to a result: its values on the real deck, and how well it is solved."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from games.arrays import Floats
from games.table import OUT
from solver.drop import effort as efforts
from solver.drop.accuracy import FIRST_SAMPLES, sampled_accuracy
from solver.drop.count import COMMON, Count, count_doubt
from solver.drop.margins import Spots
from solver.drop.passes import pass_values
from solver.drop.profiles import Profile
from solver.drop.samples import Deals, means
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.results.solution import WHOLE_GAME_TARGET, WIDEST_MARGIN, Accuracy

SPOT_WORK = (4e7, 3e6)  # to sample a spot: through `settle`, or with the payoffs at hand
DOUBT_FELT = 0.5  # of an error in later hands, in a gain: the rest is the same for both actions
NEXT_ORDER = 0.2  # of one order's change to a value, the most that further orders add


class Measured:
    """A stage's play, counted as finely as can be afforded. It may need no `profile`."""

    def __init__(self, stage: StageGame, counts: list[Count], profile: Profile | None) -> None:
        self.stage, self.profile, self.misfit = stage, profile, stage.misfit()
        self.counts = counts

    @property
    def exact(self) -> bool:
        return (
            self.counts[-1].whole
            and not self.misfit
            and (self.profile is None or self.profile.exact)
        )

    def results(self, target: float | None, finish: bool) -> Iterator[Solved]:
        """One for each state. Unless it is to `finish` the play, that is left just as it is."""
        stage, play, order = self.stage, self.counts[0].play, efforts.final_order(self.stage)
        if order >= len(self.counts):
            self.counts = stage.counts(play, order)
        if len(stage.pots) == 1 and self._cheaper_to_count_on():
            self.counts = stage.counts(play, len(self.counts))
        later = self._later()
        for spots in self._spots():
            sure = spots.make_sure(finish)
            count, figures = self._count_of(spots), {k: v[spots.state] for k, v in later.items()}
            worth = count.worth[spots.state]
            if self.misfit:
                deals = Deals(stage, spots.state, spots.go_in)
                worth = worth + deals.mean_remainders(self.misfit)[0]
            accuracy = self._accuracy(spots, count, figures["doubt"], target, FIRST_SAMPLES)
            if stage.rules.passes and finish:
                spots.values[OUT, stage.own[-1].numbers[0]] = pass_values(spots)
            yield replace(self._solved(spots, worth, accuracy, figures), unsure=~sure)

    def accuracy(self, samples: int) -> Accuracy:
        """The first state's alone."""
        doubt = self._later(counted=True)["doubt"][0]
        return self._accuracy(next(self._spots()), self.counts[-1], doubt, None, samples)

    def estimates(self) -> Iterator[Solved]:
        """The same from the count alone, at once. It claims no more than it can be sure of."""
        count, later = self.counts[-1], self._later(counted=True)
        gains = count.gains * self.stage.solving
        for spots in self._spots():
            gain, target = float(gains[spots.state].max()), efforts.target(self.stage, False)
            spots.margin += self.misfit
            spots.go_in[...] = self.stage.table(count.play)[spots.state]
            accuracy = Accuracy(gain, "exact", target)
            if not self.exact:
                doubt = float((spots.reach * spots.margin).sum(axis=1).max())
                accuracy = Accuracy(max(gain - doubt, 0.0), "lower-bound", target)
            figures = {name: each[spots.state] for name, each in later.items()}
            yield self._solved(spots, count.worth[spots.state], accuracy, figures)

    def _cheaper_to_count_on(self) -> bool:
        """Whether one more order costs less than to sample the spots that are still unsure."""
        stage, unsure = self.stage, 0
        for spots in self._spots():
            common = spots.reach.sum(axis=1) >= COMMON
            unsure += int((common & (spots.margin.max(axis=1) > WIDEST_MARGIN)).sum())
        each = SPOT_WORK[stage.counter.tops is not None or stage.rules.second_chance]
        return stage.order_for(unsure * each) >= len(self.counts)

    def _spots(self) -> Iterator[Spots]:
        stage, count = self.stage, self.counts[-1]
        values = [stage.table(each.values) for each in self.counts]
        margin = count_doubt(values, count.whole, NEXT_ORDER).max(axis=0)
        go_in, reach = stage.table(count.play), stage.table(count.reach)
        for state in range(len(go_in)):
            arrays = go_in[state], values[-1][:, state], reach[state], margin[state]
            yield Spots(stage, state, *arrays, self.misfit)

    def _accuracy(
        self, spots: Spots, count: Count, doubt: float, target: float | None, samples: int
    ) -> Accuracy:
        target = target or efforts.target(self.stage, self.exact)
        found = Accuracy(float(count.gains[spots.state].max()), "exact", target)
        if not self.exact:
            found = sampled_accuracy(spots, count, DOUBT_FELT * doubt, target, samples)
        if self.profile and self.profile.gain > WHOLE_GAME_TARGET:  # the values rest on poor play
            top = max(found.interval[1] if found.interval else 0, self.profile.gain)
            return replace(found, method="sampled", interval=(0.0, top))
        return found

    def _count_of(self, spots: Spots) -> Count:
        """A whole count is made again if the play has changed where it is ever reached."""
        count, table = self.counts[-1], self.stage.table(self.counts[0].play)
        changed = (spots.reach * abs(spots.go_in - table[spots.state])).sum()
        if not count.whole or changed < 1e-12 + count.gains[spots.state].max() / 1000:
            return count
        table[spots.state] = spots.go_in
        return self.stage.counts(self.stage.by_role(table), len(self.counts) - 1)[-1]

    def _later(self, counted: bool = False) -> dict[str, Floats]:
        """By state, in pots: the means of what follows the hand."""
        stage, continuation, play = self.stage, self.stage.continuation, self.counts[0].play
        order = len(self.counts) - 1
        if stage.work(order) > efforts.ROUND_WORK / 4 and not self.counts[-1].whole:
            order = min(order, 1)
        figures = {
            "next_pot": lambda transition: transition.pot,
            "pot_left": lambda transition: transition.settled.pot,
        }
        if stage.rules.legs_hold_pot:
            figures["final_pot"] = continuation.payout
        chances = stage.ending_chances(play, order)
        found = {
            name: means(stage, play, chances, figure, counted) for name, figure in figures.items()
        }
        found["doubt"] = abs(means(stage, play, chances, continuation.doubt, counted=True))
        if self.profile is None and continuation.space.turns:  # later hands are this one again
            worths = [count.worth for count in self.counts]
            found["doubt"] = count_doubt(worths, self.counts[-1].whole, NEXT_ORDER).max(axis=1)
        return found

    def _solved(
        self, spots: Spots, worth: Floats, accuracy: Accuracy, later: dict[str, Any]
    ) -> Solved:
        doubt, details = float(later.pop("doubt")), dict[str, Any]()
        shares = worth[list(self.stage.roles.of)]  # they sum to one, bar the count's error
        if not self.exact:
            gain = float(self.counts[-1].gains[spots.state].max())
            details["count"] = {"order": len(self.counts) - 1, "exploitability": gain}
        if self.profile:
            details["later_hands"] = {"exploitability": self.profile.gain, "error": doubt}
        if self.profile and len(pots := self.profile.continuation.pots) > 1:
            seating = self.stage.continuation.space.remembered(self.stage.seatings[0])
            values = (
                pots[:, None] / self.stage.rules.seats
                + self.profile.continuation.values_of(seating).edges
            )
            miss = self.profile.continuation.worst_miss(seating)
            details["grid"] = {
                "pots": pots.tolist(),
                "seat_values": values.tolist(),
                "worst_miss": miss,
                "error": doubt,
            }
        return Solved(
            spots.go_in,
            spots.values,
            spots.reach,
            spots.margin,
            shares=shares + (1 - shares.sum()) / len(shares) * (not self.exact),
            accuracy=accuracy,
            details=details,
            next_pot=float(later["next_pot"]),
            pot_left=float(later["pot_left"]),
            final_pot=float(later["final_pot"]) if "final_pot" in later else None,
        )
