"""A game as tables that a compiled loop can index, filled from the ranker and the settlement.

A pattern is the ranks of a hand without its suits. Patterns are numbered by size, from the empty
hand up. A level is a strength's place among all of its round's. A grade is a band of levels.
"""

from functools import lru_cache
from itertools import pairwise
from math import comb
from typing import NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.cards import RANKS, SUITS, Deck
from games.ranking import EVERY_RANK, FULL_HAND, Ranker, card_bits
from games.ranking import WIDTH as RANK_BITS
from games.rounds import RoundsRules
from games.rounds.rules import MAX_LEGS, MAX_ROUNDS, MAX_SEATS
from games.rounds.settlement import antes, settle
from solver.rounds.kernels import Array, Record

MAX_CARDS, MAX_POTS, MAX_WILDS = 7, 2, len(SUITS)
PATTERNS, SHOWN_PATTERNS = 76_155, 26_950  # of up to seven cards, and of up to six
LEVELS = 1 << 14
GRADES = 128
SURE = 255  # a chance of one, in a byte

# How hands rank for one pot in one round. Chances are against a hand that is yet to be filled.
_RANKING = {
    "by_pattern": ("u2", PATTERNS),  # -> level; for fewer cards, the least that they become
    "by_suit": ("u2", MAX_WILDS + 1, EVERY_RANK + 1),  # [wilds, ranks in a suit] -> level
    "strength": ("i4", LEVELS),
    "grade": ("u1", LEVELS),
    "held": ("u1", LEVELS),  # whether a full hand can have the level
    "beats": ("u1", SHOWN_PATTERNS, GRADES),  # the chance that a grade beats it, flush aside
    "prospect": ("f4", SHOWN_PATTERNS),  # the share of hands that it will beat, flush aside
    "flushes": ("f4", MAX_CARDS, MAX_CARDS + 1),  # [cards, of one suit or wild] -> chance
    "flush_wins": ("f4", GRADES),  # the share of flushes that beat a grade
    "flush_prospect": ("f4",),
}
# A showdown: the matches that each kind of hand wins, the share of the pot left, and legs won.
BEST, MIDDLING, WORST, LEFT, LEG = range(5)
VAST_POT = 2.0**50  # at which to ask the settlement for the largest match
GAME = np.dtype(
    [
        *((name, "i8") for name in ("seats", "rounds", "pots", "legs", "deck_size", "together")),
        ("first_pot", "f8"),
        ("largest_match", "f8"),
        ("cards", "i8", MAX_ROUNDS),
        ("wild", "i8", MAX_ROUNDS),  # the wild rank's bit, or zero
        ("antes", "f8", (MAX_ROUNDS, 2)),  # [round just over, whether the pot is still open]
        ("payoffs", "f8", (*(MAX_SEATS + 1,) * 3, MAX_LEGS, 5)),  # [in, best, worst, winner's legs]
        ("card_bits", "i8", len(RANKS) * len(SUITS)),
        ("card_ranks", "u1", len(RANKS) * len(SUITS)),
        ("bit_counts", "u1", EVERY_RANK + 1),
        ("grown", "u4", (SHOWN_PATTERNS, RANK_BITS)),  # [pattern, rank of another card] -> pattern
        *((name, kind, (MAX_ROUNDS, MAX_POTS, *axes)) for name, (kind, *axes) in _RANKING.items()),
    ],
    align=True,
)


class _Layer(NamedTuple):
    """The patterns of one size."""

    numbers: slice
    counts: Ints  # [pattern, rank]
    grown: Ints  # [pattern, rank] -> place in the next layer; any place, if no such card is left
    draws: Floats  # [pattern, rank] -> the chance that the next card has that rank


@lru_cache(maxsize=4)
def compile_game(rules: RoundsRules) -> Record:
    game, deck = np.zeros(1, GAME)[0], rules.deck
    game["seats"], game["rounds"], game["pots"] = rules.seats, len(rules.rounds), rules.pots
    game["legs"], game["together"] = legs_in_play(rules), rules.together
    game["deck_size"], game["first_pot"] = len(deck), rules.first_pot
    game["card_bits"][: len(deck)] = card_bits(deck)
    game["card_ranks"][: len(deck)] = [RANKS.index(name[0]) for name in deck.names]
    game["bit_counts"] = np.bitwise_count(np.arange(EVERY_RANK + 1))
    layers = _layers(deck, rules.schedule[-1].cards)
    for layer, larger in pairwise(layers):
        game["grown"][layer.numbers] = layer.grown + larger.numbers.start
    for round_, (cards, ways, wild) in enumerate(rules.schedule):
        game["cards"][round_], game["wild"][round_] = cards, 1 << RANKS.index(wild) if wild else 0
        game["antes"][round_] = antes(rules, np.array([0.0, 1.0]), round_)
        for pot, way in enumerate(ways):
            ranking = {name: game[name][round_, pot, ...] for name in _RANKING}
            _fill_ranking(ranking, rules, rules.ranker(round_, way), layers[: cards + 1])
    _fill_payoffs(game, rules)
    return game


