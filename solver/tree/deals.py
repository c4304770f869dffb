"""The deal as the evaluator sees it: decks from which hands are dealt independently."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from games.arrays import Floats, Ints
from games.drop import DropRules
from games.drop.ranking import hands, rankings
from solver.signed_decks import Suits, deck_count, signed_decks


@dataclass(frozen=True, eq=False)
class Holdings:
    """A holding is the hand that a player declares with, and its level at the showdown."""

    index: Ints  # [card] or [card, card] -> holding; any drawn card comes second
    hand: Ints  # [holding]
    level: Ints  # [holding], never falling
    most_tied: int  # the most players who can really hold one level at once

    @property
    def levels(self) -> int:
        return int(self.level[-1]) + 1

    @cached_property
    def level_ends(self) -> Ints:
        """[level]: its last holding."""
        return np.cumsum(np.bincount(self.level)) - 1

    @cached_property
    def to_hands(self) -> Floats:
        """[holding, hand]: multiply by this to sum over each hand's holdings."""
        return np.eye(self.hand.max() + 1)[self.hand]


@dataclass(frozen=True, eq=False)
class Deals:
    """Signed decks whose weighted sum is the real deal, or is near it."""

    weights: Floats  # [deck]
    chances: Floats  # [deck, holding]
    most_tied: int  # a greater tie is valued by extrapolation

    def split(self, decks: int) -> list["Deals"]:
        parts = (slice(start, start + decks) for start in range(0, len(self.weights), decks))
        return [replace(self, weights=self.weights[p], chances=self.chances[p]) for p in parts]


@lru_cache(maxsize=64)
def holdings(rules: DropRules) -> Holdings:
    level, hand = rankings(rules)[0].level, hands(rules).index.copy()
    if rules.draw:
        hand = np.broadcast_to(hand[:, None], level.shape)
    elif rules.cards == 2:
        # A signed deck can deal one card twice. Call that the pair, if the deck has one.
        ranks = np.array([rules.deck.rank(card) for card in range(len(hand))])
        np.fill_diagonal(hand, np.where(ranks == ranks[:, None], hand, 0).max(axis=1).clip(0))
    levels = [ranking.level.ravel() for ranking in rankings(rules)]
    kinds, index = np.unique([*levels, hand.ravel()], axis=1, return_inverse=True)
    cards_at = np.bincount(np.concatenate([np.unique(row) for row in level]))
    most_tied = min(rules.seats, max(int(cards_at.max()) // rules.hand_size, 1))
    return Holdings(index.reshape(level.shape), kinds[-1], kinds[0], most_tied)


def exact_order(rules: DropRules) -> int:
    return rules.cards_needed // 2


@lru_cache(maxsize=8)
def deals(rules: DropRules, order: int) -> Deals:
    """Card removal among any 2 * order + 1 cards. Order 0 deals each hand from a fresh deck."""
    held = holdings(rules)
    if order == 0:
        index = held.index
        real = index[~np.eye(len(index), dtype=bool)] if index.ndim == 2 else index
        chances = np.bincount(real, minlength=len(held.hand)) / len(real)
        return Deals(np.ones(1), chances[None], held.most_tied)
    decks = signed_decks(rules.deck, rules.cards_needed, order, _suits(rules))
    return Deals(decks.weights, decks.chances_of(held.index), held.most_tied)


def work_per_deck(rules: DropRules) -> int:
    """How many numbers the evaluator holds for one deck at one pot."""
    held = holdings(rules)
    spots = 2**rules.seats if rules.declare == "in-turn" else rules.seats**2
    return spots * (held.most_tied + 1) * held.levels


def affordable_order(rules: DropRules, work: float) -> int:
    """The highest order whose decks take no more than `work`; 20 million is about a second."""
    decks = work / work_per_deck(rules)
    orders = range(exact_order(rules) + 1)
    return max((o for o in orders if deck_count(rules.deck, o, _suits(rules)) <= decks), default=0)


def _suits(rules: DropRules) -> Suits:
    if rules.suits_break_ties:
        return "ranked"
    flushes = "flush" in rankings(rules)[0].types
    return "alike" if flushes and rules.suits > 1 else "ignored"
