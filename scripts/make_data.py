"""Write the house chart, the booklet and the phone page to data/, and the README's picture."""

from pathlib import Path

from games import load_rules
from solver import make_chart
from solver.charts.page import PageGame, make_page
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
    "four-two-two": 4,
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
PHONE_GAMES = (
    "house",
    "two-card-guts",
    "three-card-guts",
    "monte-carlo",
    "five-card-guts",
    "nuclear-guts",
    "chaos-ii",
    "fierce",
    "tennessee-guts",
)
MOST_PAGE_BYTES = 4_000_000


def phone_page() -> str:
    games = []
    for game in track(PHONE_GAMES, "Games of the page"):
        weenies = [{"weenie": on} for on in (False, True)] if game == "house" else [{}]
        tables = [load_rules(game, seats=n, **weenie) for weenie in weenies for n in range(2, 9)]
        games.append(PageGame(load_rules(game, seats=6), tables, make_chart(tables)))
    html, accuracy = make_page(games)
    assert not accuracy.missed, accuracy
    assert len(html.encode()) < MOST_PAGE_BYTES
    return html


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
    write_whole(ROOT / "data/guts.html", phone_page())


if __name__ == "__main__":
    main()
