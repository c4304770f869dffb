"""Solutions of Pass the Trash. A spot's `go_in` is how often to keep."""

from collections.abc import Iterator

import numpy as np

from games.arrays import Floats
from games.errors import InputError
from games.trade.rules import TradeRules, hands
from games.trade.table import KEEP, NO_CARD, TRADE, TradeTable
from solver.solution import Accuracy, Solution, Spot
from solver.trade.game import Game, Lives, Stage, game
from solver.trade.values import by_knowledge, choice_values, futures, reaches


def solve(rules: TradeRules, pot: float, score: tuple[int, ...] = ()) -> Solution:
    """With no pot given, it holds what the lost lives have cost."""
    score = _checked(rules, score or (rules.lives,) * rules.seats)
    seats = [seat for seat, lives in enumerate(score) if lives]
    lives = tuple(score[seat] for seat in seats)
    solved = game(rules.replace(seats=len(seats)))
    stage = solved.close_up(lives)
    pot = pot or round(rules.ante * (rules.lives * rules.seats - sum(lives)), 10)
    # Count every life as paid for, and the winner's as won back.
    prize = pot + rules.ante * sum(lives)
    wins = np.zeros(rules.seats)
    wins[seats] = stage.wins
    return Solution(
        rules=rules,
        pot=pot,
        hands=hands(rules).names,
        spots=tuple(_spots(solved, lives, seats, prize)),
        seat_values=tuple((prize * wins - rules.ante * np.array(score)).tolist()),
        accuracy=accuracy(stage),
        score=score,
        details={"actions": list(TradeTable.ACTIONS), "win_chances": wins.tolist()},
    )


def accuracy(stage: Stage) -> Accuracy:
    """The most that a seat adds to its chance of winning, and so to its share of the last pot."""
    return Accuracy(stage.exploitability, "exact", 1e-6 if len(stage.wins) == 2 else 1e-3)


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


def _spots(solved: Game, lives: Lives, seats: list[int], prize: float) -> Iterator[Spot]:
    """`seats` gives the number at the table of each player who is left."""
    graph, keep, names = solved.graph, solved.close_up(lives).play.keep, hands(solved.rules).names
    reach = reaches(graph, keep)
    values = {
        seat: choice_values(graph, seat, reach[seat], future[:, [seat]])[..., 0]
        for seat, future in futures(graph, keep, solved.payoffs(lives)[0])
    }
    for seat, turn in enumerate(graph.turns):
        held = by_knowledge(graph, seat, reach[seat])
        wins = values[seat] / np.where(held > 0, held, np.nan)
        money = prize * wins - solved.rules.ante * lives[seat]
        for place, (before, gave) in enumerate(turn.spots):
            yield Spot(
                go_in=filled(keep[seat][place], held[place]),
                value_in=money[KEEP, place],
                value_out=money[TRADE, place],
                seat=seats[seat],
                before=before,
                situation=situation(None if gave == NO_CARD else names[gave]),
                reach=float(held[place].sum()),
                extra={
                    "win_keep": wins[KEEP, place],
                    "win_trade": wins[TRADE, place],
                    "held": held[place],
                },
            )


def filled(keep: Floats, held: Floats) -> Floats:
    """A card that cannot be held is put with the ones below it, so that it breaks no threshold."""
    return np.where(held > 0, keep, np.maximum.accumulate((held > 0) & (keep > 0)))
