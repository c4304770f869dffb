"""A simulation as a picture: how often a game runs longer, or costs more, than any figure."""

from collections.abc import Mapping
from itertools import cycle

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, SymmetricalLogLocator

from solver.bots.simulation import Simulation
from solver.charts.paper import figure_bytes, house_style

RAREST = 1e-3
LONGEST_NAME = 30  # of a bot, in a legend
DASHES = ("-", "--", ":", "-.")  # so that lines that coincide, or are printed in grey, still show


@house_style()
def plot(simulations: Mapping[str, Simulation], title: str, image_format: str) -> bytes:
    """One line for each labelled simulation, as a PNG, SVG or PDF."""
    evening = next(iter(simulations.values())).evening
    figure = Figure(figsize=(11, 4), layout="constrained")
    length, pot, bring = figure.subplots(1, 3, sharey=True)
    for (label, each), dashes in zip(simulations.items(), cycle(DASHES), strict=False):
        lines = [(length, each.hands, label), (pot, each.biggest_pot, label)]
        for kind in each.evenings:
            whose = f", {kind.bot[:LONGEST_NAME]}" if len(each.evenings) > 1 else ""
            lines.append((bring, kind.bring, label + whose))
        for axes, tally, name in lines:
            values, covered = tally.curve()
            kept = slice(covered.searchsorted(1 - RAREST) + 1)
            axes.step(values[kept], 1 - covered[kept], dashes, where="post", label=name)
    length.set(xlabel="Hands in a game", ylabel="Chance of more", yscale="log", ylim=(RAREST, 1))
    length.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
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
        axes.xaxis.set_major_formatter(FuncFormatter(lambda amount, _: f"\\${amount:,.0f}"))
    for axes in (length, pot, bring):
        axes.grid(alpha=0.3)
    for text in (
        *pot.legend().get_texts(),
        *bring.legend().get_texts(),
        figure.suptitle(title, fontsize="medium"),
    ):
        text.set_parse_math(False)  # dollar signs are money
    return figure_bytes(figure, image_format)
