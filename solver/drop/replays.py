"""A hand that can come straight back, as a race's does when nobody goes in."""

from collections.abc import Iterator

import numpy as np

from games.arrays import Floats
from solver.drop.counters.counter import Play, Sums, Sweep
from solver.drop.future import ENDLESS
from solver.drop.stage import Stage


class Replayed(Sweep):
    """A model of a lone state whose own edge is solved for at every step, rather than held.

    That edge is on both sides of the values. Tight play makes it weigh so much that refitting it
    now and then would lag behind.
    """

    def __init__(self, stage: Stage) -> None:
        (onward,), self.stage, self.once = stage.onwards, stage, stage.model()
        comes_back = np.array([seating == stage.seatings[0] for seating, _ in onward.seatings])
        again = (comes_back[onward.which] * onward.weights[0])[..., None]
        cash = np.zeros_like(onward.settled.cash)
        self.again = stage.counter.sweep(
            stage.counter.prices(cash, cash + again), stage.decks(0), "exact"
        )
        self.held = 1 / stage.rules.seats + stage.edges()[0]

    def leaders(self, play: Play) -> Iterator[Sums]:
        parts = zip(self.once.leaders(play), self.again.leaders(play), strict=True)
        for team, (once, again) in enumerate(parts):
            own, go_in = self.stage.own[team], play[self.stage.teams.leaders[team]]
            progress = 1 - np.minimum(own.worth(again.values, go_in), ENDLESS)
            change = (own.worth(once.values, go_in) - self.held[team]) / progress
            yield Sums(once.values + again.values * change[:, None, None], once.reach)

    def ending_chances(self, play: Play) -> Floats:
        return self.once.ending_chances(play)
