import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from games import InputError, describe, load_rules
from games.drop.ranking import hands
from games.errors import suggestion
from games.money import dollars, parse_dollars

HOUSE = hands(load_rules())


@pytest.mark.parametrize("text", ["a9", "9A", "A-9", "A9o", "A9s", "As 9d", "A♠9♦", " 9d, AS "])
def test_one_hand_however_it_is_typed(text):
    assert HOUSE.names[HOUSE.parse(text)] == "A9"


def test_ten_is_t():
    assert HOUSE.parse("10 5") == HOUSE.parse("510") == HOUSE.parse("T5")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("As As", "twice"),
        ("A1", "not a rank"),
        ("AKQ", "two cards"),
        ("", "two cards"),
        ("AAs", "suited"),
    ],
)
def test_a_bad_hand_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        HOUSE.parse(text)


def test_where_flushes_count_a_hand_needs_its_suits():
    chaos = hands(load_rules("chaos-ii"))
    assert [chaos.names[chaos.parse(t)] for t in ("9s As", "9s Ad", "9ao", "99")] == [
        "A9s",
        "A9o",
        "A9o",
        "99",
    ]
    with pytest.raises(InputError, match="suits matter"):
        chaos.parse("A9")


@given(st.text(alphabet="aAkK10952sShdo♠ -,Joker", max_size=8))
def test_any_text_is_a_hand_or_a_clear_error(text):
    try:
        assert 0 <= HOUSE.parse(text) < 91
    except InputError as error:
        assert "\n" not in str(error)


@given(st.integers(1, 10**11))
def test_dollars_read_back_as_written(cents):
    assert parse_dollars(dollars(cents / 100), "pot") == cents / 100


@pytest.mark.parametrize("amount", [0, -1, "nan", float("inf"), "5,40", "five", "", 1e10, True])
def test_a_bad_amount_is_refused(amount):
    with pytest.raises(InputError, match="pot must be"):
        parse_dollars(amount, "pot")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seats": 1}, "2 to 25"),
        ({"seats": 26}, "2 to 25"),
        ({"cap": 0}, "'none' for no cap"),
        ({"wenie": True}, "did you mean 'weenie'"),
        ({"dummy": "often"}, "'none', 'lone' or 'always'"),
        ({"ranks": 3}, "need 14 cards"),
        ({"draw": 6, "seats": 2}, "at most seven cards"),
        ({"cards": 5, "seats": 10}, "2 to 9 in this game, not 10; 10 seats need 55 cards"),
        ({"loosers": "worst"}, "did you mean 'losers'"),
        ({"pokers": 1}, "did you mean 'jokers'"),
        ({"blinds": 1}, "'guts rules' lists them"),
        ({"winners": 1}, "'guts rules' lists them"),
        ({"second_chance": True}, "in turn"),
        ({"cap_winnings": True, "cap": None}, "needs a cap"),
        ({"reante": "often"}, "true, false or 'nobody-in'"),
        ({"seats": 10**9000}, "so large"),
        ({"seats": np.array([2, 3])}, "seats cannot be"),
        ({"name": "a\x1b[31m"}, "plain text"),
    ],
)
def test_bad_rules_are_refused_with_the_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        load_rules("house", **changes)


def test_a_game_goes_by_id_name_or_alias_in_any_case():
    assert {load_rules(name).game for name in ("BULLETS", "two card guts", "Two_Card_Guts")} == {
        "two-card-guts"
    }
    assert load_rules("3-card guts").game == "three-card-guts"
    with pytest.raises(InputError, match="did you mean 'fierce'"):
        load_rules("feirce")


def test_a_rule_of_another_family_gets_no_far_fetched_suggestion():
    with pytest.raises(InputError, match="'guts rules' lists them"):
        load_rules("pass-the-trash", losers="worst")
    assert suggestion("losers", ["jokers"], "none") == "none"


def test_numpy_values_are_rules_like_any_other():
    changes = {"seats": np.int8(4), "ante": np.float32(0.1), "cap": np.array(5), "weenie": np.True_}
    assert load_rules(**changes, order=np.array(["pair"])) == load_rules(
        seats=4, cap=5, weenie=True
    )


def test_a_stake_is_shown_in_full():
    assert "antes $0.125 " in describe(load_rules(ante=0.125))[0]


@pytest.mark.parametrize("game", ["x" * 300, "x" * 300 + ".toml", "a\0.toml", "/", None])
def test_a_game_that_is_no_file_is_refused(game):
    with pytest.raises(InputError):
        load_rules(game)


def test_rules_are_frozen():
    with pytest.raises(ValidationError):
        load_rules().cap = 5


def test_a_rules_file_saved_by_notepad(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_bytes(
        'format = "1"\r\nGame = "House"\r\n\r\nCap = "$5"\r\ndummy-tie = "Lose"\r\n'.encode(
            "utf-8-sig"
        )
    )
    assert load_rules(path, seats=4) == load_rules(cap=5, dummy_tie="lose", seats=4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"cap = $5", "not valid TOML"),
        (b"format = 2", "upgrade"),
        (b'format = "one"', "write format = 1"),
        (b"cap = " + b"[" * 7_000 + b"]" * 7_000, "nests over"),
        (b"cap = " + b"[" * 30 + b"]" * 30, "nests over"),
        (b"a." * 7_000 + b"a = 1", "nests over"),
        (b"[" + b'"a".' * 3_000 + b"a]", "nests over"),
        (b"seats = " + b"9" * 9_000, "too long"),
        (b"ranks = [0x" + b"f" * 9_000 + b"]", "too long"),
        (b"#" * 60_000, "over 16,000 bytes"),
        ("cap = 5".encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_rules_file_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "ours.toml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_rules(tmp_path / "ours.toml")
