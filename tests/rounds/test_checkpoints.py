from itertools import count

import numpy as np
import pytest

from games import InputError, load_rules
from solver.files import to_json
from solver.rounds import checkpoints, solve


class Killed(BaseException):
    pass


class Counter:
    """A job that knows how many of its steps were really run."""

    def __init__(self):
        self.total, self.steps_run = np.zeros(()), 0

    def step(self, rng):
        self.total = self.total + rng.random()
        self.steps_run += 1

    def state(self):
        return {"total": self.total}

    def restore(self, state):
        self.total = state["total"]

    result = state


def steps_run(inputs="same"):
    job = Counter()
    checkpoints.run("Counting", inputs, 5, lambda: job)
    return job.steps_run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_solve_killed_after_every_few_saves_ends_the_same(tmp_path, monkeypatch):
    rules = load_rules("napalm", seats=2)
    whole = to_json(solve(rules, 0.2, effort=0.003))
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "other"))
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    write, saves, resumed = checkpoints.write_whole, count(1), []

    def write_then_die(path, data):
        write(path, data)
        if next(saves) % 3 == 0:
            raise Killed

    monkeypatch.setattr(checkpoints, "write_whole", write_then_die)
    for _ in range(20):
        try:
            resumed.append(to_json(solve(rules, 0.2, effort=0.003)))
            break
        except Killed:
            resumed.append("killed")
    assert len(resumed) > 5 and resumed[-1] == whole


def test_finished_work_is_not_done_again():
    assert [steps_run(), steps_run()] == [5, 0]


def test_work_for_other_inputs_or_from_other_code_is_not_used(monkeypatch):
    assert [steps_run(), steps_run("other")] == [5, 5]
    monkeypatch.setattr(checkpoints, "_source_digest", lambda: "changed")
    assert steps_run() == 5


def test_a_foreign_checkpoint_under_the_right_name_is_not_used(folder):
    steps_run()
    (own,) = folder.iterdir()
    steps_run("other")
    (foreign,) = set(folder.iterdir()) - {own}
    foreign.replace(own)
    assert steps_run() == 5


def test_a_damaged_checkpoint_is_replaced(folder):
    steps_run()
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes()[:-40])
    assert [steps_run(), steps_run()] == [5, 0]


def test_a_checkpoint_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "objects.npz", total=np.array([{}], object))
    assert checkpoints.from_bytes((tmp_path / "objects.npz").read_bytes()) == {}


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(folder):
    folder.write_text("a file")
    job = Counter()
    with pytest.raises(InputError, match="GUTS_CACHE"):
        checkpoints.run("Counting", "", 5, lambda: job)
    assert job.steps_run == 0


def test_checkpoints_go_in_the_users_cache_by_default(tmp_path, monkeypatch):
    monkeypatch.delenv("GUTS_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    steps_run()
    assert len(list((tmp_path / "guts-solver").iterdir())) == 1
