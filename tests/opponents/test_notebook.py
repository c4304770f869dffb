"""A notebook reads the same however it is saved, and an impossible row is named."""

import openpyxl
import pytest

from games import InputError, load_rules
from games.drop.ranking import hands
from solver.opponents import notebook, read_notebook

HOUSE, IN_TURN = load_rules(), load_rules("two-card-guts")
CLEAN = "pot,me,Ann,Bob\n0.6,out T5,K9,out\n1200.5,AA,in,\n"


@pytest.fixture
def read(tmp_path):
    def read(text, rules=HOUSE, players=None, encoding="utf-8"):
        (tmp_path / "n.csv").write_bytes(text.encode(encoding))
        return read_notebook(tmp_path / "n.csv", rules, players)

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
        "game,pot,me,Ann,Bob,won\nGame 1,0.6,out T5,K9,out,no\nGame 2,1200.5,two aces,in,,yes\n",
        "pot,me,Ann,Bob,notes\n0.6,out T5,K9,out,one\u2028two\x85\n1200.5,AA,in,,\n",
    ],
)
def test_every_way_to_save_it_reads_alike(read, text):
    assert told(read(text)) == told(read(CLEAN))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_excels_own_csv_keeps_its_names(read, encoding):
    book = read("pot;me;José O\u2019Neil\r\n0,60 €;in;out\r\n", encoding=encoding)
    assert (book.names, book.rows[0].pot) == (("me", "José O\u2019Neil"), 0.6)


def test_a_workbook_reads_as_its_sheet_of_hands_would(read, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Who owes whom"])
    sheet = workbook.create_sheet()
    for row in (
        [],
        [None, "pot", "me", "Ann"],
        [None, 0.1 + 0.2, 95, "out"],
        [None, 2, "in", "KK"],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "n.xlsx")
    assert read_notebook(tmp_path / "n.xlsx", HOUSE) == read("\npot,me,Ann\n.3,95,out\n2,in,KK")
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "n.xlsx")
    with pytest.raises(InputError, match="2 sheets hold hands"):
        read_notebook(tmp_path / "n.xlsx", HOUSE)
    (tmp_path / "n.xlsx").write_text(CLEAN)
    with pytest.raises(InputError, match="does not open"):
        read_notebook(tmp_path / "n.xlsx", HOUSE)


FOLDS_WRITTEN = "pot,me,Ann,Bob,Cy\n0.4,out T5,K9,out,out\n0.4,out,out,out,out\n0.4,AA,out,in,J2\n"


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("pot,me,Ann,Bob,Cy\n0.40,out T5,K9,,\n0.40,,,,\n0.40,AA,,in,J2\n0.80\n", None),
        ("pot,me,Ann,Bob,Cy\n0.40,out T5,K9,-,-\n0.40,-,-,-,-\n0.40,AA,-,in,J2\n", None),
        ("pot,in\n0.4,Ann K9; me out T5\n0.4,\n0.4,me AA; Bob; Cy J2\n", "me Ann Bob Cy"),
        (
            "Pot;In\n0,4;ANN (K9);Me: fold T5\n0,4;nobody\n0,4;me two aces, b, cy J2",
            "me Ann Bob Cy",
        ),
    ],
)
def test_folds_need_not_be_written(read, text, players):
    assert told(read(text, players=players and players.split())) == told(read(FOLDS_WRITTEN))


def test_an_x_beside_both_in_and_out_is_a_fold_and_the_doubt_is_named(read):
    book = read("pot,me,Ann,Bob\n1,in,out,x")
    assert not book.rows[0].seats[2].went_in and "An x is read as a fold" in book.notes[0]


def test_a_stray_out_or_a_weenies_hand_does_not_turn_blank_folds_into_absences(read):
    book = read("pot,me,Ann,Bob\n1,in,out,\n" + "1,out 52,out K8,out 43\n1,K9,,\n1,,AA,in\n" * 4)
    assert {len(row.seats) for row in book.rows} == {3}


def test_among_blank_folds_a_player_who_left_is_away(read):
    book = read("pot,me,Ann,Bob\n" + "1,in,,K9\n1,,AA,\n" * 30 + "1,in,,\n1,,AA,\n" * 20)
    assert [len(row.seats) for row in book.rows] == [3] * 59 + [2] * 41
    assert "Bob is taken as away on lines 61 to 101." in book.notes


def test_a_short_notebook_takes_any_name_a_dealer_and_an_absence(read):
    text = "pot,in,dealer\n1,'=Al K9; Cy Young; Cy away,me\n"
    book = read(text, IN_TURN, ["me", "Cy", "Cy Young", "=Al"])
    assert told(book) == [
        (1, [("Cy Young", True, False), ("=Al", True, "K9"), ("me", False, False)])
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,Zed K9", "'zed', is not one of"), ("1,Ann; ann", "twice"), ("1,Ann K9 me AA", "Ann has")],
)
def test_a_bad_list_of_who_went_in_is_named_by_its_line(read, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(f"pot,in\n{row}", players=["me", "Ann"])


def test_the_other_pots_say_what_a_comma_means(read):
    assert read("pot;me;Al\n1,200;in;out\n0,60;in;out").rows[0].pot == 1.2
    assert read("pot;me;Al\n1,200;in;out\n0.60;in;out").rows[0].pot == 1200
    with pytest.raises(InputError, match=r"line 2: .* decimals or thousands"):
        read("pot;me;Al\n1,200;in;out")


def test_in_turn_the_player_after_the_dealer_is_first(read):
    book = read("pot,dealer,me,Ann,Bob,Cy\n1,ANN,in,out,,in\n", IN_TURN)
    assert [name for name, *_ in told(book)[0][1]] == ["Cy", "me", "Ann"]


def test_a_turned_card_has_a_column_of_its_own(read):
    rules, text = HOUSE.replace(wild="turned"), "pot,turned,me,Ann\n1,7h,K7,out 92\n"
    assert told(read(text, rules)) == [(1, [("me", True, "K7/7"), ("Ann", False, "92/7")])]
    for bad, cause in ((CLEAN, "no column is named turned"), (f"{text}1,7,77,77", "5 cards")):
        with pytest.raises(InputError, match=cause):
            read(bad, rules)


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
        ("1,Zed,in,out,out", "the dealer, 'zed'"),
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
        ("pot,me,Ann,Bob\n1,in,-,", "a dash or a blank may be a fold"),
        ("pot,me,Ann,Bob\n1,x,out,K9", "x may be in or out"),
        ("pot,me,Ann,Bob\n" + "1,x,,K9\n1,,x,\n" * 5, "x may be in or out"),
        ("pot,me,Ann,tilted\n1,in,out,yes", "only the column 'tilted' says yes and no"),
        ("game,pot,me,Ann\nHouse,1,in,out\nBullets,1,in,out", "'house' and 'two-card-guts'"),
        ("game,pot,me,Ann\nregular,1,in,out\nlow,1,in,out", "a notebook for each game"),
        ("game,pot,me,Ann\nBullets,1,in,out", "the hands are of two-card-guts"),
        ("pot,in\n1,Ann", "with --players"),
        ("pot,me,Ann\n" + "1,in,out\n" * 4, "give 1 to 3"),
    ],
)
def test_what_is_no_notebook_is_refused(read, monkeypatch, text, cause):
    monkeypatch.setattr(notebook, "MAX_HANDS", 3)
    with pytest.raises(InputError, match=cause):
        read(text)
