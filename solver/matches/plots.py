"""Simulations as pictures: of the table's games, of one player's nights, and of stakes."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, SymmetricalLogLocator

from games.money import dollars
from solver.charts.paper import MUTED, NAVY, figure_bytes, house_style
from solver.matches.night import RISK, Night, chance_text
from solver.matches.simulation import Simulation

RAREST = 1e-3
BEHIND = "#aab4c0"
LONGEST_NAME = 30  # of a bot, in a legend
MARKERS = "os^Dv<>"
DASHES = ("-", "--", ":", "-.")  # so that lines that coincide, or are printed in grey, still show


@house_style()
def plot_games(simulations: Mapping[str, Simulation], title: str, image_format: str) -> bytes:
    """One line for each labelled simulation, as a PNG, SVG or PDF."""
    evening = next(iter(simulations.values())).evening
    figure = Figure(figsize=(11, 4), layout="constrained")
    length, pot, bring = figure.subplots(1, 3, sharey=True)
    for (label, each), dashes in zip(simulations.items(), cycle(DASHES), strict=False):
        lines = [(length, each.hands, label), (pot, each.biggest_pot, label)]
        for night in each.nights:
            whose = f", {night.bot[:LONGEST_NAME]}" if len(each.nights) > 1 else ""
            lines.append((bring, night.deepest, label + whose))
        for axes, tally, name in lines:
            values, covered = tally.curve()
            kept = slice(covered.searchsorted(1 - RAREST) + 1)
            axes.step(values[kept], 1 - covered[kept], dashes, where="post", label=name)
    length.set(xlabel="Hands in a game", ylabel="Chance of more", yscale="log", ylim=(RAREST, 1))
    length.yaxis.set_major_formatter(_percent_tick)
    length.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    pot.set_xlabel("Biggest pot of a game")
    bring.set_xlabel(f"Most that a player is down in {evening} games")
    for axes in (pot, bring):
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.set_xlim(left=0)
        if axes.get_xlim()[1] < 100:
            axes.xaxis.set_major_locator(
                SymmetricalLogLocator(subs=(1, 2, 5), linthresh=1, base=10)
            )
        axes.xaxis.set_major_formatter(_dollar_tick)
    pot.legend()
    bring.legend()
    return _finished(figure, title, image_format)


@house_style()
def plot_night(night: Night, title: str, image_format: str) -> bytes:
    """How the night ends, and the chance of going broke with any purse."""
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    ending, broke = figure.subplots(1, 2)
    _draw_endings(ending, night)
    _draw_going_broke(broke, night)
    for axes in (ending, broke):
        axes.xaxis.set_major_formatter(_dollar_tick)
        axes.yaxis.set_major_formatter(_percent_tick)
    return _finished(figure, title, image_format)


@house_style()
def plot_stakes(
    simulations: Mapping[str, Simulation], names: Sequence[str], title: str, image_format: str
) -> bytes:
    """A line for each named player, across the labelled stakes."""
    figure = Figure(figsize=(max(11, 3 * len(simulations)), 5), layout="constrained")
    expected, bad, risk = panels = figure.subplots(1, 3)
    purse = next(iter(simulations.values())).purse
    stakes = [
        "\n".join([*label.split(", "), f"{each.hands.mean().value:.1f} hands"])
        for label, each in simulations.items()
    ]
    by_player = zip(*(each.nights for each in simulations.values()), strict=True)
    for theirs, marker in zip(by_player, cycle(MARKERS), strict=False):
        figures = [(n.win.value, n.bad, n.broke.value if n.broke else n.bring) for n in theirs]
        for axes, heights in zip(panels, np.transpose(figures), strict=True):
            axes.plot(stakes, heights, marker=marker)
            axes.yaxis.set_major_formatter(_dollar_tick)
            axes.tick_params("x", labelsize="small")
            axes.margins(x=0.15)
    figure.legend(expected.lines, names, loc="outside right center")
    figure.supxlabel("The stakes, and how long a game lasts on average", fontsize="medium")
    expected.set_title("Expected result of a night")
    bad.set_title(f"A bad night: 1 in {1 / RISK:.0f}")
    risk.set(title=f"To bring: it lasts {1 - RISK:.0%} of nights", ylim=(0, None))
    if purse is not None:
        risk.set_title(f"Chance of losing all {dollars(purse, short=True)}")
        risk.axhline(RISK, color=MUTED, linestyle="--")
        risk.set_ylim(top=max(risk.get_ylim()[1], 1.2 * RISK))
        risk.yaxis.set_major_formatter(_percent_tick)
    return _finished(figure, title, image_format)


def _finished(figure: Figure, title: str, image_format: str) -> bytes:
    for axes in figure.axes:
        axes.grid(alpha=0.3)
        axes.set_axisbelow(True)
    figure.suptitle(title, fontsize="medium")
    return figure_bytes(figure, image_format)


def _draw_endings(axes: Axes, night: Night) -> None:
    low, high = min(night.won.quantile(0.005), 0), max(night.won.quantile(0.995), 0.01)
    edges = np.asarray(MaxNLocator(40).tick_values(low, high))
    values, covered = night.won.curve()
    shares = np.diff(covered, prepend=0)
    # Half a cent down, so that a night that ends level is not drawn as ahead.
    shown = (values - 0.005).clip(edges[0], edges[-1])
    ahead = night.ahead.value
    for which, colour, label in (
        (values <= 0, BEHIND, f"Behind or level: {chance_text(1 - ahead)}"),
        (values > 0, NAVY, f"Ahead: {chance_text(ahead)}"),
    ):
        heights = np.histogram(shown[which], edges, weights=shares[which])[0]
        axes.stairs(heights, edges, fill=True, color=colour, label=label)
    average = f"On average: {dollars(night.win.value)}"
    axes.axvline(night.win.value, color="black", linestyle="--", label=average)
    axes.set(xlabel="Won by the end of the night", ylabel="Share of nights")
    axes.legend()


def _draw_going_broke(axes: Axes, night: Night) -> None:
    values, covered = night.deepest.curve()
    axes.step(np.r_[0, values], np.r_[1, 1 - covered], where="post", color=NAVY)
    axes.set(xlabel="What you bring", ylabel="Chance of losing it all", ylim=(0, 1))
    axes.set_xlim(0, max(night.deepest.quantile(1 - 5 * RAREST), 0.01))
    if night.purse and night.broke:
        label = f"With {dollars(night.purse, short=True)}: {chance_text(night.broke.value)}"
        axes.axvline(night.purse, color=MUTED, linestyle="--", label=label)
        axes.set_xlim(0, max(axes.get_xlim()[1], 1.05 * night.purse))
        axes.legend()


def _dollar_tick(amount: float, _: object) -> str:
    return dollars(amount, short=True)


def _percent_tick(share: float, _: object) -> str:
    return f"{100 * share:g}%"
