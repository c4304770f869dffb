"""A bot that does just what a game's card says."""

from typing import TYPE_CHECKING, cast

import numpy as np

from games.arrays import Floats
from games.envs import Views
from games.table import View
from solver.bots.bot import BatchBot
from solver.charts.cards.card import Card
from solver.charts.cards.drop import DropCard
from solver.results.keeps import Keeps

if TYPE_CHECKING:
    from solver.rounds import Policy


class CardBot(BatchBot):
    def __init__(self, card: Card, name: str = "card") -> None:
        super().__init__(card.rules, name)
        self.card, self.accuracy = card, card.accuracy

    def chances(self, view: View) -> Floats:
        return self.card.chances(view)

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        return cast(DropCard, self.card).keeps(pot)

    def rounds_policy(self) -> "Policy | None":
        return getattr(self.card, "policy", None)

    def batch_chances(self, views: Views) -> Floats:
        """Reads the card once for each different situation among the tables."""
        card = cast(DropCard, self.card)
        known = np.column_stack([views.pot, views.score, views.before])
        _, tables, situation = np.unique(known, axis=0, return_index=True, return_inverse=True)
        go_in = [
            card.go_in(views.pot[t], views.score[t].tolist(), views.seat, views.before[t].tolist())
            for t in tables
        ]
        return np.where(views.passing, 0.0, np.array(go_in)[situation.ravel(), views.hand])
