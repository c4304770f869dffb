import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules
from games.drop.ranking import hands
from solver.ranges import (
    describe_range,
    format_range,
    parse_player_range,
    parse_range,
    read_range_file,
    threshold_text,
)

DECKS = [
    hands(rules)
    for rules in (
        *map(load_rules, ("house", "chaos-ii", "joker-fierce", "arkansas-guts")),
        load_rules("chaos-ii", jokers=2),
        load_rules("house", cards=1, suits=1, ranks=30),
        load_rules("three-card-guts"),
        load_rules("monte-carlo"),
        load_rules("monte-carlo", wild="2", jokers=1),
        load_rules("five-card-guts", ranks="9TJQKA", seats=2),
        load_rules(wild="turned", ranks="9TJQKA"),
        load_rules("chaos-ii", common=1, ranks="JQKA", seats=2, order="trips,straight,flush,pair"),
        load_rules(wild="spades", ranks="9TJQKA"),
        load_rules("chaos-ii", wild="Js Jh", ranks="9TJQKA"),
        load_rules("five-card-draw", ranks="9TJQKA", seats=2),
        load_rules("four-two-two", ranks="2TJQKA", seats=2),
    )
]
HOUSE, SUITED, ONE_CARD, LOW_CARD = DECKS[:4]
THREE, MONTE_CARLO, _, FIVE, TURNED, _, WILD_SUIT, _, DRAW, FOUR = DECKS[6:]


def played(text, dealt=HOUSE):
    return {
        dealt.names[hand]: often for hand, often in enumerate(parse_range(text, dealt)) if often
    }


def test_plus_climbs_the_pairs_or_the_second_card():
    pairs = {rank * 2: 1 for rank in "23456789TJQKA"}
    assert played("22+,A9+,A8:0.34") == pairs | {f"A{r}": 1 for r in "9TJQK"} | {"A8": 0.34}


@pytest.mark.parametrize(
    "typed",
    [
        "22+ a9+ 8A : 34%",
        " 22+ ;A-9+,\r\nA 8:.34,",
        ">=A8,A8:0.34",
        "AA-22,A9\u2013AK,A8o:0.34,A8s:0.34",
    ],
)
def test_a_range_reads_the_same_however_it_is_typed(typed):
    assert format_range(parse_range(typed, HOUSE), HOUSE) == "22+,A9+,A8:0.34"


def test_a_hand_without_suits_is_every_suit():
    assert played("AQ+,K9s", SUITED).keys() == {"AQs", "AQo", "AKs", "AKo", "K9s"}
    assert played("3h+", LOW_CARD).keys() == {"3h", "3s", "2c", "2d", "2h", "2s"}
    assert played("K+", ONE_CARD).keys() == {"K", "A", "Joker"}


@pytest.mark.parametrize(
    "bad", ["A1+", "A9-K5", "A8:1.5", "A8:", "A8:nan", "A8:0,34", "AKQ", "AAs", "A9-", "+"]
)
def test_an_error_points_at_the_bad_part(bad):
    with pytest.raises(InputError) as error:
        parse_range(f"22+,{bad},K7", HOUSE)
    assert repr(bad) in str(error.value)


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("K7s", {"K7": 1 / 4}),
        ("QTs,QTo:0.5", {"QT": 0.625}),
        ("QTo:0.5,QTs", {"QT": 0.625}),
        ("9s9h", {"99": 1 / 6}),
        ("9s9h,9h9s,9♠ 9♦", {"99": 2 / 6}),
        ("AKs,AKo:0", {"AK": 1 / 4}),
        ("AK,AsKd:0", {"AK": 15 / 16}),
        ("AsKd:0,AK", {"AK": 1}),
        ("AsKs,AKs", {"AK": 1 / 4}),
        ("AsK", {"AK": 1 / 4}),
        ("AsQs+", {"AQ": 1 / 16, "AK": 1 / 16}),
        ("JTs-87s", dict.fromkeys(("JT", "T9", "98", "87"), 1 / 4)),
        ("86o-T8o", dict.fromkeys(("T8", "97", "86"), 3 / 4)),
        ("AA,[25]QQ,JJ[/25],[50.0]TT[/50.0]", {"AA": 1, "QQ": 0.25, "JJ": 0.25, "TT": 0.5}),
        ("AA, 25%(QQ, JJ) TT", {"AA": 1, "QQ": 0.25, "JJ": 0.25, "TT": 1}),
        ("AA:0,22:1", {"22": 1}),
    ],
)
def test_a_hand_is_played_as_often_as_its_combinations_are_named(text, shares):
    assert played(text) == pytest.approx(shares)


