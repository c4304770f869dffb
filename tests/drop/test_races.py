from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, permutations, product

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms.exploitability import nash_conv

from games import InputError, load_rules, new_table, spiel_game
from games.drop.ranking import hands
from games.drop.settlement import settle
from games.table import CHANCE, IN, OVER
from solver import make_playbook, solve
from solver.bots import SpielPolicy
from solver.drop import profiles
from solver.drop.counters.in_order import field
from solver.drop.profiles import make_profile
from solver.drop.search import Search
from solver.drop.states import good_play


def tennessee(**changes):
    return load_rules("tennessee-guts", **changes)


def test_a_score_that_is_left_far_from_solved_gets_more_steps(monkeypatch):
    usual = profiles.efforts.quick_effort
    monkeypatch.setattr(profiles.efforts, "quick_effort", lambda *a: replace(usual(*a), steps=4))
    space = good_play(tennessee(seats=2, legs=2, declare="in-turn", cap=1))
    further = make_profile(space, {}).gain
    monkeypatch.setattr(profiles, "WHOLE_GAME_TARGET", np.inf)
    assert further < make_profile(space, {}).gain / 2


def brute_force(solution):
    """Settle every deal and drop, taking later hands at their claimed figures.

    Gives the values [action, seat, hand], and the expected next pot and final pot.
    """
    rules, seats = solution.rules, range(solution.rules.seats)
    deals = np.array(list(permutations(range(len(rules.deck)), rules.seats)))
    held, cards, pot = (
        hands(rules).of_many(deals[..., None]),
        deals[..., None],
        np.full(len(deals), solution.pot),
    )
    go_in = np.array([solution.spot(seat=seat).go_in[held[:, seat]] for seat in seats]).T
    values, pots = np.zeros((2, rules.seats, len(rules.deck))), np.zeros(2)

    @cache
    def later(left, *legs):
        if max(legs) == rules.legs:
            return [0] * (1 + rules.seats)
        after = solve(rules, left, legs=legs)
        return [after.details["final_pot"], *after.seat_values]

    for drop in product((False, True), repeat=rules.seats):
        went_in = np.broadcast_to(drop, deals.shape)
        ended = settle(rules, pot, went_in, cards, cards[:, 0], np.array(solution.score))
        ahead = np.array([later(*end) for end in np.column_stack([ended.pot, ended.legs]).tolist()])
        money, chances = ended.cash + ahead[:, 1:], np.where(went_in, go_in, 1 - go_in)
        final = np.where(ended.over, ended.cash.max(axis=1), ahead[:, 0])
        pots += np.array([ended.pot, final]) @ chances.prod(axis=1)
        for seat in seats:
            others = np.delete(chances, seat, axis=1).prod(axis=1)
            values[int(drop[seat]), seat] += np.bincount(held[:, seat], others * money[:, seat])
    return values * len(rules.deck) / len(deals), pots / len(deals)


def test_a_leg_ahead_of_one_opponent_is_worth_the_known_share():
    solution = solve(tennessee(seats=2), 1, legs=(1, 0))
    assert solution.seat_values == pytest.approx((0.7519099, 0.2480901), abs=1e-7)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_every_score_is_solved_and_is_a_threshold(seats):
    for score in combinations_with_replacement(range(3), seats):
        solution = solve(tennessee(seats=seats), legs=score)
        assert solution.exploitability < 1e-11
        assert solution.method == "exact"
        assert not any(solution.cut(spot).exceptions for spot in solution.spots)


def test_arkansas_mirrors_tennessee():
    mirror = dict(zip("23456789TJQKA", "AKQJT98765432", strict=True))
    high = solve(tennessee(seats=3), legs=(0, 2, 1))
    low = solve(load_rules("arkansas-guts", seats=3), legs=(0, 2, 1))
    assert low.seat_values == pytest.approx(high.seat_values)
    for seat, (rank, suit) in product(range(3), high.hands):
        for figure in ("go_in", "value_in", "value_out"):
            mirrored = getattr(low, figure)(mirror[rank] + suit, seat=seat)
            assert mirrored == pytest.approx(getattr(high, figure)(rank + suit, seat=seat))


