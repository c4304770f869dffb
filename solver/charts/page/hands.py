"""Hands as a player taps them: any turned card, their own in any order, and then their suits."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

import numpy as np

from games.arrays import Bools
from games.cards import JOKER, WILD
from games.hands import Hands
from games.ranking import Way
from solver.charts.page.packing import Json
from solver.results.threshold import Ladder

_SIGNS = str.maketrans({"T": "10", "s": "♠", "h": "♥", "d": "♦", "c": "♣"})


def tapped_hands(dealt: Hands, action: str, ladders: Mapping[Way, Ladder]) -> Json:
    """The better hands take `action`. There is one of `ladders` for each way to win."""
    labels = list(dealt.labels or [rank for rank, _ in dealt.deck.faces])
    labels = [label if label == WILD else label.translate(_SIGNS) for label in labels]
    keys, rows = sorted(dict.fromkeys(labels), key=lambda key: key == WILD), dealt.examples.tolist()
    taps = [
        tuple(len(keys) + keys.index(labels[card]) for card in row[dealt.size :])
        + tuple(sorted((keys.index(labels[card]) for card in row[: dealt.size]), reverse=True))
        for row in rows
    ]
    suits = [
        _suit_words([(labels[card], dealt.deck.faces[card][1]) for card in row], counts)
        for row, counts in zip(rows, _suit_counts(dealt, labels).tolist(), strict=True)
    ]
    alike, twins = Counter(taps), Counter(zip(taps, suits, strict=True))
    kinds = [
        "" if alike[own] == 1 else words if twins[own, words] == 1 else name
        for own, words, name in zip(taps, suits, dealt.names, strict=True)
    ]
    prompt = "Tap your cards." if dealt.size > 1 else "Tap the card that you hold now."
    return {
        "prompt": prompt + f' A wild card is "{WILD}".' * (WILD in keys),
        "question": "Which suits?" if dealt.size > 1 else "Which suit?",
        "keys": keys,
        "turned": dealt.public,  # its key is numbered on from those of the player's own cards
        "taps": taps,
        "kinds": kinds,
        "names": dealt.names,
        "action": action,
        "ladders": [
            {"way": way, "names": ladder.names, "rungs": ladder.rungs.tolist()}
            for way, ladder in ladders.items()
        ],
    }


def _suit_counts(dealt: Hands, labels: list[str]) -> Bools:
    """[hand, card]: whether the card would make another hand in a suit that none of them has."""
    cards, suits, keys = dealt.examples, dealt.deck.suits, np.array(labels)
    suit_of = np.where(keys == JOKER, -1, np.arange(len(keys)) % suits)
    tried, unchanged = np.zeros((2, *cards.shape), bool)
    for place, suit in product(range(cards.shape[1]), range(suits)):
        card, moved = cards[:, place], cards.copy()
        other = (card - card % suits + suit) % len(keys)
        moves = (suit_of[cards] != suit).all(axis=1) & (keys[other] == keys[card])
        moves &= keys[card] != JOKER
        moved[moves, place] = other[moves]
        tried[:, place] |= moves
        unchanged[:, place] |= moves & (dealt.of_many(moved) == np.arange(len(cards)))
    return np.asarray(tried & ~unchanged)


def _suit_words(cards: list[tuple[str, str]], counts: list[bool]) -> str:
    """Such as "suited", or "A-K-9 suited" if only some are. `cards` are keys and suits."""
    if len(cards) == 1:
        return cards[0][1].translate(_SIGNS)
    by_suit: dict[str, list[str]] = {}
    for (key, suit), counted in zip(cards[::-1], counts[::-1], strict=True):
        by_suit.setdefault(suit, []).extend([key] * counted)
    groups = ["-".join(keys) for keys in by_suit.values() if len(keys) > 1]
    if len(by_suit) == 1 and all(counts):
        return "suited"
    return f"{' and '.join(groups)} suited" if groups else "mixed suits"
