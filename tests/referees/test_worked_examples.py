"""The referees give the answers that the rules state, and agree with the two-card referee."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

import pytest

from tests import referee
from tests.referees.pass_the_trash import who_pays
from tests.referees.settlement import settle_drop
from tests.referees.strength import POKER_ORDER, best_play, strength
from tests.referees.three_five_seven import round_strength, settle_round
from tests.referees.turns import next_to_declare, who_is_in

DECK = [rank + suit for rank in referee.ACE_HIGH for suit in referee.SUITS]
MONTE_CARLO = ["straight flush", "trips", "straight", "flush", "pair"]
TABLE_HAND = {"dummy": "always", "dummy_tie": "lose"}
ONE_CARD_RACE = {"suits_break_ties": True, "legs": 3, "legs_hold_pot": True}
GAMES = {
    "house": {"cap": 3, "dummy": "lone"},
    "chaos-ii": {"order": ["straight", "pair", "flush"]},
    "two-card-guts-ii": {"order": ["straight", "pair"], "lowest_straight": "87"},
    "nuclear-guts": {**TABLE_HAND, "weenie": True},
    "two-card-guts-iii": {**TABLE_HAND, "pair_multiple": 2, "aces_multiple": 3},
    "fierce-howdy-doody": {"wild": "3", "low_wild": "K", "showdown": "high-low"},
    "joker-fierce": {"two_wilds_lose": True},
    "tennessee-guts": ONE_CARD_RACE,
    "arkansas-guts": {**ONE_CARD_RACE, "showdown": "low", "aces_low": False},
    "sixty-nine-ii": {
        **TABLE_HAND,
        "showdown": "high-low",
        "best_hand": "69",
        "both_multiple": 2,
        "legs": 3,
    },
}


def deal(text):
    return [hand.split() for hand in text.split(",")]


THREE_HANDS = deal("As Ah, Ks Kh, 7c 2d")


@pytest.mark.parametrize(
    ("rules", "best_first"),
    [
        ({}, "2c 2d 2h, Ac Ad Kh, 2c 2d 3h, As Ks Qs"),
        ({"order": MONTE_CARLO}, "As 2s 3s, Ac Ad Ah, 2c 3d 4h, Ac 2d 3h, Ks As 2s, Ac Ad Kh"),
        ({"order": ["trips", "flush", "straight", "pair"]}, "As 9s 2s, Ks Qs Js, Ac Kd Qh"),
        ({"order": POKER_ORDER}, "2c 2d 2h 2s Joker, As Ks Qs Js Joker, Ac Ad Ah As Kc"),
        ({"order": POKER_ORDER}, "As Ks 9s 4s Joker, Ah Kh Qh 8h 4h, Ac Kd Qh Js Ts"),
        ({"low": True}, "As 2s 3s 4s 5s, 6c 4d 3h 2s As, Kc Qd Jh Ts 9s, Ac Ad 2h 3s 4s"),
    ],
)
def test_hands_fall_in_the_stated_order(rules, best_first):
    strengths = [strength(hand, **rules) for hand in deal(best_first)]
    assert all(better > worse for better, worse in pairwise(strengths))


def test_three_card_hands_have_the_known_counts():
    kinds = Counter(best_play(hand, order=MONTE_CARLO).kind for hand in combinations(DECK, 3))
    assert sorted(kinds.items(), key=lambda item: item[1]) == [
        ("straight-flush", 48),
        ("three-of-a-kind", 52),
        ("straight", 720),
        ("flush", 1096),
        ("pair", 3744),
        ("high-card", 16440),
    ]


@pytest.mark.parametrize("game", GAMES)
def test_both_referees_settle_the_catalogue_alike(game):
    rng, rules = random.Random(game), GAMES[game]
    size = 1 if "legs_hold_pot" in rules else 2
    deck = [card for card in DECK if card[0] in "236789KA"] + ["Joker"] * 2 * ("joker" in game)
    options = {"showdown": "high-low"} if "howdy" in game else {}
    for _ in range(200):
        cards = rng.sample(deck, 4 * size)
        *hands, dummy = (cards[start::4] for start in range(4))
        went_in, score = rng.choices([True, False], k=3), rng.choices(range(3), k=3)
        pot = Fraction(rng.randint(1, 60), 10)
        expected = referee.settle(game, pot, hands, went_in, dummy, score, **options)
        assert settle_drop(pot, hands, went_in, dummy, score, rules)[:4] == expected


def test_loser_of_a_540_pot_pays_the_300_cap():
    result = settle_drop(5.40, THREE_HANDS, [1, 1, 0], cap=3)
    assert (result.cash, result.pot) == ([Fraction("5.40"), -3, 0], 3)


def test_a_30_pot_with_a_5_cap_both_ways_and_three_in_leaves_35():
    result = settle_drop(30, THREE_HANDS, [1, 1, 1], cap=5, cap_winnings=True)
    assert (result.cash, result.next_pot, result.over) == ([5, -5, -5], 35, False)


@pytest.mark.parametrize(("went_in", "next_pot"), [([0, 0, 0], 6), ([1, 1, 0], 3)])
def test_nobody_in_antes_again_only_if_all_fold(went_in, next_pot):
    assert settle_drop(3, THREE_HANDS, went_in, ante=1, reante="nobody-in").next_pot == next_pot


def test_only_the_worst_hand_matches():
    assert settle_drop(3, THREE_HANDS, [1, 1, 1], losers="worst").cash == [3, 0, -3]


def test_a_second_chance_goes_to_those_before_a_lone_player():
    declared = [0, 0, 1, 0, 1, 0]
    asked = [next_to_declare(4, declared[:count], second_chance=True) for count in range(7)]
    assert asked == [0, 1, 2, 3, 0, 1, None]
    assert who_is_in(4, declared, second_chance=True) == [True, False, True, False]
    assert next_to_declare(3, [0, 1, 1], second_chance=True) is None


@pytest.mark.parametrize(
    ("ties", "seats"), [("all", [0, 2, 3]), ("first", [0]), ("dealer-wins", [0, 2])]
)
def test_tied_lowest_cards_pay_as_the_table_says(ties, seats):
    assert who_pays(["As", "2c", "Ah", "Ad"], [3, 3, 3, 3], ties) == seats


def test_nobody_pays_if_that_would_put_everyone_out():
    assert who_pays(["4s", None, "4h"], [1, 0, 1]) == []
    assert who_pays(["4s", None, "4h"], [1, 0, 2]) == [0, 2]


def test_each_round_has_its_own_wild_rank():
    assert round_strength(["3c", "Ks", "Qs"]) == round_strength(["Kc", "Kd", "Qh"])
    royal, fours = deal("7c Ks Qs Js Ts 2d 2h, Ac Ad Ah As 3c 5d 9h")
    assert round_strength(royal) > round_strength(fours)


def test_losers_pay_the_winner_and_only_a_lone_player_gets_a_leg():
    hands = deal("As Ah 2c, Ks Kh 2d, 9c 8d 2h")
    assert settle_round(1, hands, [1, 1, 1])[:4] == ([2, -1, -1], 1, [0, 0, 0], False)
    assert settle_round(1, hands, [1, 1, 0], legs="any").legs == [1, 0, 0]
    assert settle_round(1, hands, [0, 0, 1], [0, 0, 2])[:4] == ([0, 0, 1], 0, [0, 0, 3], True)


def test_a_tie_moves_no_money_and_a_new_deal_is_anted():
    hands = deal("As Ah Kc Qd 9h 4s 2c, Ac Ad Kh Qs 9c 3d 2h")
    assert settle_round(2, hands, [1, 1], ante=1) == ([0, 0], 2, [0, 0], False, True, 4)
