"""Bots play as they say they do, from their own view alone."""

import json
from itertools import compress

import numpy as np
import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms import evaluate_bots

from games import InputError, load_rules, spiel_game
from games.drop.ranking import hands
from games.envs import BatchedGuts, SeededGame
from games.table import IN, OVER
from solver import solve
from solver.bots import (
    Bot,
    SpielBot,
    SpielPolicy,
    Strategy,
    exploitability,
    make_bot,
    save_strategy,
    spots,
    strategy_of,
)
from solver.files import save

HOUSE = load_rules(seats=3)
SMALL = load_rules(seats=2, ranks="QKA", suits=2)
IN_TURN = load_rules("two-card-guts", seats=3, ranks="JQKA", suits=2)


def state_with(game, *holdings, actions=()):
    state, deck = game.new_initial_state(), game.rules.deck
    for text in holdings:
        low, high = sorted(deck.parse(text))
        state.apply_action(low * len(deck) + high)
    for action in actions:
        state.apply_action(action)
    return state


def test_a_solution_plays_right_at_a_pot_that_it_was_not_solved_for():
    rules = load_rules(seats=2)
    solution = solve(rules)
    for pot, go_in in ((0.2, 0), (9, 1)):  # the threshold falls from K7 to Q4
        game = spiel_game(rules, pot)
        state = state_with(game, "Qs 4d", "2c 3c")
        assert SpielPolicy(game, solution).action_probabilities(state)[IN] == go_in
        assert SpielBot(game, 0, solution).step(state) == go_in


def test_a_mistaken_bot_errs_at_its_rate():
    game = spiel_game(HOUSE)
    aces = state_with(game, "As Ad", "2c 3c", "4c 5c")
    assert SpielPolicy(game, "Mistakes: 10%")(aces) == pytest.approx({0: 0.1, 1: 0.9})


def test_a_bot_is_given_the_same_view_whatever_is_hidden():
    class Spy(Bot):
        def chances(self, view):
            views.append(view)
            return np.array([0.5, 0.5])

    game, views = spiel_game(HOUSE), []
    bot = SpielBot(game, 1, Spy(HOUSE))
    bot.step(state_with(game, "As Ad", "Kc 9c", "4c 5c", actions=[1]))
    bot.step(state_with(game, "2s 7d", "Kc 9c", "Qc Qd", actions=[0]))
    assert views[0] == views[1]


@pytest.mark.parametrize(
    "rules",
    [
        HOUSE.replace(cap=0.3),
        load_rules("pass-guts", seats=2),
        IN_TURN.replace(second_chance=True, seats=2),
        SMALL.replace(legs=2),
    ],
)
@pytest.mark.parametrize("player", ["equilibrium", "mistakes:0.3", "QQ+,AK:0.4", "always"])
def test_a_bot_plays_one_table_as_it_plays_many(rules, player):
    bot, rng = make_bot(player, rules), np.random.default_rng(0)
    batch = BatchedGuts(rules, 12, games=range(12), max_hands=3)
    singles = [SeededGame(rules, 0, number, max_hands=3) for number in range(12)]
    while len(batch):
        views, games = batch.views(), [singles[number] for number in batch.games]
        games = list(compress(games, views.asked))
        one_by_one = [bot.chances(game.table.view(game.table.turn))[1] for game in games]
        assert bot.batch_chances(views)[views.asked] == pytest.approx(one_by_one)
        actions = views.first_action + (rng.random(len(views)) < 0.4)
        batch.step(actions)
        for game, action in zip(games, actions[views.asked], strict=True):
            game.act(action)


@pytest.mark.parametrize(
    "rules",
    [
        HOUSE.replace(weenie=True),
        load_rules("fierce", seats=2),
        load_rules("pass-guts", seats=2),
        IN_TURN.replace(second_chance=True, cards=1),
    ],
)
def test_the_adaptive_bot_reads_a_log_as_it_reads_a_batch(rules):
    from_log = make_bot("adaptive", rules)
    from_batch, rng = from_log.fresh(), np.random.default_rng(1)
    for number in range(8):
        batch = BatchedGuts(rules, games=range(number, number + 1))
        single = SeededGame(rules, 0, number)
        while single.table.turn != OVER:
            action = batch.views().first_action + (rng.random() < 0.4)
            single.act(action[0])
            if shown := batch.step(action).shown:
                from_batch.watch(shown, 1)
        from_log.game_over(single.table.view(1))
    for bot in (from_log, from_batch):
        bot.renew_reads()
    assert from_log.hands_seen == from_batch.hands_seen > 8
    situations = from_log.situations(1.0)
    for place, read in from_log.reads.items():
        assert read.go_in(situations) == pytest.approx(from_batch.reads[place].go_in(situations))


