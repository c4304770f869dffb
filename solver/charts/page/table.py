"""One table's share of a page. The module of each family has a subclass, its `TABLE`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import Any, Literal, NamedTuple

from games.families import family_part
from games.rules import Rules
from solver.charts.page.packing import Json, Line, Packer, State
from solver.charts.page.race import Race, Score
from solver.charts.page.steps import Steps
from solver.families import make_playbook, solve
from solver.results.playbook import Playbook
from solver.results.solution import Accuracy, Solution, Spot, worst
from solver.system.cores import each

# How the page gets from the pots that it holds to the one typed.
Pots = Literal[
    "none",  # the score settles the pot
    "any",  # the same figures serve every pot
    "exact",  # it holds every break point
    "some",  # it draws lines between solved pots
]

VALUE_NOTE = "A value is the money that you can expect from now to the end of the game."
SCORES_A_TASK = 20  # enough to repay sending the first solution to another core


class Packed(NamedTuple):
    text: str
    accuracy: Accuracy  # of the worst solve
    notes: list[str]


@dataclass(frozen=True)
class PageTable:
    rules: Any
    reply: Callable[[], Playbook] | None = None  # finds other play than the equilibrium's
    players: tuple[str, ...] = ()  # those whom it is against, if named, clockwise from the user
    spare: bool = False  # whether to leave the table out if it is too large to solve

    def keeps_notebook(self) -> bool:
        return False

    def race(self) -> Race | None:
        raise NotImplementedError

    def pots(self) -> Pots:
        raise NotImplementedError

    def hands(self) -> Json | None:
        """What `hands.js` needs to name a hand, if that is the same at every step."""
        return None

    def stakes(self) -> dict[str, str]:
        """The sums that the user may set. Each changes "all" money, or only "itself"."""
        return {}

    def more_seats(self, asked: bool) -> Iterable[int]:
        """Other counts to offer beside this one, which was `asked` for or is the usual one."""
        return ()

    def answers(self, spot: Spot) -> dict[str, str]:
        """By question: what tells a spot from others that follow the same actions."""
        return {}

    def steps(self, solution: Solution, seats: list[int]) -> Steps:
        raise NotImplementedError

    def keys(self, first: Solution) -> list[Score]:
        """The scores to hold, the most needed first."""
        raise NotImplementedError

    def states(self, playbook: Playbook, key: Score, up_to: float | None) -> Iterable[State]:
        """One score's. Wherever the list is cut off, its pots have no gap."""
        raise NotImplementedError

    def step(self, pot: float) -> float:
        """What values are rounded to, in dollars."""
        raise NotImplementedError

    def solution(self, pot: float | None = None, score: Score = ()) -> Solution:
        if self._reply:
            own = self._reply.solution
            return self._reply.at(pot or own.pot, score or own.score)
        scored: Json = {race.name: score} if (race := self.race()) else {}
        return solve(self.rules, pot, **scored)

    def pack(self, first: Solution, room: int, up_to: float | None = None) -> Packed:
        """As much as fits in `room` bytes. With no room, nothing more than `first` is solved."""
        keys, label = self.keys(first), f"Figures for {self.rules.seats} seats"
        batches = [keys[at : at + SCORES_A_TASK] for at in range(0, len(keys), SCORES_A_TASK)]
        if room:
            lines = chain.from_iterable(each(partial(self._lines, first, up_to), batches, label))
        else:
            lines = chain([self.line(State(first))])
        packer, accuracies = Packer(), [first.accuracy]
        for number, line in enumerate(lines):
            if packer.size < room or not number:
                packer.add_figures(line)
                # A quick estimate has no measure of its own.
                accuracies += [line.accuracy] * (line.accuracy.method != "lower-bound")
        # Dollars in a note are for its own pot and score, bar what a reply earns in a whole game.
        usual = [VALUE_NOTE, *(note for note in first.notes if "$" not in note)]
        notes = list(self._reply.solution.notes) if self._reply else usual
        return Packed(packer.finish(), worst(accuracies), notes)

    def _lines(self, first: Solution, up_to: float | None, keys: list[Score]) -> list[Line]:
        playbook = self._reply or make_playbook(first)
        return [self.line(state) for key in keys for state in self.states(playbook, key, up_to)]

    def line(self, state: State) -> Line:
        solution, race = state.solution, self.race()
        seats = race.seats(solution.score) if race else list(range(self.rules.seats))
        key = race.key(solution.score) if race else ()
        return state.line(self.step(state.pot), seats, key=key, steps=self.steps(solution, seats))

    @cached_property
    def _reply(self) -> Playbook | None:
        return self.reply() if self.reply else None


def page_table(rules: Rules, **against: Any) -> PageTable:
    table: type[PageTable] = family_part(__package__, rules.family).TABLE
    return table(rules, **against)
