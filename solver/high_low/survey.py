"""One table's play, measured on the real deck."""

from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from solver.high_low.counting import Play, count, edges, given_spot
from solver.high_low.endings import Endings, sample_endings
from solver.high_low.future import Future
from solver.high_low.sweep import Worth
from solver.tree.deals import affordable_order

_WORK = 2e6
_DEALS_A_HAND = 1800  # in the first spot, times the seats: more seats add more spots


@dataclass(frozen=True, eq=False)
class Survey:
    """Lists go by seat. `later` is always [table, ending, seat]: the edges after this hand."""

    play: Play
    rough: list[Worth]  # with independent hands
    fine: list[Worth]  # with card removal
    values_now: list[Floats]  # `fine.values`, given the spot and hand
    endings: Endings

    def values(self, later: Floats) -> list[Floats]:
        """[action, table, spot, hand]: to the end of the game, given the spot and hand."""
        by_seat = enumerate(self.values_now)
        return [now + self.endings.expect(seat, later[..., seat]) for seat, now in by_seat]

    def corrections(self, later: Floats) -> list[Floats]:
        """What `values` have that independent hands and an evenly shared pot leave out."""
        by_seat = zip(self.values(later), self.rough, strict=True)
        return [values - rough.values / rough.reach for values, rough in by_seat]

    def played_throughout(self, future: Future) -> Future:
        """`future`, if every later hand is played like this one."""
        return future.solved(self.endings, self.odds(self.play), edges(self.play, self.fine))

    def odds(self, play: Play) -> Floats:
        """[table, ending] for plays near this one, to first order in their difference."""
        first = self.play[0]
        odds = self.endings.weigh(0, np.stack([1 - first, first]) * self.fine[0].reach)
        for seat, (new, old) in enumerate(zip(play, self.play, strict=True)):
            change = (new - old) * self.fine[seat].reach
            odds = odds + self.endings.weigh(seat, np.stack([-change, change]))
        return odds


def removal_order(rules: DropRules) -> int:
    """How far card removal is counted. It is exact at small tables."""
    return max(affordable_order(rules, _WORK), 3)


def survey(rules: DropRules, play: Play, seed: int, effort: int = 1) -> Survey:
    order = removal_order(rules)
    rough, fine = count(rules, play, 0), count(rules, play, order)
    values = [given_spot(rules, *both, order) for both in zip(rough, fine, strict=True)]
    deals = effort * _DEALS_A_HAND * len(hands(rules)) // rules.seats
    rng = np.random.default_rng(seed)
    endings = sample_endings(rules, play, [worth.reach for worth in fine], deals, rng)
    return Survey(play, rough, fine, values, endings)
