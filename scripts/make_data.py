"""Write the house game's chart and the booklet of cards to data/, and the README's picture."""

from pathlib import Path

from games import load_rules
from solver import make_chart
from solver.charts.render import render_chart, render_charts
from solver.system.output import write_whole
from solver.system.progress import track

ROOT = Path(__file__).resolve().parents[1]
HOUSE_FILES = ("data/house-chart.csv", "data/house-chart.pdf", "docs/card.png")
MOST_SEATS = 8
# Each page of the booklet after the house game's: a game, and its fewest seats.
PAGES = {
    "three-card-guts": 2,
    "monte-carlo": 2,
    "low-card-wild": 2,
    "four-two-two": 3,
    "two-card-guts": 3,
    "chaos-ii": 3,
    "nuclear-guts": 3,
    "fierce": 3,
    "deadly-sevens": 3,
    "man-or-mouse": 3,
    "three-card-draw": 3,
    "sixty-nine-ii": 3,
    "tennessee-guts": 3,
    "pass-the-trash": 3,
}


def main() -> None:
    house = make_chart(
        [load_rules(seats=n, weenie=on) for on in (False, True) for n in range(2, 11)]
    )
    for path in (ROOT / name for name in HOUSE_FILES):
        write_whole(path, render_chart(house, path.suffix[1:]))
    others = [
        make_chart([load_rules(game, seats=seats) for seats in range(fewest, MOST_SEATS + 1)])
        for game, fewest in track(PAGES.items(), "Games")
    ]
    write_whole(ROOT / "data/cards.pdf", render_charts([house, *others], "pdf"))


if __name__ == "__main__":
    main()
