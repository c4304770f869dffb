"""What a hand becomes. A holding is a hand together with its levels at the showdown."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb

import numpy as np

from games.arrays import Floats, Ints, distinct
from games.cards import every_holding
from games.drop import DropRules
from games.drop.groups import filled, labels, ways_to_fill
from games.drop.ranking import Ranking, hands, rankings
from games.errors import InputError
from games.grouping import label_numbers
from games.hands import Hands

MOST_HANDS = 50_000
MOST_LISTED = 3_200_000  # rows of cards; past this, one way to hold each hand stands for the rest
MOST_FILLED = 8_000_000  # rows again; past this, only some of the ways to fill a hand are listed
MOST_DUMMIES = 400_000  # past this, the dummy's rows are a sample


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows of cards, in runs that end alike."""

    listed: Ints  # [row, card], as `games.drop.deal` lays them out
    starts: Ints  # [run]: its first row
    chances: Floats  # [run]
    grade: Ints  # [run]
    public: int | None  # the place in a row of any public card

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts, append=len(self.listed))

    @cached_property
    def runs(self) -> Ints:
        """[row]."""
        return np.repeat(np.arange(len(self.starts), dtype=np.int32), self.counts)

    @property
    def own(self) -> list[int]:
        """The places in a row of the cards that are not public."""
        return [place for place in range(self.listed.shape[1]) if place != self.public]

    def examples(self, rng: np.random.Generator, runs: Ints | slice = slice(None)) -> Ints:
        """[..., card]: a row of each, drawn at random."""
        return self.listed.take(self.starts[runs] + rng.integers(self.counts[runs]), axis=0)


@dataclass(frozen=True, eq=False)
class Holdings(Listing):
    """Its runs are holdings, from the weakest grade up. A grade is a level for each way to win."""

    hands: Hands
    hand: Ints  # [holding]
    levels: Ints  # [way, grade]
    dummy: Listing | None  # if its cards are not dealt or ranked as a player's are
    most_tied: int  # the most hands that can really be on one level at once
    whole: bool  # whether every row is listed

    @cached_property
    def publics(self) -> int:
        """How many public cards differ. A deck has about one in so many of the holdings."""
        return len(set(self.hands.labels)) if self.hands.public else 1

    @property
    def as_dealt(self) -> bool:
        """Whether all hands, any dummy's too, are shown just as they were declared on."""
        alone = self.listed.shape[1] == self.hands.examples.shape[1] and self.public is None
        return alone and not self.dummy and len(self.hand) == len(self.hands)

    def by_hand(self, by_holding: Floats) -> Floats:
        """Sum the last axis over each hand's holdings."""
        order, starts = self._hand_runs
        in_order = by_holding.take(order, axis=-1)
        return in_order if len(starts) == len(order) else np.add.reduceat(in_order, starts, axis=-1)

    @cached_property
    def _hand_runs(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.hand, kind="stable")
        return order, np.flatnonzero(np.diff(self.hand[order], prepend=-1))


def holdings(rules: DropRules) -> Holdings:
    if len(dealt := hands(rules)) > MOST_HANDS:
        raise InputError(
            f"this game has {len(dealt):,} different hands, and up to {MOST_HANDS:,} are solved: "
            "deal fewer cards before declaring; it can still be played with simple bots"
        )
    return _holdings(dealt, rankings(rules))


@lru_cache(maxsize=8)
def _holdings(dealt: Hands, ways: tuple[Ranking, ...]) -> Holdings:
    rules, shape = ways[0].rules, tuple(map(len, ways))
    rows, whole = _player_rows(rules, dealt)
    levels = [_in_parts(way, rows) for way in ways]
    hand = dealt.of_many(rows[:, : dealt.examples.shape[1]])
    order, starts, keys = _runs(np.ravel_multi_index((*levels, hand), (*shape, len(dealt))))
    grade_keys, hand = np.divmod(keys, len(dealt))
    counts = np.diff(starts, append=len(rows))
    chances = dealt.chances[hand] * counts / np.bincount(hand, counts)[hand]

    dummy, known = None, distinct(grade_keys)
    if rules.dummy_cards or rules.dummy_wild:
        dummy, known, every_dummy = _dummy(rules, ways, known)
        whole &= every_dummy
    public = rules.cards if rules.public_cards else None
    own = rows if public is None else np.delete(rows, public, axis=1)
    most_tied = max(_most_tied(own, level, len(dealt.deck)) for level in levels) + bool(dummy)
    return Holdings(
        rows[order],
        starts,
        chances,
        known.searchsorted(grade_keys),
        public,
        hands=dealt,
        hand=hand,
        levels=np.array(np.unravel_index(known, shape)),
        dummy=dummy,
        most_tied=most_tied,
        whole=whole,
    )


