"""The round after a showdown at two seats."""

import numpy as np
import pytest

from scripts.last_round_reply import before_the_last_cards, reply_gain
from solver import make_playbook


@pytest.mark.parametrize(
    ("game", "deals"), [("guts-high-low", 8), ("napalm", 1), ("three-five-seven", 1)]
)
def test_a_reply_to_the_last_round_after_a_showdown_gains_next_to_nothing(game, deals, solved):
    book, rng = make_playbook(solved(game, 2)), np.random.default_rng(1)
    for _ in range(deals):
        assert reply_gain(book, before_the_last_cards(book.rules, rng)) < 0.002