def legs_in_play(rules: RoundsRules) -> int:
    """How many counts of legs a player can have."""
    return rules.legs_to_win if rules.legs else 1


def _fill_payoffs(game: Record, rules: RoundsRules) -> None:
    """Ask the settlement about every kind of showdown. The hands go from best to worst."""
    shape = *(rules.seats + 1,) * 3, legs_in_play(rules)
    players, best, worst, legs = np.indices(shape)
    seat = np.arange(rules.seats).reshape(-1, 1, 1, 1, 1)
    strengths = np.where(seat < best, 3, np.where(seat < players - worst, 2, 1))
    showdowns = (seat < players).astype(int), strengths[None], legs * (seat == 0)
    game["largest_match"] = -settle(rules, np.full((1, *shape), VAST_POT), *showdowns).cash.min()
    pot = min(game["largest_match"], 1.0)  # which is matched in full
    result = settle(rules, np.full((1, *shape), pot), *showdowns)
    filled = game["payoffs"][tuple(map(slice, shape))]
    filled[..., LEFT], filled[..., LEG] = result.pots[0] / pot, result.legs[0] - legs
    for kind, place in ((BEST, 0 * best), (MIDDLING, best), (WORST, players - 1)):
        filled[..., kind] = np.take_along_axis(result.cash, place[None] % rules.seats, 0)[0] / pot
    filled[..., BEST] -= 1 - filled[..., LEFT]


@lru_cache(maxsize=1)
def _layers(deck: Deck, most_cards: int) -> list[_Layer]:
    stock = deck.suits * np.isin(list(RANKS), deck.ranks)
    digits = (len(SUITS) + 1) ** np.arange(RANK_BITS)
    layers, codes, first = [], np.zeros(1, np.int64), 0
    for size in range(most_cards + 1):
        counts = codes[:, None] // digits % (len(SUITS) + 1)
        numbers, grown = slice(first, first := first + len(codes)), codes[:, None] + digits
        if size < most_cards:
            codes = np.unique(grown[counts < stock])
            grown = np.searchsorted(codes, grown) % len(codes)
        layers.append(_Layer(numbers, counts, grown, (stock - counts) / (len(deck) - size)))
    return layers


def _fill_ranking(
    ranking: Record, rules: RoundsRules, ranker: Ranker, layers: list[_Layer]
) -> None:
    cards = len(layers) - 1
    by_pattern = ranker.strength(_offsuit(np.vstack([each.counts for each in layers]), ranker.wild))
    if ranker.way == "low":  # a short low hand may get worse
        by_pattern[: layers[min(cards, FULL_HAND)].numbers.start] = 0
    by_suit = _suited_strengths(rules, ranker, cards)
    strengths = np.unique(np.append(by_pattern, by_suit))
    ranking["strength"][: len(strengths)] = strengths
    ranking["by_pattern"][: len(by_pattern)] = np.searchsorted(strengths, by_pattern)
    ranking["by_suit"][:] = np.searchsorted(strengths, by_suit)

    flush_levels = ranking["by_suit"][0, np.bitwise_count(np.arange(EVERY_RANK + 1)) == FULL_HAND]
    flush_levels = flush_levels[flush_levels > 0]
    if len(flush_levels):
        ranking["flushes"][:] = _flush_chances(rules, cards, bool(ranker.wild))
    levels = ranking["by_pattern"][layers[-1].numbers]
    ranking["held"][np.append(levels, ranking["by_suit"][by_suit > 0])] = True
    shares = _sums(levels, _pattern_chances(layers), LEVELS)
    flushes = np.bincount(flush_levels, minlength=LEVELS) / max(len(flush_levels), 1)
    ranking["grade"][:] = _grades(shares + ranking["flushes"][0, 0] * flushes)

    beaten = _beaten(_sums(ranking["grade"], shares, GRADES))
    flushes = _sums(ranking["grade"], flushes, GRADES)
    ranking["flush_wins"][:] = 1 - _beaten(flushes)
    ranking["flush_prospect"][...] = flushes @ beaten
    _fill_chances(ranking, layers, ranking["grade"][levels], beaten)


