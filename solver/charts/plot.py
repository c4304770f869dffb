"""The threshold against the pot, a line for each seat count."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullLocator

from games.money import dollars
from solver.charts.paper import INK, MUTED, NAVY, PALE, Paper, house_style
from solver.charts.turns import by_weenie
from solver.charts.words import accuracy_line, rules_list
from solver.results.breaks import BreakPoints
from solver.results.solution import worst
from solver.results.threshold import cut

PANEL, HEIGHT, LABELS = 4.9, 6.2, (0.4, 0.85)  # inches; room left and right of each plot
MAX_TICKS = 50
DASHES = ("solid", (0, (5, 1.5)), (0, (1, 1)))  # neighbours differ in more than colour


@house_style()
def draw_plot(tables: Sequence[BreakPoints], form: str) -> bytes:
    panels, varies = by_weenie(tables)
    paper = Paper(max(PANEL * len(panels), 7))
    subject = "Weakest hand that goes in, as the pot grows"
    paper.heading(tables[0].rules.name, subject, rules_list(tables[0].rules, varies))
    levels = [level for table in tables for level in _thresholds(table)]
    width = paper.width / len(panels)
    for place, (title, panel) in enumerate(panels.items()):
        left, right = place * width + LABELS[0], (place + 1) * width - LABELS[1]
        paper.text(left, paper.y + 0.1, title, 11, True, color=NAVY, ha="left")
        axes = paper.axes(left, paper.y + 0.3, right - left, HEIGHT)
        _frame(
            axes,
            min(panel, key=lambda t: t.stretches[0].last_cents),
            range(min(levels), max(levels) + 1),
        )
        _draw_lines(axes, panel)
    paper.y += HEIGHT + 0.75
    notes = ["Go in with the hand on the line, and any above it. A hand counts once it mixes."]
    if any(cut(t.hands, s.go_in).exceptions for t in tables for s in t.stretches):
        notes.append("At some pots play is no pure threshold: the line is the nearest one.")
    paper.notes([*notes, accuracy_line(worst([table.accuracy for table in tables]))])
    return paper.finish(form)


def _thresholds(table: BreakPoints) -> list[int]:
    """The weakest hand in, for each stretch."""
    weakest = (cut(table.hands, stretch.go_in).weakest for stretch in table.stretches)
    return [table.hands.index(hand or table.hands[-1]) for hand in weakest]


def _frame(axes: Axes, table: BreakPoints, levels: range) -> None:
    top = table.last_cents / 100
    start = min(table.stretches[0].last_cents / 100, top / 2) / 2  # before play first turns
    axes.set(xscale="log", xlim=(start, top), ylim=(levels[0] - 1, levels[-1] + 1))
    steps = np.outer(10.0 ** np.arange(-2, 10), (1, 2, 3, 5) if top / start < 100 else 1).ravel()
    axes.set_xticks(steps[(steps >= start) & (steps <= top)])
    axes.xaxis.set_major_formatter(FuncFormatter(lambda pot, _: dollars(pot, short=True)))
    axes.xaxis.set_minor_locator(NullLocator())
    ticks = levels[:: len(levels) // MAX_TICKS + 1]
    axes.set_yticks(ticks, [table.hands[level] for level in ticks])
    axes.set_xlabel("Pot", color=MUTED, size=9)
    axes.tick_params(length=0, labelsize=8, labelcolor=INK)
    axes.grid(color=PALE, linewidth=1)
    axes.spines[:].set_visible(False)


def _draw_lines(axes: Axes, tables: Sequence[BreakPoints]) -> None:
    """Lines are set a little apart where they share a hand, and named at their right ends."""
    colours = colormaps["viridis"](np.linspace(0.7, 0, len(tables)))
    ends: dict[int, list[str]] = {}
    for place, (table, dashes) in enumerate(zip(tables, cycle(DASHES))):
        levels = _thresholds(table)
        pots = [stretch.first_cents for stretch in table.stretches] + [table.last_cents]
        heights = np.array(levels + levels[-1:]) + 0.6 * ((place + 0.5) / len(tables) - 0.5)
        axes.step(np.array(pots) / 100, heights, where="post", c=colours[place], ls=dashes, lw=1.6)
        ends.setdefault(levels[-1], []).append(str(table.rules.seats))
    for level, seats in ends.items():
        label = seats[0] if len(seats) == 1 else f"{seats[0]}-{seats[-1]}"
        where = axes.get_yaxis_transform()
        axes.text(1.015, level, f"{label} seats", transform=where, size=8, va="center", color=INK)
