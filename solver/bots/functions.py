"""A plain function of observations, such as a network, seated as a bot."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from games.arrays import Bools, Floats
from games.envs import Views
from games.errors import InputError
from games.families import new_table
from games.rules import Rules
from games.table import View
from solver.bots.bot import BatchBot

# [row, feature] -> [row, action], or [row] for the chance of the second of two legal actions
Function = Callable[[NDArray[np.float32]], ArrayLike]
_IN_PAIRS = (2, 4)  # in games with so many actions, every choice is between two
_ROUNDING = 1e-3  # how far a row's sum may be from one


class FunctionBot(BatchBot):
    """Gets the observations that every environment gives. Illegal actions' chances are dropped."""

    def __init__(self, rules: Rules, function: Function) -> None:
        super().__init__(rules, getattr(function, "__name__", type(function).__name__))
        self._function, self._table = function, new_table(rules)
        self._actions = len(self._table.action_names())

    def chances(self, view: View) -> Floats:
        legal = np.zeros((1, self._actions), bool)
        legal[0, view.legal] = True
        return np.extract(legal, self._answers(self._table.observation(view)[None], legal))

    def batch_chances(self, views: Views) -> Floats:
        return self.batch_throws(views)[np.arange(len(views)), views.first_action + 1]

    def batch_throws(self, views: Views) -> Floats:
        return self._answers(views.features(), views.legal)

    def _answers(self, observations: NDArray[np.float32], legal: Bools) -> Floats:
        """[row, action]. A row that gives the legal actions nothing takes them evenly."""
        given = np.asarray(self._function(observations), float)
        if given.shape in ((len(legal),), (len(legal), 1)) and self._actions in _IN_PAIRS:
            second = given.reshape(-1, 1)
            given = legal * np.where(legal.cumsum(axis=1) == 1, 1 - second, second)
        if given.shape != legal.shape:
            raise InputError(
                f"the bot {self.name!r} gave shape {given.shape} for {len(legal)} observations: "
                f"give {legal.shape}, a chance for each action"
            )
        sound = (given >= 0).all(axis=1) & (abs(given.sum(axis=1) - 1) < _ROUNDING)
        if not sound.all():
            raise InputError(
                f"the bot {self.name!r} gave {given[sound.argmin()].tolist()}: "
                "give chances that add up to 1, such as a softmax of its scores"
            )
        kept = given * legal
        kept = np.where(kept.any(axis=1, keepdims=True), kept, legal)
        return np.asarray(kept / kept.sum(axis=1, keepdims=True))
