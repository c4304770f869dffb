"""Advice by search, from Python and from the command line."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules, new_table
from games.rounds.knowledge import read_view
from games.rounds.questions import read_question
from games.table import CHANCE, OVER
from solver import files, make_playbook
from solver.cli.verdicts import played_line
from solver.rounds import advise
from solver.rounds.advice import search
from solver.rounds.known_tables import possible_tables, table_of
from solver.rounds.unseen_cards import Redeal

GAMES = ["napalm", "guts-high-low", "three-five-seven"]
BEATEN = "7h 6h 4h Th 9d 9h 5c", "seat 0 showed 7d 8d Ad 4d 5d"


class PairsOnly:
    """Goes in with a pair in its first two cards, and with nothing else."""

    def __init__(self, rules):
        self.rules, self.blueprint = rules, self

    def values(self, tables):
        return self.chances(tables)

    def chances(self, tables):
        first, second = tables["cards"][:, tables["seat"][0], :2].T // 4
        return np.eye(2)[(first == second).astype(int)]


def redeal(strategy, known, count, rng):
    seen, fits = possible_tables(strategy.rules, known)
    return Redeal(
        strategy, seen, np.arange(count) % len(seen), np.zeros(count, int), rng, fits
    ).run()


def views_of_random_play(rules, rng):
    table, views = new_table(rules, max_hands=2), []
    while table.turn != OVER:
        if table.turn == CHANCE:
            table.deal(rng.choice(table.cards_left(), table.cards_wanted, replace=False))
        else:
            views.append(table.view(table.turn))
            table.act(rng.choice(table.legal_actions()))
    return views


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
    tables = redeal(PairsOnly(rules), known, 400, np.random.default_rng(0))
    assert not tables["met"].any()
    assert (PairsOnly(rules).chances(tables)[:, 1] == 1).all()
    assert (tables["cards"][:, 1, 0] // 4 == tables["cards"][:, 1, 1] // 4).mean() < 0.02


@settings(max_examples=15)
@given(st.sampled_from(GAMES), st.integers(0, 999))
def test_replayed_deals_look_to_the_player_just_as_the_real_one_does(solved, game, seed):
    strategy, rng = make_playbook(solved(game)).strategy, np.random.default_rng(seed)
    known = read_view(strategy.rules, views_of_random_play(strategy.rules, rng)[-1 - seed % 3])
    tables = redeal(strategy, known, 100, rng)
    real = strategy.values(table_of(strategy.rules, known))
    assert strategy.values(tables) == pytest.approx(real.repeat(100, axis=0), nan_ok=True)
    assert all(len(set(cards[:3].ravel())) == 21 for cards in tables["cards"])


def test_the_command_gives_the_pot_as_it_stands_and_the_best_of_its_values(guts, saved):
    asked = f"advise --before in,out {BEATEN[0].replace(' ', ',')} {saved('napalm')}"
    said = guts(asked, "--situation", BEATEN[1]).said
    assert said.startswith("ten-high flush: out.") and "gains $0.90." in said
    assert "Pot $0.90, legs 1,0,0. 3rd to declare, after in, out, round 3" in said
    advice = json.loads(guts(f"{asked} --pot 40 --legs 2,0,1 --format json").out)
    best = max(advice["values"], key=advice["values"].get)
    assert (advice["pot"], advice["score"]) == (40, [2, 0, 1]) and advice["play"][best] >= 0.5
    low, high = advice["value_intervals"][best]
    assert low <= advice["values"][best] <= high


def typed(rules, view):
    """The question that a player with this view would ask."""
    known, names = read_view(rules, view), np.array(rules.actions)
    shown = (f"seat {seat} showed {rules.deck.show(cards)}" for seat, cards in known.shown.items())
    earlier = "; ".join(",".join(each) for each in names[known.earlier])
    cards = " ".join(rules.deck.names[card] for card in view.cards)
    words = cards, names[list(view.before)].tolist(), "; ".join(shown)
    return words, {"earlier": earlier, "seat": view.seat, "legs": view.score, "pot": view.pot}


@settings(max_examples=30)
@given(st.sampled_from(GAMES), st.integers(2, 4), st.integers(0, 999))
def test_what_really_happened_is_never_refused_and_tells_which_pots_are_left(game, seats, seed):
    rules = load_rules(game, seats=seats)
    for view in views_of_random_play(rules, np.random.default_rng(seed))[::-5]:
        words, flags = typed(rules, view)
        assert np.array_equal(
            np.sign(read_question(rules, *words, **flags).pots), np.sign(view.details)
        )


@pytest.mark.parametrize("game", GAMES)
def test_the_advice_the_bot_and_the_values_give_one_answer(game, solved):
    book = make_playbook(solved(game, 2))
    for seed in range(3):
        view = views_of_random_play(book.rules, np.random.default_rng(seed))[-1]
        advice = search(book.strategy, read_view(book.rules, view), size=16)
        assert advice.play[list(view.legal)] == pytest.approx(book.chances(view), abs=0.04)
        assert np.nanmax(advice.values) - advice.values[advice.best] < 0.01 * view.pot


@pytest.mark.parametrize(
    ("cards", "situation", "earlier", "legs"),
    [
        ("As Ad 3c 4h 9s", "seat 0 showed 7c 2d", "", (0, 1)),
        ("7c 2d 3c 4h 9s", "seat 0 showed 7h 2h", "in,in", (0, 0)),
        (*BEATEN, "", (1, 0)),
        (*BEATEN, "out,in; in,in", (1, 1)),
        (*BEATEN, " IN, in;in in; ", (2, 0)),
        ("A K Q J 9 8 7", "", "out,in; out,in", (0, 2)),
    ],
)
def test_the_legs_that_the_earlier_rounds_gave_are_counted(cards, situation, earlier, legs):
    rules = load_rules("napalm", seats=2)
    assert read_question(rules, cards, ["in"], situation, earlier=earlier).legs == legs


def test_a_pot_that_was_declared_for_alone_is_taken():
    known = read_question(load_rules("guts-high-low", seats=2), "A K Q J 9", earlier="out,low")
    assert known.pots == [0.40, 0]


def test_the_command_takes_the_earlier_rounds_and_other_games_refuse_them(guts, refused, saved):
    said = guts("advise A,2,3,4,6", saved("napalm"), "--earlier", "out,out,in").said
    assert "legs 0,0,1." in said and "give --earlier" not in said
    assert "--earlier" in refused("advise AA --earlier in,in")


@pytest.mark.parametrize(
    ("game", "cards", "situation", "flags", "cause"),
    [
        ("napalm", "A K Q J 2", "", {"earlier": "in,out,in; in,in,in"}, "two rounds"),
        ("napalm", "A K Q J 2", "", {"earlier": "in,out"}, "each of the 3 seats"),
        ("napalm", "A K Q J 2", "", {"earlier": "in,out,high"}, "out or in"),
        ("napalm", "A K Q J 2", "", {"earlier": "in,in,out"}, "give the 2 cards"),
        ("napalm", "A K Q J 2", "seat 1 showed 3 3", {"earlier": "in,out,out"}, "never met"),
        ("napalm", "A K Q J 2", "", {"earlier": "out,in,in"}, "give --legs"),
        ("napalm", "A K Q J 2", "seat 1 showed 3 3", {"legs": (1, 0, 0)}, "such as 0,1,0"),
        ("napalm", "A K Q J 2", "", {"earlier": "in,out,out", "first_legs": (2, 0, 0)}, "ends"),
        ("napalm", "A K Q J 2", "", {"pot": 0.30}, "antes since the deal"),
        ("guts-high-low", "A K Q J 2", "", {"earlier": "high,low,out"}, "would have ended"),
        ("guts-high-low", "A K Q J 2 3", "", {"earlier": "low,out,out; out,low,low"}, "again"),
        ("guts-high-low", "A K Q J 2", "low taken", {"earlier": "high,out,out"}, "low alone"),
    ],
)
def test_facts_that_cannot_all_be_true_are_refused(game, cards, situation, flags, cause):
    with pytest.raises(InputError, match=cause):
        read_question(load_rules(game, seats=3), cards, (), situation, **flags)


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
    assert said.startswith("five kings: in") and "Round 2, 5 cards high, fives wild." in said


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


def test_advice_is_alike_in_one_thread_and_in_several(solved, monkeypatch):
    strategy = make_playbook(solved("napalm")).strategy
    known = read_question(strategy.rules, "9 9", ["in"], pot=1.0)
    alone = search(strategy, known, size=16)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    assert search(strategy, known, size=16).values.tolist() == alone.values.tolist()
