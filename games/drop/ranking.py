"""A drop game's hands, and the level of each at the showdown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.cards import Deck, every_holding
from games.drop.rules import DropRules
from games.grouping import Lookup, group_holdings
from games.hand_words import card_words, made_words, spelled, type_words
from games.hands import Hands
from games.ranking import BEST_LOW, POKER_ORDER, SETS, HandType, Made, Ranker, card_bits, holding

# Strengths beyond the ranker's own. Two wild cards that lose keep their order, below zero.
_BEST_HAND = BEST_LOW
_TWO_WILDS = -2 * BEST_LOW


class _Judging(NamedTuple):
    """The rules that bear on one way to win. Tables that agree on these share the work."""

    deck: Deck
    size: int
    ranker: Ranker
    suits_break_ties: bool
    best_hand: str
    two_wilds_lose: bool
    pair_multiple: int
    aces_multiple: int

    @property
    def flushes(self) -> bool:
        counted = {HandType.FLUSH, HandType.STRAIGHT_FLUSH} & set(self.ranker.order)
        return bool(counted) and self.ranker.way == "high" and self.deck.suits > 1

    @property
    def suitless(self) -> str:
        """Two cards are called suited by what is printed on them, wild or not."""
        return self.ranker.wild if self.flushes and self.size > 2 else ""


@dataclass(frozen=True, eq=False)
class Ranking:
    """One way to win, high or low. Hands on one level tie, and a higher level wins."""

    judging: _Judging
    of: Lookup  # cards [..., card] -> level; they must differ, and take any order
    strengths: Ints  # by level
    examples: Ints  # [level, card]: one way to hold each
    uses_suits: bool  # whether a level depends on more than ranks

    @cached_property
    def types(self) -> tuple[str, ...]:
        """By level: "pair", "high card" and so on."""
        way, levels = self.judging.ranker.way, zip(self._made, self.strengths, strict=True)
        if self.judging.size == 1:
            return (type_words(HandType.NO_PAIR, way),) * len(self.strengths)
        return tuple(
            type_words(made.kind, way) if made else "best hand" if strength > 0 else "two wilds"
            for made, strength in levels
        )

    @cached_property
    def multiples(self) -> Ints:
        """By level: the pots that losing to it costs. Any larger set counts as a pair."""
        pair, aces = self.judging.pair_multiple, self.judging.aces_multiple
        multiples = np.ones_like(self.strengths)
        for level, made in enumerate(self._made if max(pair, aces) > 1 else ()):
            if made and made.kind in SETS:
                multiples[level] = max(pair, aces) if made.ranks[0] == "A" else pair
        return multiples

    @cached_property
    def _made(self) -> tuple[Made | None, ...]:
        """By level. None for a single card, and for a hand that a special rule places."""
        ranker, poker = self.judging.ranker, self.judging.size > 1
        return tuple(
            ranker.unpack(strength) if poker and 0 < strength < _BEST_HAND else None
            for strength in self.strengths.tolist()
        )

    def mean_levels(self, held: Ints) -> Floats:
        """[holding]: the level of each of [holding, card], over every way to fill the hand."""
        deck_size, to_come = len(self.judging.deck), self.judging.size - held.shape[1]
        if not to_come:
            return self.of(held).astype(np.float64)
        draws, means = every_holding(deck_size - held.shape[1], to_come), []
        for cards in held:
            drawn = np.delete(np.arange(deck_size), cards)[draws]
            means.append(self.of(np.hstack([np.tile(cards, (len(draws), 1)), drawn])).mean())
        return np.array(means)

    def made(self, cards: Sequence[int]) -> Made | None:
        """What the cards make. While more are to come, only sets count."""
        judging = self.judging
        if len(cards) == judging.size:
            return self._made[self.of.one(cards)]
        ranker = replace(judging.ranker, order=POKER_ORDER)
        return ranker.unpack(int(ranker.strength(np.array(holding(judging.deck, cards)))))

    def words(self, cards: Sequence[int]) -> str:
        """Such as "ace-nine high". Small cards go unsaid if they are as weak as they can be."""
        judging, way = self.judging, self.judging.ranker.way
        if len(cards) == 1:
            return card_words(judging.deck, cards[0], judging.suits_break_ties)
        if len(cards) < judging.size and (made := self.made(cards)):
            # Every rank may matter once the hand is filled.
            suited = self.uses_suits and len({judging.deck.faces[c][1] for c in cards}) == 1
            return made_words(made, made, way) + " suited" * suited
        level = self.of.one(cards)
        if made := self._made[level]:
            return made_words(made, self._made[level - 1] if level else None, way)
        return spelled(judging.best_hand) if self.strengths[level] > 0 else "two wild cards"


@lru_cache(maxsize=256)
def rankings(rules: DropRules) -> tuple[Ranking, ...]:
    """Each way that the pot is won: one, or high and then low."""
    return tuple(map(_ranking, _judgings(rules)))


@lru_cache(maxsize=256)
def hands(rules: DropRules) -> Hands:
    """The hands that a player declares with. Cards still to come count at their mean level."""
    return _hands(_judgings(rules)[0], rules.cards)


@lru_cache(maxsize=32)
def strengths(rules: DropRules) -> tuple[Floats, ...]:
    """For each of `rankings`, the level of each of `hands`: its mean, if cards are to come."""
    return tuple(ranking.mean_levels(hands(rules).examples) for ranking in rankings(rules))


def _judgings(rules: DropRules) -> list[_Judging]:
    high = Ranker(
        "high",
        rules.wild,
        rules.deck.ranks,
        rules.hand_types,
        rules.hand_size,
        rules.lowest_straight,
    )
    low = Ranker("low", rules.low_wild, rules.deck.ranks, aces_low=rules.aces_low)
    return [
        _Judging(
            rules.deck,
            rules.hand_size,
            ranker,
            rules.suits_break_ties and rules.suits > 1,
            rules.best_hand,
            rules.two_wilds_lose,
            rules.pair_multiple,
            rules.aces_multiple,
        )
        for ranker in (high, low)
        if ranker.way in rules.showdown
    ]


@lru_cache(maxsize=32)
def _ranking(judging: _Judging) -> Ranking:
    uses_suits = judging.flushes or judging.suits_break_ties
    groups = group_holdings(judging.deck, judging.size, uses_suits, judging.suitless)
    ladder, first, levels = np.unique(
        _strengths(judging, groups.examples), return_index=True, return_inverse=True
    )
    return Ranking(judging, groups.of.then(levels), ladder, groups.examples[first], uses_suits)


def _strengths(judging: _Judging, cards: Ints) -> Ints:
    """[holding], for cards [holding, card]."""
    deck, ranker = judging.deck, judging.ranker
    if deck.numbered:
        return cards[:, 0] if ranker.way == "high" else len(deck) - cards[:, 0]
    holdings = card_bits(deck)[cards].sum(axis=1)
    found = ranker.strength(holdings)
    if judging.suits_break_ties:
        found = found * deck.suits + cards[:, 0] % deck.suits
    if judging.best_hand:
        found[_make_best_hand(judging, cards)] = _BEST_HAND
    if judging.two_wilds_lose:
        found[ranker.wilds(holdings) >= 2] += _TWO_WILDS
    return found


def _make_best_hand(judging: _Judging, cards: Ints) -> Bools:
    deck = judging.deck
    ranks = np.array([rank for rank, _ in deck.faces])[cards]
    wild = judging.ranker.wilds(card_bits(deck))[cards] > 0
    one, other = ((ranks == rank) | (wild & (rank in deck.ranks)) for rank in judging.best_hand)
    return np.asarray((one & other[:, ::-1]).any(axis=1))


@lru_cache(maxsize=32)
def _hands(judging: _Judging, size: int) -> Hands:
    # One card is as likely to make a flush in any suit.
    suits_matter = judging.suits_break_ties or (judging.flushes and size > 1)
    groups = group_holdings(judging.deck, size, suits_matter, judging.suitless)
    ranking = _ranking(judging)
    dealt = Hands(judging.deck, groups, suits_matter, judging.suitless, ranking)
    return dealt.sorted_by(ranking.mean_levels(groups.examples))
