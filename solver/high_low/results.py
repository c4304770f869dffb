"""From arrays in pots to a `Solution` in dollars."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.table import IN, OUT, Table
from solver.high_low.counting import Play, mean
from solver.high_low.endings import digits
from solver.high_low.future import Future, score_number
from solver.high_low.survey import Survey
from solver.high_low.sweep import Worth
from solver.solution import Accuracy, Solution, Spot, growth_notes


class Result(NamedTuple):
    """One table's play, by seat."""

    play: Play
    values: Sequence[Floats]  # [action, 1, spot, hand]: to the end of the game, given the spot
    worths: Sequence[Worth]
    accuracy: Accuracy


@dataclass(frozen=True)
class State:
    """Where a game stands before a deal."""

    rules: DropRules
    pot: float  # in dollars
    score: tuple[int, ...]

    @property
    def first_pots(self) -> float:
        return self.pot / self.rules.first_pot

    @property
    def score_number(self) -> int:
        return int(score_number(self.rules, np.array(self.score))) if self.score else 0

    def later(self, future: Future, sample: Survey) -> Floats:
        """[1, ending, seat]: the edges after this hand."""
        return future.after(sample.endings, [self.score_number], self.first_pots)[None]

    def solution(self, result: Result, future: Future, sample: Survey) -> Solution:
        rules, (play, values, worths, accuracy) = self.rules, result
        by_seat = zip(play, values, worths, strict=True)
        shares = np.concatenate([mean(go_in, value * w.reach) for go_in, value, w in by_seat])
        excess = (shares.sum() - 1) / rules.seats  # sampling error: money is conserved
        left = float(mean(play[0], worths[0].left)[0])
        next_pots = future.next_pots(sample.endings, self.score_number, self.first_pots)
        return Solution(
            rules=rules,
            pot=self.pot,
            hands=hands(rules).names,
            spots=tuple(_spots(play, [(value - excess) * self.pot for value in values], worths)),
            seat_values=tuple(((shares - excess) * self.pot).tolist()),
            accuracy=accuracy,
            score=self.score,
            pot_growth=left + float(sample.odds(play)[0] @ (next_pots - sample.endings.left)),
            notes=() if rules.legs else growth_notes(rules, left),  # legs end even a growing pot
            details={"pot_left": left},
        )


def _spots(play: Play, values: Sequence[Floats], worths: Sequence[Worth]) -> Iterator[Spot]:
    reached = np.ones(1, bool)  # without anyone's trembling
    for seat, ([go_in], value, worth) in enumerate(zip(play, values, worths, strict=True)):
        reach = worth.reach[0].sum(axis=1).clip(0, 1) * reached
        for spot, before in enumerate(digits(np.arange(2**seat), seat).tolist()):
            yield Spot(
                go_in=go_in[spot],
                value_in=value[IN, 0, spot],
                value_out=value[OUT, 0, spot],
                seat=seat,
                before=tuple(Table.ACTIONS[action] for action in before),
                reach=float(reach[spot]),
            )
        reached = (reached & [(go_in < 1).any(axis=1), (go_in > 0).any(axis=1)]).T.ravel()
