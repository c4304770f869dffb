"""Who loses a life, and where everyone sits for the next deal. Seats here are the live ones."""

from collections.abc import Sequence
from typing import NamedTuple

from games.trade.rules import TradeRules


class Settlement(NamedTuple):
    rank: int  # the lowest
    lowest: tuple[bool, ...]  # by seat: whether it holds that rank
    pays: tuple[bool, ...]  # by seat


def settle(rules: TradeRules, ranks: Sequence[int], lives: Sequence[int]) -> Settlement:
    lowest = tuple(rank == min(ranks) for rank in ranks)
    return Settlement(min(ranks), lowest, payers(rules, lowest, lives))


def pays_for_tie(rules: TradeRules, dealer: bool) -> bool:
    """Whether a player pays who only ties the lowest card of an earlier seat."""
    return rules.ties == "all" and not (dealer and rules.dealer_wins_ties)


def payers(rules: TradeRules, lowest: Sequence[bool], lives: Sequence[int]) -> tuple[bool, ...]:
    """Which seats lose a life, given which hold the lowest rank."""
    first, dealer = list(lowest).index(True), len(lowest) - 1
    pays = tuple(
        low and (seat == first or pays_for_tie(rules, seat == dealer))
        for seat, low in enumerate(lowest)
    )
    everyone_out = all(pays) and max(lives) == 1
    return (False,) * len(pays) if everyone_out else pays


def next_seating(lives: Sequence[int]) -> list[int]:
    """The seats with lives left, in their order for the next hand: the first of them deals it."""
    left = [seat for seat, count in enumerate(lives) if count]
    return left[1:] + left[:1]
