"""Three-five-seven's rules, scripted and against the referee."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, describe, load_rules
from games.rounds.words import hand_name
from games.table import CHANCE, OVER, Kind
from tests.referees.three_five_seven import settle_round
from tests.rounds.test_rounds_rules import play, seen_by, sit

GAME = "three-five-seven"


def test_threes_then_fives_then_sevens_are_wild_each_for_one_round():
    table = sit(GAME, 2)
    assert play(table, "in in", "3c 3d 2h, As Ad Kc") == [2, -2]
    assert play(table, "in in", "9c Jd, 5s 8h") == [-2, 2]
    assert play(table, "in in", "7c 7d, Qs Qd") == [2 - 1, -2 - 1]
    assert table.pot == 4


def test_nobody_sees_a_declaration_until_all_have_made_theirs():
    table = sit(GAME)
    play(table, "in out")
    view = table.view(2)
    assert view.before == () and not any(event.kind == Kind.ACTS for event in view.log)
    play(table, "in")
    acts = {event.player: event.action for event in table.logs[1] if event.kind == Kind.ACTS}
    assert acts == {0: 1, 1: 0, 2: 1}
    assert (seen_by(table, 0), seen_by(table, 1)) == ({0, 2}, set())


@pytest.mark.parametrize("game", [GAME, "napalm"])
def test_a_race_may_run_to_five_legs(game):
    table = sit(game, 2, legs_to_win=5)
    for _ in range(5):
        assert table.turn != OVER
        play(table, "")
        play(table, "in out" if table.turn == 0 else "out in")
    assert (table.turn, table.legs) == (OVER, (5, 0))


@settings(max_examples=25)
@given(st.integers(2, 7), st.sampled_from(["alone", "any"]), st.integers(1, 5), st.integers(0, 999))
def test_every_round_is_settled_as_the_referee_settles_it(seats, legs, to_win, seed):
    table, rng = (
        sit(GAME, seats, max_hands=4, legs=legs, legs_to_win=to_win),
        np.random.default_rng(seed),
    )
    while table.turn != OVER and table.hands_played < 3:
        while table.turn == CHANCE:
            table.deal(rng.choice(table.cards_left(), table.cards_wanted, replace=False))
        views = [table.view(player) for player in range(seats)]
        went_in = (rng.random(seats) < 1.7 / seats).tolist()
        hands = [table.rules.deck.show(view.cards).split() for view in views]
        due = settle_round(
            str(table.pot), hands, went_in, table.legs, legs=legs, legs_to_win=to_win, ante="1"
        )
        had = table.money
        for _ in range(seats):
            table.act(went_in[table.turn])
        paid = np.subtract(table.money, had) + due.ante_again
        assert paid.tolist() == [float(cash) for cash in due.cash]
        assert (table.pot, list(table.legs)) == (due.next_pot, due.legs)
        assert (table.turn == OVER) == due.over


@pytest.mark.parametrize(
    ("game", "cards", "way", "words"),
    [
        ("napalm", "As 9d", "high", "A-9 high"),
        ("napalm", "Ts Td 4c 4d 2s 2h Kd", "high", "two pair, tens up"),
        ("napalm", "As 2d 3c 4d 5s", "high", "five-high straight"),
        ("napalm", "As 2s 3s 4s 5s", "low", "5-4 low"),
        ("guts-high-low", "Ks Kd Kc 4d 4s 4h", "high", "kings full"),
        ("guts-high-low", "Ks Kd Kc 4d 4s 4h", "low", "fours full"),
        ("guts-high-low", "As Ad 8c 6d", "low", "pair of aces"),
        (GAME, "3s 6d 2c", "high", "pair of sixes"),
        (GAME, "Qs Js Ts", "high", "Q-J high"),
        (GAME, "5s 5d Kc Kd Kh", "high", "five kings"),
    ],
)
def test_hands_are_named_in_pokers_words(game, cards, way, words):
    rules = load_rules(game)
    assert hand_name(rules, rules.deck.parse(cards), way) == words


@pytest.mark.parametrize("typed", ["3,5,7", "357", " 3-5-7", [3, 5, 7]])
def test_wild_ranks_are_read_as_people_type_them(typed):
    assert load_rules("3-5-7", wild=typed) == load_rules(GAME)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wild": "3,5"}, "each round"),
        ({"wild": "3,5,x"}, "a rank or 'none'"),
        ({"ranks": "456789TJQKA"}, "not in the deck"),
        ({"legs_to_win": 6}, "legs_to_win"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(GAME, **changes)


@pytest.mark.parametrize(
    "change",
    [{"wild": "none"}, {"wild": "2,none,2"}, {"declare": "in-turn"}, {"round_ante": True}],
)
def test_the_description_follows_every_rule(change):
    assert describe(load_rules(GAME, **change)) != describe(load_rules(GAME))
