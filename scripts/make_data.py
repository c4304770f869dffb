"""Write the house game's chart and the booklet of cards to data/, and the README's picture."""

from pathlib import Path

from games import load_rules
from solver import make_chart
from solver.charts.render import render_chart, render_charts
from solver.system.output import write_whole
from solver.system.progress import track

ROOT = Path(__file__).resolve().parents[1]
HOUSE_FILES = ("data/house-chart.csv", "data/house-chart.pdf", "docs/card.png")
# Each page of the booklet after the house game's: a game, and its seat counts.
PAGES = (
    ("three-card-guts", range(2, 9)),
    ("monte-carlo", range(2, 9)),
    ("two-card-guts", range(3, 7)),
    ("chaos-ii", range(3, 7)),
    ("nuclear-guts", range(3, 7)),
    ("fierce", range(3, 7)),
    ("sixty-nine-ii", range(3, 7)),
    ("tennessee-guts", range(3, 7)),
    ("pass-the-trash", range(3, 7)),
)


def main() -> None:
    house = make_chart(
        [load_rules(seats=n, weenie=on) for on in (False, True) for n in range(2, 11)]
    )
    for path in (ROOT / name for name in HOUSE_FILES):
        write_whole(path, render_chart(house, path.suffix[1:]))
    others = [
        make_chart([load_rules(game, seats=seats) for seats in counts])
        for game, counts in track(PAGES, "Games")
    ]
    write_whole(ROOT / "data/cards.pdf", render_charts([house, *others], "pdf"))


if __name__ == "__main__":
    main()
