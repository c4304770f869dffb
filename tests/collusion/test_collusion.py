from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules
from games.declaring import declaring
from games.drop.deal import deal_rows
from games.drop.ranking import hands
from games.drop.settlement import settle
from scripts.check_teams import play_out
from solver import solve
from solver.collusion import collude, rule_effects
from solver.collusion.agreed import Agreed
from solver.collusion.defence import Defence
from solver.collusion.sides import Sides
from solver.collusion.signals import Signals, team_deals
from solver.collusion.tally import Facing, Tally
from solver.drop.counters.signed_decks import exact_order

PLAIN = {"dummy": "none", "cap": None}


def continuous(seats, **changes):
    return load_rules("house", seats=seats, cards=1, ranks=100, suits=1, **PLAIN, **changes)


def pair_worth(rules, share):
    """[first in, second in, third in, deal]: to the first two, with `share` of later pots."""
    every_deal = np.array(list(permutations(range(len(rules.deck)), rules.cards_needed)))
    (cards, dummy), worth = deal_rows(rules, every_deal), []
    for went_in in product((False, True), repeat=3):
        paid = settle(rules, np.ones(1), np.array(went_in), cards, dummy, np.zeros(3))
        worth.append(paid.cash[:, :2].sum(axis=1) + share * paid.pot)
    held = hands(rules).of_many(cards[..., : rules.cards + rules.public_cards]).T
    return np.reshape(worth, (2, 2, 2, -1)), held


def by_pair(values, held):
    """[..., first's hand, second's hand]."""
    each = np.eye(held.max() + 1)
    return np.einsum("...d,da,db->...ab", values, each[held[0]], each[held[1]]) / held.shape[1]


def against_equilibrium(rules, share):
    worth, held = pair_worth(rules, share)
    third = solve(rules).spot().go_in[held[2]]
    return by_pair(worth[:, :, 0] * (1 - third) + worth[:, :, 1] * third, held)


def test_two_who_see_each_others_cards_are_worth_79_percent_of_three_seats():
    found = collude(load_rules("house", seats=3, **PLAIN), 2, signals=True)
    assert found.team_share == pytest.approx(0.7873184, abs=1e-7)
    assert (found.method, found.converged) == ("exact", True)
    assert found.losses == {2: pytest.approx(0.3 * (0.7873184 - 2 / 3), abs=1e-7)}


@pytest.mark.parametrize(("seats", "antes"), [(3, 0.0132), (4, 0.0338), (5, 0.0515)])
def test_all_against_one_gain_in_continuous_guts_however_it_defends(seats, antes):
    found = collude(continuous(seats), seats - 1, defended=True)
    assert found.gain / found.rules.ante == pytest.approx(antes, abs=0.002)
    independent = collude(continuous(seats), seats - 1, defended=True, work=0)
    assert independent.gain / found.rules.ante == pytest.approx(antes, abs=0.0005)
    assert (found.method, found.converged) == ("lower-bound", None)


def test_the_weenie_rule_leaves_a_defended_team_nothing_in_continuous_guts():
    assert collude(continuous(3, weenie=True), defended=True).gain == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    "changes",
    [
        {"cards": 1, "ranks": "JQKA", "suits": 3, "dummy": "lone", "weenie": True},
        {"cards": 1, "ranks": "JQKA", "suits": 2, "dummy": "always", "showdown": "low"},
        {"cards": 1, "draw": 1, "ranks": "789TJQKA", "suits": 1, "dummy": "none"},
        {"ranks": "JQKA", "suits": 2, "dummy": "none", "aces_multiple": 2},
        {"ranks": "JQKA", "suits": 2, "dummy": "none", "wild": "turned"},
        {"cards": 1, "ranks": "JQKA", "suits": 2, "dummy": "lone", "dummy_cards": 2},
    ],
)
def test_no_way_to_signal_does_better_over_every_deal_of_a_short_deck(changes):
    rules = load_rules("house", seats=3, cap=None, **changes)
    found = collude(rules, signals=True)
    best = against_equilibrium(rules, found.team_share).max(axis=(0, 1)).sum()
    assert found.team_share == pytest.approx(best, abs=1e-7)


def test_a_team_that_gains_by_every_hand_and_can_keep_the_pot_has_no_limit():
    rules = load_rules("house", seats=3, cards=1, draw=1, ranks="JQKA", suits=2, **PLAIN)
    for share in (0.7, 0.9, 1.5):
        assert against_equilibrium(rules, share).max(axis=(0, 1)).sum() > share
    with pytest.raises(InputError, match="no limit"):
        collude(rules, signals=True)


def test_the_search_finds_the_best_of_all_plans_on_a_short_deck():
    rules = load_rules("house", seats=3, cards=1, ranks="789TJQKA", suits=1, **PLAIN)
    found = collude(rules)
    go_in = np.array(list(product((0, 1), repeat=8)))
    plans = np.array([1 - go_in, go_in])
    worth = against_equilibrium(rules, found.team_share)
    every = np.einsum("ijab,ipa,jqb->pq", worth, plans, plans, optimize=True)
    assert found.team_share == pytest.approx(every.max(), abs=1e-7)
    assert found.gain > 0


