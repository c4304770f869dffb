import gc
import os

# Tests run side by side, so BLAS threads would only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Workers keep the memory that they free, which glibc would otherwise map afresh for each array.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**30))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**30))

from typing import NamedTuple

import pytest
from hypothesis import settings

from solver.cli import main

# With every library loaded, the usual collections of garbage take long and find little.
gc.set_threshold(100_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The games of rounds go first, so that one worker has compiled them before another asks."""
    items.sort(key=lambda item: item.path.parent.name != "rounds")


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def short_solves(tmp_path_factory):
    """Keep sampled solves short, on one core, and out of the user's cache.

    Workers share a cache of their own. test_cores.py spreads work over several cores.
    """
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GUTS_EFFORT", "0.01")
        patch.setattr("solver.rounds.advice.USUAL_TURNS", 200_000)
        patch.setattr(os, "cpu_count", lambda: 1)
        patch.setattr("solver.system.cores._WORTH_PROCESSES", float("inf"))
        patch.setenv("GUTS_CACHE", str(folder / "cache"))
        yield


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def said(self):
        """The output without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture
def guts(capfd, tmp_path, monkeypatch):
    """Run the command in a scratch folder. Words are split at spaces; later arguments are not."""
    monkeypatch.chdir(tmp_path)

    def run(words, *whole):
        return Run(main([*words.split(), *whole]), *capfd.readouterr())

    return run


@pytest.fixture
def refused(guts):
    """Run the command, check that it ends with one line and status 2, and give the line."""

    def run(*args):
        status, out, err = guts(*args)
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return run
