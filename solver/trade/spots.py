"""From what a player has seen to the spot that they are in."""

import re
from dataclasses import replace
from typing import cast

import numpy as np

from games.errors import InputError, refuse_first
from games.trade.rules import KING, TradeRules, hands
from games.trade.table import BLOCKED, TRADE, TradeTable
from solver.results.solution import Solution, Spot
from solver.trade import solutions

_TRADED = TradeTable.ACTIONS[TRADE]


def locate(
    solution: Solution, cards: str, before: tuple[str, ...], situation: str
) -> tuple[Spot, int]:
    """The spot, and the place in it of the card now held.

    `before` has "keep", "trade" or "blocked" for each earlier player who is still in the game.
    After a trade, `situation` is the card that this player had to hand over.
    """
    rules = cast(TradeRules, solution.rules)
    check_advice(rules, cards, before, situation)
    hand, given = hands(rules).parse(cards), solutions.situation(_given(rules, situation))
    if len(before) >= (left := np.count_nonzero(solution.score)):
        raise InputError(
            f"only {left} players have lives, so at most {left - 1} act before you: list only them"
        )
    listed = solution.listed(before)
    for spot in solution.spots:
        if (spot.before, spot.situation) == (listed, given) and not np.isnan(spot.value_in[hand]):
            return replace(spot, before=before), hand  # as asked, whichever history is listed
    raise InputError(
        f"this deck cannot give you {cards.strip()} after {','.join(before)}: check the cards seen"
    )


def check_advice(rules: TradeRules, cards: str, before: tuple[str, ...], situation: str) -> None:
    """Refuse what cannot happen, as far as the rules alone can tell."""
    held, given = hands(rules).names[hands(rules).parse(cards)], _given(rules, situation)
    if odd := [word for word in before if word not in (*TradeTable.ACTIONS, BLOCKED)]:
        raise InputError(
            f"earlier players keep, trade or are blocked, as in keep,trade, not {odd[0]!r}"
        )
    traded = before[-1:] == (_TRADED,)
    faults = {
        "after a trade, give the card that you handed over, as in --situation 'gave 9'; "
        f"if your king stopped it, write {BLOCKED}": traded and not given,
        "you hand over a card only if the last player traded: leave out --situation, or end "
        "--before with trade": given and not traded,
        f"a king is never handed over: end --before with {BLOCKED}": given == KING,
        f"only a king blocks a trade, and you hold {held}: end --before with keep or trade": (
            before[-1:] == (BLOCKED,) and held != KING
        ),
    }
    refuse_first(faults)


def _given(rules: TradeRules, situation: str) -> str | None:
    """The rank in text such as "gave 9", or just "9"."""
    card = re.sub(r"(?i)^\s*gave", "", situation)
    if not situation.strip():
        return None
    try:
        return hands(rules).names[hands(rules).parse(card)]
    except InputError:
        raise InputError(
            f"--situation is the card that you handed over, as in 'gave 9', not {situation!r}"
        ) from None
