"""Wild cards that change, long hands, and the other rules that bear on what beats what."""

from itertools import combinations

import numpy as np
import pytest

from games import InputError, load_rules
from games.drop.groups import filled
from games.drop.ranking import hands, rankings
from games.drop.strength import strength
from games.loading import headline
from tests.referees.strength import strength as refereed

WILDS = ["lowest", "turned", "spades", "Js Jh", "2 lowest"]


def places(strengths):
    return [sorted(set(strengths)).index(each) for each in strengths]


@pytest.mark.parametrize("wild", WILDS)
@pytest.mark.parametrize(
    ("game", "changes"),
    [("monte-carlo", {}), ("four-two-two", {"cards": 3, "draw": 1}), ("four-two-two", {"draw": 3})],
)
def test_a_wild_card_is_the_best_that_brute_force_finds(game, changes, wild):
    rules = load_rules(game, seats=2, wild=wild, **changes)
    rng, size = np.random.default_rng(0), rules.hand_size + rules.public_cards
    two_suits = np.flatnonzero(np.arange(52) % 4 > 1)  # so that flushes are common
    rows = np.array([rng.permutation(two_suits if row % 2 else 52)[:size] for row in range(24)])
    theirs = []
    for row in np.array(rules.deck.names)[rows].tolist():
        turned = row.pop(rules.cards) if rules.public_cards else None
        theirs.append(refereed(row, rules.model_dump(), turned=turned))
    assert places(rankings(rules)[0].of(rows).tolist()) == places(theirs)


@pytest.mark.parametrize("changes", [{}, {"wild": "", "draw": 3}, {"wild": "spades", "common": 1}])
def test_a_long_hand_gets_the_same_level_once_its_ranks_are_remembered(changes):
    rules = load_rules("four-two-two", seats=2, **changes)
    (ranking,), size = rankings(rules), rules.hand_size
    for seed in range(3):
        rows = np.random.default_rng(seed).random((20_000, 52)).argsort()[:, :size]
        assert (ranking.strengths[ranking.of(rows)] == strength(rules, "high", rows)).all()


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("monte-carlo", {"wild": "lowest"}),
        ("monte-carlo", {"wild": "lowest", "cards": 2, "draw": 1}),
        ("monte-carlo", {"wild": "turned"}),
        ("monte-carlo", {"wild": "hearts"}),
        ("monte-carlo", {"cards": 2, "common": 1}),
        ("three-card-guts", {"wild": "spades", "showdown": "high-low"}),
        ("four-two-two", {}),
        ("deadly-sevens", {"ranks": "2347A"}),
    ],
)
def test_cards_that_are_one_hand_can_come_to_the_same(game, changes):
    rules = load_rules(game, seats=2, **{"ranks": "2345QKA"} | changes)
    dealt, size = hands(rules), len(rules.deck)
    rows = np.random.default_rng(0).random((300, size)).argsort()[:, : dealt.examples.shape[1]]
    for ranking in rankings(rules):
        own, alike = (
            np.sort(np.vstack([ranking.of(some) for some in filled(rules, each)]))
            for each in (rows, dealt.examples[dealt.of_many(rows)])
        )
        assert (own == alike).all()
    assert dealt.counts.sum() == len(list(combinations(range(size), rules.cards))) * (
        (size - rules.cards) ** rules.public_cards
    )
    assert [dealt.parse(name.lower()) for name in dealt.names[::7]] == list(range(len(dealt)))[::7]


def test_with_the_lowest_card_wild_the_other_two_make_a_flush():
    dealt = hands(load_rules("monte-carlo", wild="lowest"))
    assert dealt.words(dealt.parse("As Ks 2h")) == "an ace-high straight flush"
    assert dealt.words(dealt.parse("As Kh 2d")) == "an ace-high straight"
    with pytest.raises(InputError, match="suits matter"):
        dealt.parse("AK2")


