"""Chance actions. Chance deals a hand one card at a time, lowest first, so that it has few
outcomes to list and just one way to deal each hand.

A hand's last card is its own number. Any other action is `low * deck size + high`: one card if
those are the same, or else two at once, which is a short way to set up a deal.
"""

from collections.abc import Sequence
from math import comb

from games.cards import Cards

Outcomes = list[tuple[int, float]]


def outcomes(size: int, left: Sequence[int], wanted: int) -> Outcomes:
    """Each action, and the chance that its card is the lowest of `wanted` from those `left`."""
    hands, rest = comb(len(left), wanted), wanted - 1
    if not rest:
        return [(card, 1 / hands) for card in left]
    return [
        (card * size + card, comb(len(left) - place, rest) / hands)
        for place, card in enumerate(left[:-rest], start=1)
    ]


def cards_of(size: int, action: int, wanted: int) -> Cards:
    if wanted == 1:
        return (action,)
    low, high = divmod(action, size)
    return (low,) if low == high else (low, high)


def actions_for(size: int, cards: Cards) -> list[int]:
    """How chance deals these cards to one place."""
    *first, last = sorted(cards)
    return [card * size + card for card in first] + [last]
