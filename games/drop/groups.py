"""Which cards play alike in a drop game, when declaring and at the showdown."""

from collections.abc import Iterator
from functools import partial
from math import comb

import numpy as np

from games.arrays import Ints
from games.cards import WILD, every_holding
from games.drop.rules import DropRules
from games.drop.strength import flushes_count, hand_in, strength
from games.errors import InputError
from games.grouping import MOST_ROWS, Groups, group_holdings, split_groups, with_public
from games.hands import Hands
from games.ranking import FULL_HAND, WIDTH, Way

MOST_FILLED = 30_000_000  # hands, times the ways to fill each
_FILLED_AT_ONCE = 100_000


def ranks_its_own_way(rules: DropRules) -> bool:
    """Whether a subclass changes the ranking, so that nothing can be assumed of it."""
    kind = type(rules)
    return (kind.rerank, kind.wild_cards) != (DropRules.rerank, DropRules.wild_cards)


def labels(rules: DropRules) -> tuple[str, ...]:
    """By card: what a hand's name calls it. That is its rank, unless it is wild by name or suit."""
    ways = [rules.wilds(way) for way in rules.ways]
    rank_matters = rules.best_hand or any(way.lowest or way.turned for way in ways)
    named = [[way.names(face) for way in ways] for face in rules.deck.faces]
    return tuple(
        WILD if all(its) and not rank_matters else rank + suit * any(its)
        for (rank, suit), its in zip(rules.deck.faces, named, strict=True)
    )


def showdown_groups(rules: DropRules, way: Way) -> Groups | None:
    """Whole hands that are sure to tie; None where such hands are too many, or go by place."""
    if rules.hand_size > FULL_HAND or rules.public_cards or rules.wild_kills:
        return None
    if _ranks_and_flush_fall_short(rules, way):
        return group_holdings(rules.deck, rules.hand_size, False, labels=None)
    by_suit = flushes_count(rules, way) or _suits_break_ties(rules)
    return group_holdings(rules.deck, rules.hand_size, by_suit, _suitless(rules), labels(rules))


def declaring_hands(rules: DropRules) -> Hands:
    """In no particular order."""
    way, deck, named = rules.ways[0], rules.deck, labels(rules)
    split, flushes = _ranks_and_flush_fall_short(rules, way), flushes_count(rules, way)
    # One card is as likely to make a flush in any suit.
    by_suit = not split and (_suits_break_ties(rules) or (flushes and rules.cards > 1))
    draws = by_suit and bool(rules.exchange) and rules.cards > 2
    groups = group_holdings(deck, rules.cards, by_suit, _suitless(rules), named, draws)
    if rules.public_cards:
        groups = with_public(groups, named)
    hands = partial(Hands, deck, rules.cards, labels=named, public=rules.public_cards)
    if not split:
        return hands(by_suit, _suitless(rules), flush_draws=draws, groups=groups)
    if comb(len(deck), rules.cards) * len(deck) ** rules.public_cards > MOST_ROWS:
        raise _too_many("deal fewer cards before declaring, or leave flushes out of order")
    key = _futures if ranks_its_own_way(rules) else _live_suits
    parts = split_groups(groups, len(deck), rules.cards, partial(key, rules))
    by_suit = len(parts.counts) > len(groups.counts)
    return hands(by_suit, split=True, flushes=flushes, groups=parts)


def filled(rules: DropRules, held: Ints, every: int = 1) -> Iterator[Ints]:
    """[holding, way to fill it, card], for some of `held` at a time: with any `draw` dealt.

    With `every`, only that one in so many of the ways is listed.
    """
    size = len(rules.deck)
    draws = every_holding(size - held.shape[1], rules.draw)[::every]
    batches = 1 + len(held) * len(draws) // _FILLED_AT_ONCE
    for some in np.array_split(held, min(batches, len(held))):
        gone = (some[:, :, None] == np.arange(size)).any(axis=1)
        left = np.argsort(gone, axis=1, kind="stable").astype(np.int16)
        first = np.broadcast_to(some[:, None], (len(some), len(draws), some.shape[1]))
        yield np.concatenate([first.astype(np.int16), left[:, draws]], axis=-1)


def ways_to_fill(rules: DropRules) -> int:
    return comb(len(rules.deck) - rules.cards - rules.public_cards, rules.draw)


def _ranks_and_flush_fall_short(rules: DropRules, way: Way) -> bool:
    """Whether it is not enough to know a hand's ranks, and if they are all of one suit."""
    partly_suited = rules.wilds(way).lowest or rules.public_cards or rules.hand_size > FULL_HAND
    return ranks_its_own_way(rules) or (flushes_count(rules, way) and bool(partly_suited))


def _suits_break_ties(rules: DropRules) -> bool:
    return rules.suits_break_ties and rules.suits > 1


def _suitless(rules: DropRules) -> str:
    """Two cards are called suited by what is printed on them, wild or not."""
    way = rules.ways[0]
    return rules.wilds(way).ranks if flushes_count(rules, way) and rules.hand_size > 2 else ""


def _live_suits(rules: DropRules, rows: Ints) -> Ints:
    """[row]: the ranks held in each suit that can still make a flush, whichever suits those are."""
    cards, wild = hand_in(rules, "high", rows)
    may_turn_natural = bool(rules.draw and rules.wilds("high").lowest)
    bits, live = 1 << (cards // rules.suits).astype(np.int64), []
    for suit in range(rules.suits):
        suited = cards % rules.suits == suit
        ranks = (bits * (suited & (~wild | may_turn_natural))).sum(axis=-1)
        live.append(ranks * ((suited | wild).sum(axis=-1) + rules.draw >= rules.playing_size))
    digits = 1 << (WIDTH + 1) * np.arange(rules.suits)
    return np.asarray(digits @ np.sort(live, axis=0))


def _futures(rules: DropRules, rows: Ints) -> Ints:
    """[row]: a fingerprint of the strengths that it can come to, and how often."""
    if len(rows) * ways_to_fill(rules) > MOST_FILLED:
        raise _too_many("a ranking of your own needs fewer cards")
    prints = []
    for some in filled(rules, rows):
        mixed = np.zeros(some.shape[:2], np.int64)
        for way in rules.ways:
            mixed = (mixed + strength(rules, way, some)) * 0x2545F4914F6CDD1D
            mixed ^= mixed >> 29
        prints.append(mixed.sum(axis=1))
    return np.concatenate(prints)


def _too_many(cure: str) -> InputError:
    return InputError(f"these rules have too many different hands to list: {cure}")
