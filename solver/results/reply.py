"""A best reply as a result: one player's play against known others, at any pot and score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from games.errors import InputError
from games.money import dollars
from games.rules import Rules
from solver.algorithms.pot_grid import PotGrid
from solver.results.playbook import Playbook
from solver.results.solution import Solution

TARGET = 1e-3
MAX_SAVED_STATES = 1000

State = tuple[float, tuple[int, ...]]  # a pot, and legs by seat


@dataclass(frozen=True)
class Caution:
    """How play for a bankroll compares with ordinary play against the same others."""

    bankroll: float
    sure: float  # what the player would take in place of a game, net of antes
    cost: float | None  # in expected dollars a game; None if those are without limit
    down: float  # a bad night: the bankroll, or less if ordinary play is so far down 1 night in 20
    chances: tuple[float, float]  # of such a night, with ordinary play and with this
    nights: int  # that were sampled for each

    def sentences(self, earnings: float) -> tuple[str, ...]:
        cost = "A game here has no finite average, so the caution has no price."
        if self.cost is not None:
            price = signed(self.cost)[1:] if self.cost >= 0.001 else "under $0.001"
            cost = f"It earns {signed(earnings)} a game on average, and the caution costs {price}."
        before, after = (f"{chance:.1%}" for chance in self.chances)
        return (
            "Its values are sure amounts: what you would take in place of the gamble.",
            f"{cost} It takes the chance of being down {dollars(self.down, short=True)} in a night "
            f"from {before} to {after}, over {self.nights:,} sampled nights.",
        )


@dataclass(frozen=True)
class Standing:
    """How a reply does. Money is in dollars a game, net of antes, averaged over the seats."""

    players: tuple[str, ...]  # the others, clockwise from the left
    earnings: float
    gain: float  # the most that a solved player could still add in a hand, as a share of the pot
    cards_counted: int  # about how many cards of a deal have their removal counted together
    against_good: float | None = None  # what it earns if they really play the equilibrium
    stopped: bool = False  # the game has no finite value, so money is for one hand
    heavy_tail: bool = False  # what a game pays has no finite variance
    caution: Caution | None = None

    def sentences(self) -> tuple[str, ...]:
        if self.caution:
            return self.caution.sentences(self.earnings)
        each = "in a first hand" if self.stopped else "a game"
        said = [f"The best reply earns {signed(self.earnings)} {each}, net of antes."]
        if self.against_good is not None:
            loss = signed(max(-self.against_good, 0)).lstrip("+")
            said.append(f"If they really played well, it would lose {loss} {each}.")
        if self.heavy_tail:
            said.append(
                "That average leans on rare games with enormous pots, so even a long match may pay "
                "far more or less."
            )
        if self.stopped:
            said.append(
                "At this table the pot is expected to grow for ever, so a whole game has no finite "
                "value. Each hand is played as if what it leaves were then shared evenly."
            )
        return tuple(said)


class ReplyBook(Playbook):
    """Each solution has the player's own spots, in whichever seat each belongs to."""

    def __init__(
        self,
        rules: Rules,
        start: State,
        standing: Standing,
        states: Sequence[State],  # enough to play any game by; these are what is saved
        solve_at: Callable[[float, tuple[int, ...]], Solution],
    ) -> None:
        self.rules, (self.pot, self._score) = rules, start
        self.standing, self.states, self._solve_at = standing, states, solve_at
        self._solved = {}

    @property
    def players(self) -> tuple[str, ...]:
        return self.standing.players

    @property
    def earnings(self) -> float:
        return self.standing.earnings

    @property
    def gain(self) -> float:
        return self.standing.gain

    @property
    def cards_counted(self) -> int:
        return self.standing.cards_counted

    @property
    def converged(self) -> bool:
        return self.gain <= TARGET

    @cached_property
    def solution(self) -> Solution:  # type: ignore[override]
        """At the first pot, with notes on whom it is against and what it earns."""
        play, others = "the best play", f"{', '.join(self.players)}, from your left"
        if caution := self.standing.caution:
            play = f"cautious play for a bankroll of {dollars(caution.bankroll, short=True)},"
            others = "good players" if set(self.players) == {"equilibrium"} else others
        against = f"This is {play} against {others}."
        first = self._solve_at(self.pot, self._score)
        return replace(first, notes=(against, *self.standing.sentences()))

    def at(self, pot: float, score: tuple[int, ...] = ()) -> Solution:
        state = float(pot), tuple(map(int, score)) or self._score
        return self.solution if state == (self.pot, self._score) else self._remembered(*state)


class NearestSaved:
    """Answers from a reply's saved solutions, with that of the nearest pot."""

    def __init__(self, solutions: Sequence[Solution]) -> None:
        self._by_score: dict[tuple[int, ...], list[Solution]] = {}
        for solution in solutions:
            self._by_score.setdefault(solution.score, []).append(solution)

    def __call__(self, pot: float, score: tuple[int, ...]) -> Solution:
        if score not in self._by_score:
            raise InputError(f"this reply has no play at legs {','.join(map(str, score))}")
        saved = sorted(self._by_score[score], key=lambda each: each.pot)
        near = saved[int(PotGrid(tuple(each.pot for each in saved)).nearest(pot))]
        return near if near.pot == pot else _scaled(near, pot)


def _scaled(solution: Solution, pot: float) -> Solution:
    scale = pot / solution.pot
    spots = (replace(spot, values=scale * spot.values) for spot in solution.spots)
    values = tuple(scale * value for value in solution.seat_values)
    return replace(solution, pot=pot, spots=tuple(spots), seat_values=values)


def signed(amount: float) -> str:
    """Dollars with a sign, to a tenth of a cent."""
    return f"{'-' if round(amount, 3) < 0 else '+'}${abs(amount):,.3f}"
