"""Who loses a life, and where everyone sits for the next deal. Seats here are the live ones."""

from collections.abc import Sequence

from games.trade.rules import TradeRules


def payers(rules: TradeRules, lowest: Sequence[bool], lives: Sequence[int]) -> tuple[bool, ...]:
    """Which seats lose a life, given which hold the lowest rank."""
    pays = tuple(lowest)
    if rules.dealer_wins_ties and any(pays[:-1]):
        pays = (*pays[:-1], False)
    everyone_out = all(pays) and max(lives) == 1
    return (False,) * len(pays) if everyone_out else pays


def next_seating(lives: Sequence[int]) -> list[int]:
    """The seats with lives left, in their order for the next hand: the first of them deals it."""
    left = [seat for seat, count in enumerate(lives) if count]
    return left[1:] + left[:1]
