"""Games declared in turn, against known answers, OpenSpiel, and games played out."""

import pickle

import numpy as np
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms.exploitability import nash_conv

from games import InputError, load_rules, new_table, spiel_game
from games.declaring import declaring
from games.drop.deal import PASS_LOW
from games.drop.ranking import hands
from games.drop.settlement import settle
from games.table import IN, OUT, Table
from scripts.check_drops import played_out
from solver import make_playbook, solve
from solver.drop import equilibrium
from solver.drop.exploitability import whole_game_gain
from solver.exploit import exploitability
from tests.drop.brute_force import action_values

SMALL_DECKS = {"fierce": "KA", "fierce-howdy-doody": "23A", "joker-fierce": "KA"}
VARIANTS = [
    *("two-card-guts", "chaos-ii", "two-card-guts-ii", "nuclear-guts", "two-card-guts-iii"),
    *SMALL_DECKS,
]


def plays(solution):
    return np.array([spot.go_in for spot in solution.spots])


@pytest.mark.parametrize(
    ("game", "changes", "share"),
    [
        ("two-card-guts", {}, 0.4632491),
        ("nuclear-guts", {}, 0.4756669),
        ("three-card-guts", {"declare": "in-turn"}, 0.4631572),
        ("two-card-guts", {"second_chance": True}, 0.4732230),
    ],
)
def test_two_seat_values_are_those_of_linear_programming(game, changes, share):
    solution = solve(load_rules(game, seats=2, **changes))
    assert solution.seat_values[0] / solution.pot == pytest.approx(share, abs=1e-6)
    assert (solution.method, solution.converged) == ("exact", True)


def test_a_play_that_is_stopped_early_is_measured_with_its_own_later_hands():
    rules = load_rules("two-card-guts", seats=2)
    early = solve(rules, pot=1, steps=25, target=5e-4, trace=True)
    assert (early.method, early.converged) == ("exact", False)
    assert early.exploitability > 2e-3
    assert early.seat_values[0] == pytest.approx(0.463, abs=1e-3)
    assert early.details["convergence"]["exploitability"][-1] > 2e-3


@pytest.mark.parametrize("steps", [None, 30])
def test_exact_figures_are_those_of_the_same_play_repeated_for_ever(steps):
    solution = solve(load_rules("two-card-guts", seats=3, ranks=4, suits=2), 1, steps=steps)
    rules, go_in = solution.rules, plays(solution)

    def pay(seat, showdowns):
        paid = showdowns.settle(rules, np.ones(1))
        return paid.cash[0, :, seat] + paid.pot[0] * solution.seat_values[seat - 1]

    (folded, played), _ = action_values(rules, go_in, pay)
    seats = declaring(rules).seats
    worth = np.bincount(seats, (folded + go_in * (played - folded)).sum(axis=1))
    best = np.bincount(seats, np.maximum(folded, played).sum(axis=1))
    assert solution.method == "exact"
    assert solution.seat_values == pytest.approx(worth, abs=1e-7)
    assert solution.exploitability == pytest.approx((best - worth).max(), abs=1e-7)


class Plays(policy.Policy):
    def __init__(self, game, go_in):
        super().__init__(game, [0, 1])
        self.go_in = go_in

    def action_probabilities(self, state, player_id=None):
        view, rules = state.table.view(state.current_player()), state.table.rules
        spot = declaring(rules).number(view.seat, view.before)
        chance = self.go_in[spot, hands(rules).of(view.cards)]
        return {OUT: 1 - chance, IN: chance}


def openspiel_gain(solution, go_in, monkeypatch):
    """Over one hand, after which the pot is shared by what the next hand's seats are worth."""
    end_hand, shares = Table._end_hand, np.array(solution.seat_values) / solution.pot
    game = spiel_game(solution.rules, solution.pot, max_hands=1)

    def settle_up(table, over):
        table._pay(table.pot * np.roll(shares, 1))
        table.pot = 0.0
        end_hand(table, over)

    monkeypatch.setattr(Table, "_end_hand", settle_up)
    return max(nash_conv(game, Plays(game, go_in), False).player_improvements)


def test_openspiel_finds_the_exploitability_that_a_solution_claims(monkeypatch):
    solution = solve(load_rules("two-card-guts", seats=2, ranks=3, suits=2), 1)
    gain = openspiel_gain(solution, plays(solution), monkeypatch)
    assert gain == pytest.approx(solution.exploitability, abs=1e-7)
    assert gain <= 1e-6


