"""What a team of players gains in a game of one deal, and how it plays."""

from solver.collusion.gain import Collusion, RuleEffect, collude, rule_effects

__all__ = ["Collusion", "RuleEffect", "collude", "rule_effects"]
