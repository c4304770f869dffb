import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from math import comb
from operator import methodcaller

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, exploitability, generate_playthrough, ismcts, mcts
from open_spiel.python.observation import make_observation

from games import InputError, load_rules, spiel_game
from games.spiel import GutsGame
from games.spiel import redeal as resampling

every_family = pytest.mark.parametrize("variant", ["house", "pass-the-trash", "napalm"])
PRIVATE = pyspiel.PrivateInfoType


def state_with(game, *holdings, actions=()):
    state = game.new_initial_state()
    state.follow([tuple(sorted(game.rules.deck.parse(text))) for text in holdings])
    state.follow(actions)
    return state


def decisions(game, seed):
    rng, state = np.random.default_rng(seed), game.new_initial_state()
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state = state.child(rng.choice(state.legal_actions()))


def dealt(game):
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    return state


def test_parameters_are_whole_cents():
    game = pyspiel.load_game(
        "python_guts(players=4,weenie=True,ante_cents=25,cap_cents=500,pot_cents=540)"
    )
    assert game.rules == load_rules(seats=4, weenie=True, ante=0.25, cap=5)
    assert game.new_initial_state().table.pot == 5.40


def test_a_variant_keeps_its_own_weenie_rule_unless_told():
    assert pyspiel.load_game("python_guts(variant=nuclear-guts)").rules.weenie
    assert not pyspiel.load_game("python_guts(variant=nuclear-guts,weenie=False)").rules.weenie


@pytest.mark.parametrize("text", ["weenie=True", "variant=nuclear-guts", "rules=weenie:true"])
def test_no_rule_depends_on_the_order_of_parameters(text):
    game = pyspiel.load_game(f"python_guts({text})")
    assert game.rules.weenie and pyspiel.load_game(str(game)).rules.weenie
    changed = list((game.get_parameters() | {"weenie": False}).items())
    for turn in range(len(changed)):
        params = dict(changed[turn:] + changed[:turn])
        for loaded in (pyspiel.load_game("python_guts", params), GutsGame(params)):
            assert not loaded.rules.weenie and not pyspiel.load_game(str(loaded)).rules.weenie


@pytest.mark.parametrize("pot", [5e7, 0.125, np.float32(2.5), np.int8(3)])
def test_any_pot_and_numpy_numbers_survive_the_game_string(pot):
    start = pyspiel.load_game(str(spiel_game(load_rules(), pot, np.int8(3)))).start
    assert (start.pot, start.max_hands) == (pot, 3)


@pytest.mark.parametrize("terms", [(np.ones(2), 1), (1e10, 1), (1, 2.5), (1, np.ones(2, int))])
def test_a_pot_or_limit_that_is_no_such_number_is_refused(terms):
    with pytest.raises(InputError):
        spiel_game(load_rules(), *terms)


@pytest.mark.parametrize(
    "setting",
    [
        "players=1",
        "players=26",
        "max_hands=0",
        "variant=snap",
        "pot_cents=-1",
        "variant=fierce,simultaneous=True",
    ],
)
def test_bad_parameters_are_refused(setting):
    with pytest.raises(InputError):
        pyspiel.load_game(f"python_guts({setting})")


def test_the_drop_is_hidden_until_all_have_chosen():
    state = dealt(pyspiel.load_game("python_guts(players=3)"))
    for observe in ("information_state", "observation"):
        for form in ("string", "tensor"):
            ask = methodcaller(f"{observe}_{form}", 2)
            assert ask(state.child(0).child(1)) == ask(state.child(1).child(0))
    assert "p0 in; p1 in" in state.child(1).child(1).child(0).information_state_string(2)


def test_a_game_cut_short_shares_the_pot():
    state = dealt(pyspiel.load_game("python_guts(players=2,max_hands=1,weenie=True,pot_cents=100)"))
    state.apply_action(0)
    state.apply_action(0)
    assert state.is_terminal()
    assert state.table.cut_short
    assert sum(state.returns()) == 0


