"""Bots, environments and `python_guts` follow a turned card, an exchange and a rake."""

import numpy as np
import pyspiel
import pytest
from pettingzoo.test import parallel_api_test

from games import load_rules, spiel_game
from games.drop import DropRules
from games.drop.ranking import hands
from games.drop.rules import Payments
from games.envs import zoo
from games.table import Kind
from solver.bots import Bot, match, strategy_of
from solver.gym import vector_env

DRAW = load_rules("three-card-draw", seats=3, declare="together", exchange_with_ace=2)
SHORT = load_rules("house", seats=3, ranks=5, suits=2, exchange=2, dummy="none")  # it runs out
TURNED = load_rules("two-card-guts", seats=2, ranks=4, wild="turned")


class TenthToTheHouse(DropRules):
    def extra_payments(self, settled):
        return Payments(to_house=0.1 * settled.took)


@pytest.mark.parametrize("simultaneous", [False, True])
@pytest.mark.parametrize("rules", [DRAW, SHORT, load_rules(seats=3, common=1)], ids="012")
def test_openspiels_own_check_passes(rules, simultaneous):
    pyspiel.random_sim_test(spiel_game(rules, None, 3, simultaneous=simultaneous), 3, False, False)


def test_a_rake_makes_the_game_general_sum():
    game = spiel_game(load_rules(seats=2, kind=TenthToTheHouse), max_hands=3)
    assert game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    pyspiel.random_sim_test(game, 5, False, False)


@pytest.mark.parametrize(("rules", "simultaneous"), [(DRAW, True), (SHORT, False)], ids="01")
def test_a_resampled_exchange_looks_the_same_and_hides_what_was_thrown(rules, simultaneous):
    state = spiel_game(rules, simultaneous=simultaneous).new_initial_state()
    rng = np.random.default_rng(0)
    while len(state.table.took) < 2 or state.is_chance_node():
        if state.is_simultaneous_node():
            state.apply_actions([1] * 3)
        else:
            state.apply_action(state.legal_actions()[-1 if state.table.turn >= 0 else 0])
    others = [state.resample_from_infostate(2, rng.random) for _ in range(6)]
    assert {other.information_state_string(2) for other in others} == {
        state.information_state_string(2)
    }
    thrown = {e.cards for other in others for e in other.table.logs[0] if e.kind == Kind.PASSES}
    assert len(thrown) > 2


def test_all_who_wait_for_an_exchange_may_only_pass_in_pettingzoo():
    parallel_api_test(zoo.parallel_env(DRAW, max_hands=3), 30)
    env = zoo.parallel_env(DRAW)
    env.reset(seed=0)
    seen = env.step({"player_0": 0, "player_1": 1, "player_2": 1})[0]
    assert [each["action_mask"].argmax() for each in seen.values()] == [0, 2, 0]


def throws_its_lowest(observations):
    """In with anything. Of the throws, only action 3 has any chance."""
    return np.tile([0, 0.5, 0, 0.5] + [0] * 6, (len(observations), 1))


def test_a_learner_exchanges_in_gymnasium_as_a_function_does_in_a_match():
    terms = {"against": "always", "max_hands": 1}
    expected = match(DRAW, [throws_its_lowest], games=30_000, **terms).earnings[0]
    env = vector_env(DRAW, num_envs=20_000, **terms)
    env.reset(seed=0)
    _, _, ended, _, info = env.step(np.full(20_000, 1))
    assert not ended.any() and info["action_mask"][:, :4].tolist() == [[0, 0, 1, 1]] * 20_000
    _, rewards, ended, *_ = env.step(np.full(20_000, 3))
    assert ended.all() and abs(rewards.mean() - expected.mean) < 3 * rewards.std() / 20_000**0.5
    assert expected.interval[1] < 0  # the others keep sensibly


@pytest.mark.parametrize("one_at_a_time", [False, True])
def test_a_policy_is_asked_about_each_hand_beside_each_turned_card(one_at_a_time):
    def holds_a_wild(observations):
        held, turned = observations[:, 2:18], observations[:, -16:]
        return (held.reshape(-1, 4, 4).any(axis=2) & turned.reshape(-1, 4, 4).any(axis=2)).any(1)

    class HoldsAWild(Bot):
        def chances(self, view):
            wild = TURNED.deck.rank(view.public[0]) in map(TURNED.deck.rank, view.cards)
            return [not wild, wild]

    go_in = strategy_of(HoldsAWild(TURNED) if one_at_a_time else holds_a_wild, TURNED).go_in
    assert (go_in == [name[-1] in name[:2] for name in hands(TURNED).names]).all()
