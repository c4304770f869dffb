import json
from pathlib import Path

import pytest

from games import load_rules
from solver.bots import my_night, simulate

IN_TURN = load_rules("two-card-guts", seats=2)


def night_of_folding(purse):
    """Seven antes of ten cents go, whatever the cards."""
    return my_night(
        simulate(IN_TURN, ["never"], against="always", games=70, evening=7, purse=purse)
    )


def test_a_player_who_only_folds_loses_the_antes_and_needs_a_cent_more():
    night = night_of_folding(None)
    assert night.win.value == pytest.approx(-0.7)
    assert (night.ahead.value, night.bring, night.broke) == (0, 0.71, None)


def test_a_player_who_loses_all_they_brought_leaves():
    assert [night_of_folding(purse).broke.value for purse in (0.5, 0.7, 0.71)] == [1, 1, 0]
    assert night_of_folding(0.5).win.value == pytest.approx(-0.5)


def test_the_night_at_a_table_pays_what_the_reply_claims(guts):
    Path("t.toml").write_text('cap = 1\n[players.Ann]\nplays = ">=T2"\ndoubled_pot = 0.5')
    claimed = json.loads(guts("exploit --table t.toml --format json").out)["earnings"]
    night = json.loads(guts("simulate --table t.toml --games 20000 --format json").out)["night"]
    low, high = night["win"]["interval"]
    assert 0 < low < 20 * claimed < high


def test_the_plot_keeps_names_as_text(guts):
    Path("t.toml").write_text("[players]\n'$\\bad$ <b>' = 'random'")
    assert guts("simulate --table t.toml --bot always --bring 4 --games 200 -o n.svg").status == 0
    assert "$\\bad$ &lt;b&gt;" in Path("n.svg").read_text()


def test_a_game_that_needs_its_cap_is_simulated_with_it_alone(guts):
    said = guts("simulate --seats 2 --set cap_winnings=true --games 200").said
    assert "$3 cap" in said and "no cap" not in said and "Looser players lose far more" in said


def test_stakes_are_safe_only_if_the_worst_players_purse_lasts(guts):
    Path("t.toml").write_text('game = "two-card-guts"\n[players]\nAnn = "never"')
    line = "simulate --table t.toml --bot always --evening 7 --games 700 --antes 0.1,0.2 --bring 1"
    tables = json.loads(guts(f"{line} --format json").out)["tables"]
    ann = [each["evenings"][1]["night"] for each in tables]
    assert [(night["bad"], night["broke"]["value"]) for night in ann] == [(-0.7, 0), (-1, 1)]
    assert [each["safe"] for each in tables] == [True, False]
    assert "chance of losing $1 under 5%: no cap, $0.10 ante." in guts(line).said
    assert guts(f"{line} -o s.svg").status == 0 and "<!-- Ann -->" in Path("s.svg").read_text()


def test_each_cap_is_tried_with_each_ante_as_if_it_were_the_only_one(guts):
    Path("t.toml").write_text('[players]\nAnn = ">=92"')
    line = "simulate --table t.toml --bot >=K2 --games 400 --format json"
    tables = json.loads(guts(f"{line} --caps 1,5 --antes 0.1,0.25").out)["tables"]
    assert len(tables) == 4
    assert tables[3] == json.loads(guts(f"{line} --cap 5 --ante 0.25").out)["tables"][0]