def test_games_and_states_cross_to_another_process():
    game = spiel_game(load_rules(seats=3, cap=5))
    state = dealt(game).child(1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(str, game).result() == str(game)
        assert pool.submit(str, state).result() == str(state)


def test_openspiels_own_cfr_runs_on_the_game():
    game = spiel_game(
        load_rules(seats=2, ranks=2, suits=2, dummy="none", weenie=True), 1.0, max_hands=1
    )
    for solver in (cfr.CFRPlusSolver(game), pyspiel.CFRPlusSolver(game)):
        for _ in range(30):
            solver.evaluate_and_update_policy()
        measure = exploitability if isinstance(solver, cfr.CFRPlusSolver) else pyspiel
        assert measure.nash_conv(game, solver.average_policy()) < 0.01


@pytest.mark.parametrize("cards", range(1, 6))
def test_chance_deals_every_hand_one_way_and_equally_often(cards):
    game = spiel_game(load_rules("two-card-guts", seats=2, ranks=5, suits=2, cards=cards))
    waiting, chances = [(game.new_initial_state(), 1)], []
    for state, reach in waiting:
        if state.table.dealt:
            chances.append((state.table.dealt, reach))
        else:
            waiting += [(state.child(a), reach * chance) for a, chance in state.chance_outcomes()]
    assert sorted(dict(chances)) == list(combinations(range(10), cards))
    assert [reach for _, reach in chances] == pytest.approx([1 / comb(10, cards)] * comb(10, cards))


@every_family
def test_a_playthrough_shows_public_and_private_observations(variant):
    name = f"python_guts(variant={variant},players=2,max_hands=1)"
    text = generate_playthrough.playthrough(name, None, seed=1)
    assert 'PublicObservationString() = "p0 first, pot' in text
    assert 'PrivateObservationString(1) = "seat 1, cards [' in text
    assert "IsTerminal() = True" in text


@every_family
def test_the_public_observation_is_everyones_and_the_private_holds_the_cards(variant):
    game = spiel_game(load_rules(variant, seats=3), max_hands=2)
    public, private = (
        make_observation(game, pyspiel.IIGObservationType(shared, False, own))
        for shared, own in ((True, PRIVATE.NONE), (False, PRIVATE.SINGLE_PLAYER))
    )
    for state in decisions(game, 3):
        seen = set()
        for player in range(3):
            public.set_from(state, player)
            private.set_from(state, player)
            seen.add((public.string_from(state, player), *public.tensor))
            assert set(private.dict["cards"].nonzero()[0]) == set(state.table.view(player).cards)
        assert len(seen) == 1


def test_observers_that_the_game_lacks_are_none():
    game = spiel_game(load_rules())
    for kind in ((True, False, PRIVATE.ALL_PLAYERS), (True, True, PRIVATE.NONE)):
        assert make_observation(game, pyspiel.IIGObservationType(*kind)) is None
    assert make_observation(game, params={"colour": "red"}) is None


@every_family
def test_the_quick_information_state_is_openspiels_own_and_loses_nothing(variant):
    game, names = spiel_game(load_rules(variant, seats=2, ranks=7, suits=2), max_hands=2), {}
    for seed in range(12):
        for state in decisions(game, seed):
            for player in range(2):
                tensor, name = (
                    state.information_state_tensor(player),
                    state.information_state_string(player),
                )
                assert tensor == pyspiel.State.information_state_tensor(state, player)
                observed = pyspiel.State.observation_tensor(state, player)
                assert state.observation_tensor(player) == observed
                assert names.setdefault(tuple(tensor), name) == name
                tensor.clear()  # which is the caller's to do


@pytest.mark.parametrize(
    "variant", ["house", "pass-guts", "fierce", "pass-the-trash", "napalm", "three-five-seven"]
)
@pytest.mark.parametrize("fresh_tries", [resampling.FRESH_TRIES, 0])
def test_a_resampled_state_looks_the_same_to_its_player(variant, fresh_tries, monkeypatch):
    monkeypatch.setattr(resampling, "FRESH_TRIES", fresh_tries)
    monkeypatch.setattr(resampling, "STIRS", 20)
    rng, changed = np.random.default_rng(0), []
    for state in decisions(spiel_game(load_rules(variant, seats=3), max_hands=2), 4):
        other = state.resample_from_infostate(1, rng.random)
        assert other.information_state_string(1) == state.information_state_string(1)
        assert other.current_player() == state.current_player()
        changed.append(other.history() != state.history())
    assert np.mean(changed) > 0.6


def test_resampling_gives_nothing_away_of_hidden_cards_or_choices():
    game = spiel_game(load_rules(seats=2, ranks=4, suits=1, cards=1))
    state, rng = state_with(game, "As", "Js", actions=[1]), np.random.default_rng(0)
    drawn = Counter(state.resample_from_infostate(1, rng.random).table.moves for _ in range(600))
    assert len(drawn) == 3 * 2 and min(drawn.values()) > 75


@pytest.mark.parametrize(
    ("variant", "changes", "holdings", "before"),
    [
        ("house", {"dummy": "none", "weenie": True}, ("2c 3d", "As Ad"), [0]),
        ("pass-the-trash", {"lives": 1}, ("2c", "Ks"), [1]),
        ("napalm", {"rounds": "2-high", "legs": "none"}, ("2c 3d", "As Ad"), [1]),
    ],
)
def test_openspiels_searches_play_the_best_hand(variant, changes, holdings, before):
    game = spiel_game(load_rules(variant, seats=2, **changes), max_hands=1, terminal_rewards=True)
    state, rng = state_with(game, *holdings, actions=before), np.random.RandomState(0)
    rollouts = mcts.RandomRolloutEvaluator(1, rng)
    blind = ismcts.ISMCTSBot(game, rollouts, 0.2, 100, random_state=rng)
    blind.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.rand))
    assert blind.step(state) == 1
    assert ismcts.ISMCTSBot(game, rollouts, 0.2, 4).step(state) in (0, 1)  # OpenSpiel's sampler
    assert mcts.MCTSBot(game, 0.2, 100, rollouts, solve=False, random_state=rng).step(state) == 1


