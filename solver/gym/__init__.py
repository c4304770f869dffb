"""Gymnasium environments: one learner at a table of bots. Importing this registers `Guts-v0`.

They need the extra: `pip install 'guts-solver[gymnasium]'`.
"""

import gymnasium

from solver.gym.single import LearnerEnv
from solver.gym.vector import LearnerVectorEnv, vector_env

__all__ = ["LearnerEnv", "LearnerVectorEnv", "vector_env"]

gymnasium.register(
    "Guts-v0", entry_point="solver.gym:LearnerEnv", vector_entry_point="solver.gym:vector_env"
)