def test_the_adaptive_bot_learns_each_opponents_own_range():
    adaptive = make_bot("adaptive", HOUSE)
    bots = [make_bot(text, HOUSE) for text in ("22+,K9+", "never", ">=A2")]
    batch = BatchedGuts(HOUSE, 8000)
    for _ in range(18):
        views = batch.views()
        go_in = np.choose(views.player, [bot.batch_chances(views) for bot in bots])
        if shown := batch.step(go_in).shown:
            adaptive.watch(shown, 1)
    for place, bot in ((1, bots[2]), (2, bots[0])):
        read = adaptive.reads[place].go_in(adaptive.situations(HOUSE.first_pot))
        assert ((read > 0.5) == bot.go_in[0]).all()


@pytest.mark.parametrize("in_cpp", [False, True])
def test_an_openspiel_bot_learns_from_every_hand_of_every_game(in_cpp):
    rules = load_rules(seats=2, ranks="JQKA")
    game, rng, played = spiel_game(rules, max_hands=5), np.random.RandomState(0), 0
    bots = [SpielBot(game, 0, "adaptive"), SpielBot(game, 1, "random")]
    for seed in range(6):
        state = game.new_initial_state()
        if in_cpp:
            pyspiel.evaluate_bots(state, bots, seed)
        else:
            evaluate_bots.evaluate_bots(state, bots, rng)
        played += state.table.hands_played
    assert bots[0].bot.hands_seen == played > 6


@settings(max_examples=4)
@given(st.integers(0, 1000), st.sampled_from([SMALL, IN_TURN]))
def test_a_strategy_survives_a_file_and_openspiel(tmp_path_factory, seed, rules):
    go_in = np.random.default_rng(seed).random((len(spots(rules)), len(hands(rules))))
    path = tmp_path_factory.mktemp("bots") / "bot.json"
    save_strategy(Strategy(rules, go_in), path)
    assert strategy_of(SpielPolicy(spiel_game(rules), path)).go_in == pytest.approx(go_in)


def test_a_saved_solution_is_a_bot_for_its_own_rules_only(tmp_path):
    save(solve(HOUSE), path := tmp_path / "house.json")
    assert exploitability(path, pot=12).exploitability < 1e-9
    with pytest.raises(InputError, match="made for seats = 3, but this table has seats = 6"):
        make_bot(path, load_rules())


def strategy_file(folder, listed):
    head = {"format": 1, "kind": "strategy", "game": "two-card-guts", "seats": 2}
    (path := folder / "bot.json").write_text(json.dumps(head | {"spots": listed}), "utf-8-sig")
    return path


def test_a_later_spot_in_a_file_overrides_an_earlier_one(tmp_path):
    listed = [{"go_in": "all"}, {"before": ["In"], "go_in": {"a-a": 0.5}}]
    assert make_bot(strategy_file(tmp_path, listed)).go_in.sum(axis=1).tolist() == [91, 91, 0.5]


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        ([{"seat": 0, "go_in": "all"}], r"seat 1 after \[out\] has no play"),
        ([{"seat": 2, "go_in": "all"}], "no spot of this table"),
        ([{"go_in": {"AA": 2}}], "spots.0.go_in"),
        ([{"go_in": "22+,AZ"}], "at 'AZ'"),
        ([{"sat": 0, "go_in": "all"}], "spots.0.sat"),
    ],
)
def test_a_faulty_strategy_file_is_pointed_at(tmp_path, listed, cause):
    with pytest.raises(InputError, match=cause):
        make_bot(strategy_file(tmp_path, listed))


@pytest.mark.parametrize(
    ("game", "player", "cause"),
    [
        ("house", "22+,K9+,Z4", "at 'Z4'"),
        ("house", "equilibrum", "did you mean 'equilibrium'"),
        ("house", "mistakes:10", "rate from 0 to 1"),
        ("house", "missing.json", "cannot read"),
        ("house", np.ones(3), "shape"),
        ("napalm", "22+", "no range can play it"),
        ("tennessee-guts", "adaptive", "neither for legs"),
    ],
)
def test_a_bot_that_cannot_be_made_is_refused(game, player, cause):
    with pytest.raises(InputError, match=cause):
        make_bot(player, load_rules(game))