@every_family
def test_add_noise_takes_the_game_with_terminal_rewards(variant):
    plain = pyspiel.load_game(
        f"python_guts(variant={variant},players=2,max_hands=3,terminal_rewards=True)"
    )
    pyspiel.random_sim_test(plain, num_sims=1, serialize=False, verbose=False)
    states = list(decisions(plain, 0))
    assert not np.any([state.returns() for state in states])
    state = states[-1]
    while not state.is_terminal():
        state = state.child(state.legal_actions()[-1])
    noisy = pyspiel.load_game(f"add_noise(game={plain},epsilon=0.01,seed=1)").new_initial_state()
    for action in state.history():
        noisy.apply_action(action)
    assert state.rewards() == list(state.table.money)
    assert 0 < abs(noisy.returns()[0] - state.returns()[0]) <= 0.01


@pytest.mark.parametrize("variant", ["house", "three-five-seven"])
def test_the_simultaneous_game_pays_what_the_sequential_one_does(variant):
    rules = load_rules(variant, seats=3)
    game = spiel_game(rules, max_hands=3, simultaneous=True)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    *_, last = decisions(game, 1)
    assert last.is_simultaneous_node() and last.legal_actions(2) == [0, 1]
    last.apply_actions([1, 0, 1])
    twins = [spiel_game(rules, max_hands=3).new_initial_state(), game.new_initial_state()]
    for twin in twins:
        twin.follow(last.table.moves)
        assert (twin.returns(), str(twin)) == (last.returns(), str(last))
    assert "p0 in" in last.information_state_string(1).split("|")[-1]
