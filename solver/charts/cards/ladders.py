"""The thresholds that a card may name, and the order of hands in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from games.arrays import Bools, Ints
from games.cards import JOKER, RANK_WORDS, SUIT_WORDS
from games.drop import DropRules
from games.drop.ranking import Ranking, hands, rankings, strengths
from games.hand_words import plural
from games.ranking import HandType
from solver.charts.words import capital

MAX_LISTED = 100  # hands that a card spells out one by one
FEW_HANDS = 4  # in a run that is clearer spelled out than by its ends


@dataclass(frozen=True, eq=False)
class Ladder:
    """Hands in one order of strength. A threshold is a rung, or one past the top for "never"."""

    names: Sequence[str]  # by rung, from the weakest
    rungs: Ints  # by hand

    def name(self, threshold: int) -> str:
        return ("any", *self.names[1:], "never")[threshold]


def passing(ladders: Sequence[Ladder], thresholds: Sequence[int]) -> Bools:
    """By hand: whether it reaches its threshold on any of the ladders."""
    reached = [ladder.rungs >= least for ladder, least in zip(ladders, thresholds, strict=True)]
    return np.asarray(np.any(reached, axis=0))


@lru_cache(maxsize=32)
def drop_ladders(rules: DropRules) -> tuple[Ladder, ...]:
    """One for each way to win."""
    return tuple(
        _ladder(rules, ranking, np.unique(levels, return_inverse=True)[1])
        for ranking, levels in zip(rankings(rules), strengths(rules), strict=True)
    )


def _ladder(rules: DropRules, ranking: Ranking, rungs: Ints) -> Ladder:
    """`rungs` starts with one for each strength."""
    dealt = hands(rules)
    if rules.cards <= 2:
        ties = [np.flatnonzero(rungs == rung) for rung in range(rungs.max() + 1)]
        return Ladder([_plainest(rules, [dealt.names[h] for h in tied]) for tied in ties], rungs)
    by_level = np.argsort(rungs)
    if not rules.draw:
        rungs = _without_small_cards(ranking)[ranking.of(dealt.examples)]
    weakest = by_level[np.unique(rungs[by_level], return_index=True)[1]]
    return Ladder([ranking.words(cards) for cards in dealt.examples[weakest].tolist()], rungs)


def _plainest(rules: DropRules, tied: list[str]) -> str:
    """One name for hands that tie: without wild cards if it can be, and without needless suits."""
    wilds = (JOKER, *rules.wild, *rules.low_wild)
    name = min(tied, key=lambda name: sum(name.count(wild) for wild in wilds))
    return name[:-1] if {name[:-1] + "s", name[:-1] + "o"} <= set(tied) else name


def _without_small_cards(ranking: Ranking) -> Ints:
    """[level] -> rung. A rung is all of "ace-nine high", or all of "a pair of fours"."""
    made = map(ranking.judging.ranker.unpack, ranking.strengths.tolist())
    said = [(m.kind, m.ranks[: 2 if m.kind == HandType.NO_PAIR else 1]) for m in made]
    return np.cumsum([0] + [one != other for one, other in pairwise(said)])


def order_notes(rules: DropRules) -> Iterator[str]:
    """What beats what, as far as a player needs it to read a threshold."""
    ways = zip(rankings(rules), drop_ladders(rules), strict=True)
    for way, (ranking, ladder) in zip(rules.showdown.split("-"), ways, strict=True):
        label = "Best to worst" + f" for {way}" * (rules.showdown != "high")
        if order := _order(rules, ranking, ladder):
            yield f"{label}: {order}."
        wilds = [plural(rank) for rank in (rules.low_wild if way == "low" else rules.wild)]
        if wilds := wilds + ["jokers"] * bool(rules.jokers):
            yield f"{capital(' and '.join(wilds))} are wild{f' for {way}' * (way != 'high')}."
    if rules.cards == 2 and hands(rules).suits_matter:
        yield 'An "s" is one suit, and an "o" is two.'


def _order(rules: DropRules, ranking: Ranking, ladder: Ladder) -> str:
    names = ladder.names[::-1]
    if rules.deck.numbered:
        return ""
    if rules.cards == 1 and hands(rules).suits_matter:
        ranks = " ".join(dict.fromkeys(name[0] for name in names))
        suits = dict.fromkeys(f"{SUIT_WORDS[name[1]]} ({name[1]})" for name in names)
        return f"{ranks}; within a rank, {', '.join(suits)}"
    if rules.cards == 1 or rules.draw:
        if len(names) > MAX_LISTED:
            return "by how each fills on average, as 'guts solve' lists them"
        usual = list(names) == [rank for rank in list(RANK_WORDS)[::-1] if rank in names]
        return "" if usual else " ".join(names)
    examples = hands(rules).examples[np.unique(ladder.rungs, return_index=True)[1]]
    types = [ranking.types[level] for level in ranking.of(examples)[::-1]]
    if rules.cards > 2:
        return ", ".join(dict.fromkeys(types))
    if list(dict.fromkeys(types)) == ["pair", "high card"]:
        return ""
    runs = groupby(zip(types, names, strict=True), key=lambda rung: rung[0])
    return "; ".join(_run(kind, [name for _, name in run]) for kind, run in runs)


def _run(kind: str, names: list[str]) -> str:
    if kind == "best hand":
        return names[0]
    if len(names) <= FEW_HANDS:
        return f"{kind} {' '.join(names)}"
    first = FEW_HANDS if kind == "low card" else 1  # low hands go by their top card, unlike names
    return f"{kind} {' '.join(names[:first])} to {names[-1]}"
