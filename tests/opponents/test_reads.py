"""Notebooks that are dealt from known players give those players back."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from games import load_rules
from games.drop.ranking import hands
from scripts.check_reads import TABLES, covers, known_table, notebook_text, read_dealt
from solver import solve
from solver.opponents import Habits, HomeTable, read_notebook, read_table

THREE = load_rules(seats=3)


def table_of(rules, **players):
    return HomeTable(rules, rules.first_pot, {name: Habits(**h) for name, h in players.items()})


def read_text(text, rules, folder):
    (folder / "n.csv").write_text(text)
    return read_table(read_notebook(folder / "n.csv", rules))


def test_many_hands_tell_a_threshold_bluffs_and_fear_of_big_pots():
    ann, bob = {"plays": ">=J8"}, {"plays": ">=K2", "bluffs": 0.15, "doubled_pot": 0.67}
    read = read_dealt(table_of(THREE, Ann=ann, Bob=bob), 1500, seed=1).players
    assert (read["Ann"].plays, read["Ann"].likely) == ("J8 or better", ("J8", "J8"))
    assert (read["Ann"].bluffs, read["Ann"].good_play) == (0, 0)
    assert read["Bob"].bluffs == pytest.approx(0.15, abs=0.03) and read["Bob"].slips < 0.02
    assert read["Bob"].doubled_pot == pytest.approx(0.67, abs=0.06)


def test_a_good_player_is_known_by_position_and_a_fixed_range_is_not_taken_for_one():
    rules = load_rules("two-card-guts", seats=3, ranks="9TJQKA")
    truth = table_of(rules, Ann={"plays": "equilibrium"}, Bob={"plays": ">=A9"})
    read = read_dealt(truth, 400, seed=2).players
    assert read["Ann"].good_play > 0.5 and min(read["Ann"].adjusts, read["Ann"].free_pots) > 0.9
    assert (read["Bob"].good_play, read["Bob"].plays) == (0, "A9 or better")
    assert read["Bob"].adjusts < 0.1 and read["Bob"].free_pots < 0.7


def test_likely_ranges_of_short_notebooks_mostly_cover_the_truth():
    covered = []
    for seed in range(3):
        truth = known_table(THREE, TABLES["loose" if seed % 2 else "tight"], seed)
        read = read_dealt(truth, 80, seed)
        covered += [covers(read, truth, name) for name in truth.names]
    assert sum(covered) >= 5


def test_with_few_hands_a_read_stays_near_good_play_and_says_that_it_is_unsure(tmp_path):
    ann = read_text("pot,Ann,Bob,Cy\n0.3,out,in,out\n0.3,in,out,out", THREE, tmp_path).players[
        "Ann"
    ]
    good, loose, tight = map(hands(THREE).parse, (solve(THREE).threshold, *ann.likely))
    assert ann.plays == f"{solve(THREE).threshold} or better"
    assert loose + 5 < good < tight - 5


def test_a_keeper_who_writes_only_the_winner_does_not_make_players_look_tight(tmp_path):
    truth = table_of(load_rules(seats=4), **{name: {"plays": ">=J2"} for name in "ABC"})
    header, *rows = notebook_text([truth.bots()[0], *truth.bots()], "mABC", 300, 3).splitlines()
    place = {name: hand for hand, name in enumerate(hands(THREE).names)}

    def winner_only(cells):
        best = max(cells, key=lambda cell: place.get(cell, -1))
        return ["in" if cell in place and cell != best else cell for cell in cells]

    text = "\n".join([header, *(",".join(winner_only(row.split(","))) for row in rows)])
    read = read_text(text, truth.rules, tmp_path).players
    errors = [place[habits.plays[:2]] - place["J2"] for habits in read.values()]
    assert abs(np.mean(errors)) < 3


def test_a_read_plays_as_the_mean_of_what_the_player_may_be():
    unsure = {"plays": ">=K5", "likely": ("K2", "K9")}
    (bot,) = table_of(load_rules(seats=2), Ann=unsure).bots()
    go_in = bot.playbook.solution.go_in
    assert (go_in("Q2"), go_in("A2")) == (0, 1)
    assert go_in("QJ") < 0.08 and 0.4 < go_in("K5") < 0.75 and go_in("K9") > 0.92


def test_your_costliest_hands_are_listed_by_line_and_not_by_luck(guts):
    Path("n.csv").write_text("pot,me,Ann\n1,out AA,K2\n1,AK,22\n2,32,out\n1,out,K9\n")
    costliest = json.loads(guts("read n.csv --format json").out)["costliest"]
    assert [(each["line"], each["hand"]) for each in costliest] == [(4, "32"), (2, "AA")]
    assert re.search(r"4 +\$2.00 +32 +in +\$", guts("read n.csv").out)


def test_a_hand_that_beats_a_loose_table_is_not_listed_as_a_mistake(guts):
    loose = "".join(f"1,out,{rank}2\n1,out,{rank}3\n" for rank in "456789")
    Path("n.csv").write_text(f"pot,me,Ann\n{loose * 2}1,Q5,72\n1,out Q5,83\n")
    assert solve(load_rules(seats=2), pot=1).go_in("Q5") == 0
    (costly,) = json.loads(guts("read n.csv --format json").out)["costliest"]
    guts("read n.csv -o t.toml")
    values = json.loads(guts("advise Q5 --table t.toml --pot 1 --format json").out)["values"]
    assert not costly["went_in"] and costly["cost"] == pytest.approx(values["in"] - values["out"])


def test_with_blank_folds_a_player_of_pairs_is_read_as_one(tmp_path):
    truth = table_of(THREE, Ann={"plays": "22+"}, Bob={"plays": ">=K2"})
    written = notebook_text([truth.bots()[1], *truth.bots()], ["me", "Ann", "Bob"], 200, 4)
    read = read_text(re.sub("out(?=,)", "", written), THREE, tmp_path)
    assert read.everyone == read_text(written, THREE, tmp_path).everyone
    assert read.rules.seats == 3 and hands(THREE).parse(read.players["Ann"].plays[:2]) >= 76
