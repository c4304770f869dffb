"""Plays the strategies that release 0.1 saved: tables over buckets of hands. Nothing trains them.

What this package computes is the meaning of those files, so it must not change.
"""

from solver.rounds.format_1.archive import BucketStrategy, open_archive

__all__ = ["BucketStrategy", "open_archive"]
