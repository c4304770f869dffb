"""One hand at one score, for many pots at once. Money is in units of the pot."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from games.arrays import Floats, Ints
from solver.legs.counting import Field, field

# Play on the way to an equilibrium can be so tight that hands with nobody in never die out.
MOST_REPLAYED = 0.999


@dataclass(frozen=True, eq=False)
class Hand:
    """The worth of what follows is by the number who went in, less one. Teams are as in `field`."""

    sizes: tuple[int, ...]  # players by team
    match: Floats  # [pot]
    weenie: bool
    taking_the_leg: Floats  # [team, losers, pot]: the rest of the game, to the leg's winner
    watching: Floats  # [team, winning team, losers, pot]: the same, to another player

    def at(self, pots: Ints) -> Self:
        """The same hand for only some of its pots."""
        return replace(
            self,
            match=self.match[pots],
            taking_the_leg=self.taking_the_leg[..., pots],
            watching=self.watching[..., pots],
        )

    def all_values(self, go_in: Floats) -> Floats:
        """[action, team, pot, card]."""
        teams = range(len(self.sizes))
        return np.stack([self.values(t, go_in, self.field(t, go_in)) for t in teams], axis=1)

    def field(self, team: int, go_in: Floats) -> Field:
        """`go_in` is [team, pot, card], here and below."""
        return field(go_in, tuple(size - (t == team) for t, size in enumerate(self.sizes)))

    def values(self, team: int, go_in: Floats, others: Field) -> Floats:
        """[action, pot, card] for a player of `team`.

        With nobody in, the same hand is played again: for twice the pot, if a weenie matches it.
        So the hand's own value appears on both sides, and is solved for.
        """
        watching, nobody = self.watching[team], others.unbeaten[0, 0]
        losing = watching - self.match
        value_in = np.einsum("tjpx,tjp->px", others.beaten, losing)
        value_in += np.einsum("tjpx,jp->px", others.unbeaten, self.taking_the_leg[team])
        contested = (others.beaten + others.unbeaten)[:, 1:]
        value_out = np.einsum("tjpx,tjp->px", contested, watching[:, :-1])
        value_out -= self.weenie * others.weenie
        settled = (go_in[team] * value_in + (1 - go_in[team]) * value_out).mean(axis=-1)
        progress = 1 - np.minimum(self.replayed(team, go_in, others), MOST_REPLAYED)
        value_out += (1 + self.weenie) * nobody * (settled / progress)[:, None]
        return np.stack([value_out, value_in])

    def replayed(self, team: int, go_in: Floats, others: Field) -> Floats:
        """[pot]: the expected pot that is played for again at this score."""
        nobody_in = ((1 - go_in[team]) * others.unbeaten[0, 0]).mean(axis=-1)
        return np.asarray((1 + self.weenie) * nobody_in)

    def legs_won(self, team: int, go_in: Floats, others: Field) -> Floats:
        """[losers, pot]: the chance that someone of `team` takes the leg."""
        return np.asarray(self.sizes[team] * (go_in[team] * others.unbeaten.sum(axis=0)).mean(-1))
