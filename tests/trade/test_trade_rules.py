"""Pass the Trash, rule by rule."""

import numpy as np
import pytest

from games import InputError, describe, load_rules, new_table
from games.table import CHANCE, OVER
from games.trade.table import NO_CARD, seen
from tests.referees.pass_the_trash import who_pays


def table_for(seats=3, **changes):
    return new_table(load_rules("pass-the-trash", seats=seats, **changes))


def play(table, cards, choices, draw=""):
    """Deal `cards` and make `choices`, both by seat. Gives the players who paid."""
    before = table.money
    for card in table.rules.deck.parse(cards):
        table.deal([card])
    for choice in choices:
        table.act("TK".index(choice))
    if draw:
        table.deal(table.rules.deck.parse(draw))
    return [player for player, had in enumerate(before) if table.money[player] < had]


def cards_seen(table, player):
    return table.rules.deck.show({card for event in table.logs[player] for card in event.cards})


def test_the_game_goes_by_its_alias_too():
    assert load_rules("pass the trash ii").name == "Pass the Trash"


def test_nobody_antes_and_everyone_has_three_lives():
    table = table_for()
    assert (table.pot, sum(table.money), table.view(0).score) == (0, 0, (3, 3, 3))


def test_each_player_gets_one_card_face_down():
    table = table_for()
    play(table, "2c 9d Js", "")
    assert [cards_seen(table, player) for player in range(3)] == ["2c", "9d", "Js"]


def test_players_choose_in_turn_from_the_dealers_left():
    table = table_for()
    play(table, "2c 9d Js", "")
    for seat, before in enumerate([(), ("keep",), ("keep", "keep")]):
        assert (table.turn, seen(table.view(seat))) == (seat, (before, NO_CARD))
        play(table, "", "K")


def test_a_trade_swaps_with_the_next_player_and_only_those_two_see_the_cards():
    table = table_for()
    play(table, "2c 9d Js", "T")
    show = table.rules.deck.show
    assert [show(table.view(player).cards) for player in range(3)] == ["9d", "2c", "Js"]
    assert [cards_seen(table, player) for player in range(3)] == ["9d 2c", "9d 2c", "Js"]
    assert [seen(table.view(player))[1] for player in (0, 2)] == [NO_CARD, NO_CARD]
    assert show(seen(table.view(1))[1:]) == "9d"


def test_a_card_can_be_passed_all_the_way_round():
    assert play(table_for(), "2c 9d Js", "TTK") == [2]


def test_a_king_always_blocks_and_is_shown_to_all():
    table = table_for()
    play(table, "2c Kd Js", "T")
    assert seen(table.view(1)) == (("blocked",), NO_CARD)
    assert cards_seen(table, 2) == "Kd Js"
    assert cards_seen(table, 1) == "Kd"
    assert play(table, "", "KK") == [0]


def test_the_dealer_draws_instead_of_trading():
    assert play(table_for(), "5c 9d 2s", "KKT", draw="7h") == [0]
    assert play(table_for(), "5c 9d Js", "KKT", draw="3h") == [2]


@pytest.mark.parametrize(("refuses", "loser"), [(False, 0), (True, 2)])
def test_the_dealer_keeps_a_drawn_king_unless_the_option_refuses_it(refuses, loser):
    assert play(table_for(refuse_drawn_king=refuses), "5c 9d 2s", "KKT", draw="Kh") == [loser]


def test_the_lowest_card_pays_one_ante_and_a_life_and_aces_are_low():
    table = table_for(ante=0.25)
    assert play(table, "2c As Kd", "KKK") == [1]
    assert (table.pot, table.money[1]) == (0.25, -0.25)
    assert table.view(1).score[table.seat_of(1)] == 2


def test_all_who_tie_for_lowest_pay_whatever_the_suits():
    assert play(table_for(), "4c 9d 4s", "KKK") == [0, 2]


def test_the_dealer_can_be_let_off_ties_but_not_a_lone_lowest_card():
    assert play(table_for(dealer_wins_ties=True), "4c 4d 4s", "KKK") == [0, 1]
    assert play(table_for(dealer_wins_ties=True), "5c 9d 4s", "KKK") == [2]


