import json
from pathlib import Path

import pytest

from games import InputError, load_rules
from solver.opponents import load_table, read_notebook, read_table
from solver.opponents.names import typed_names

BY_HAND = """weenie = true
[players]
Ann = "K5 or better"
Me = ""
Bob = "equilibrium"
"Cy Young" = { plays = ">=Q2", Doubled-Pot = 0.8 }
"""


@pytest.fixture
def table(tmp_path):
    def load(text):
        (tmp_path / "t.toml").write_text(text)
        return load_table(tmp_path / "t.toml")

    return load


def test_a_table_is_written_by_hand_and_seats_its_players_from_your_left(table):
    home = table(BY_HAND)
    assert home.rules == load_rules(seats=4, weenie=True)
    assert [bot.name for bot in home.bots()] == ["Bob", "Cy Young", "Ann"]


def test_tonight_has_some_of_the_players_and_may_change_a_rule(table):
    home = table(BY_HAND).tonight(["ANN", "cy"], cap=5)
    assert home.names == ("Ann", "Cy Young")
    assert home.rules == home.bots()[1].rules == load_rules(seats=3, weenie=True, cap=5)


def test_a_newcomer_plays_as_a_bot_a_range_or_one_of_the_table(table):
    home = table(BY_HAND).tonight(typed_names("Joe=22+,A2+,K9,b,Liz=Ann,Ann=>=Q2,Max=random"))
    assert [(name, habits.plays) for name, habits in home.players.items()] == [
        ("Joe", "22+,A2+,K9"),
        ("Bob", "equilibrium"),
        ("Liz", "K5 or better"),
        ("Ann", ">=Q2"),
        ("Max", "random"),
    ]


def test_you_can_play_as_one_of_the_table_does(guts):
    Path("t.toml").write_text(BY_HAND)
    line = "match --table t.toml --players Joe=never --games 100 --format json --bot"
    as_ann, by_range = (json.loads(guts(line, bot).out)["earnings"][0] for bot in ("ann", ">=K5"))
    assert as_ann["mean"] == by_range["mean"] and as_ann["bot"] == "like Ann"


def test_what_is_read_reopens_whole_whatever_the_names(guts):
    Path("n.csv").write_text('pot,"=A""l\\ #[x]",me,José\n1,K9,out,out\n2,AA,out,\n1,22,in,Q2\n')
    assert "Next: guts chart --table t.toml" in guts("read n.csv --weenie -o t.toml").out
    read, again = read_table(read_notebook("n.csv", load_rules(weenie=True))), load_table("t.toml")
    assert again.names == ("José", '=A"l\\ #[x]')
    assert (again.everyone, again.rules, again.usual_pot) == (read.everyone, read.rules, 1)


def test_reading_again_replaces_a_table_file_only_if_nobody_has_edited_it(guts, refused):
    Path("n.csv").write_text("pot,in\n1,Ann K9\n")
    again = "read n.csv --players me,Ann -o t.toml"
    assert guts(again).status == guts(again).status == 0
    fitted = Path("t.toml").read_text()
    for edited in (fitted.replace("seen = 1", "seen = 2"), f'{fitted}Bob = "22+"', BY_HAND):
        Path("t.toml").write_text(edited)
        assert "by hand" in refused(again) and Path("t.toml").read_text() == edited


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cap = 5", "no players are named"),
        ('[players]\nme = "22+"', "nobody to play against"),
        ('[players]\nAnn = "K2+"', "for Ann, 'K2\\+' could mean two players"),
        ('[players]\nAnn = "al.json"', "not the file"),
        ("[players]\nAnn = 5", "for Ann, plays"),
        ('[players]\nAnn = "22+"\ncap = 5', "move it above"),
        ('[players.Ann]\nplays = "22+"\nbluff = 0.1', "did you mean 'bluffs'"),
        ('[players.Ann]\nplays = "22+"\nbluffs = 10', "less than or equal to 1"),
        ('[players.Ann]\nplays = ">=A2"\nlikely = ["Q2", "Q9"]', "not within likely"),
        ('game = "napalm"\n[players.Ann]\nplays = "random"\nbluffs = 0.1', "one drop a deal"),
    ],
)
def test_a_bad_table_file_is_refused_with_the_cause(table, text, cause):
    with pytest.raises(InputError, match=cause):
        table(text)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--table t.toml --players Ann,Zed", "choose from me, Bob"),
        ("--table t.toml --players Ann,ann", "twice"),
        ("--table t.toml --players Joe=sometimes", "no bot 'sometimes'"),
        ("--table t.toml --players Cy --set cards=3", "read with other hands"),
        ("--table t.toml --players Cy --set wild=2", "read with other hands"),
        ("--table t.toml --seats 6", "use --players"),
        ("--table t.toml --seats six", "six"),
        ("--table t.toml fierce", "names the game"),
        ("--table t.toml --against random", "names the others"),
        ("--table t.toml --bot me", "add a player named me"),
        ("--players Ann", "add --table"),
        ("t.toml", "--table"),
        ("--table t.toml -o t.toml --format json", "would overwrite"),
    ],
)
def test_flags_that_do_not_fit_a_table_are_refused(refused, flags, cause):
    Path("t.toml").write_text(BY_HAND)
    assert cause in refused(f"match {flags}")
