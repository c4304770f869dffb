"""Any mix of the drop's rules, against a referee that shares no code with the engine."""

import random
from itertools import product

import numpy as np
import pytest

from games import InputError, describe, load_rules, new_table
from games.drop.settlement import settle
from games.table import CHANCE, DUMMY, IN, OUT, OVER, Kind
from tests.referees.settlement import settle_drop
from tests.referees.turns import next_to_declare, who_is_in

SETS = ["quads", "full-house", "trips", "two-pair", "pair"]


def mixed_rules(seed):
    """Seeded rules that can be played together. Short decks make ties and big hands common."""
    chance = random.Random(seed)
    pick, seldom = chance.choice, lambda value, usual: value if chance.random() < 0.3 else usual
    while True:
        size, order = pick([1, 2, 3, 3, 4, 5]), SETS.copy()
        for run in chance.sample(["straight", "flush"], pick([0, 1, 2])):
            order.insert(chance.randrange(len(order) + 1), run)
        draw = seldom(chance.randrange(size), 0)
        settings = {
            "seats": pick([2, 3, 4]),
            "cards": size - draw,
            "draw": draw,
            "order": seldom(["straight-flush"], []) + order,
            "declare": pick(["together", "in-turn"]),
            "second_chance": seldom(True, False),
            "showdown": pick(["high", "high", "low", "high-low"]),
            "aces_low": seldom(False, True),
            "dummy": pick(["none", "lone", "always"]),
            "dummy_tie": pick(["split", "push", "lose"]),
            "weenie": pick([True, False]),
            "weenie_tie": pick(["each", "split"]),
            "cap": pick([None, 1, 5]),
            "cap_winnings": seldom(True, False),
            "losers": pick(["all", "worst"]),
            "reante": pick([False, True, "nobody-in"]),
            "pair_multiple": seldom(2, 1),
            "aces_multiple": seldom(3, 1),
            "both_multiple": seldom(2, 1),
            "legs": seldom(2, 0),
            "legs_hold_pot": seldom(True, False),
        }
        # The referee's wild cards stand for all thirteen ranks.
        if size < 5 and chance.random() < 0.3:
            settings |= {"wild": "3", "low_wild": "K", "jokers": 2, "suits": 2}
            settings["two_wilds_lose"] = pick([True, False])
        else:
            settings["ranks"] = "2345QKA" if size > 3 else "23KA"
        try:
            return load_rules("two-card-guts", **settings)
        except InputError:
            continue


@pytest.mark.parametrize("seed", range(60))
def test_settlement_agrees_with_the_referee(seed):
    rules, rng, tables = mixed_rules(seed), np.random.default_rng(seed), 25
    order = rng.random((tables, len(rules.deck))).argsort(axis=1)
    held = order[:, : rules.seats * rules.hand_size].reshape(tables, rules.seats, -1)
    dummy, pots = order[:, -rules.hand_size :], rng.choice([0.4, 1, 7.3], tables)
    went_in = rng.random(held.shape[:2]) < 0.5
    legs = rng.integers(max(rules.legs, 1), size=went_in.shape)
    ours, names = settle(rules, pots, went_in, held, dummy, legs), np.array(rules.deck.names)
    for table in range(tables):
        hand = (part[table].tolist() for part in (pots, names[held], went_in, names[dummy], legs))
        theirs = settle_drop(*hand, rules.model_dump())
        assert np.allclose(
            np.hstack([part[table] for part in ours[:5]]), np.hstack(theirs[:5]).astype(float)
        )


def play_a_hand(table, rng):
    """Play at random, asking the referee whose turn it is. Returns the declarations and cards."""
    rules, declared, number = table.rules, [], table.hands_played
    players, told = [table.player_at(seat) for seat in range(rules.seats)], len(table.logs[0])
    cards = {player: [] for player in (*players, DUMMY)}
    while table.hands_played == number:
        if table.turn == CHANCE:
            table.deal(rng.choice(table.cards_left(), table.cards_wanted, replace=False))
            continue
        assert table.turn == players[next_to_declare(rules.seats, declared, rules.second_chance)]
        assert table.view(table.turn).before == (tuple(declared) * (rules.declare == "in-turn"))
        cards[table.turn] = list(table.view(table.turn).cards)
        declared.append(int(rng.random() < 0.35))
        table.act(declared[-1])
    assert next_to_declare(rules.seats, declared, rules.second_chance) is None
    for event in table.logs[0][told:]:
        if event.kind == Kind.DEALT or event.player == DUMMY:
            cards[event.player] = sorted({*cards[event.player], *event.cards})
    return declared, [[rules.deck.names[card] for card in held] for held in cards.values()]


