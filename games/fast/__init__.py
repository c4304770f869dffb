"""The fast path for the simultaneous drop: every hand at once, by counting, with no game tree."""

from games.fast.matchings import TooRaggedError
from games.fast.outcomes import MATCHES, PAID, STAYS, TAKEN, outcomes

__all__ = ["MATCHES", "PAID", "STAYS", "TAKEN", "TooRaggedError", "outcomes"]
