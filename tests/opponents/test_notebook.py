"""A notebook reads the same however it is saved, and an impossible row is named."""

import pytest

from games import InputError, load_rules
from games.drop.ranking import hands
from solver.opponents import notebook, read_notebook

HOUSE, IN_TURN = load_rules(), load_rules("two-card-guts")
CLEAN = "pot,me,Ann,Bob\n0.6,out T5,K9,out\n1200.5,AA,in,\n"


@pytest.fixture
def read(tmp_path):
    def read(text, rules=HOUSE):
        (tmp_path / "n.csv").write_bytes(text.encode())
        return read_notebook(tmp_path / "n.csv", rules)

    return read


def told(book):
    names = hands(book.rules).names
    return [
        (row.pot, [(book.names[p], went, h is not None and names[h]) for p, went, h in row.seats])
        for row in book.rows
    ]


def test_a_cell_is_out_in_cards_a_seen_fold_or_away(read):
    assert told(read(CLEAN)) == [
        (0.6, [("me", False, "T5"), ("Ann", True, "K9"), ("Bob", False, False)]),
        (1200.5, [("me", True, "AA"), ("Ann", True, False)]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffPot;ME;Ann;Bob\r\n0,60;fold 10 5;9k;x\r\n1.200,50;aa;IN;\r\n",
        'Pot limit\n\nPOT ($), Me, Ann, Bob\n$.60, x T5, in Kh 9d, Fold\n\n"$1,200.50",AA,in',
        "sep=;\npot;me;Ann;Bob;;\n0,60 €;T5 out;K-9;o;;\n;;;;;\n1 200,50 €;A♠A♦;y;-;;\nTotal;;;",
        "hand\tpot\tme\tAnn\tBob\tnotes\n1\t60c\tout (T5)\tK9o\tf\tlate!\n2\t1200.50\tAA\ti\tN/A\t",
        ",pot,me,Ann,Bob\n0,0.6,out T5,K9,out\nSaturday\n,pot,me,Ann,Bob\n1,1200.5,AA,in,away\n",
    ],
)
def test_every_way_to_save_it_reads_alike(read, text):
    assert told(read(text)) == told(read(CLEAN))


def test_the_other_pots_say_what_a_comma_means(read):
    assert read("pot;me;Al\n1,200;in;out\n0,60;in;out").rows[0].pot == 1.2
    assert read("pot;me;Al\n1,200;in;out\n0.60;in;out").rows[0].pot == 1200
    with pytest.raises(InputError, match=r"line 2: .* decimals or thousands"):
        read("pot;me;Al\n1,200;in;out")


def test_in_turn_the_player_after_the_dealer_is_first(read):
    book = read("pot,dealer,me,Ann,Bob,Cy\n1,ANN,in,out,,in\n", IN_TURN)
    assert [name for name, *_ in told(book)[0][1]] == ["Cy", "me", "Ann"]


def test_going_in_at_a_second_chance_is_out_at_the_first(read):
    text = "pot,dealer,me,Ann\n1,Ann,out then in K9,AA\n"
    book = read(text, IN_TURN.replace(second_chance=True))
    assert told(book)[0][1] == [("me", False, False), ("Ann", True, "AA")]
    with pytest.raises(InputError, match="no second chance"):
        read(text, IN_TURN)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,me,maybe,out,out", "me has 'maybe'"),
        ("1,me,K92,out,out", "two cards"),
        ("1,me,AA,AA,out A2", "5 cards of rank A"),
        ("1,me,AsKd,As2d,out", "As is in two hands"),
        ("1,me,in,,", "fewer than two"),
        (",me,in,out,out", "pot must be"),
        ("-1,me,in,out,out", "pot must be"),
        ("5,40,me,in,out,out", "past the last column"),
        ("1;me;in;out;out", "pot must be"),
        ("1,Zed,in,out,out", "the dealer, 'Zed'"),
        ("1,Bob,in,out,", "Bob, is away"),
        ('1,me,"in,out,out', "quotation marks"),
    ],
)
def test_an_impossible_row_is_named_by_its_line(read, row, cause):
    with pytest.raises(InputError, match=f"line 5.*{cause}"):
        read(f"Friday\npot,dealer,me,Ann,Bob\n\n1,me,in,out,out\n{row}\n1,me,in,out,out", IN_TURN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line names the columns"),
        ("pot,me,Ann\n", "0 hands"),
        ("pot,Ann,ANN\n1,in,out", "two players are named"),
        ("pot,me,\x1b[2J\n1,in,out", "plain text"),
        ("pot,me,Ann\n1,in,-", "write out for a fold"),
        ("pot,me,Ann\n" + "1,in,out\n" * 4, "give 1 to 3"),
    ],
)
def test_what_is_no_notebook_is_refused(read, monkeypatch, text, cause):
    monkeypatch.setattr(notebook, "MAX_HANDS", 3)
    with pytest.raises(InputError, match=cause):
        read(text)
