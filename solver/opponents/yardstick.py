"""Good play, as the yardstick that a player's habits are measured against.

A way to play is reduced to a share: it goes in with that share of all hands, from the best down.
Shares are moved in log odds, where a step is about as large a change for any player.
"""

from functools import cached_property
from math import log2

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands
from solver.families import make_playbook, solve
from solver.results.playbook import Playbook
from solver.results.solution import Solution, Spot

EXTREME_SHARE = 0.02  # good play that is tighter or looser than this counts as this
MOST_DOUBLINGS = 4  # of the usual pot, either way; a habit is not stretched further
POTS_A_DOUBLING = 8  # a notebook's pots that are closer than this are solved as one


def log_odds(share: ArrayLike) -> Floats:
    inside = np.clip(share, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(inside / (1 - inside)))


def share_at(odds: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(odds))))


class Ladder:
    """The hands from the best down, each a band of the line from 0 to 1."""

    def __init__(self, chances: Floats, worst_first: Ints) -> None:
        self.chances, self.best_first = chances, worst_first[::-1]
        self.bottom = np.empty(len(chances))  # [hand]: the share that is this hand or better
        self.bottom[self.best_first] = chances[self.best_first].cumsum()
        self.top = self.bottom - chances

    def go_in(self, share: ArrayLike) -> Floats:
        """[..., hand]: the play that goes in with this share."""
        covered = (np.asarray(share)[..., None] - self.top) / self.chances
        return np.asarray(covered.round(6).clip(0, 1))

    def weakest(self, share: float | Floats) -> int | None:
        """The threshold that is nearest to this share; None for going in with nothing."""
        hand = int(abs(self.bottom - share).argmin())
        return None if share < abs(self.bottom[hand] - share) else hand


class Yardstick:
    """Reads are stated for the first to declare, at the seats of `rules` and the usual pot."""

    def __init__(self, rules: DropRules, usual_pot: float) -> None:
        self.rules, self.usual_pot = rules, usual_pot
        self._playbooks: dict[DropRules, Playbook] = {}
        self._near: dict[tuple[int, int], Solution] = {}

    def __reduce__(self) -> tuple[type, tuple[DropRules, float]]:
        return Yardstick, (self.rules, self.usual_pot)

    def playbook(self, rules: DropRules) -> Playbook:
        if rules not in self._playbooks:
            self._playbooks[rules] = make_playbook(solve(rules))
        return self._playbooks[rules]

    def near(self, seats: int, pot: float) -> Solution:
        """Good play at this pot, or at one very near it that was asked for before."""
        key = seats, round(POTS_A_DOUBLING * log2(pot))
        if key not in self._near:
            playbook = self.playbook(self.rules.replace(seats=seats))
            self._near[key] = playbook.at(pot, playbook.solution.score)
        return self._near[key]

    @cached_property
    def usual_spot(self) -> Spot:
        playbook = self.playbook(self.rules)
        return playbook.at(self.usual_pot, playbook.solution.score).spots[0]

    @cached_property
    def usual_odds(self) -> float:
        return float(self.odds(self.usual_spot.go_in))

    @property
    def one_way(self) -> bool:
        """Whether a hand is simply better or worse than another, so that it names a threshold."""
        return self.rules.showdown != "high-low"

    @cached_property
    def ladder(self) -> Ladder:
        chances = hands(self.rules).chances
        merit = np.arange(len(chances)) if self.one_way else self.usual_spot.gain
        return Ladder(chances, np.argsort(merit, kind="stable"))

    def odds(self, go_in: Floats) -> Floats:
        """[...]: the log odds of going in, for play that is [..., hand]."""
        share = np.nan_to_num(go_in) @ hands(self.rules).chances
        return log_odds(np.clip(share, EXTREME_SHARE, 1 - EXTREME_SHARE))

    def doublings(self, pot: ArrayLike) -> Floats:
        return np.asarray(
            np.log2(np.divide(pot, self.usual_pot)).clip(-MOST_DOUBLINGS, MOST_DOUBLINGS)
        )


def free_pot(rules: DropRules, seats: int, before: tuple[str, ...]) -> bool:
    """Whether going in takes the pot unopposed, whatever the cards."""
    unopposed = len(before) == seats - 1 and "in" not in before
    return unopposed and rules.dummy == "none" and not rules.second_chance
