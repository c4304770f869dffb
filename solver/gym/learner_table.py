"""The table that a learner sits down at, from an environment's arguments."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from games.envs.seeded import opening_table
from games.errors import InputError
from games.loading import load_rules
from games.rules import Rules
from solver.bots.players import Player, seat_bots
from solver.matches.games import check_covered


class LearnerTable:
    """`opponents` sit clockwise from the learner's left, and `against` fills the other seats.

    A table file takes the place of the game and of both.
    """

    def __init__(
        self,
        game: Rules | str | Path | None = None,
        *,
        opponents: Sequence[Player] = (),
        against: Player | None = None,
        table: str | Path | None = None,
        pot: float | None = None,
        max_hands: int = 100,
        **changes: Any,
    ) -> None:
        if table is not None:
            if game or len(opponents) or against is not None or changes:
                raise InputError("a table file has its own rules and players: give it alone")
            game, opponents = _read_table(table)
        if isinstance(game, Rules):
            self.rules = rules = game.replace(**changes)
        else:
            self.rules = rules = load_rules(game or "house", **changes)
        self.opening = opening_table(rules, pot, max_hands)
        against = "equilibrium" if against is None else against
        self.opponents = seat_bots(rules, opponents, against, kept_free=1)
        check_covered(self.opponents, self.opening.pot, self.opening.max_hands)

    def observation_space(self) -> "spaces.Space[Any]":
        shape = self.opening.observation(self.opening.view(0)).shape
        return spaces.Box(-1, float(np.finfo(np.float32).max), shape, np.float32)

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(len(self.opening.action_names()))


def _read_table(path: str | Path) -> tuple[Rules, Sequence[Player]]:
    from solver.opponents import load_table

    table = load_table(path)
    return table.rules, table.bots()
