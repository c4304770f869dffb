"""The last round after a showdown at two seats, against a reply that is counted over every deal."""

from copy import copy
from itertools import combinations

import numpy as np
import pytest

from games import new_table
from games.ranking import holding
from games.rounds.settlement import antes, settle
from games.table import CHANCE
from solver import make_playbook
from solver.rounds.tables import new_tables


def before_the_last_cards(rules, rng):
    """At a random pot and score. Both stay out, and then meet in the last round but one."""
    while True:
        table = new_table(rules, rules.first_pot * rng.uniform(1, 5), max_hands=1)
        if rules.legs:
            table.legs = tuple(rng.integers(rules.legs_to_win, size=2).tolist())
        way = int(rng.integers(1, rules.pots + 1))
        for action in [0, 0] * (len(rules.rounds) - 2) + [way, way]:
            while table.turn == CHANCE:
                table.deal(rng.choice(table.cards_left(), table.cards_wanted, replace=False))
            table.act(action)
        if table.turn == CHANCE:
            return table


def bot_play(book, table, draws):
    """Seat 0's by [draw, action], and the dealer's by [action before, draw, action]."""
    first, second = [], []
    for draw in draws:
        other = next(each for each in draws if not set(each) & set(draw))
        for hands, found in [((draw, other), first), ((other, draw), second)]:
            dealt = copy(table)
            for hand in hands:
                dealt.deal(hand)
            if found is first:
                first.append(book.chances(dealt.view(0)))
            for action in dealt.legal_actions() if found is second else ():
                (after := copy(dealt)).act(action)
                second.append(book.chances(after.view(1)))
    return np.array(first), np.reshape(second, (len(draws), len(first[0]), -1)).swapaxes(0, 1)


def payoffs(book, table, draws):
    """[action, action, draw, draw] -> what seat 0 wins, times the chance of the draws."""
    rules, last = book.rules, len(book.rules.rounds) - 1
    held = [[holding(rules.deck, shown + draw) for draw in draws] for shown in table.held]
    strengths = [
        rules.ranker(last, way).strength(np.array(held)) for way in rules.schedule[last].ways
    ]
    signs = np.array([np.sign(own[:, None] - theirs) for own, theirs in strengths])
    cards = np.array([holding(rules.deck, draw) for draw in draws])
    apart = cards[:, None] & cards == 0
    found = np.zeros((len(rules.actions), len(rules.actions), *apart.shape))
    for *declared, sign in np.ndindex(*found.shape[:2], 3):
        hands = np.array([[1 + sign, 2]] * rules.pots)
        result = settle(
            rules, np.array(table.pots), np.array(declared), hands, np.array(table.legs)
        )
        ante = antes(rules, result.pots, last)
        worth = result.cash[0] - ante.sum() + later_deals(book, result.pots + 2 * ante, result.legs)
        found[tuple(declared)] += worth * (signs[declared[0] - 1] == sign - 1)
    return found * apart / apart.sum()


def later_deals(book, pots, legs):
    """By the strategy's outlook. Seat 0 deals next."""
    if not pots.any():
        return 0
    table = new_tables(book.rules, np.zeros(1, np.uint64), score=legs[::-1].tolist())
    table["pots"][0, : len(pots)] = pots
    return pots.sum() - book.strategy.critic(table)[0]


@pytest.mark.parametrize(
    ("game", "deals"), [("guts-high-low", 8), ("napalm", 1), ("three-five-seven", 1)]
)
def test_a_reply_to_the_last_round_after_a_showdown_gains_next_to_nothing(game, deals, solved):
    book, rng = make_playbook(solved(game, 2)), np.random.default_rng(1)
    for _ in range(deals):
        assert reply_gain(book, before_the_last_cards(book.rules, rng)) < 0.002


def reply_gain(book, table):
    """In the better seat for it, as a share of the pot."""
    draws = list(combinations(table.cards_left(), table.cards_wanted))
    (first, second), won = bot_play(book, table, draws), payoffs(book, table, draws)
    by_first = np.einsum("abij,ajb->ia", won, second)
    by_second = np.einsum("abij,ia->ajb", won, first)
    by_second = by_second.sum(axis=0) if book.rules.together else by_second
    value = (first * by_first).sum()
    return max(by_first.max(axis=1).sum() - value, value - by_second.min(axis=-1).sum()) / table.pot
