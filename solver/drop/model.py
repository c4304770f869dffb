"""The quick model that CFR steps on, and the corrections that keep it true to the real game.

It values the hands as if they were dealt independently. A near count, to first order, says what
card removal adds at the latest play. A fine count says what that still misses, and sampled deals
what the counter leaves out. Corrections are per visit to a spot, and change slowly with the play.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from games.arrays import Floats
from games.table import IN, OUT
from solver.drop.continuation import ENDLESS
from solver.drop.count import Count
from solver.drop.counters.counter import Play, Sums
from solver.drop.intervals import remainders
from solver.drop.stage_game import StageGame

MOST_WEIGHT = 2  # of a step in a spot, over the usual
STALE = 0.005  # remainders are sampled again once this share of some spot's hands has changed


def step_values(sums: Sums, usual_reach: Floats) -> Floats:
    """A spot counts for more or less as it is reached more or less than usual, as in plain CFR."""
    return np.asarray(sums.values / np.maximum(sums.reach / MOST_WEIGHT, usual_reach))


class Model:
    """If it `refits`, the stage is a whole orbit, whose edges it keeps up to date."""

    def __init__(self, stage: StageGame, refits: bool, misfit: float) -> None:
        self.stage, self.refits, self.misfit = stage, refits, misfit
        # A lone state comes straight back when nobody goes in. Tight play makes that weigh so much
        # that a refit now and then would lag, so its own edge is solved for at every step.
        lone_state = not stage.continuation.space.turns and len(stage.state_pots) == 1
        self.replays = refits and lone_state and not stage.replies_alone
        self._corrections = [np.zeros((2, *shape)) for shape in stage.shapes]
        self._usual_reach = [np.zeros(shape) for shape in stage.shapes]
        self._more_values, self._more_worth = [*self._corrections], np.zeros(1)
        self._remainders, self._sampled_at = [*self._corrections], list[Floats]()
        self.count_to(0)

    def count_to(self, order: int) -> None:
        """From now on, count card removal so far in every step."""
        self._order, self._sweep = order, self.stage.model(order)
        self._again = self.stage.model(order, self._again_prices) if self.replays else None

    def values(self, seated: Play) -> Iterator[Floats]:
        """For each role, [action, state, spot, hand]. Its play may be changed before the next."""
        again = self._again.sums(seated) if self._again else None
        for role, sums in enumerate(self._sweep.sums(seated)):
            own, go_in = self.stage.own[role], seated[self.stage.roles.seats[role]]
            values = own.completed(sums.values, go_in) + self._corrections[role] * sums.reach
            if again:
                back = next(again).values
                held = 1 / self.stage.rules.seats + self.stage.edges()[0, role]
                progress = 1 - np.minimum(own.worth(back, go_in), ENDLESS)
                values += back * ((own.worth(values, go_in) - held) / progress)[:, None, None]
            usual = self._usual_reach[role] if self._usual_reach[role].any() else sums.reach
            yield step_values(Sums(values, sums.reach), usual)

    def gains(self, play: Play) -> list[Floats]:
        return [values[IN] - values[OUT] for values in self.values(self.stage.seated(play))]

    def learn(self, near: Count, fine: Count) -> Count:
        """Take up what `fine` adds to `near`. Gives `fine`, with any remainder in it."""
        fine = self.with_remainders(fine)
        self._more_values = [new - old for new, old in zip(fine.values, near.values, strict=True)]
        self._more_worth = fine.worth - near.worth
        return fine

    def with_remainders(self, count: Count) -> Count:
        return count.plus(self._remainders_at(count.play)) if self.misfit else count

    def correct(self, near: Count, refit: bool = True) -> Floats:
        """Set the model right at the play of `near`. Gives how far a refit moves the edges."""
        stage, play = self.stage, near.play
        for role, sums in enumerate(self._sweep.sums(stage.seated(play))):
            least = near.least_kept * near.independent[role].reach
            reach = self._usual_reach[role] = np.maximum(sums.reach, least)
            found = stage.own[role].completed(sums.values, play[role]) / reach
            self._corrections[role] = near.values[role] + self._more_values[role] - found
        if not (self.refits and refit):
            return np.zeros(1)
        moved = stage.refit(near.worth + self._more_worth, near.known, stage.ending_chances(play))
        self.count_to(self._order)
        return moved

    def _remainders_at(self, play: Play) -> list[Floats]:
        chances = self.stage.chances
        pairs = zip(play, self._sampled_at, strict=False)
        if max(((abs(new - old) @ chances).max() for new, old in pairs), default=1) > STALE:
            self._remainders = remainders(self.stage, play, self.misfit)[0]
            self._sampled_at = play
        return self._remainders

    @cached_property
    def _again_prices(self) -> Any:
        """Under which a value is how much of the state's own edge comes back."""
        stage, (transition,) = self.stage, self.stage.transitions
        comes_back = np.array([seating == stage.seatings[0] for seating, _ in transition.seatings])
        again = (comes_back[transition.which] * transition.weights[0])[..., None]
        return stage.counter.prices(again.repeat(len(stage.own), axis=-1))
