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
from solver import make_playbook, solve
from solver.bots import SpielPolicy
from solver.cli import main
from solver.trade import exact_lives, locate, one_hand
from solver.trade.exact_graph import ExactGraph
from solver.trade.modelled_lives import modelled_lives
from solver.trade.real_deals import reply_gain
from solver.trade.recall import short_recall, whole_recall
from solver.trade.search import KeepSearch
from solver.trade.solutions import hand_solver, quick_solution
from tests.referees.pass_the_trash import who_pays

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
        ties = "dealer-wins" if rules.dealer_wins_ties else rules.ties
        paying = who_pays(["A" if seat in lowest else "K" for seat in range(seats)], lives, ties)
        left = [count - (seat in paying) for seat, count in enumerate(lives)]
        alive = np.array(left) > 0
        if alive.sum() == 1:
            return alive * 1.0
        turn = int(alive.argmax()) + 1
        moved = np.array(left[turn:] + left[:turn])
        later = np.zeros(seats)
        later[moved > 0] = hand_solver(rules, int(alive.sum())).wins[tuple(moved[moved > 0])][0]
        # Asked about, that score is solved afresh, and may settle on another equilibrium.
        afresh = solve(rules, lives=moved.tolist()).details["win_chances"]
        assert np.abs(later - afresh).max() < 1e-3
        return np.roll(later, turn)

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
    accuracy = solve(trash(seats=seats)).accuracy
    assert (accuracy.method, accuracy.target) == ("exact", target)
    assert accuracy.exploitability < 1e-9 and accuracy.whole_game < 1e-5
    wins = hand_solver(trash(), seats).wins
    assert (wins[..., 1, :] - wins[..., 0, :]).max() < min(target, 1e-5)


@settings(max_examples=8, deadline=None)
@given(lives=st.lists(st.integers(0, 3), min_size=4, max_size=4).filter(lambda x: sorted(x)[-2]))
def test_someone_wins_and_the_seats_share_exactly_what_lost_lives_cost(lives):
    solution = solve(trash(seats=4), lives=lives)
    assert sum(solution.details["win_chances"]) == pytest.approx(1)
    assert [chance > 0 for chance in solution.details["win_chances"]] == [n > 0 for n in lives]
    assert sum(solution.seat_values) == pytest.approx(solution.pot)
    assert solution.pot == pytest.approx(0.1 * (12 - sum(lives)))
    assert {spot.seat for spot in solution.spots} == set(np.flatnonzero(lives))


def worst_mistake(solution):
    """In dollars: the most that an action which is ever shown gives up, in any spot."""
    gain = np.array([spot.gain for spot in solution.spots])
    keep = np.array([spot.go_in for spot in solution.spots])
    return np.nanmax(np.maximum(gain * (keep < 1), -gain * (keep > 0)))


@pytest.mark.parametrize(
    "lives",
    [*product((1, 2, 3), repeat=3), (3, 3, 3, 3), (2, 1, 1, 1), (1, 3, 1, 1), (1, 3, 1, 3)],
    ids=str,
)
def test_the_action_shown_is_a_best_one_in_every_spot(lives):
    solution = solve(trash(seats=len(lives)), lives=lives)
    assert worst_mistake(solution) < 1e-8
    assert not solution.notes


def test_a_search_that_is_cut_off_still_shows_a_best_action_and_says_so(monkeypatch):
    monkeypatch.setattr(exact_lives.ExactLives, "_most_passes", 0)
    solution = solve(trash(seats=3, name="Hurried"), lives=(3, 1, 3))
    assert worst_mistake(solution) < 1e-8
    assert "stopped" in solution.notes[0] and solution.exploitability > 1e-6


def test_the_pot_grows_by_the_lives_lost_unless_the_game_ends():
    rules = trash(seats=2, ties="first")
    assert solve(rules).pot_growth is None
    assert solve(rules, lives=(2, 2)).pot_growth == pytest.approx(0.3 / 0.2)
    assert solve(rules, lives=(1, 1)).pot_growth == 0


@pytest.mark.parametrize("variant", ["cfr", "cfr+", "discounted", "predictive"])
def test_plain_cfr_takes_the_steps_asked_for_and_records_its_progress(variant):
    solution = solve(trash(**LE_HER), variant=variant, steps=40, finish=False, trace=True)
    trace = solution.details["convergence"]
    assert trace["steps"][-1] == 40
    assert 0 < solution.exploitability == trace["exploitability"][-1] < trace["exploitability"][0]
    assert solution.converged is False


