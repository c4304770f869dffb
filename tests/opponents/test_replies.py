"""A reply to a table is a result like any other."""

from pathlib import Path

import pytest

from games import load_rules
from scripts.check_reads import read_dealt
from solver import files, solve
from solver.exploit import best_reply, price
from solver.opponents import Habits, HomeTable

LOOSE = 'cap = 1\nranks = "9TJQKA"\n[players]\nAnn = "always"\n"<b>Bob" = "QT or better"\n'


@pytest.fixture
def table(guts):
    Path("t.toml").write_text(LOOSE)


def test_a_saved_reply_draws_advises_and_states_its_risk_as_its_table_does(guts, table):
    assert guts("exploit --table t.toml -o r.json").status == 0
    saved, fresh = (guts(f"advise KJ --pot 2 {source}") for source in ("r.json", "--table t.toml"))
    assert {*saved.out.splitlines()} < {*fresh.out.splitlines()}  # a table also gives the chances
    assert guts("chart --pots 0.3,2 r.json") == guts("chart --pots 0.3,2 --table t.toml")
    assert guts("exploit r.json --format json").out == Path("r.json").read_text()
    assert "against Ann, <b>Bob" in guts("solve r.json").said

    lost = price(files.load("r.json").rules, "r.json").earnings
    assert files.load("r.json").standing.against_good == pytest.approx(lost, abs=1e-4) and lost < 0
    assert f"played well, it would lose ${-lost:.3f} a game" in guts("exploit r.json").said


def test_a_saved_reply_earns_as_a_bot_what_it_claims(tmp_path):
    rules = load_rules("tennessee-guts", seats=2, legs=2, ranks="QKA")
    reply = best_reply(rules, ["K+"])
    files.save(reply, tmp_path / "r.json")
    assert reply.earnings > 0.01
    assert price(rules, tmp_path / "r.json", ["K+"]).earnings == pytest.approx(reply.earnings)


def test_names_stay_text_on_the_page(guts, table):
    page = guts("chart --table t.toml --players <b>Bob --format html").out
    assert "<html" in page and "<b>Bob" not in page


def test_a_table_whose_pot_grows_for_ever_still_gets_its_play(guts):
    players = "".join(f'{name} = "always"\n' for name in "ABC")
    Path("t.toml").write_text(f'cap = "none"\nranks = "TJQKA"\n[players]\n{players}')
    said = guts("advise AA --table t.toml").said
    assert said.startswith("AA: in.") and "no finite value" in said
    assert guts("advise JT --table t.toml").said.startswith("JT: out.")


def test_thresholds_are_clean_with_two_solved_opponents():
    reply = best_reply(load_rules(seats=3, cap=None), ["22+,A2+"], against="solve")
    assert reply.converged and not reply.solution.cut(reply.solution.spots[0]).exceptions


def test_the_reply_to_a_short_notebook_wins_most_of_what_knowing_the_players_would():
    rules = load_rules(seats=2, cap=None)
    truth = HomeTable(rules, 0.2, {"Ann": Habits(plays=">=72")})
    reply = read_dealt(truth, 80, seed=0).reply()
    earned, sound = (price(rules, play, truth.bots()).earnings for play in (reply, solve(rules)))
    best = best_reply(rules, truth.bots()).earnings
    assert (sound + best) / 2 < earned <= best + 1e-9
