"""What a bot is: something that turns one player's view into the chance of each legal action."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from games.arrays import Floats, Ints
from games.envs import Shown, Views
from games.errors import InputError
from games.rules import Rules
from games.spiel import MAX_HANDS
from games.table import Table, View
from solver.results.keeps import Keeps
from solver.results.solution import Accuracy, worst

if TYPE_CHECKING:
    from solver.rounds import Policy

Play = TypeVar("Play")


class Bot(ABC):
    """A player of one set of rules. Write `chances` to make your own."""

    accuracy: Accuracy | None = None  # of the solution that it plays by, if any
    portable = True  # whether it can be sent to another process
    one_player = False  # whether it was made to be one player, and cannot be another
    own_pot: float | None = None  # the first pot of the game that it was trained on
    solves_as_it_plays = False  # in most games, which makes them slow even in batches

    def __init__(self, rules: Rules, name: str | None = None) -> None:
        self.rules = rules
        self.name = name or type(self).__name__

    @abstractmethod
    def chances(self, view: View) -> Floats:
        """How often to take each of `view.legal`."""

    def fresh(self) -> Self:
        """This bot for a new seat. One that learns gives a copy that has learnt nothing."""
        return self

    def game_over(self, view: View) -> None:  # noqa: B027
        """Called with the player's last view of each game."""

    def hands_covered(self, pot: float) -> int:
        """The most hands of a game from this pot that it can play."""
        return MAX_HANDS

    def keeps(self, pot: float, score: tuple[int, ...]) -> Keeps | None:
        """What it throws in an exchange, if that goes only by its cards and who is in."""
        return None

    def rounds_policy(self) -> "Policy | None":
        """This bot at many tables of a game of rounds at once, if it can play so."""
        return None

    def checked_chances(self, view: View) -> Floats:
        return checked(self.chances(view), view.legal, self.name)

    def act(self, view: View, rng: np.random.Generator) -> int:
        return draw(view.legal, self.checked_chances(view), rng)

    def take_turn(self, table: Table[Any], rng: np.random.Generator) -> int:
        """The action for the player whose turn it is. Only OpenSpiel's players see past a view."""
        return self.act(table.view(table.turn), rng)


class BatchBot(Bot):
    """A bot that can also play a drop game at thousands of tables at once."""

    @abstractmethod
    def batch_chances(self, views: Views) -> Floats:
        """[table]: how often to go in, or where cards are passed, to pass the high one."""

    def batch_throws(self, views: Views) -> Floats:
        """[table, action], in an exchange."""
        chances = np.zeros((len(views), views.actions))
        for keeps, tables in by_state(self.keeps, views.pot, views.score):
            if keeps:
                chances[tables] = keeps.batch_chances(views.take(tables))
                continue
            for table in tables.tolist():
                view = views.at(table)
                chances[table, view.legal] = self.checked_chances(view)
        return chances

    def watch(self, shown: Shown, player: int) -> None:
        """Called after each round of declaring, at the tables where this bot is `player`."""


def checked(given: ArrayLike, legal: tuple[int, ...], name: str) -> Floats:
    chances = np.asarray(given, float)
    if not (
        chances.shape == (len(legal),) and chances.min() >= 0 and abs(chances.sum() - 1) < 1e-6
    ):
        raise InputError(
            f"the bot {name!r} gave {chances.tolist()}: give a chance for each of the "
            f"actions {legal}, adding up to 1"
        )
    return chances


def draw(legal: tuple[int, ...], chances: Floats, rng: np.random.Generator) -> int:
    totals = chances.cumsum()
    return legal[int(totals.searchsorted(rng.random() * totals[-1], side="right"))]


def batch_actions(
    bots: Sequence[BatchBot], places: Ints, views: Views, rng: np.random.Generator
) -> Ints:
    """[table]: the action of the bot at each table's place in `bots`.

    Each bot is asked about its own tables only, and once if it has several places.
    """
    answering = np.where(views.asked, np.array([bots.index(bot) for bot in bots])[places], -1)
    actions, luck = views.first_action, rng.random(len(views))
    for place in np.flatnonzero(np.bincount(answering + 1)[1:]).tolist():
        tables, bot = np.flatnonzero(answering == place), bots[place]
        if views.exchanging:
            totals = bot.batch_throws(views.take(tables)).cumsum(axis=1)
            actions[tables] = (totals <= luck[tables, None] * totals[:, -1:]).sum(axis=1)
        else:
            actions[tables] += luck[tables] < bot.batch_chances(views.take(tables))
    return actions


def by_state(
    play_at: Callable[[float, tuple[int, ...]], Play], pots: Floats, scores: Ints
) -> list[tuple[Play, Ints]]:
    """Each different play at some tables, and those tables. Each pot and score is asked once."""
    code: Any = np.unique(pots, return_inverse=True)[1] if scores.size else pots
    for legs in scores.T:  # far quicker than sorting whole rows
        code = code * (legs.max(initial=0) + 1) + legs
    _, first, state = np.unique(code, return_index=True, return_inverse=True)
    plays = map(play_at, pots[first].tolist(), map(tuple, scores[first].tolist()))
    places: dict[Play, int] = {}
    place = np.array([places.setdefault(play, len(places)) for play in plays], int)[state]
    tables = np.split(np.argsort(place, kind="stable"), np.bincount(place).cumsum())
    return list(zip(places, tables, strict=False))


def worst_accuracy(bots: Iterable[Bot]) -> Accuracy | None:
    solved = [bot.accuracy for bot in bots if bot.accuracy]
    return worst(solved) if solved else None
