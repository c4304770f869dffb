"""The thresholds that a drop game's card may name, and the order of hands in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from games.arrays import Floats
from games.cards import RANK_WORDS, SUIT_WORDS
from games.drop import DropRules
from games.drop.groups import ranks_its_own_way
from games.drop.ranking import Ranking, hands, rankings, strengths
from games.drop.strength import hand_in
from games.drop.switches import HANDS, WILDS
from games.hand_words import made_words, type_words
from games.loading import headline
from games.ranking import FULL_HAND, POKER_ORDER, HandType, holdings_of
from solver.charts.words import capital
from solver.results.threshold import Ladder

FEW_HANDS = 4  # in a run that is clearer spelled out than by its ends
WIDEST_RUNG = 0.035  # of all deals, unless its hands tie


def in_pokers_words(rules: DropRules) -> bool:
    """Whether there are too many hands to go by their names."""
    return rules.cards > 2 or bool(rules.public_cards)


def _listed_whole(rules: DropRules) -> bool:
    """Whether a hand's name does not show its place among the others."""
    lowest = any(rules.wilds(way).lowest for way in rules.ways)
    return not in_pokers_words(rules) and bool(rules.draw or lowest or ranks_its_own_way(rules))


@lru_cache(maxsize=32)
def drop_ladders(rules: DropRules) -> tuple[Ladder, ...]:
    """One for each way to win."""
    if in_pokers_words(rules):
        return tuple(_by_what_is_made(rules, ranking) for ranking in rankings(rules))
    if _listed_whole(rules):
        return tuple(Ladder.ordered(hands(rules).names, levels) for levels in strengths(rules))
    return tuple(_by_name(rules, levels) for levels in strengths(rules))


def _by_name(rules: DropRules, levels: Floats) -> Ladder:
    """Hands that tie get one name: without wild cards if it can be, and without needless suits."""
    dealt, rungs, names = hands(rules), np.unique(levels, return_inverse=True)[1], []
    wilds = np.sum([hand_in(rules, way, dealt.examples)[1] for way in rules.ways], axis=(0, 2))
    for rung in range(rungs.max() + 1):
        tied = np.flatnonzero(rungs == rung)
        name, others = dealt.names[tied[wilds[tied].argmin()]], {dealt.names[h] for h in tied}
        names.append(name[:-1] if {name[:-1] + "s", name[:-1] + "o"} <= others else name)
    return Ladder(names, rungs)


def _by_what_is_made(rules: DropRules, ranking: Ranking) -> Ladder:
    """A rung is all of "ace-nine high", or of "a pair of fours": as few ranks as keep it narrow.

    With cards to come, hands go by the sets that they hold now, which a player can see.
    """
    dealt, way = hands(rules), ranking.way
    if rules.draw:
        held = holdings_of(rules.deck, *hand_in(rules, way, dealt.examples))
        merit = replace(ranking.ranker, order=POKER_ORDER).strength(held)
    else:
        merit = ranking.of(dealt.examples)
    _, firsts, steps = np.unique(merit, return_index=True, return_inverse=True)
    rows = dealt.examples[firsts].tolist()
    mades = list(map(ranking.made, rows))
    # What each step shares with its neighbours, from the least to the most.
    traits = [
        [(made.kind, (made.ranks + made.kickers)[: 1 + more]) for more in range(FULL_HAND)]
        if made
        else [ranking.words(row)]
        for made, row in zip(mades, rows, strict=True)
    ]
    shares: Counter[object] = Counter()
    for own, share in zip(traits, np.bincount(steps, dealt.chances), strict=True):
        shares.update(dict.fromkeys(own, share))
    widest = WIDEST_RUNG / len(rules.deck.ranks) ** rules.common  # a deal has only one such card
    said = [next((trait for trait in own if shares[trait] <= widest), own[-1]) for own in traits]
    starts = [True, *(one != other for one, other in pairwise(said))]
    names = [
        made_words(made, weaker, way) if made else ranking.words(row)
        for start, made, weaker, row in zip(starts, mades, [None, *mades], rows, strict=False)
        if start
    ]
    return Ladder(names, np.cumsum(starts)[steps] - 1)


