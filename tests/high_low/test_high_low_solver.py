import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, load_rules
from games.drop.ranking import hands
from solver import make_chart, make_playbook, solve
from solver.bots.making import seat_bots
from solver.bots.playing import Lineup
from solver.high_low.counting import TREMBLE, count
from solver.high_low.endings import sample_endings
from solver.high_low.ends import ends
from solver.ranges import parse_range
from solver.tree.deals import exact_order
from tests.high_low.brute_force import EveryDeal, WholeGame, play_of


def sixty_nine(seats=2, **changes):
    return load_rules("sixty-nine-ii", seats=seats, **changes)


def howdy_doody(seats=3, **changes):
    return load_rules("fierce-howdy-doody", seats=seats, showdown="high-low", **changes)


def ragged_play(rules, seed):
    rng, size = np.random.default_rng(seed), len(hands(rules))
    return [rng.uniform(TREMBLE, 1 - TREMBLE, (2**seat, size)) for seat in range(rules.seats)]


@settings(max_examples=25)
@given(
    game=st.sampled_from([(sixty_nine, "269A"), (howdy_doody, "23KA")]),
    seats=st.integers(2, 3),
    suits=st.integers(2, 3),
    dummy=st.sampled_from([("none", 1), ("lone", 1), ("always", 1), ("always", 3)]),
    tie=st.sampled_from(["split", "push", "lose"]),
    seed=st.integers(0, 99),
)
def test_counting_agrees_with_every_deal(game, seats, suits, dummy, tie, seed):
    changes = {"dummy": dummy[0], "both_multiple": dummy[1], "dummy_tie": tie}
    rules = game[0](seats, ranks=game[1], suits=suits, **changes)
    play, deals = ragged_play(rules, seed), EveryDeal(rules)
    for seat, worth in enumerate(count(rules, [p[None] for p in play], exact_order(rules))):
        payoffs = deals.cash[..., seat] + deals.left / seats
        assert worth.values[:, 0] == pytest.approx(deals.values(play, seat, payoffs), abs=1e-9)
        assert worth.left[:, 0] == pytest.approx(deals.values(play, seat, deals.left), abs=1e-9)
        assert worth.reach[0] == pytest.approx(deals.values(play, seat, 1)[0], abs=1e-9)


@pytest.mark.parametrize("rules", [sixty_nine(3, ranks="269A"), howdy_doody(ranks="23KA", legs=2)])
def test_sampled_endings_are_those_of_real_deals(rules):
    play, deals = [go_in**3 for go_in in ragged_play(rules, 0)], EveryDeal(rules)
    reach = [deals.values(play, seat, 1)[:1] for seat in range(3)]
    rng = np.random.default_rng(0)
    endings = sample_endings(rules, [p[None] for p in play], reach, 40_000, rng)
    prizes = np.array([1, -2, 3])
    worth = (endings.left + endings.won @ prizes)[None]
    for seat in range(3):
        out, going_in = deals.values(play, seat, deals.left + deals.won @ prizes) / reach[seat]
        sampled = endings.expect(seat, worth)[:, 0]
        error = endings.error(seat, worth) + 1e-3  # some spots end one way all but always
        misses = abs(sampled[1] - sampled[0] - (going_in - out)) / error
        assert 0.05 < misses.mean() < 0.8
        assert misses.max() < 3.5


SMALL_GAMES = {
    "three legs": (sixty_nine(ranks="2469KA"), [(None, (0, 0)), (0.1, (0, 1)), (1.4, (2, 1))]),
    "three seats": (sixty_nine(3, ranks="269A", legs=2), [(None, (0, 0, 0)), (0.15, (0, 1, 0))]),
    "no legs": (howdy_doody(ranks="238KA"), [(None, ())]),
    "reante": (howdy_doody(ranks="238KA", reante=True), [(0.6, ())]),
}


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_values_and_exploitability_agree_with_the_whole_game(name):
    rules, states = SMALL_GAMES[name]
    game = WholeGame(make_playbook(solve(rules)))
    for pot, legs in states:
        solution = solve(rules, pot, legs=legs)
        play, payoffs, gains = play_of(solution), game.payoffs(solution), []
        for seat, go_in in enumerate(play):
            out, going_in = game.deals.values(play, seat, payoffs[..., seat]) / solution.pot
            value = (out + go_in * (going_in - out)).sum()
            assert solution.seat_values[seat] / solution.pot == pytest.approx(value, abs=1.5e-3)
            claimed = np.array([s.gain for s in solution.spots if s.seat == seat]) / solution.pot
            reach = game.deals.values(play, seat, 1)[0]
            assert abs(claimed * reach - (going_in - out)).sum() < 3e-3
            gains.append(np.maximum(out, going_in).sum() - value)
        assert solution.converged
        assert max(gains) <= solution.accuracy.interval[1] + 2e-5
        weights, left = game.deals.weights(play), game.deals.left
        assert solution.details["pot_left"] == pytest.approx((weights * left).sum(), abs=2e-4)
        over = (legs + game.deals.won).max(axis=2) == rules.legs if legs else left == 0
        next_pot = ~over * (left + ((left == 0) | rules.reante) * rules.first_pot / solution.pot)
        assert solution.pot_growth == pytest.approx((weights * next_pot).sum(), abs=0.03)


