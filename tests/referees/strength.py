"""Rank a hand of one to seven cards by brute force, sharing no code with the engine.

Cards are text, such as "As" and "Joker". Rules come as a dict, as keywords, or both.

Where the rules are silent, this reads them so:
- `order` runs from best to worst. Without a straight or flush in it, sets keep poker's order.
- A wild card may copy a card that is held, but a flush needs cards of different ranks.
- `wild` acts in high hands, `low_wild` in low hands, and jokers in both.
- `aces_low` is about low hands alone, which have no straights or flushes.
- `best_hand` goes by printed ranks: a wild card counts as its own rank and no other. Two such
  hands, like two that `two_wilds_lose` condemns, compare as they otherwise would.
- `suits_break_ties` compares suits card by card in the order that ranks were compared.
- The common card is one more card of the hand. It may be wild, or be the lowest rank, and a
  straight or flush of five cards or fewer needs it. With `wild = "turned"` a single card does
  both jobs, and is itself wild in every hand.
- The lowest rank is the lowest printed on any card of the hand, jokers aside, even if that card
  is wild already or is not among the best five. A turned joker makes no rank wild.
- The dummy plays as many cards as a player does. `dummy_wild` adds to the wild cards of the game,
  high and low. A dummy short of cards makes no straight or flush, and loses on the missing card.
- A qualifier is met by any better type in the game's order, with wild cards or without. The
  `best_hand` always meets it, a condemned hand never. For low, "eight high" means that or lower.
"""

import re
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
RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace"
RANK_WORDS = dict(zip(RANK_NAMES.split(), ACE_HIGH, strict=True))
SUIT_WORDS = dict(zip(("clubs", "diamonds", "hearts", "spades"), SUITS, strict=True))
MISSING_CARD = -99

# `size` is how many cards count.
Ranking = namedtuple("Ranking", "low size order lowest_straight aces_low suits_break_ties")
# Greater `strength` is better. `cards` are the ones that count, with wild cards replaced.
Played = namedtuple("Played", "strength kind cards")
# Pass this in place of plain cards to rank the dummy, facing players who hold `against` cards.
Dummy = namedtuple("Dummy", "cards against")


def strength(cards, rules=None, *, low=False, **changes):
    """A tuple in which greater is better, for low hands too. Equal tuples tie."""
    return best_play(cards, rules, low=low, **changes).strength


def best_play(cards, rules=None, *, low=False, **changes):
    """The most that can be made of the cards, or of any five of them.

    Leave the turned or common card out of `cards`, and give it as `turned`.
    """
    rules = {**(rules or {}), **changes}
    hand, wilds = whole_hand(cards, rules), wild_cards(cards, rules, low)
    held = cards.against if isinstance(cards, Dummy) else len(cards)
    ranking = read_ranking(rules, low, size=min(held + len(common_cards(rules)), 5))
    best = play(sorted(card for card in hand if card not in wilds), len(wilds), ranking)
    condemned = rules.get("two_wilds_lose") and len(wilds) >= 2
    wanted = Counter(read_ranks(rules.get("best_hand")))
    unbeatable = bool(wanted) and wanted <= Counter(printed_ranks(hand))
    return best._replace(strength=(not condemned, unbeatable, *best.strength))


def qualifies(cards, rules=None, *, low=False, **changes):
    """Whether the hand is at least as good as the `qualifier`, if there is one."""
    rules = {**(rules or {}), **changes}
    if not has_qualifier(rules):
        return True
    kind, rank = read_qualifier(rules["qualifier"])
    ranking = read_ranking(rules, low, size=None)
    if kind not in ranking.order:
        raise ValueError(f"the order of hands does not place {kind}")
    return strength(cards, rules, low=low) >= (True, False, *merit(kind, rank, ranking))


def has_qualifier(rules):
    return rules.get("qualifier") not in (None, "", "none")


def turned_card(rules):
    if not rules.get("turned"):
        raise ValueError("these rules need the turned card")
    return rules["turned"]


def common_cards(rules):
    return [turned_card(rules)] if rules.get("common") else []


def whole_hand(cards, rules):
    if isinstance(cards, Dummy):
        cards = cards.cards
        if len(cards) != (rules.get("dummy_cards") or len(cards)):
            raise ValueError(f"the dummy needs {rules['dummy_cards']} cards")
    return [*cards, *common_cards(rules)]


def printed_ranks(cards):
    return [card[0] for card in cards if card != "Joker"]


def wild_cards(cards, rules, low=False):
    """Those of the cards, and the common card, that are wild in this hand."""
    hand = whole_hand(cards, rules)
    named = read_wild(rules.get("low_wild" if low else "wild"))
    if isinstance(cards, Dummy):
        named |= read_wild(rules.get("dummy_wild"))
    if "lowest" in named:
        named.update(sorted(printed_ranks(hand), key=ACE_HIGH.get)[:1])
    if "turned" in named:
        named.update(printed_ranks([turned_card(rules)]))
    return [card for card in hand if card == "Joker" or named & {card, *card}]


