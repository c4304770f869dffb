"""A player's night: what it wins, how badly it can go, and what to bring."""

from dataclasses import dataclass, field

from games.money import MIN_DOLLARS
from solver.matches.statistics import Estimate, Tally

RISK = 0.05  # a bad night is one of this share, and what one brings should last all the others


@dataclass(frozen=True)
class Night:
    """How the simulated nights went for the players of one bot. Money is net of antes."""

    bot: str
    players: tuple[int, ...]  # its places in the lineup
    purse: float | None  # what is really brought; a player who loses it leaves
    deepest: Tally = field(default_factory=Tally)  # the most that one is down at any time
    won: Tally = field(default_factory=Tally)  # by the end, or when the purse ran out

    @property
    def win(self) -> Estimate:
        return self.won.mean()

    @property
    def ahead(self) -> Estimate:
        """The chance of finishing with more than one came with."""
        return self.won.chance_of(MIN_DOLLARS)

    @property
    def bad(self) -> float:
        """A bad night ends with this or less."""
        return self.won.quantile(RISK)

    @property
    def bring(self) -> float:
        return round(self.deepest.quantile(1 - RISK) + MIN_DOLLARS, 2)

    @property
    def broke(self) -> Estimate | None:
        """The chance of losing the purse."""
        return None if self.purse is None else self.deepest.chance_of(self.purse)


def chance_text(chance: float) -> str:
    round_enough = 0.095 <= chance <= 0.905 or chance in (0, 1)
    return f"{chance:.0%}" if round_enough else f"{chance:.{1 + (chance < 0.001)}%}"
