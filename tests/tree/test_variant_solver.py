"""Solutions against known answers, OpenSpiel, and games played out."""

import numpy as np
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

from games import InputError, load_rules, new_table, spiel_game
from games.drop.ranking import hands
from games.drop.table import PASS_LOW
from games.table import IN, OUT, Table
from scripts.check_variants import VARIANTS, play_by_seat, played_out, recount
from solver import make_chart, make_playbook, solve, together, tree
from solver.ranges import parse_range
from solver.tree.evaluate import evaluate
from solver.tree.stakes import stakes

SMALL_DECKS = {"fierce": "KA", "fierce-howdy-doody": "23A", "joker-fierce": "KA"}


@pytest.mark.parametrize(
    ("game", "share"), [("two-card-guts", 0.4632491), ("nuclear-guts", 0.4756669)]
)
def test_two_seat_values_are_those_of_linear_programming(game, share):
    solution = solve(load_rules(game, seats=2), 5)
    assert solution.seat_values == pytest.approx((5 * share, 5 * (1 - share)), abs=5e-6)
    assert solution.method == "exact"
    assert recount(solution, None) <= 1e-6


@pytest.mark.parametrize("changes", [{}, {"weenie": True}, {"dummy": "lone", "cap": 3}])
def test_declared_together_it_agrees_with_the_house_solver(changes):
    rules = load_rules("two-card-guts", seats=2, declare="together", **changes)
    ours, theirs = tree.solve(rules, 5.4), together.solve(rules, 5.4)
    assert ours.threshold == theirs.threshold
    assert ours.spot().gain == pytest.approx(theirs.spot().gain, abs=1e-7)
    assert ours.pot_growth == pytest.approx(theirs.pot_growth)


class Plays(policy.Policy):
    def __init__(self, game, go_in):
        super().__init__(game, [0, 1])
        self.go_in = go_in

    def action_probabilities(self, state, player_id=None):
        view = state.table.view(state.current_player())
        chance = self.go_in[view.seat][0, sum(view.before), hands(state.table.rules).of(view.cards)]
        return {OUT: 1 - chance, IN: chance}


def pay_seats_their_worth(monkeypatch, shares):
    """Make a game that is cut short share its pot by what the next hand's seats are worth."""
    end_hand = Table._end_hand

    def settle_up(table, over):
        table._pay(table.pot * np.roll(shares, 1))
        table.pot = 0.0
        end_hand(table, over)

    monkeypatch.setattr(Table, "_end_hand", settle_up)


def openspiel_gains(solution, go_in, monkeypatch):
    game = spiel_game(solution.rules, solution.pot, max_hands=1)
    pay_seats_their_worth(monkeypatch, solution.seat_values)
    return exploitability.nash_conv(game, Plays(game, go_in), False).player_improvements


def test_openspiel_finds_the_exploitability_that_a_solution_claims(monkeypatch):
    solution = solve(load_rules("two-card-guts", seats=2, ranks=3, suits=2), 1)
    gains = openspiel_gains(solution, [play[None] for play in play_by_seat(solution)], monkeypatch)
    assert max(gains) == pytest.approx(solution.exploitability, abs=1e-8)
    assert max(gains) <= 1e-6


@pytest.mark.parametrize("game", VARIANTS)
def test_openspiel_measures_careless_play_as_we_do(game, monkeypatch):
    rules = load_rules(game, seats=2, ranks=SMALL_DECKS.get(game, "7KA"), suits=2)
    solution, table = solve(rules, 1), stakes(rules, [1])
    careless = [0.2 + 0.7 * play[None] for play in play_by_seat(solution)]
    worth = np.roll(solution.seat_values, 1)[:, None] * table.next_pots[:, None]
    ours = evaluate(rules, table, careless, worth).best_gains(careless)[0]
    assert openspiel_gains(solution, careless, monkeypatch) == pytest.approx(ours)


def test_whole_games_at_five_seats_pay_the_seat_values():
    solution = solve(load_rules("fierce", seats=5, ranks="JQKA"))
    misses, errors = played_out(solution, 60_000)
    assert (abs(misses) < 3 * errors).all()
    assert np.ptp(solution.seat_values) / solution.pot > 5 * errors.max()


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
def test_where_the_pot_matters_seat_values_follow_from_those_of_later_pots(changes):
    rules = load_rules("two-card-guts", seats=2, ranks=4, weenie=True, **changes)
    solution, table = solve(rules, 2), stakes(rules, [2])
    book, go_in = make_playbook(solution), [play[None] for play in play_by_seat(solution)]
    grid = solution.details["grid"]
    worth = np.zeros((1, 2, table.next_pots.size))
    for outcome in np.flatnonzero(evaluate(rules, table, go_in, worth).next_chances > 1e-9):
        if left := table.next_pots[0, outcome]:
            later = book.at(left + 0.2 * rules.reante)
            worth[0, :, outcome] = np.array(later.seat_values[::-1]) - 0.1 * rules.reante
    values = evaluate(rules, table, go_in, worth).seat_values(go_in)[0]
    assert values == pytest.approx(solution.seat_values, abs=1e-4)
    assert np.ptp(np.array(grid["seat_values"])[:, 0] / grid["pots"]) > 5e-4
    assert grid["error"] < 1e-4
    assert solution.converged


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
        ("nuclear-guts", {"both_multiple": 2}, "both_multiple = 1"),
        ("fierce", {"seats": 9}, "seats must be 2 to 8"),
    ],
)
def test_what_cannot_be_solved_right_is_refused_with_the_cure(game, changes, cure):
    with pytest.raises(InputError, match=cure):
        solve(load_rules(game, **changes))


def test_the_chart_shows_bluffs_worth_and_its_own_cost():
    solution = solve(load_rules("pass-guts", seats=3))
    chart, dealt = make_chart([solution.rules]), hands(solution.rules)
    cells = {(cell.row, cell.column): cell for cell in chart.cells}
    assert cells["0", "Worth"].text == f"{solution.seat_values[0] / solution.pot:.1%}"
    assert cells["2 (dealer)", "0 in"].text == "any"
    head, _, bluffs = cells["0", "0 in"].text.partition(" but also ")
    assert solution.go_in(head[:2]) > 0
    assert parse_range(bluffs, dealt)[: dealt.parse(head[:2])] == pytest.approx(
        solution.spot().go_in[: dealt.parse(head[:2])], abs=0.005
    )

    go_in, table = [play[None] for play in play_by_seat(solution)], stakes(solution.rules, [1])
    worth = np.roll(solution.seat_values, 1)[:, None] / solution.pot * table.next_pots[:, None]
    found = evaluate(solution.rules, table, go_in, worth)
    texts = ["all", *(f">={cells['2 (dealer)', f'{count} in'].text}" for count in (1, 1, 2))]
    charted = [*go_in[:2], np.array([[parse_range(text, dealt) for text in texts]])]
    cost = (found.seat_values(go_in) - found.seat_values(charted))[0, 2]
    assert cells["2 (dealer)", "1 in"].record["chart_cost"] == pytest.approx(cost, abs=1e-5)


def test_a_chart_of_a_drop_declared_together_loosens_as_the_pot_outgrows_the_cap():
    rules = load_rules("fierce", seats=3, declare="together", cap=3)
    cells = make_chart([rules]).cells
    weakest = [hands(rules).parse(cell.record["threshold"]) for cell in cells]
    assert cells[0].column == "up to $3"
    assert weakest == sorted(weakest, reverse=True)
    assert weakest[0] > weakest[-1]