def test_no_defence_holds_a_team_below_its_claim():
    rules = load_rules("house", seats=3, cards=1, ranks=20, suits=1, **PLAIN)
    found = collude(rules, defended=True)
    worth, held = pair_worth(rules, found.team_share)
    mixed = 0
    for plan in found.plans():
        first, second = (habit.go_in[its] for habit, its in zip(plan.habits, held, strict=False))
        mixed += plan.chance * np.einsum(
            "ijkd,id,jd->kd", worth, [1 - first, first], [1 - second, second]
        )
    by_card = np.array([np.bincount(held[2], each) for each in mixed]) / held.shape[1]
    assert by_card.min(axis=0).sum() == pytest.approx(found.team_share, abs=1e-7)
    assert found.gain > 0


@pytest.mark.parametrize(
    ("changes", "team"),
    [
        ({"seats": 6}, {"signals": True, "work": 0}),
        ({"seats": 4, "cap": None}, {"team": 3, "signals": True, "work": 0}),
        ({"seats": 4, "declare": "in-turn", "cards": 1, **PLAIN}, {"team": (0, 1)}),
        ({"seats": 4, "ranks": 6, "qualifier": "ace high", "cap": None}, {"signals": True}),
        (
            {"seats": 3, "declare": "in-turn", "cards": 1, **PLAIN},
            {"signals": True, "defended": True},
        ),
    ],
)
def test_whole_games_cost_each_of_the_others_what_is_claimed(changes, team):
    found = collude(load_rules("house", **changes), **team)
    lost = play_out(found, 60_000)
    errors = lost.std(axis=0) / np.sqrt(len(lost))
    claimed = np.array(list(found.losses.values()))
    assert (abs(lost.mean(axis=0) - claimed) < 3.5 * errors).all()
    assert lost.sum(axis=1).mean() == pytest.approx(found.gain, rel=0.15)


def test_a_defender_with_a_second_chance_holds_the_team_to_what_its_mix_is_sure_of():
    rules = load_rules("two-card-guts", seats=3, cards=1, ranks="TJQKA", second_chance=True)
    sides = Sides(rules, (1, 2))
    paid = sides.endings(sides.team).settle(rules, np.ones(1), np.zeros(3))
    payoffs = (paid.cash[0, :, 1:].sum(axis=1) + 0.7 * paid.pot[0]).reshape(sides.shape(sides.team))
    tally, tossing = Tally(sides, 1), np.full((len(declaring(rules).spots), 5), 0.5)
    team = Signals(tally, team_deals(rules, 2))
    defence = Defence(team, Facing(tally, tossing, payoffs))
    mix, held_to, _ = defence.solve([], afresh=True, goal=1e-9, steps=100)
    at_most, _ = team.replies(Facing(tally, held_to, payoffs))[0]
    at_least = Facing(tally, defence.best(mix), payoffs).prices() * team.polynomials(mix)
    assert at_least.sum() == pytest.approx(at_most, abs=1e-7)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    declare=st.sampled_from(["together", "in-turn"]),
    dummy=st.sampled_from(["none", "lone", "always"]),
    size=st.integers(2, 3),
    seed=st.integers(0, 1000),
)
def test_any_play_ends_in_just_one_way(declare, dummy, size, seed):
    rules = load_rules("house", seats=4, cards=1, ranks="TJQKA", declare=declare, dummy=dummy)
    sides = Sides(rules, range(size))
    tally = Tally(sides, exact_order(rules))
    go_in = np.random.default_rng(seed).random((len(declaring(rules).spots), 5))
    go_in[-2] = go_in[-1]  # declared together, the others play alike
    team = Agreed(tally).polynomials([(1.0, go_in)])[sides.move_of]
    chances = tally.ending_chances(team, tally.group(sides.others, go_in, tally.other_ties))
    assert chances.sum() == pytest.approx(1)
    assert chances.min() > -1e-9


def test_a_rule_that_cannot_be_switched_is_named_and_the_rest_are_solved():
    rules = load_rules("house", seats=3, ranks="QKA", suits=2, **PLAIN)
    weenie, dummy, cap = rule_effects(collude(rules, signals=True))
    assert weenie.found.rules == rules.replace(weenie=True)
    assert cap.found.rules == rules.replace(cap=3)
    assert dummy.found is None
    assert "seats" in str(dummy.refusal)


@pytest.mark.parametrize(
    ("game", "changes", "team", "cause"),
    [
        ("napalm", {}, {}, "one drop a deal"),
        ("three-card-draw", {}, {}, "with an exchange"),
        ("tennessee-guts", {}, {}, "one deal"),
        ("five-card-guts", {}, {}, "more than 3 cards"),
        ("house", {"showdown": "high-low"}, {}, "split pot"),
        ("house", {"losers": "worst"}, {}, "worst hand"),
        ("house", {"seats": 2}, {}, "3 or more seats"),
        ("house", {}, {"team": 6}, "2 to 5 players"),
        ("house", {}, {"team": (1, 1)}, "must differ"),
        ("house", {}, {"team": (0, 6)}, "from 0 to 5"),
        ("house", {}, {"defended": True}, "one player is left"),
        ("fierce", {"seats": 4}, {"team": 3, "signals": True}, "smaller team"),
    ],
)
def test_what_is_not_solved_is_refused_with_the_cause(game, changes, team, cause):
    with pytest.raises(InputError, match=cause):
        collude(load_rules(game, **changes), **team)
