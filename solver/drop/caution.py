"""A best reply for a player with a bankroll B, who makes the mean of -exp(-money / B) largest.

That player's values are *sure amounts*: the money that they would take in place of the gamble. A
sure amount for the rest of the game simply adds to a hand's cash, so each hand is solved as any
other is, with payoffs that are the utility of that sum.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import log

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.stakes import most_paid
from games.errors import InputError
from games.money import dollars
from solver.drop.continuation import Continuation, Seats, Transition
from solver.drop.effort import quick_effort
from solver.drop.matchup import Matchup
from solver.drop.measure import solved_quickly
from solver.drop.profiles import Profile, kept_profile
from solver.drop.search import Search
from solver.drop.solved import Solved
from solver.drop.stage_game import Policy, StageGame
from solver.drop.states import Seating, StateSpace
from solver.system.progress import track

REACH = 12  # bankrolls: a larger win or loss counts as this, or rounding would swamp the rest
RUIN = 5  # bankrolls: where best play is worth less than minus this, it may be without limit
SETTLED = 2e-5  # of the pot: the last change to any sure amount
_POT_STEP = 1.5
_LARGEST_POT = 8, 1024  # in bankrolls, or in first pots if that is less
_REPLIES, _STEPS_A_REPLY = 12, 60


class SureAmounts(Continuation):
    """Its edges are sure amounts less an even share. Only the cautious player's are kept."""

    def __init__(self, space: StateSpace, bankroll: float) -> None:
        super().__init__(space)
        self.bankroll = bankroll

    def paid(self, transition: Transition, seats: Seats, payees: Seats | None = None) -> Floats:
        """Utility, scaled so that small sums are worth themselves."""
        bankrolls = super().paid(transition, seats, payees) / self.bankroll
        return np.asarray(-self.bankroll * np.expm1(-bankrolls.clip(-REACH, REACH)))

    def worth(self, transition: Transition, seats: Seats = slice(None)) -> Floats:
        """A pot of several bankrolls is worth no more for being larger still."""
        top = self.pots[-1]
        beyond = np.maximum(transition.pot / top, 1)[..., None] if top > self.bankroll else 1
        return np.asarray(super().worth(transition, seats) / beyond)

    def sure(self, utility: Floats) -> Floats:
        below_best = np.minimum(utility / self.bankroll, -np.expm1(-REACH))
        return np.asarray(-self.bankroll * np.log1p(-below_best))

    def update(self, stage: StageGame, worth: Floats) -> float:
        """To hands that have this utility [state, role], in pots. Gives the largest change."""
        pots, seats = stage.state_pots[:, None], self.rules.seats
        edges = (self.sure(worth * pots) - pots / seats) * stage.solving
        change = abs(edges / pots - stage.edges()).max()
        for seating, own in zip(stage.seatings, np.split(edges, len(stage.seatings)), strict=True):
            self.known[seating] = self.values_of(seating)._replace(edges=own[:, stage.roles.of])
        stage.reprice()
        return float(change)


class CautiousMatchup(Matchup):
    """Player 0 is solved, and all the others are locked. Its earnings are a sure amount."""

    def __init__(
        self,
        rules: DropRules,
        players: Sequence[Policy | None],
        pot: float,
        key: object,
        bankroll: float,
    ) -> None:
        if rules.exchange:
            raise InputError("cautious play is not solved with an exchange: leave out the bankroll")
        self.bankroll, key = bankroll, None if key is None else ("cautious", bankroll, key)
        super().__init__(rules, players, pot, key, stopped=True, rough=True)  # a first guess
        self._later = SureAmounts(self.space, bankroll)
        make = partial(self._improved, self.profile)
        found = make() if key is None else kept_profile((rules, pot, key), self.space, make)
        self._later.known = found.continuation.known
        self.profile = replace(found, continuation=self._later)

    def _improved(self, guess: Profile) -> Profile:
        profile = replace(guess, continuation=self._later, plays={}, gain=0.0)
        for orbit in track(self.space.orbits, "Solving later hands"):
            stage = StageGame(self._later, orbit, self._later.pots, self.locks)
            go_in, change = self._settle(stage, profile.order)
            profile.plays |= dict(zip(orbit, np.split(go_in, len(orbit)), strict=True))
            profile.gain = max(profile.gain, change)
        return profile

    def _settle(self, stage: StageGame, order: int) -> tuple[Floats, float]:
        """Policy iteration. Each reply is valued by quick counts, plus what a fine one adds."""
        for _ in range(_REPLIES):
            counts = Search(stage).run(quick_effort(stage, order))
            play, finer = counts[0].play, counts[-1].worth - counts[0].worth
            if (change := self._later.update(stage, counts[-1].worth)) < SETTLED:
                break
            for _ in range(_STEPS_A_REPLY):
                if self._later.update(stage, stage.counts(play, 0)[0].worth + finer) < SETTLED / 10:
                    break
        worth = (stage.edges() + 1 / self.rules.seats).T * stage.state_pots
        if worth.min() < -RUIN * self.bankroll:
            raise InputError(
                "here even the most careful play risks far more than a bankroll of "
                f"{dollars(self.bankroll, short=True)}: set a low cap, or raise the bankroll"
            )
        return stage.table(play), change

    def _solve(self, seating: Seating, pot: float) -> Solved:
        """A counter that fits its prices fits a utility less well, so what it misses is sampled."""
        stage = StageGame(self._later, [seating], np.array([pot]), self.locks)
        solved = solved_quickly(stage, self.profile, sampled=True)
        shares = 1 / self.rules.seats + self._later.edges_at(seating, pot) / pot
        values = self._later.sure(solved.values * pot)
        # A value that a loss beyond reach has swamped gets the rest of that loss back.
        beyond = max(most_paid(self.rules, pot)[0] - REACH * self.bankroll, 0)
        values -= beyond * (values < -self.bankroll)
        return replace(solved, values=values / pot, shares=shares)

    def _space(self, kinds: tuple[int, ...]) -> StateSpace:
        """Under any rules, caution makes the size of the pot matter."""
        space = super()._space(kinds)
        bankrolls, first_pots = _LARGEST_POT
        largest = min(bankrolls * self.bankroll, first_pots * self.pot)
        step = _POT_STEP ** (1 + (space.turns or space.has_scores))
        pots = self.pot * step ** np.arange(log(max(largest / self.pot, 1), step) + 1)
        nearest = space.grid.pots[space.grid.nearest(pots)]
        more = pots[abs(np.log(pots / nearest)) > log(step) / 2].tolist()
        return replace(space, more_pots=(self.pot, *space.more_pots, *more))
