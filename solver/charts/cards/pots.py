"""The pots that a drop game's card shows."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import floor, log10

from games.drop import DropRules
from games.money import MAX_DOLLARS, dollars
from solver.charts.cards.fitting import Label
from solver.charts.spots import scales_with_pot, seats_play_alike

ROUND_AMOUNTS = (1, 1.5, 2, 3, 4, 5, 6, 8)  # times a power of ten
LAST_POT = 10  # in caps
LARGE_POT = 4  # in first pots: where new antes have lost most of their weight


@dataclass(frozen=True)
class Pots:
    """Pots to solve. As `ranges`, each is the top of a range that starts at the one before."""

    amounts: tuple[float, ...]
    ranges: bool = False
    alike: bool = False  # the one pot stands for all
    asked: bool = False

    def place(self, pot: float) -> int:
        """The range that holds `pot`, or else the nearest pot in proportion."""
        if self.ranges:
            return min(bisect_left(self.amounts, round(pot, 2)), len(self.amounts) - 1)
        return min(enumerate(self.amounts), key=lambda p: max(p[1] / pot, pot / p[1]))[0]

    def solved_for(self, place: int) -> Sequence[float]:
        """The pots at which play must hold good: both ends of a range."""
        return self.amounts[max(place - self.ranges, 0) : place + 1]

    def label(self, place: int) -> Label:
        *start, end = (dollars(pot, short=True) for pot in self.solved_for(place))
        if start:
            return Label((place,), f"{start[0]}-{end.removeprefix('$')}")
        return Label((place,), "any pot" if self.alike else f"up to {end}" if self.ranges else end)


def card_pots(rules: DropRules, asked: Sequence[float]) -> Pots:
    if asked:
        return Pots(tuple(asked), asked=True)
    if scales_with_pot(rules):
        return Pots((rules.first_pot,), alike=True)
    if rules.cap is None:
        return _without_cap(rules)
    if seats_play_alike(rules):
        uncapped = rules.cap / max(rules.pair_multiple, rules.aces_multiple) / rules.both_multiple
        first = max(floor(round(100 * uncapped, 6)), 1) / 100
        return Pots((first, *_round_amounts(first, LAST_POT * rules.cap)), ranges=True)
    last = min(round(3 * rules.cap, 2), MAX_DOLLARS)
    return Pots(tuple(sorted({rules.first_pot, rules.cap, last})))


def reply_pots(rules: DropRules, asked: Sequence[float], pot_matters: bool) -> Pots:
    """Against real players a pot that is left has no even worth, so small pots differ too."""
    usual = card_pots(rules, asked)
    if usual.alike and (pot_matters or rules.reante):
        return _without_cap(rules)
    if usual.ranges and rules.first_pot < usual.amounts[0]:
        return replace(usual, amounts=(rules.first_pot, *usual.amounts[:-1]))  # as many columns
    return usual


def _without_cap(rules: DropRules) -> Pots:
    return Pots((rules.first_pot, round(LARGE_POT * rules.first_pot, 2)))


def _round_amounts(above: float, up_to: float) -> list[float]:
    powers = range(floor(log10(above)), floor(log10(up_to)) + 1)
    amounts = {round(amount * 10.0**power, 2) for power in powers for amount in ROUND_AMOUNTS}
    return sorted(pot for pot in amounts if above < pot <= min(up_to, MAX_DOLLARS))
