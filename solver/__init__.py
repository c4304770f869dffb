"""Equilibrium play for guts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solver.charts.making import make_chart
    from solver.methods import make_playbook, solve
    from solver.solution import Solution, Spot

__all__ = ["Solution", "Spot", "make_chart", "make_playbook", "solve"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `guts` can set up threads and Ctrl-C before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'solver' has no attribute {name!r}")
    homes = {"Solution": "solution", "Spot": "solution", "make_chart": "charts.making"}
    return getattr(import_module(f"solver.{homes.get(name, 'methods')}"), name)
