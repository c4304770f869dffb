import pytest

from games import load_rules, new_table
from games.table import CHANCE, OVER, Kind


def play(hands, drop, dummy=None, pot=None, **changes):
    """One hand. `drop` has an I or an O for each seat."""
    rules = load_rules("house", seats=len(hands), **changes)
    table = new_table(rules, pot)
    before = table.money
    for hand in hands:
        table.deal(rules.deck.parse(hand))
    for action in drop:
        table.act("OI".index(action))
    if dummy:
        table.deal(rules.deck.parse(dummy))
    assert table.hands_played == 1
    return table, [round(now - then, 9) for now, then in zip(table.money, before, strict=True)]


def test_everyone_antes_a_dime():
    table = new_table(load_rules(seats=6))
    assert table.pot == 0.60
    assert table.money == pytest.approx([-0.10] * 6)


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("2s 2d", "As Kd"),
        ("3s 3d", "2s 2d"),
        ("As 2d", "Ks Qd"),
        ("Ks 9d", "Kh 8d"),
        ("Ts 2d", "9h 8h"),
    ],
)
def test_pairs_then_high_card_then_second_card(winner, loser):
    assert play([loser, winner], "II")[1] == [-0.20, 0.20]


def test_the_losers_matches_are_the_next_pot():
    table, cash = play(["As Ad", "Ks Kd", "Qs Qd", "2s 3d"], "IIIO")
    assert (cash, table.pot, table.turn) == ([0.40, -0.40, -0.40, 0], 0.80, CHANCE)


def test_tied_hands_split_whatever_their_suits():
    table, cash = play(["As Ks", "Ah Kd", "Qs Jd"], "III")
    assert (cash, table.pot) == ([0.15, 0.15, -0.30], 0.30)


def test_a_tie_that_empties_the_pot_ends_the_game():
    assert play(["As Ks", "Ah Kd", "Ad Kc"], "III")[0].turn == OVER


def test_beating_the_dummy_alone_ends_the_game():
    table, cash = play(["9s 8d", "As Ad"], "IO", dummy="9h 7d")
    assert (cash, table.turn, table.cut_short) == ([0.20, 0], OVER, False)


def test_losing_to_the_dummy_adds_a_match_to_the_pot():
    table, cash = play(["9s 8d", "As Ad"], "IO", dummy="Th 2d")
    assert (cash, table.pot) == ([-0.20, 0], 0.40)


@pytest.mark.parametrize(
    ("ruling", "gain", "pot"), [("split", 0.10, 0.10), ("push", 0, 0.20), ("lose", -0.20, 0.40)]
)
def test_a_tie_with_the_dummy(ruling, gain, pot):
    table, cash = play(["9s 8d", "As Ad"], "IO", dummy="9h 8h", dummy_tie=ruling)
    assert (cash, table.pot, table.turn) == ([gain, 0], pot, CHANCE)


def test_with_nobody_in_and_no_weenie_the_deal_moves_on():
    table, cash = play(["As Ad", "2s 3d", "4s 5d"], "OOO")
    assert (cash, table.pot) == ([0, 0, 0], 0.30)
    assert [table.seat_of(player) for player in range(3)] == [2, 0, 1]
    assert not any(event.kind == Kind.SHOWS for event in table.logs[0])


def test_the_weenie_matches_the_pot():
    table, cash = play(["Ks 2d", "2s 3d"], "OO", weenie=True)
    assert (cash, table.pot) == ([-0.20, 0], 0.40)


@pytest.mark.parametrize(("ruling", "paid"), [("each", 3), ("split", 1.5)])
def test_tied_weenies(ruling, paid):
    _, cash = play(["Ks 2d", "Kh 2c", "4s 5d"], "OOO", pot=5.40, weenie=True, weenie_tie=ruling)
    assert cash == [-paid, -paid, 0]


def test_loser_of_a_540_pot_pays_the_300_cap_and_the_winner_takes_it_all():
    table, cash = play(["As Ad", "Ks Kd"], "II", pot=5.40)
    assert (cash, table.pot) == ([5.40, -3], 3)


def test_a_reante_is_taken_before_the_next_hand():
    table, cash = play(["As Ad", "Ks Kd"], "II", reante=True)
    assert (cash, table.pot) == ([0.10, -0.30], 0.40)


def test_a_runaway_pot_cuts_the_game_short_and_is_shared():
    table, cash = play(["As Ad", "Ks Kd"], "OO", pot=9e11, weenie=True, cap=None)
    assert (cash, table.turn, table.cut_short) == ([0, 9e11], OVER, True)
