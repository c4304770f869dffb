import pytest

from games import InputError, load_rules, new_table
from games.table import CHANCE, IN, OUT, OVER, Kind


def game(seats=3, pot=1.0):
    return new_table(load_rules("sixty-nine-ii", seats=seats), pot)


def play(table, hands, drop, last=""):
    """One hand, and each player's cash from it. `last` is the dummy, or the drawn cards."""
    before, parse = table.money, table.rules.deck.parse
    for hand in hands.split(","):
        table.deal(parse(hand))
    for action in drop:
        table.act("OI".index(action))
    for cards in filter(None, last.split(",")):
        table.deal(parse(cards))
    return [round(now - then, 9) for now, then in zip(table.money, before, strict=True)]


def test_two_cards_go_down_to_each_player_and_the_dummy_stays_hidden():
    table = game(2)
    for hand in ("As Ad", "3c 2d"):
        table.deal(table.rules.deck.parse(hand))
    seen = [event.cards for event in table.view(0).log if event.cards]
    assert [table.rules.deck.show(cards) for cards in seen] == ["As Ad"]
    table.act(IN)
    table.act(OUT)
    assert (table.turn, table.cards_wanted) == (CHANCE, 2)


def test_players_declare_one_at_a_time_from_the_dealers_left():
    table = game()
    play(table, "As Ad, 3c 2d, Js 8d", "")
    for seat, action in enumerate((IN, OUT, IN)):
        assert (table.turn, table.view(seat).before) == (seat, (IN, OUT)[:seat])
        table.act(action)


def test_the_best_high_and_the_best_low_split_the_pot():
    assert play(game(), "Ks Kd, 3c 2d, Js 8d", "III", "Qs 7d") == [0.5, 0.5, -2]


def test_a_hand_that_folded_neither_wins_nor_pays():
    assert play(game(), "Ks Kd, Js 8d, 9s 6d", "IOO", "Qs 7d") == [0.5, 0, 0]


@pytest.mark.parametrize(
    ("better", "worse"),
    [("As 2d", "Ah 3d"), ("Ah 3d", "3s 2d"), ("Ks Qd", "Ah Ad"), ("7s 6d", "8s 2d")],
)
def test_low_is_ace_to_five_and_pairs_are_worst(better, worse):
    assert play(game(), f"{better}, {worse}, 4s 4d", "III", "Kh Kc")[0] == 0.5


@pytest.mark.parametrize("rival", ["As Ad", "As 2d"])
def test_six_nine_beats_every_other_hand_both_ways(rival):
    assert play(game(2), f"9s 6d, {rival}", "II", "Qs Jd")[0] == 1


def test_two_six_nines_split_the_pot():
    assert play(game(), "9s 6d, 9h 6h, Js 8d", "IIO", "As 2d")[:2] == [0.4, 0.4]  # less new antes


def test_a_half_that_does_not_beat_the_dummy_stays():
    table = game()
    assert play(table, "Ks Kd, 3c 2d, Js 8d", "IOO", "Qs 7d") == [0.5, 0, 0]
    assert (table.pot, table.legs) == (0.5, (1, 0, 0))


def test_a_tie_with_the_dummy_does_not_beat_it():
    table = game(2)
    assert play(table, "9s 6d, 3c 2d", "IO", "9h 6h") == [-1, 0]
    assert (table.pot, table.legs) == (2, (0, 0))


def test_losing_only_to_the_dummy_costs_one_pot():
    assert play(game(2), "Ks 8d, Qs Jd", "IO", "As 2d") == [-1, 0]


def test_losing_only_to_players_costs_one_pot():
    assert play(game(2), "As 2d, Ah 5d", "II", "Qs Jd") == [0.4, 0.4]  # a half each, less antes
    assert play(game(), "Ks Kd, 3c 2d, Ah 5d", "III", "Qs Jd") == [0.5, 0.5, -1]


def test_losing_to_a_player_and_the_dummy_costs_two_pots():
    table = game(2)
    assert play(table, "Ks 8d, Qs Jd", "II", "Ah 7d") == [-2, -2]
    assert table.pot == 5


def test_the_best_player_both_ways_never_pays_double():
    assert play(game(2), "Ah 8d, Qs Jd", "II", "9s 6d") == [-1, -2]


def test_the_player_and_the_dummy_may_beat_a_loser_in_different_ways():
    # Ace-five loses the high to the kings, and only the low to the dummy.
    assert play(game(2), "Ks Kd, Ah 5d", "II", "3c 2d") == [0.5, -2]


def test_any_share_is_one_win():
    table = game()
    play(table, "Ks Kd, 3c 2d, 3h 2h", "III", "Qs 7d")
    assert table.legs == (1, 1, 1)
    table = game()
    play(table, "9s 6d, 3c 2d, 3h 2h", "III", "Qs 7d")
    assert table.legs == (1, 0, 0)


def test_an_empty_pot_is_anted_again():
    table = game()
    assert play(table, "9s 6d, 3c 2d, Js 8d", "IOO", "Qs 7d") == [0.9, -0.1, -0.1]
    assert (table.pot, table.turn) == (0.30, CHANCE)


def test_with_nobody_in_the_pot_stays_and_the_deal_moves():
    table = game()
    assert play(table, "9s 6d, 3c 2d, Js 8d", "OOO") == [0, 0, 0]
    assert (table.pot, table.player_at(0)) == (1, 1)
    assert not any(event.kind == Kind.SHOWS for event in table.view(0).log)


def test_the_third_win_ends_the_game_and_what_is_left_is_shared():
    table = game(2, pot=8)
    play(table, "Ks Kd, Js 8d", "IO", "Qs 7d")
    play(table, "Js 8d, Ks Kd", "OI", "Qs 7d")
    assert (table.pot, table.legs, table.turn) == (2, (2, 0), CHANCE)
    # The winner takes 1, the loser pays 4, and each gets half of the 5 that are left.
    assert play(table, "Ks Kd, Qh 8d", "II", "Qs 7d") == [3.5, -1.5]
    assert (table.turn, table.cut_short) == (OVER, False)


def test_sixty_nine_ii_seats_as_many_as_the_deck_allows():
    with pytest.raises(InputError, match="2 to 25"):
        game(26)


@pytest.mark.parametrize(
    ("hands", "drawn", "cash"),
    [
        ("3s, Qs, As", "Kd, Qd, 4d", [1, -1, -1]),  # three-king is kings, and ace-three
        ("Ks, As, 3s", "2d, 2h, Qd", [0.25, 0.25, 0.5]),  # king-two ties ace-two
        ("Ks, 2s, 4s", "Qd, 2d, 5d", [-1, 0.5, 0.5]),  # a king is not wild for high
        ("3s, As, Js", "8d, 7d, Jd", [-1, 0.5, 0.5]),  # nor a three for low
    ],
)
def test_howdy_doody_has_wild_threes_for_high_and_wild_kings_for_low(hands, drawn, cash):
    table = new_table(load_rules("fierce-howdy-doody", seats=3, showdown="high-low"), 1.0)
    assert play(table, hands, "III", drawn) == cash
