"""Newton's step solves the small game in which gains are linear in the frequencies."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.algorithms import newton


@settings(max_examples=40)
@given(seed=st.integers(0, 2**32), count=st.integers(1, 14))
def test_a_step_makes_every_choice_a_best_reply(seed, count):
    rng = np.random.default_rng(seed)
    seat, often = rng.integers(3, size=count), rng.choice([0, 1, 0.3, 0.6], count)
    slopes = rng.normal(size=(count, count)) * (seat[:, None] != seat)  # none on a seat's own
    gains = rng.normal(size=count) * rng.choice([1, 0.01, 0], count)
    stepped = newton.step(often, gains, slopes)
    assert newton.mistakes(stepped, gains + slopes @ (stepped - often)).max() < 1e-5
