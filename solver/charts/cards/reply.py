"""The card of a best reply to the people at the user's own table."""

from collections.abc import Sequence
from typing import Self

from solver.charts.cards.drop import DropCard
from solver.results.reply import ReplyBook
from solver.results.solution import Solution


class ReplyCard(DropCard):
    against = "Against these players, following this card costs you"

    def __init__(self, reply: ReplyBook, pots: Sequence[float], score: tuple[int, ...]) -> None:
        self.reply, self.names = reply, reply.players
        super().__init__(reply.rules, pots, score)

    def notes(self, cards: Sequence[Self]) -> list[str]:
        return [*super().notes(cards), *self.reply.solution.notes]

    def _alike_to(self) -> float:
        """Against real players a pot that is left has no even worth, so small pots differ too."""
        return 0 if len({pot for pot, _ in self.reply.states}) > 1 else super()._alike_to()

    def _solve(self, scores: Sequence[tuple[int, ...]]) -> list[Solution]:
        return [self.reply.at(pot, score) for pot in self.pots.amounts for score in scores]
