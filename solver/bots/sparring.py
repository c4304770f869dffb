"""Bots that play every game: by a solution, at random, always one way, or with mistakes."""

from typing import Any

import numpy as np

from games.arrays import Floats, Ints
from games.envs import Views
from games.rules import Rules
from games.table import IN, OUT, View
from solver.bots.bot import BatchBot
from solver.methods import make_playbook
from solver.playbook import Playbook
from solver.solution import Solution

KEPT_SITUATIONS = 50_000


class PlaybookBot(BatchBot):
    """Follows a playbook, at whatever pot and score play reaches."""

    def __init__(self, playbook: Playbook, name: str = "equilibrium") -> None:
        super().__init__(playbook.rules, name)
        self.playbook, self.accuracy = playbook, playbook.solution.accuracy
        self._go_in: dict[tuple[float, ...], Floats] = {}  # by situation, then by hand

    def chances(self, view: View) -> Floats:
        return self.playbook.chances(view)

    def batch_chances(self, views: Views) -> Floats:
        """Asks the playbook once for each different situation among the tables."""
        chances = np.zeros(len(views))  # passing a card: keep the better one
        declaring = np.flatnonzero(~views.passing)
        if not len(declaring):
            return chances
        if len(self._go_in) > KEPT_SITUATIONS:
            self._go_in.clear()
        counts = np.column_stack([views.round, views.before, views.score])
        first, situation = _group(views.pot[declaring], counts[declaring])
        tables = declaring[first]
        keys = np.column_stack(
            [np.full(len(tables), views.seat), views.pot[tables], counts[tables]]
        )
        go_in = []
        for table, key in zip(tables, map(tuple, keys.tolist()), strict=True):
            if key not in self._go_in:
                self._go_in[key] = self.playbook.decision(_view_at(views, table))[0].go_in
            go_in.append(self._go_in[key])
        chances[declaring] = np.array(go_in)[situation, views.hand[declaring]]
        return chances


class SolutionBot(PlaybookBot):
    """Follows a solution, and solves any other pot or score when it comes up."""

    def __init__(self, solution: Solution, name: str = "equilibrium") -> None:
        super().__init__(make_playbook(solution), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return SolutionBot, (self.playbook.solution, self.name)  # workers need none of the caches


class MistakenBot(BatchBot):
    """Plays as another bot does, but takes some other action `rate` of the time."""

    def __init__(self, sound: BatchBot, rate: float) -> None:
        super().__init__(sound.rules, f"mistakes:{rate:g}")
        self.sound, self.rate, self.accuracy = sound, rate, sound.accuracy

    def chances(self, view: View) -> Floats:
        chances = self.sound.chances(view)
        return self._spoil(chances, len(chances) - 1) if len(chances) > 1 else chances

    def batch_chances(self, views: Views) -> Floats:
        return self._spoil(self.sound.batch_chances(views), 1)

    def _spoil(self, chances: Floats, other_actions: int) -> Floats:
        return (1 - self.rate) * chances + self.rate * (1 - chances) / other_actions


class RandomBot(BatchBot):
    """Takes each legal action equally often."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, "random")

    def chances(self, view: View) -> Floats:
        return np.full(len(view.legal), 1 / len(view.legal))

    def batch_chances(self, views: Views) -> Floats:
        return np.full(len(views), 0.5)


class StubbornBot(BatchBot):
    """Never goes in, or always does. With a choice of ways in, it takes each equally often."""

    def __init__(self, rules: Rules, goes_in: bool) -> None:
        super().__init__(rules, "always" if goes_in else "never")
        self.goes_in = goes_in

    def chances(self, view: View) -> Floats:
        first = np.arange(len(view.legal)) == 0
        taken = ~first if self.goes_in and OUT in view.legal and len(first) > 1 else first
        return np.asarray(taken / taken.sum())

    def batch_chances(self, views: Views) -> Floats:
        return np.where(views.passing, 0.0, self.goes_in)


def _group(pots: Floats, counts: Ints) -> tuple[Ints, Ints]:
    """One table for each different pot and row of small counts, and each table's group."""
    code = np.unique(pots, return_inverse=True)[1]
    for column in counts.T:  # far quicker than sorting whole rows
        code = code * (column.max() + 1) + column
    return np.unique(code, return_index=True, return_inverse=True)[1:]


def _view_at(views: Views, table: int) -> View:
    return View(
        player=int(views.player[table]),
        seat=views.seat,
        cards=tuple(views.cards[table].tolist()),
        pot=float(views.pot[table]),
        before=tuple(views.before[table].tolist()),
        score=tuple(views.score[table].tolist()),
        legal=(OUT, IN),
        log=(),
        round=int(views.round[table]),
    )
