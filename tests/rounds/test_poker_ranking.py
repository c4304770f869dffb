from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pokerkit import RegularLowHand, StandardHighHand

from games.cards import Deck
from games.rounds.ranking import BEST_LOW, WIDTH, card_bits, holding, strength
from games.rounds.words import hand_words

DECK = Deck()


def rank(text, way):
    return int(strength(np.array(holding(DECK, DECK.parse(text))), way))


def every_holding(size):
    cards = np.fromiter(chain.from_iterable(combinations(range(52), size)), np.int8)
    return sum(card_bits(DECK)[column] for column in cards.reshape(-1, size).T)


def census(strengths):
    return np.bincount(strengths >> 2 * WIDTH).tolist(), len(np.unique(strengths))


def test_five_card_hands_have_the_known_counts():
    parts = np.array_split(every_holding(5), 200)
    high, low = (np.concatenate([strength(p, way) for p in parts]) for way in ("high", "low"))
    assert census(high) == ([1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40], 7462)
    assert census(BEST_LOW - low) == ([1317888, 1098240, 123552, 54912, 0, 0, 3744, 624], 6175)


def test_four_cards_make_no_straight_or_flush():
    holdings = every_holding(4)
    counts = ([183040, 82368, 2808, 2496, 0, 0, 0, 13], 1820)
    assert census(strength(holdings, "high")) == counts
    assert census(BEST_LOW - strength(holdings, "low")) == counts


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize(("way", "oracle"), [("high", StandardHighHand), ("low", RegularLowHand)])
def test_hands_are_ordered_as_pokerkit_orders_them(size, way, oracle):
    rng = np.random.default_rng(size)
    # Short decks make the rare hands common.
    for deck in (DECK, Deck(tuple("2345A")), Deck(tuple("2KA")), Deck(tuple("23456789A"), 2)):
        hands = [rng.permutation(len(deck))[:size] for _ in range(30)]
        ours = strength(np.array([holding(deck, hand) for hand in hands]), way)
        theirs = [oracle.from_game(deck.show(hand).replace(" ", "")) for hand in hands]
        for a, b in combinations(range(len(hands)), 2):
            assert np.sign(ours[a] - ours[b]) == (theirs[a] > theirs[b]) - (theirs[a] < theirs[b])


@given(st.sets(st.integers(0, 51), min_size=2, max_size=4), st.data())
def test_short_hands_go_by_repeats_and_then_by_rank(cards, data):
    other = data.draw(st.sets(st.integers(0, 51), min_size=len(cards), max_size=len(cards)))

    def by_hand(hand, shift):
        ranks = [(card // 4 + shift) % 13 for card in hand]
        return list(zip(*sorted(((ranks.count(r), r) for r in ranks), reverse=True), strict=True))

    holdings = np.array([holding(DECK, cards), holding(DECK, other)])
    high, low = strength(holdings, "high"), strength(holdings, "low")
    assert (high[0] > high[1]) == (by_hand(cards, 0) > by_hand(other, 0))
    assert (low[0] > low[1]) == (by_hand(cards, 1) < by_hand(other, 1))


@given(st.sets(st.integers(0, 51), min_size=6, max_size=7), st.sampled_from(["high", "low"]))
def test_a_long_hand_is_its_best_five_cards(cards, way):
    fives = np.array([holding(DECK, five) for five in combinations(cards, 5)])
    assert strength(np.array(holding(DECK, cards)), way) == strength(fives, way).max()


@pytest.mark.parametrize(
    ("cards", "way", "words"),
    [
        ("As 9d", "high", "A-9 high"),
        ("6s 6d", "high", "pair of sixes"),
        ("Ts Td 4c 4d 2s 2h Kd", "high", "two pair, tens up"),
        ("As 2d 3c 4d 5s", "high", "five-high straight"),
        ("As 2s 3s 4s 5s", "low", "5-4 low"),
        ("Ks Kd Kc 4d 4s 4h", "high", "kings full"),
        ("Ks Kd Kc 4d 4s 4h", "low", "fours full"),
        ("As Ad 8c 6d", "low", "pair of aces"),
    ],
)
def test_hands_are_named_in_pokers_words(cards, way, words):
    assert hand_words(rank(cards, way), way) == words
