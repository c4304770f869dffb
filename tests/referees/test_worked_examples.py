"""The referees give the answers that the rules state, and agree with the two-card referee."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

import pytest

from tests import referee
from tests.referees.exchange import Exchange, full_deck
from tests.referees.pass_the_trash import who_pays
from tests.referees.settlement import settle_drop
from tests.referees.strength import POKER_ORDER, Dummy, best_play, qualifies, strength
from tests.referees.three_five_seven import round_strength, settle_round
from tests.referees.turns import next_to_declare, who_is_in

DECK = full_deck()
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


@pytest.mark.parametrize(
    ("rules", "hand", "plays_as"),
    [
        ({"wild": "lowest"}, "Ac 9d 4h", "Ac Ad 9h"),
        ({"wild": "lowest"}, "Kc 4d 4h", "Kc Kd Kh"),
        ({"wild": "turned", "turned": "9s"}, "Kc 9d 4h", "Kc Kd 4h"),
        ({"wild": "turned", "turned": "Joker"}, "Kc Jd 4h", "Kc Jd 4h"),
        ({"wild": "2 spades"}, "2c 9s 4h", "4c 4d 4h"),
        ({"wild": "Js Jh"}, "Jh Jd 4h", "Jc Jd 4h"),
        ({"common": 1, "turned": "4s"}, "Kc 4d", "4c 4d Kh"),
        ({"common": 1, "turned": "2s", "wild": "lowest"}, "Kc 4d", "Kc Kd 4h"),
        ({"common": 1, "turned": "9s", "wild": "turned"}, "Kc 4d", "Kc Kd 4h"),
        ({"wild": "2"}, "2c Kh 9h 6h 3h Kd", "Ah Kh 9h 6h 3h"),
        ({"wild": "357"}, "3c 5d 7s 9h Jh Ac Kd", "Kh Qh Jh Th 9h"),
    ],
)
def test_wild_and_common_cards_make_the_best_hand(rules, hand, plays_as):
    order = POKER_ORDER if len(hand.split()) >= 5 else ()
    assert strength(hand.split(), rules, order=order) == strength(plays_as.split(), order=order)


def test_the_dummy_plays_its_best_cards_with_wilds_of_its_own():
    rules = {"dummy_cards": 4, "dummy_wild": "357"}
    dummy, tens, threes = deal("3c Td 8h 2s, Tc Th, 3d 3h")
    assert strength(Dummy(dummy, against=2), rules) == strength(tens)
    assert settle_drop(2, [threes], [1], dummy, rules=rules, dummy="lone").cash == [-2]


def test_a_wild_card_does_not_stand_in_for_the_best_hand():
    hands = deal("3c 3d 3h, Ac Ad Ah, 3c 3d 2h")
    real, aces, made = (strength(hand, best_hand="333", wild="2") for hand in hands)
    assert real > aces > made


@pytest.mark.parametrize(
    ("rules", "just_enough", "too_weak"),
    [
        ({"qualifier": "queen high"}, "Qc 3d 2h", "Jc Td 8h"),
        ({"qualifier": "pair"}, "2c 2d 3h", "Ac Kd Jh"),
        ({"qualifier": "pair of jacks", "wild": "2"}, "Jc 2d 3h", "Tc Td Ah"),
        ({"qualifier": "eight high", "low": True}, "8c 7d 6h", "9c 2d Ah"),
    ],
)
def test_a_qualifier_draws_its_line(rules, just_enough, too_weak):
    assert qualifies(just_enough.split(), **rules)
    assert not qualifies(too_weak.split(), **rules)


@pytest.mark.parametrize(
    ("went_in", "rules", "cash", "pot"),
    [
        ([1, 0, 0], {}, [-2, 0, 0], 4),
        ([1, 0, 0], {"killed_match": False}, [0, 0, 0], 2),
        ([1, 1, 1], {"losers": "worst"}, [-2, 2, -2], 4),
        ([1, 1, 0], {"losers_pay": "winner"}, [-2, 2, 0], 2),
    ],
)
def test_only_a_face_up_wild_card_kills(went_in, rules, cash, pot):
    hands = deal("As Ah 7c, 7d Kh 2c, 9c 8d 2h")
    face_up = [hand[2:] for hand in hands]
    result = settle_drop(2, hands, went_in, wild="7", wild_kills=True, face_up=face_up, **rules)
    assert (result.cash, result.pot) == (cash, pot)


@pytest.mark.parametrize(
    ("went_in", "rules", "cash", "next_pot"),
    [
        ([0, 1, 1], {"qualifier": "pair of aces"}, [0, -2, -2], 6),
        ([0, 1, 1], {"qualifier": "pair of aces", "qualifier_for": "lone"}, [0, 2, -2], 2),
        ([0, 1, 0], {"qualifier": "pair of aces", "qualifier_for": "lone"}, [0, -2, 0], 4),
        ([1, 1, 1], {"losers_pay": "winner"}, [4, -2, -2], 2),
        ([0, 0, 1], {"losers_pay": "winner"}, [0, 0, 2], 0),
        ([0, 1, 1], {"losers_pay": "winner", "dummy": "always"}, [0, -2, -2], 6),
        ([1, 1, 0], {"losers_pay": "winner", "dummy": "always"}, [1, -2, 0], 3),
        ([1, 1, 0], {"exchange_fee": 1, "taken": [1, 2, 0]}, [4, -4, 0], 2),
        ([0, 0, 0], {"weenie_pays": 5, "dealt": THREE_HANDS[::-1]}, [0, 0, -5], 7),
        ([0, 0, 0], {"weenie_pays": "antes", "reante": True}, [-3, 0, 0], 5),
    ],
)
def test_house_rules_move_a_pot_of_two(went_in, rules, cash, next_pot):
    result = settle_drop(2, THREE_HANDS, went_in, ["Ac", "Ad"], ante=1, weenie=True, **rules)
    assert (result.cash, result.next_pot) == (cash, next_pot)


def test_a_second_chance_may_be_only_against_the_dealer():
    assert next_to_declare(3, [0, 0, 1], second_chance="dealer") == 0
    assert next_to_declare(3, [0, 1, 0], second_chance="dealer") is None


@pytest.mark.parametrize(
    ("rules", "turn"), [({}, None), ({"dummy": "lone"}, 1), ({"qualifier": "pair"}, 1)]
)
def test_a_lone_player_exchanges_only_with_something_to_beat(rules, turn):
    assert Exchange({"exchange": 1, **rules}, THREE_HANDS, [0, 1, 0]).turn == turn


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        ({"exchange": [1, 3]}, {0: 1, 1: 5, 3: 10}),
        ({"exchange": 3, "exchange_with_ace": 4}, {0: 1, 1: 5, 2: 10, 3: 10, 4: 1}),
    ],
)
def test_throws_come_in_the_allowed_sizes(rules, counts):
    exchange = Exchange(rules, deal("As 9h 7c 4d 2c, Ks Kh 8c 5d 3c"), [1, 1])
    assert Counter(map(len, exchange.throws())) == counts


def test_the_last_card_is_dealt_before_the_discards_are_shuffled():
    hands = deal("As Ah, Ks Kh, Qs Qh, 7c 2d")
    in_play = {"3c", "4c"}.union(*hands)
    exchange = Exchange({"exchange": 2}, hands, [1, 1, 1, 0], set(DECK) - in_play)
    assert exchange.replacements(2) == {"3c", "4c"}
    exchange.take(["As"], ["3c"])
    assert exchange.replacements(2) == {"4c", "As", "7c", "2d"}
    for impossible in deal("As 7c, 4c Ks, 4c 4c, 4c"):
        with pytest.raises(ValueError):
            exchange.take(["Ks", "Kh"], impossible)
    exchange.take(["Ks", "Kh"], ["4c", "As"])
    assert exchange.replacements(2) == {"7c", "2d"}
    exchange.take([], [])
    assert (exchange.turn, exchange.taken) == (None, [1, 2, 0, 0])
    assert exchange.hands == deal("Ah 3c, 4c As, Qs Qh, 7c 2d")
