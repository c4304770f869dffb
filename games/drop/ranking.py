"""A drop game's hands, and the level of each at the showdown."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from games.arrays import Floats, Ints, distinct
from games.drop.groups import (
    MOST_FILLED,
    declaring_hands,
    filled,
    ranks_its_own_way,
    showdown_groups,
    ways_to_fill,
)
from games.drop.qualifier import qualifier
from games.drop.rank_memo import RankMemo
from games.drop.rules import DropRules
from games.drop.strength import (
    BEST_HAND,
    DEAD,
    dummy_strength,
    flushes_count,
    hand_in,
    possible_strengths,
    ranker,
    strength,
)
from games.drop.switches import DECLARING, ENDING, NOBODY_IN
from games.errors import InputError
from games.hand_words import card_words, made_words, spelled
from games.hands import Hands
from games.ranking import FULL_HAND, POKER_ORDER, SETS, Made, Way, holdings_of

_RIVALS = 4  # that a hand of over five cards is reckoned to face, to put such hands in order


class Ranking:
    """One way to win, high or low. Hands on one level tie, and a higher level wins."""

    def __init__(self, rules: DropRules, way: Way) -> None:
        self.rules, self.way, self.ranker = rules, way, ranker(rules, way)
        groups = showdown_groups(rules, way)
        found = np.zeros(0, int) if groups is None else strength(rules, way, groups.examples)
        unlisted = groups is None or rules.dummy_cards or rules.dummy_wild
        more = possible_strengths(rules, way) if unlisted and rules.hand_size > 1 else found
        self.strengths: Ints = distinct(np.append(found, more))  # by level
        self._lookup = groups and groups.of.then(self.strengths.searchsorted(found))
        self.first_alive = int(self.strengths[0] == DEAD)  # no hand below this level can win
        self._memo = RankMemo(rules, way, self._ranked) if RankMemo.serves(rules) else None
        if groups:
            self.examples = groups.examples[np.unique(found, return_index=True)[1]]

    def __len__(self) -> int:
        return len(self.strengths)

    def of(self, rows: Ints) -> Ints:
        """The level of each row of cards [..., card]. Its cards must differ."""
        return (self._lookup or self._memo or self._ranked)(rows)

    def of_dummy(self, rows: Ints) -> Ints:
        if self._lookup and not (self.rules.dummy_cards or self.rules.dummy_wild):
            return self._lookup(rows)
        return self._levels(dummy_strength(self.rules, self.way, rows))

    @property
    def uses_suits(self) -> bool:
        """Whether a level may depend on more than the cards' labels."""
        rules = self.rules
        return flushes_count(rules, self.way) or rules.suits_break_ties or ranks_its_own_way(rules)

    @cached_property
    def first_qualified(self) -> int:
        """The lowest level that has any qualifier, which is for the high half of a split pot."""
        if not self.rules.qualifier or self.way != self.rules.ways[0]:
            return 0
        needed, suits = qualifier(self.rules.qualifier), self.rules.suits
        for level, found in enumerate(self.strengths.tolist()):
            plain = found // suits if self.rules.suits_break_ties else found
            if plain >= BEST_HAND or (plain > 0 and needed.met_by(plain, self.ranker)):
                return level
        raise InputError(f"no hand of this game is {self.rules.qualifier}: change the qualifier")

    @cached_property
    def multiples(self) -> Ints:
        """By level: the pots that losing to it costs. Any larger set counts as a pair."""
        pair, aces = self.rules.pair_multiple, self.rules.aces_multiple
        multiples = np.ones_like(self.strengths)
        for level, made in enumerate(self.made_by_level if max(pair, aces) > 1 else ()):
            if made and made.kind in SETS:
                multiples[level] = max(pair, aces) if made.ranks[0] == "A" else pair
        return multiples

    @cached_property
    def made_by_level(self) -> tuple[Made | None, ...]:
        """None for a single card, and for a hand that a special rule places."""
        poker = self.rules.hand_size > 1
        return tuple(
            self.ranker.unpack(found) if poker and 0 < found < BEST_HAND else None
            for found in self.strengths.tolist()
        )

    def prospects(self, held: Ints) -> Floats:
        """[holding]: how good each of [holding, card] is, over every way to fill the hand.

        That is its mean level. With over five cards, where a few great hands win most pots, it is
        the chance of beating several others.
        """
        if not self.rules.draw:
            return self.of(held).astype(np.float64)
        every = 1 + len(held) * ways_to_fill(self.rules) // MOST_FILLED
        batches = filled(self.rules, held, every)
        levels = np.vstack([self.of(rows).astype(np.int16) for rows in batches])
        if self.rules.hand_size <= FULL_HAND:
            return np.asarray(levels.mean(axis=1))
        beaten = np.bincount(levels.ravel()).cumsum() / levels.size
        return np.asarray((beaten**_RIVALS)[levels].mean(axis=1).round(12))

    def made(self, cards: Sequence[int]) -> Made | None:
        """What a row of cards makes. While more are to come, only sets count."""
        if self._is_whole(cards):
            return self.made_by_level[int(self.of(np.array(cards)))]
        so_far = replace(self.ranker, order=POKER_ORDER if self.rules.draw else self.ranker.order)
        hand = holdings_of(self.rules.deck, *hand_in(self.rules, self.way, np.array(cards)))
        return so_far.unpack(int(so_far.strength(hand)))

    def words(self, cards: Sequence[int]) -> str:
        """Such as "ace-nine high". Small cards go unsaid if they are as weak as they can be."""
        rules = self.rules
        if len(cards) - rules.public_cards + rules.common == 1:
            return card_words(rules.deck, cards[0], rules.suits_break_ties and rules.suits > 1)
        if not self._is_whole(cards) and (made := self.made(cards)):
            # Every rank may matter once the hand is filled.
            return made_words(made, made, self.way) + self._suit_words(cards)
        return self.level_words(int(self.of(np.array(cards))))

    def level_words(self, level: int) -> str:
        if self.rules.hand_size == 1:
            return self.words(self.examples[level].tolist())
        if made := self.made_by_level[level]:
            return made_words(made, self.made_by_level[level - 1] if level else None, self.way)
        if self.strengths[level] > 0:
            return spelled(self.rules.best_hand) or "the best hand"
        return "a dead hand" if level < self.first_alive else "two wild cards"

    def _is_whole(self, cards: Sequence[int]) -> bool:
        return len(cards) == self.rules.cards + self.rules.public_cards + self.rules.draw

    def _suit_words(self, cards: Sequence[int]) -> str:
        """For a hand that is still to be filled."""
        if not flushes_count(self.rules, self.way):
            return ""
        held, wild = hand_in(self.rules, self.way, np.array(cards))
        if len(set((held % self.rules.suits).tolist())) == 1:
            return " suited"
        longest = np.bincount(held[~wild] % self.rules.suits, minlength=1).max()
        to_come = wild.sum() + self.rules.draw
        draws = self.rules.hand_size > FULL_HAND and longest > 1 and longest + to_come >= FULL_HAND
        return f", {spelled(str(longest))} of a suit" if draws else ""

    def _ranked(self, rows: Ints) -> Ints:
        return self._levels(strength(self.rules, self.way, rows))

    def _levels(self, found: Ints) -> Ints:
        levels = self.strengths.searchsorted(found)
        own_way = ranks_its_own_way(self.rules)
        if own_way and (self.strengths.take(levels, mode="clip") != found).any():
            raise InputError(
                "a ranking of your own can make up new strengths only for hands of up to five "
                "cards, with no public card, kills or special dummy: give other hands' strengths"
            )
        return levels


