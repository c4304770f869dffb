"""Rank a hand of one to seven cards by brute force, sharing no code with the engine.

Cards are text, such as "As" and "Joker". Rules come as a dict, as keywords, or both.

Where the rules are silent, this reads them so:
- `order` runs from best to worst. Without a straight or flush in it, sets keep poker's order.
- A wild card may copy a card that is held, but a flush needs cards of different ranks.
- `wild` acts in high hands, `low_wild` in low hands, and jokers in both.
- `aces_low` is about low hands alone, which have no straights or flushes.
- `best_hand` is any hand that holds those ranks, wild cards included. Two such hands, like two
  that `two_wilds_lose` condemns, compare as they otherwise would.
- `suits_break_ties` compares suits card by card in the order that ranks were compared.
"""

from collections import Counter, namedtuple
from functools import cache
from itertools import combinations, combinations_with_replacement

from tests.referee import ACE_HIGH, ACE_LOW, SUITS

POKER_ORDER = (
    "five-of-a-kind",
    "straight-flush",
    "four-of-a-kind",
    "full-house",
    "flush",
    "straight",
    "three-of-a-kind",
    "two-pair",
    "pair",
)
# Keyed by the sizes of a hand's groups of equal rank, best first.
SETS = {
    (5,): "five-of-a-kind",
    (4,): "four-of-a-kind",
    (3, 2): "full-house",
    (3,): "three-of-a-kind",
    (2, 2): "two-pair",
    (2,): "pair",
    (): "high-card",
}
SYNONYMS = {
    "fives": "five-of-a-kind",
    "quints": "five-of-a-kind",
    "quads": "four-of-a-kind",
    "boat": "full-house",
    "trips": "three-of-a-kind",
    "set": "three-of-a-kind",
    "two-pairs": "two-pair",
    "one-pair": "pair",
    "no-pair": "high-card",
}

Ranking = namedtuple(
    "Ranking", "low order lowest_straight best_hand wild two_wilds_lose aces_low suits_break_ties"
)
# Greater `strength` is better. `cards` are the ones that count, with wild cards replaced.
Played = namedtuple("Played", "strength kind cards")


def strength(cards, rules=None, *, low=False, **changes):
    """A tuple in which greater is better, for low hands too. Equal tuples tie."""
    return best_play(cards, rules, low=low, **changes).strength


def best_play(cards, rules=None, *, low=False, **changes):
    """The most that can be made of the cards, or of any five of them."""
    return play(tuple(sorted(cards)), read_ranking({**(rules or {}), **changes}, low))


def read_ranking(rules, low):
    return Ranking(
        low=low,
        order=read_order(() if low else rules.get("order") or ()),
        lowest_straight=top_of_run(read_ranks(rules.get("lowest_straight"))),
        best_hand=read_ranks(rules.get("best_hand")),
        wild=read_ranks(rules.get("low_wild" if low else "wild")),
        two_wilds_lose=rules.get("two_wilds_lose", False),
        aces_low=low and rules.get("aces_low", True),
        suits_break_ties=rules.get("suits_break_ties", False),
    )


def read_ranks(value):
    """One letter a rank, from any of None, "none", 8, "87", "6-9" or ["3", "10"]."""
    parts = value if isinstance(value, list | tuple | set | frozenset) else [value or ""]
    text = "".join(map(str, parts)).upper().replace("10", "T")
    return "".join(letter for letter in text if letter in ACE_HIGH)


def top_of_run(ranks):
    """The top card of a straight named by that card or by all of its cards; 0 for no limit."""
    values = ACE_LOW if "2" in ranks else ACE_HIGH
    return max((values[rank] for rank in ranks), default=0)


def read_order(names):
    """Every type that counts, best first."""
    spelt = [name.lower().replace(" ", "-").replace("_", "-") for name in names]
    order = [SYNONYMS.get(name, name) for name in spelt]
    if unknown := set(order) - {*POKER_ORDER, "high-card"}:
        raise ValueError(f"unknown types of hand: {sorted(unknown)}")
    if set(order) <= set(SETS.values()):
        return tuple(SETS.values())
    top = [] if "five-of-a-kind" in order else ["five-of-a-kind"]
    bottom = [] if "high-card" in order else ["high-card"]
    return (*top, *order, *bottom)


@cache
def play(cards, ranking):
    best = max(
        judge(hand, ranking)
        for five in combinations(cards, min(len(cards), 5))
        for hand in stand_ins(five, ranking)
    )
    condemned = ranking.two_wilds_lose and sum(is_wild(card, ranking) for card in cards) >= 2
    return best._replace(strength=(not condemned, *best.strength))


def is_wild(card, ranking):
    return card == "Joker" or card[0] in ranking.wild


def stand_ins(cards, ranking):
    """Every hand that the wild cards could usefully make.

    A suit helps only to fill a flush or, as spades, to break a tie, so the wilds share one.
    """
    natural = [card for card in cards if not is_wild(card, ranking)]
    suits = {SUITS[-1], *(card[1] for card in natural[:1])}
    return {
        (*natural, *(rank + suit for rank in ranks))
        for ranks in combinations_with_replacement(ACE_HIGH, len(cards) - len(natural))
        for suit in suits
    }


def judge(cards, ranking):
    """Rank at most five cards, none of them wild."""
    held = Counter(card[0] for card in cards)
    kind = best_type(cards, ranking)
    values = ACE_LOW if ranking.aces_low else ACE_HIGH
    if kind in ("straight", "straight-flush") and not is_run(cards, ACE_HIGH):
        values = ACE_LOW
    ordered = sorted(
        cards, key=lambda card: (held[card[0]], values[card[0]], SUITS.index(card[1])), reverse=True
    )
    height = [-ranking.order.index(kind), *(values[card[0]] for card in ordered)]
    merit = [-step for step in height] if ranking.low else height
    suits = [SUITS.index(card[1]) for card in ordered] if ranking.suits_break_ties else []
    return Played((Counter(ranking.best_hand) <= held, *merit, *suits), kind, tuple(ordered))


def best_type(cards, ranking):
    sizes = sorted(Counter(card[0] for card in cards).values(), reverse=True)
    by_sets = SETS[tuple(size for size in sizes if size > 1)]
    if by_sets not in ranking.order:
        raise ValueError(f"the order of hands does not place {by_sets}")
    if by_sets != "high-card" or len(cards) == 1:
        return by_sets
    flush = len({card[1] for card in cards}) == 1
    straight = any(
        is_run(cards, values) and max(values[card[0]] for card in cards) >= ranking.lowest_straight
        for values in (ACE_HIGH, ACE_LOW)
    )
    made = {
        "straight-flush": straight and flush,
        "straight": straight,
        "flush": flush,
        "high-card": True,
    }
    return next(kind for kind in ranking.order if made.get(kind))


def is_run(cards, values):
    ranks = sorted(values[card[0]] for card in cards)
    return ranks == list(range(ranks[0], ranks[0] + len(ranks)))
