"""How strong a row of cards is under a drop game's rules. Leading axes are hands."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from games.arrays import Bools, Ints
from games.cards import SUITS, Deck
from games.drop.rules import DropRules
from games.drop.wilds import wilds
from games.grouping import group_holdings
from games.ranking import BEST_LOW, FLUSHES, FULL_HAND, Ranker, Way, holdings_of

# Strengths beyond the ranker's own. Two wild cards that lose keep their order, below zero.
BEST_HAND = BEST_LOW
_TWO_WILDS = -2 * BEST_LOW
DEAD = -4 * BEST_LOW  # of a hand that cannot win


@lru_cache(maxsize=64)
def ranker(rules: DropRules, way: Way) -> Ranker:
    if way == "low":
        return Ranker("low", ranks=rules.deck.ranks, aces_low=rules.aces_low)
    types, run = rules.hand_types, rules.playing_size
    return Ranker("high", "", rules.deck.ranks, types, run, rules.lowest_straight)


def flushes_count(rules: DropRules, way: Way) -> bool:
    return bool(FLUSHES & set(rules.hand_types)) and way == "high" and rules.suits > 1


def hand_in(rules: DropRules, way: Way, rows: Ints, dummy: bool = False) -> tuple[Ints, Bools]:
    """The cards of a row that make its hand, and which of those are wild."""
    public = rows.shape[-1] - 1 if dummy else rules.cards  # its place in the row
    cards = np.delete(rows, public, axis=-1) if rules.public_cards > rules.common else rows
    wild = rules.wild_cards(cards, way)
    if rules.wilds(way).turned:
        wild = wild | (cards // rules.suits == rows[..., public, None] // rules.suits)
    if dummy and rules.dummy_wild:
        wild = wild | wilds(rules.dummy_wild).among(rules.deck, cards)
    return cards, wild


def strength(rules: DropRules, way: Way, rows: Ints) -> Ints:
    cards, wild = hand_in(rules, way, rows)
    found = rules.rerank(_as_ranked(rules, way, cards, wild), cards, way)
    if not rules.wild_kills:
        return found
    face_up = [hand_in(rules, each, rows)[1][..., -rules.draw :] for each in rules.ways]
    return np.where(np.any(face_up, axis=(0, -1)), DEAD, found)


def dummy_strength(rules: DropRules, way: Way, rows: Ints) -> Ints:
    """It plays as many of its cards as a player does. The ranker itself picks the best five."""
    cards, wild = hand_in(rules, way, rows, dummy=True)
    held = range(cards.shape[-1])
    picks = [held] if rules.playing_size == FULL_HAND else combinations(held, rules.playing_size)
    found = [_as_ranked(rules, way, cards[..., pick], wild[..., pick]) for pick in map(list, picks)]
    return rules.rerank(np.max(found, axis=0), cards, way)


def possible_strengths(rules: DropRules, way: Way) -> Ints:
    """Every strength that the switches can give a hand, and perhaps more."""
    deck = Deck(rules.deck.ranks, len(SUITS), jokers=1)
    hands = group_holdings(deck, rules.playing_size, True).examples
    found = ranker(rules, way).strength(holdings_of(deck, hands, hands == len(deck) - 1))
    if rules.best_hand:
        found = np.append(found, _as_best_hand(rules, found))
    if rules.two_wilds_lose:
        found = np.append(found, found + _TWO_WILDS)
    return np.append(found, [DEAD] * rules.wild_kills).astype(np.int64)


def _as_ranked(rules: DropRules, way: Way, cards: Ints, wild: Bools) -> Ints:
    deck = rules.deck
    if deck.numbered:
        return np.asarray(cards[..., 0] if way == "high" else len(deck) - cards[..., 0], np.int64)
    found = ranker(rules, way).strength(holdings_of(deck, cards, wild))
    if rules.suits_break_ties:
        found = found * deck.suits + cards[..., 0] % deck.suits
    if rules.best_hand:
        found = np.where(_holds_best_hand(rules, cards, wild), _as_best_hand(rules, found), found)
    if rules.two_wilds_lose:
        found = found + _TWO_WILDS * (wild.sum(axis=-1) >= 2)
    return np.asarray(found)


def _as_best_hand(rules: DropRules, found: Ints) -> Ints:
    """Where it leaves cards over, those decide between two such hands."""
    return np.asarray(BEST_HAND + found * (len(rules.best_hand) < rules.playing_size))


def _holds_best_hand(rules: DropRules, cards: Ints, wild: Bools) -> Bools:
    """Only in a hand of two cards may a wild card stand for one of its ranks."""
    stands_in = wild & (rules.hand_size == 2 and set(rules.best_hand) <= set(rules.deck.ranks))
    ranks = np.array([rank for rank, _ in rules.deck.faces])
    missing = (
        (rules.best_hand.count(rank) - ((ranks == rank)[cards] & ~stands_in).sum(axis=-1)).clip(0)
        for rank in set(rules.best_hand)
    )
    return np.asarray(sum(missing) <= stands_in.sum(axis=-1))
