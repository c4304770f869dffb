"""Solutions that either release saved still play as they did. Never write the fixtures again."""

import base64
import gzip
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from games import InputError, new_table
from solver import files, make_playbook
from solver.rounds import advise

HERE = Path(__file__).parent
# Some games with the chances that a release gave at each turn, by the name of the solution.
FIXTURES = HERE.parent / "fixtures"
PLAYED = {
    release: json.loads(gzip.decompress(path.read_bytes()))
    for release, path in [
        ("format-1", HERE / "format-1-play.json.gz"),
        ("networks-1", FIXTURES / "networks-1" / "play.json.gz"),
    ]
}


@pytest.fixture
def opened(tmp_path):
    def solution(name, release="format-1"):
        (tmp_path / name).write_bytes(
            gzip.decompress((FIXTURES / release / f"{name}.gz").read_bytes())
        )
        return files.load(tmp_path / name)

    return solution


def assert_plays_as_recorded(solution, games, tolerance=1e-6):
    book = make_playbook(solution)
    for moves in games:
        table = new_table(book.rules, max_hands=2)
        for move in moves:
            if "deal" in move:
                table.deal(move["deal"])
            else:
                chances = book.chances(table.view(table.turn))
                assert chances == pytest.approx(move["chances"], abs=tolerance)
                table.act(move["action"])


@pytest.mark.parametrize("name", PLAYED["format-1"])
def test_a_solution_over_buckets_plays_every_turn_as_it_did(name, opened):
    assert_plays_as_recorded(opened(name), PLAYED["format-1"][name])


@pytest.mark.parametrize("name", PLAYED["networks-1"])
def test_the_first_networks_play_every_turn_as_they_did(name, opened):
    """But for rounding, since their sums are now taken in another order."""
    assert_plays_as_recorded(opened(name, "networks-1"), PLAYED["networks-1"][name], 1e-4)


@pytest.mark.parametrize("name", PLAYED["networks-1"])
def test_a_solution_with_the_first_networks_opens_whole(name, opened, tmp_path):
    files.save(opened(name, "networks-1"), tmp_path / "again.json")
    was, now = (json.loads((tmp_path / each).read_text()) for each in (name, "again.json"))
    assert was.pop("rules").items() <= now.pop("rules").items()
    assert was.items() <= now.items()


def test_a_solution_written_under_numpy_2_0_opens(opened):
    """There `np.savez` took `allow_pickle` for one more array."""
    solution = opened("solution-napalm.json")
    data = io.BytesIO(base64.b64decode(solution.details["strategy"]))
    with zipfile.ZipFile(data, "a") as archive, archive.open("allow_pickle.npy", "w") as entry:
        np.save(entry, False)
    details = {"strategy": base64.b64encode(data.getvalue()).decode()}
    games = PLAYED["format-1"]["solution-napalm.json"][:1]
    assert_plays_as_recorded(replace(solution, details=details), games)


def test_its_advice_is_searched_too(opened):
    cards, shown = "7h 6h 4h Th 9d 9h 5c", "seat 0 showed 7d 8d Ad 4d 5d"
    advice = advise(opened("solution-napalm.json"), cards, ["in", "out"], shown, legs=[2, 0, 0])
    assert advice.values == pytest.approx([0, -0.90])


def test_another_games_strategy_is_refused(opened):
    details = opened("solution-guts-high-low.json").details
    with pytest.raises(InputError, match="damaged"):
        make_playbook(replace(opened("solution-napalm.json"), details=details))