def test_named_suits_are_a_share_in_every_game():
    assert played("AsKs,AhKd", SUITED) == pytest.approx({"AKs": 1 / 4, "AKo": 1 / 12})
    assert played("Kh", ONE_CARD) == {"K": 1 / 4}
    assert played("AKQs,7s7hAd", THREE) == pytest.approx({"AKQ": 1 / 16, "77A": 1 / 24})


def test_a_holdem_range_keeps_its_count_of_combinations():
    text = "55+,A2s+,K9s+,QTs+,JTs-87s,ATo+,KQo:0.25"
    assert parse_range(text, HOUSE) @ HOUSE.counts == 60 + 48 + 16 + 8 + 16 + 48 + 3


@pytest.mark.parametrize(
    ("dealt", "said", "written"),
    [
        (HOUSE, "Ax", "A2+"),
        (HOUSE, "Kxs+", "K2s+,A2s+"),
        (HOUSE, "K2 or better", "22+,A2+,K2+"),
        (HOUSE, "Any King or Better", ">=K2"),
        (HOUSE, "king high and up", ">=K2"),
        (HOUSE, "any pair", "22+"),
        (HOUSE, "any pair or any ace", "22+,A2+"),
        (HOUSE, "any king", "KK,AK,K2+"),
        (HOUSE, "jacks or better", "JJ+"),
        (HOUSE, "kings and queens", "KK,QQ"),
        (HOUSE, "ace-nine or better", ">=A9"),
        (HOUSE, "any two", "all"),
        (SUITED, "any straight", "AK-32,A2"),
        (ONE_CARD, "a king or better", "K+"),
        (THREE, "K42+", ">=K42"),
        (THREE, "K-4-2 or better", ">=K42"),
        (THREE, "A9+", ">=A92"),
        (THREE, "ace-nine high", "A98-A92"),
        (THREE, "Kxx", "KQJ-K32"),
        (THREE, "any pair", ">=223"),
        (THREE, "22+", ">=223"),
        (THREE, "a pair of fours", "44x"),
        (THREE, "trips", "222+"),
        (THREE, "22-66", "66A-223"),
        (MONTE_CARLO, "any flush or better", ">=532s"),
        (FIVE, "two pair or better", ">=TT99J"),
        (TURNED, "any pair", ">=99/T"),
        (TURNED, "9a/9, KsQd/9h", "A9/9,KQ/9"),
        (WILD_SUIT, "two kings or better", "WildK+"),
        (DRAW, "two jacks or better", "JJ+"),
        (FOUR, "KKAQ", "KKAQo,KKAQs"),
        (FIVE, "AA KK", "AAxxx,KKxxx"),
    ],
)
def test_a_range_can_be_said_as_players_say_it(dealt, said, written):
    assert played(said, dealt) == played(written, dealt) != {}


@pytest.mark.parametrize("dealt", [HOUSE, THREE, MONTE_CARLO, FIVE])
def test_a_threshold_in_words_reads_back_exactly(dealt):
    for hand in range(0, len(dealt), 7):
        go_in = parse_range(f"{dealt.words(hand)} or better", dealt)
        assert (go_in == (np.arange(len(dealt)) >= hand)).all(), dealt.words(hand)