@pytest.mark.parametrize(
    "changes",
    [
        {"seats": 3},
        {"seats": 3, "weenie": True},
        {"seats": 2, "legs": 4, "weenie": True},
        {"seats": 4, "legs": 2, "showdown": "low", "ranks": 6, "suits": 1},
    ],
)
def test_brute_force_on_a_small_deck_agrees_at_every_score(changes):
    rules = tennessee(**{"ranks": 4, "suits": 2} | changes)
    for score in product(range(rules.legs), repeat=rules.seats):
        solution = solve(rules, 1.0, legs=score)
        (folded, played), pots = brute_force(solution)
        assert (solution.pot_growth, solution.details["final_pot"]) == pytest.approx(tuple(pots))
        for seat in range(rules.seats):
            spot = solution.spot(seat=seat)
            assert spot.value_in == pytest.approx(played[seat], abs=1e-9)
            assert spot.value_out == pytest.approx(folded[seat], abs=1e-9)
        best = np.maximum(folded, played).mean(axis=1)
        assert best == pytest.approx(solution.seat_values, abs=1e-6)


@pytest.mark.parametrize("weenie", [False, True])
def test_openspiel_finds_no_gain_in_a_race_for_one_leg(weenie):
    rules = tennessee(seats=3, legs=1, ranks=5, suits=1, weenie=weenie)
    game = spiel_game(rules, max_hands=1)
    assert nash_conv(game, SpielPolicy(game, solve(rules))) == pytest.approx(0, abs=1e-9)


@settings(max_examples=20)
@given(seed=st.integers(0, 2**32), others=st.lists(st.integers(0, 2), min_size=1, max_size=3))
def test_the_field_is_counted_as_by_listing_every_deal(seed, others):
    roles = [role for role, count in enumerate(others) for _ in range(count)][:4]
    others = tuple(roles.count(role) for role in range(len(others)))
    go_in = np.random.default_rng(seed).random((len(others), 1, 5))
    expected, weenie = np.zeros((2, len(others), len(roles) + 1, 1, 5)), np.zeros((1, 5))
    deals = list(permutations(range(5), len(roles) + 1))
    for (own, *cards), drop in product(deals, product((0, 1), repeat=len(roles))):
        often = go_in[roles, 0, cards]
        chance = np.where(drop, often, 1 - often).prod() * 5 / len(deals)
        shown = [(c, t) for c, t, went_in in zip(cards, roles, drop, strict=True) if went_in]
        best, role = max(shown, default=(-1, 0))
        expected[int(best < own), role, len(shown), 0, own] += chance
        weenie[0, own] += chance * (not shown and own == max([own, *cards]))
    counted = field(go_in, others)
    assert np.allclose(counted[:2], expected) and np.allclose(counted.weenie, weenie)


@settings(max_examples=25)
@given(score=st.lists(st.integers(0, 2), min_size=2, max_size=4), cents=st.integers(1, 10**6))
def test_the_seats_share_exactly_the_pot_and_more_legs_are_worth_more(score, cents):
    solution = solve(tennessee(seats=len(score)), cents / 100, legs=score)
    assert sum(solution.seat_values) == pytest.approx(cents / 100)
    by_legs = [value for _, value in sorted(zip(score, solution.seat_values, strict=True))]
    assert by_legs == sorted(by_legs) and by_legs[0] >= 0


def test_whole_games_from_an_uneven_score_pay_the_values_claimed():
    rules, legs, games = tennessee(seats=3, cap=2), (2, 0, 1), 1000
    solution, rng, money = solve(rules, 1.0, legs=legs), np.random.default_rng(0), []
    playbook = make_playbook(solution)
    for _ in range(games):
        table = new_table(rules, 1.0)
        table.legs = legs
        while table.turn != OVER:
            if table.turn == CHANCE:
                table.deal([rng.choice(table.cards_left())])
            else:
                table.act(rng.random() < playbook.chances(table.view(table.turn))[IN])
        money.append(table.money)
    errors = np.mean(money, axis=0) + 1 / 3 - solution.seat_values
    assert (np.abs(errors) < 3 * np.std(money, axis=0) / games**0.5).all()


def test_tracing_alone_finds_the_known_value(monkeypatch):
    monkeypatch.setattr(Search, "_round", lambda search: [search.play(search.cfr.average)])
    monkeypatch.setattr(Search, "_out_of_steps", True)
    solution = solve(tennessee(seats=2, name="traced"), 1, legs=(1, 0))
    assert solution.exploitability < 1e-8
    assert solution.seat_values[0] == pytest.approx(0.7519099, abs=1e-6)


