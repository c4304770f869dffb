from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from games import InputError, load_rules, new_table
from games.rounds.ranking import card_bits
from games.table import CHANCE, OVER
from solver import files, make_chart, make_playbook, solve
from solver.rounds import check_advice, locate
from solver.rounds.deals import rank_deals
from solver.rounds.play import NOBODY, first_deal, play_games
from solver.rounds.playing import strategy_of
from solver.rounds.reply import ReplyTraining
from solver.rounds.sampling import Outlook
from solver.rounds.scoring import Scoring, read_score
from solver.rounds.solving import solve as solve_with_effort

GAMES = ["napalm", "guts-high-low"]


@cache
def solved(game, seats=3):
    return solve(load_rules(game, seats=seats))


def advice(solution, cards, before=(), situation=""):
    spot, hand = locate(solution, cards, before, situation)
    return spot, hand, solution.hands[hand]


def one_round_value():
    """Seat 0's share of the pot in one round of two cards from five ranks, for one leg."""
    hands = list(combinations(range(20), 2))
    ranks = np.array([(a // 4 == b // 4) * 100 + b // 4 * 10 + a // 4 for a, b in hands])
    apart = np.array([[not set(one) & set(other) for other in hands] for one in hands])
    chance, result = apart / apart.sum(), np.sign(ranks[:, None] - ranks)
    value, size = 0.5, len(hands)
    for _ in range(6):  # after a tie the seats swap, so seat 0 is then worth 1 - value
        call = chance * (np.choose(result + 1, [-1, 1 - value, 2]) - 1)
        # Seat 0 wins the pot by going in, less the most that each calling hand can take back.
        costs = -np.append(chance.sum(axis=1), np.ones(size))
        bounds = [(0, 1)] * size + [(None, 0)] * size
        value = -linprog(
            costs, np.hstack([-call.T, np.eye(size)]), np.zeros(size), bounds=bounds
        ).fun
    return value


def table_game(playbook, decks, luck):
    """One game at a real table, played from views. Gives what each player won."""
    table = new_table(playbook.rules, max_hands=len(decks))
    while table.turn != OVER:
        if table.turn == CHANCE:
            table.deal_from(decks[table.hands_played])
            continue
        view = table.view(table.turn)
        at_least = np.cumsum(playbook.chances(view)[::-1])[:-1]
        table.act(view.legal[(luck[table.hands_played, view.round, view.seat] < at_least).sum()])
    return np.array(table.money) + playbook.rules.first_pot / playbook.rules.seats


def batched_game(strategy, decks, luck):
    """The same game, as the solver plays it."""
    rules, shuffles = strategy.rules, zip(decks, luck, strict=True)
    sizes = rules.seats * np.array([each.cards for each in rules.schedule])

    def deal(count):
        deck, chances = next(shuffles)
        rounds = np.split(card_bits(rules.deck)[deck], sizes)[:-1]
        holdings = np.cumsum([new.reshape(rules.seats, -1).sum(axis=1) for new in rounds], axis=0)
        return rank_deals(strategy.edges, holdings[..., None], chances[..., None])

    tables = first_deal(rules, rules.first_pot, (), np.array([NOBODY]))
    return play_games(rules, tables, strategy.act, deal)[0][:, 0]


@pytest.mark.parametrize("game", GAMES)
def test_a_reopened_solution_plays_a_real_table_just_as_it_was_scored(game, tmp_path, monkeypatch):
    files.save(solved(game), tmp_path / "saved.json")
    strategy, rng = strategy_of(solved(game)), np.random.default_rng(1)
    monkeypatch.setenv("GUTS_CACHE", str(tmp_path / "unused"))
    playbook = make_playbook(files.load(tmp_path / "saved.json"))
    for _ in range(25):
        decks = rng.permuted(np.tile(np.arange(52), (100, 1)), axis=1)
        luck = rng.random((100, len(strategy.rules.rounds), 3))
        won = table_game(playbook, decks, luck)
        assert won == pytest.approx(batched_game(strategy, decks, luck))
    assert not (tmp_path / "unused").exists()


@pytest.mark.parametrize("game", GAMES)
def test_fresh_games_give_the_claimed_values_and_random_play_loses(game):
    solution = solved(game)
    strategy = strategy_of(solution)

    def hero_at_random(sight, luck, hero):
        action = (luck * len(solution.rules.actions)).astype(int)
        action *= sight.pots[action - 1, np.arange(len(luck))] > 0
        return np.where(hero, action, strategy.act(sight, luck, hero))

    scoring = Scoring(strategy, hero_at_random, solution.pot, (), games=4000)
    scoring.step(np.random.default_rng(2))
    score = read_score(scoring.result())
    margins = np.hypot(score.values.margin(6), solution.details["seat_value_margins"])
    assert (abs(score.values.value - solution.seat_values) < margins).all()
    assert sum(solution.seat_values) == pytest.approx(solution.pot)
    assert score.gain.value + score.gain.margin() < 0


@pytest.mark.parametrize("game", GAMES)
def test_a_short_solve_says_that_it_has_not_converged(game):
    accuracy = solved(game).accuracy
    assert accuracy.method == "lower-bound" and not accuracy.converged
    assert accuracy.interval[0] < accuracy.exploitability < accuracy.interval[1]


@pytest.mark.parametrize("game", GAMES)
def test_a_trained_reply_catches_out_a_short_solve(game):
    strategy, rng = strategy_of(solved(game)), np.random.default_rng(3)
    pot = strategy.rules.first_pot
    training = ReplyTraining(strategy, Outlook(strategy.rules), pot, tables=5000)
    for _ in range(8):
        training.step(rng)
    scoring = Scoring(strategy, training.reply.act, pot, (), games=8000)
    scoring.step(rng)
    gain = read_score(scoring.result()).gain
    assert gain.value - gain.margin() > solved(game).accuracy.target


def test_one_round_for_one_leg_has_the_value_that_linear_programming_gives():
    rules = load_rules("napalm", seats=2, rounds="2-high", legs_to_win=1, ranks="TJQKA")
    solution = solve_with_effort(rules, rules.first_pot, effort=0.1)
    assert solution.seat_values[0] / solution.pot == pytest.approx(one_round_value(), abs=0.015)
    assert solution.exploitability < 0.01


def test_advice_reads_the_round_from_the_cards():
    solution = solved("napalm")
    spot, hand, name = advice(solution, "5 4 3 2 a", ("in",))
    assert (name, spot.seat, spot.situation) == ("5-4 low", 1, "round 2, 5 cards low")
    assert spot.go_in[hand] == 1
    spot, hand, name = advice(solution, "2s 3d 4c 5h 7s 8d 9c", ("in", "in"))
    assert (name, spot.go_in[hand]) == ("9-8 high", 0)


def test_cards_typed_without_suits_make_no_flush():
    assert advice(solved("napalm"), "A K Q J 9 8 7")[2] == "A-K high"
    assert advice(solved("napalm"), "A♠ Ks,Qs Js 9s 8 7")[2] == "ace-high flush"


def test_a_hand_that_was_seen_to_be_better_is_not_challenged():
    solution, cards = solved("guts-high-low"), "Ks Kd 9c 9h 3s"
    gains = []
    for shown in ("2s 2d 5c 7h", "As Ad Ac 7h"):
        spot, hand, _ = advice(
            solution, cards, ("high", "out"), f"Low taken, seat 0 showed {shown}"
        )
        assert spot.extra["go_low"][hand] == 0 and np.isnan(spot.extra["value_low"][hand])
        gains.append(spot.gain[hand])
    assert gains[0] > 0 > gains[1]


@pytest.mark.parametrize(
    ("game", "cards", "before", "situation", "cause"),
    [
        ("napalm", "A K Q", (), "", "2 or 5 or 7 cards"),
        ("napalm", "A A A A A", (), "", "too few of A"),
        ("napalm", "A K", ("high",), "", "takes out, in"),
        ("napalm", "A K Q J 2", (), "high taken", "one of two pots"),
        ("napalm", "A K Q J 2", (), "a hunch", "write facts like"),
        ("napalm", "As K Q J 2", (), "seat 1 showed As 3d", "twice"),
        ("napalm", "A K Q J 2", (), "seat 0 showed 3 3", "other seats"),
        ("napalm", "A K", (), "seat 1 showed 3 3", "earlier round"),
        ("guts-high-low", "A K Q J", (), "low taken", "first round"),
        ("guts-high-low", "A K Q J 2", (), "low taken; high taken", "one of two pots"),
        ("guts-high-low", "A K Q J 2", ("low",), "low taken", "takes out, high"),
    ],
)
def test_advice_that_does_not_fit_the_game_is_refused(game, cards, before, situation, cause):
    with pytest.raises(InputError, match=cause):
        check_advice(load_rules(game), cards, before, situation)


def test_a_seat_with_two_legs_is_worth_more():
    solution = solved("napalm")
    ahead = solve(solution.rules, legs=[0, 2, 0])
    assert ahead.seat_values[1] > solution.seat_values[1] + solution.pot / 2
    with pytest.raises(InputError, match="0 to 2"):
        solve(solution.rules, legs=[0, 3, 0])


def test_the_chart_is_in_pokers_words_by_round_and_seat():
    chart = make_chart([solved("napalm").rules])
    first = {(c.row, c.column): c.text for c in chart.cells if c.panel == chart.cells[0].panel}
    assert first["2, none in", "2 cards high"] == "any"  # the dealer's free leg
    assert "low" in first["0", "5 cards low"]
    assert chart.accuracy == solved("napalm").accuracy


@pytest.mark.parametrize("damage", [lambda text: text[:-999], lambda text: None, lambda text: "é"])
def test_a_damaged_strategy_is_refused(damage):
    solution = solved("napalm")
    details = {"strategy": damage(solution.details["strategy"])}
    with pytest.raises(InputError, match="damaged"):
        make_playbook(replace(solution, details=details))


def test_another_games_strategy_is_refused():
    with pytest.raises(InputError, match="damaged"):
        make_playbook(replace(solved("napalm"), details=solved("guts-high-low").details))


@pytest.mark.parametrize("typed", ["lots", "0", "nan", "1e9"])
def test_an_effort_out_of_range_is_refused(typed, monkeypatch):
    monkeypatch.setenv("GUTS_EFFORT", typed)
    with pytest.raises(InputError, match="GUTS_EFFORT"):
        solve(load_rules("napalm"))
