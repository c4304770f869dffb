import os

# Tests run side by side, so BLAS threads would only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def short_solves(tmp_path_factory):
    """Keep sampled solves short, and their checkpoints out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GUTS_EFFORT", "0.01")
        patch.setenv("GUTS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
