"""Sampled deals and short counts, against the exact count."""

from dataclasses import replace

import numpy as np
import pytest

from games import load_rules
from games.drop.ranking import hands
from solver.tree.effort import QUICK
from solver.tree.equilibrium import find_equilibrium
from solver.tree.estimates import sampled_accuracy, spot_values
from solver.tree.evaluate import evaluate, spot_counts
from solver.tree.sampling import Payer, Sampler
from solver.tree.stakes import stakes


def tight_play(rules, share):
    """Everyone plays the best hands, and a few others."""
    best = hands(rules).chances.cumsum() > 1 - share
    return [np.tile(0.002 + 0.9 * best, (1, spots, 1)) for spots in spot_counts(rules)]


def counted(rules, go_in, order=None):
    table = stakes(rules, [1.0])
    worth = np.linspace(0.2, 0.4, rules.seats)[:, None] * table.next_pots[:, None]
    payoffs = [table.payoffs(worth[:, seat])[0] for seat in range(rules.seats)]
    return evaluate(rules, table, go_in, worth, order), payoffs


def test_each_order_of_the_count_is_far_nearer_the_real_deck():
    rules = load_rules("nuclear-guts", seats=3)
    go_in = tight_play(rules, 0.3)
    *short, exact = (counted(rules, go_in, order)[0].values[0] for order in range(5))
    errors = np.array([abs(values - exact).sum() for values in short])
    assert (errors[1:] < errors[:-1] / 5).all()
    assert errors[-1] < 1e-5


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("two-card-guts-iii", {"ranks": 6, "weenie": True, "dummy_tie": "split"}),
        ("chaos-ii", {"ranks": 5, "suits": 3, "declare": "together", "dummy": "lone"}),
        ("joker-fierce", {"ranks": 6, "weenie": True}),
    ],
)
def test_the_sampled_interval_holds_the_exact_exploitability(game, changes):
    rules = load_rules(game, seats=3, **changes)
    go_in = tight_play(rules, 0.3)
    found, payoffs = counted(rules, go_in)
    replies = [values[:, 0].argmax(axis=0) for values in found.values]
    sampler = Sampler(rules, [play[0] for play in go_in])
    accuracy = sampled_accuracy(sampler, payoffs, replies, replace(QUICK, batches=40))
    low, high = accuracy.interval
    assert low < found.best_gains(go_in).max() < high < 1.1 * low
    assert not accuracy.converged


@pytest.mark.parametrize("game", ["two-card-guts", "fierce"])
def test_deals_into_a_crowded_spot_give_its_exact_values(game):
    rules = load_rules(game, seats=4, ranks=6)
    go_in = tight_play(rules, 0.15)
    found, payoffs = counted(rules, go_in)
    payer = Payer(Sampler(rules, [play[0] for play in go_in]), payoffs[3])
    sampled = np.mean([spot_values(payer, 3, 0b111) for _ in range(8)], axis=0)
    exact = found.values[3][:, 0, 0b111] / found.reach[3][0, 0b111]
    assert sampled == pytest.approx(exact, abs=0.08)


def test_a_table_too_large_to_count_says_that_it_sampled():
    found = find_equilibrium(load_rules("two-card-guts-ii", seats=6), 1.0, None, QUICK)
    assert found.accuracy.method == "sampled"
    assert found.accuracy.interval[0] <= found.counted_gain <= found.accuracy.interval[1] <= 1e-3
    assert found.sampled_spots
    assert found.shares.sum() == pytest.approx(1)
    assert found.go_in[5][0b11111, -1] == 1
    assert not found.go_in[5][0b11111, :80].any()