@pytest.mark.parametrize(
    ("changes", "lives"),
    [
        ({"seats": 2}, (1, 1)),
        ({"seats": 3, "ranks": 5, "suits": 3}, (1, 1, 1)),
        ({"seats": 3, "ranks": "2,3,4,5", "suits": 2}, (3, 1, 2)),
        ({"seats": 4, "ranks": 4, "ties": "first", "lives": 2}, (1, 2, 2, 1)),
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
    def keep_everything(search, *_):
        return search.appraise(np.ones(search.shape))

    monkeypatch.setattr("solver.trade.finish._mixed", keep_everything)
    monkeypatch.setattr(one_hand, "mended", lambda play, _: play.keep)
    rules = trash(seats=2, lives=2, ranks=3, suits=1, name="Careless")
    solution, game = solve(rules), spiel_game(rules, max_hands=3)
    theirs = nash_conv(game, SpielPolicy(game, solution), return_only_nash_conv=False)
    assert max(theirs.player_improvements) == pytest.approx(0.4 * solution.accuracy.whole_game)
    assert not solution.converged


def test_seven_players_are_modelled_and_the_result_says_how_well(monkeypatch):
    monkeypatch.setattr("solver.trade.modelled_lives._GAMES", 30_000)
    solution = solve(trash(seats=7, ties="first"))
    error = solution.details["model_error"]
    assert solution.method == "sampled" and solution.converged
    assert "modelled" in solution.notes[0] and error["largest"] < 2 * error["margin"]
    assert sum(solution.details["win_chances"]) == pytest.approx(1)
    assert worst_mistake(solution) < 1e-8
    before = ("keep", "trade", "keep", "blocked", "keep", "trade")
    spot, card = locate(solution, "9", before, "gave 3")
    assert solution.listed(before) != before
    assert (spot.before, spot.seat, spot.go_in[card]) == (before, 6, 1)


def with_whole_recall(keep, seats):
    return keep[[short_recall(seats).place(each) for each in whole_recall(seats).histories]]


@pytest.mark.parametrize("changes", [{}, {"ties": "first", "refuse_drawn_king": True}])
def test_the_model_is_close_to_the_exact_count_where_there_is_one(changes):
    rules, lives = trash(seats=4, **changes), (2, 3, 1, 3)
    model = modelled_lives(rules)
    rough = model._search(lives).appraise(model.keep(lives))
    search = KeepSearch(ExactGraph(rules), model.payoffs(lives))
    exact = search.appraise(with_whole_recall(rough.keep, 4))
    assert rough.payoffs(model.recall.rows) == pytest.approx(exact.payoffs(search.rows), abs=5e-4)
    assert rough.wins[:, 0, -1] == pytest.approx(exact.wins[:, 0, -1], abs=3e-3)
    truth = solve(rules, lives=lives).details["win_chances"]
    assert rough.payoffs(model.recall.rows) == pytest.approx(truth, abs=5e-3)


def test_the_sampled_gain_of_a_best_reply_brackets_the_exact_one():
    rules = trash(seats=4)
    payoffs = hand_solver(rules, 4).payoffs((3, 3, 3, 3))[0]
    search = KeepSearch(ExactGraph(rules), payoffs)
    tight = np.broadcast_to(np.arange(13) > 8, (len(short_recall(4).histories), 14, 13)) * 1.0
    exact = search.appraise(with_whole_recall(tight, 4)).gains(search.rows).max()
    _, low, high = reply_gain(rules, tight, payoffs, 50_000)
    assert 0.8 * exact < low < exact < high < 1.2 * exact


def test_more_than_ten_players_are_refused_at_once():
    with pytest.raises(InputError, match="up to 10 players"):
        solve(trash(seats=11))


@pytest.mark.parametrize("ties", ["all", "first"])
def test_whole_games_give_the_chances_and_money_claimed(ties):
    rules, rng, games = (
        trash(seats=3, lives=2, ranks="AQK", suits=2, ties=ties),
        np.random.default_rng(3),
        600,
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


def test_a_card_handed_over_is_kept_if_it_is_high_or_beats_the_one_given():
    rules = trash(seats=3)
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
        ("9", ("trade",), "my best", "as in 'gave 9'"),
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


@pytest.mark.parametrize("lives", [(1, 2, 3, 1), (2, 1, 1, 1), (0, 3, 1, 3)], ids=str)
def test_a_quick_solution_gives_up_under_half_a_cent_wherever_play_goes(lives):
    rules = trash(seats=4)
    quick, sure = quick_solution(solve(rules), 0.0, lives), solve(rules, lives=lives)
    assert quick.pot == sure.pot and worst_mistake(quick) < 1e-8
    for ours, its in zip(quick.spots, sure.spots, strict=True):
        if its.reach > 1e-6:
            assert np.nanmax(its.gain.clip(0) - its.gain * ours.go_in) < 0.005
