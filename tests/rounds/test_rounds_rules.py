"""Scripted deals for each rule of Napalm and Guts High/Low."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import InputError, describe, load_rules, new_table
from games.table import CHANCE, OVER, Kind


def sit(game, seats=3, pot=None, max_hands=100, **changes):
    """With a $1 ante, so that sums are easy to follow."""
    return new_table(load_rules(game, seats=seats, ante=1, **changes), pot, max_hands)


def deal(table, cards):
    """`cards` lists each seat's new ones, with commas between seats."""
    for hand in cards.split(","):
        hand = table.rules.deck.parse(hand)
        while hand:
            wanted = table.cards_wanted
            table.deal(hand[:wanted])
            hand = hand[wanted:]


def play(table, declarations, cards=None):
    """One round, on any cards unless given. Returns what it changed each player's money by."""
    if cards:
        deal(table, cards)
    while table.turn == CHANCE:
        table.deal(table.cards_left()[: table.cards_wanted])
    had = table.money
    for word in declarations.split():
        table.act(table.action_names().index(word))
    return pytest.approx(np.subtract(table.money, had).tolist())


def seen_by(table, player):
    return {event.player for event in table.logs[player] if event.kind == Kind.SHOWS}


@pytest.mark.parametrize(
    ("game", "sizes"), [("napalm", [2, 5, 7, 2]), ("guts-high-low", [4, 5, 6, 7, 4])]
)
def test_hands_are_kept_and_added_to_until_the_reshuffle(game, sizes):
    table, held = sit(game, seats=7), ()
    for size in sizes:
        play(table, "")
        cards = table.view(0).cards
        assert len(cards) == size and len(table.cards_left()) == 52 - 7 * size
        assert size == sizes[0] or set(held) < set(cards)
        assert {e.player for e in table.logs[0] if e.kind == Kind.DEALT} == {0}
        held = cards
        play(table, "out " * 7)


@pytest.mark.parametrize(("game", "rounds"), [("napalm", 3), ("guts-high-low", 4)])
def test_players_declare_in_turn_from_the_left_of_a_dealer_who_moves(game, rounds):
    table, order = sit(game), []
    for _ in range(3 * (rounds + 1)):
        play(table, "")
        order.append(table.turn)
        view = table.view(table.turn)
        assert view.before == (0,) * view.seat
        play(table, "out")
    assert order == [0, 1, 2] * rounds + [1, 2, 0]


def test_napalm_is_high_then_low_then_high_and_each_loser_pays_the_winner_the_pot():
    table = sit("whipsaw")
    assert (table.pot, table.money) == (3, (-1, -1, -1))
    assert play(table, "in in in", "2c 2d, As Ks, 7h 6h") == [6 - 1, -3 - 1, -3 - 1]
    assert table.pot == 6
    # A straight flush is no bar to a low, and the pair of twos is.
    assert play(table, "in in in", "3c 4c Ac, 2s 3s 9d, 5h 4h 3h") == [-6 - 1, -6 - 1, 12 - 1]
    assert table.pot == 9
    # The loser pays in the third round too, and no ante follows it.
    assert play(table, "in in out", "2h Kd, Qs Js, Td Tc") == [-9, 9, 0]
    assert (table.pot, table.legs, table.hands_played) == (9, (1, 1, 1), 1)


def test_two_napalm_cards_make_no_straight_or_flush():
    assert play(sit("napalm", 2), "in in", "Ks Qs, Ad 2c") == [-2 - 1, 2 - 1]


def test_aces_are_low_in_a_low_hand():
    table = sit("napalm", 2)
    play(table, "out out", "Ac 2c, 2d 3d")
    assert play(table, "in in", "3c 4h 7s, 4d 5h 7c") == [4 - 1, -4 - 1]


def test_a_napalm_tie_for_best_pays_nothing_and_is_no_win():
    table = sit("napalm")
    assert play(table, "in in in", "As Kd, Ah Kc, 3c 2d") == [-1, -1, -1]
    assert table.legs == (0, 0, 0)


@pytest.mark.parametrize(
    ("cards", "paid"),
    [("As Ad, Ks Kd, 3c 2d", [3, 0, -3]), ("As Ad, 3h 2s, 3c 2d", [6, -3, -3])],
)
def test_with_losers_worst_only_the_worst_hands_shown_pay(cards, paid):
    assert play(sit("napalm", losers="worst", round_ante=False), "in in in", cards) == paid


def test_no_loser_pays_over_the_cap_but_a_pot_of_any_size_is_won():
    table = sit("napalm", pot=30, cap=5, legs_to_win=1)
    assert play(table, "in in in", "As Ad, Ks Kd, 3c 2d") == [30 + 10, -5, -5]


def test_out_is_for_one_round_only():
    table = sit("napalm")
    play(table, "out in out")
    play(table, "in out out")
    assert table.legs == (1, 1, 0)


def test_only_those_who_are_in_see_each_others_hands():
    table = sit("napalm")
    play(table, "out in out")
    assert [seen_by(table, player) for player in range(3)] == [set(), set(), set()]
    play(table, "in out in")
    assert [seen_by(table, player) for player in range(3)] == [{0, 2}, set(), {0, 2}]
    assert [table.features(player)["shown"].sum() for player in range(3)] == [10, 0, 10]


def test_the_third_win_takes_the_pot_at_once():
    table = sit("napalm", 2)
    for declarations in ("in out", "in out", "out in"):
        play(table, declarations)
    assert table.view(0).score == (1, 2)
    assert play(table, "in in", "3c 2d, As Ad") == [6 + 6, -6]
    assert (table.turn, table.pot) == (OVER, 0)


