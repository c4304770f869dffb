from collections import defaultdict
from functools import cache
from itertools import product

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms.exploitability import nash_conv

from games import InputError, load_rules, new_table, spiel_game
from games.table import CHANCE, OVER
from solver import make_chart, make_playbook, solve
from solver.bots import SpielPolicy
from solver.cli import main
from solver.trade import game as whole_game
from solver.trade import locate

LE_HER = {"seats": 2, "lives": 1, "dealer_wins_ties": True, "refuse_drawn_king": True}


def trash(**changes):
    return load_rules("pass-the-trash", **changes)


def brute_force(rules, lives):
    """Play out every order of ranks, with later hands at the claimed chances of winning.

    Gives, for each thing that a player can know, its chance and each action's winnings.
    """
    solution, seats = solve(rules, lives=lives), rules.seats
    names, found = solution.hands, defaultdict(lambda: np.zeros(3))
    king = names.index("K") if "K" in names else None

    @cache
    def after(lowest):
        if rules.dealer_wins_ties and len(lowest) > 1:
            lowest = set(lowest) - {seats - 1}
        left = [count - (seat in lowest) for seat, count in enumerate(lives)]
        left = left if any(left) else list(lives)
        alive = np.array(left) > 0
        if alive.sum() == 1:
            return alive * 1.0
        turn = int(alive.argmax()) + 1
        return np.roll(solve(rules, lives=left[turn:] + left[:turn]).details["win_chances"], turn)

    def turn(cards, before, gave, chance):
        seat = len(before)
        if seat == seats:
            return after(tuple(s for s in range(seats) if cards[s] == min(cards[:seats])))
        spot = solution.spot(before, situation=gave)
        keep = spot.go_in[cards[seat]]
        kept = turn(cards, (*before, "keep"), "", chance * keep)
        if cards[seat + 1] == king and (seat < seats - 1 or rules.refuse_drawn_king):
            traded = turn(cards, (*before, "blocked"), "", chance * (1 - keep))
        else:
            swapped = [*cards[:seat], cards[seat + 1], cards[seat], *cards[seat + 2 :]]
            given = f"gave {names[cards[seat + 1]]}"
            traded = turn(swapped, (*before, "trade"), given, chance * (1 - keep))
        found[spot, cards[seat]] += chance * np.array([1, traded[seat], kept[seat]])
        return keep * kept + (1 - keep) * traded

    wins = np.zeros(seats)
    for cards in product(range(len(names)), repeat=seats + 1):
        ways = [rules.suits - cards[:place].count(card) for place, card in enumerate(cards)]
        if min(ways) > 0:
            chance = np.prod(ways / (len(rules.deck) - np.arange(seats + 1)))
            wins += chance * turn(cards, (), "", chance)
    return solution, wins, found


def test_le_her_has_its_published_value_and_mixes():
    solution = solve(trash(**LE_HER))
    assert solution.details["win_chances"][0] == pytest.approx(11327 / 22100, abs=1e-9)
    assert 1 - solution.go_in("7") == pytest.approx(3 / 8, abs=1e-6)
    assert 1 - solution.go_in("8", ["keep"]) == pytest.approx(5 / 8, abs=1e-6)


def test_the_first_of_two_players_wins_with_the_known_chance():
    assert solve(trash(seats=2)).details["win_chances"][0] == pytest.approx(0.5011304, abs=1e-6)


@pytest.mark.parametrize(("seats", "target"), [(2, 1e-6), (3, 1e-3), (4, 1e-3)])
def test_nobody_gains_at_any_score(seats, target):
    accuracy = make_chart([trash(seats=seats)]).accuracy
    assert accuracy.exploitability < min(target, 1e-5)
    assert (accuracy.method, accuracy.target) == ("exact", target)


