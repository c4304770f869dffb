"""The card of a best reply to the people at the user's own table."""

from collections.abc import Sequence

from games.drop import DropRules
from solver.charts.cards.card import Card
from solver.charts.cards.drop import DropCard
from solver.charts.cards.pots import Pots, reply_pots
from solver.results.playbook import Playbook
from solver.results.solution import Solution


class ReplyCard(DropCard):
    against = "Against these players, following this card costs you"

    def __init__(
        self, reply: Playbook, pots: Sequence[float] = (), score: tuple[int, ...] = ()
    ) -> None:
        assert isinstance(reply.rules, DropRules)
        self.reply, self.names = reply, getattr(reply, "players", ())
        super().__init__(reply.rules, pots, score)

    def notes(self, cards: Sequence[Card]) -> list[str]:
        return [*super().notes(cards), *self.reply.solution.notes]

    def _pots(self, asked: Sequence[float]) -> Pots:
        planned = {pot for pot, _ in getattr(self.reply, "states", ())}
        return reply_pots(self.rules, asked, pot_matters=len(planned) > 1)

    def _solve(self, scores: Sequence[tuple[int, ...]]) -> list[Solution]:
        pots = self.pots.amounts
        return [self.reply.at(pot, score) for pot in pots for score in scores]
