"""The user's best play against a table."""

from dataclasses import replace
from typing import TYPE_CHECKING

from solver.exploit import best_reply
from solver.playbook import Playbook
from solver.solution import Solution

if TYPE_CHECKING:
    from solver.opponents.home_table import HomeTable


def table_reply(home: "HomeTable", pot: float | None) -> Playbook:
    reply = best_reply(home.rules, home.bots(), pot=pot)
    good = home.yardstick.playbook(reply.rules)

    def at(pot: float, score: tuple[int, ...]) -> Solution:
        solution, plays = good.at(pot, score), reply.bot.at(pot).go_in
        spots = (replace(s, go_in=p.copy()) for s, p in zip(solution.spots, plays, strict=False))
        note = "The play is the reply's, but the values are those against good players."
        return replace(solution, spots=tuple(spots), notes=(note,))

    book = Playbook(at(reply.pot, ()), at)
    book.players = home.names  # type: ignore[attr-defined]
    return book