@pytest.mark.parametrize("rules", [sixty_nine(), howdy_doody()])
def test_whole_games_played_out_give_the_claimed_values(rules):
    solution = solve(rules)
    lineup = Lineup(rules, seat_bots(rules, [solution], solution), 0, solution.pot, 1000)
    money = lineup.play(range(100_000)).money + rules.ante
    error = money.std(axis=0) / np.sqrt(len(money))
    assert (abs(money.mean(axis=0) - solution.seat_values) < 3 * error).all()
    assert error.max() < 0.007 * solution.pot


def test_the_real_deck_is_solved_to_a_thousandth_of_the_pot():
    solution = solve(sixty_nine(3))
    assert solution.method == "sampled"
    assert solution.accuracy.interval[1] <= 1e-3
    assert sum(solution.seat_values) == pytest.approx(solution.pot)
    assert [len(spot.before) for spot in solution.spots] == [0, 1, 1, 2, 2, 2, 2]
    assert all(spot.go_in[solution.hand("69")] == 1 for spot in solution.spots)
    assert [solution.go_in(hand) for hand in ("AA", "Q8", "32")] == [1, 0, 1]


def test_who_holds_the_legs_changes_the_values():
    first, dealer = (solve(sixty_nine(), legs=legs).seat_values[0] for legs in ((2, 0), (0, 2)))
    assert abs(first - dealer) > 0.002 * 0.20


def test_the_playbook_answers_any_pot_with_a_near_one():
    solution = solve(sixty_nine())
    book = make_playbook(solution)
    assert book.at(0.20) is solution
    assert book.at(0.75, (1, 2)) is book.at(0.85, (1, 2))
    assert (book.at(0.75, (1, 2)).pot, book.at(1e9, (0, 0)).pot) == pytest.approx((0.8, 3.2))
    assert book.at(0.75, (1, 2)).exploitability < 1e-3


def test_where_scores_are_many_those_with_the_same_seats_on_their_last_leg_play_alike():
    book = make_playbook(solve(sixty_nine(3, ranks="269A", legs=4)))
    assert book.at(0.6, (0, 3, 1)) is book.at(0.6, (2, 3, 0))
    assert book.at(0.6, (0, 3, 1)).score == (2, 3, 2)


def test_a_spot_that_good_play_never_reaches_is_marked():
    solution = solve(howdy_doody(2))
    assert solution.spots[0].go_in.all()
    assert solution.spot(["out"]).reach == 0
    assert np.isfinite(solution.spot(["out"]).gain).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("96,JJ+,A3-A2", ("JJ", "A3", "")),
        ("96,88+,66,A6-A2,32:0.5", ("88", "A3", "66, A6-A4, 32:0.5")),
        ("96", ("96", "96", "")),
        ("AA", (None, None, "AA")),
    ],
)
def test_a_range_is_told_by_its_two_ends(text, expected):
    rules = sixty_nine()
    assert ends(rules, parse_range(text, hands(rules))) == expected


def test_the_chart_has_both_ends_of_every_spot():
    chart = make_chart([sixty_nine(2), sixty_nine(3)])
    records = [cell.record for cell in chart.cells if cell.record]
    assert [record["seats"] for record in records] == [2] * 3 + [3] * 7
    assert {cell.column for cell in chart.cells} == {"High", "Low", "Also"}
    assert (records[-1]["before"], records[-1]["high"], records[-1]["low"]) == ("in,in", "88", "A4")


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        ({"cap": 3}, "cap = none"),
        ({"weenie": True}, "turn it off"),
        ({"passing": True}, "passing = false"),
        ({"declare": "together"}, "in-turn"),
        ({"legs_hold_pot": True}, "legs_hold_pot = false"),
        ({"cards": 1, "best_hand": ""}, "cards = 2"),
        ({"seats": 6, "legs": 4}, "4,096"),
    ],
)
def test_rules_that_are_not_solved_are_refused_with_the_cure(change, cure):
    with pytest.raises(InputError, match=cure):
        solve(sixty_nine(**change))


@pytest.mark.parametrize("legs", [(3, 0), (-1, 0), (0.5, 0)])
def test_a_score_that_cannot_stand_is_refused(legs):
    with pytest.raises(InputError, match="from 0 to 2"):
        solve(sixty_nine(), legs=legs)
