"""The contract of a rule: it is written once, and everything that is built on the rules follows.

Each field of the rules, and each made-up rule, is one case: a table, and a change to it.
"""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from pydantic import Field

from games import InputError, describe, load_rules, spiel_game
from games.declaring import declaring
from games.drop import DEAD, DropRules, Payments
from games.envs import BatchedGuts, SeededGame
from games.loading import changed_rules, headline
from games.table import IN, OVER
from solver import make_playbook, solve
from solver.charts.making import make_card
from solver.charts.page.table import page_table
from solver.drop.exploitability import seat_worth
from solver.practice.narration import narrator
from tests.drop.brute_force import action_values


class FeeForFolding(DropRules):
    fee: float = Field(0.0, description="If just one goes in, each who folds pays this.")

    def extra_payments(self, settled):
        one_in = settled.went_in.sum(axis=-1, keepdims=True) == 1
        return Payments(to_pot=self.fee * (one_in & ~settled.went_in))


class AceToWin(DropRules):
    needed: bool = Field(False, description="A hand without an ace cannot win.")

    def rerank(self, strengths, cards, way):
        has_ace = (cards >= len(self.deck) - self.suits).any(axis=-1)
        return np.where(has_ace | (not self.needed), strengths, DEAD)


class LowestCardWild(DropRules):
    lowest: bool = Field(False, description="Each hand's one lowest card is wild.")

    def wild_cards(self, cards, way):
        return (cards == cards.min(axis=-1, keepdims=True)) & self.lowest


class ShareToTheHouse(DropRules):
    rake: float = Field(0.0, description="The house takes this share of all winnings.")

    def extra_payments(self, settled):
        return Payments(to_house=self.rake * settled.took)


PLAIN = {"seats": 2, "ranks": "TJQKA", "suits": 2, "declare": "together"}
DUMMY, THREE, IN_TURN = {"dummy": "always"}, {"seats": 3, "ranks": "JQKA"}, {"declare": "in-turn"}
RUNS = {"order": "straight,pair,flush"}
KILLS = {"cards": 1, "draw": 1, "wild": "T"}
# By field: the table, and the value that changes its game.
CASES = {
    "seats": ({}, 3),
    "ante": ({"weenie_pays": "antes"}, 0.05),
    "ranks": ({}, "JQKA"),
    "suits": ({}, 3),
    "jokers": ({}, 1),
    "cards": ({}, 3),
    "common": ({}, 1),
    "exchange": ({"suits": 4}, 1),
    "exchange_with_ace": ({"suits": 4, "cards": 3, "exchange": 1}, 2),
    "exchange_fee": ({"suits": 4, "exchange": 1}, 0.02),
    "draw": ({"cards": 1}, 1),
    "declare": (IN_TURN, "together"),
    "second_chance": (IN_TURN, "dealer"),
    "showdown": (DUMMY, "high-low"),
    "order": ({}, "straight,pair,flush"),
    "lowest_straight": (RUNS, "K"),
    "best_hand": ({}, "TQ"),
    "aces_low": ({"showdown": "low"}, False),
    "suits_break_ties": ({"cards": 1}, True),
    "wild": ({}, "turned"),
    "low_wild": ({"showdown": "low"}, "K"),
    "two_wilds_lose": ({"wild": "T"}, True),
    "wild_kills": (KILLS, True),
    "killed_match": (KILLS | {"wild_kills": True}, False),
    "dummy": ({}, "lone"),
    "dummy_tie": (DUMMY, "lose"),
    "dummy_cards": (DUMMY, 3),
    "dummy_wild": (DUMMY, "T"),
    "qualifier": ({}, "ace high"),
    "qualifier_for": ({"qualifier": "pair", "weenie_pays": 2}, "lone"),
    "cap": ({}, 0.1),
    "cap_winnings": ({"cap": 0.15}, True),
    "losers": (THREE, "worst"),
    "losers_pay": (THREE, "winner"),
    "pair_multiple": ({}, 2),
    "aces_multiple": ({}, 3),
    "both_multiple": (DUMMY, 2),
    "weenie": ({}, True),
    "weenie_pays": ({"weenie": True}, "antes"),
    "weenie_tie": ({"weenie": True} | DUMMY | THREE | {"cards": 1}, "split"),
    "passing": (IN_TURN, True),
    "reante": (IN_TURN, True),
    "legs": (IN_TURN | {"cards": 1}, 1),
    "legs_hold_pot": ({"legs": 2, "cards": 1}, True),
    "fee": ({"kind": FeeForFolding} | DUMMY, 0.1),
    "needed": ({"kind": AceToWin}, True),
    "lowest": ({"kind": LowestCardWild, "cards": 3, "order": "trips,flush,pair"}, True),
    "rake": ({"kind": ShareToTheHouse}, 0.1),
}
POTS = 0.2, 1.3
every_rule = pytest.mark.parametrize("name", CASES)


