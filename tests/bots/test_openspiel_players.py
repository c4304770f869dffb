"""A researcher's own policies, bots and functions play in every game, and only as what they are."""

import joblib
import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, external_sampling_mccfr
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.bots.uniform_random import UniformRandomBot

from games import InputError, load_rules, spiel_game
from games.envs import BatchedGuts, zoo
from solver.bots import SpielBot, SpielPolicy, exploitability, make_bot, match, strategy_of

every_family = pytest.mark.parametrize("game", ["house", "pass-the-trash", "napalm"])
TINY = load_rules(seats=2, ranks=4, suits=1, cards=1, dummy="none")


class First(pyspiel.Bot):
    """Takes the first legal action, and checks that it is told of everyone else's."""

    def __init__(self):
        super().__init__()

    def restart(self):
        self.heard = []

    def inform_action(self, state, player, action):
        self.heard.append(action)

    def step(self, state):
        assert self.heard == state.history()
        self.heard.append(state.legal_actions()[0])
        return self.heard[-1]


@every_family
def test_every_form_of_a_player_wins_the_same(game):
    rules = load_rules(game, seats=2)
    forms = [
        "never",
        policy.FirstActionPolicy(spiel_game(rules)),
        [First(), First()],
        lambda observations: np.zeros(len(observations)),
        lambda observations: np.tile([1, 0], (len(observations), 1)),
    ]
    won = [match(rules, [form], against="always", games=6).earnings[0].mean for form in forms]
    assert won == pytest.approx([won[0]] * len(forms)) and won[0] != 0


@every_family
def test_a_lone_openspiel_bot_stays_the_player_that_it_was_made_for(game):
    rules, rng = load_rules(game, seats=2), np.random.RandomState(0)
    bots = [UniformRandomBot(0, rng), pyspiel.make_uniform_random_bot(1, 0)]
    result = match(rules, bots, games=5, jobs=2)
    assert (result.rotated, result.games) == (False, 5)
    assert result.earnings[0].mean == pytest.approx(-result.earnings[1].mean)
    with pytest.raises(InputError, match="made for player 0 but sits as player 1"):
        match(rules, ["random", bots[0]], games=2)


@pytest.mark.parametrize("game", ["pass-guts", "pass-the-trash", "guts-high-low"])
def test_a_function_is_given_the_environments_observations(game):
    def function(observations):
        given.append(observations[0])
        return np.full((1, actions), 1 / actions)

    env, given = zoo.env(game, seats=3), []
    env.reset(seed=0)
    bot, actions = make_bot(function, env.rules), env.action_space("player_0").n
    for _ in range(8):
        observation, view = env.last()[0], env.table.view(env.table.turn)
        assert bot.chances(view) == pytest.approx([1 / len(view.legal)] * len(view.legal))
        assert np.array_equal(given.pop(), observation["observation"])
        env.step(view.legal[0])


@pytest.mark.parametrize(
    ("answer", "cause"), [([1.0], "gave shape"), ([[2, -1]] * 3, "softmax"), ([np.nan] * 3, "nan")]
)
def test_a_function_that_gives_no_chances_is_refused(answer, cause):
    with pytest.raises(InputError, match=cause):
        make_bot(lambda _: answer, TINY).batch_chances(BatchedGuts(TINY, 3).views())


def trained(kind, max_hands=1):
    """The solver comes too: a C++ policy reads its memory."""
    game = spiel_game(TINY, 1, max_hands)
    if kind.startswith("cached"):
        game = pyspiel.load_game(f"cached_tree(game={game})")
    solver = {
        "sampled in C++": pyspiel.ExternalSamplingMCCFRSolver,
        "sampled in Python": external_sampling_mccfr.ExternalSamplingSolver,
        "cached in C++": pyspiel.CFRPlusSolver,
        "cached in Python": cfr.CFRPlusSolver,
    }[kind](game)
    np.random.seed(0)
    names = ("run_iteration", "iteration", "evaluate_and_update_policy")
    step = next(getattr(solver, name) for name in names if hasattr(solver, name))
    for _ in range(60 if max_hands == 1 else 20):
        step()
    return solver, solver.average_policy()


