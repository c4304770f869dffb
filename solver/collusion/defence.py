"""One hand of a team against a lone player who knows its plans: a game for two, with zero sum.

A linear program finds the mix of the plans so far that is worth most against any defence, and the
defence that holds it to that. The team's reply to that defence is the next plan.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array, eye_array, hstack, kron, vstack

from games.arrays import Floats
from games.table import IN, OUT
from solver.collusion.agreed import Agreed
from solver.collusion.signals import Signals
from solver.collusion.tally import Facing

Team = Agreed | Signals
Mix = list[tuple[float, Any]]  # plans, each with how often it is chosen; the likeliest first

_STEADYING = 0.6  # of the way from the program's defence back to the best one so far
_RARE = 1e-9


class Defence:
    def __init__(self, team: Team, facing: Facing) -> None:
        self.team, self.facing, self.tally = team, facing, facing.tally
        (self.seat,) = self.tally.sides.others
        self.own = self.tally.sides.own[self.seat]

    def values(self, mix: Mix) -> Floats:
        """[action, spot, hand]: the team's worth, by what the defender does."""
        sides, payoffs = self.tally.sides, self.facing.payoffs.swapaxes(-1, -2)
        prices = self.tally.prices(payoffs, self.team.polynomials(mix)[sides.move_of])
        return self.tally.by_hand(self.seat, sides.rows[:, self.seat], prices[None])[:, 0]

    def best(self, mix: Mix) -> Floats:
        """[spot, hand]: the table's play, with the defender's best reply to the team."""
        out, going_in = self.own.completed(-self.values(mix), None)
        old = self.facing.others[self.own.numbers]
        return self._table(np.where(abs(going_in - out) > 1e-14, going_in > out, old))

    def solve(
        self, known: Sequence[Any], afresh: bool, goal: float, steps: int
    ) -> tuple[Mix, Floats, float]:
        """The team's mix, the defence, and how many pots a better reply to that may still gain.

        It starts from the `known` plans, and from the defence that the team is facing.
        """
        plans, lines = list(known), [self._line(plan) for plan in known]
        best = tried = self._entries(self.facing.others[self.own.numbers])
        leading, sure = plans[:1], -np.inf
        for _ in range(steps):
            facing = replace(self.facing, others=self._table(self._go_in(tried)))
            for worth, plan in self.team.replies(facing, leading, afresh)[:3]:
                if worth > sure:
                    plans.append(plan)
                    lines.append(self._line(plan))
            table = np.array(lines)
            most, best = min(((_most(table, y), y) for y in (best, tried)), key=lambda at: at[0])
            sure, weights, holding = self._program(table)
            mix = [
                (float(weights[p]), plans[p]) for p in np.argsort(-weights) if weights[p] > _RARE
            ]
            if most - sure <= goal:
                break
            leading, tried = [plan for _, plan in mix[:3]], holding + _STEADYING * (best - holding)
        return mix, self._table(self._go_in(best)), max(most - sure, 0.0)

    def _line(self, plan: Any) -> Floats:
        """The plan's worth is linear in how often the defender goes in. The constant is last."""
        values = self.values([(1.0, plan)])
        never = np.zeros_like(values[IN])
        slopes = values[IN] - self.own.completed(values, never)[OUT]
        return np.append(slopes, self.own.worth(values, never))

    def _program(self, lines: Floats) -> tuple[float, Floats, Floats]:
        """What the best mix is sure of, its weights, and the defence that holds it to that."""
        size, hands = lines.shape[1] - 1, self.facing.others.shape[1]
        scale = float(hands)  # a hand's slopes are as small as its chance
        limits = csr_array(np.column_stack([lines[:, :-1] * scale, -np.ones(len(lines))]))
        tops = -lines[:, -1] * scale
        if len(self.own.first_asked):  # a hand goes in at one asking at most
            spots = np.eye(len(self.own.numbers))
            once = kron(spots[self.own.again] + spots[self.own.first_asked], eye_array(hands))
            limits = vstack([limits, hstack([once, csr_array((once.shape[0], 1))])])
            tops = np.append(tops, np.ones(once.shape[0]))
        bounds = np.vstack([np.tile([0, 1], (size, 1)), [-np.inf, np.inf]])
        found = linprog(np.arange(size + 1) == size, limits, tops, bounds=bounds)
        weights = (-found.ineqlin.marginals[: len(lines)]).clip(0)
        return found.fun / scale, weights / weights.sum(), found.x[:-1].clip(0, 1)

    def _entries(self, go_in: Floats) -> Floats:
        """How often each hand gets to each spot and goes in, as far as that is its own doing."""
        return np.ravel(go_in * self.own.own_reach(go_in))

    def _go_in(self, entries: Floats) -> Floats:
        by_spot = entries.reshape(len(self.own.numbers), -1)
        return np.asarray((by_spot / self.own.own_reach(by_spot).clip(_RARE)).clip(0, 1))

    def _table(self, go_in: Floats) -> Floats:
        table = self.facing.others.copy()
        table[self.own.numbers] = go_in
        return table


def _most(lines: Floats, entries: Floats) -> float:
    return float((lines[:, :-1] @ entries + lines[:, -1]).max())