def test_with_legs_alone_a_contested_win_is_no_leg():
    table = sit("napalm", 2, legs="alone")
    assert play(table, "in in", "As Ad, 3c 2d") == [2 - 1, -2 - 1]
    play(table, "out in")
    assert table.legs == (0, 1)


def test_high_low_antes_twice_and_again_after_every_round():
    table = sit("guts-high-low")
    assert (table.pots, table.money) == ((3, 3), (-2, -2, -2))
    for pot in (6, 9, 12, 15):
        assert play(table, "out out out") == [-2, -2, -2]
        assert table.view(0).details == (pot, pot)


def test_those_who_declare_alike_compare_hands_and_the_pot_stays():
    table = sit("guts-high-low", 5)
    # Four cards make no straight or flush, so the pair wins high.
    cards = "As Ks Qs Js, 2c 2d 7h 8h, Ac 2h 3c 9d, 2s 3d 4h 5c, Kc Kd Kh 9c"
    assert play(table, "high high low low out", cards) == [-5 - 2, 5 - 2, -5 - 2, 5 - 2, -2]
    assert [seen_by(table, p) for p in range(5)] == [{0, 1}, {0, 1}, {2, 3}, {2, 3}, set()]
    # With a fifth card they do, and the straight still plays for low.
    cards = "Ts, 9h, 8d, Ad, 4c"
    assert play(table, "high out low low high", cards) == [10 - 2, -2, -10 - 2, 10 - 2, -10 - 2]


def test_only_the_best_five_cards_count():
    table = sit("guts-high-low", 2)
    play(table, "out out", "Ac 2c 3c 4d, Ad 2d 3d 4h")
    play(table, "out out", "6h, 6s")
    assert play(table, "low low", "7h, Ks") == [-2, -2]
    assert play(table, "low low", "7s, 5s") == [-8 - 2, 8 - 2]


def test_tied_winners_split_what_each_loser_pays():
    cards = "As Ad 5c 4c, Ah Ac 5d 4d, Ks Kd 3c 2c"
    assert play(sit("guts-high-low"), "high high high", cards) == [1.5 - 2, 1.5 - 2, -3 - 2]


def test_a_lone_declarer_takes_that_pot_which_is_closed_until_the_next_deal():
    table = sit("guts-high-low")
    assert play(table, "out high out") == [-1, 3 - 1, -1]
    play(table, "")
    assert table.view(0).legal == (0, 2)
    with pytest.raises(InputError):
        table.act(1)
    assert play(table, "out out out") == [-1, -1, -1]
    play(table, "out out out")
    assert play(table, "out out out") == [-2, -2, -2]
    assert table.pots == (3, 15)
    # The pot that was taken in the last deal does not count towards ending this one.
    assert play(table, "low out out") == [-1, 15 - 1, -1]
    assert play(table, "out out high") == [6, 0, 0]
    assert table.turn == OVER


def test_high_low_ends_at_once_if_both_pots_are_taken_in_one_round():
    table = sit("guts-high-low")
    assert play(table, "low out high") == [3, 0, 3]
    assert table.turn == OVER


def test_a_game_that_is_cut_short_shares_its_pot():
    table = sit("napalm", max_hands=1)
    for _ in range(3):
        play(table, "out out out")
    assert (table.turn, table.cut_short, table.money) == (OVER, True, (0, 0, 0))


@given(st.sampled_from(["napalm", "guts-high-low"]), st.integers(2, 7), st.randoms())
def test_money_is_conserved_and_losses_are_bounded(game, seats, random):
    table = sit(game, seats, max_hands=2)
    bound = table.max_loss
    while table.turn != OVER:
        if table.turn == CHANCE:
            table.deal(random.sample(table.cards_left(), table.cards_wanted))
        else:
            table.act(random.choice(table.legal_actions()))
        assert sum(table.money) + table.pot == pytest.approx(0, abs=1e-9)
    assert min(table.money) >= -bound


@pytest.mark.parametrize("typed", ["2 High, 5 LOW,7high", ["2-high", "5 low", "7_high"]])
def test_rounds_are_read_as_people_type_them(typed):
    assert load_rules("napalm", rounds=typed) == load_rules("napalm")


@pytest.mark.parametrize(
    ("game", "changes", "cause"),
    [
        ("napalm", {"seats": 8}, "2 to 7"),
        ("napalm", {"suits": 2}, "need 28 cards"),
        ("napalm", {"ranks": 40}, "at most 13 ranks"),
        ("napalm", {"rounds": "2-high,9-low"}, "written like"),
        ("napalm", {"rounds": "5-high,2-low"}, "more cards"),
        ("napalm", {"rounds": "2-high,5-high-low"}, "every round"),
        ("napalm", {"legs": 2}, "legs_to_win"),
        ("guts-high-low", {"legs": "any"}, "one pot"),
        ("guts-high-low", {"reante": False}, "reante = true"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(game, changes, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(game, **changes)


@pytest.mark.parametrize(
    "change",
    [
        *({"legs": "alone"}, {"legs": "none"}, {"legs_to_win": 2}, {"ties": "split"}),
        *({"reante": True}, {"losers": "worst"}, {"cap": 3}),
    ],
)
def test_the_description_follows_every_rule(change):
    assert describe(load_rules("napalm", **change)) != describe(load_rules("napalm"))
