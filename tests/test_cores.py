import os

import pytest

from solver.system import cores


def test_quick_work_stays_in_this_process():
    assert set(cores.each(lambda _: os.getpid(), range(5), "Trying")) == {os.getpid()}


@pytest.mark.parametrize("threads", [False, True])
def test_work_that_is_spread_comes_back_in_order(threads, monkeypatch):
    monkeypatch.setattr(cores, "_WORTH_THREADS" if threads else "_WORTH_PROCESSES", -1)
    assert list(cores.each(abs, range(0, -9, -1), "Trying", threads=threads)) == list(range(9))
