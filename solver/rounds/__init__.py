"""Games of several rounds, solved by sampled CFR over buckets of hands."""

from solver.rounds.advice import check_advice, locate
from solver.rounds.playing import playbook
from solver.rounds.solving import solve

__all__ = ["check_advice", "locate", "playbook", "solve"]