def test_a_poor_solve_of_a_later_score_is_reported_at_the_start(monkeypatch):
    monkeypatch.setattr(Search, "_round", lambda search: [search.play(search.cfr.average)])
    monkeypatch.setattr(Search, "_out_of_steps", True)
    monkeypatch.setattr(Search, "_worth_tracing", False)
    solution = solve(tennessee(seats=2, cards=2, suits_break_ties=False, name="careless"))
    assert solution.details["later_hands"]["exploitability"] > 0.01
    assert solution.converged is False


def test_a_capped_race_is_read_between_pots_and_does_not_claim_to_be_exact():
    rules = tennessee(seats=3, cap=1.5, ranks=4, suits=2)
    solution = solve(rules, 1.0, legs=(1, 2, 0))
    (folded, played), _ = brute_force(solution)
    assert solution.method == "sampled"
    assert solution.converged
    for seat in range(3):
        assert solution.spot(seat=seat).value_in == pytest.approx(played[seat], abs=0.01)
        assert solution.spot(seat=seat).value_out == pytest.approx(folded[seat], abs=0.01)


def test_pots_are_added_where_a_held_pot_is_read_badly():
    rules = tennessee(seats=2, legs=2, dummy="lone", reante=True, ranks=4, suits=2)
    solution = solve(rules, legs=(1, 0))
    first, usual = rules.first_pot, good_play(rules)
    every_pot = replace(usual, more_pots=tuple(first * np.arange(1, 64)))
    seating, places = usual.seating(usual.kinds, solution.score)
    edges = make_profile(every_pot, {}).continuation.edges_at(seating, first)[places]
    assert len(solution.details["grid"]["pots"]) > len(usual.grid)
    assert solution.converged
    assert solution.seat_values == pytest.approx(first / 2 + edges, abs=0.005 * first)


def test_a_race_in_turn_with_too_many_scores_is_modelled_and_says_how_well(monkeypatch):
    rules = tennessee(seats=3, legs=2, declare="in-turn", ranks=5, suits=1)
    truth = solve(rules, 1, legs=(1, 0, 0))
    monkeypatch.setattr(profiles, "MODELLED_WORK", 0)
    modelled = solve(rules.replace(name="modelled"), 1, legs=(1, 0, 0))
    error = modelled.details["later_hands"]["error"]
    assert (modelled.method, modelled.converged) == ("lower-bound", None)
    assert f"off by about {error:.1%}" in " ".join(modelled.notes)
    assert modelled.seat_values == pytest.approx(truth.seat_values, abs=error)
    assert make_playbook(modelled).at(2.0, (0, 1, 1)).score == (0, 1, 1)


def test_the_playbook_survives_a_pickle_and_follows_the_score():
    rules = tennessee(seats=2)
    playbook = cloudpickle.loads(cloudpickle.dumps(make_playbook(solve(rules))))
    assert playbook.at(4.0, (0, 2)).seat_values == solve(rules, 4.0, legs=(0, 2)).seat_values


def test_a_race_too_large_to_solve_is_refused_at_once():
    with pytest.raises(InputError, match="too many to solve"):
        solve(tennessee(seats=10, declare="in-turn"))


def test_a_held_pot_that_weenies_swell_for_ever_has_no_value():
    rules = tennessee(
        seats=3,
        declare="in-turn",
        weenie=True,
        dummy="always",
        dummy_tie="lose",
        ranks=2,
        suits=2,
        suits_break_ties=False,
    )
    with pytest.raises(InputError, match="no finite value"):
        solve(rules)


def test_a_held_pot_that_runs_away_while_cfr_circles_is_refused():
    held = {"legs": 3, "legs_hold_pot": True, "cap": None}
    rules = load_rules("house", seats=3, cards=1, weenie=True, dummy="always", **held)
    with pytest.raises(InputError, match="no finite value"):
        solve(rules)


@pytest.mark.parametrize("legs", [(3, 0), (-1, 0), (0.5, 0)])
def test_impossible_legs_are_refused(legs):
    with pytest.raises(InputError, match="legs must be 0 to 2"):
        solve(tennessee(seats=2), legs=legs)
