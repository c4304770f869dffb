"""Values that can be trusted in every spot.

A count that stops short of exact is least sure where several are in, and hold the cards that the
best hands need. There the values come from real deals into the spot instead.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from games.arrays import Bools, Floats
from games.declaring import declaring
from games.table import IN, OUT
from solver.drop.count import CLEAR, COMMON
from solver.drop.counters.lines import own_spots
from solver.drop.counters.sampled import BINS, Sampler
from solver.drop.samples import Deals
from solver.drop.stage_game import StageGame
from solver.results.solution import WIDEST_MARGIN

STANDARD_ERRORS = 3  # in a margin, since one spot has many hands
_MOST_BATCHES = 40
_FEWEST_SAMPLES = 10  # of a hand, in every bin


@dataclass(eq=False)
class Spots:
    """One state's figures by [spot, hand], which are improved in place."""

    stage: StageGame
    state: int
    go_in: Floats
    values: Floats  # [action, spot, hand]
    reach: Floats
    margin: Floats
    misfit: float  # above zero, the values still lack what the counter leaves out

    def make_sure(self, change_play: bool) -> Bools:
        """[spot]: which were made sure of. The rest wait until they are asked about.

        Spots go in the order of play, since what is done in one bears on those after it.
        """
        leaders, sure = self.stage.roles.seats, self.reach.sum(axis=1) >= COMMON
        sure &= len(self.stage.pots) == 1  # a chart is after thresholds alone
        for number, spot in enumerate(declaring(self.stage.rules).spots):
            if spot.seat not in leaders:
                continue
            if sure[number]:
                self.sharpen(number)
            else:
                self.margin[number] += self.misfit
            if change_play and self.reach[number].sum() < COMMON:
                self.play_best(number)
        by_role = self.stage.by_role
        for figures in (self.go_in, self.values, self.margin):
            figures[...] = self.stage.table(by_role(figures))
        return np.asarray(sure)

    def sharpen(self, number: int) -> None:
        """Sample the spot until its margins are narrow enough, or it proves too hard to deal."""
        if not self.misfit and self.margin[number].max() <= WIDEST_MARGIN:
            return
        deals = Deals(self.stage, self.state, self.go_in, seed=1 + number)
        if self.misfit:
            every = np.ones(self.go_in.shape[1], bool)
            found, margin = self._sample(
                deals.remainders(self.misfit), number, every, WIDEST_MARGIN / 4
            )
            self.values[:, number] += np.where(margin < self.misfit, found, 0)
            self.margin[number] += np.minimum(margin, self.misfit)
        if (unsure := self.margin[number] > WIDEST_MARGIN).any():
            found, margin = self._sample(deals.payoffs(self.misfit), number, unsure, WIDEST_MARGIN)
            surer = unsure & (margin < self.margin[number])
            self.values[:, number, surer], self.margin[number, surer] = (
                found[:, surer],
                margin[surer],
            )

    def play_best(self, number: int) -> None:
        """Mend any clear mistake in a rare spot. In a common one, the others would pounce on that.

        It changes what later seats believe, so their values become unsure.
        """
        old, tree = self.go_in[number].copy(), declaring(self.stage.rules)
        gain = self.values[IN, number] - self.values[OUT, number]
        self.go_in[number] = np.where(
            abs(gain) > CLEAR * self.stage.stakes[self.state], gain > 0, old
        )
        chances, new = self.stage.counter.held.hands.chances, self.go_in[number]
        if not (changed := float(chances @ abs(new - old))):
            return
        for action, share in enumerate([chances @ (1 - new), chances @ new]):
            following = [int(tree.follows[number, action])]
            for spot in following:
                if spot >= 0:
                    self.margin[spot] += min(changed / max(share, changed), 1)
                    following += tree.follows[spot].tolist()

    def _sample(
        self, sampler: Sampler, number: int, hands: Bools, wanted: float
    ) -> tuple[Floats, Floats]:
        """Values [action, hand], and their margins; no limit for a hand that was hardly dealt."""
        own = own_spots(self.stage.rules)[declaring(self.stage.rules).spots[number].seat]
        place, chances = own.numbers.searchsorted(number), self.stage.counter.held.hands.chances
        for batch, sums in enumerate(islice(sampler.in_spot(number, hands), _MOST_BATCHES)):
            values = own.completed(sums.values, self.go_in[own.numbers])[:, :, place]
            reach = sums.reach[:, place]
            mean_reach = np.maximum(reach.mean(axis=0), 1e-300)
            found = values.mean(axis=1) / mean_reach
            errors = (values - found[:, None] * reach).std(axis=1) / mean_reach / np.sqrt(BINS - 1)
            samples = mean_reach / (chances if sampler.tries_all else 1)
            # A run with no upset in it says little of how often there is one.
            errors = np.hypot(
                errors.max(axis=0),
                (self.misfit if wanted < WIDEST_MARGIN else 1) / np.maximum(BINS * samples, 1e-9),
            )
            margin = np.where(samples >= _FEWEST_SAMPLES, STANDARD_ERRORS * errors, np.inf)
            hopeless = samples * _MOST_BATCHES < _FEWEST_SAMPLES * (batch + 1) * (batch > 1)
            if ((margin <= wanted) | hopeless)[hands].all():
                break
        return found, margin
