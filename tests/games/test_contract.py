"""What every game in the catalogue must do."""

import pickle
import re

import numpy as np
import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python import rl_environment

from games import InputError, catalogue, describe, load_rules, new_table, spiel_game
from games.drop import DropRules
from games.drop.settlement import settle
from games.table import CHANCE, OVER, Kind
from tests import referee

every_game = pytest.mark.parametrize("game", catalogue())
# Larger hands have their own referee.
DROP_GAMES = [
    game
    for game, entry in catalogue().items()
    if entry.family == "drop" and load_rules(game).hand_size <= 2
]


def random_states(game, seed):
    rng, state = np.random.default_rng(seed), game.new_initial_state()
    yield state
    while not state.is_terminal():
        state = state.child(rng.choice(state.legal_actions()))
        yield state


@every_game
def test_openspiel_random_simulation(game):
    loaded = pyspiel.load_game(f"python_guts(variant={game},players=3,max_hands=3)")
    pyspiel.random_sim_test(loaded, num_sims=2, serialize=True, verbose=False)


@every_game
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32), share=st.floats(0, 1))
def test_money_is_conserved_within_the_stated_bounds(game, seed, share):
    rules = load_rules(game)
    table = new_table(rules.replace(seats=2 + round(share * (rules.max_seats - 2))), max_hands=12)
    rng, most_lost, decisions = np.random.default_rng(seed), table.max_loss, 0
    largest = 1
    while table.turn != OVER:
        if table.turn == CHANCE:
            table.deal(rng.choice(table.cards_left(), table.cards_wanted, replace=False))
        else:
            table.act(rng.choice(table.legal_actions()))
            decisions += 1
        largest = max(largest, table.pot, *table.money)
        assert sum(table.money) + table.pot == pytest.approx(0, abs=1e-12 * largest)
    assert table.pot == 0
    assert min(table.money) >= -most_lost
    assert decisions <= 12 * table.decisions_per_hand
    assert sum(max(len(e.cards), 1) for e in table.logs[0]) <= 12 * table.log_rows_per_hand


@every_game
def test_players_have_perfect_recall(game):
    known, tensors = [""] * 3, {}
    for state in random_states(spiel_game(load_rules(game, seats=3), max_hands=3), 1):
        for player in range(3):
            text = state.information_state_string(player)
            assert text.startswith(known[player])
            known[player] = text
        if not state.is_chance_node() and not state.is_terminal():
            player = state.current_player()
            assert (
                tensors.setdefault(tuple(state.information_state_tensor()), known[player])
                == known[player]
            )
            after = {state.child(a).information_state_string(player) for a in state.legal_actions()}
            assert len(after) == len(state.legal_actions())


@every_game
def test_nobody_sees_another_players_cards_before_the_first_choice(game):
    loaded = spiel_game(load_rules(game, seats=3))
    seen = set()
    for last_deal in (0, -1):
        state = loaded.new_initial_state()
        while state.child(state.legal_actions()[0]).is_chance_node():
            state.apply_action(state.legal_actions()[0])
        state.apply_action(state.legal_actions()[last_deal])
        assert not any(event.kind == Kind.SHOWS for event in state.table.logs[0])
        seen.add(
            (
                state.table.view(0),
                state.information_state_string(0),
                state.observation_string(0),
                *state.information_state_tensor(0),
                *state.observation_tensor(0),
            )
        )
    assert len(seen) == 1


@every_game
def test_rl_environment_hands_out_all_the_money(game):
    env = rl_environment.Environment(
        spiel_game(load_rules(game, seats=3), max_hands=4),
        chance_event_sampler=rl_environment.ChanceEventSampler(seed=2),
    )
    rng, step, total = np.random.default_rng(2), env.reset(), np.zeros(3)
    while not step.last():
        step = env.step([rng.choice(step.observations["legal_actions"][step.current_player()])])
        total += step.rewards
    assert total == pytest.approx(env.get_state.table.money)


@every_game
def test_rules_survive_the_game_string_and_a_pickle(game):
    rules = load_rules(game, seats=3, ante=0.25, name="Ann's (wild), 50%; a=b")
    loaded = spiel_game(rules)
    assert pyspiel.load_game(str(loaded)).rules == rules
    assert pickle.loads(pickle.dumps(loaded)).rules == rules


@every_game
def test_illegal_moves_and_seat_counts_are_refused(game):
    rules = load_rules(game)
    for seats in (1, rules.max_seats + 1):
        with pytest.raises(InputError, match="seats"):
            rules.replace(seats=seats)
    table = new_table(rules)
    with pytest.raises(InputError, match="not legal"):
        table.act(0)
    first = table.cards_left()[: table.cards_wanted]
    table.deal(first)
    with pytest.raises(InputError, match="cannot be dealt"):
        table.deal(first)


@every_game
def test_each_game_says_in_a_line_what_it_is(game):
    assert 0 < len(catalogue()[game].about) <= 53
    assert not re.search(r"\d", catalogue()[game].solved)  # figures stand once, in the docs


@every_game
def test_each_game_describes_itself_and_no_other(game):
    others = [describe(load_rules(other)) for other in catalogue() if other != game]
    assert describe(load_rules(game)) not in others


@pytest.mark.parametrize("game", DROP_GAMES)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 2**32),
    options=st.fixed_dictionaries(
        {},
        optional={
            "cap": st.sampled_from([None, 2.0]),
            "weenie": st.booleans(),
            "weenie_tie": st.just("split"),
            "dummy_tie": st.sampled_from(["split", "push", "lose"]),
        },
    ),
)
def test_each_game_is_settled_as_the_referee_settles_it(game, seed, options):
    rng, tables = np.random.default_rng(seed), 150
    # A short deck makes ties, pairs, wilds and straights common.
    rules = load_rules(
        game, seats=4, ranks=str(rng.choice(["236789KA", "23456789TJQKA"])), **options
    )
    assert isinstance(rules, DropRules)
    order = rng.random((tables, len(rules.deck))).argsort(axis=1)
    cards = order[:, : 5 * rules.hand_size].reshape(tables, 5, -1)
    went_in, legs = (
        rng.random((tables, 4)) < 0.4,
        rng.integers(max(rules.legs, 1), size=(tables, 4)),
    )
    ours = settle(rules, np.full(tables, 1.5), went_in, cards[:, :4], cards[:, 4], legs)
    for table, (*held, dummy) in enumerate(np.array(rules.deck.names)[cards].tolist()):
        theirs = referee.settle(
            game, 1.5, held, went_in[table].tolist(), dummy, legs[table].tolist(), **options
        )
        assert np.allclose(np.hstack([part[table] for part in ours[:4]]), np.hstack(theirs))