def _player_rows(rules: DropRules, dealt: Hands) -> tuple[Ints, bool]:
    """Rows of cards, told apart by which come before declaring; and whether they are all there."""
    size, known = len(dealt.deck), rules.cards + rules.public_cards
    width = known + rules.draw
    rows = comb(size, width) * comb(width, known) * known**rules.public_cards
    # A public card's suit would have to be counted apart from the other suits.
    suited_public = rules.public_cards and any(way.uses_suits for way in rankings(rules))
    if rows <= MOST_LISTED and not suited_public:
        return _every_row(size, rules.cards, rules.public_cards, rules.draw), True
    every = 1 + len(dealt) * ways_to_fill(rules) // MOST_FILLED
    held = _some_way_to_hold(dealt)
    return np.vstack([rows.reshape(-1, width) for rows in filled(rules, held, every)]), False


def _every_row(size: int, first: int, public: int, last: int) -> Ints:
    """Every way to deal so many `first` cards, then `public` ones, and then the `last`."""
    places = range(first + public + last)
    orders = [
        [*early, *turned, *(place for place in places if place not in early + turned)]
        for early in combinations(places, first)
        for turned in combinations([place for place in places if place not in early], public)
    ]
    return every_holding(size, len(places))[:, orders].reshape(-1, len(places))


def _some_way_to_hold(dealt: Hands) -> Ints:
    """[hand, card]: drawn at random, bar the rarest hands."""
    held, size = dealt.examples.copy(), len(dealt.deck)
    rows = _random_rows(size, held.shape[1], 10 * len(held))
    held[dealt.of_many(rows)] = rows
    return held


def _dummy(rules: DropRules, ways: tuple[Ranking, ...], known: Ints) -> tuple[Listing, Ints, bool]:
    """Its listing, the `known` grades with its own added, and whether every row is listed."""
    size, public = len(rules.deck), rules.public_cards
    cards = rules.dummy_cards or rules.cards + rules.draw
    whole = comb(size, cards) * size**public <= MOST_DUMMIES
    rows = (
        _every_row(size, cards, public, 0)
        if whole
        else _random_rows(size, cards + public, MOST_DUMMIES)
    )
    grades = np.ravel_multi_index([way.of_dummy(rows) for way in ways], tuple(map(len, ways)))
    # A run has one public card's label, as a hand does.
    label = label_numbers(labels(rules))[rows[:, -1]] * public
    order, starts, keys = _runs(grades * size + label)
    known = np.union1d(known, keys // size)
    chances = np.diff(starts, append=len(rows)) / len(rows)
    grade = known.searchsorted(keys // size)
    return Listing(rows[order], starts, chances, grade, cards if public else None), known, whole


def _random_rows(size: int, width: int, count: int) -> Ints:
    """About `count`, each of different cards."""
    rows = np.random.default_rng(0).integers(size, size=(count * 3 // 2, width), dtype=np.int16)
    return np.asarray(rows[np.diff(np.sort(rows)).all(axis=1)][:count])


def _runs(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """The order that sorts `keys`, where each run of one key then starts, and its key."""
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return order, starts, keys[order[starts]]


def _in_parts(way: Ranking, rows: Ints) -> Ints:
    """[row]: its level, found a few rows at a time, which is quicker and takes less memory."""
    return np.concatenate([way.of(some) for some in np.array_split(rows, 1 + len(rows) // 2**17)])


def _most_tied(rows: Ints, level: Ints, deck_size: int) -> int:
    used = np.zeros((level.max() + 1, deck_size), bool)
    for cards in rows.T:
        used[level, cards] = True
    return max(int(used.sum(axis=1).max()) // rows.shape[1], 1)
