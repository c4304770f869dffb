"""Superseded by `solver.drop`."""
