"""The fast path for the simultaneous drop: every hand at once, by counting, with no game tree."""
