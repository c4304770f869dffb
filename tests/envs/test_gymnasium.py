"""The Gymnasium environments keep its contract, and pay a learner what a match pays."""

from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from games import InputError, load_rules
from solver.bots import match
from solver.gym import LearnerEnv, LearnerVectorEnv, vector_env

IN_TURN = load_rules("two-card-guts", seats=3, second_chance=True, cap=0.6)


@pytest.mark.parametrize("game", ["house", "pass-guts", "pass-the-trash", "guts-high-low"])
def test_each_family_passes_gymnasiums_own_check(game):
    env = gymnasium.make("Guts-v0", game=game, seats=3, against="random", render_mode="ansi")
    check_env(env.unwrapped)
    env.reset(seed=1)
    rewards, over = [], False
    while not over:
        _, reward, over, _, _ = env.step(1)
        rewards.append(reward)
    assert sum(rewards) == pytest.approx(env.unwrapped.table.money[env.unwrapped.player])


def with_an_ace(observations):
    """Three seats come first in an observation, and then a flag for each card."""
    aces = [3 + card for card in range(52) if IN_TURN.deck.rank(card) == "A"]
    return observations[:, aces].any(axis=1).astype(int)


def earnings(env, steps):
    """The mean of a game, and its standard error."""
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(env, buffer_length=1)
    observations, _ = env.reset(seed=0)
    totals, counted = [], np.zeros(env.num_envs, int)
    for _ in range(steps):
        observations, _, ended, _, info = env.step(with_an_ace(observations))
        counted += ended
        if ended.any():  # as many from each table, or short games would count for too much
            totals += info["episode"]["r"][ended & (counted <= steps // 7)].tolist()
    return np.mean(totals), np.std(totals) / len(totals) ** 0.5


@pytest.mark.parametrize(("tables", "steps"), [(8000, 14), (1, 1400)])
def test_a_learner_earns_what_it_would_in_a_match(tables, steps):
    opponents = ["always", "88+"]
    expected = match(IN_TURN, [with_an_ace, *opponents], games=30_000, max_hands=3).earnings[0]
    settings = {"opponents": opponents, "max_hands": 3}
    env = vector_env(IN_TURN, num_envs=tables, **settings)
    if tables == 1:
        env = SyncVectorEnv([lambda: LearnerEnv(IN_TURN, **settings)])
    mean, error = earnings(env, steps)
    assert abs(mean - expected.mean) < 3 * error + np.ptp(expected.interval) / 2 < 0.07


def test_opponents_sit_clockwise_from_the_learner():
    rules, opponents = load_rules("two-card-guts", seats=3), ["always", "never"]
    many = vector_env(rules, num_envs=40, opponents=opponents).reset(seed=0)[0]
    one = [LearnerEnv(rules, opponents=opponents).reset(seed=seed)[0] for seed in range(12)]
    for observations in (many, np.array(one)):
        before = {tuple(row[55:59]) for row in observations if row[2]}
        assert before == {(0, 1, 1, 0)}  # the dealer heard in, then out


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_game_cut_short_is_paid_out_and_terminated(mode):
    settings = {"against": "never", "max_hands": 2, "autoreset_mode": mode, "seats": 2}
    batched = gymnasium.make_vec("Guts-v0", 3, **settings)
    del settings["autoreset_mode"]
    singly = SyncVectorEnv([lambda: LearnerEnv(**settings)] * 3, autoreset_mode=mode)
    assert isinstance(batched, LearnerVectorEnv)
    stories = []
    for env in (batched, singly):
        env.reset(seed=0)
        stories.append(story := [])
        for _ in range(5):
            seen, *results, info = env.step(np.zeros(3, int))
            cut_short = info.get("final_info", info)["cut_short"]
            story.append(np.array([seen.any(axis=1), *results, cut_short]).tolist())
    assert stories[0] == stories[1]
    assert stories[0][1][1:] == [[0.1] * 3, [1] * 3, [0] * 3, [1] * 3]


def test_the_vector_form_serves_every_game_and_opponent():
    for game, against in (("napalm", "random"), ("pass-guts", "never"), ("house", "adaptive")):
        env = vector_env(game, num_envs=4, seats=2, against=against)
        _, first = env.reset(seed=0)
        observations, _, _, _, info = env.step(np.zeros(4, int))
        assert observations in env.observation_space and info is not first
        assert info["action_mask"][:, 2:].all() and info["action_mask"].shape[0] == 4


def test_copies_deal_alike_only_once_seeded():
    for env in (LearnerEnv(against="random"), vector_env(num_envs=2, against="random")):
        env.reset()
        assert len({deepcopy(env).reset()[0].tobytes() for _ in range(4)}) > 1
        env.reset(seed=np.int8(3))
        assert len({deepcopy(env).reset()[0].tobytes() for _ in range(4)}) == 1


def test_bad_arguments_and_actions_are_refused():
    for env, action in ((LearnerEnv(against="never"), 2), (vector_env(against="never"), [2])):
        with pytest.raises(InputError, match="reset"):
            env.step(action)
        env.reset()
        with pytest.raises(InputError, match="0 to 1"):
            env.step(action)
    with pytest.raises(InputError, match="room for one bot"):
        LearnerEnv(seats=2, opponents=["never", "never"])
    with pytest.raises(InputError, match="give it alone"):
        LearnerEnv(table="friday.toml", seats=3)


def test_a_table_file_gives_the_rules_and_the_opponents(tmp_path):
    (path := tmp_path / "friday.toml").write_text('[players]\nAnn = "all"\nBob = "none"\n')
    env = gymnasium.make_vec("Guts-v0", 50, table=path, max_hands=1, pot=3)
    env.reset(seed=0)
    rewards = env.step(np.zeros(50, int))[1]
    assert env.rules.seats == 3
    assert set(rewards.round(2)) - {-0.5} == {-1, 1}  # Ann beat the dummy or matched the pot


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_a_limit_on_steps_truncates_as_gymnasiums_own_does(mode):
    settings = {"against": "never", "seats": 2, "max_episode_steps": 2, "render_mode": None}
    batched = gymnasium.make_vec("Guts-v0", 3, autoreset_mode=mode, **settings)
    singly = gymnasium.make_vec("Guts-v0", 3, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(batched, LearnerVectorEnv)
    stories = []
    for env in (batched, singly):
        env.reset(seed=0)
        stories.append(story := [])
        for _ in range(7):
            seen, *results, info = env.step(np.zeros(3, int))
            last_seen = np.stack(info.get("final_obs", seen))
            story.append(np.array([last_seen.any(axis=1), info["action_mask"][:, 0], *results]))
            if mode == AutoresetMode.DISABLED and results[-1].any():
                env.reset(options={"reset_mask": results[-1]})
    assert np.array_equal(*stories)
    assert stories[0][1][[0, 3, 4]].tolist() == [[1] * 3, [0] * 3, [1] * 3]


def test_a_reset_mask_starts_only_those_tables_again():
    env = vector_env(num_envs=4, against="never")
    env.reset(seed=0)
    before, mask = env.step(np.zeros(4, int))[0], np.array([True, False, True, False])
    after, info = env.reset(options={"reset_mask": mask})
    assert (after != before).any(axis=1).tolist() == info["_action_mask"].tolist() == mask.tolist()
    with pytest.raises(InputError, match="each of 4 tables"):
        env.reset(options={"reset_mask": [0, 2]})


def test_a_list_of_seeds_gives_each_table_its_own_games():
    env = vector_env(num_envs=3, against="never")
    runs = [
        np.stack([env.reset(seed=seeds)[0], *(env.step([1] * 3)[0] for _ in range(6))], axis=1)
        for seeds in ([5, 5, 6], [6, None, 5])
    ]
    assert np.array_equal(runs[0][[0, 1, 2]], runs[1][[2, 2, 0]])
    assert not np.array_equal(runs[0][0], runs[0][2])


def test_a_game_is_drawn_as_the_picture_that_trainers_ask_for():
    env = gymnasium.make_vec("Guts-v0", 2, against="never", render_mode="rgb_array")
    env.reset(seed=0)
    first, second = env.render()
    assert (first.shape, first.dtype) == ((320, 640, 3), np.uint8) and (first != second).any()
