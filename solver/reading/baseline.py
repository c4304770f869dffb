"""Good play, as the baseline that a player's habits are measured against.

A way to play is reduced to a share: it goes in with that share of all hands, from the best down.
Shares are moved in log odds, where a step is about as large a change for any player.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Bools, Floats, Ints
from games.drop import DropRules
from games.drop.order import next_to_declare
from games.drop.ranking import hands
from games.drop.stakes import lone_player_is_safe
from games.table import IN, OUT, Table
from solver.families import make_playbook, solve
from solver.results.playbook import Playbook
from solver.results.solution import Spot
from solver.results.threshold import Ladder

EXTREME_SHARE = 0.02  # good play that is tighter or looser than this counts as this
MOST_DOUBLINGS = 4  # of the usual pot, either way; a habit is not stretched further


class Situations(NamedTuple):
    """Some spots, each at a pot."""

    good_play: Floats  # [situation, hand]: how often it goes in
    pot: Floats
    free: Bools  # whether going in takes the pot unopposed, whatever the cards

    @classmethod
    def of(cls, met: Iterable[tuple[DropRules, Spot, float]]) -> "Situations":
        """From each one's rules, good play's spot and the pot."""
        facts = [(spot.go_in, pot, pot_is_free(rules, spot.before)) for rules, spot, pot in met]
        return cls(*map(np.array, zip(*facts, strict=True)))

    def take(self, which: Ints | Bools) -> "Situations":
        return Situations(self.good_play[which], self.pot[which], self.free[which])


class Baseline:
    """Reads are stated for the first to declare, at the seats of `rules` and the usual pot."""

    def __init__(self, rules: DropRules, usual_pot: float, good: Playbook | None = None) -> None:
        self.rules, self.usual_pot, self.hands = rules, usual_pot, hands(rules)
        self.one_way = len(rules.ways) == 1  # so that a hand can name a threshold
        self._playbooks = {rules: good} if good else {}

    def __reduce__(self) -> tuple[type, tuple[DropRules, float]]:
        return Baseline, (self.rules, self.usual_pot)

    def playbook(self, rules: DropRules) -> Playbook:
        if rules not in self._playbooks:
            self._playbooks[rules] = make_playbook(solve(rules))
        return self._playbooks[rules]

    @cached_property
    def usual_spot(self) -> Spot:
        playbook = self.playbook(self.rules)
        return playbook.at(self.usual_pot, playbook.solution.score).spots[0]

    @cached_property
    def usual_odds(self) -> float:
        return float(self._odds(self.usual_spot.go_in))

    @cached_property
    def ladder(self) -> Ladder:
        return Ladder.ordered(self.hands.names, None if self.one_way else self.usual_spot.gain)

    def threshold_name(self, share: float) -> str:
        if not self.one_way:
            return f"{share:.0%}"
        return (*self.ladder.names, "none")[self.ladder.nearest(share, self.hands.chances)]

    def looser(self, situations: Situations) -> Floats:
        """[situation]: how much more good play goes in there than usual, in log odds."""
        return self._odds(situations.good_play) - self.usual_odds

    def doublings(self, pot: ArrayLike) -> Floats:
        times = np.log2(np.divide(pot, self.usual_pot))
        return np.asarray(times.clip(-MOST_DOUBLINGS, MOST_DOUBLINGS))

    def _odds(self, go_in: Floats) -> Floats:
        share = np.nan_to_num(go_in) @ self.hands.chances
        return log_odds(np.clip(share, EXTREME_SHARE, 1 - EXTREME_SHARE))


def pot_is_free(rules: DropRules, before: Sequence[str]) -> bool:
    """Whether all the others have folded for good, and any hand would win alone."""
    folds = [OUT] * (rules.seats - 1)
    if list(map(Table.ACTIONS.index, before)) != folds:
        return False
    return next_to_declare(rules, (*folds, IN)) is None and lone_player_is_safe(rules)


def log_odds(share: ArrayLike) -> Floats:
    inside = np.clip(share, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(inside / (1 - inside)))


def share_at(odds: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(odds))))