@lru_cache(maxsize=8)
def low_draw_ladder(rules: DropRules) -> Ladder:
    """For an exchange: by the top two cards that are left once the worst is thrown."""
    cards, wild = hand_in(rules, "low", hands(rules).examples)
    ranker, kept = rankings(rules)[-1].ranker, ~np.eye(rules.cards, dtype=bool)
    merit = np.max(
        [ranker.strength(holdings_of(rules.deck, cards[:, k], wild[:, k])) for k in kept], 0
    )
    merits, steps = np.unique(merit, return_inverse=True)
    mades = map(ranker.unpack, merits.tolist())
    said = ["-".join(made.ranks[:2]) if made.kind == HandType.NO_PAIR else "any" for made in mades]
    names = list(dict.fromkeys(said))
    return Ladder(names, np.array(list(map(names.index, said)))[steps])


def order_notes(rules: DropRules) -> Iterator[str]:
    """What beats what, as far as a player needs it to read a threshold."""
    dealt, in_words = hands(rules), in_pokers_words(rules)
    if phrases := unusual_rules(rules):
        yield f"{capital('; '.join(phrases))}."
    if rules.hand_size > FULL_HAND:
        yield "The best five cards count."
    if in_words and rules.draw:
        yield "Go by the sets that you hold before the rest are dealt."
    wild = any(hand_in(rules, way, dealt.examples)[1].any() for way in rules.ways)
    if wild and not _listed_whole(rules):
        yield "Count a wild card as whatever makes your hand best."
    for ranking, ladder in zip(rankings(rules), drop_ladders(rules), strict=True):
        if order := _order(rules, ranking, ladder):
            yield f"Best to worst{f' for {ranking.way}' * (rules.showdown != 'high')}: {order}."
    if not in_words and rules.cards == 2 and dealt.suits_matter:
        yield 'An "s" is one suit, and an "o" is two.'


def unusual_rules(rules: DropRules) -> list[str]:
    """The game's own rules on hands, where neither the heading nor the order tells them."""
    told, fields = (
        {*headline(rules), "order", "showdown", "suits_break_ties"},
        DropRules.model_fields,
    )
    told |= {"high": {"low_wild"}, "low": {"wild"}}.get(rules.showdown, set())  # or never played
    on_hands = [name for name in fields if rules.about(name).subject in (HANDS, WILDS)]
    names = (name for name in ("common", "draw", *on_hands, "qualifier") if name not in told)
    unusual = [rules.phrase(name) for name in names if getattr(rules, name) != fields[name].default]
    return unusual + ["jokers wild"] * bool(rules.jokers)


def _order(rules: DropRules, ranking: Ranking, ladder: Ladder) -> str:
    names, way = ladder.names[::-1], ranking.way
    if rules.deck.numbered:
        return ""
    if rules.hand_size == 1 and hands(rules).suits_matter:
        ranks = " ".join(dict.fromkeys(name[0] for name in names))
        suits = dict.fromkeys(f"{SUIT_WORDS[name[1]]} ({name[1]})" for name in names)
        return f"{ranks}; within a rank, {', '.join(suits)}"
    if rules.hand_size == 1 or _listed_whole(rules):
        usual = list(names) == [rank for rank in list(RANK_WORDS)[::-1] if rank in names]
        return "" if usual else " ".join(names)
    examples = hands(rules).examples[np.unique(ladder.rungs, return_index=True)[1]]
    types = [
        type_words(made.kind, way)
        if (made := ranking.made(cards))
        else ranking.words(cards) * in_pokers_words(rules)
        for cards in examples[::-1].tolist()
    ]
    if in_pokers_words(rules):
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
