import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules
from games.drop.ranking import hands
from solver.ranges import format_range, parse_range, threshold_text

DECKS = [
    hands(rules)
    for rules in (
        *map(load_rules, ("house", "chaos-ii", "joker-fierce", "arkansas-guts")),
        load_rules("chaos-ii", jokers=2),
        load_rules("house", cards=1, suits=1, ranks=30),
    )
]
HOUSE, SUITED, ONE_CARD, LOW_CARD = DECKS[:4]


def played(text, dealt=HOUSE):
    return {
        dealt.names[hand]: often for hand, often in enumerate(parse_range(text, dealt)) if often
    }


def test_plus_climbs_the_pairs_or_the_second_card():
    pairs = {rank * 2: 1 for rank in "23456789TJQKA"}
    assert played("22+,A9+,A8:0.34") == pairs | {f"A{r}": 1 for r in "9TJQK"} | {"A8": 0.34}


@pytest.mark.parametrize(
    "typed",
    ["22+ a9+ 8A : 34%", " 22+ ;A-9+,\r\nAs 8d:.34,", ">=A8,A8:0.34", "AA-22,A9\u2013AK,A8o:0.34"],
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


def test_many_exceptions_to_a_threshold_are_told_as_ranges():
    go_in = parse_range(">=K7,K7:0.4,T8-T3,92:0.3,A2:0,A3:0.5", HOUSE)
    assert threshold_text(go_in, HOUSE) == "K7 (40%) but also T8-T3, 92:0.3; only A3:0.5; not A2"


@settings(max_examples=40)
@given(st.sampled_from(DECKS), st.integers(0, 2**32), st.floats(0, 1))
def test_any_strategy_survives_being_written_and_read(dealt, seed, share):
    random = np.random.default_rng(seed)
    mixed = random.choice([0, 0.5, random.random() ** 9], len(dealt))
    go_in = np.where(random.random(len(dealt)) < share, 1.0, mixed)
    assert parse_range(format_range(go_in, dealt), dealt) == pytest.approx(go_in, abs=1e-6)


@given(st.sampled_from(DECKS), st.text("AK92T10so+-:,.%>= ", max_size=10))
def test_any_text_is_a_range_or_an_input_error(dealt, text):
    try:
        go_in = parse_range(text, dealt)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert ((go_in >= 0) & (go_in <= 1)).all()
