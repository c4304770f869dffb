"""Write the house game's chart to data/, and the picture of it that the README shows."""

from pathlib import Path

from games import load_rules
from solver import make_chart
from solver.charts.render import render_chart
from solver.output import write_whole

ROOT = Path(__file__).resolve().parents[1]
FILES = ("data/house-chart.csv", "data/house-chart.pdf", "docs/card.png")


def main() -> None:
    tables = [load_rules(seats=n, weenie=on) for on in (False, True) for n in range(2, 11)]
    chart = make_chart(tables)
    for path in (ROOT / name for name in FILES):
        write_whole(path, render_chart(chart, path.suffix[1:]))


if __name__ == "__main__":
    main()
