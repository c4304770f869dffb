"""The nine one-deal variants: what beats what, and Pass Guts' passing."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from games import load_rules, new_table
from games.drop.deal import PASS_HIGH, PASS_LOW
from games.drop.ranking import rankings
from games.hand_words import type_words
from games.table import IN, OUT, OVER

PLAIN = {"pair": 13 * 6, "high card": 78 * 16}


def level(game, hand):
    rules = load_rules(game)
    return int(rankings(rules)[0].of(np.array(rules.deck.parse(hand))))


@pytest.mark.parametrize(
    ("game", "counts"),
    [
        ("two-card-guts", PLAIN),
        ("nuclear-guts", PLAIN),
        ("two-card-guts-iii", PLAIN),
        ("fierce", PLAIN),
        ("pass-guts", PLAIN),
        ("chaos-ii", {"straight": 13 * 16, "pair": 78, "flush": 65 * 4, "high card": 65 * 12}),
        ("two-card-guts-ii", {"straight": 7 * 16, "pair": 78, "high card": 71 * 16}),
        ("fierce-howdy-doody", {"pair": 78 + 4 * 48, "high card": 66 * 16}),
        ("joker-fierce", {"pair": 78 + 2 * 52, "high card": 78 * 16, "two wilds": 1}),
    ],
)
def test_every_hand_counted_by_type(game, counts):
    rules = load_rules(game)
    (ranking,) = rankings(rules)
    holdings = combinations(range(len(rules.deck)), 2)
    made = map(ranking.made, holdings)
    assert Counter(type_words(each.kind) if each else "two wilds" for each in made) == counts


@pytest.mark.parametrize(
    ("game", "best_first"),
    [
        ("chaos-ii", "AsKd, 3s2d, As2d, AsAd, 2s2d, AsQs, AsJs, 4s2s, AsQd"),
        ("two-card-guts-ii", "AsKd, 8s7d, AsAd, 2s2d, AsQd, As2d, 7s6d"),
        ("fierce-howdy-doody", "3s3d, KsKd, 3s2d, AsKd"),
        ("joker-fierce", "Joker As, KsKd, Joker 2s, AsKd, 3s2d, Joker Joker"),
    ],
)
def test_what_beats_what(game, best_first):
    levels = [level(game, hand) for hand in best_first.split(", ")]
    assert levels == sorted(set(levels), reverse=True)


@pytest.mark.parametrize(
    ("game", "hand", "other"),
    [
        ("chaos-ii", "AsKs", "AhKd"),
        ("fierce-howdy-doody", "3s9d", "9s9h"),
        ("fierce-howdy-doody", "3s3d", "AsAh"),
        ("joker-fierce", "Joker 9d", "9s9h"),
    ],
)
def test_what_ties(game, hand, other):
    assert level(game, hand) == level(game, other)


def all_fold(*hands):
    rules = load_rules("pass-guts", seats=len(hands))
    table = new_table(rules, 3.0)
    for hand in hands:
        table.deal(rules.deck.parse(hand))
    return act(table, *[OUT] * len(hands))


def act(table, *actions):
    for action in actions:
        table.act(action)
    return table


def held(table):
    return [table.rules.deck.show(table.view(player).cards) for player in range(table.rules.seats)]


def test_with_nobody_in_each_passes_the_chosen_card_left_at_once():
    table = act(all_fold("Ks 2s", "Qh 3h", "Jd 4d"), PASS_LOW, PASS_HIGH)
    assert held(table) == ["Ks 2s", "Qh 3h", "Jd 4d"]
    assert held(act(table, PASS_LOW)) == ["Ks 4d", "3h 2s", "Qh Jd"]


def test_after_a_pass_the_same_seat_declares_first_for_the_same_pot():
    table = act(all_fold("Ks 2s", "Qh 3h", "Jd 4d"), *[PASS_LOW] * 3)
    assert (table.turn, table.pot, table.legal_actions()) == (0, 3.0, (OUT, IN))


def test_the_showdown_is_between_the_new_hands():
    table = act(all_fold("As 2s", "9h 2h", "8d 4d"), PASS_LOW, PASS_HIGH, PASS_LOW, IN, IN, OUT)
    assert table.money == pytest.approx((-4, 2, -1))


def test_passing_goes_on_until_someone_is_in():
    table = act(all_fold("Ks 2s", "Qh 3h"), PASS_LOW, PASS_LOW, OUT, OUT, PASS_HIGH, PASS_LOW)
    assert held(table) == ["3h 2s", "Ks Qh"]
    assert (act(table, IN, OUT).turn, table.money) == (OVER, (1.5, -1.5))
