import io
import json
import os
import re
from pathlib import Path

import pandas as pd
import pytest

from games import catalogue, describe, load_rules
from games.drop import DropRules
from games.drop.ranking import hands
from solver.charts.layout import hand_grid
from solver.charts.render import render_chart, render_solution
from solver.results.chart import Cell, Chart
from solver.results.solution import Accuracy

DATA = Path(__file__).parents[2] / "data"
DROP_GAMES = [game for game in catalogue() if getattr(load_rules(game), "cards", 3) <= 2]


def sheet(text):
    return pd.read_csv(io.StringIO(text))


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_the_csv_in_data_agrees_with_the_solver(guts):
    kept, fresh = pd.read_csv(DATA / "house-chart.csv"), sheet(guts("chart --format csv").out)
    pd.testing.assert_frame_equal(kept, fresh, atol=1e-8, obj="run scripts/make_data.py; the CSV")


def test_every_output_agrees_on_either_side_of_each_break_point(guts):
    table = "--seats 4 --weenie"
    runs = sheet(guts(f"chart {table} --view breaks --up-to 4 --format csv").out)
    turning = runs[runs.duplicated("hand", keep=False)]
    assert set(turning.play) == {"out", "mixes", "in"}
    for run in turning.itertuples():
        for pot in {run.from_pot, run.to_pot} - {0.01, 4}:
            spot = json.loads(guts(f"solve {table} --pot {pot} --format json").out)["spots"][0]
            often = spot["go_in"][run.hand]
            assert {0: "out", 1: "in"}.get(often, "mixes") == run.play
            (cell,) = json.loads(guts(f"chart {table} --pot {pot} --format json").out)["cells"]
            assert cell["record"]["play"].startswith(run.hand) == (run.play != "out")
            assert ("%" in cell["record"]["play"]) == (run.play == "mixes")
            assert run.play == "mixes" or (cell["text"] == run.hand) == (run.play == "in")
            advice = json.loads(guts(f"advise {run.hand} {table} --pot {pot} --format json").out)
            assert advice["play"]["in"] == often
            assert {"pot": run.from_pot, "play": run.play} in advice["turns"]


def test_the_grid_and_the_table_of_break_points_give_the_same_pots(guts):
    assert re.search(r"A8 +3.09-3.12\n", guts("chart --seats 6 --view breaks --up-to 4").out)
    grid = guts("chart --seats 6 --view grid --up-to 4")
    names, pots = (line.split() for line in grid.out.splitlines()[3:5])
    assert dict(zip(names, pots, strict=True))["A8~"] == "3.12" and "A8 $3.09" in grid.said


@pytest.mark.parametrize("view", ["card", "breaks", "grid"])
def test_text_fits_80_columns_and_states_the_weenie_rule(guts, view):
    out = guts(f"chart --seats 5 --no-weenie --cap 400 --set dummy=always --view {view}").out
    assert max(map(len, out.splitlines())) <= 80 and "\x1b" not in out
    assert (
        re.search(r"[Ww]eenie (rule )?off", out) and "$400 cap" in out and "every showdown" in out
    )


