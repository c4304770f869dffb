"""The one ranker, against known counts, PokerKit and a referee that tries every wild card."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import RegularLowHand, StandardHighHand

from games import InputError, load_rules
from games.cards import Deck, every_holding
from games.drop.ranking import hands, rankings
from games.ranking import Ranker, card_bits
from tests.referees.strength import strength as refereed

DECK = Deck()
# Short decks make the rare hands common.
SHORT_DECKS = Deck(tuple("2345A")), Deck(tuple("2KA")), Deck(tuple("23456789A"), 2)


def dealt(deck, size, count, seed):
    return np.random.default_rng(seed).random((count, len(deck))).argsort(axis=1)[:, :size]


def places(strengths):
    """Only the order, with ties, so that any two rankers can be compared."""
    ladder = sorted(strengths)
    return [ladder.index(each) for each in strengths]


def census(rules):
    ranking, held = rankings(rules)[0], hands(rules)
    counts = Counter()
    for level, count in zip(ranking.of(held.examples), held.counts, strict=True):
        counts[getattr(ranking.made_by_level[level], "kind", None)] += count
    return list(counts.values())


def beats(rules, better, worse):
    ranking = rankings(rules)[0]
    one, other = (ranking.of(np.array(rules.deck.parse(hand))) for hand in (better, worse))
    return one > other


@pytest.mark.parametrize(
    ("game", "changes", "counts", "different"),
    [
        ("three-card-guts", {}, [18304, 3744, 52], 455),
        ("monte-carlo", {}, [16440, 3744, 1096, 720, 52, 48], 741),
        ("house", {"cards": 4}, [183040, 82368, 2808, 2496, 13], 1820),
        ("five-card-guts", {}, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40], 7462),
        ("five-card-guts", {"showdown": "low"}, [624, 3744, 54912, 123552, 1098240, 1317888], 6175),
    ],
)
def test_hands_have_the_known_counts(game, changes, counts, different):
    rules = load_rules(game, **changes)
    assert census(rules) == counts
    assert len(hands(rules)) == len(rankings(rules)[0]) == different


def test_deuces_wild_has_the_known_counts():
    counts = [799680, 1225008, 95040, 355080, 62232, 14472, 12672, 31552, 2552, 672]
    assert census(load_rules("five-card-guts", wild="2")) == counts


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize(("way", "oracle"), [("high", StandardHighHand), ("low", RegularLowHand)])
def test_hands_are_ordered_as_pokerkit_orders_them(size, way, oracle):
    for deck in (DECK, *SHORT_DECKS):
        cards = dealt(deck, size, 25, size)
        ours = Ranker(way).strength(card_bits(deck)[cards].sum(axis=1))
        theirs = [oracle.from_game(deck.show(hand).replace(" ", "")) for hand in cards]
        assert places(ours) == places(theirs)


@pytest.mark.parametrize("size", range(1, 8))
@pytest.mark.parametrize("way", ["high", "low"])
def test_a_wild_card_is_the_best_that_brute_force_finds(size, way):
    for deck in (Deck(tuple("345TJQKA"), 2, 1), Deck(tuple("23479A"), 4, 1)):
        cards = dealt(deck, size, 30, size)
        ranker = Ranker(way, wild="3")
        holdings = card_bits(deck)[cards].sum(axis=1)
        few = ranker.wilds(holdings) <= (2 if size <= 5 else 1)  # brute force is slow with more
        order = ["straight-flush", "quads", "full-house", "flush", "straight", "trips", "two-pair"]
        rules = {"wild": "3", "low_wild": "3", "order": [*order, "pair"] if size >= 5 else []}
        names = np.array(deck.names)[cards[few]].tolist()
        theirs = [refereed(hand, rules, low=way == "low") for hand in names]
        assert places(ranker.strength(holdings[few])) == places(theirs)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from(["high", "low"]), st.sampled_from(SHORT_DECKS))
def test_a_wild_card_stands_for_a_rank_of_the_deck(seed, way, deck):
    """With one suit to spare, each stand-in is a real card, which the ranker can try."""
    ranker, bits = Ranker(way, ranks=deck.ranks), card_bits(Deck(deck.ranks, 4, 1))
    offsuit = [
        card for card in range(len(bits) - 1) if card % 4 == 1 + card // 4 % 2 or card % 4 == 3
    ]
    held = bits[np.random.default_rng(seed).permutation(offsuit)[:3]].sum()
    stand_ins = bits[:-1:4]
    assert ranker.strength(np.array(held + bits[-1])) == ranker.strength(held + stand_ins).max()


@settings(max_examples=40)
@given(st.sets(st.integers(0, 53), min_size=6, max_size=7), st.sampled_from(["high", "low"]))
def test_a_long_hand_is_its_best_five_cards(cards, way):
    ranker, bits = Ranker(way, wild="27"), card_bits(Deck(jokers=2))
    fives = bits[list(combinations(cards, 5))].sum(axis=1)
    assert ranker.strength(bits[list(cards)].sum()) == ranker.strength(fives).max()


@pytest.mark.parametrize(
    ("game", "changes", "better", "worse"),
    [
        ("three-card-guts", {}, "2s 2d 2c", "As Ad Kc"),
        ("three-card-guts", {}, "2s 2d 3c", "As Ks Qs"),
        ("monte-carlo", {}, "As 2s 3s", "Ac Ad Ah"),
        ("monte-carlo", {}, "2s 3d 4c", "As 2d 3c"),
        ("monte-carlo", {}, "As 2d 3c", "As Ks Js"),
        ("monte-carlo", {}, "2s 2d 3c", "Ks Ad 2c"),
        ("monte-carlo", {"order": "trips,flush,straight,pair"}, "As Ks Js", "4s 5s 6s"),
        ("five-card-guts", {"jokers": 1}, "2s 2d 2c 2h Joker", "As Ks Qs Js Ts"),
        ("five-card-guts", {"showdown": "low"}, "As 2s 3s 4s 5s", "As 2d 3c 4h 6s"),
        ("chaos-ii", {"order": "straight-flush,pair"}, "2s 3s", "As Ad"),
        ("chaos-ii", {"order": "straight-flush,pair"}, "2s 2d", "As Kd"),
    ],
)
def test_what_beats_what(game, changes, better, worse):
    assert beats(load_rules(game, **changes), better, worse)


@pytest.mark.parametrize(
    "typed",
    [
        "straight-flush,trips,straight,flush,pair",
        "Straight Flush, Three of a Kind, straight, flush, one pair, high card",
        "straight_flush > trips > straight > flush > pair",
        '["straight-flush", "trips", "straight", "flush", "pair"]',
    ],
)
def test_an_order_however_it_is_typed(typed):
    assert load_rules("monte-carlo", order=typed) == load_rules("monte-carlo")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"order": "straight,flush,pair"}, "add trips$"),
        ({"cards": 5}, "add quads, full-house, two-pair$"),
        ({"order": "pair,trips"}, "poker's order"),
        ({"order": "flush,straight-flush,trips,pair"}, "straight-flush before"),
        ({"order": "trips,pair,pair"}, "twice"),
        ({"order": "straight flush pair"}, "two ways"),
    ],
)
def test_an_order_that_leaves_doubt_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        load_rules("monte-carlo", **changes)


@pytest.mark.parametrize(
    ("game", "typed", "name", "words"),
    [
        ("house", "ace nine", "A9", "ace-nine high"),
        ("house", "4s 4d", "44", "a pair of fours"),
        ("tennessee-guts", "nine of clubs", "9c", "the nine of clubs"),
        ("three-card-guts", "2 9 a", "A92", "ace-nine high"),
        ("three-card-guts", "A♠ 9♦ 5♦", "A95", "ace-nine-five high"),
        ("three-card-guts", "four-four-deuce", "442", "a pair of fours"),
        ("three-card-guts", "A77", "77A", "a pair of sevens with an ace"),
        ("three-card-guts", "10 10 10", "TTT", "three tens"),
        ("monte-carlo", "2ka suited", "AK2s", "an ace-king-high flush"),
        ("monte-carlo", "As 2d 3", "A32o", "a three-high straight"),
        ("five-card-guts", "4 K A 4 K", "KK44A", "kings and fours with an ace"),
        ("five-card-guts", "33666", "66633", "sixes full of threes"),
    ],
)
def test_a_hand_is_typed_named_and_said(game, typed, name, words):
    held = hands(load_rules(game))
    assert (held.names[held.parse(typed)], held.words(held.parse(typed))) == (name, words)


@pytest.mark.parametrize(
    "changes", [{}, {"wild": "3", "jokers": 2}, {"cards": 2, "draw": 1}, {"suits": 1, "seats": 2}]
)
def test_any_cards_in_any_order_are_the_hand_that_their_text_names(changes):
    rules = load_rules("monte-carlo", **changes)
    held, cards = hands(rules), dealt(rules.deck, rules.cards, 300, 1)
    assert held.of_many(cards).tolist() == [held.parse(rules.deck.show(hand)) for hand in cards]
    assert [held.parse(name.lower()) for name in held.names] == list(range(len(held)))


@given(st.integers(1, 9), st.integers(1, 5))
def test_every_holding_is_listed_once(deck_size, count):
    listed = list(map(tuple, every_holding(deck_size, count).tolist()))
    assert listed == list(combinations(range(deck_size), count))
