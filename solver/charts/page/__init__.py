"""The phone page: one HTML file that holds its own figures, and needs no network."""

from solver.charts.page.assembly import PageGame, make_page, solution_page
from solver.charts.page.opening import Opening

__all__ = ["Opening", "PageGame", "make_page", "solution_page"]