@pytest.mark.parametrize(
    ("game", "changes"),
    [*((game, {}) for game in VARIANTS), ("two-card-guts", {"second_chance": True})],
)
def test_openspiel_measures_careless_play_as_we_do(game, changes, monkeypatch):
    rules = load_rules(game, seats=2, ranks=SMALL_DECKS.get(game, "7KA"), suits=2, **changes)
    solution = solve(rules, 1)
    careless = 0.2 + 0.7 * plays(solution)
    ours = exploitability(rules, careless, 1).exploitability
    assert openspiel_gain(solution, careless, monkeypatch) == pytest.approx(ours, abs=1e-7)


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("fierce", {"seats": 5, "ranks": "JQKA"}),
        ("fierce", {"seats": 3, "cap": 0.5, "reante": "nobody-in", "losers": "worst"}),
        ("sixty-nine-ii", {"seats": 2}),
        ("tennessee-guts", {"seats": 2, "declare": "in-turn", "suits_break_ties": False}),
    ],
)
def test_whole_games_pay_the_seat_values(game, changes):
    solution = solve(load_rules(game, **changes))
    misses, errors = played_out(solution, 100_000)
    assert solution.converged
    assert (abs(misses) < 3.5 * errors).all()
    assert np.ptp(solution.seat_values) / solution.pot > 4 * errors.max()


@pytest.fixture(scope="module")
def six_seats():
    return solve(load_rules("two-card-guts", seats=6), 1)


def dealt_out(solution, hand, before, deals=400_000):
    """What going in pays, and its standard error, by dealing until the earlier seats fit."""
    rules, rng, seat = solution.rules, np.random.default_rng(0), len(before)
    own, tree, go_in = rules.deck.parse(hand), declaring(rules), plays(solution)
    pairs = np.array([(a, b) for a in range(52) for b in range(a) if a not in own and b not in own])
    cards, spot, held = np.tile(own, (deals, 1)), 0, hands(rules).of_many(pairs)
    for action in before:
        odds = abs(1 - action - go_in[spot, held]) + 1e-12
        cards = np.hstack([cards, pairs[rng.choice(len(pairs), len(cards), p=odds / odds.sum())]])
        cards, spot = cards[(np.diff(np.sort(cards)) > 0).all(axis=1)], tree.follows[spot, action]
    keys = rng.random((len(cards), 52), np.float32)
    np.put_along_axis(keys, cards, 2, axis=1)
    later = np.argsort(keys)[:, : 2 * (rules.seats - seat - 1)]
    cards = np.hstack([cards[:, 2:], cards[:, :2], later]).reshape(len(cards), -1, 2)
    spots = np.full(len(cards), tree.follows[spot, IN])
    for other in range(seat + 1, rules.seats):
        often = go_in[spots, hands(rules).of_many(cards[:, other])]
        spots = tree.follows[spots, 1 * (rng.random(len(cards)) < often)]
    paid = settle(rules, np.ones(len(cards)), tree.went_in[~spots], cards, cards[:, 0], np.zeros(1))
    money = paid.cash[:, seat] + paid.pot * solution.seat_values[seat - 1]
    return money.mean(), money.std() / np.sqrt(len(money))


@pytest.mark.parametrize(
    ("hand", "before"), [("Ks Kh", (IN, IN, IN)), ("As Kh", (IN, OUT, IN)), ("Qs Qh", (IN,) * 5)]
)
def test_values_in_crowded_spots_are_what_real_deals_pay(six_seats, hand, before):
    paid, error = dealt_out(six_seats, hand, before)
    assert error < 0.004
    assert six_seats.value_in(hand, before) == pytest.approx(paid, abs=0.01)


def test_every_common_spot_is_sure_and_no_hand_is_played_much_amiss(six_seats):
    assert six_seats.method == "sampled"
    assert six_seats.accuracy.interval[1] <= 1e-3
    for spot in six_seats.spots:
        assert spot.reach < 1e-4 or spot.extra["margin"].max() <= 0.01
        assert (spot.gain.clip(0) - spot.go_in * spot.gain).max() < 2e-3


def test_a_solution_is_read_back_from_the_cache_and_survives_a_pickle(six_seats, monkeypatch):
    equilibrium._solved.cache_clear()
    monkeypatch.delattr(equilibrium, "_solve")
    again = pickle.loads(pickle.dumps(solve(six_seats.rules, 7)))
    assert again.accuracy == six_seats.accuracy
    assert again.value_in("K9", ["in"]) == pytest.approx(7 * six_seats.value_in("K9", ["in"]))


