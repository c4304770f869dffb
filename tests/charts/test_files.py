import json
import re
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from games import InputError, catalogue, load_rules
from solver import families, files, make_chart, solve
from solver.together import break_points

SMALL = load_rules(seats=4, weenie=True)


@pytest.fixture
def saved(guts):
    assert guts("solve --seats 2 --pot 5.40 -o saved.json").status == 0
    return Path("saved.json")


@pytest.mark.parametrize("kind", ["in_turn", "three_ways"])
def test_a_solution_reopens_whole(kind, request, tmp_path):
    solution = request.getfixturevalue(kind)
    files.save(solution, tmp_path / "s.json")
    again = files.load_solution(tmp_path / "s.json")
    for name in ("rules", "pot", "hands", "seat_values", "accuracy", "score", "notes", "details"):
        assert getattr(again, name) == getattr(solution, name)
    np.testing.assert_equal(*([asdict(s) for s in each.spots] for each in (again, solution)))


def test_a_chart_and_break_points_reopen_whole(tmp_path):
    chart, breaks = make_chart([SMALL], [3, 4.5]), break_points(SMALL, 5)
    files.save(chart, tmp_path / "c.json")
    files.save([breaks], tmp_path / "b.json")
    assert files.load(tmp_path / "c.json") == chart
    (again,) = files.load(tmp_path / "b.json")
    np.testing.assert_equal([vars(s) for s in again.stretches], [vars(s) for s in breaks.stretches])


@pytest.mark.parametrize(
    ("game", "hand"),
    [
        ("fierce", "K --before in"),
        ("tennessee-guts", "Kh"),
        ("pass-the-trash", "5 --before trade --situation 9"),
        ("napalm", "AsKd --before out"),
    ],
)
def test_each_kind_of_game_gives_the_same_answers_from_its_file(guts, game, hand):
    guts(f"solve {game} --seats 2 -o saved.json")
    for command in ("solve", "solve --format csv", f"advise {hand}"):
        from_file = guts(f"{command} saved.json")
        assert from_file.out and from_file == guts(f"{command} {game} --seats 2")


def test_the_json_has_the_documented_keys(guts):
    data = json.loads(guts("solve --weenie --pot 5.40 --format json").out)
    head = {"format": 1, "game": "house", "seats": 6, "pot": 5.4, "method": "exact"}
    assert head.items() <= data.items() and data["rules"]["weenie"] is True
    assert data["seat_values"] == pytest.approx([0.9] * 6)
    (spot,) = data["spots"]
    assert (spot["seat"], spot["before"], len(spot["go_in"])) == (None, [], 91)
    assert spot["value_in"]["AA"] == pytest.approx(5.730515114)


def test_details_stand_at_the_top_level_and_nan_is_null(three_ways):
    data = json.loads(files.to_json(three_ways), parse_constant=pytest.fail)
    assert data["win_chances"] == [0.4, 0.6]
    assert data["spots"][0]["value_out"]["five of a kind"] is None


def test_commands_draw_a_saved_file_without_solving(guts, saved, monkeypatch):
    commands = ["solve --seats 2 --pot 5.40", "chart --seats 2", "chart --seats 2 --view breaks"]
    fresh = [guts(command).out for command in commands]
    for number, command in enumerate(commands):
        guts(f"{command} -o {number}.json")
    # Advice deals hands to the saved play, for its chances.
    plays_only = SimpleNamespace(playbook=families.solver_for(load_rules()).playbook)
    monkeypatch.setattr(families, "solver_for", lambda rules: plays_only)
    monkeypatch.delattr("solver.together.break_points")
    assert [guts(f"{c.split()[0]} {n}.json").out for n, c in enumerate(commands)] == fresh
    assert guts("advise QJ saved.json").out.startswith("QJ: in.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_solution_saved_again_by_windows_reopens(saved, encoding):
    saved.write_text(saved.read_text(), encoding=encoding, newline="\r\n")
    assert files.load_solution(saved).go_in("QJ") == solve(load_rules(seats=2), 5.4).go_in("QJ")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:900], "cut off"),
        (lambda text: "", "cut off"),
        (lambda text: '{"name": "a package"}', "not a saved result"),
        (lambda text: '{"format": 1, "kind": "strategy"}', "--bot"),
        (lambda text: "[1]", "not a saved result"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "upgrade"),
        (lambda text: text.replace('"AA": 1.0,', ""), "'AA' is missing"),
        (lambda text: text.replace('"AA": 1.0', '"AA": 7'), "go_in.AA"),
        (lambda text: text.replace('"AA": 1.0', '"AA": null'), "frequency"),
        (lambda text: text.replace('"spots"', '"dots"'), "spots"),
        (lambda text: text.replace('"notes": []', '"notes": ["\\u001b[2J"]'), "plain text"),
        (lambda text: text.replace('"notes"', '"actions": ["a", "b", "c"], "notes"'), "actions"),
        (lambda text: text.replace('"pot": 5.4', '"pot": 1e308'), "pot: input should be less"),
        (lambda text: text.replace('"pot": 5.4', '"pot": 0'), "pot is empty"),
        (lambda text: text.replace('"seat": null', '"seat": 2'), "not at its table"),
        (lambda text: re.sub(r'(value_in": {\s*"AA": )[^,]*', r"\g<1>1e17", text), "proportion"),
        (lambda text: text.replace('"cap": 3.0', '"cap": 0'), "cap must be"),
    ],
)
def test_a_bad_solution_file_is_refused_with_the_cause(saved, refused, spoil, cause):
    saved.write_text(spoil(saved.read_text()))
    assert cause in refused("solve saved.json")


def test_a_saved_solution_keeps_its_rules(saved, refused):
    assert "solved already" in refused("solve saved.json --seats 3")
    assert "does not hold" in refused("chart saved.json --view grid")
    with pytest.raises(InputError, match="cannot read"):
        files.load("absent.json")


@pytest.mark.parametrize("game", catalogue())
def test_the_written_rules_file_is_the_same_game(guts, game):
    assert guts(f"rules {game} --seats 3 -o mine.toml --set", 'name=Al\'s "café" \\').status == 0
    assert load_rules("mine.toml") == load_rules(game, seats=3, name='Al\'s "café" \\')


def test_a_rules_file_from_notepad_works(guts):
    Path("ours.toml").write_bytes(b"\xef\xbb\xbfcap = 5\r\nweenie = true\r\n")
    assert guts("chart ours.toml --seats 3") == guts("chart --cap 5 --weenie --seats 3")


def test_a_misspelt_key_is_named_with_the_nearest(refused):
    Path("ours.toml").write_text("weeny = true")
    assert "'weeny': did you mean 'weenie'?" in refused("chart ours.toml")


def test_json_is_never_saved_under_another_formats_name(in_turn, tmp_path):
    with pytest.raises(InputError, match=r"name a \.json file"):
        files.save(in_turn, tmp_path / "x.CSV")
    assert not list(tmp_path.iterdir())
