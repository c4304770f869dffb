"""The fast path against things that share none of its arithmetic."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

from games import load_rules, spiel_game
from games.cards import RANKS
from games.drop.ranking import hands
from solver import make_playbook, solve
from solver.drop.exploitability import action_values
from solver.drop.position import threshold_stage
from solver.exploit import exploitability as our_exploitability
from tests import referee

OPTIONS = [
    {},
    {"weenie": True},
    {"weenie": True, "weenie_tie": "split", "dummy_tie": "push"},
    {"dummy_tie": "lose"},
    {"dummy": "none", "weenie": True},
    {"dummy": "always"},
    {"dummy": "always", "dummy_tie": "push"},
    {"dummy": "always", "dummy_tie": "lose", "weenie": True},
]
POT = 5.40


def fast_values(rules, pot, go_in):
    """[action, hand], as shares of the pot."""
    return threshold_stage(rules, [pot]).counts([go_in[None, None]], 0)[0].values[0][:, 0, 0]


def name(cards):
    return "".join(sorted((card[0] for card in cards), key=RANKS.index, reverse=True))


@cache
def every_deal(cards, count):
    """How often each run of `count` hands is dealt. Suits are dropped only once a hand is dealt."""
    if count == 0:
        return {(): 1}
    deals = Counter()
    for first, second in combinations(range(len(cards)), 2):
        rest = cards[:first] + cards[first + 1 : second] + cards[second + 1 :]
        for later, ways in every_deal(rest, count - 1).items():
            deals[(name(cards[first] + cards[second]), *later)] += ways
    return deals


@cache
def payoffs(ranks, suits, seats, option):
    """For every deal and drop: its ways, the hands, who went in, and what seat 0 gets."""
    names = hands(load_rules(ranks=ranks, suits=suits, seats=seats)).names
    rows, deals = [], Counter()
    for (own, *rivals, dummy), ways in every_deal(
        "".join(r * suits for r in ranks), seats + 1
    ).items():
        deals[own, *sorted(rivals), dummy] += ways  # all declare at once, and play alike
    for deal, ways in deals.items():
        *held, dummy = ([hand[0] + "s", hand[1] + "h"] for hand in deal)
        for went_in in product([False, True], repeat=seats):
            cash, left, _, _ = referee.settle(
                "house", POT, held, went_in, dummy, [0] * seats, **OPTIONS[option]
            )
            rows.append(
                (ways, [names.index(h) for h in deal[:-1]], went_in, cash[0] + left / seats)
            )
    return [np.array(column) for column in zip(*rows, strict=True)]


def brute_force(ranks, suits, seats, option, go_in):
    ways, held, went_in, value = payoffs(ranks, suits, seats, option)
    weight = ways * np.where(went_in, go_in[held], 1 - go_in[held])[:, 1:].prod(axis=1)
    cell = went_in[:, 0] * len(go_in) + held[:, 0]
    return (np.bincount(cell, weight * value) / np.bincount(cell, weight)).reshape(2, -1)


@pytest.mark.parametrize("option", range(len(OPTIONS)))
@pytest.mark.parametrize(
    ("ranks", "suits", "seats"), [("TJQKA", 4, 2), ("JQKA", 3, 3), ("QKA", 4, 4)]
)
def test_values_match_brute_force_over_every_deal(ranks, suits, seats, option):
    rules = load_rules(ranks=ranks, suits=suits, seats=seats, **OPTIONS[option])
    rng = np.random.default_rng(option)
    places = np.arange(len(hands(rules)))
    thresholds = [(places - cut + mix).clip(0, 1) for cut in places for mix in (0.0, 0.3, 1.0)]
    ragged = [rng.random(len(places)), rng.random(len(places)).round()]
    for go_in in thresholds + ragged:
        expected = brute_force(ranks, suits, seats, option, go_in)
        assert POT * fast_values(rules, POT, go_in) == pytest.approx(expected, abs=1e-12)


@settings(max_examples=10)
@given(
    seats=st.integers(2, 25),
    option=st.sampled_from(OPTIONS),
    cut=st.floats(0, 91),
    stake=st.floats(0.001, 1),
)
def test_any_shared_strategy_is_worth_an_even_share(seats, option, cut, stake):
    rules = load_rules(seats=seats, **option)
    go_in = (np.arange(91) - cut).clip(0, 1)
    value_out, value_in = fast_values(rules, 3 / stake, go_in)
    total = hands(rules).chances @ (go_in * value_in + (1 - go_in) * value_out)
    assert total == pytest.approx(1 / seats, abs=1e-11)


@pytest.mark.parametrize("showdown", ["high", "low"])
def test_one_card_values_match_brute_force(showdown):
    changes = {"cards": 1, "suits": 1, "ranks": 6, "dummy": "none", "weenie": True, "seats": 3}
    go_in, expected = np.random.default_rng(0).random(6), np.zeros((2, 6))
    for held in product(range(6), repeat=3):
        for went_in in product([0, 1], repeat=3) if len(set(held)) == 3 else ():
            best = max((card for card, i in zip(held, went_in, strict=True) if i), default=None)
            if best is None:
                value = 2 / 3 - (held[0] == max(held))
            else:
                value = went_in[0] * (1 if held[0] == best else -1) + (sum(went_in) - 1) / 3
            chance = np.prod([abs(1 - went_in[s] - go_in[held[s]]) for s in (1, 2)])
            expected[went_in[0], held[0]] += value * chance / 20
    rules = load_rules(showdown=showdown, **changes)
    assert action_values(rules, np.tile(go_in, (3, 1)), 1.0)[:, 0] == pytest.approx(expected)


class Plays(policy.Policy):
    def __init__(self, game, go_in):
        super().__init__(game, list(range(game.num_players())))
        self.go_in = go_in

    def action_probabilities(self, state, player_id=None):
        view = state.table.view(state.current_player())
        chance = self.go_in(view.pot)[hands(state.table.rules).of(view.cards)]
        return {0: 1 - chance, 1: chance}


def test_openspiel_finds_no_gain_over_one_hand():
    rules = load_rules(seats=2, ranks=4, suits=2, weenie=True)
    game, solution = spiel_game(rules, POT, max_hands=1), solve(rules, POT)
    ours = Plays(game, lambda pot: solution.spot().go_in)
    assert exploitability.nash_conv(game, ours) == pytest.approx(0, abs=1e-9)


def test_openspiel_measures_poor_play_as_we_do():
    rules, go_in = load_rules(seats=2, ranks=3, suits=2), np.linspace(0.9, 0.2, 6)
    game = spiel_game(rules, POT, max_hands=1)
    ours = our_exploitability(rules, go_in, POT).exploitability
    assert exploitability.nash_conv(game, Plays(game, lambda pot: go_in)) == pytest.approx(
        2 * POT * ours
    )


def test_openspiel_finds_no_gain_over_two_hands():
    rules = load_rules(seats=2, ranks=5, suits=1, weenie=True, dummy="none")
    game, playbook = spiel_game(rules, 2.0, max_hands=2), make_playbook(solve(rules))
    ours = Plays(game, lambda pot: playbook.at(pot).spot().go_in)
    assert exploitability.nash_conv(game, ours) == pytest.approx(0, abs=1e-9)


def test_whole_games_at_six_seats_pay_the_values_claimed():
    rules, rng = load_rules(seats=6, weenie=True), np.random.default_rng(6)
    playbook, deck = make_playbook(solve(rules, POT)), rules.deck.names
    place = {hand: index for index, hand in enumerate(playbook.solution.hands)}

    def play(first_hand, first_action):
        pot, money, over = POT, 0.0, False
        while not over:
            cards = [deck[card] for card in rng.permutation(52)[:16]]
            cards = first_hand + [card for card in cards if card not in first_hand]
            *held, dummy = (cards[seat * 2 : seat * 2 + 2] for seat in range(7))
            go_in = playbook.at(round(pot, 6)).spot().go_in
            went_in = [rng.random() < go_in[place[name(hand)]] for hand in held]
            if first_hand:
                went_in[0], first_hand = first_action, []
            cash, pot, _, over = referee.settle(
                "house", pot, held, went_in, dummy, [0] * 6, weenie=True
            )
            money += cash[0]
        return money

    for hand, action in product([["Ks", "Qd"], ["As", "Ad"]], [False, True]):
        money = np.array([play(hand, action) for _ in range(3000)])
        value = playbook.solution.value_in if action else playbook.solution.value_out
        assert abs(money.mean() - value(name(hand))) < 3 * money.std() / np.sqrt(len(money))