def test_single_cards_that_are_dealt_evenly_are_measured_like_any_hands():
    solution = solve(load_rules("fierce", seats=9, declare="together"), target=0.01)
    assert solution.method == "sampled"
    assert solution.accuracy.interval[1] < 0.01


def test_every_spot_has_sound_advice_and_the_unreached_are_marked():
    solution = solve(load_rules("fierce", seats=4, ranks=5))
    assert [len(spot.before) for spot in solution.spots] == [0, 1, 1, *[2] * 4, *[3] * 8]
    assert solution.spot(["out"] * 3).reach < 1e-6
    assert solution.go_in("T", ["out"] * 3) == 1
    assert solution.go_in("T", ["in"] * 3) == 0
    assert sum(spot.reach for spot in solution.spots) == pytest.approx(4)
    for spot in solution.spots:
        assert (spot.gain.clip(0) - spot.go_in * spot.gain).max() < 1e-3 * solution.pot


def test_without_a_cap_every_pot_plays_alike():
    solution = solve(load_rules("two-card-guts", seats=2), 1)
    assert make_playbook(solution).at(640) is solution
    assert solve(solution.rules, 640).value_in("K9") == pytest.approx(640 * solution.value_in("K9"))


@pytest.mark.parametrize("changes", [{"cap": 1, "pair_multiple": 2}, {"reante": True}])
def test_values_read_between_pots_are_not_called_exact(changes):
    solution = solve(load_rules("two-card-guts", seats=2, ranks=4, weenie=True, **changes), 2)
    grid = solution.details["grid"]
    assert np.ptp(np.array(grid["seat_values"])[:, 0] / grid["pots"]) > 5e-4
    assert (solution.method, solution.converged) == ("sampled", True)
    assert solution.accuracy.interval[0] <= solution.exploitability <= solution.accuracy.interval[1]
    assert grid["error"] < 1e-3


def test_play_that_is_right_only_at_the_first_pot_loses_over_the_whole_game():
    rules = load_rules("two-card-guts", seats=2, cap=1)
    book = make_playbook(solve(rules))

    def careless_later(pot, score):
        return plays(book.solution) if pot == rules.first_pot else np.zeros((3, 91))

    assert whole_game_gain(rules, lambda *state: plays(book.at(*state)), rules.first_pot) < 2e-3
    rules = rules.replace(reante=True)
    assert whole_game_gain(rules, careless_later, rules.first_pot) > 0.1


def test_a_pot_that_grows_for_ever_is_reported():
    growing = solve(load_rules("nuclear-guts", seats=3, cards=1, ranks=2))
    steady = solve(load_rules("nuclear-guts", seats=2))
    assert growing.pot_growth > 1 > steady.pot_growth
    assert "no finite value" in growing.notes[0]
    assert not steady.notes


@pytest.mark.parametrize("seats", [2, 3])
def test_nobody_passes_because_the_dealer_gains_nothing_by_it(seats):
    solution = solve(load_rules("pass-guts", seats=seats))
    unopposed = solution.spot(["out"] * (seats - 1))
    assert (unopposed.go_in == 1).all()
    assert unopposed.value_in == pytest.approx(solution.pot)
    assert 0.6 * solution.pot < unopposed.value_out.min() < 0.95 * solution.pot
    assert unopposed.gain.min() > -1e-9


def test_after_a_pass_only_a_pair_goes_in_ahead_of_the_dealer():
    book = make_playbook(solve(load_rules("pass-guts", seats=2)))
    chances = []
    for received in ("Ah 9h", "Ah Kh"):
        table = new_table(book.rules)
        for hand in ("Ks 2s", received):
            table.deal(book.rules.deck.parse(hand))
        for action in (OUT, OUT, PASS_LOW, PASS_LOW):
            table.act(action)
        chances.append(book.chances(table.view(0))[IN])
    table.act(OUT)
    assert [*chances, book.chances(table.view(1))[IN]] == [0, 1, 1]


@pytest.mark.parametrize(
    ("game", "changes", "cure"),
    [
        ("pass-guts", {"declare": "together"}, "turn the weenie rule on"),
        ("pass-guts", {"dummy": "lone"}, "passing = false"),
        ("fierce", {"seats": 11}, "up to 10 seats"),
    ],
)
def test_what_is_not_solved_is_refused_with_the_cure_and_still_plays(game, changes, cure):
    rules = load_rules(game, **changes)
    with pytest.raises(InputError, match=cure):
        solve(rules)
    assert new_table(rules).cards_wanted == rules.cards
