"""Tennessee and Arkansas Guts, rule by rule."""

import pytest

from games import load_rules, new_table
from games.table import CHANCE, IN, OVER

both_games = pytest.mark.parametrize("game", ["tennessee-guts", "arkansas-guts"])
# A winning card, a worse one and a worse one still.
CARDS = {"tennessee-guts": ("Ks", "9d", "3c"), "arkansas-guts": ("3c", "9d", "Ks")}


def table_for(game, seats=3, **changes):
    return new_table(load_rules(game, seats=seats, **changes), pot=1.0)


def play(table, cards, drop):
    """One hand, and each player's cash from it. `cards` and `drop` go by player."""
    before, players = table.money, [table.player_at(seat) for seat in range(len(cards))]
    for player in players:
        table.deal(table.rules.deck.parse(cards[player]))
    for player in players:
        table.act("OI".index(drop[player]))
    return [round(now - then, 9) for now, then in zip(table.money, before, strict=True)]


@both_games
def test_everyone_antes_a_dime_once(game):
    table = new_table(load_rules(game, seats=3))
    assert table.pot == pytest.approx(0.30)
    assert play(table, CARDS[game], "OOO") == [0, 0, 0]


@both_games
def test_each_player_gets_one_card_face_down(game):
    table = table_for(game)
    for card in CARDS[game]:
        table.deal(table.rules.deck.parse(card))
    assert table.turn == 0
    for player, card in enumerate(CARDS[game]):
        seen = [event.cards for event in table.view(player).log if event.cards]
        assert seen == [table.rules.deck.parse(card)]


@both_games
def test_nobody_knows_a_declaration_until_all_have_declared(game):
    table = table_for(game)
    for card in CARDS[game]:
        table.deal(table.rules.deck.parse(card))
    unseen = table.view(2).log
    table.act(IN)
    table.act(IN)
    assert (table.view(2).log, table.view(2).before) == (unseen, ())


@both_games
def test_the_best_card_in_gets_a_leg_and_the_pot_stays(game):
    table = table_for(game)
    assert play(table, CARDS[game], "OII") == [0, 0, -1]
    assert (table.legs, table.pot) == ((0, 1, 0), 2)


@both_games
def test_a_lone_player_gets_a_leg_with_any_card(game):
    table = table_for(game)
    assert play(table, CARDS[game], "OOI") == [0, 0, 0]
    assert (table.legs, table.pot, table.turn) == ((0, 0, 1), 1, CHANCE)


@both_games
def test_every_loser_matches_the_pot_as_it_stood_with_no_cap(game):
    table = table_for(game)
    assert play(table, CARDS[game], "III") == [0, -1, -1]
    assert play(table, CARDS[game][::-1], "III") == [-3, -3, 0]
    assert play(table, CARDS[game], "IIO") == [0, -9, 0]


@both_games
def test_with_nobody_in_the_whole_deck_is_dealt_again_from_the_next_seat(game):
    table = table_for(game)
    play(table, CARDS[game], "OOO")
    assert (table.legs, table.pot, table.player_at(0)) == ((0, 0, 0), 1, 1)
    assert len(table.cards_left()) == 52


@pytest.mark.parametrize(
    ("game", "winner", "loser"),
    [
        ("tennessee-guts", "Ac", "Ks"),
        ("tennessee-guts", "3c", "2s"),
        ("arkansas-guts", "Kc", "As"),
        ("arkansas-guts", "2c", "3s"),
    ],
)
def test_aces_are_high_and_rank_comes_before_suit(game, winner, loser):
    assert play(table_for(game, 2), (loser, winner), "II") == [-1, 0]


@both_games
@pytest.mark.parametrize(("winner", "loser"), [("7s", "7h"), ("7h", "7d"), ("7d", "7c")])
def test_ties_go_to_spades_then_hearts_diamonds_and_clubs(game, winner, loser):
    assert play(table_for(game, 2), (loser, winner), "II") == [-1, 0]


@both_games
def test_the_third_leg_takes_the_pot_with_that_hands_matches(game):
    table = table_for(game)
    for drop in ("IOO", "OIO", "OIO", "IOO"):
        assert play(table, CARDS[game], drop) == [0, 0, 0]
    assert play(table, CARDS[game], "III") == [3, -1, -1]
    assert (table.turn, table.pot, table.cut_short) == (OVER, 0, False)


@both_games
def test_a_race_that_is_cut_short_shares_the_pot(game):
    table = new_table(load_rules(game, seats=3), pot=3.0, max_hands=1)
    assert play(table, CARDS[game], "IIO") == [2, -1, 2]
