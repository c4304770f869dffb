"""One contract for every counter: it agrees with brute force, or says that it does not."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.rules import Payments
from solver import solve
from solver.drop import stage_game as staging
from solver.drop.continuation import Continuation, SeatingValues
from solver.drop.counters.one_card import OneCard
from solver.drop.counters.one_way import OneWay
from solver.drop.counters.pairwise import Pairwise
from solver.drop.counters.races import Race
from solver.drop.exploitability import seat_worth
from solver.drop.measure import Measured
from solver.drop.position import threshold_stage
from solver.drop.sampler import Sampler
from solver.drop.stage_game import StageGame
from solver.drop.states import good_play
from solver.results.solution import WIDEST_MARGIN
from tests.drop.brute_force import action_values

POT = 1.2
USUAL = {
    "seats": [2, 3, 3],
    "declare": ["together", "in-turn"],
    "showdown": ["high", "high", "low", "high-low"],
    "cards": [1, 2, 2, 3],
    "weenie": [False, True],
    "weenie_tie": ["each", "split"],
    "dummy": ["none", "lone", "always"],
    "dummy_tie": ["split", "push", "lose"],
    "cap": [None, 1, 1.5],
    "reante": [False, True, "nobody-in"],
}
NOW_AND_THEN = [
    {"legs": 2},
    {"legs": 2, "legs_hold_pot": True},
    {"second_chance": True},
    {"losers": "worst"},
    {"cap_winnings": True},
    {"both_multiple": 2},
    {"pair_multiple": 2, "aces_multiple": 3},
    {"suits_break_ties": True},
    {"draw": 1},
    {"wild": "K"},
    {"order": "straight,pair,flush"},
]
NEWER = {
    "lowest": {"wild": "lowest", "order": "straight,pair,flush"},
    "turned": {"wild": "turned", "low_wild": "turned", "order": "pair"},
    "spades": {"wild": "spades", "order": "straight,pair,flush"},
    "one card": {"wild": "As", "order": "pair"},
    "common": {"common": 1, "order": "pair"},
    "kills": {"wild": "K", "draw": 1, "wild_kills": True, "dummy": "none"},
    "kills let off": {"wild": "K", "draw": 1, "wild_kills": True, "killed_match": False},
    "big dummy": {"dummy": "always", "dummy_cards": 3},
    "wild dummy": {"dummy": "lone", "dummy_wild": "K", "common": 1, "order": "pair"},
    "qualifier": {"qualifier": "pair"},
    "lone qualifier": {"qualifier": "pair", "qualifier_for": "lone"},
    "pay the winner": {"losers_pay": "winner"},
    "fine": {"weenie": True, "weenie_pays": 0.7},
    "dealer": {"declare": "in-turn", "second_chance": "dealer"},
}
STYLES = {
    "any": {},
    "house": {"declare": "together", "showdown": "high", "cards": 2},
    **{name: rule | {"cards": 2, "draw": rule.get("draw", 0)} for name, rule in NEWER.items()},
    "race": {"legs": 2, "legs_hold_pot": True, "showdown": "high", "cards": 1, "seats": 3},
    "single cards": {"declare": "together", "cards": 1, "dummy": "none", "suits_break_ties": True},
}


@cache
def mix(seed, style="any"):
    """Random rules on a deck small enough to list every deal of."""
    rng = random.Random(f"{style} {seed}")
    while True:
        chosen = {key: rng.choice(values) for key, values in USUAL.items()}
        for extra in NOW_AND_THEN:
            chosen |= extra if rng.random() < 0.15 else {}
        ranks, suits = rng.choice([(4, 2), (3, 3), (2, 4)])
        try:
            rules = load_rules("two-card-guts", ranks=ranks, suits=suits, **chosen | STYLES[style])
        except InputError:
            continue
        if rules.cards_needed <= (6 if rules.draw else 9):
            return rules


def staged(rules, seed):
    """A stage at some score, with made-up edges for later hands, and a ragged play."""
    rng, continuation = np.random.default_rng(seed), Continuation(good_play(rules))
    space = continuation.space
    for seating in (each for orbit in space.orbits for each in orbit if not space.even):
        edges = (
            0.1
            * space.grid.pots[:, None]
            * rng.normal(size=rules.seats)[[*space.roles(seating).of]]
        )
        continuation.known[seating] = SeatingValues(edges, 0 * space.grid.pots, 0 * space.grid.pots)
    stage = StageGame(
        continuation, space.orbits[rng.integers(len(space.orbits))][:1], np.array([POT])
    )
    return stage, [rng.random(shape) for shape in stage.shapes]


def listed(stage, play, pay=None):
    """Brute force, by role."""
    table = stage.table([stage.slipping(go_in) for go_in in play])[0]
    values, reach = action_values(stage.rules, table, pay or (lambda *hand: stage.pay(*hand)[0]))
    return stage.by_role(values), stage.by_role(reach)


def takes(counter, rules):
    space = good_play(rules)
    if counter is (OneWay if space.has_scores else Race):
        return False
    return counter is Pairwise or counter.fitted(rules, space.roles(space.orbits[-1][0]))


CASES = [(seed, "any") for seed in range(40)] + [(0, style) for style in NEWER]
CASES += [(seed, style) for seed in range(8) for style in ("single cards", "race")]


@pytest.mark.parametrize(
    ("counter", "seed", "style"),
    [
        (c, *case)
        for case in CASES
        for c in (OneCard, OneWay, Race, Pairwise)
        if takes(c, mix(*case))
    ],
)
def test_a_counter_is_right_about_all_that_it_reckons(counter, seed, style, monkeypatch):
    monkeypatch.setattr(staging, "counter_for", lambda rules, roles, _: counter(rules, roles))
    stage, play = staged(mix(seed, style), seed)
    count, exact = stage.counts(play, stage.exact_order)[-1], not stage.misfit()

    def reckoned(seat, showdowns):
        return stage.counter.reckons(stage.prices, stage.roles.of[seat], showdowns)[0]

    values, reach = listed(stage, play, None if exact else reckoned)
    assert exact or counter is Pairwise
    for role, (own, sums) in enumerate(zip(stage.own, count.sums, strict=True)):
        assert own.completed(sums.values, play[role])[:, 0] == pytest.approx(values[role], abs=1e-8)
        assert sums.reach[0] == pytest.approx(reach[role], abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_the_exact_count_of_two_cards_agrees_with_brute_force(seed):
    mixes = (mix(100 * seed + more, "house") for more in range(99))
    exact = next(filter(None, (threshold_stage(rules, [POT]) for rules in mixes)))
    stage, play = staged(exact.rules, seed)
    (values,), (reach,) = listed(stage, play)
    assert exact.counts(play, 0)[0].values[0][:, 0] == pytest.approx(values / reach, abs=1e-11)


@pytest.mark.parametrize("seed", range(16))
def test_real_deals_agree_with_brute_force(seed):
    stage, play = staged(mix(seed), seed)
    sampler, every = Sampler(stage, stage.table(play)[0]), np.arange(len(stage.chances))
    sampler.tries_all = seed % 4 > 0
    found, _ = sampler.everywhere(dict.fromkeys(stage.roles.seats, every), 30_000)
    values, _ = listed(stage, play)
    for own, sums, go_in, wanted in zip(stage.own, found, play, values, strict=True):
        bins = own.completed(sums.values, go_in)
        errors = bins.std(axis=1) / np.sqrt(bins.shape[1] - 1)
        assert (abs(bins.mean(axis=1) - wanted) <= 5 * errors + 1e-4).all()


@pytest.mark.parametrize("showdown", ["high", "high-low"])
def test_a_count_on_merged_grades_keeps_the_promise_on_values(showdown):
    rules = load_rules("three-card-guts", seats=3, showdown=showdown, ranks=10)
    full, merged = (staged(rules, 0)[0] for _ in range(2))
    full.step_work, merged.step_work = np.inf, 1
    play = [(full.chances.cumsum() > 0.7).reshape(1, 1, -1).astype(float)]
    (found,) = Measured(merged, merged.counts(play, 2), None).estimates()
    errors = abs(found.values - full.table(full.counts(play, 3)[-1].values)[:, 0]).max(axis=0)
    assert merged.grades_at(2).rounded
    trusted = found.margin <= WIDEST_MARGIN
    assert trusted.mean() > 0.9
    assert errors[trusted].max() < 0.01


@settings(max_examples=8)
@given(seed=st.integers(0, 39))
def test_the_chances_of_the_endings_give_the_pot_that_is_left(seed):
    stage, play = staged(mix(seed).replace(legs=0, legs_hold_pot=False, losers="all"), seed)
    chances = stage.ending_chances(play, stage.exact_order)[0, 0, 0]
    left, _ = listed(stage, play, lambda _, some: stage.transitions_of(some)[0].settled.pot[0])
    wanted = ((1 - play[0][0, 0]) * left[0][0, 0] + play[0][0, 0] * left[0][1, 0]).sum()
    assert chances @ stage.transitions[0].settled.pot[0] == pytest.approx(wanted, abs=1e-7)


class LosingKingsPayMore(DropRules):
    def extra_payments(self, settled):
        kings = settled.levels[0] == hands(self).parse("KK")
        return Payments(to_pot=settled.matched * kings / 2)


class CrowdsTipThePot(DropRules):
    def extra_payments(self, settled):
        return Payments(
            to_pot=settled.took * (settled.went_in.sum(axis=-1, keepdims=True) == 3) / 2
        )


class WinnersTakeADollar(DropRules):
    def extra_payments(self, settled):
        return Payments(to_pot=settled.took * (1 - 1 / settled.pot_before[..., None]).clip(0))


class RakedPots(DropRules):
    def extra_payments(self, settled):
        return Payments(to_house=settled.took / 10)


class DealerPaysDouble(DropRules):
    def extra_payments(self, settled):
        return Payments(to_pot=settled.matched * (np.arange(self.seats) == self.seats - 1))


class FoldedAcesPay(DropRules):
    def extra_payments(self, settled):
        aces = (settled.levels[0] == hands(self).parse("AK")) & ~settled.went_in
        return Payments(to_pot=aces * settled.pot_before[..., None] / 5)


MADE_UP = [
    LosingKingsPayMore,
    CrowdsTipThePot,
    WinnersTakeADollar,
    RakedPots,
    DealerPaysDouble,
    FoldedAcesPay,
]


def made_up(rule, **changes):
    return rule(**load_rules(seats=3, dummy="none", **changes).model_dump())


@pytest.mark.parametrize("changes", [{}, {"declare": "in-turn", "cap": None}])
@pytest.mark.parametrize("rule", MADE_UP)
def test_a_made_up_rule_gets_right_values_and_no_wrong_claim(rule, changes):
    rules = made_up(rule, ranks=3, suits=3, **changes)
    solution = solve(rules, 2)

    def pay(seat, showdowns):
        paid = showdowns.settle(rules, np.array([2.0]), np.zeros(3, int))
        pots, which = np.unique(paid.pot[0], return_inverse=True)
        later = [pot and seat_worth(rules, pot)[seat - 1] for pot in pots]
        return paid.cash[0, :, seat] + np.take(later, which)

    go_in = np.array(
        [spot.go_in for spot in solution.spots] * (3 if len(solution.spots) == 1 else 1)
    )
    values, reach = action_values(rules, go_in, pay)
    exact = solution.method == "exact"
    for number, spot in enumerate(solution.spots):
        held = reach[number] > 1e-4
        wanted = values[:, number, held] / reach[number, held]
        found = np.array([spot.value_out, spot.value_in])[:, held]
        assert found == pytest.approx(wanted, abs=(1e-5 if exact else 0.01) * solution.pot)
    assert not (exact and rule is FoldedAcesPay)


@pytest.mark.parametrize(
    "rules",
    [
        made_up(RakedPots),
        made_up(CrowdsTipThePot),
        load_rules("man-or-mouse"),
        load_rules("deadly-sevens"),
        load_rules(qualifier="pair", qualifier_for="lone", losers_pay="winner"),
    ],
)
def test_a_new_rule_that_only_the_top_hands_feel_gets_a_quick_counter(rules):
    assert isinstance(staged(rules, 0)[0].counter, OneWay)


def test_a_rake_comes_out_of_what_the_seats_are_worth():
    solution = solve(made_up(RakedPots, cap=None, ranks=5), 1)
    assert solution.method == "exact"
    assert sum(solution.seat_values) < 0.9  # matches are raked too, when they are won
