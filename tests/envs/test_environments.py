"""The environments keep PettingZoo's contract, and pay what the OpenSpiel game pays."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test, state_test
from scipy.stats import chisquare

from games import InputError, catalogue, load_rules, spiel_game
from games.envs import BatchedGuts, zoo
from games.envs.seeded import shuffled
from games.envs.views import HIDDEN

DROP_GAMES = [game for game, entry in catalogue().items() if entry.family == "drop"]
TOGETHER = [game for game in DROP_GAMES if load_rules(game).declare == "together"]
HOUSE_RULES = [
    ("house", {"weenie": True, "reante": True, "cap": 0.5}),
    ("pass-guts", {"declare": "together", "reante": True, "dummy": "lone"}),
    ("two-card-guts", {"ranks": "QKA", "suits": 2}),
    ("two-card-guts", {"second_chance": True, "reante": "nobody-in", "losers": "worst"}),
    ("pass-guts", {"second_chance": True, "legs": 2}),
    ("house", {"cards": 3, "draw": 2, "cap": 0.5, "cap_winnings": True}),
]

# PettingZoo advises against masks in the observation except for its own games, by name.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.mark.parametrize("game", catalogue())
def test_every_game_passes_pettingzoo_api_and_seed_tests(game):
    api_test(zoo.env(game, seats=3, max_hands=4), num_cycles=30)
    seed_test(lambda: zoo.env(game, seats=3, max_hands=4), num_cycles=10)


@pytest.mark.parametrize("game", TOGETHER)
def test_games_declared_together_pass_the_parallel_tests(game):
    parallel_api_test(zoo.parallel_env(game), num_cycles=30)
    parallel_seed_test(lambda: zoo.parallel_env(game), num_cycles=10)


def deal(state, seed, number):
    size = len(state.table.rules.deck)
    while state.is_chance_node():
        deck = shuffled(size, seed, number, state.table.deals)[0]
        state.follow([tuple(sorted(deck[len(state.table.dealt) :][: state.table.cards_wanted]))])


def compare_environments(rules, seed, games, go_in):
    """Play at two batched tables, then replay each game in OpenSpiel and PettingZoo."""
    rng, steps = np.random.default_rng(seed), {number: [] for number in range(games)}
    batch = BatchedGuts(rules, 2, seed=seed, pot=1.5, max_hands=5, games=range(games))
    while len(batch):
        views = batch.views()
        actions = views.first_action + (rng.random(len(views)) < go_in)
        outcome = batch.step(actions)
        seen = zip(views.player, views.features(), actions, *outcome[1:4], strict=True)
        for number, asked, step in zip(outcome.game, views.asked, seen, strict=True):
            if asked:
                steps[number].append(step)
            else:  # the table's round was over, and was paid only now
                steps[number][-1] = steps[number][-1][:3] + step[3:]
    env, game = zoo.env(rules, pot=1.5, max_hands=5), spiel_game(rules, 1.5, max_hands=5)
    for number in range(games):
        env.reset(seed=None if number else seed)
        state = game.new_initial_state()
        deal(state, seed, number)
        for player, features, action, rewards, ended, cut_short in steps[number]:
            assert env.agent_selection == f"player_{player}" == f"player_{state.current_player()}"
            assert np.allclose(env.last()[0]["observation"], features)
            assert np.allclose(state.observation_tensor(player), features)
            env.step(action)
            state.apply_action(action)
            deal(state, seed, number)
            assert np.allclose([list(env.rewards.values()), state.rewards()], rewards, 0, 1e-12)
            assert state.is_terminal() == env.terminations["player_0"] == ended
            assert env.infos["player_0"] == {"cut_short": cut_short}
            assert not env.truncations["player_0"]
        assert state.is_terminal()


@pytest.mark.parametrize(("game", "changes"), [(game, {}) for game in DROP_GAMES] + HOUSE_RULES)
@settings(max_examples=2)
@given(seed=st.integers(0, 2**64 - 1), go_in=st.sampled_from([0.3, 0.7]))
def test_same_deals_and_actions_pay_the_same_in_every_environment(game, changes, seed, go_in):
    compare_environments(load_rules(game, seats=3, **changes), seed, 3, go_in)


def test_a_parallel_drop_pays_what_the_same_choices_in_turn_pay():
    together, in_turn = zoo.parallel_env(seats=3), zoo.env(seats=3)
    together.reset(seed=5)
    in_turn.reset(seed=5)
    choices = {"player_0": 1, "player_1": 0, "player_2": 1}
    for _ in range(4):
        for _ in choices:
            in_turn.step(choices[in_turn.agent_selection])
        assert together.step(choices)[1] == in_turn.rewards


def test_shuffles_are_even_and_unrelated_between_deals():
    games = np.arange(50_000)
    first, second = shuffled(52, 0, games, 0), shuffled(52, 0, games, 1)
    assert (np.sort(first) == np.arange(52)).all()
    pairs = np.bincount(first[:, 0] * 52 + first[:, 1])
    assert chisquare(pairs[pairs > 0]).pvalue > 0.001
    for other in (second[:, 0], np.roll(first[:, 0], 1), shuffled(52, 1, games, 0)[:, 0]):
        assert chisquare(np.bincount(first[:, 0] * 52 + other)).pvalue > 0.001


def test_only_hands_that_are_in_are_shown():
    batch = BatchedGuts(load_rules(seats=2), 3)
    hand = batch.views().hand
    batch.step([1, 0, 0])
    assert batch.views().before.size == 0
    shown = batch.step([0, 1, 0]).shown
    assert shown.hand[:, 0].tolist() == [hand[0], HIDDEN, HIDDEN]
    assert (shown.hand[:, 1] == HIDDEN).tolist() == [True, False, True]


def test_an_illegal_action_is_refused_and_changes_nothing():
    batch, together = BatchedGuts(load_rules(seats=2), 2), zoo.parallel_env(seats=2)
    together.reset(seed=0)
    with pytest.raises(InputError, match="not legal at table 1"):
        batch.step([0, 2])
    with pytest.raises(InputError, match="each of the 2 tables"):
        batch.step([0])
    with pytest.raises(InputError, match="player_1 must choose"):
        together.step({"player_0": 1})
    assert batch.seat == together.table.turn == 0


def test_a_game_played_in_turn_has_no_parallel_environment():
    with pytest.raises(InputError, match="use env"):
        zoo.parallel_env("fierce")


@pytest.mark.parametrize("make", [zoo.env, zoo.parallel_env])
def test_copies_deal_alike_only_once_seeded(make):
    def deals(env):
        copies = [pickle.loads(pickle.dumps(env)), deepcopy(env), env]
        for copy in copies:
            copy.reset()
        return len({copy.table.dealt for copy in copies})

    env = make()
    assert deals(env) == deals(env) == 3  # before its first game, and after
    env.reset(seed=np.int8(1))
    assert deals(env) == 1


@pytest.mark.parametrize("game", ["house", "pass-the-trash", "napalm"])
def test_the_global_state_holds_every_players_observation(game):
    env = zoo.env(game, seats=3)
    env.reset(seed=0)
    assert env.state() in env.state_space
    assert np.array_equal(env.state().reshape(3, -1)[2], env.observe("player_2")["observation"])
    first = env.infos["player_0"]
    env.step(0)
    assert len({id(info) for info in (first, *env.infos.values())}) == 4


def test_pettingzoos_state_test_passes():
    state_test(zoo.env(seats=2, max_hands=3), zoo.parallel_env(seats=2, max_hands=3), num_cycles=5)


def test_numpy_numbers_are_taken_and_others_refused():
    small = np.int8(100)
    batch = BatchedGuts(load_rules(seats=2), small, seed=small, max_hands=small, pot=small)
    batch.step(np.ones(100))
    assert len(batch.step(np.ones(100, bool)).shown.pot) == 100
    for terms in ({"tables": 2.5}, {"seed": 0.5}, {"pot": np.ones(2)}, {"games": np.arange(2)}):
        with pytest.raises(InputError):
            BatchedGuts(load_rules(), **terms)
    env = zoo.env()
    env.reset()
    env.step(np.array(1))
    with pytest.raises(InputError, match="not legal"):
        env.step(np.array([0, 1]))
