"""Equilibrium play for guts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solver.charts.making import make_chart
    from solver.families import make_playbook, solve
    from solver.results.solution import Solution, Spot

__all__ = ["Solution", "Spot", "make_chart", "make_playbook", "solve"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `guts` can set up threads and Ctrl-C before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'solver' has no attribute {name!r}")
    homes = dict.fromkeys(("Solution", "Spot"), "results.solution")
    homes["make_chart"] = "charts.making"
    return getattr(import_module(f"solver.{homes.get(name, 'families')}"), name)