def before(name):
    return load_rules("two-card-guts", **PLAIN | CASES[name][0])


def after(name):
    return before(name).replace(**{name: CASES[name][1]})


@cache
def solved(rules, pot):
    return solve(rules, pot)


def played(rules, number):
    """The table after each choice of one game, which is played at random."""
    game, rng = SeededGame(rules, 1, number, pot=1.3, max_hands=6), np.random.default_rng(number)
    while game.table.turn != OVER:
        game.act(int(rng.choice(game.table.legal_actions())))
        yield game.table


def test_every_field_has_a_case():
    assert DropRules.model_fields.keys() - {"game", "name"} <= CASES.keys()


@every_rule
def test_it_is_described(name):
    old, new = before(name), after(name)
    assert describe(new) != describe(old) and type(new).model_fields[name].description
    assert headline(new)[name] != old.phrase(name) and "=" not in headline(new)[name]
    assert name not in DropRules.model_fields or new.about(name).subject != "Other rules"


@every_rule
def test_the_solver_feels_it(name):
    def figures(rules):
        ones = (solved(rules, pot) for pot in POTS)
        return [(one.hands, [spot.values.round(4).tolist() for spot in one.spots]) for one in ones]

    assert figures(after(name)) != figures(before(name))
    assert not any(solved(after(name), pot).accuracy.missed for pot in POTS)


@pytest.mark.parametrize("name", [name for name in CASES if not after(name).exchange])
def test_the_values_are_those_of_every_deal(name):
    rules, pot = after(name), POTS[1]
    solution, spots = solved(rules, pot), declaring(rules).spots

    def pay(seat, showdowns):
        paid = showdowns.settle(rules, np.array([pot]))
        left = paid.pot[0] + rules.first_pot * paid.anted[0]
        legs = np.roll(np.broadcast_to(paid.legs, paid.cash.shape)[0], -1, axis=1)
        states, which = np.unique(np.column_stack([left, paid.over[0], legs]), False, True, axis=0)
        later = [
            size / rules.seats
            if over
            else seat_worth(rules, size, tuple(map(int, score)) * bool(rules.legs))[seat - 1]
            for size, over, *score in states
        ]
        return paid.cash[0, :, seat] - rules.ante * paid.anted[0] + np.take(later, which.ravel())

    listed = [solution.spot(spot.before, spot.seat) for spot in spots]
    values, reach = action_values(rules, np.array([spot.go_in for spot in listed]), pay)
    for number, spot in enumerate(listed):
        held = reach[number] > 1e-3
        actions = slice(IN, None) if rules.passes else slice(None)  # a pass is only bounded
        wanted = values[actions, number][:, held] / reach[number, held]
        assert spot.values[actions][:, held] == pytest.approx(wanted, abs=0.003 * pot)


