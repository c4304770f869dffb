"""Exploitability by step of CFR, as CSV, JSON or a figure."""

from games.errors import InputError
from solver.charts.words import rules_line, state_line
from solver.files import json_file, rules_keys
from solver.results.solution import Solution

CONVERGENCE_FORMATS = ("csv", "json", "pdf", "png", "svg")
FLOOR = 1e-16  # where a log scale shows an exploitability of nothing


def render_convergence(solution: Solution, form: str) -> str | bytes:
    trace = solution.details.get("convergence")
    if not trace:
        raise InputError("this solution has no record of its steps: solve with --convergence")
    if form == "json":
        return json_file("convergence", rules_keys(solution.rules) | {"pot": solution.pot} | trace)
    if form == "csv":
        rows = zip(trace["steps"], trace["exploitability"], strict=True)
        return "\n".join(["step,exploitability", *(f"{step},{gain!r}" for step, gain in rows)])
    return _draw(solution, trace["steps"], trace["exploitability"], form)


def _draw(solution: Solution, steps: list[int], gains: list[float], form: str) -> bytes:
    from matplotlib.figure import Figure

    from solver.charts.paper import MUTED, NAVY, figure_bytes, house_style

    with house_style():
        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        axes.loglog(steps, [max(gain, FLOOR) for gain in gains], ".-", color=NAVY, label="CFR")
        axes.axhline(solution.accuracy.target, color=MUTED, linestyle="--", label="Target")
        axes.set(xlabel="Step", ylabel="Exploitability, as a share of the pot")
        axes.set_title(f"{rules_line(solution.rules)}\n{state_line(solution)}", size=10, wrap=True)
        axes.grid(alpha=0.3)
        axes.legend()
        return figure_bytes(figure, form)
