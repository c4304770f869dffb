"""Environments to train in. Those for PettingZoo, an optional extra, are in `games.envs.zoo`."""

from games.envs.batched import BatchedGuts
from games.envs.seeded import SeededGame
from games.envs.tables import Outcome
from games.envs.views import Shown, Views

__all__ = ["BatchedGuts", "Outcome", "SeededGame", "Shown", "Views"]
