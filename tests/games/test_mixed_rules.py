"""Any mix of the drop's rules, against a referee that shares no code with the engine."""

import random
from itertools import compress, product

import numpy as np
import pytest

from games import InputError, describe, load_rules, new_table
from games.drop.deal import deal_rows, thrown_by
from games.drop.settlement import settle
from games.table import IN, OUT, OVER
from tests.referees.exchange import Exchange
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


def newer_rules(seed):
    """The same on the real deck, with a few of the rules of wild cards, dummies and exchanges."""
    chance = random.Random(seed)
    pick, older = chance.choice, mixed_rules(seed).model_dump() | {"ranks": 13, "suits": 4}
    while True:
        cards = pick([2, 3, 3, 4, 5])
        choices = [
            {"wild": pick(["lowest", "turned", "spades", "Js Jh Kh", "2 lowest", "2 hearts"])},
            {"wild": pick(["7", "lowest", "hearts"]), "wild_kills": True, "draw": 1},
            {"wild": "789", "wild_kills": True, "draw": 1, "killed_match": False},
            {"common": 1},
            {"draw": pick([1, 2])},
            {"dummy": pick(["lone", "always"]), "dummy_cards": pick([3, 4, 6])},
            {"dummy": pick(["lone", "always"]), "dummy_wild": "357"},
            {"best_hand": pick(["69", "333", "AKQ"])},
            {"qualifier": pick(["queen high", "pair", "pair of nines"])},
            {"qualifier": "king high", "qualifier_for": "lone"},
            {"losers_pay": "winner"},
            {"weenie": True, "weenie_pays": pick([5, "antes"])},
            {"declare": "in-turn", "second_chance": "dealer"},
            {"exchange": pick([1, 2, [2]]), "exchange_fee": pick([0, 0.25])},
            {"exchange": cards - 2, "exchange_with_ace": cards - 1},
            {"exchange": cards, "seats": 40 // cards},  # the deck runs out
        ]
        settings = older | {"cards": cards, "draw": 0, "two_wilds_lose": False, "jokers": 0}
        for change in [choices[seed % len(choices)], *chance.sample(choices[:-1], 2)]:
            settings |= change
        try:
            return load_rules("two-card-guts", **settings)
        except InputError:
            older = mixed_rules(chance.random()).model_dump() | {"ranks": 13, "suits": 4}


@pytest.mark.parametrize("seed", range(60))
def test_settlement_agrees_with_the_referee(seed):
    rules, rng, tables = mixed_rules(seed), np.random.default_rng(seed), 25
    held, dummy = deal_rows(rules, rng.random((tables, len(rules.deck))).argsort(axis=1))
    went_in, pots = rng.random(held.shape[:2]) < 0.5, rng.choice([0.4, 1, 7.3], tables)
    legs = rng.integers(max(rules.legs, 1), size=went_in.shape)
    ours, names = settle(rules, pots, went_in, held, dummy, legs), np.array(rules.deck.names)
    for table in range(tables):
        hand = (part[table].tolist() for part in (pots, names[held], went_in, names[dummy], legs))
        theirs = settle_drop(*hand, rules.model_dump())
        assert np.allclose(
            np.hstack([part[table] for part in ours[:5]]), np.hstack(theirs[:5]).astype(float)
        )


class Hand:
    """One hand played at random, with the referee asked whose turn it is and what is allowed."""

    def __init__(self, table, rng, often):
        self.table, self.rules, self.rng = table, table.rules, rng
        self.players = [table.player_at(seat) for seat in range(self.rules.seats)]
        self.number, self.reshuffles = table.hands_played, 0
        self.dealt = [self.deal(self.rules.cards) for _ in self.players]
        self.turned = self.deal(self.rules.public_cards)
        self.dummy = self.deal(self.rules.dummy_size * bool(self.rules.exchange))
        self.went_in = self.declare(often)
        self.exchange = Exchange(
            self.rules.model_dump(), self.dealt, self.went_in, self.turned + self.dummy
        )
        while self.exchange.turn is not None:
            self.throw()
        self.face_up = [self.deal(self.rules.draw) for _ in self.players]
        if table.hands_played == self.number:
            self.dummy = self.deal(self.rules.dummy_size)
        assert table.hands_played == self.number + 1

    def names(self, cards):
        return [self.rules.deck.names[card] for card in cards]

    def deal(self, count):
        cards = []
        while len(cards) < count:
            self.reshuffles = self.table.reshuffles
            more = self.rng.choice(self.table.cards_left(), self.table.cards_wanted, replace=False)
            self.table.deal(more)
            cards += sorted(more)
        assert len(cards) == count
        return self.names(cards)

    def declare(self, often):
        table, rules, declared = self.table, self.rules, []
        while (seat := next_to_declare(rules.seats, declared, rules.second_chance)) is not None:
            assert table.turn == self.players[seat]
            assert table.view(table.turn).before == tuple(declared) * (not rules.together)
            declared.append(int(self.rng.random() < often))
            table.act(declared[-1])
        return who_is_in(rules.seats, declared, rules.second_chance)

    def throw(self):
        assert self.table.turn == self.players[self.exchange.turn]
        view = self.table.view(self.table.turn)
        held = self.names(view.cards)
        throws = {a: tuple(sorted(compress(held, thrown_by(a, len(held))))) for a in view.legal}
        assert set(throws.values()) == self.exchange.throws()
        action = max(self.rng.choice(view.legal, 2), key=lambda action: len(throws[action]))
        self.table.act(action)
        self.exchange.take(throws[action], self.deal(len(throws[action])))

    def settled(self, pot, legs):
        hands = [held + up for held, up in zip(self.exchange.hands, self.face_up, strict=True)]
        seen = {"face_up": self.face_up, "taken": self.exchange.taken}
        seen["turned"] = self.turned[0] if self.turned else None
        rules = self.rules.model_dump() | {"exchange_fee": self.rules.card_fee}
        return settle_drop(round(pot, 12), hands, self.went_in, self.dummy, legs, rules, **seen)


def follow(rules, seed, hands, often):
    """Play whole games beside the referee. Gives how often the deck ran out."""
    rng, table, reshuffles = np.random.default_rng(seed), None, 0
    for _ in range(hands):
        if table is None or table.turn == OVER:
            table = new_table(rules, pot=7.3, max_hands=100)
        players = [table.player_at(seat) for seat in range(rules.seats)]
        pot, money, legs = table.pot, np.array(table.money)[players], table.view(0).score
        hand = Hand(table, rng, often)
        theirs, reshuffles = hand.settled(pot, legs), reshuffles + hand.reshuffles
        shared = theirs.pot / rules.seats if theirs.over else -rules.ante * theirs.ante_again
        assert (table.turn == OVER) == theirs.over
        assert table.pot == pytest.approx(0 if theirs.over else float(theirs.next_pot))
        assert np.allclose(
            np.array(table.money)[players] - money, [float(c + shared) for c in theirs.cash]
        )
        rows = sum(max(len(event.cards), 1) for event in table.logs[0])
        assert rows <= 1 + table.hands_played * table.log_rows_per_hand
    return reshuffles


@pytest.mark.parametrize("seed", range(60))
def test_a_whole_game_is_played_as_the_referee_plays_it(seed):
    follow(mixed_rules(seed), seed, hands=4, often=0.35)


@pytest.mark.parametrize("seed", range(32))
def test_the_newer_rules_mix_as_the_referee_plays_them(seed):
    follow(newer_rules(seed), seed, hands=8, often=0.5)


@pytest.mark.parametrize(
    ("game", "changes"),
    [("five-card-draw", {"seats": 9}), ("cahones", {"seats": 15, "dummy": "always"})],
)
def test_a_deck_that_runs_out_is_made_up_from_the_discards(game, changes):
    assert follow(load_rules(game, **changes), 1, hands=4, often=0.8) >= 4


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
