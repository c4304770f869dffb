"""Counters give the chances of how a hand ends. docs/method.md says which takes what."""
