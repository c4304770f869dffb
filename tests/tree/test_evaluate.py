"""The evaluator against dealing out every hand of a small deck."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from games import InputError, load_rules
from games.drop.ranking import hands
from games.drop.settlement import settle
from solver.tree.evaluate import evaluate, spot_counts
from solver.tree.stakes import stakes

POT = 2.0


def worth_of(pots, seats):
    """[..., seat]: curved, and different for each seat."""
    return np.sqrt(pots[..., None] * (1 + np.arange(seats)))


def random_play(rules, seed):
    rng = np.random.default_rng(seed)
    return [rng.random((1, spots, len(hands(rules)))) for spots in spot_counts(rules)]


def deal_everything(rules, go_in):
    """Values [action, spot, hand] by seat, and the mean square of the next pot."""
    deals = np.array(list(permutations(range(len(rules.deck)), rules.cards_needed)))
    deals = deals.reshape(len(deals), -1, rules.hand_size)
    cards, dummy, seats = deals[:, : rules.seats], deals[:, -1], range(rules.seats)
    held = hands(rules).index[tuple(np.moveaxis(cards[..., : rules.cards], -1, 0))]
    values, square = [np.zeros((2, *play.shape[1:])) for play in go_in], 0.0
    for drop in product((0, 1), repeat=rules.seats):
        in_turn = rules.declare == "in-turn"
        spots = [int("0" + "".join(map(str, drop[:seat])), 2) * in_turn for seat in seats]
        odds = np.array([abs(1 - drop[s] - go_in[s][0, spots[s], held[:, s]]) for s in seats])
        went_in = np.broadcast_to(np.array(drop, dtype=bool), held.shape)
        result = settle(rules, np.full(len(deals), POT), went_in, cards, dummy, 0 * held)
        paid = (result.cash + worth_of(result.pot, rules.seats)) / len(deals)
        square += (odds.prod(axis=0) * result.pot**2).mean()
        for seat in seats:
            weighted = np.delete(odds, seat, axis=0).prod(axis=0) * paid[:, seat]
            np.add.at(values[seat][drop[seat], spots[seat]], held[:, seat], weighted)
    return values, square


def assert_counts_every_deal(rules, seed=0):
    go_in, table = random_play(rules, seed), stakes(rules, [POT])
    found = evaluate(rules, table, go_in, worth_of(table.next_pots, rules.seats).swapaxes(1, 2))
    values, square = deal_everything(rules, go_in)
    for seat in range(rules.seats):
        assert found.values[seat][:, 0] == pytest.approx(values[seat], abs=1e-10)
        assert found.reach[seat].sum(axis=(0, 1)) == pytest.approx(hands(rules).chances)
    assert (found.next_chances * table.next_pots**2).sum() == pytest.approx(square)


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("two-card-guts", {"seats": 3, "ranks": 3, "suits": 2}),
        ("chaos-ii", {"seats": 2, "ranks": "2JKA", "suits": 3}),
        ("two-card-guts-iii", {"seats": 2, "ranks": 2, "suits": 4, "cap": 5}),
        ("nuclear-guts", {"seats": 5, "cards": 1, "ranks": 2, "suits": 4}),
        ("joker-fierce", {"seats": 3, "ranks": 3, "suits": 2, "jokers": 1, "weenie": True}),
    ],
)
def test_values_are_those_of_dealing_every_hand(game, changes):
    assert_counts_every_deal(load_rules(game, **changes))


@settings(max_examples=40, deadline=None)
@given(
    st.fixed_dictionaries(
        {
            "seats": st.integers(2, 3),
            "declare": st.sampled_from(["in-turn", "together"]),
            "dummy": st.sampled_from(["none", "lone", "always"]),
            "dummy_tie": st.sampled_from(["split", "push", "lose"]),
            "weenie": st.booleans(),
            "weenie_tie": st.sampled_from(["each", "split"]),
            "cap": st.sampled_from([None, 1, 3]),
        }
    ),
    st.sampled_from(
        [{"ranks": "23A", "suits": 2}, {"ranks": 2, "suits": 3}, {"ranks": 6, "suits": 1}]
    ),
    st.sampled_from(
        [
            {"pair_multiple": 2, "aces_multiple": 3},
            {"order": "flush pair", "jokers": 1},
            {"cards": 1, "draw": 1, "order": "straight flush", "wild": "3"},
            {"showdown": "low", "low_wild": "3"},
            {"cards": 1, "suits_break_ties": True},
            {"cards": 1},
        ]
    ),
    st.integers(0, 99),
)
def test_any_mix_of_rules_is_counted_exactly(table, deck, ranking, seed):
    try:
        rules = load_rules("two-card-guts", **table, **deck, **ranking)
    except InputError:
        assume(False)
    assert_counts_every_deal(rules, seed)
