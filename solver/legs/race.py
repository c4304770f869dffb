"""A whole race, solved backwards from the last leg.

Seats do not matter where all declare together, so a score here is sorted. Without a cap every
pot plays alike, and one pot of a dollar stands for them all.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod

import numpy as np

from games.arrays import Floats
from games.drop import DropRules
from games.drop.settlement import match
from games.errors import InputError
from games.table import IN, OUT
from solver.legs.equilibrium import equilibrium, exploitability
from solver.legs.hand import MOST_REPLAYED, Hand
from solver.progress import track

Score = tuple[int, ...]

MAX_WORK = 3e8  # in the units of `Race._work`: a few minutes
_POTS_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Stage:
    """Good play at one score and pot. Teams go by their legs, and money is in units of the pot."""

    go_in: Floats  # [team, card]
    values: Floats  # [action, team, card]
    worth: Floats  # [team]
    next_pot: float  # expected; nothing, if the race is won
    final_pot: float  # expected, when it is won
    exploitability: float  # the worst at this stage and any that can follow


def teams_at(score: Score) -> list[int]:
    """The numbers of legs that players have."""
    return sorted(set(score))


class Race:
    """Solves stages as they are asked for, and keeps them."""

    def __init__(self, rules: DropRules) -> None:
        self.rules = rules
        self.target = 1e-6 if rules.seats == 2 else 1e-4
        self._stages: dict[tuple[Score, float], Stage] = {}

    def stage(self, score: Score, pot: float) -> Stage:
        key = tuple(sorted(score)), self.alike(pot)
        if key not in self._stages:
            self.solve([key])
        return self._stages[key]

    def alike(self, pot: float) -> float:
        """The pot that is solved in place of this one."""
        return 1.0 if self.rules.cap is None else round(pot, 6)

    def solve(self, starts: Iterable[tuple[Score, float]]) -> None:
        """Solve these sorted scores and pots, and all that can follow them."""
        batches = [
            (score, np.array(pots[first : first + _POTS_AT_ONCE]))
            for score, pots in reversed(self.plan(starts))
            for first in range(0, len(pots), _POTS_AT_ONCE)
        ]
        for score, pots in track(batches, "Solving scores"):
            stages = self._solve_score(score, pots)
            self._stages.update(zip(((score, pot) for pot in pots.tolist()), stages, strict=True))

    def plan(self, starts: Iterable[tuple[Score, float]]) -> list[tuple[Score, list[float]]]:
        """Each score still to solve with its pots, before any score that can follow it."""
        waiting: dict[Score, set[float]] = {}
        for score, pot in starts:
            waiting.setdefault(score, set()).add(self.alike(pot))
        found, work = [], 0.0
        while waiting:
            score = min(waiting, key=sum)
            pots = sorted(pot for pot in waiting.pop(score) if (score, pot) not in self._stages)
            if not pots:
                continue
            found.append((score, pots))
            work += len(pots) * self._work(score)
            if work > MAX_WORK:
                cure = "fewer seats or legs" + (", or no cap" if self.rules.cap else "")
                raise InputError(f"this race has too many scores and pots to solve: use {cure}")
            following = set(map(self.alike, self._next_pots(np.array(pots)).ravel().tolist()))
            for legs in teams_at(score):
                if legs + 1 < self.rules.legs:
                    waiting.setdefault(_with_a_leg(score, legs), set()).update(following)
        return found

    def _work(self, score: Score) -> float:
        """About how many numbers one count of every team's field goes through."""
        sizes = [score.count(legs) for legs in teams_at(score)]
        return len(self.rules.deck) * len(score) * len(sizes) ** 2 * prod(n + 1 for n in sizes)

    def _next_pots(self, pots: Floats) -> Floats:
        """[losers, pot]."""
        return pots + np.arange(self.rules.seats)[:, None] * match(self.rules, pots)

    def _solve_score(self, score: Score, pots: Floats) -> list[Stage]:
        teams = range(len(teams_at(score)))
        hand, final_pots, worst_ahead = self._hand(score, pots)
        go_in = equilibrium(hand, len(self.rules.deck), self.target)
        fields = [hand.field(team, go_in) for team in teams]
        replayed = hand.replayed(0, go_in, fields[0])
        if replayed.max() > MOST_REPLAYED:
            raise InputError(
                f"at legs {','.join(map(str, score))} the weenies grow the pot faster than legs "
                "are won, so the game has no finite value: turn the weenie rule off"
            )
        values = hand.all_values(go_in)
        worth = (go_in * values[IN] + (1 - go_in) * values[OUT]).mean(axis=-1)
        won = np.array([hand.legs_won(team, go_in, fields[team]) for team in teams])
        goes_on = np.array(teams_at(score)) + 1 < self.rules.legs
        next_pot = replayed + (won[goes_on] * self._next_pots(pots) / pots).sum(axis=(0, 1))
        final_pot = (won * final_pots).sum(axis=(0, 1)) / (1 - replayed)
        worst = np.maximum(exploitability(go_in, values), worst_ahead)
        return [
            Stage(go_in[:, at], values[:, :, at], worth[:, at], *map(float, figures))
            for at, figures in enumerate(zip(next_pot, final_pot, worst, strict=True))
        ]

    def _hand(self, score: Score, pots: Floats) -> tuple[Hand, Floats, Floats]:
        """The hand; the final pot [winning team, losers, pot]; the worst exploitability ahead."""
        teams, next_pots = teams_at(score), self._next_pots(pots)
        # [legs after the hand, winning team, losers, pot], in units of the next pot
        worth = np.zeros((self.rules.legs + 1, len(teams), *next_pots.shape))
        final, worst = np.ones(worth.shape[1:]), np.zeros(worth.shape[1:])
        worth[self.rules.legs] = 1
        for winner, legs in enumerate(teams):
            if legs + 1 == self.rules.legs:
                continue
            after = _with_a_leg(score, legs)
            for (losers, at), pot in np.ndenumerate(next_pots):
                stage = self._stages[after, self.alike(float(pot))]
                worth[teams_at(after), winner, losers, at] = stage.worth
                final[winner, losers, at] = stage.final_pot
                worst[winner, losers, at] = stage.exploitability
        growth = next_pots / pots
        hand = Hand(
            sizes=tuple(score.count(legs) for legs in teams),
            match=match(self.rules, pots) / pots,
            weenie=self.rules.weenie,
            taking_the_leg=growth * worth[np.add(teams, 1), range(len(teams))],
            watching=growth * worth[teams],
        )
        return hand, growth * final, worst.max(axis=(0, 1))


def _with_a_leg(score: Score, legs: int) -> Score:
    """The score after a player with `legs` wins another."""
    last = len(score) - 1 - score[::-1].index(legs)
    return (*score[:last], legs + 1, *score[last + 1 :])
