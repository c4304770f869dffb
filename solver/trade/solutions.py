"""Solutions of Pass the Trash. A spot's `go_in` is how often to keep."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.trade.rules import TradeRules, hands
from games.trade.table import KEEP, TRADE, TradeTable
from solver.algorithms.cfr import USUAL, Settings
from solver.results.solution import Accuracy, Solution, Spot, out_and_in
from solver.trade.exact_lives import exact_lives
from solver.trade.losses import Lives, lost_lives
from solver.trade.modelled_lives import modelled_lives
from solver.trade.one_hand import HandSolver
from solver.trade.search import Appraisal

MOST_SEATS = 10
_MOST_EXACT_SCORES = 5**6
_MOST_EXACT_STATES = 6**6 * 13**3  # roughly: histories, sets of seats and three ranks


def solve(
    rules: TradeRules, pot: float, score: tuple[int, ...] = (), settings: Settings = USUAL
) -> Solution:
    """With no pot given, it holds what the lost lives have cost."""
    if settings.seed is not None:
        raise InputError(f"{rules.name} is always solved seat by seat: leave out the seed")
    at = _Score(rules, pot, score)
    hand = at.solver.solve(at.lives, settings)
    play = Appraisal(hand["keep"], hand["held"], hand["wins"])
    accuracy = Accuracy.of(hand["accuracy"])
    solution = at.solution(play, hand["win_chances"], accuracy, hand["details"])
    return replace(solution, pot_growth=at.pot_growth(hand["endings"]), notes=tuple(hand["notes"]))


def quick_solution(solved: Solution, pot: float, score: tuple[int, ...]) -> Solution:
    """Another score, with close choices left open. Unmeasured, it has the accuracy of `solved`."""
    at = _Score(cast(TradeRules, solved.rules), pot, score)
    play = at.solver.solve_quickly(at.lives)
    wins, same_as = play.payoffs(at.solver.recall.rows), at.solver.recall.same_as
    return at.solution(play, wins, solved.accuracy, {"same_as": same_as})


@lru_cache(maxsize=32)
def hand_solver(rules: TradeRules, players: int) -> HandSolver:
    """The solver for so many players left: exact if the table is small enough."""
    if players > MOST_SEATS:
        raise InputError(
            f"{rules.name} is solved for up to {MOST_SEATS} players, not {players}: use fewer seats"
        )
    table = rules.replace(seats=players, ante=1)  # what a life costs changes no play
    states = 6**players * len(rules.deck.ranks) ** 3
    small = states <= _MOST_EXACT_STATES and rules.lives**players <= _MOST_EXACT_SCORES
    return exact_lives(table) if small else modelled_lives(table)


def situation(rank: str | None) -> str:
    """What tells apart the spots after a trade: the card that the player handed over."""
    return "" if rank is None else f"gave {rank}"


def _checked(rules: TradeRules, score: tuple[int, ...]) -> Lives:
    typed = ",".join(map(str, score))
    if not all(lives in range(rules.lives + 1) for lives in score):
        raise InputError(f"lives must be 0 to {rules.lives} for each seat, not {typed}")
    if np.count_nonzero(score) < 2:
        raise InputError(f"with lives {typed} the game is over: give two or more seats a life")
    return tuple(map(int, score))


class _Score:
    """Turns chances of winning at one score into money."""

    def __init__(self, rules: TradeRules, pot: float, score: tuple[int, ...]) -> None:
        self.rules, self.score = rules, _checked(rules, score or (rules.lives,) * rules.seats)
        self.seats = [seat for seat, lives in enumerate(self.score) if lives]
        self.lives = tuple(filter(None, self.score))
        self.solver = hand_solver(rules, len(self.lives))
        self.pot = pot or round(rules.ante * (rules.lives * rules.seats - sum(self.lives)), 10)
        # Count every life as paid for, and the winner's as won back.
        self.stakes = rules.ante * np.array(self.score)
        self.prize = self.pot + rules.ante * sum(self.lives)

    def pot_growth(self, endings: Floats) -> float | None:
        losses = lost_lives(self.solver.rules, max(self.lives) == 1)
        goes_on = np.count_nonzero(self.lives - losses, axis=1) > 1
        pots = goes_on * (self.pot + self.rules.ante * losses.sum(axis=1))
        return float(endings @ pots / self.pot) if self.pot else None

    def solution(
        self, play: Appraisal, chances: Floats, accuracy: Accuracy, details: Mapping[str, Any]
    ) -> Solution:
        wins = np.zeros(self.rules.seats)
        wins[self.seats] = chances / chances.sum()
        return Solution(
            rules=self.rules,
            pot=self.pot,
            hands=hands(self.rules).names,
            spots=tuple(self._spots(play)),
            seat_values=tuple((self.prize * wins - self.stakes).tolist()),
            accuracy=accuracy,
            score=self.score,
            details={"actions": list(TradeTable.ACTIONS), "win_chances": wins.tolist(), **details},
        )

    def _spots(self, play: Appraisal) -> Iterator[Spot]:
        situations = [*map(situation, hands(self.rules).names), situation(None)]
        frequency, reach = out_and_in(_filled(play.keep, play.held)), play.held.sum(axis=-1)
        wins = np.where(play.held > 0, play.wins, np.nan)
        money = self.prize * wins
        for seat, rows in zip(self.seats, self.solver.recall.rows, strict=True):
            money[:, rows] -= self.stakes[seat]
        for history, gave in np.argwhere(reach).tolist():
            before = self.solver.recall.histories[history]
            yield Spot(
                frequency[:, history, gave],
                money[:, history, gave],
                TradeTable.ACTIONS,
                seat=self.seats[len(before)],
                before=before,
                situation=situations[gave],
                reach=float(reach[history, gave]),
                extra={
                    "win_keep": wins[KEEP, history, gave],
                    "win_trade": wins[TRADE, history, gave],
                    "held": play.held[history, gave],
                },
            )


def _filled(keep: Floats, held: Floats) -> Floats:
    """A card that cannot be held is put with the ones below it, so that it breaks no threshold."""
    return np.where(held > 0, keep, np.maximum.accumulate((held > 0) & (keep > 0), axis=-1))
