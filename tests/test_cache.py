import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from games import load_rules
from games.drop import DropRules, Payments, settlement
from solver.system import cache

KEY = ("a solve", load_rules(seats=3), 5.4, (1, 0))
VALUES = {"play/in": np.arange(6.0).reshape(2, 3), "gain": 1e-4, "notes": ["é"], "top": np.inf}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_arrays_and_plain_values_come_back_as_they_were():
    assert cache.fetch(KEY) is None and cache.store(KEY, VALUES)
    np.testing.assert_equal(cache.fetch(KEY), VALUES)


def test_another_rule_pot_array_or_code_is_another_entry():
    cache.store(KEY, VALUES)
    cache.store(np.zeros(3), VALUES)
    assert cache.fetch(("a solve", load_rules(seats=3, cap=4), 5.4, (1, 0))) is None
    assert cache.fetch((*KEY[:2], 5.41, KEY[3])) is None
    assert cache.fetch(KEY, code=("games/cards.py",)) is None
    assert cache.fetch(np.zeros(3)) and cache.fetch(np.ones(3)) is None


def test_only_slow_work_is_kept(monkeypatch):
    monkeypatch.setattr(cache, "SLOW_SECONDS", 1000)
    assert cache.remember(KEY, lambda: {"n": 1}) == {"n": 1} and not cache.entries()
    monkeypatch.setattr(cache, "SLOW_SECONDS", 0)
    assert cache.remember(KEY, lambda: {"n": 2}) == cache.remember(KEY, pytest.fail) == {"n": 2}


def test_damage_anywhere_is_a_miss_and_never_a_wrong_value():
    cache.store(KEY, VALUES)
    path = cache.entries()[0].path
    whole = path.read_bytes()
    for place in range(0, len(whole), 3):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for spoilt in (whole[:place], flipped):
            path.write_bytes(spoilt)
            np.testing.assert_equal(cache.fetch(KEY) or VALUES, VALUES)


def test_an_entry_under_the_name_of_another_is_a_miss():
    cache.store("one", {"n": 1})
    (first,) = cache.entries()
    cache.store("two", {"n": 2})
    (second,) = (entry for entry in cache.entries() if entry.path != first.path)
    second.path.replace(first.path)
    assert cache.fetch("one") is None


def test_writers_side_by_side_leave_one_whole_entry(folder):
    def write_and_read(n):
        cache.store(KEY, {"n": n, "array": np.full(20_000, n)})
        found = cache.fetch(KEY)
        return (found["array"] == found["n"]).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_and_read, range(24)))
    assert len(list(folder.iterdir())) == 1


def test_the_longest_unused_entries_make_room(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 20_000)
    for age, key in ((20, "used again"), (10, "unused")):
        cache.store(key, {"array": np.zeros(1000)})
        os.utime(cache.entries()[0].path, (time.time() - age,) * 2)
    cache.fetch("used again")
    cache.store("new", {"array": np.zeros(1000)})
    assert not cache.store("too large", {"array": np.zeros(3000)})
    assert {cache.about(entry) for entry in cache.entries()} == {"used again", "new"}


def test_a_folder_that_cannot_be_written_stops_no_answer(folder, monkeypatch):
    folder.write_text("a file is in the way")
    monkeypatch.setattr(cache, "SLOW_SECONDS", 0)
    assert cache.remember(KEY, lambda: {"n": 1}) == {"n": 1}
    assert cache.entries() == cache.clear() == []


def test_clearing_takes_entries_and_abandoned_drafts_but_nothing_else(guts, folder):
    cache.store(KEY, VALUES)
    for name in ("mine.npz", f".guts-{'0' * 16}.part"):
        (folder / name).touch()
        os.utime(folder / name, (0, 0))
    assert "a solve: house, 3 seats 1" in guts("cache").said
    assert guts("cache clear").said.startswith("Removed 1 entry")
    assert [path.name for path in folder.iterdir()] == ["mine.npz"]


def test_clearing_spares_a_users_file_with_a_name_like_ours(folder):
    cache.store(KEY, VALUES)
    np.savez(theirs := folder / f"{'ab' * 16}.npz", np.zeros(3))
    assert len(cache.clear()) == 1 and list(folder.iterdir()) == [theirs]


def test_a_relative_cache_home_is_ignored(monkeypatch):
    monkeypatch.delenv("GUTS_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", "here")
    assert cache.folder() == Path.home() / ".cache" / "guts-solver"


def raked(share):
    class RakedRules(DropRules):
        def extra_payments(self, settled):
            return Payments(to_house=share * settled.took)

    return load_rules(seats=3, kind=RakedRules)


def test_a_subclass_is_kept_apart_by_its_code_and_by_what_that_refers_to():
    class NoPairs(DropRules):
        @property
        def hand_types(self):
            return super().hand_types[:1]

    cache.store(("a solve", load_rules(seats=3, kind=NoPairs)), VALUES)
    cache.store(("a solve", raked(0.05)), VALUES)
    assert cache.fetch(("a solve", load_rules(seats=3))) is None
    assert cache.fetch(("a solve", raked(0.1))) is None and cache.fetch(("a solve", raked(0.05)))


@pytest.mark.parametrize(
    ("where", "name", "patch"),
    [
        (settlement, "settle", lambda *hand: None),
        (settlement, "match", mock.Mock()),
        (DropRules, "hand_types", property(lambda rules: ())),
    ],
)
def test_nothing_is_kept_or_served_while_the_rules_are_patched(where, name, patch, monkeypatch):
    assert cache.store(KEY, VALUES)
    monkeypatch.setattr(where, name, patch)
    assert cache.fetch(KEY) is None and not cache.store(("other",), VALUES)