@pytest.mark.parametrize("seed", range(60))
def test_a_whole_game_is_played_as_the_referee_plays_it(seed):
    rules, rng = mixed_rules(seed), np.random.default_rng(seed)
    table = new_table(rules, pot=7.3, max_hands=100)
    while table.turn != OVER and table.hands_played < 5:
        players = [table.player_at(seat) for seat in range(rules.seats)]
        pot, money, legs = table.pot, np.array(table.money)[players], table.view(0).score
        declared, (*held, dummy) = play_a_hand(table, rng)
        went_in = who_is_in(rules.seats, declared, rules.second_chance)
        theirs = settle_drop(round(pot, 12), held, went_in, dummy, legs, rules.model_dump())
        shared = theirs.pot / rules.seats if theirs.over else -rules.ante * theirs.ante_again
        assert (table.turn == OVER) == theirs.over
        assert table.pot == pytest.approx(0 if theirs.over else float(theirs.next_pot))
        assert np.allclose(
            np.array(table.money)[players] - money, [float(c + shared) for c in theirs.cash]
        )
    rows = sum(max(len(event.cards), 1) for event in table.logs[0])
    assert rows <= 1 + table.hands_played * table.log_rows_per_hand


def played(rules, pot, hands, declared):
    table = new_table(rules, pot)
    for hand in hands:
        table.deal(rules.deck.parse(hand))
    for action in declared:
        table.act(action)
    return table


HANDS = "As Ad", "Ks Kd", "Qs Qd"
PLAIN = load_rules("two-card-guts", seats=3, ante=1)


def test_a_30_pot_with_a_5_cap_both_ways_and_three_in_becomes_35():
    table = played(PLAIN.replace(cap=5, cap_winnings=True), 30, HANDS, [IN] * 3)
    assert (table.pot, table.money) == (35, (-5, -15, -15))


def test_a_capped_pot_is_played_for_until_it_is_empty():
    rules, alone = PLAIN.replace(cap=0.3, cap_winnings=True), [IN, OUT, OUT]
    assert played(rules, 0.4, HANDS, alone).pot == pytest.approx(0.1)
    assert played(rules, 0.1 + 0.2, HANDS, alone).turn == OVER


def test_everyone_antes_again_only_when_nobody_went_in():
    rules = PLAIN.replace(reante="Nobody In")
    assert played(rules, 3, HANDS, [OUT, OUT, OUT]).pot == 6
    assert played(rules, 3, HANDS, [IN, IN, OUT]).pot == 3


def test_only_the_worst_hand_matches_and_each_if_tied():
    rules = PLAIN.replace(losers="worst")
    assert played(rules, 3, HANDS, [IN] * 3).money == (2, -1, -4)
    assert played(rules, 3, ("As Ad", "Qh Qc", "Qs Qd"), [IN] * 3).money == (2, -4, -4)


def test_those_who_passed_before_a_lone_player_are_asked_once_more():
    rules = PLAIN.replace(second_chance=True)
    assert played(rules, 3, HANDS, [OUT, IN, OUT]).turn == 0
    assert played(rules, 3, HANDS, [OUT, IN, OUT, IN]).money == (2, -4, -1)
    assert played(rules, 3, HANDS, [IN, OUT, OUT]).turn == OVER


def test_the_house_rules_all_combine_and_each_mix_describes_itself():
    switches = {
        "declare": ["together", "in-turn"],
        "showdown": ["high", "high-low"],
        "cap": [3, None],
        "weenie": [False, True],
        "dummy": ["none", "lone", "always"],
        "cards": [1, 2],
    }
    races = {"legs": 0}, {"legs": 3}, {"legs": 3, "legs_hold_pot": True}
    told = {
        tuple(describe(load_rules(**dict(zip(switches, mix, strict=True)), **race)))
        for mix in product(*switches.values())
        for race in races
    }
    assert len(told) == 288


def test_one_call_settles_every_mix_of_pots_declarations_and_deals():
    rules, rng = load_rules("sixty-nine-ii", seats=3), np.random.default_rng(0)
    cards = np.array([rng.permutation(52)[:8] for _ in range(4)]).reshape(4, 4, 2)
    went_in, pots = np.array(list(product([False, True], repeat=3))), np.array([1.0, 9.0])
    legs = np.array([2, 0, 1])
    every = settle(rules, pots[:, None, None], went_in[:, None], cards[:, :3], cards[:, 3], legs)
    for at in np.ndindex(2, 8, 4):
        deal = cards[at[2]]
        one = settle(rules, pots[at[0]], went_in[at[1]], deal[:3], deal[3], legs)
        assert all((many[at] == part).all() for many, part in zip(every[:5], one, strict=False))
