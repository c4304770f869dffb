"""A player's night, from a simulation: what it wins, how badly it can go, and what to bring."""

from dataclasses import dataclass

from games.money import MIN_DOLLARS
from solver.matches.simulation import Evenings, Simulation
from solver.matches.statistics import Estimate

RISK = 0.05  # a bad night is one of this share, and what one brings should last all the others


@dataclass(frozen=True)
class Night:
    win: Estimate  # in dollars, net of antes
    ahead: Estimate  # the chance of finishing with more than one came with
    bad: float  # a bad night ends with this or less
    bring: float
    purse: float | None  # what is really brought; a player who loses it leaves
    broke: Estimate | None  # the chance of that
    evenings: Evenings  # the whole distributions


def nights(simulation: Simulation) -> list[Night]:
    """For each different bot, in the order given."""
    purse = simulation.purse
    return [
        Night(
            win=each.won.mean(),
            ahead=each.won.chance_of(MIN_DOLLARS),
            bad=each.won.quantile(RISK),
            bring=round(each.bring.quantile(1 - RISK) + MIN_DOLLARS, 2),
            purse=purse,
            broke=None if purse is None else each.bring.chance_of(purse),
            evenings=each,
        )
        for each in simulation.evenings
    ]


def my_night(simulation: Simulation) -> Night:
    """The night of the first bot."""
    return nights(simulation)[0]


def is_safe(simulation: Simulation) -> bool | None:
    """Whether everyone's chance of losing the purse is under `RISK`. None if too close to say."""
    low, high = max(night.broke.interval for night in nights(simulation) if night.broke)
    return None if low < RISK <= high else high < RISK


def chance_text(chance: float) -> str:
    round_enough = 0.095 <= chance <= 0.905 or chance in (0, 1)
    return f"{chance:.0%}" if round_enough else f"{chance:.{1 + (chance < 0.001)}%}"
