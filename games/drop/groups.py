"""Which cards play alike in a drop game, when declaring and at the showdown."""

from collections.abc import Callable, Iterator
from math import comb

import numpy as np

from games.arrays import Ints
from games.cards import SUITS, WILD, every_holding
from games.drop.rules import DropRules
from games.drop.strength import flushes_count, hand_in, strength
from games.errors import InputError
from games.grouping import (
    MOST_ROWS,
    Groups,
    group_holdings,
    label_numbers,
    split_groups,
    tallying,
    with_public,
)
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


class RankMemo:
    """Levels of hands of over five cards, which are too many to list and slow to rank.

    Most cannot hold a flush, and so go by their labels alone. Each such level is found once.
    """

    def __init__(self, rules: DropRules, way: Way, rank: Callable[[Ints], Ints]) -> None:
        self._rank, cards = rank, np.arange(len(rules.deck))
        self._tally = tallying(label_numbers(labels(rules)), 0 * cards[None], rules.hand_size)
        self._levels = np.full(self._tally.steps[-1].max() + 1, -1)
        # Four bits count each suit's cards, wild ones too. From three, the fifth sets the top bit.
        wild = rules.wild_cards(cards[:, None], way)[:, 0]
        self._suits = np.where(wild, 0x1111, 1 << 4 * (cards % rules.suits))
        self._suits *= flushes_count(rules, way)

    @staticmethod
    def serves(rules: DropRules) -> bool:
        by_place = rules.public_cards > rules.common or rules.wild_kills
        return rules.hand_size > FULL_HAND and not (by_place or ranks_its_own_way(rules))

    def __call__(self, rows: Ints) -> Ints:
        tally = self._tally(rows)
        suits = sum(self._suits.take(rows[..., place]) for place in range(rows.shape[-1]))
        levels, may_flush = np.asarray(self._levels[tally]), (suits + 0x3333) & 0x8888 > 0
        unknown = may_flush | (levels < 0)
        levels[unknown] = self._rank(rows[unknown])
        self._levels[tally[unknown & ~may_flush]] = levels[unknown & ~may_flush]
        return levels


def declaring_hands(rules: DropRules) -> Hands:
    """In no particular order."""
    way, deck = rules.ways[0], rules.deck
    split = _ranks_and_flush_fall_short(rules, way)
    # One card is as likely to make a flush in any suit.
    by_suit = _suits_break_ties(rules) or (flushes_count(rules, way) and rules.cards > 1)
    by_suit &= not split
    draws = by_suit and bool(rules.exchange) and rules.cards > 2
    groups = group_holdings(deck, rules.cards, by_suit, _suitless(rules), labels(rules), draws)
    if rules.public_cards:
        groups = with_public(groups, labels(rules))
    if not split:
        named = _suitless(rules), labels(rules), rules.public_cards
        return Hands(deck, groups, by_suit, *named, flush_draws=draws)
    if comb(len(deck), rules.cards) * len(deck) ** rules.public_cards > MOST_ROWS:
        raise _too_many("deal fewer cards before declaring, or leave flushes out of order")
    own_way = ranks_its_own_way(rules)
    key = _futures if own_way else _live_suits
    parts = split_groups(groups, len(deck), rules.cards, lambda rows: key(rules, rows))
    by_suit = len(parts.counts) > len(groups.counts)
    flushes = flushes_count(rules, way)
    return Hands(deck, parts, by_suit, "", labels(rules), rules.public_cards, True, flushes)


def filled(rules: DropRules, held: Ints, every: int = 1) -> Iterator[Ints]:
    """[holding, way to fill it, card], for some of `held` at a time: with any `draw` dealt.

    With `every`, only that one in so many of the ways is listed.
    """
    size = len(rules.deck)
    draws = every_holding(size - held.shape[1], rules.draw)[::every]
    for some in np.array_split(held, min(1 + len(held) * len(draws) // _FILLED_AT_ONCE, len(held))):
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
    return np.asarray((1 << (WIDTH + 1) * np.arange(len(SUITS))[: len(live)]) @ np.sort(live, 0))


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