def test_with_first_ties_only_the_tied_player_nearest_the_dealers_left_pays():
    assert play(table_for(4, ties="first"), "9c 4d 4s 4h", "KKKK") == [1]
    assert play(table_for(ties="First"), "5c 9d 4s", "KKK") == [2]
    assert play(table_for(2, lives=1, ties="first"), "4c 4s", "KK") == [0]


@pytest.mark.parametrize(
    ("ties", "change"),
    [("all", {}), ("first", {"ties": "first"}), ("dealer-wins", {"dealer_wins_ties": True})],
)
def test_the_referee_agrees_on_who_pays(ties, change):
    rng = np.random.default_rng(0)
    for seats in [*range(2, 11)] * 10:
        table = table_for(seats, ranks="A2K", **change)
        table.lives = tuple(rng.integers(1, 3, seats).tolist())
        cards = table.rules.deck.show(rng.permutation(12)[:seats].tolist()).split()
        cards = rng.permutation(cards).tolist()
        expected = who_pays(cards, table.lives, ties=ties)
        paid = [seat for card in cards for seat in play(table, card, "")]
        assert paid + play(table, "", "K" * seats) == sorted(expected)


def test_any_table_that_the_deck_allows_can_be_played():
    assert len(table_for(51).lives) == 51
    with pytest.raises(InputError, match="11 cards but the deck has 8"):
        table_for(10, ranks=2)


def test_every_card_is_shuffled_back_and_the_deal_moves_left():
    table = table_for()
    play(table, "5c 9d 2s", "KKT", draw="7h")
    assert (len(table.cards_left()), table.players) == (52, (1, 2, 0))


def test_a_player_who_pays_three_times_is_dealt_out_and_passed_over():
    table = table_for()
    for cards in ("9d 2c Js", "2c 9d Js", "9d Js 2c"):
        assert play(table, cards, "KKK") == [1]
    assert (table.players, table.view(0).score) == ((0, 2, 1), (3, 3, 0))
    assert play(table, "2c 9d", "TK") == [2]
    assert table.players == (2, 0, 1)


def test_the_deal_skips_a_player_who_has_just_gone_out():
    table = table_for(seats=4, lives=1)
    play(table, "2c 9d Js Qs", "KKKK")
    assert table.players[:3] == (2, 3, 1)


def test_nobody_pays_if_that_would_put_everyone_out():
    table = table_for(seats=2, lives=1)
    assert play(table, "4c 4s", "KK") == []
    assert (table.turn, table.players, table.view(0).score) == (CHANCE, (1, 0), (1, 1))


def test_everyone_pays_for_a_tie_if_someone_survives_it():
    table = table_for(seats=2, lives=2)
    play(table, "2c 9d", "KK")
    assert play(table, "4c 4s", "KK") == [0]
    assert table.turn == OVER
    assert table.money == pytest.approx((-0.2, 0.2))


def test_the_last_player_takes_the_pot():
    table = table_for(lives=1)
    play(table, "4c 9d 4s", "KKK")
    assert (table.turn, table.pot, table.cut_short) == (OVER, 0, False)
    assert table.money == pytest.approx((-0.1, 0.2, -0.1))


def test_a_game_that_is_cut_short_shares_the_pot():
    table = new_table(load_rules("pass-the-trash", seats=2), max_hands=1)
    play(table, "2c 9d", "KK")
    assert table.money == pytest.approx((-0.05, 0.05))


@pytest.mark.parametrize(
    "change",
    [
        {"lives": 1},
        {"dealer_wins_ties": True},
        {"refuse_drawn_king": True},
        {"ante": 1},
        {"ties": "first"},
    ],
)
def test_the_description_follows_the_options(change):
    rules = load_rules("pass-the-trash")
    assert len(set(describe(rules.replace(**change))) - set(describe(rules))) == 1


@pytest.mark.parametrize("change", [{"lives": 0}, {"ranks": 20}, {"weenie": True}, {"cap": 3}])
def test_rules_that_do_not_fit_the_game_are_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        load_rules("pass-the-trash", **change)
