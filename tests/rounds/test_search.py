"""Advice by search, from Python and from the command line."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules, new_table
from games.table import CHANCE, OVER
from solver import files, make_playbook
from solver.cli.verdicts import played_line
from solver.rounds import advise
from solver.rounds.knowledge import read_view, table_of
from games.rounds.questions import read_question
from solver.rounds.unseen_cards import replay
from solver.rounds.advice import search

BEATEN = "7h 6h 4h Th 9d 9h 5c", "seat 0 showed 7d 8d Ad 4d 5d"


class PairsOnly:
    """Goes in with a pair in its first two cards, and with nothing else."""

    def __init__(self, rules):
        self.rules = rules

    def chances(self, tables):
        first, second = tables["cards"][:, tables["seat"][0], :2].T // 4
        return np.eye(2)[(first == second).astype(int)]


@pytest.fixture
def saved(solved, tmp_path):
    def path(game):
        files.save(solved(game), tmp_path / "saved.json")
        return "saved.json"

    return path


def test_a_hand_that_shown_cards_beat_loses_just_the_pot_by_going_in(solved):
    advice = advise(solved("napalm"), BEATEN[0], ["in", "out"], BEATEN[1], pot="$5.40")
    assert advice.best == 0
    assert (advice.lead, advice.lead_margin) == pytest.approx((5.40, 0))


def test_a_rivals_cards_are_dealt_to_fit_what_it_declared():
    """Nines beat 42 of the 73 other pairs, tie with one, and lose to 30."""
    rules = load_rules("napalm", seats=2, rounds="2-high", legs_to_win=1, ties="push")
    advice = search(PairsOnly(rules), read_question(rules, "9 9", ["in"], pot=1.0))
    assert advice.values[0] == 0
    assert advice.values[1] == pytest.approx((42 * 2 + 0.5 - 30) / 73, abs=2 * advice.margins[1])
    assert advice.margins[1] < 0.15  # against any two cards, going in would be worth 1.9


def test_a_player_who_was_shown_nothing_met_nobody():
    rules = load_rules("napalm", seats=2)
    known = read_question(rules, "9 9 4 3 2")
    tables = replay(PairsOnly(rules), known, 2, 200, np.random.default_rng(0))
    assert not tables["met"].any()
    assert (PairsOnly(rules).chances(tables)[:, 1] == 1).all()
    assert (tables["cards"][:, 1, 0] // 4 == tables["cards"][:, 1, 1] // 4).mean() < 0.02


@settings(max_examples=15)
@given(st.sampled_from(["napalm", "guts-high-low", "three-five-seven"]), st.integers(0, 999))
def test_replayed_deals_look_to_the_player_just_as_the_real_one_does(solved, game, seed):
    strategy, rng = make_playbook(solved(game)).strategy, np.random.default_rng(seed)
    table, views = new_table(strategy.rules, max_hands=2), []
    while table.turn != OVER:
        if table.turn == CHANCE:
            table.deal(rng.choice(table.cards_left(), table.cards_wanted, replace=False))
        else:
            views.append(table.view(table.turn))
            table.act(rng.choice(table.legal_actions()))
    known = read_view(strategy.rules, views[-1 - seed % 3])
    tables = replay(strategy, known, 2, 50, rng)
    real = strategy.values(table_of(strategy.rules, known))
    assert strategy.values(tables) == pytest.approx(real.repeat(100, axis=0), nan_ok=True)
    assert all(len(set(cards[:3].ravel())) == 21 for cards in tables["cards"])


def test_the_command_gives_the_pot_as_it_stands_and_the_best_of_its_values(guts, saved):
    asked = f"advise --before in,out {BEATEN[0].replace(' ', ',')} {saved('napalm')}"
    said = guts(asked, "--situation", BEATEN[1]).said
    assert said.startswith("ten-high flush: out.") and "gains $0.90." in said
    assert "Pot $0.90, legs 0,0,0. 3rd to declare, after in, out, round 3" in said
    advice = json.loads(guts(f"{asked} --pot 40 --legs 2,0,1 --format json").out)
    best = max(advice["values"], key=advice["values"].get)
    assert (advice["pot"], advice["score"], advice["play"][best]) == (40, [2, 0, 1], 1)
    low, high = advice["value_intervals"][best]
    assert low <= advice["values"][best] <= high


def test_no_hand_calls_that_shown_cards_already_beat(solved):
    strategy = make_playbook(solved("guts-high-low")).strategy
    for cards, shown, way in [
        ("Ks Kd Kc 9h 9s 2d 3d", "As Ad Ac 7h 7d 2c", "high"),
        ("As 2d 3c 4h 7s Kd Kc", "Ad 2c 3h 5s 6d Qs", "low"),
    ]:
        known = read_question(strategy.rules, cards, [way, "out"], f"seat 0 showed {shown}")
        assert strategy.rules.actions[search(strategy, known).best] != way


def test_a_mixed_hand_is_never_said_to_gain():
    names, values = ("out", "in"), np.array([0.10, 0.12])
    assert played_line(names, np.array([0.5, 0.5]), values).endswith("about the same: $0.11.")
    assert "too close to call" in played_line(names, np.array([1.0, 0.0]), values)
    assert played_line(names, np.array([0.0, 1.0]), values).endswith("in gains $0.02.")


def test_a_taken_pot_has_no_value(solved):
    situation = "Low taken, seat 0 showed As Ad Ac 7h"
    advice = advise(solved("guts-high-low"), "Ks Kd 9c 9h 3s", ["high", "out"], situation)
    assert advice.best == 0 and np.isnan(advice.values[2])


def test_wild_cards_count_in_the_advice(guts, saved):
    said = guts("advise", "5 5 K K K", saved("three-five-seven"), "--seat", "2").said
    assert said.startswith("five kings: in.") and "Round 2, 5 cards high, fives wild." in said


@pytest.mark.parametrize(
    ("typed", "flush"), [("A K Q J 9 8 7", False), ("A♠ Ks,Qs Js 9s 8 7", True)]
)
def test_cards_typed_without_suits_make_no_flush(typed, flush):
    suits = np.array(read_question(load_rules("napalm"), typed).cards) % 4
    assert (np.bincount(suits).max() >= 5) == flush


@pytest.mark.parametrize(
    ("game", "cards", "before", "situation", "cause"),
    [
        ("napalm", "A K Q", (), "", "2 or 5 or 7 cards"),
        ("napalm", "A A A A A", (), "", "too few of A"),
        ("napalm", "A K", ("high",), "", "takes out, in"),
        ("napalm", "A K Q J 2", (), "high taken", "one of two pots"),
        ("napalm", "A K Q J 2", (), "a hunch", "write facts like"),
        ("napalm", "As K Q J 2", (), "seat 1 showed As 3d", "twice"),
        ("napalm", "A K Q J 2", (), "seat 0 showed 3 3", "other seats"),
        ("napalm", "A K", (), "seat 1 showed 3 3", "earlier round"),
        ("guts-high-low", "A K Q J", (), "low taken", "first round"),
        ("guts-high-low", "A K Q J 2", (), "low taken; high taken", "one of two pots"),
        ("guts-high-low", "A K Q J 2", ("low",), "low taken", "takes out, high"),
        ("three-five-seven", "A K Q", ("in",), "", "all declare together"),
    ],
)
def test_advice_that_does_not_fit_the_game_is_refused(game, cards, before, situation, cause):
    with pytest.raises(InputError, match=cause):
        read_question(load_rules(game), cards, before, situation)
