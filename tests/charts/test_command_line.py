import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from games import catalogue
from solver import files
from solver.cli.app import COMMANDS
from solver.results.solution import Accuracy

GUTS = [sys.executable, "-c", "import sys, solver.cli; sys.exit(solver.cli.main())"]


@pytest.mark.parametrize("command", ["chart", "solve", "advise A9", "rules"])
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seats 1", "2 to 25"),
        ("--seats 26", "2 to 25"),
        ("--seats six", "six"),
        *((f"--pot {pot}", "pot must be") for pot in ("-1", "0", "nan", "inf", "5,40")),
        ("--cap 0", "'none' for no cap"),
        ("hause", "did you mean 'house'"),
        ("--set dumy=none", "did you mean 'dummy'"),
        ("--set dummy", "key=value"),
        ("--cap 4 --set cap=5", "twice"),
        ("--seat-count 4", "No such option"),
        ("--seats", "requires an argument"),
        ("--format docx", "no format 'docx'"),
        ("-o nowhere/out.txt", "folder that exists"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(refused, command, flags, cause):
    assert cause in refused(f"{command} {flags}")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["chrt"], "did you mean 'chart'"),
        (["advise"], "Missing argument"),
        (["advise", "As As"], "As twice"),
        (["advise A1"], "'1' in 'A1' is not a rank"),
        (["advise A9 fierce"], "one card"),
        (["advise A9 --before in"], "declare together"),
        (["advise A9 two-card-guts --before in,in,in,in"], "at most 3"),
        (["advise A9 two-card-guts --before maybe"], "'in' and 'out'"),
        (["advise A9 two-card-guts --seat 2"], "list them all"),
        (["advise A9 two-card-guts --seats 2 --set second_chance=1 --before in,out"], "nobody"),
        (["solve --effort 2"], "several rounds"),
        (["chart napalm --seats 2-3 --effort lots"], "must be a number"),
        (["solve --legs 1,0"], "not played for legs"),
        (["solve tennessee-guts --legs one"], "whole number"),
        (["solve", "two\nlines.toml"], "two\\nlines"),
        (["chart --seats 9-3"], "2-10"),
        (["chart --pots 3,1,000"], "no other commas"),
        (["chart --view plot"], "a figure"),
        (["chart --view grid --seats 2-3"], "one table"),
        (["chart two-card-guts --view breaks"], "chart some pots"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(refused, args, cause):
    assert cause in refused(*args)


def test_a_pot_reads_the_same_with_a_dollar_sign(guts):
    assert guts("solve --pot $5.40 --format json") == guts("solve --pot 5.4 --format json")


def test_a_pot_of_a_million_dollars_is_solved_and_fits_80_columns(guts):
    status, out, _ = guts("solve --seats 2 --pot $1,000,000")
    assert status == 0 and "Pot $1,000,000.00" in out
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("typed", "hand"),
    [*((text, "A9") for text in ("a9", "9A", "A-9", "A9o", "As 9d", "A♠9♦")), ("10 5", "T5")],
)
def test_a_hand_is_one_hand_however_it_is_typed(guts, typed, hand):
    assert guts("advise --seats 2", typed) == guts("advise --seats 2", hand)


def test_a_hand_needs_no_quotes_in_the_house_game(guts):
    assert guts("advise As 9d --seats 2") == guts("advise A9 --seats 2")


def test_advice_gives_the_play_its_worth_and_where_it_turns(guts):
    said = guts("advise KQ --seats 6 --weenie --pot 5.40").said
    assert said.startswith("KQ: out. Out is worth -$0.23 and in -$0.57, so out gains $0.35.")
    assert "mixes from $7.43, in from $7.63" in said and "weenie on" in said


def test_advice_in_turn_follows_the_earlier_declarations(guts, in_turn):
    files.save(in_turn, "turn.json")
    hand = in_turn.hands[110]
    assert guts(f"advise {hand} turn.json --before OUT").out.startswith(f"{hand}: in.")
    unreached = guts(f"advise {hand} turn.json --before in").said
    assert unreached.startswith(f"{hand}: out.") and "never gets here" in unreached


def test_an_unconverged_result_says_so_and_fails(guts, in_turn):
    files.save(replace(in_turn, accuracy=Accuracy(0.02, "exact", 1e-3)), "rough.json")
    for command in ("solve", "chart", "advise AA"):
        run = guts(f"{command} rough.json")
        assert run.status == 3 and "NOT CONVERGED" in run.said and "did not converge" in run.err


def test_every_command_takes_the_same_rule_flags(guts):
    flags = ("--seats", "--weenie / --no-weenie", "--ante", "--cap", "--pot", "--set")
    for command in set(COMMANDS) - {"games", "cache"}:
        text = guts(f"{command} --help").out
        assert all(flag in text for flag in flags), command


def test_games_lists_the_catalogue(guts):
    listed = json.loads(guts("games --format json").out)
    assert [game["game"] for game in listed] == list(catalogue())
    assert "house 2-25" in guts("games").said


def test_a_closed_pipe_leaves_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*GUTS, "games"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


def test_ctrl_c_leaves_no_traceback_and_the_old_file(guts, monkeypatch):
    Path("out.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", lambda *_: signal.default_int_handler(2, None))
    assert guts("solve --seats 2 -o out.csv") == (130, "", "")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.csv", "old")]


def test_solve_loads_no_heavy_library():
    code = "import sys, solver.cli; solver.cli.main(['solve']); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"rich", "matplotlib", "jinja2", "scipy", "joblib"} & set(run.stdout.split())
