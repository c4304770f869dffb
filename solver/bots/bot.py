"""What a bot is: something that turns one player's view into the chance of each legal action."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Self

import numpy as np

from games.arrays import Floats
from games.envs import Shown, Views
from games.errors import InputError
from games.rules import Rules
from games.table import View
from solver.solution import Accuracy, worst


class Bot(ABC):
    """A player of one set of rules. Write `chances` to make your own."""

    accuracy: Accuracy | None = None  # of the solution that it plays by, if any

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

    def checked_chances(self, view: View) -> Floats:
        chances = np.asarray(self.chances(view), float)
        if not (
            chances.shape == (len(view.legal),)
            and chances.min() >= 0
            and abs(chances.sum() - 1) < 1e-6
        ):
            raise InputError(
                f"the bot {self.name!r} gave {chances.tolist()}: give a chance for each of the "
                f"actions {view.legal}, adding up to 1"
            )
        return chances

    def act(self, view: View, rng: np.random.Generator) -> int:
        totals = self.checked_chances(view).cumsum()
        return view.legal[int(totals.searchsorted(rng.random() * totals[-1], side="right"))]


class BatchBot(Bot):
    """A bot that can also play a drop game at thousands of tables at once."""

    @abstractmethod
    def batch_chances(self, views: Views) -> Floats:
        """[table]: how often to go in, or where cards are passed, to pass the high one."""

    def watch(self, shown: Shown, player: int) -> None:
        """Called after each round of declaring, at the tables where this bot is `player`."""


def worst_accuracy(bots: Iterable[Bot]) -> Accuracy | None:
    solved = [bot.accuracy for bot in bots if bot.accuracy]
    return worst(solved) if solved else None
