import json
import shlex

import pytest

from solver.cli import main

PLAIN = "--seats 3 --cap none --set dummy=none --no-compare"


def run(capfd, command):
    status = main(["collude", *shlex.split(command)])
    out, err = capfd.readouterr()
    return status, out, err


def test_json_gives_the_teams_share_and_its_plan(capfd):
    status, out, _ = run(capfd, f"{PLAIN} --team 2 --signals --pot $3 --format json")
    found = json.loads(out)
    assert status == 0
    assert found["team_share"] == pytest.approx(0.7873184, abs=1e-7)
    assert found["losses"] == [{"player": 2, "loss": pytest.approx(found["gain"])}]
    assert found["gain"] == pytest.approx(3 * (found["team_share"] - found["honest_share"]))
    assert [habit["holding"] for habit in found["plans"][0]["habits"]] == ["best", "weaker"]


def test_in_turn_the_plan_says_who_does_what_after_whom(capfd):
    _, out, _ = run(capfd, f"{PLAIN} --set declare=in-turn --set cards=1")
    assert "When the team declares 1st and 2nd" in out
    assert "2nd, after in:" in out
    assert "at least" in out


def test_a_defence_that_is_cut_short_exits_3(capfd, monkeypatch):
    monkeypatch.setattr("solver.collusion.game._DEFENCE_STEPS", 1)
    monkeypatch.setattr("solver.collusion.game._MOST_ROUNDS", 1)
    status, _, err = run(capfd, f"{PLAIN} --signals --defended")
    assert status == 3
    assert "did not converge" in err


@pytest.mark.parametrize("team", ["two", "", "-1", "1", "2.5"])
def test_a_bad_team_is_one_line(capfd, team):
    status, out, err = run(capfd, f"--team '{team}'")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "team" in err