@pytest.mark.parametrize(
    ("lone", "better", "exactly"),
    [
        ("K2+", ">=K2", "KQ-K2"),
        ("A9+:0.5", ">=A9", "AK-A9:0.5"),
        ("K9s+", ">=K9", "KQ-K9:0.25"),
        ("any king", ">=K2", "KK,AK,KQ-K2"),
    ],
)
def test_a_player_who_may_fold_better_hands_is_refused_with_both_spellings(lone, better, exactly):
    with pytest.raises(InputError, match=f"'{better}'.*'{exactly}'"):
        parse_player_range(lone, HOUSE)
    assert (parse_player_range(exactly, HOUSE) == parse_range(lone, HOUSE)).all()


@pytest.mark.parametrize(
    "text", ["22+", "88+", "22+,K2+", ">=K2", "K2 or better", "any pair", "K7"]
)
def test_a_player_with_one_meaning_is_seated(text):
    assert (parse_player_range(text, HOUSE) == parse_range(text, HOUSE)).all()


@pytest.mark.parametrize(
    ("dealt", "text", "words"),
    [
        (HOUSE, ">=K2", "king-two high or better (34% of hands)"),
        (HOUSE, "22+,K9+", "a pair of twos or better; king-nine high up to king-queen high (11%"),
        (HOUSE, "K7s", "king-seven high, 25% of the time (0.3% of hands)"),
        (HOUSE, "AA,QQ,TT,88,66", "some or all of 2 more, down to a pair of sixes (2.3% of hands)"),
        (THREE, "K42+", "king-four high or better (5"),
        (HOUSE, "none", "no hand"),
    ],
)
def test_a_range_is_read_back_in_words_with_its_share(dealt, text, words):
    assert words in describe_range(parse_range(text, dealt), dealt)


@pytest.mark.parametrize("piece", ["1", "A-", "[1]", "x"])
def test_a_runaway_term_is_refused_briefly(piece):
    with pytest.raises(InputError, match="too long") as error:
        parse_range(piece * 50_000, HOUSE)
    assert len(str(error.value)) < 200


def test_a_range_file_saved_by_notepad(tmp_path):
    (tmp_path / "ann.txt").write_bytes("# Ann\r\n22+\r\n\r\nA9+ # aces\r\n".encode("utf-8-sig"))
    assert format_range(read_range_file(tmp_path / "ann.txt", HOUSE), HOUSE) == "22+,A9+"


def test_a_range_file_may_give_each_spot(tmp_path):
    (tmp_path / "all.txt").write_text("1st to declare\t22+\n2nd to declare, after out\tall\n")
    ranges = read_range_file(tmp_path / "all.txt", HOUSE)
    assert [format_range(go_in, HOUSE) for go_in in ranges] == ["22+", "all"]


def test_hundreds_of_hands_are_written_as_stretches():
    go_in = parse_range(">=K42,K42:0.4,A98-A92:0", THREE)
    assert format_range(go_in, THREE) == "AT2+,A87-K43,K42:0.4"
    go_in[:100:5] = 1
    assert threshold_text(go_in, THREE) == "K42 (40%) but 27 hands differ, in 7.8% of deals"


def test_many_exceptions_to_a_threshold_are_told_as_ranges():
    go_in = parse_range(">=K7,K7:0.4,T8-T3,92:0.3,A2:0,A3:0.5", HOUSE)
    assert threshold_text(go_in, HOUSE) == "K7 (40%) but also T8-T3, 92:0.3; only A3:0.5; not A2"


@settings(max_examples=40)
@given(st.sampled_from(DECKS), st.integers(0, 2**32), st.floats(0, 1))
def test_any_strategy_survives_being_written_and_read(dealt, seed, share):
    random = np.random.default_rng(seed)
    mixed = random.choice([0, 0.5, random.random() ** 9], len(dealt))
    go_in = np.where(random.random(len(dealt)) < share, 1.0, mixed)
    assert parse_player_range(format_range(go_in, dealt), dealt) == pytest.approx(go_in, abs=1e-6)


@given(st.sampled_from(DECKS), st.text("AK92T10sox+-:,.%>= ", max_size=10))
def test_any_text_is_a_range_or_an_input_error(dealt, text):
    try:
        go_in = parse_range(text, dealt)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert ((go_in >= 0) & (go_in <= 1)).all()
