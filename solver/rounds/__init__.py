"""Games of several rounds, solved by self-play on small networks, with advice by search.

Importing this loads Numba, so other packages import it only once they meet such a game.
"""

from solver.rounds.batches import play_games
from solver.rounds.playing import advise, playbook, survey, turn_of
from solver.rounds.self_play import Turns
from solver.rounds.solutions import solve
from solver.rounds.strategy import Policy, fixed_policy, mistaken_policy

__all__ = [
    "Policy",
    "Turns",
    "advise",
    "fixed_policy",
    "mistaken_policy",
    "play_games",
    "playbook",
    "solve",
    "survey",
    "turn_of",
]
