"""Games of several rounds, solved by sampled CFR over buckets of hands."""

from solver.rounds.advice import check_advice, locate
from solver.rounds.playing import playbook
from solver.rounds.solving import solve
from solver.rounds.thresholds import chart

__all__ = ["chart", "check_advice", "locate", "playbook", "solve"]
