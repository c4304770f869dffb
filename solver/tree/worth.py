"""What a pot is worth to each seat, under the moving deal."""

from dataclasses import dataclass

import numpy as np

from games.arrays import Floats
from games.drop import DropRules


@dataclass(frozen=True, eq=False)
class Worth:
    """A seat's value is an even share of the pot plus its edge, which is known at some pots."""

    rules: DropRules
    pots: Floats  # rising
    edges: Floats  # [pot, seat], in dollars; they sum to zero over the seats

    @classmethod
    def even(cls, rules: DropRules, pots: Floats) -> "Worth":
        return cls(rules, pots, np.zeros((len(pots), rules.seats)))

    def known_at(self, pots: Floats) -> "Worth":
        return Worth(self.rules, pots, self.blend(pots) @ self.edges)

    def seat_values(self, pots: Floats) -> Floats:
        """[..., seat] for a hand about to be dealt."""
        return pots[..., None] / self.rules.seats + self.blend(pots) @ self.edges

    def after(self, left: Floats) -> Floats:
        """[pot, seat, outcome]: what the pots left by this hand are worth to its seats."""
        # New antes cost each seat just the even share that they add.
        edges = self.blend(dealt_next(self.rules, left)) @ np.roll(self.edges, 1, axis=1)
        return (left[..., None] / self.rules.seats + edges).swapaxes(1, 2)

    def blend(self, pots: Floats) -> Floats:
        """[..., known pot]: how the edges at `pots` are read from the known ones.

        Between known pots they follow a straight line. Above the last they grow with the pot,
        unless a cap holds them.
        """
        known = np.append(0, self.pots)
        parts = [np.interp(pots, known, one) for one in np.eye(len(known))[1:]]
        if self.rules.cap is None:
            parts[-1] = parts[-1] * np.maximum(pots / known[-1], 1)
        return np.stack(parts, axis=-1)

    def refitted(self, cash: Floats, left: Floats, chances: Floats) -> "Worth":
        """The worth that agrees with itself, if each known pot is played as it just was.

        That play pays `cash[pot, seat]`, and leaves `left[pot, outcome]` as often as `chances`.
        Solving for the edges alone keeps the equations regular even if the pot grows for ever.
        """
        seats = self.rules.seats
        moves = np.einsum("po,poq->pq", chances, self.blend(dealt_next(self.rules, left)))
        centre = np.eye(seats) - 1 / seats
        carried = np.kron(moves, np.roll(centre, 1, axis=0))
        edges = np.linalg.solve(np.eye(len(carried)) - carried, (cash @ centre).ravel())
        return Worth(self.rules, self.pots, np.asarray(edges, dtype=float).reshape(cash.shape))


def dealt_next(rules: DropRules, left: Floats) -> Floats:
    """The next hand's pot, or 0 if the game is over."""
    return np.where(left > 0, left + rules.reante * rules.first_pot, 0)


def edges_vary(rules: DropRules) -> bool:
    """Whether the seats' shares depend on the size of the pot."""
    return rules.declare == "in-turn" and (rules.cap is not None or rules.reante)
