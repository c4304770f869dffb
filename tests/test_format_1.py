"""Files that release 0.1.0 wrote open whole, draw and play. Never write these fixtures again."""

import gzip
import json
import tomllib
from pathlib import Path

import pytest

from games import load_rules
from solver import files
from solver.bots import match, save_strategy
from solver.bots.files import load_player

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"


def every(*kinds):
    names = sorted(path.name for kind in kinds for path in FIXTURES.glob(f"{kind}-*"))
    return pytest.mark.parametrize("old", names, indirect=True)


@pytest.fixture
def old(request, tmp_path):
    """The fixture as a plain file."""
    data, plain = (FIXTURES / request.param).read_bytes(), request.param.removesuffix(".gz")
    (tmp_path / plain).write_bytes(data if plain == request.param else gzip.decompress(data))
    return tmp_path / plain


def assert_holds(now, then, where="the file"):
    """Every key and figure of `then` is in `now`, which may have more keys."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], f"{where}.{key}")
    elif isinstance(then, list):
        for place, (new, old) in enumerate(zip(now, then, strict=True)):
            assert_holds(new, old, f"{where}.{place}")
    else:
        assert now == then, where


@every("rules")
def test_a_rules_file_keeps_every_rule_and_plays(old):
    rules, written = load_rules(old), tomllib.loads(old.read_text())
    assert written.pop("format") == 1
    then = {key: None if (key, v) == ("cap", "none") else v for key, v in written.items()}
    assert_holds(rules.model_dump(mode="json"), then)
    assert match(rules, ["always"], against="random", games=6, max_hands=4).hands >= 6


@every("solution", "chart", "break-points")
def test_a_result_opens_whole_and_draws(old, guts):
    then = json.loads(old.read_text())
    now = json.loads(files.to_json(files.load(old)))
    if then.get("method") == "lower-bound":  # which no longer counts as converged
        del then["converged"]
    assert_holds(now, then)
    for form in ("table", "csv"):
        status, out, _ = guts(f"chart {old} --format {form}")
        assert status in (0, 3) and then.get("tables", [then])[0]["rules"]["name"] in out


@every("strategy")
def test_a_strategy_opens_whole(old, tmp_path):
    save_strategy(load_player(old), tmp_path / "again.json")
    assert_holds(json.loads((tmp_path / "again.json").read_text()), json.loads(old.read_text()))


@every("solution", "strategy")
def test_a_saved_player_beats_one_who_never_goes_in(old):
    rules = load_player(old).rules
    played = match(rules, [old], against="never", games=30, max_hands=20)
    assert played.earnings[0].mean > 0


@pytest.mark.parametrize(
    ("old", "asked", "answer"),
    [
        ("solution-house.json", "A9", "A9: in."),
        ("solution-chaos-ii.json", "AKs --before in", "AKs: in."),
        ("solution-tennessee-guts.json", "As --seat 1", "As: in."),
        ("solution-sixty-nine-ii.json", "96", "96: in."),
        ("solution-pass-the-trash.json", "A", "A: trade."),
    ],
    indirect=["old"],
)
def test_a_solution_gives_advice(old, asked, answer, guts):
    assert guts(f"advise {asked} {old}").out.startswith(answer)
