"""What keeps draw to: against video poker's published return, and against listing the draws."""

from itertools import combinations

import numpy as np
import pytest

from games import load_rules
from games.cards import every_holding
from games.drop.ranking import hands, rankings
from games.ranking import HandType, card_bits
from solver.drop.exchange.draws import Draws

NINE_SIX = {
    HandType.TWO_PAIR: 2,
    HandType.TRIPS: 3,
    HandType.STRAIGHT: 4,
    HandType.FLUSH: 6,
    HandType.FULL_HOUSE: 9,
    HandType.QUADS: 25,
    HandType.STRAIGHT_FLUSH: 50,
}


def test_the_best_keeps_at_jacks_or_better_return_the_published_share() -> None:
    rules = load_rules("five-card-draw")
    (ranking,) = rankings(rules)
    pays = [
        NINE_SIX.get(made.kind, made.kind == HandType.PAIR and made.ranks in "JQKA")
        for made in ranking.made_by_level
    ]
    worth, grade = np.unique([*pays[:-1], 800], return_inverse=True)
    draws = Draws(rules.deck, 5, lambda cards: grade[ranking.of(cards)], len(worth))
    every = every_holding(52, 5)
    patterns = draws.pattern(sum(card_bits(rules.deck)[cards] for cards in every.T))
    _, first, ways = np.unique(patterns, return_index=True, return_counts=True)
    best = draws.means(every[first], worth[:, None]).max(axis=0)[:, 0]
    assert len(first) == 134_459
    assert best @ ways / ways.sum() == pytest.approx(0.995439, abs=5e-7)


def test_no_keep_draws_a_card_that_was_thrown() -> None:
    rules = load_rules("monte-carlo", exchange=3, ranks="9TJQKA", suits=3, jokers=2, seats=2)
    (ranking,), dealt = rankings(rules), hands(rules).examples[::7]
    levels = np.arange(len(ranking))[:, None] ** 2.0
    found = Draws(rules.deck, 3, ranking.of, len(ranking)).means(dealt, levels)
    for throw, (hand, cards) in zip(np.arange(len(dealt)) % 8, enumerate(dealt), strict=True):
        kept = [card for place, card in enumerate(cards) if not throw >> place & 1]
        stock = sorted({*range(len(rules.deck))} - {*cards})
        drawn = np.array([[*kept, *new] for new in combinations(stock, 3 - len(kept))])
        assert found[throw, hand, 0] == pytest.approx(levels[ranking.of(drawn)].mean())
