"""Games of several rounds, solved by self-play on small networks, and by CFR after a showdown.

Importing this loads Numba, so other packages import it only once they meet such a game.
"""

from solver.rounds.batches import play_games
from solver.rounds.playbooks import RoundsPlaybook, advise
from solver.rounds.solutions import solve
from solver.rounds.strategy import Policy, fixed_policy, mistaken_policy

playbook = RoundsPlaybook
__all__ = ["Policy", "advise", "fixed_policy", "mistaken_policy", "play_games", "playbook", "solve"]