def _fill_chances(ranking: Record, layers: list[_Layer], grades: Array, beaten: Floats) -> None:
    """Work back a card at a time from the full hands, which have `grades`."""
    from scipy.sparse import csr_array

    ends = csr_array(
        (np.ones(len(grades), "f4"), grades, range(len(grades) + 1)), (len(grades), GRADES)
    )
    for numbers, counts, grown, draws in layers[-2::-1]:
        rows = np.arange(len(counts) + 1) * RANK_BITS
        step = csr_array(
            (draws.astype("f4").ravel(), grown.ravel(), rows), (len(counts), ends.shape[0])
        )
        ends = step @ ends
        ends = ends if isinstance(ends, np.ndarray) else ends.toarray()
        ranking["beats"][numbers] = np.rint(SURE * _beaten(ends))
        ranking["prospect"][numbers] = ends @ beaten.astype("f4")


def _offsuit(counts: Ints, wild: str) -> Ints:
    """[pattern, rank] -> a holding for each. Suits go round in turn, so that it has no flush."""
    holdings, dealt = np.zeros((2, len(counts)), np.int64)
    runs = np.zeros((len(SUITS), len(SUITS) + 1), np.int64)  # [first suit, count] -> cards
    for first, count in np.ndindex(runs.shape):
        runs[first, count] = sum(1 << RANK_BITS * ((first + n) % len(SUITS)) for n in range(count))
    for rank in sorted(range(RANK_BITS), key=lambda rank: RANKS[rank] == wild):
        holdings |= runs[dealt % len(SUITS), counts[:, rank]] << rank
        dealt += counts[:, rank]
    return holdings


def _suited_strengths(rules: RoundsRules, ranker: Ranker, cards: int) -> Ints:
    """[wilds, ranks in a suit] -> their strength, or zero if they are too few for a flush."""
    wild = 1 << RANKS.index(ranker.wild) if ranker.wild else 0
    natural = sum(1 << RANKS.index(rank) for rank in rules.deck.ranks) & ~wild
    wilds, ranks = np.indices((MAX_WILDS + 1, EVERY_RANK + 1))
    size = wilds + np.bitwise_count(ranks)
    made = (size >= FULL_HAND) & (size <= cards) & (ranks & natural == ranks) & (wilds <= 4 * wild)
    strengths = np.zeros_like(ranks)
    if ranker.way == "high" and made.any():
        wild_cards = np.cumsum([0, *(wild << RANK_BITS * suit for suit in range(len(SUITS)))])
        strengths[made] = ranker.strength(ranks[made] + wild_cards[wilds[made]])
    return strengths


def _flush_chances(rules: RoundsRules, cards: int, wild: bool) -> Floats:
    """[cards held, of one suit or wild] -> roughly, the chance of a flush in that suit."""
    deck, chances = rules.deck, np.zeros((MAX_CARDS, MAX_CARDS + 1))
    for held in range(cards):
        left, to_come = len(deck) - held, cards - held
        for suited in range(held + 1):
            outs = min(max(len(deck.ranks) + wild * (deck.suits - 1) - suited, 0), left)
            hits = range(max(FULL_HAND - suited, 0), to_come + 1)
            draws = sum(comb(outs, n) * comb(left - outs, to_come - n) for n in hits)
            chances[held, suited] = draws / comb(left, to_come)
    chances[0, 0] = min(deck.suits * chances[0, 0], 1)
    return chances


def _pattern_chances(layers: list[_Layer]) -> Floats:
    """How often each of the last layer's patterns is dealt."""
    chances: Floats = np.ones(1)
    for layer, larger in pairwise(layers):
        drawn = (chances[:, None] * layer.draws).ravel()
        chances = _sums(layer.grown.ravel(), drawn, len(larger.counts))
    return chances


def _grades(shares: Floats) -> Ints:
    """[level] -> grade, from each level's share of the hands. Good hands are graded finest."""
    below = (np.cumsum(shares) - shares) / shares.sum()
    grades = GRADES * np.round(np.maximum(below, 0), 9) ** 1.6
    return np.asarray(np.minimum(grades, GRADES - 1), np.int64)


def _sums(places: Array, shares: Floats, size: int) -> Floats:
    return np.asarray(np.bincount(places, shares, size), float)


def _beaten(shares: Floats) -> Floats:
    """The share below each grade, along the last axis. Its own grade counts as half."""
    return np.asarray(shares.cumsum(axis=-1) - shares / 2)
