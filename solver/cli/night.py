"""What `guts simulate` says of one player's night, and a simulation's figures as JSON."""

from collections.abc import Sequence
from typing import Any

from games.money import dollars
from solver.charts.text import paragraphs, table
from solver.charts.words import rules_line
from solver.cli.seating import cut_short_line, short_name, unconverged_lines
from solver.files import FORMAT, json_text, rules_keys
from solver.matches.night import SAFE, Night, chance_text, my_night
from solver.matches.simulation import Simulation
from solver.matches.statistics import Estimate, Tally

SHARES = {0.5: "half the time", 0.9: "9 times in 10", 0.99: "99 times in 100"}
_WAYS = {"best reply": "the best reply", "me": "as you have been"}


def night_report(simulation: Simulation, reads: Sequence[str], form: str) -> str | bytes:
    night = my_night(simulation)
    if form == "json":
        own = {key: value for key, value in vars(night).items() if key != "evenings"}
        tables = [simulation_keys(simulation)]
        return json_text({"format": FORMAT, "kind": "simulation", "night": own, "tables": tables})
    others = ", ".join(map(short_name, simulation.bots[1:]))
    playing = _WAYS.get(simulation.bots[0]) or short_name(simulation.bots[0])
    heading = [
        rules_line(simulation.rules),
        f"Your night of {simulation.evening:,} games, playing {playing}, against {others}.",
    ]
    if form != "table":
        from solver.matches.plots import plot_night

        return plot_night(night, paragraphs(heading), form)
    sampled = (
        f"Sampled from {simulation.games // simulation.evening:,} nights, seed {simulation.seed}. "
        "The intervals are the sample's, and take the others to play just as described."
    )
    notes = [sampled, cut_short_line(simulation.cut_short, simulation.games, simulation.max_hands)]
    notes += unconverged_lines(simulation.accuracy)
    parts = paragraphs(heading), _figures(night), _advice(night), paragraphs([*reads, *notes])
    return "\n\n".join(parts)


def _figures(night: Night) -> str:
    def row(title: str, figure: Estimate, write: Any) -> list[str]:
        return [title, write(figure.value), " to ".join(map(write, figure.interval))]

    rows = [
        ["", "", "95% interval"],
        row("Expected win", night.win, dollars),
        row("Chance of finishing ahead", night.ahead, chance_text),
    ]
    if night.purse is not None and night.broke is not None:
        title = f"Chance of losing all {dollars(night.purse, short=True)}"
        rows.append(row(title, night.broke, chance_text))
    return table(rows, right=(1,))


def _advice(night: Night) -> str:
    low, high = (dollars(night.evenings.won.quantile(share)) for share in (0.1, 0.9))
    lines = [
        f"Bring {dollars(night.bring)}: it lasts {SAFE:.0%} of nights.",
        f"8 nights in 10 end between {low} and {high}.",
    ]
    if night.purse is not None:
        lines.append("If you lose all that you brought, you are taken to leave.")
    return paragraphs([" ".join(lines)])


def simulation_keys(simulation: Simulation) -> dict[str, Any]:
    evenings = [_with_quantiles(vars(each)) for each in simulation.evenings]
    more = {"bring": simulation.bring, "evenings": evenings}
    return _with_quantiles(vars(simulation) | rules_keys(simulation.rules) | more)


def _with_quantiles(record: dict[str, Any]) -> dict[str, Any]:
    return {key: _quantiles(v) if isinstance(v, Tally) else v for key, v in record.items()}


def _quantiles(tally: Tally) -> dict[str, Any]:
    quantiles = [
        {"share": s, "value": tally.quantile(s), "interval": tally.quantile_interval(s)}
        for s in SHARES
    ]
    return {"quantiles": quantiles, "largest": tally.largest}
