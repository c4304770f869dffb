"""The thresholds that a drop game's card may name, and the order of hands in words."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from games.arrays import Floats
from games.cards import JOKER, RANK_WORDS, SUIT_WORDS
from games.drop import DropRules
from games.drop.ranking import Ranking, hands, rankings, strengths
from games.hand_words import made_words, plural, type_words
from games.ranking import POKER_ORDER, HandType, card_bits
from solver.charts.words import capital
from solver.results.threshold import Ladder

FEW_HANDS = 4  # in a run that is clearer spelled out than by its ends


@lru_cache(maxsize=32)
def drop_ladders(rules: DropRules) -> tuple[Ladder, ...]:
    """One for each way to win."""
    if rules.cards > 2:
        return tuple(_in_pokers_words(rules, ranking) for ranking in rankings(rules))
    if rules.draw:
        return tuple(Ladder.ordered(hands(rules).names, levels) for levels in strengths(rules))
    return tuple(_by_name(rules, levels) for levels in strengths(rules))


def _by_name(rules: DropRules, levels: Floats) -> Ladder:
    """Hands that tie get one name: without wild cards if it can be, and without needless suits."""
    rungs, names = np.unique(levels, return_inverse=True)[1], []
    wilds = (JOKER, *rules.wild, *rules.low_wild)
    for rung in range(rungs.max() + 1):
        tied = [hands(rules).names[hand] for hand in np.flatnonzero(rungs == rung)]
        name = min(tied, key=lambda name: sum(name.count(wild) for wild in wilds))
        names.append(name[:-1] if {name[:-1] + "s", name[:-1] + "o"} <= set(tied) else name)
    return Ladder(names, rungs)


def _in_pokers_words(rules: DropRules, ranking: Ranking) -> Ladder:
    """A rung is all of "ace-nine high", or all of "a pair of fours".

    With cards to come, hands go by the sets that they hold now, which a player can see.
    """
    examples, ranker = hands(rules).examples, ranking.ranker
    if rules.draw:
        merit = replace(ranker, order=POKER_ORDER).strength(card_bits(rules.deck)[examples].sum(1))
    else:
        merit = ranking.of(examples)
    _, firsts, steps = np.unique(merit, return_index=True, return_inverse=True)
    said = [_rung_words(ranking, cards) for cards in examples[firsts].tolist()]
    rungs = np.cumsum([0] + [one[0] != other[0] for one, other in pairwise(said)])
    return Ladder([next(run)[1] for _, run in groupby(said, lambda each: each[0])], rungs[steps])


def _rung_words(ranking: Ranking, cards: list[int]) -> tuple[object, str]:
    """What a hand shares with the rest of its rung, and the rung's name if it is the weakest."""
    if made := ranking.made(cards):
        shared = made.kind, made.ranks[: 2 if made.kind == HandType.NO_PAIR else 1]
        return shared, made_words(made, None, ranking.ranker.way)
    return (ranking.words(cards),) * 2


def order_notes(rules: DropRules) -> Iterator[str]:
    """What beats what, as far as a player needs it to read a threshold."""
    for ranking, ladder in zip(rankings(rules), drop_ladders(rules), strict=True):
        way = ranking.ranker.way
        if order := _order(rules, ranking, ladder):
            yield f"Best to worst{f' for {way}' * (rules.showdown != 'high')}: {order}."
        wilds = [plural(rank) for rank in (rules.low_wild if way == "low" else rules.wild)]
        if wilds := wilds + ["jokers"] * bool(rules.jokers):
            yield f"{capital(' and '.join(wilds))} are wild{f' for {way}' * (way != 'high')}."
    if rules.cards == 2 and hands(rules).suits_matter:
        yield 'An "s" is one suit, and an "o" is two.'
    if rules.cards > 2 and rules.draw:
        yield "Go by the cards that you hold now."


def _order(rules: DropRules, ranking: Ranking, ladder: Ladder) -> str:
    names, way = ladder.names[::-1], ranking.ranker.way
    if rules.deck.numbered:
        return ""
    if rules.cards == 1 and hands(rules).suits_matter:
        ranks = " ".join(dict.fromkeys(name[0] for name in names))
        suits = dict.fromkeys(f"{SUIT_WORDS[name[1]]} ({name[1]})" for name in names)
        return f"{ranks}; within a rank, {', '.join(suits)}"
    if rules.cards == 1 or (rules.cards == 2 and rules.draw):
        usual = list(names) == [rank for rank in list(RANK_WORDS)[::-1] if rank in names]
        return "" if usual else " ".join(names)
    examples = hands(rules).examples[np.unique(ladder.rungs, return_index=True)[1]]
    types = [
        type_words(made.kind, way)
        if (made := ranking.made(cards))
        else ranking.words(cards) * (rules.cards > 2)
        for cards in examples[::-1].tolist()
    ]
    if rules.cards > 2:
        return ", ".join(dict.fromkeys(types))
    if list(dict.fromkeys(types)) == ["pair", "high card"]:
        return ""
    runs = groupby(zip(types, names, strict=True), key=lambda rung: rung[0])
    return "; ".join(_run(kind, [name for _, name in run]) for kind, run in runs)


def _run(kind: str, names: list[str]) -> str:
    if len(names) <= FEW_HANDS:
        return f"{kind} {' '.join(names)}".lstrip()
    first = FEW_HANDS if kind == "low card" else 1  # low hands go by their top card, unlike names
    return f"{kind} {' '.join(names[:first])} to {names[-1]}"
