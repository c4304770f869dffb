"""A hand said in words is the hand that a player means, wherever it is typed."""

import pytest

from games import InputError, load_rules
from games.cards import read_cards
from games.drop.ranking import hands
from solver.ranges import parse_range

TWO, THREE = hands(load_rules()), hands(load_rules("three-card-guts"))


@pytest.mark.parametrize(
    ("ranks", "spellings"),
    [
        ("KK", "two kings; Two Kings; 2 kings; two Ks; kings; pocket kings; a pair of K's"),
        ("99", "pair of nines; a pair of 9s; two 9s; nine nine; one pair of nines"),
        ("66", "two sixes; sixes; pair of 6s"),
        ("22", "two twos; two deuces; twos; two two; two 2s"),
        ("K2", "king two; king-two high; a king and a two; king deuce"),
        ("2K", "two king; two, king; two of spades, king of hearts; 2 Ks"),
        ("A9", "a 9; ace nine; an ace and a nine; A and 9; the ace of clubs with a 9"),
        ("JJ9", "two jacks, nine; two jacks and a nine; a pair of jacks with a 9 kicker"),
        ("AKQJ", "A KQJ; a k q j; ace-king-queen-jack high"),
        ("AKK", "ace, two kings; an ace and two kings"),
        ("777", "three sevens; 3 sevens; three 7s; trip sevens; a set of sevens"),
        ("KK99A", "two pair, kings and nines, ace; two kings, two nines and an ace"),
        ("KKK99", "kings full of nines; a full house, three kings and two nines"),
        ("TTTT3", "four tens, three; quad 10s and a trey"),
        ("JokerJoker", "two jokers"),
    ],
)
def test_words_name_their_cards(ranks, spellings):
    for text in spellings.split("; "):
        assert "".join(rank for rank, _ in read_cards(text)) == ranks, text


def test_a_plural_is_not_the_mark_of_a_suited_hand():
    suited = hands(load_rules("chaos-ii"))
    said = ("two kings", "two 9s", "king two suited", "K2s", "king two offsuit")
    assert [suited.names[suited.parse(text)] for text in said] == ["KK", "99", "K2s", "K2s", "K2o"]


def test_a_set_too_large_for_the_game_is_refused():
    with pytest.raises(InputError, match="two cards"):
        TWO.parse("three sevens")


@pytest.mark.parametrize(
    ("dealt", "said", "written"),
    [
        (TWO, "two kings or better", "KK+"),
        (TWO, "2 kings, pair of 9s", "KK,99"),
        (TWO, "two twos+", "22+"),
        (TWO, "king two or better", ">=K2"),
        (THREE, "two kings or better", ">=KK2"),
        (THREE, "two jacks, nine or better", ">=JJ9"),
        (THREE, "two jacks and a nine", "JJ9"),
        (THREE, "three 7s, two aces", "777,AAx"),
    ],
)
def test_a_range_takes_the_same_words(dealt, said, written):
    assert (parse_range(said, dealt) == parse_range(written, dealt)).all()


def test_advice_for_two_kings_is_for_the_pair(guts):
    assert guts("advise --seats 2", "two kings").out.startswith("KK: in.")