@lru_cache(maxsize=256)
def rankings(rules: DropRules) -> tuple[Ranking, ...]:
    """Each way that the pot is won: one, or high and then low."""
    return _rankings(_for_ranking(rules))


@lru_cache(maxsize=256)
def hands(rules: DropRules) -> Hands:
    """The hands that a player declares with, each beside any public card, weakest first."""
    return _hands(_for_ranking(rules))[0]


@lru_cache(maxsize=32)
def strengths(rules: DropRules) -> tuple[Floats, ...]:
    """For each of `rankings`, the level of each of `hands`: its prospects, if cards are to come."""
    dealt, first = _hands(_for_ranking(rules))
    return first, *(ranking.prospects(dealt.examples) for ranking in rankings(rules)[1:])


def _for_ranking(rules: DropRules) -> DropRules:
    """Without what has no bearing on hands, so that tables which differ in that share the work."""
    if ranks_its_own_way(rules):
        return rules
    fields = DropRules.model_fields
    apart = [name for name in fields if rules.about(name).subject in (DECLARING, NOBODY_IN, ENDING)]
    usual = {name: fields[name].default for name in (*apart, "ante", "cap", "dummy", "dummy_tie")}
    return rules.model_copy(update=usual | {"game": "", "name": "", "seats": 2})


@lru_cache(maxsize=32)
def _rankings(rules: DropRules) -> tuple[Ranking, ...]:
    return tuple(Ranking(rules, way) for way in rules.ways)


@lru_cache(maxsize=32)
def _hands(rules: DropRules) -> tuple[Hands, Floats]:
    dealt, ranking = declaring_hands(rules), _rankings(rules)[0]
    prospects = ranking.prospects(dealt.examples)
    return replace(dealt, judge=ranking).sorted_by(prospects), np.sort(prospects)