@settings(max_examples=20)
@given(lives=st.lists(st.integers(0, 3), min_size=4, max_size=4).filter(lambda x: sorted(x)[-2]))
def test_someone_wins_and_the_seats_share_exactly_what_lost_lives_cost(lives):
    solution = solve(trash(seats=4), lives=lives)
    assert sum(solution.details["win_chances"]) == pytest.approx(1)
    assert [chance > 0 for chance in solution.details["win_chances"]] == [n > 0 for n in lives]
    assert sum(solution.seat_values) == pytest.approx(solution.pot)
    assert solution.pot == pytest.approx(0.1 * (12 - sum(lives)))
    assert {spot.seat for spot in solution.spots} == set(np.flatnonzero(lives))


def mistakes(solution):
    """[spot, rank]: the chance of winning given up, were the player there with that card."""
    edges = np.array([spot.extra["win_keep"] - spot.extra["win_trade"] for spot in solution.spots])
    return np.maximum(edges, 0) - edges * [spot.go_in for spot in solution.spots]


def test_three_players_get_the_better_choice_even_where_good_play_never_gets():
    assert np.nanmax(mistakes(solve(trash(seats=3)))) <= 1e-3


def test_four_players_get_a_worse_choice_only_rarely_and_only_after_a_slip():
    rules = trash(seats=4)
    wrong = mistakes(solve(rules)) > 1e-3
    held = np.concatenate(whole_game.game(rules).close_up((3,) * 4).play.held)
    assert held[wrong].sum() < 1e-11
    assert wrong.sum() < 0.01 * (held > 0).sum()


@pytest.mark.parametrize(
    ("changes", "lives"),
    [
        ({"seats": 2}, (1, 1)),
        ({"seats": 3, "ranks": 5, "suits": 3}, (1, 1, 1)),
        ({"seats": 3, "ranks": "2,3,4,5", "suits": 2}, (3, 1, 2)),
        ({"seats": 4, "ranks": 4, "refuse_drawn_king": True, "lives": 2}, (2, 1, 1, 2)),
        ({"seats": 5, "ranks": 3, "suits": 2, "dealer_wins_ties": True, "lives": 1}, (1,) * 5),
    ],
)
def test_brute_force_agrees_in_every_spot(changes, lives):
    solution, wins, found = brute_force(trash(**changes), lives)
    assert solution.details["win_chances"] == pytest.approx(wins, abs=1e-9)
    reach, gains = defaultdict(float), np.zeros(len(lives))
    for (spot, card), (chance, traded, kept) in found.items():
        reach[spot] += chance
        gains[spot.seat] += max(traded, kept) - traded - spot.go_in[card] * (kept - traded)
        assert chance * spot.extra["win_trade"][card] == pytest.approx(traded, abs=1e-9)
        assert chance * spot.extra["win_keep"][card] == pytest.approx(kept, abs=1e-9)
    assert gains.max() <= solution.exploitability + 1e-9
    assert reach == pytest.approx({spot: spot.reach for spot in solution.spots}, abs=1e-9)
    assert len(found) == sum(np.isfinite(spot.value_in).sum() for spot in solution.spots)


def test_openspiel_finds_no_gain_in_le_her_on_a_short_deck():
    rules = trash(**LE_HER, ranks=5, suits=2)
    game = spiel_game(rules, max_hands=1)
    assert nash_conv(game, SpielPolicy(game, solve(rules))) == pytest.approx(0, abs=1e-7)


def test_openspiel_measures_poor_play_over_a_whole_game_as_we_do(monkeypatch):
    def keep_everything(graph, *_):
        return [np.ones((len(turn.spots), graph.ranks)) for turn in graph.turns]

    monkeypatch.setattr(whole_game, "equilibrium", keep_everything)
    rules = trash(seats=2, lives=2, ranks=3, suits=1, name="Careless")
    solution, game = solve(rules), spiel_game(rules, max_hands=3)
    theirs = nash_conv(game, SpielPolicy(game, solution), return_only_nash_conv=False)
    assert max(theirs.player_improvements) == pytest.approx(0.4 * solution.exploitability)
    assert not solution.converged