def test_colour_is_for_a_terminal_that_wants_it(guts, monkeypatch):
    piped = guts("solve --seats 2").out
    monkeypatch.setattr(os, "isatty", lambda _: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = guts("solve --seats 2").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert guts("solve --seats 2").out == piped == plain(coloured) != coloured
    assert "[K7]" in piped and " K6 " in piped


@pytest.mark.parametrize(
    "rules", [*map(load_rules, DROP_GAMES), load_rules(jokers=2), load_rules(ranks="TJQKA")]
)
def test_the_grid_holds_each_hand_once(rules):
    placed = [hand for row in hand_grid(hands(rules)) for hand in row if hand is not None]
    assert sorted(placed) == list(range(len(hands(rules))))


def test_an_in_turn_solution_shows_bluffs_seats_and_unreached_spots(in_turn):
    text = plain(render_solution(in_turn, "table"))
    assert max(map(len, text.splitlines())) <= 80
    assert "but 42o 25%" in text and "~42o~" in text and "$0.09, $0.11" in text
    assert re.search(r"never +2nd to declare, after in", text) and "0.01% to 0.03%" in text


def test_hands_in_words_are_listed_with_each_action(three_ways):
    text = plain(render_solution(three_ways, "table"))
    assert re.search(r"pair of twos +75% +\$0.50 +25% +\$0.50 +- +\$0.00", text)
    assert "five of a kind" not in text and "lower bound" in text and "40.0%, 60.0%" in text


def test_a_wide_chart_is_split_and_long_exceptions_become_footnotes():
    cells = [Cell("", "2", f"${pot}", "A9") for pot in range(30)]
    cells.append(Cell("", "3", "$0", "A9 but K7 in, K6 in"))
    chart = Chart(load_rules(), "Weakest", "Row", "Pot", tuple(cells), Accuracy(0, "exact", 0))
    text = plain(render_chart(chart, "table"))
    assert max(map(len, text.splitlines())) <= 80 and text.count("A9") == 31
    assert "A9 [1]" in text and "[1] but K7 in, K6 in" in text


def test_pandas_reads_a_row_a_hand(guts):
    frame = sheet(guts("solve --weenie --pot 5.40 --format csv").out).set_index("hand")
    assert len(frame) == 91 and frame.weenie.all()
    assert frame.loc["32", "value_in"] == pytest.approx(-2.072616316)


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "-2", "+2"])
def test_a_name_like_a_formula_stays_text_in_csv(guts, name):
    for command in ("solve", "chart", "chart --view breaks --up-to 1"):
        frame = sheet(guts(f"{command} --seats 2 --format csv --set name={name}").out)
        assert set(frame["name"]) == {f"'{name}"}


@pytest.mark.parametrize("view", ["card", "grid", "plot"])
def test_a_figure_states_its_rules(guts, view):
    name = r"name=$\frac$ <b>"
    guts(f"chart --seats 3 --weenie --cap 5 --view {view} -o figure.svg --set", name)
    texts = " ".join(re.findall(r"<!-- (.*) -->", Path("figure.svg").read_text()))
    assert r"$\frac$ &lt;b&gt;" in texts and "$5 cap" in texts
    assert re.search(r"[Ww]eenie (rule )?on", texts)


def test_a_card_is_one_page_and_the_same_file_each_time(guts):
    for name in ("a.pdf", "b.pdf"):
        guts(f"chart --seats 2 --pots 3 -o {name}")
    card = Path("a.pdf").read_bytes()
    assert card == Path("b.pdf").read_bytes() and len(re.findall(rb"/Type /Page\b", card)) == 1


def test_any_solution_can_be_drawn(three_ways):
    assert render_solution(three_ways, "png").startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("game", "change"),
    [
        *(("house", {key: True}) for key in ("weenie", "reante", "passing", "two_wilds_lose")),
        *(("house", {key: 2}) for key in ("seats", "ante", "suits", "jokers", "cap", "legs")),
        *(("house", {key: 2}) for key in ("pair_multiple", "aces_multiple")),
        *(("house", {key: "34"}) for key in ("wild", "low_wild", "best_hand")),
        ("house", {"ranks": 8}),
        ("house", {"declare": "in-turn"}),
        ("house", {"showdown": "low"}),
        ("house", {"dummy": "always"}),
        ("house", {"dummy_tie": "push"}),
        ("house", {"cards": 1}),
        ("fierce", {"draw": 0}),
        ("chaos-ii", {"lowest_straight": "5"}),
        ("chaos-ii", {"order": "flush straight pair"}),
        ("nuclear-guts", {"weenie_tie": "split"}),
        ("nuclear-guts", {"both_multiple": 2}),
        ("arkansas-guts", {"aces_low": True}),
        ("arkansas-guts", {"suits_break_ties": False}),
        ("arkansas-guts", {"legs_hold_pot": False}),
    ],
)
def test_each_rule_shows_in_the_description(game, change):
    rules = load_rules(game)
    assert isinstance(rules, DropRules)
    assert describe(rules.replace(**change)) != describe(rules)
