"""Solutions of Pass the Trash. A spot's `go_in` is how often to keep."""

from collections.abc import Iterator

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.trade.rules import TradeRules, hands
from games.trade.table import KEEP, TRADE, TradeTable
from solver.algorithms.cfr import USUAL, Settings
from solver.results.solution import Solution, Spot, out_and_in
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
    hand, wins = at.solver.solve(at.lives, settings), np.zeros(rules.seats)
    wins[at.seats] = hand.win_chances
    return Solution(
        rules=rules,
        pot=at.pot,
        hands=hands(rules).names,
        spots=tuple(at.spots(hand.play)),
        seat_values=tuple((at.prize * wins - at.stakes).tolist()),
        accuracy=hand.accuracy,
        score=at.score,
        pot_growth=at.pot_growth(hand.endings),
        notes=hand.notes,
        details={"actions": list(TradeTable.ACTIONS), "win_chances": wins.tolist()} | hand.details,
    )


def quick_spots(rules: TradeRules, pot: float, score: tuple[int, ...]) -> Iterator[Spot]:
    """The spots with their values against the bots' play, which takes no search."""
    at = _Score(rules, pot, score)
    return at.spots(at.solver.appraise(at.lives))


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

    def spots(self, play: Appraisal) -> Iterator[Spot]:
        gave_names, keep = [*hands(self.rules).names, None], _filled(play.keep, play.held)
        all_wins = np.where(play.held > 0, play.wins, np.nan)
        for history, gave in np.argwhere(play.held.any(axis=-1)).tolist():
            before = self.solver.recall.histories[history]
            held, wins = play.held[history, gave], all_wins[:, history, gave]
            seat = self.seats[len(before)]
            money = self.prize * wins - self.stakes[seat]
            yield Spot(
                out_and_in(keep[history, gave]),
                money,
                TradeTable.ACTIONS,
                seat=seat,
                before=before,
                situation=situation(gave_names[gave]),
                reach=float(held.sum()),
                extra={"win_keep": wins[KEEP], "win_trade": wins[TRADE], "held": held},
            )


def _filled(keep: Floats, held: Floats) -> Floats:
    """A card that cannot be held is put with the ones below it, so that it breaks no threshold."""
    return np.where(held > 0, keep, np.maximum.accumulate((held > 0) & (keep > 0), axis=-1))
