"""Bots that play every game: by a solution, at random, always one way, or with mistakes."""

from typing import TYPE_CHECKING, Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from games.arrays import Floats
from games.drop.rules import drop_rules
from games.envs import Views
from games.rounds import RoundsRules
from games.rules import Rules
from games.table import IN, OUT, View
from solver.bots.bot import BatchBot, by_state
from solver.bots.strategy import DeclaringBot, go_in_table
from solver.families import make_playbook
from solver.results.keeps import Keeps, random_keeps
from solver.results.playbook import Playbook
from solver.results.solution import Solution

if TYPE_CHECKING:
    from solver.rounds import Policy


class PlaybookBot(BatchBot):
    """Follows a playbook, at whatever pot and score play reaches."""

    def __init__(self, playbook: Playbook, name: str = "equilibrium") -> None:
        super().__init__(playbook.rules, name)
        self.playbook, self.accuracy = playbook, playbook.solution.accuracy
        self.solves_as_it_plays = playbook.solves_as_it_plays
        self._tables = WeakKeyDictionary[Solution, Floats]()

    def chances(self, view: View) -> Floats:
        return self.playbook.chances(view)

    def rounds_policy(self) -> "Policy | None":
        from solver.rounds.playbooks import RoundsPlaybook

        return self.playbook.strategy.chances if type(self.playbook) is RoundsPlaybook else None

    def batch_chances(self, views: Views) -> Floats:
        """Asks the playbook once for each different pot and score among the tables."""
        chances, declares = np.zeros(len(views)), views.asked & ~views.passing
        for table in np.flatnonzero(declares & (views.round > 0)).tolist():  # rare: after a pass
            chances[table] = self.chances(views.at(table))[IN]
        tables = np.flatnonzero(declares & (views.round == 0))
        spot, hand = views.spot, views.hand
        for solution, among in by_state(self.playbook.at, views.pot[tables], views.score[tables]):
            played = tables[among]
            chances[played] = self.go_in(solution)[spot[played], hand[played]]
        return chances

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        return self.playbook.at(pot, score).keeps

    def go_in(self, solution: Solution) -> Floats:
        """[spot, hand]."""
        if solution not in self._tables:
            self._tables[solution] = go_in_table(solution)
        return self._tables[solution]

    def __reduce__(self) -> tuple[Any, ...]:
        return PlaybookBot, (self.playbook, self.name)


class SolutionBot(PlaybookBot):
    """Follows a solution, and solves any other pot or score when it comes up."""

    def __init__(self, solution: Solution, name: str = "equilibrium") -> None:
        super().__init__(make_playbook(solution), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return SolutionBot, (self.playbook.solution, self.name)  # workers need none of the caches


class MistakenBot(BatchBot):
    """Plays as another bot does, but takes another action `rate` of the time, bar in exchanges."""

    def __init__(self, sound: BatchBot, rate: float) -> None:
        super().__init__(sound.rules, f"mistakes:{rate:g}")
        self.sound, self.rate, self.accuracy = sound, rate, sound.accuracy
        self.solves_as_it_plays = sound.solves_as_it_plays

    def chances(self, view: View) -> Floats:
        chances = self.sound.chances(view)
        throws = OUT not in view.legal and self.keeps(view.pot, view.score)
        return chances if throws or len(chances) == 1 else self._spoil(chances, len(chances) - 1)

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        return self.sound.keeps(pot, score)

    def batch_chances(self, views: Views) -> Floats:
        return self._spoil(self.sound.batch_chances(views), 1)

    def rounds_policy(self) -> "Policy | None":
        from solver.rounds import mistaken_policy

        sound = self.sound.rounds_policy()
        return sound and mistaken_policy(cast(RoundsRules, self.rules), sound, self.rate)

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

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        return random_keeps(drop_rules(self.rules, "an exchange"))

    def rounds_policy(self) -> "Policy":
        from solver.rounds import fixed_policy

        return fixed_policy(cast(RoundsRules, self.rules), out=1.0, other=1.0)


class StubbornBot(DeclaringBot):
    """Never goes in, or always does. With a choice of ways in, it takes each equally often."""

    def __init__(self, rules: Rules, goes_in: bool) -> None:
        super().__init__(rules, "always" if goes_in else "never")
        self.goes_in = goes_in

    def declares(self, view: View) -> Floats:
        taken = np.not_equal(view.legal, OUT) == self.goes_in
        return np.asarray(taken / taken.sum())

    def batch_go_in(self, views: Views) -> Floats:
        return np.full(len(views), float(self.goes_in))

    def rounds_policy(self) -> "Policy":
        from solver.rounds import fixed_policy

        return fixed_policy(
            cast(RoundsRules, self.rules), out=float(not self.goes_in), other=float(self.goes_in)
        )
