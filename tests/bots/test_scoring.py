"""A policy is scored by what a best reply gains over the whole game, and no claim is too strong."""

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms.exploitability import nash_conv
from open_spiel.python.bots.uniform_random import UniformRandomBot

from games import InputError, load_rules, spiel_game
from solver import solve
from solver.bots import Bot, SpielPolicy, exploitability, make_bot, match, strategy_of
from solver.policies import interview as asking

SMALL = load_rules(seats=2, ranks="QKA", suits=2)
ONE_CARD = load_rules(seats=2, ranks=6, suits=1, cards=1, dummy="none", cap=0.4)
WEENIE = ONE_CARD.replace(weenie=True)


class Turncoat(Bot):
    """Plays well until `turns`, and then always goes in."""

    def __init__(self, rules, turns):
        super().__init__(rules)
        self.good, self.turns = make_bot("equilibrium", rules), turns

    def chances(self, view):
        return [0, 1] if self.turns(view) else self.good.chances(view)


def hand_number(view):
    return sum(event.kind.name == "NEW_HAND" for event in view.log)


def test_exploitability_is_openspiels_own_figure():
    game = spiel_game(SMALL, max_hands=1)
    own = SpielPolicy(game, "QQ+,AK:0.5")
    by_openspiel = nash_conv(game, own, use_cpp_br=False) / 2 / SMALL.first_pot
    assert exploitability(own).exploitability == pytest.approx(by_openspiel)


def test_every_form_of_one_policy_scores_the_same():
    game = spiel_game(SMALL)
    forms = [
        policy.UniformRandomPolicy(game),
        pyspiel.UniformPolicy(),
        [UniformRandomBot(player, np.random.RandomState(0)) for player in range(2)],
        lambda observations: np.full(len(observations), 0.5),
        "random",
    ]
    usual, good = exploitability("all:0.5", SMALL), exploitability(solve(SMALL))
    for form in forms:
        found = exploitability(form, SMALL, max_hands=4)
        assert (found.exploitability, found.whole_game) == pytest.approx(
            (usual.exploitability, usual.whole_game)
        )
    assert usual.whole_game > usual.exploitability > 0.05 > 1e-3 > good.whole_game
    assert good.converged and usual.missed


@pytest.mark.parametrize(
    "wrap", [lambda bot: bot, lambda bot: SpielPolicy(spiel_game(bot.rules), bot)]
)
def test_a_policy_that_plays_well_for_a_hand_and_then_always_goes_in_is_found_out(wrap):
    found = exploitability(
        wrap(Turncoat(WEENIE, lambda view: hand_number(view) > 1)), games=400, max_hands=3
    )
    assert found.method == "lower-bound" and found.missed
    assert found.exploitability > 0.05 and found.whole_game_interval[0] > 0


def test_a_turn_late_in_a_long_game_is_noticed():
    found = exploitability(Turncoat(ONE_CARD, lambda view: hand_number(view) > 60), games=4)
    assert found.method == "lower-bound" and found.exploitability > 0.05


@pytest.mark.parametrize(
    ("rules", "turns"),
    [
        (WEENIE, lambda view: view.pot > 0.3),
        (ONE_CARD.replace(legs=2), lambda view: any(view.score)),
    ],
)
def test_a_policy_that_goes_wrong_at_other_pots_or_scores_is_counted_there(rules, turns):
    bot = Turncoat(rules, turns)
    found = exploitability(bot)
    assert found.method == "exact" and found.whole_game_interval is None and found.missed
    won = match(rules, ["equilibrium"], against=bot, games=600).earnings[0]
    assert found.whole_game > max(won.interval[0] / rules.first_pot, 0.01)
    assert found.exploitability < 1e-3


def test_a_bot_that_mixes_without_saying_how_is_measured_by_play():
    class Plain(pyspiel.Bot):
        def __init__(self, go_in):
            super().__init__()
            self.go_in, self.rng = go_in, np.random.default_rng(0)

        def step(self, state):
            return int(self.rng.random() < self.go_in)

    assert exploitability([Plain(1)] * 2, SMALL, max_hands=3) == exploitability("always", SMALL)
    played = exploitability([Plain(0.5)] * 2, ONE_CARD, games=400, max_hands=2)
    assert played.method == "lower-bound"
    assert 0 < played.whole_game_interval[0] < exploitability("random", ONE_CARD).whole_game
    with pytest.raises(InputError, match="one for each player"):
        exploitability(Plain(1), SMALL)


@pytest.mark.parametrize(
    "rules",
    [
        load_rules("pass-the-trash", seats=2, lives=1),
        load_rules("napalm", seats=2),
        load_rules("two-card-guts", seats=13, cap=1),
    ],
)
def test_where_nothing_is_counted_a_bad_policy_gets_a_lower_bound(rules):
    found = exploitability(
        lambda observations: np.zeros(len(observations)), rules, games=130, max_hands=2
    )
    low, high = found.whole_game_interval
    assert found.method == "lower-bound" and found.missed and 0.02 < low <= found.whole_game <= high


def test_a_lower_bound_never_vouches_for_good_play():
    rules = load_rules("pass-the-trash", seats=2, lives=1)
    found = exploitability("equilibrium", rules, games=200)
    assert found.converged is None and found.whole_game_interval[0] == 0


def test_a_hand_is_the_mean_of_its_suits_unless_there_are_too_many_to_ask(monkeypatch):
    def red_ace(observations):
        return observations[:, 2 + SMALL.deck.parse("Ah")[0]]

    go_in = dict(zip(solve(SMALL).hands, strategy_of(red_ace, SMALL).go_in[0], strict=True))
    assert (go_in["AA"], go_in["AK"], go_in["KK"]) == (1, 0.5, 0)
    assert exploitability(red_ace, SMALL).method == "exact"
    monkeypatch.setattr(asking, "QUESTIONS_IN_BATCHES", 25)
    assert exploitability(red_ace, SMALL, games=200, max_hands=2).method == "lower-bound"
