"""Any result in any of its formats. Heavy libraries load only when they are needed."""

from collections.abc import Sequence

from games.errors import InputError
from solver.charts import sheets, text
from solver.charts.full import full_chart
from solver.charts.spots import listing_of
from solver.charts.turns import break_chart
from solver.files import to_json
from solver.results.breaks import BreakPoints
from solver.results.chart import Chart
from solver.results.solution import Solution, Spot

FIGURES = ("pdf", "png", "svg")


def render_chart(chart: Chart, form: str, view: str = "card") -> str | bytes:
    """As table, csv, json, pdf, png or svg. The other views are "full", and "wallet", a figure."""
    return render_charts([chart], form, view)


def render_charts(charts: Sequence[Chart], form: str, view: str = "card") -> str | bytes:
    """Several games come as one table after another, or as a pdf booklet."""
    if form in ("csv", "json"):  # they hold every view
        return sheets.chart_csv(charts[0]) if form == "csv" else to_json(charts[0])
    shown = [full_chart(chart) if view == "full" else chart for chart in charts]
    if form == "table":
        return "\n\n\n".join(map(text.chart_text, shown))
    from solver.charts import printing, wallet

    if shown[1:]:
        return printing.draw_booklet(shown)
    return (wallet.draw_wallet if view == "wallet" else printing.draw_card)(shown[0], form)


def render_solution(solution: Solution, form: str, spot: Spot | None = None) -> str | bytes:
    """As table, csv, json, range, html, pdf, png or svg. JSON and HTML always hold every spot."""
    if form in FIGURES:
        from solver.charts.grids import draw_play

        return draw_play(solution, spot or solution.spots[0], form)
    if form == "html":
        from solver.charts.page import solution_page

        return solution_page(solution, spot)
    if form == "csv":
        return sheets.solution_csv(solution, [spot] if spot else ())
    if form == "range":
        return listing_of(solution).ranges([spot] if spot else solution.spots)
    return to_json(solution) if form == "json" else text.solution_text(solution, spot)


def render_breaks(tables: Sequence[BreakPoints], view: str, form: str) -> str | bytes:
    """The "breaks" table, the "grid" of one table, or the "plot", which is a figure."""
    if view == "grid" and len(tables) > 1:
        raise InputError("the grid is for one table: give one seat count and one weenie setting")
    if form in ("csv", "json"):
        return sheets.breaks_csv(tables) if form == "csv" else to_json(tables)
    if view == "breaks":
        return render_chart(break_chart(tables), form)
    if view == "plot":
        from solver.charts.plot import draw_plot

        return draw_plot(tables, form)
    if form in FIGURES:
        from solver.charts.grids import draw_breaks

        return draw_breaks(tables[0], form)
    return text.break_grid_text(tables[0])