def test_a_hand_is_named_beside_the_turned_card():
    dealt = hands(load_rules("two-card-guts", wild="turned"))
    assert dealt.words(dealt.parse("k7 / 7h")) == "a pair of kings"
    assert dealt.names[dealt.parse("Kd 7s/9c")] == "K7/9"
    assert len(dealt.beside("7h")[1]) == 91
    with pytest.raises(InputError, match="--turned"):
        dealt.parse("K7")


@pytest.mark.parametrize(
    ("rule", "typed", "kept", "said"),
    [
        ("wild", "Deuces", "2", "twos wild"),
        ("wild", "low card", "lowest", "each hand's lowest rank wild"),
        ("wild", "one-eyed jacks", "Jh Js", "the jack of hearts and the jack of spades wild"),
        ("wild", ["Spades", 10, 3], "3T spades", "threes, tens and spades wild"),
        ("wild", "two of spades", "2♠", "the two of spades wild"),
        ("qualifier", "Q high", "queen high", "queen high or better to win"),
        ("qualifier", "A Pair", "pair", "pair or better to win"),
        ("qualifier", "jacks or better", "pair of jacks", "pair of jacks or better to win"),
        ("exchange", "2", 2, "exchange up to two cards"),
        ("exchange", "[1, 3]", (1, 3), "exchange exactly one card or three cards"),
        ("exchange", [2], (0, 2), "exchange exactly two cards"),
        ("weenie_pays", "$5", 5, "the weenie pays $5"),
        ("second_chance", "Dealer", "dealer", "a second chance against the dealer"),
    ],
)
def test_a_rule_is_read_as_people_type_it_and_said_in_words(rule, typed, kept, said):
    rules = load_rules("two-card-guts", cards=3, **{rule: typed})
    assert (getattr(rules, rule), headline(rules)[rule]) == (kept, said)
    assert rules.replace() == rules


def test_naming_the_weenies_price_calls_the_weenie_rule():
    assert load_rules(weenie_pays=5).weenie and not load_rules(weenie_pays=5, weenie=False).weenie


@pytest.mark.parametrize(
    "order",
    [
        "royal flush",
        "Royal Flush, Straight Flush, Four of a Kind, Full House, Flush, Straight, "
        "Three of a Kind, Two Pair, One Pair, High Card",
    ],
)
def test_an_order_that_starts_with_a_royal_flush_is_pokers(order):
    assert load_rules("five-card-guts", order=order) == load_rules("five-card-guts")


def test_screw_your_neighbor_is_pass_the_trash():
    assert load_rules("Screw Your Neighbor").game == "pass-the-trash"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"legs": True}, "say how many"),
        ({"legs": "true"}, "say how many"),
        ({"wild": "2s"}, "two ways"),
        ({"wild": "jokers"}, "set jokers"),
        ({"wild": "turned", "common": 1}, "only one card is turned"),
        ({"wild": "7", "wild_kills": True}, "set wild and draw"),
        ({"qualifier": "flush"}, "no hand of this game"),
        ({"qualifier": "good"}, "must be a hand"),
        ({"qualifier_for": "lone"}, "needs a qualifier"),
        ({"dummy": "none", "dummy_wild": "3"}, "need a dummy"),
        ({"dummy_cards": 1}, "2 to seven cards"),
        ({"exchange": 3}, "holds only 2"),
        ({"exchange": "lots"}, "list of the counts"),
        ({"exchange_fee": 0.1}, "need an exchange"),
        ({"cards": 5, "exchange": 3, "exchange_with_ace": 2}, "more than exchange"),
        ({"cards": 5, "exchange": 3, "seats": 9}, "seats must be 2 to 8"),
        ({"weenie_pays": "lots"}, "weenie_pays must be"),
    ],
)
def test_a_mix_that_makes_no_sense_is_refused_in_a_line(changes, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load_rules(**changes)
    assert "\n" not in str(refusal.value)
