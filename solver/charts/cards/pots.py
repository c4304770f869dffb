"""The pots that a drop game's card shows."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, inf, log10

from games.drop import DropRules
from games.drop.stakes import in_proportion_up_to, pots_play_alike
from games.money import MAX_DOLLARS, MIN_DOLLARS, dollars
from solver.algorithms.pot_grid import PotGrid
from solver.charts.cards.fitting import Label
from solver.drop.states import good_play

ROUND_AMOUNTS = (1, 1.5, 2, 3, 4, 5, 6, 8)  # times a power of ten
FEW_AMOUNTS = (1, 2, 5)  # for pots under the cap, where play changes slowly
LAST_POT = 10  # in caps, or with no cap in first pots
LARGE_POT = 4  # in first pots: where new antes have lost most of their weight


@dataclass(frozen=True)
class Pots:
    """Pots to solve. As `ranges`, each is the top of a range that starts at the one before."""

    amounts: tuple[float, ...]
    ranges: bool = False
    alike: bool = False  # the first pot stands for all smaller ones, and if alone for any pot
    asked: bool = False

    def place(self, pot: float) -> int:
        """The range that holds `pot`, or else the nearest pot in proportion."""
        if self.ranges:
            return min(bisect_left(self.amounts, round(pot, 2)), len(self.amounts) - 1)
        return int(PotGrid.of(self.amounts).nearest(pot))

    def solved_for(self, place: int) -> Sequence[float]:
        """The pots at which play must hold good: both ends of a range."""
        return self.amounts[max(place - self.ranges, 0) : place + 1]

    def label(self, place: int) -> Label:
        pot = dollars(self.amounts[place], short=True)
        if self.ranges:
            return Label((place,), f"up to {pot}" if self.alike and not place else f"to {pot}")
        return Label((place,), "any pot" if self.alike else pot)

    def where(self) -> str:
        """The pots that a cost was measured at, to end a sentence."""
        *smaller, last = (dollars(pot, short=True) for pot in self.amounts)
        if self.ranges:
            return f", at pots {'up' if self.alike else f'from {smaller[0]}'} to {last}"
        if self.alike:
            return ""
        return f", at pots of {', '.join(smaller)} and {last}" if smaller else f", at {last}"


def alike_to(rules: DropRules) -> float:
    """The largest pot that plays as all smaller ones do; 0 if there is none."""
    if good_play(rules).even:  # later hands favour nobody, so only this one's cash counts
        return in_proportion_up_to(rules)
    return inf if pots_play_alike(rules) else 0


def card_pots(rules: DropRules, asked: Sequence[float], alike_to: float, ranges: bool) -> Pots:
    """All pots up to `alike_to` play alike. A card has room for many `ranges`, or a few pots."""
    first, cap = rules.first_pot, rules.cap
    if asked:
        return Pots(tuple(asked), asked=True)
    if alike_to == inf:
        return Pots((first,), alike=True)
    if not ranges:
        larger = (cap, min(3 * cap, MAX_DOLLARS)) if cap else (LARGE_POT * first,)
        return Pots(tuple(sorted({first, *(round(pot, 2) for pot in larger)})))
    last, bend = LAST_POT * (cap or first), min(alike_to or cap or 0, cap or inf)
    amounts = [pot for pot in _round_amounts(FEW_AMOUNTS, last) if pot < bend]
    amounts += [pot for pot in _round_amounts(ROUND_AMOUNTS, last) if pot >= bend]
    start = max(floor(round(100 * alike_to, 6)) / 100, MIN_DOLLARS)
    if not alike_to:
        start = max(pot for pot in amounts if pot <= first and pot < last / 2)
    return Pots((start, *(pot for pot in amounts if pot > start)), True, alike=bool(alike_to))


def _round_amounts(steps: Sequence[float], up_to: float) -> list[float]:
    powers = range(floor(log10(MIN_DOLLARS)), floor(log10(up_to)) + 1)
    amounts = {round(step * 10.0**power, 2) for power in powers for step in steps}
    return sorted(pot for pot in amounts if pot <= min(up_to, MAX_DOLLARS))
