"""An exact reply to the last round after a showdown at two seats, counted over every deal.

It asks the bot through its ordinary views, and pays by the rules' own settlement.
"""

from copy import copy
from itertools import combinations

import numpy as np

from games.arrays import Floats, Ints
from games.cards import Cards
from games.ranking import holding
from games.rounds import RoundsRules, RoundsTable
from games.rounds.settlement import antes, settle
from games.table import CHANCE
from solver.rounds.playbooks import RoundsPlaybook
from solver.rounds.strategy import Networks
from solver.rounds.tables import new_tables


def before_the_last_cards(rules: RoundsRules, rng: np.random.Generator) -> RoundsTable:
    """At a random pot and score. Both stay out, and then meet in the last round but one."""
    while True:
        table = RoundsTable(rules, rules.first_pot * rng.uniform(1, 5), max_hands=1)
        if rules.legs:
            table.legs = tuple(rng.integers(rules.legs_to_win, size=2).tolist())
        way = int(rng.integers(1, rules.pots + 1))
        for action in [0, 0] * (len(rules.rounds) - 2) + [way, way]:
            while table.turn == CHANCE:
                table.deal(rng.permutation(table.cards_left())[: table.cards_wanted].tolist())
            table.act(action)
        if table.turn == CHANCE:
            return table


def _bot_play(
    book: RoundsPlaybook, table: RoundsTable, draws: list[Cards]
) -> tuple[Floats, Floats]:
    """Seat 0's by [draw, action], and the dealer's by [action before, draw, action]."""
    first, second = [], []
    for draw in draws:
        other = next(each for each in draws if not set(each) & set(draw))
        first.append(book.chances(_dealt(table, draw, other).view(0)))
        for action in range(len(book.rules.actions)):
            dealt = _dealt(table, other, draw)
            dealt.act(action)
            second.append(book.chances(dealt.view(1)))
    return np.array(first), np.reshape(second, (len(draws), len(first[0]), -1)).swapaxes(0, 1)


def _dealt(table: RoundsTable, *draws: Cards) -> RoundsTable:
    dealt = copy(table)
    for draw in draws:
        dealt.deal(draw)
    return dealt


def _payoffs(book: RoundsPlaybook, table: RoundsTable, draws: list[Cards]) -> Floats:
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
        worth = (
            result.cash[0] - ante.sum() + _later_deals(book, result.pots + 2 * ante, result.legs)
        )
        found[tuple(declared)] += worth * (signs[declared[0] - 1] == sign - 1)
    return np.asarray(found * apart / apart.sum())


def _later_deals(book: RoundsPlaybook, pots: Floats, legs: Ints) -> float:
    """By the strategy's outlook. Seat 0 deals next."""
    if not pots.any():
        return 0
    table = new_tables(book.rules, np.zeros(1, np.uint64), score=legs[::-1].tolist())
    table["pots"][0, : len(pots)] = pots
    assert isinstance(book.strategy, Networks)
    return float(pots.sum() - book.strategy.critic(table)[0])


def reply_gain(book: RoundsPlaybook, table: RoundsTable) -> float:
    """In the better seat for it, as a share of the pot."""
    draws = list(combinations(table.cards_left(), table.cards_wanted))
    (first, second), won = _bot_play(book, table, draws), _payoffs(book, table, draws)
    by_first = np.einsum("abij,ajb->ia", won, second)
    by_second = np.einsum("abij,ia->ajb", won, first)
    by_second = by_second.sum(axis=0) if book.rules.together else by_second
    value = (first * by_first).sum()
    gains = by_first.max(axis=1).sum() - value, value - by_second.min(axis=-1).sum()
    return float(max(gains) / table.pot)
