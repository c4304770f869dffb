import numpy as np
import pytest

from games import load_rules
from solver import make_playbook, solve
from solver.together import break_points, solve_pots

POTS = [3, 5.40, 9, 12, 30]


@pytest.mark.parametrize(
    ("seats", "weenie", "thresholds"),
    [
        (2, False, "K7 QJ Q4 Q2 J5"),
        (2, True, "Q2 Q2 J8 J6 J3"),
        (3, False, "A2 K7 K2 QT Q2"),
        (6, False, "A9 A4:0.9829 A2 KQ K4"),
        (6, True, "A3 A2 KJ K9 K3"),
        (10, True, "A9 A7 A5:0.8209 A4 A2"),
    ],
)
def test_house_thresholds(seats, weenie, thresholds):
    solutions = solve_pots(load_rules(seats=seats, weenie=weenie), POTS)
    for solution, known in zip(solutions, thresholds.split(), strict=True):
        hand, _, frequency = known.partition(":")
        assert solution.threshold == hand
        assert solution.go_in(hand) == pytest.approx(float(frequency or 1), abs=5e-5)


@pytest.mark.parametrize(
    ("hand", "value_in", "value_out"),
    [
        ("32", -2.072616316, 0.627836165),
        ("KQ", -0.574028799, -0.226026514),
        ("A2", 0.087627381, -0.415964071),
        ("AA", 5.730515114, -0.623793217),
    ],
)
def test_values_at_six_seats_with_the_weenie(hand, value_in, value_out):
    solution = solve(load_rules("house", seats=6, weenie=True), pot=5.40)
    assert solution.value_in(hand) == pytest.approx(value_in, abs=1e-9)
    assert solution.value_out(hand) == pytest.approx(value_out, abs=1e-9)


def test_at_twelve_seats_ace_king_goes_in_and_deuces_fold():
    solution = solve(load_rules(seats=12))
    assert (solution.go_in("AK"), solution.go_in("22"), solution.threshold) == (1, 0, None)
    assert str(solution.cut(solution.spot())) == "33 but AK in"


def test_at_fourteen_seats_ace_king_and_fours_both_mix():
    solution = solve(load_rules(seats=14))
    assert 0 < solution.go_in("AK") < 1
    assert 0 < solution.go_in("44") < 1
    assert solution.threshold is None


@pytest.mark.parametrize(("weenie", "threshold"), [(False, "J7"), (True, "T2")])
def test_two_card_guts_declared_together(weenie, threshold):
    rules = load_rules("two-card-guts", seats=2, declare="together", weenie=weenie)
    assert solve(rules).threshold == threshold


@pytest.mark.parametrize("weenie", [False, True])
@pytest.mark.parametrize("seats", [12, 14, 18, 25])
def test_big_tables_and_big_pots_are_exact(seats, weenie):
    for solution in solve_pots(load_rules(seats=seats, weenie=weenie), [1, 5.02, 1_000_000]):
        assert solution.exploitability <= 1e-9


def test_every_pot_up_to_the_cap_plays_alike():
    small, capped = solve_pots(load_rules(seats=5), [0.5, 3])
    assert np.array_equal(small.spot().go_in, capped.spot().go_in)
    assert capped.spot().value_in == pytest.approx(6 * small.spot().value_in)


def test_a_typed_pot_is_the_same_pot():
    assert solve(load_rules(), "$5.40").value_in("a9") == solve(load_rules(), 5.4).value_in("9 A")


@pytest.mark.parametrize(("seats", "weenie"), [(2, False), (6, False), (9, True), (25, True)])
def test_solve_agrees_on_both_sides_of_every_break_point(seats, weenie):
    rules = load_rules(seats=seats, weenie=weenie)
    points = break_points(rules)
    assert points.last_cents == 3000
    cents = [end for s in points.stretches for end in (s.first_cents, s.last_cents)]
    for pot, solution in zip(cents, solve_pots(rules, [c / 100 for c in cents]), strict=True):
        for rounded in (np.floor, np.ceil):
            assert np.array_equal(rounded(solution.spot().go_in), rounded(points.at(pot).go_in))


def test_a_pot_has_one_answer_alone_in_a_batch_and_in_play():
    rules, pots = load_rules(seats=4, weenie=True), np.arange(300, 900, 37) / 100
    playbook = make_playbook(solve(rules))
    for pot, batched in zip(pots, solve_pots(rules, pots), strict=True):
        assert np.array_equal(batched.spot().go_in, solve(rules, pot).spot().go_in)
        assert batched.spot().go_in == pytest.approx(playbook.at(pot).spot().go_in)


def test_a_pot_that_grows_for_ever_is_reported():
    solutions = [solve(load_rules(seats=n, weenie=True, cap=None)) for n in range(2, 11)]
    assert all(0.98 < solution.pot_growth < 1.05 for solution in solutions)
    assert {bool(s.notes) for s in solutions} == {False, True}
    assert all(bool(s.notes) == (s.pot_growth >= 1) for s in solutions)


def test_new_antes_change_no_threshold_but_count_towards_the_next_pot():
    plain, anted = (solve(load_rules(seats=3, reante=reante)) for reante in (False, True))
    assert np.array_equal(plain.spot().go_in, anted.spot().go_in)
    assert anted.details["pot_left"] == plain.pot_growth == pytest.approx(0.67, abs=0.005)
    assert anted.pot_growth == pytest.approx(1.31, abs=0.005)


def test_with_winnings_capped_too_every_pot_plays_as_one_under_the_cap():
    small, large, huge = solve_pots(load_rules(seats=4, cap_winnings=True), [2, 30, 1e6])
    assert (
        small.threshold
        == large.threshold
        == huge.threshold
        != solve(load_rules(seats=4), 30).threshold
    )
    assert large.method == "exact"


def test_legs_that_pay_nothing_change_no_threshold_but_can_end_the_game():
    plain, rules = solve(load_rules(seats=3)), load_rules(seats=3, legs=3)
    start, late = solve(rules), solve(rules, legs=(2, 2, 0))
    assert start.threshold == late.threshold == plain.threshold
    assert start.pot_growth > 1 > late.pot_growth


@pytest.mark.parametrize(("weenie", "threshold"), [(False, "K42"), (True, "Q32")])
def test_three_card_guts_at_two_seats(weenie, threshold):
    solution = solve(load_rules("three-card-guts", seats=2, weenie=weenie))
    assert (solution.threshold, solution.method) == (threshold, "exact")
    assert solution.exploitability <= 1e-6


def test_three_cards_at_ten_seats_are_measured_on_real_deals():
    solution = solve(load_rules("three-card-guts", seats=10))
    assert solution.method == "sampled"
    assert solution.accuracy.interval[1] <= 1e-4
