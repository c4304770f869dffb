"""Card removal as a weighted sum of deals in which there is none.

Deal each hand from its own copy of a deck in which j chosen cards count -1 instead of +1. Averaged
over the choices, a deal's weight depends only on how many cards it holds an odd number of times,
and is a polynomial of degree j in that number. In a real deal, every card is held once. So one
weight for each j up to `order` makes any polynomial of that degree, and we take the one nearest to
keeping real deals alone. From half the number of cards dealt, it keeps just those.

Hands are independent only once any public card is known, so each such card has decks of its own.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from games.arrays import Bools, Floats, Ints
from games.cards import Deck
from games.drop import DropRules
from games.drop.groups import ranks_its_own_way
from games.drop.ranking import rankings
from games.grouping import label_numbers
from games.hands import Hands
from solver.drop.counters.holdings import Holdings, Listing

# What a game can tell of suits: nothing, which cards share one, or each one by name.
Suits = Literal["ignored", "alike", "ranked"]

_SIGNS_AT_ONCE = 2_000_000
_MOST_SUITED = 1_000_000  # rows; past this, it is not counted which suits hands take from others


@dataclass(frozen=True, eq=False)
class SignedDecks:
    """A mean over real deals is the weighted sum of the means over these decks' deals.

    A deck's chances sum to one or, on a few very short decks, to zero.
    """

    weights: Floats  # [deck]
    chances: Floats  # [deck, holding]
    dummy: Floats  # [deck, run]: the same for the dummy's listing, if it has its own

    def split(self, count: int) -> list["SignedDecks"]:
        parts = (np.array_split(each, min(count, len(each))) for each in vars(self).values())
        return list(map(SignedDecks, *parts))


def joined(decks: Sequence[SignedDecks], weights: Iterable[float]) -> SignedDecks:
    return SignedDecks(
        np.concatenate(
            [weight * each.weights for weight, each in zip(weights, decks, strict=True)]
        ),
        np.concatenate([each.chances for each in decks]),
        np.concatenate([each.dummy for each in decks]),
    )


def exact_order(rules: DropRules) -> int:
    return (rules.cards_needed - rules.public_cards) // 2


def highest_order(rules: DropRules, held: Holdings) -> int:
    """That can be counted."""
    if held.whole and (_suits(rules, held) != "ignored" or not _uses_suits(rules)):
        return exact_order(rules)
    return min(exact_order(rules), 1 + held.as_dealt)


def making_work(rules: DropRules, held: Holdings) -> float:
    """For one deck, on the scale of `Counter.work`."""
    by_tally = held.as_dealt and _suits(rules, held) == "ignored"
    return len(held.hand) / 4 if by_tally else held.listed.size / 50 / held.publics**2


def flipped_decks(rules: DropRules, held: Holdings, flipped: int) -> SignedDecks:
    """The decks with so many cards negative, weighted for their mean. None gives fresh decks."""
    return _flipped_decks(held, flipped, _suits(rules, held))


def order_weights(rules: DropRules, order: int) -> Floats:
    """[flipped]: what each mean of `flipped_decks` counts for, in a count to `order`."""
    sizes = (rules.cards + rules.draw,) * rules.seats + (rules.dummy_size,) * bool(rules.dummy_size)
    return weights_for(len(rules.deck) - rules.public_cards, sizes, order) if order else np.ones(1)


def decks_to(rules: DropRules, held: Holdings, order: int) -> SignedDecks:
    """All those of a count to `order`."""
    decks = [flipped_decks(rules, held, flipped) for flipped in range(order + 1)]
    return joined(decks, order_weights(rules, order))


def deck_count(rules: DropRules, held: Holdings, order: int) -> int:
    """Roughly how many decks a count to `order` takes, without making them."""
    suits, by_flipped = _suits(rules, held), np.ones(1)
    for size in np.bincount(groups := _groups(held.hands, suits)):
        by_flipped = np.convolve(by_flipped, np.ones(size + 1))[: order + 1]
    renamings = min(factorial(rules.suits), (1, 4, 7, 12, 18)[min(order, 4)])
    publics = int(groups.max()) + 1 if rules.public_cards else 1
    return publics * int(by_flipped.sum()) // (renamings if suits == "alike" else 1)


def _uses_suits(rules: DropRules) -> bool:
    return any(way.uses_suits for way in rankings(rules))


def _suits(rules: DropRules, held: Holdings) -> Suits:
    too_many = held.as_dealt and len(held.listed) > _MOST_SUITED
    if too_many or not (held.whole and _uses_suits(rules)):
        return "ignored"
    by_name = any(way.suits or way.cards for way in map(rules.wilds, rules.ways))
    return "ranked" if by_name or rules.suits_break_ties or ranks_its_own_way(rules) else "alike"


@lru_cache(maxsize=32)
def _flipped_decks(held: Holdings, flipped: int, suits: Suits) -> SignedDecks:
    groups = _groups(held.hands, suits)
    if held.public is None:
        return _decks_beside(held, flipped, suits, None)
    publics = np.unique(groups, return_index=True)[1].tolist()
    decks = [_decks_beside(held, flipped, suits, public) for public in publics]
    return joined(decks, np.bincount(groups) / len(groups))


def _decks_beside(held: Holdings, flipped: int, suits: Suits, public: int | None) -> SignedDecks:
    groups = _groups(held.hands, suits)
    in_deck = np.arange(len(groups)) != public
    if suits == "alike" and flipped:
        signs, ways = _by_suit(held.hands.deck, flipped)
    else:
        some_signs, ways = signs_by_group(groups[in_deck], flipped)
        signs = np.ones((len(ways), len(groups)), np.int8)
        signs[:, in_deck] = some_signs

    def chances(listing: Listing) -> Floats:
        there = listing.chances
        if public is not None:
            there = there * (
                groups[listing.listed[listing.starts, listing.public]] == groups[public]
            )
        if not flipped:
            return np.asarray(there[None] / there.sum())
        if held.as_dealt and suits == "ignored":
            count = groups.max() + 1
            flips = np.array([np.bincount(groups, each < 0, count) for each in signs], int)
            used = _tally(groups[held.listed[held.starts]], count)
            mean_signs = signs_by_tally(np.bincount(groups), used, flips).T
        elif held.whole:
            mean_signs = _mean_signs(listing, signs, public)
        else:
            mean_signs = _mean_signs_by_group(listing, signs, groups, in_deck)
        total = float(mean_sign(int(in_deck.sum()), flipped, len(listing.own)) or 1)
        return np.asarray(mean_signs * (there / there.sum() / total))

    dummy = chances(held.dummy) if held.dummy else np.zeros((len(ways), 0))
    return SignedDecks(ways / ways.sum(), chances(held), dummy)


def signs_by_tally(sizes: Ints, used: Ints, flips: Ints) -> Floats:
    """[row, deck]: the mean product of the signs of `used[row, group]` cards of each group.

    The groups have such `sizes`, and `flips[deck, group]` of their cards are negative.
    """
    signs = np.ones((len(used), len(flips)))
    for size, its_used, flipped in zip(sizes.tolist(), used.T, flips.T, strict=True):
        signs *= _signs_in_group(size)[:, flipped][its_used]
    return signs


@lru_cache(maxsize=8)
def _signs_in_group(size: int) -> Floats:
    """[cards used, cards flipped]."""
    counts = range(size + 1)
    return np.array([[mean_sign(size, f, used) for f in counts] for used in counts], float)


def _mean_signs(listing: Listing, signs: Ints, public: int | None) -> Floats:
    """[deck, run]: the mean product of a row's signs, over the rows with that `public` card."""
    rows, starts, runs = listing.listed, listing.starts, np.arange(len(listing.starts))
    if public is not None:
        beside = rows[:, listing.public] == public
        rows, (runs, starts) = rows[beside], np.unique(listing.runs[beside], return_index=True)
    means, at_once = (
        np.zeros((len(signs), len(listing.starts))),
        max(_SIGNS_AT_ONCE // len(rows), 1),
    )
    for first in range(0, len(signs), at_once):
        part = signs[first : first + at_once].astype(np.int8)
        products = part.take(rows[:, 0], axis=1)
        for cards in rows.T[1:]:
            products *= part.take(cards, axis=1)
        sums = np.add.reduceat(products, starts, axis=1, dtype=np.int32)
        means[first : first + at_once, runs] = sums / np.diff(starts, append=len(rows))
    return means


def _mean_signs_by_group(listing: Listing, signs: Ints, groups: Ints, in_deck: Bools) -> Floats:
    """The same with one card flipped, which any card of its group is as likely to be.

    That needs only a few of the rows, and leaves out which suits the hands take from each other.
    """
    share = 1 / np.bincount(groups[in_deck])[flipped := groups[signs.argmin(axis=1)]]
    return np.asarray(1 - 2 * share[:, None] * _mean_held(listing, groups.tobytes())[flipped])


@lru_cache(maxsize=2)
def _mean_held(listing: Listing, group_bytes: bytes) -> Floats:
    """[group, run]: how many of a row's own cards are of each group."""
    groups, runs = np.frombuffer(group_bytes, int), len(listing.starts)
    entries = (groups[listing.listed[:, place]] * runs + listing.runs for place in listing.own)
    held = sum(np.bincount(each, minlength=(groups.max() + 1) * runs) for each in entries)
    return np.asarray(np.reshape(held, (-1, runs)) / listing.counts)


@lru_cache(maxsize=256)
def weights_for(deck_size: int, hand_sizes: tuple[int, ...], order: int) -> Floats:
    """The polynomial is the kernel, at the real deal, of the polynomials orthogonal under `odds`.

    The signs are nearly parallel, so this takes exact fractions.
    """
    odds = _odd_cards(deck_size, hand_sizes)
    counts = sorted(odds, reverse=True)  # the real deal comes first
    chance = np.array([odds[count] for count in counts])
    weights, basis = np.zeros(order + 1, object), list[tuple[NDArray[Any], NDArray[Any]]]()
    for flipped in range(min(order + 1, len(counts))):
        signs = np.array([mean_sign(deck_size, flipped, count) for count in counts])
        recipe = np.eye(order + 1, dtype=object)[flipped]
        for other, its_recipe in basis:
            overlap = (chance * other) @ signs / ((chance * other) @ other)
            signs, recipe = signs - overlap * other, recipe - overlap * its_recipe
        basis.append((signs, recipe))
        weights = weights + recipe * (signs[0] / ((chance * signs) @ signs))
    totals = [
        prod(mean_sign(deck_size, flipped, size) or 1 for size in hand_sizes)
        for flipped in range(order + 1)
    ]
    return np.array(weights * totals, float)


def _odd_cards(size: int, hand_sizes: tuple[int, ...]) -> dict[int, Fraction]:
    """How often independent hands hold each number of cards an odd number of times."""
    ways = Counter({0: 1})
    for hand_size in hand_sizes:
        before, ways = ways, Counter()
        for odd, count in before.items():
            for met in range(hand_size + 1):
                more = count * comb(odd, met) * comb(size - odd, hand_size - met)
                if more:
                    ways[odd + hand_size - 2 * met] += more
    return {odd: Fraction(count, ways.total()) for odd, count in ways.items()}


def mean_sign(size: int, flipped: int, cards: int) -> Fraction:
    """The mean product of the signs of some different cards: a Krawtchouk polynomial."""
    ways = (
        (-1) ** hit * comb(cards, hit) * comb(size - cards, flipped - hit)
        for hit in range(flipped + 1)
    )
    return Fraction(sum(ways), comb(size, flipped))


def _groups(dealt: Hands, suits: Suits) -> Ints:
    """By card: its group of cards that play alike."""
    return label_numbers(dealt.labels) if suits == "ignored" else np.arange(len(dealt.deck))


def signs_by_group(groups: Ints, flipped: int) -> tuple[Ints, Floats]:
    """Signs [deck, card], with the first cards of a group flipped, and the choices for each."""
    sizes = np.bincount(groups)
    chosen = np.array(list(combinations_with_replacement(range(len(sizes)), flipped)), dtype=int)
    counts = _tally(chosen, len(sizes))
    counts = counts[(counts <= sizes).all(axis=1)]
    choose = np.array([[comb(size, n) for n in range(flipped + 1)] for size in sizes], dtype=float)
    place = np.tril(groups[:, None] == groups, -1).sum(axis=1)
    return 1 - 2 * (place < counts[:, groups]), choose[range(len(sizes)), counts].prod(axis=1)


def _by_suit(deck: Deck, flipped: int) -> tuple[Ints, Floats]:
    """The same, with one deck for all those that differ only in the names of the suits."""
    chosen = np.array(list(combinations(range(len(deck)), flipped)), dtype=int)
    plain = chosen < len(deck) - deck.jokers
    bits = plain << chosen // deck.suits
    masks = [(bits * (chosen % deck.suits == suit)).sum(axis=1) for suit in range(deck.suits)]
    patterns = np.ravel_multi_index(np.sort(masks, axis=0), (2 ** len(deck.ranks),) * deck.suits)
    _, first, ways = np.unique(patterns, return_index=True, return_counts=True)
    return 1 - 2 * _tally(chosen[first], len(deck)), ways.astype(float)


def _tally(chosen: Ints, size: int) -> Ints:
    """[row, item]: how often each row of `chosen` names each item."""
    return np.asarray((chosen[..., None] == np.arange(size)).sum(axis=1))