KINDS = ["sampled in C++", "sampled in Python", "cached in C++", "cached in Python"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_policy_is_scored_and_seated_only_in_the_game_that_it_covers(kind):
    _solver, learnt = trained(kind)
    by_openspiel = policy.tabular_policy_from_callable(
        spiel_game(TINY, 1, 1), lambda state: learnt.action_probabilities(state)
    )
    as_table = policy.python_policy_to_pyspiel_policy(by_openspiel)
    gain = pyspiel.nash_conv(spiel_game(TINY, 1, 1), as_table) / 2
    for form in (learnt, as_table):
        assert exploitability(form, TINY, 1).exploitability == pytest.approx(gain, abs=0.02)
        assert match(TINY, [form], against="random", pot=1, games=8).max_hands == 1
        with pytest.raises(InputError, match=r"does not cover .* pot of \$0.20: "):
            exploitability(form, TINY, 0.2)
        with pytest.raises(InputError, match=r"does not cover|made for weenie"):
            strategy_of(form, TINY.replace(weenie=True), 1)
        with pytest.raises(InputError, match="made for games of max_hands = 1, not 9"):
            match(TINY, [form], against="random", pot=1, max_hands=9)
    assert gain < 0.06 < exploitability("random", TINY, 1).exploitability


def test_a_cpp_policy_that_is_asked_without_its_pot_is_refused():
    _solver, learnt = trained("sampled in C++", max_hands=2)
    with pytest.raises(InputError, match="give the rules and the pot that it was trained with"):
        exploitability(learnt, TINY)
    assert match(TINY, [learnt], against="random", pot=1, games=8).max_hands == 2


def test_even_chances_that_a_policy_really_holds_are_no_miss():
    solver = pyspiel.CFRSolver(spiel_game(TINY, 1, 1))
    assert (strategy_of(solver.average_policy(), TINY, 1).go_in == 0.5).all()


def test_the_cpp_search_bots_play_or_are_refused():
    game = spiel_game(TINY, 1, 1, terminal_rewards=True)
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    searcher = pyspiel.MCTSBot(game, rollouts, 2.0, 10, 10, False, 0, False)
    peeking = match(TINY, [searcher], against="always", pot=1, max_hands=1, games=120)
    assert peeking.earnings[0].interval[0] > 0
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    fair = pyspiel.ISMCTSBot(0, rollouts, 2.0, 10, -1, most_visited, False, False)
    with pytest.raises(InputError, match="cannot play a game written in Python"):
        match(TINY, [fair], against="always")


def test_one_job_stays_in_this_process_on_a_backend_that_ignores_the_number():
    class Elsewhere(joblib.ParallelBackendBase):
        def effective_n_jobs(self, n_jobs):
            raise AssertionError("the games were handed to the backend")

    with joblib.parallel_config(Elsewhere()):
        assert match(TINY, [First()], against="always", games=4, jobs=-1).games == 4


@pytest.mark.parametrize(
    ("wrapper", "simultaneous"),
    [
        ("", True),
        ("cached_tree", False),
        ("cached_tree", True),
        ("turn_based_simultaneous_game", True),
    ],
)
def test_our_bots_play_every_form_of_the_game_alike(wrapper, simultaneous):
    rules = TINY.replace(seats=3)
    plain, game = spiel_game(rules, 1, 1), spiel_game(rules, 1, 1, simultaneous=simultaneous)
    game = pyspiel.load_game(f"{wrapper}(game={game})") if wrapper else game
    values, money, by_seat = [], [], np.array([[0, 0, 0, 1], [0, 0, 1, 1], [0.5] * 4])
    for each in (plain, game):
        ours, at_once = SpielPolicy(each, by_seat), simultaneous and each is game
        given = ours if at_once and "turn_based" not in wrapper else [ours] * 3
        values.append(policy_value(each.new_initial_state(), given))
        bots = [SpielBot(each, player, "random") for player in range(3)]
        rng = np.random.RandomState(0)
        money.append([evaluate_bots(each.new_initial_state(), bots, rng) for _ in range(5)])
    assert values[1] == pytest.approx(values[0]) and np.ptp(values[0]) > 0.01
    assert money[1] == money[0]


def test_a_bot_learns_from_a_simultaneous_game():
    game = spiel_game(TINY, 1, 1, simultaneous=True)
    bots = [SpielBot(game, 0, "adaptive"), SpielBot(game, 1, "always")]
    for seed in range(4):
        evaluate_bots(game.new_initial_state(), bots, np.random.RandomState(seed))
    assert bots[0].bot.hands_seen == 3  # it hears of the last as the next one starts
