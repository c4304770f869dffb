"""What is asked of the solver, and whether it can be answered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from games.arrays import Ints
from games.drop import DropRules
from games.drop.stakes import pots_play_alike
from games.errors import InputError
from solver.algorithms.cfr import USUAL, Settings
from solver.drop.continuation import Continuation, SeatingValues
from solver.drop.counters.choice import threshold_counter
from solver.drop.exchange.limits import check_exchange
from solver.drop.passes import check_passing
from solver.drop.profiles import Profile, good_profile
from solver.drop.sampler import Sampler
from solver.drop.solved import Solved
from solver.drop.stage_game import StageGame
from solver.drop.states import Seating, StateSpace, good_play
from solver.results.solution import Solution

MAX_SEATS_IN_TURN = 10
_DEALS_FOR_A_MEAN = 200_000


@dataclass(frozen=True)
class Position:
    """A table, and where its game stands."""

    rules: DropRules
    pot: float
    score: tuple[int, ...]
    settings: Settings = USUAL

    @property
    def space(self) -> StateSpace:
        return good_play(self.rules, apart=self.settings.seed is not None)

    @property
    def seating(self) -> tuple[Seating, Ints]:
        return self.space.seating(self.space.kinds, self.score)

    @property
    def like(self) -> "Position":
        """The one that is solved in this one's place."""
        pot = 1.0 if pots_play_alike(self.rules) else self.pot
        return Position(self.rules, pot, self.seating[0].legs, self.settings)

    @property
    def key(self) -> tuple[object, ...]:
        return self.rules, self.pot, self.score, self.settings.key

    def profile(self) -> Profile | None:
        """For later hands. None where they give no edge, or are all this one again."""
        space = self.space
        if space.even or (space.size == 1 and not self.rules.legs):
            return None
        return good_profile(space, self.settings.seed)

    def continuation(self, solved: Solved | None = None) -> Continuation:
        """If later hands are this one again, `solved` values them."""
        if profile := self.profile():
            return profile.continuation
        later = Continuation(self.space)
        if solved and not self.space.even:
            edges = solved.shares[None] - 1 / self.rules.seats
            later.known[self.seating[0]] = SeatingValues(edges, np.zeros(1), np.zeros(1))
        return later

    def stage(self, solved: Solved | None = None, pots: Sequence[float] = ()) -> StageGame:
        """This hand, at other `pots` if given."""
        return StageGame(self.continuation(solved), [self.seating[0]], np.array(pots or [self.pot]))

    def solution(self, solved: Solved) -> Solution:
        """In the asker's own seats and dollars."""
        rules, (seating, places) = self.rules, self.seating
        if (
            self.space.even and rules.legs - 1 in self.score
        ):  # play is as ever, but the race may end
            stage = self.stage()
            some = Sampler(stage, solved.go_in).dealer().showdowns(_DEALS_FOR_A_MEAN)
            after = stage.continuation.after(seating._replace(legs=self.score), some, stage.pots)
            solved = replace(solved, next_pot=float(after.pot.mean() / self.pot))
        alike = len(self.space.roles(seating).seats) == 1
        if rules.exchange and rules.together:  # seats may declare alike, and exchange in turn
            alike = bool((solved.go_in == solved.go_in[0]).all()) and len(set(self.score)) <= 1
        return solved.solution(rules, self.pot, self.score, places, alike)


def threshold_stage(rules: DropRules, pots: Sequence[float]) -> StageGame | None:
    """With the exact counter for play near a threshold, if these rules have one."""
    space = good_play(rules)
    if not space.even or (counter := threshold_counter(rules)) is None:
        return None
    return StageGame(Continuation(space), space.orbits[0], np.array(pots), counter=counter)


def position_at(
    rules: DropRules, pot: float, score: Sequence[int] = (), settings: Settings = USUAL
) -> Position:
    return Position(rules, pot, read_score(rules, score), settings)


def read_score(rules: DropRules, score: Sequence[int]) -> tuple[int, ...]:
    """Legs by seat, none each unless given; empty in a game without them."""
    if not all(legs in range(rules.legs) for legs in score):
        raise InputError(
            f"legs must be 0 to {rules.legs - 1} for each seat while the race is on, "
            f"not {','.join(map(str, score))}"
        )
    return tuple(map(int, score)) or (0,) * (rules.seats if rules.legs else 0)


def check_solvable(rules: DropRules) -> None:
    check_passing(rules)
    if rules.exchange:
        check_exchange(rules)
    if not rules.together and rules.seats > MAX_SEATS_IN_TURN:
        raise InputError(
            f"a game declared in turn is solved for up to {MAX_SEATS_IN_TURN} seats, not "
            f'{rules.seats}: use fewer, or set declare = "together"; it can still be played '
            "with simple bots"
        )