def read_ranking(rules, low, size):
    return Ranking(
        low=low,
        size=size,
        order=read_order(() if low else rules.get("order") or ()),
        lowest_straight=top_of_run(read_ranks(rules.get("lowest_straight"))),
        aces_low=low and rules.get("aces_low", True),
        suits_break_ties=rules.get("suits_break_ties", False),
    )


def read_wild(value):
    """A set of ranks ("3"), suits ("s"), cards ("Js") and the words "lowest" and "turned"."""
    named = set()
    for word in re.findall(r"\w+", as_text(value).lower()):
        if word in ("lowest", "turned", *SUIT_WORDS):
            named.add(SUIT_WORDS.get(word, word))
        elif re.fullmatch("[2-9tjqka][cdhs]", word):
            named.add(word.capitalize())
        elif re.fullmatch("[2-9tjqka]+", word):
            named.update(word.upper())
        elif word != "none":
            raise ValueError(f"unknown wild cards: {word}")
    return named


def read_qualifier(text):
    """The type of hand that is needed, and its leading rank, or "" for any."""
    text = as_text(text).lower().replace("-", " ").removeprefix("a ")
    for word, rank in RANK_WORDS.items():
        names = f"(?:{word}|{rank.lower()})"
        if re.fullmatch(f"{names} high", text):
            return "high-card", rank
        if match := re.fullmatch(f"(.+) of {names}e?s", text):
            return read_type(match[1]), rank
    return read_type(text), ""


def as_text(value):
    parts = value if isinstance(value, list | tuple | set | frozenset) else [value or ""]
    return " ".join(map(str, parts)).replace("10", "T")


def read_ranks(value):
    """One letter a rank, from any of None, "none", 8, "87", "6-9" or ["3", "10"]."""
    return "".join(letter for letter in as_text(value).upper() if letter in ACE_HIGH)


def top_of_run(ranks):
    """The top card of a straight named by that card or by all of its cards; 0 for no limit."""
    values = ACE_LOW if "2" in ranks else ACE_HIGH
    return max((values[rank] for rank in ranks), default=0)


def read_type(name):
    spelt = name.lower().replace(" ", "-").replace("_", "-")
    return SYNONYMS.get(spelt, spelt)


def read_order(names):
    """Every type that counts, best first."""
    order = [read_type(name) for name in names]
    if unknown := set(order) - {*POKER_ORDER, "high-card"}:
        raise ValueError(f"unknown types of hand: {sorted(unknown)}")
    if set(order) <= set(SETS.values()):
        return tuple(SETS.values())
    top = [] if "five-of-a-kind" in order else ["five-of-a-kind"]
    bottom = [] if "high-card" in order else ["high-card"]
    return (*top, *order, *bottom)


def play(natural, wilds, ranking):
    """A wild card can be whatever card it displaces, so as many are played as will fit."""
    wilds = min(wilds, ranking.size)
    kept = min(len(natural), ranking.size - wilds)
    return max(best_filling(cards, wilds, ranking) for cards in combinations(natural, kept))


@cache
def best_filling(natural, wilds, ranking):
    """Try the wild cards as every rank.

    A suit helps only to fill a flush or, as spades, to break a tie, so the wilds share one.
    """
    held = {card[1] for card in natural}
    suits = {SUITS[-1], *held} if wilds and len(held) == 1 else {SUITS[-1]}
    return max(
        judge((*natural, *(rank + suit for rank in ranks)), ranking)
        for ranks in combinations_with_replacement(ACE_HIGH, wilds)
        for suit in suits
    )


def judge(cards, ranking):
    """Rank at most five cards, none of them wild."""
    held = Counter(card[0] for card in cards)
    kind = best_type(cards, ranking)
    if kind in ("straight", "straight-flush") and not is_run(cards, ACE_HIGH):
        ranking = ranking._replace(aces_low=True)
    values = ACE_LOW if ranking.aces_low else ACE_HIGH
    ordered = sorted(
        cards, key=lambda card: (held[card[0]], values[card[0]], SUITS.index(card[1])), reverse=True
    )
    steps = merit(kind, printed_ranks(ordered), ranking)
    missing = [MISSING_CARD] * (ranking.size - len(cards))
    suits = [SUITS.index(card[1]) for card in ordered] if ranking.suits_break_ties else []
    return Played((*steps, *missing, *suits), kind, tuple(ordered))


def merit(kind, ranks, ranking):
    """The type and then each rank, as numbers in which greater is better."""
    values = ACE_LOW if ranking.aces_low else ACE_HIGH
    height = [-ranking.order.index(kind), *(values[rank] for rank in ranks)]
    return [-step for step in height] if ranking.low else height


def best_type(cards, ranking):
    sizes = sorted(Counter(card[0] for card in cards).values(), reverse=True)
    by_sets = SETS[tuple(size for size in sizes if size > 1)]
    if by_sets not in ranking.order:
        raise ValueError(f"the order of hands does not place {by_sets}")
    if by_sets != "high-card" or len(cards) < max(ranking.size, 2):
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