@every_rule
def test_advice_gives_the_solutions_values(name, guts):
    rules, pot = after(name), POTS[1]
    settings = {"game": rules.game} | changed_rules(rules)
    Path("ours.toml").write_text("\n".join(f"{k} = {json.dumps(v)}" for k, v in settings.items()))
    solution = solved(rules, pot)
    hand = solution.hands[len(solution.hands) // 2]
    advice = json.loads(guts(f"advise {hand} ours.toml --pot {pot} --format json").out)
    wanted = {"out": solution.value_out(hand), "in": solution.value_in(hand)}
    assert advice["values"] == pytest.approx(wanted, abs=0.003 * pot)


@every_rule
def test_the_card_costs_no_more_than_it_says(name):
    rules = after(name)
    card = make_card(rules, POTS if rules.exchange else ())
    for solution in (solved(rules, pot) for pot in POTS):
        lost = np.zeros(rules.seats)
        for spot in solution.spots:
            actions = [int(word == "in") for word in spot.before]
            departs = spot.go_in - card.go_in(solution.pot, solution.score, spot.seat or 0, actions)
            lost[spot.seat or 0] += spot.extra["reach"] @ (departs * spot.gain) / solution.pot
        assert lost.max() <= card.cost + 1e-3


@every_rule
def test_the_page_holds_figures_for_any_pot(name):
    rules, pot = after(name), POTS[1]
    page, first = page_table(rules), solved(rules, POTS[0])
    states = page.states(make_playbook(first), page.keys(first)[0], up_to=2)
    pots, values = zip(*sorted({each.pot: each.values[0] for each in states}.items()), strict=True)
    if page.pots() == "any":
        drawn = values[0] * pot / pots[0]
    else:
        drawn = np.apply_along_axis(lambda by_pot: np.interp(pot, pots, by_pot), 0, values)
    assert drawn == pytest.approx(solved(rules, pot).spots[0].values, abs=0.01 * pot)


@every_rule
def test_narration_says_that_you_win_only_when_you_do(name):
    wins = 0
    for number in range(12):
        teller, told = None, 0
        for table in played(after(name), number):
            teller = teller or narrator(table, 0)
            news = " ".join(teller.news(table.view(0)))
            results, told = table.results[told:], len(table.results)
            won = any(r.settlement.winners[:, r.players.index(0)].any() for r in results)
            assert (
                bool(
                    re.search(
                        r"\b[Yy]ou(, player \d)* (and (player \d|the table) )?(win|tie)\b", news
                    )
                )
                == won
            ), news
            wins += won
    assert wins


@every_rule
def test_the_batched_tables_pay_as_one_table_does(name):
    rules, rng = after(name), np.random.default_rng(0)
    many = BatchedGuts(rules, 6, seed=1, pot=1.3, max_hands=6, games=range(6))
    ones, money = [SeededGame(rules, 1, n, 1.3, 6) for n in range(6)], np.zeros((6, rules.seats))
    while len(many):
        views = many.views()
        actions = (rng.random(views.legal.shape) * views.legal).argmax(axis=1)
        for table in np.flatnonzero(views.asked):
            one = ones[many.games[table]]
            seen = one.table.observation(one.table.view(one.table.turn))
            assert views.features()[table] == pytest.approx(seen)
            one.act(actions[table])
        outcome = many.step(actions)
        money[outcome.game] += outcome.rewards
    assert money == pytest.approx(np.array([one.table.money for one in ones]))


@every_rule
def test_openspiel_loads_it_and_its_bounds_hold(name):
    rules = after(name)
    game = pyspiel.load_game(str(spiel_game(rules, pot=1.3, max_hands=6)))
    assert game.rules == rules
    for number in range(12):
        *_, table = played(rules, number)
        assert game.min_utility() <= min(table.money) and max(table.money) <= game.max_utility()
        zero_sum = game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
        assert not zero_sum or sum(table.money) == pytest.approx(0, abs=1e-9)


def test_openspiels_bounds_allow_for_a_fee_far_above_the_pot():
    rules = before("fee").replace(fee=5)
    game = SeededGame(rules, max_hands=1)
    game.act_together([0, 1])
    assert spiel_game(rules, max_hands=1).min_utility() <= game.table.money[0] < -2


def test_a_kind_that_two_modules_define_is_not_guessed():
    twins = [type("Twin", (DropRules,), {"__module__": module}) for module in ("mine", "yours")]
    with pytest.raises(InputError, match="two modules"):
        spiel_game(load_rules(kind=twins[0]))