def test_whole_games_give_the_chances_and_money_claimed():
    rules, rng, games = (
        trash(seats=3, lives=2, ranks="AQK", suits=2),
        np.random.default_rng(3),
        1500,
    )
    solution = solve(rules)
    playbook, money = cloudpickle.loads(cloudpickle.dumps(make_playbook(solution))), []
    for _ in range(games):
        table = new_table(rules)
        while table.turn != OVER:
            if table.turn == CHANCE:
                cards = table.cards_left()
                table.deal([cards[rng.integers(len(cards))]])
            else:
                table.act(rng.random() < playbook.chances(table.view(table.turn))[1])
        money.append(table.money)
    margin = 3 * 0.5 / games**0.5
    wins = (np.array(money) > 0).mean(axis=0)
    assert wins == pytest.approx(solution.details["win_chances"], abs=margin)
    assert np.mean(money, axis=0) == pytest.approx(solution.seat_values, abs=0.6 * margin)


@settings(max_examples=10)
@given(seed=st.integers(0, 2**32))
def test_the_playbook_plays_as_the_spot_that_it_names(seed):
    rng, table = np.random.default_rng(seed), new_table(trash(seats=3))
    playbook = make_playbook(solve(table.rules))
    while table.turn != OVER:
        if table.turn == CHANCE:
            table.deal([rng.choice(table.cards_left())])
            continue
        view = table.view(table.turn)
        spot, card = playbook.decision(view)
        assert spot.seat == view.seat and np.isfinite(spot.value_in[card])
        if table.hands_played == 0:
            assert playbook.chances(view)[1] == spot.go_in[card]
        table.act(rng.integers(2))


def test_the_chart_reads_as_the_solution_does():
    rules = trash(seats=3)
    chart = {(cell.row, cell.column): cell.text for cell in make_chart([rules]).cells}
    solution = solve(rules, lives=(3, 3, 1))
    assert (
        chart["dealer: trade keep", "1 v 3"]
        == solution.cut(solution.spot(["trade", "keep"])).weakest
    )
    assert chart["1: trade", "3 v 3"] == "8, equal 7"
    cases = ("7", "9", 0), ("8", "9", 1), ("6", "6", 0), ("7", "7", 1), ("3", "2", 1)
    for held, gave, keeps in cases:
        spot, card = locate(solve(rules), held, ("trade",), gave)
        assert spot.go_in[card] == keeps


def test_advice_takes_cards_as_people_type_them(capfd):
    command = ["advise", "10h", "Pass the Trash II", "--seats", "2", "--before", "Trade"]
    assert main([*command, "--situation", " Gave qs"]) == 0
    assert capfd.readouterr().out.startswith("T: trade.")


@pytest.mark.parametrize(
    ("cards", "before", "situation", "cure"),
    [
        ("9 4", (), "", "one card"),
        ("9", ("in",), "", "keep, trade or are blocked"),
        ("9", ("trade",), "", "the card that you handed over"),
        ("9", ("trade",), "nine", "as in 'gave 9'"),
        ("9", ("keep",), "4", "leave out --situation"),
        ("9", ("trade",), "K", "never handed over"),
        ("9", ("blocked",), "", "only a king blocks"),
        ("9", ("blocked", "trade"), "4", "cannot give you 9"),
        ("9", ("keep", "keep", "keep"), "", "only 3 players"),
    ],
)
def test_advice_for_what_cannot_happen_is_refused(cards, before, situation, cure):
    with pytest.raises(InputError, match=cure):
        locate(solve(trash(seats=4), lives=(1, 0, 2, 3)), cards, before, situation)


@pytest.mark.parametrize(("lives", "cure"), [((4, 1), "0 to 3"), ((0, 2), "game is over")])
def test_impossible_lives_are_refused(lives, cure):
    with pytest.raises(InputError, match=cure):
        solve(trash(seats=2), lives=lives)
