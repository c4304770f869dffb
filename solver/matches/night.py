"""One player's night, from a simulation: what it wins, how often, and what to bring."""

from dataclasses import dataclass

from games.money import MIN_DOLLARS
from solver.matches.simulation import Evenings, Simulation
from solver.matches.statistics import Estimate

SAFE = 0.95  # the share of nights that what one brings should last


@dataclass(frozen=True)
class Night:
    win: Estimate  # in dollars, net of antes
    ahead: Estimate  # the chance of finishing with more than one came with
    bring: float  # enough for `SAFE` of all nights
    purse: float | None  # what is really brought; a player who loses it leaves
    broke: Estimate | None  # the chance of that
    evenings: Evenings  # the whole distributions


def my_night(simulation: Simulation) -> Night:
    """The night of the first bot."""
    mine, purse = simulation.evenings[0], simulation.purse
    return Night(
        win=mine.won.mean(),
        ahead=mine.won.chance_of(MIN_DOLLARS),
        bring=round(mine.bring.quantile(SAFE) + MIN_DOLLARS, 2),
        purse=purse,
        broke=None if purse is None else mine.bring.chance_of(purse),
        evenings=mine,
    )


def chance_text(chance: float) -> str:
    return f"{chance:.0%}" if 0.095 <= chance <= 0.905 or chance in (0, 1) else f"{chance:.1%}"
