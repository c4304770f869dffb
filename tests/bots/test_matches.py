"""Matches and simulations measure what was played, however the work is split."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config

from games import InputError, load_rules
from games.drop.ranking import hands
from solver import solve
from solver.bots import Bot, make_bot, match, simulate
from solver.matches.games import Lineup
from solver.matches.statistics import Moments, Tally
from solver.results.solution import Accuracy

HOUSE = load_rules(seats=3)


class OneTableAtATime(Bot):
    def __init__(self, bot):
        super().__init__(bot.rules, bot.name)
        self.bot = bot

    def chances(self, view):
        return self.bot.chances(view)


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("house", {}),
        ("nuclear-guts", {}),
        ("sixty-nine-ii", {}),
        ("house", {"wild": "turned", "qualifier": "pair", "losers_pay": "winner"}),
        ("house", {"exchange": 1, "exchange_fee": 0.05, "common": 1}),
    ],
)
def test_both_engines_record_the_same_games(game, changes):
    rules = load_rules(game, seats=3, **changes)
    places = np.linspace(0, 1, len(hands(rules)))
    bots = tuple(make_bot(1.0 * (places > folded), rules) for folded in (0.7, 0.4, 0.6))
    batched, singly = (
        Lineup(rules, seated, 3, 0.3, 8).play(range(5, 40, 2), first=1)
        for seated in (bots, tuple(map(OneTableAtATime, bots)))
    )
    for one, other in zip(batched, singly, strict=True):
        assert np.allclose(one, other)


def test_rotation_cancels_all_luck_between_bots_that_play_alike():
    result = match(load_rules("two-card-guts"), ["22+,A2+"], against=">=A2", games=400)
    assert [(each.mean, each.interval) for each in result.earnings] == [(0, (0, 0))] * 2


def test_a_match_finds_the_value_that_the_solver_gives():
    rules = load_rules(seats=2)
    folding = match(rules, ["never"], games=40_000, max_hands=1).earnings[0]
    spot = solve(rules).spots[0]
    chances = [(6 if hand[0] == hand[1] else 16) / 1326 for hand in solve(rules).hands]
    assert folding.interval[0] < chances @ spot.value_out - rules.ante < folding.interval[1]


@pytest.mark.parametrize("table", ["99+", ">=J2"])
@pytest.mark.parametrize(("game", "games"), [("house", 12_000), ("two-card-guts", 60_000)])
def test_the_adaptive_bot_wins_more_than_equilibrium_does(game, games, table):
    rules = load_rules(game, seats=3)
    adaptive, sound = (
        match(rules, [bot], against=table, games=games, max_hands=4).earnings[0]
        for bot in ("adaptive", "equilibrium")
    )
    assert adaptive.interval[0] > sound.interval[1] > 0


@pytest.mark.parametrize("backend", ["loky", "multiprocessing"])
def test_results_are_the_same_for_any_number_of_jobs(backend):
    bots = ["adaptive", "mistakes:0.2"]
    with parallel_config(backend):
        assert match(HOUSE, bots, games=300, jobs=2) == match(HOUSE, bots, games=300)


def test_bots_that_never_go_in_are_cut_short_and_counted():
    result = match(HOUSE, [], against="never")
    assert result.cut_short == result.games < 3000
    assert result.hands == 100 * result.games


def test_an_uncapped_pot_is_cut_short_before_it_overflows():
    rules = load_rules(cap=None)
    result = match(rules, ["all"], against="always", games=12, max_hands=1000)
    assert result.cut_short == 12 and result.hands < 12 * 30
    evening = simulate(rules, against="always", games=20, max_hands=1000)
    assert evening.cut_short == 20 and 1e11 < evening.biggest_pot.largest <= 1e12


def test_memory_does_not_grow_with_the_games(monkeypatch):
    monkeypatch.setattr(Lineup, "sitting", 500)
    monkeypatch.setattr("solver.matches.drop.TABLES", 500)
    peaks = []
    for games in (30, 3000, 30_000):  # the first run loads what is needed
        tracemalloc.start()
        match(HOUSE, ["random"], against=">=K2", games=games, max_hands=2)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def test_what_to_bring_is_the_deepest_point_of_the_evening():
    # The folder loses each ante, and the other player is down only its first.
    rules = load_rules("two-card-guts", seats=2)
    result = simulate(rules, ["never"], against="always", games=70, evening=7)
    assert [each.deepest.counts for each in result.nights] == [{0.7: 10}, {0.1: 10}]
    assert (result.hands.mean().value, result.biggest_pot.largest) == (1, 0.2)


def test_the_length_of_a_random_game_is_geometric():
    # Without a dummy a game ends when one of three is in, or on a rare tie.
    rules = load_rules("two-card-guts", seats=3, ranks=40, suits=1, cards=1)
    low, high = simulate(rules, against="random", games=20_000).hands.mean().interval
    assert low < 8 / 3 < high


def test_a_match_carries_an_unconverged_solutions_accuracy():
    rough = replace(solve(HOUSE), accuracy=Accuracy(0.1, "exact", 1e-9))
    assert not match(HOUSE, [rough], games=6).accuracy.converged


def test_a_bot_whose_chances_do_not_add_up_is_refused():
    class Careless(Bot):
        def chances(self, view):
            return [0.5, 0.6]

    with pytest.raises(InputError, match="'Careless' gave"):
        match(HOUSE, [Careless(HOUSE)], against="random", games=3)


@given(st.lists(st.integers(0, 9999), min_size=2), st.floats(0.01, 1))
def test_summaries_added_in_pieces_are_those_of_the_whole(cents, share):
    values, tally, moments = np.array(cents) / 100, Tally(), Moments()
    for piece in np.array_split(values, 2):
        tally.add(piece)
        moments.add(piece[:, None])
    found = tally.quantile(share)
    assert (values < found).mean() < share <= (values <= found).mean()
    assert np.mean(moments.interval(0)) == pytest.approx(values.mean())


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("two-card-guts", {"seats": 25, "second_chance": True}),
        ("five-card-guts", {"seats": 10, "losers": "worst", "reante": "nobody-in"}),
    ],
)
def test_a_table_past_any_solvers_limit_plays_with_simple_bots(game, changes):
    rules = load_rules(game, **changes)
    best_tenth = hands(rules).chances.cumsum() > 0.9
    result = match(rules, [best_tenth, "never"], against="random", games=5000, max_hands=1)
    tight, never, _ = result.earnings
    assert tight.interval[0] > never.interval[1]


def test_numpy_numbers_give_the_same_match_and_fractions_are_refused():
    terms = {"games": 120, "seed": 1, "max_hands": 100, "jobs": 1, "pot": 3}
    small = {name: np.int8(value) for name, value in terms.items()}
    bots = np.array(["22+", "random", "never"])
    assert match(HOUSE, bots, **small) == match(HOUSE, bots.tolist(), **terms)
    with pytest.raises(InputError, match="games must be a whole number"):
        match(HOUSE, bots, games=2.5)
