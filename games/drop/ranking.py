"""What beats what, for hands of one and two cards."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from games.arrays import Ints
from games.cards import ACE, Cards, rank_value
from games.drop.rules import DropRules
from games.hands import Hands, list_hands

Key = tuple[int, ...]  # the greater key wins
_BEST, _WORST = 9, -9


@dataclass(frozen=True, eq=False)
class Ranking:
    """One way to win, high or low. Hands on one level tie, and a higher level wins."""

    level: Ints  # [card] or [card, card]; one card held twice counts as a pair
    types: tuple[str, ...]  # by level: "pair", "high card" and so on
    multiples: Ints  # by level: the pots that losing to it costs

    def of(self, cards: Ints) -> Ints:
        """The levels of hands whose cards lie along the last axis."""
        return np.asarray(self.level[tuple(np.moveaxis(cards, -1, 0))])


@lru_cache(maxsize=256)
def rankings(rules: DropRules) -> tuple[Ranking, ...]:
    """Each way that the pot is won: one, or high and then low."""
    if (plain := _without_stakes(rules)) != rules:
        return rankings(plain)
    return tuple(_ranking(rules, low=way == "low") for way in rules.showdown.split("-"))


@lru_cache(maxsize=256)
def hands(rules: DropRules) -> Hands:
    """The hands that a player declares with. A card still to come counts at its mean level."""
    if (plain := _without_stakes(rules)) != rules:
        return hands(plain)
    level = rankings(rules)[0].level
    flushes = "flush" in rules.order and rules.cards == 2 and rules.showdown != "low"
    suits_matter = rules.suits > 1 and (flushes or rules.suits_break_ties)
    strength = level.sum(axis=1) - level.diagonal() if rules.draw else level
    return list_hands(rules.deck, rules.cards, suits_matter, lambda cards: float(strength[cards]))


def _without_stakes(rules: DropRules) -> DropRules:
    """Tables that differ only in seats and stakes rank alike, so they share the work."""
    return rules.model_copy(update={"seats": 2, "weenie": False, "cap": None})


def _ranking(rules: DropRules, low: bool) -> Ranking:
    size = len(rules.deck)
    faces = [_faces(rules, card, low) for card in range(size)]
    judged = [_judge(rules, hand, low) for hand in product(faces, repeat=rules.hand_size)]
    ladder = sorted(set(judged))
    place = {rung: level for level, rung in enumerate(ladder)}
    return Ranking(
        level=np.array([place[rung] for rung in judged]).reshape((size,) * rules.hand_size),
        types=tuple(name for _, name in ladder),
        multiples=np.array([_multiple(rules, key, name) for key, name in ladder]),
    )


def _faces(rules: DropRules, card: int, low: bool) -> list[tuple[int, int]]:
    """The (value, suit) of each card that this one can stand for."""
    deck = rules.deck
    wild = deck.is_joker(card) or deck.rank(card) in tuple(rules.low_wild if low else rules.wild)
    stands_for: Cards = tuple(range(len(deck) - deck.jokers)) if wild else (card,)
    return [(deck.value(other), deck.suit(other)) for other in stands_for]


def _judge(rules: DropRules, hand: tuple[list[tuple[int, int]], ...], low: bool) -> tuple[Key, str]:
    if rules.two_wilds_lose and sum(len(faces) > 1 for faces in hand) == 2:
        return (_WORST,), "two wilds"
    return max(_natural(rules, faces, low) for faces in product(*hand))


def _natural(rules: DropRules, faces: tuple[tuple[int, int], ...], low: bool) -> tuple[Key, str]:
    values = sorted((value for value, _ in faces), reverse=True)
    if rules.best_hand and values[::-1] == [rank_value(rank) for rank in rules.best_hand]:
        return (_BEST,), "best hand"
    suit = faces[0][1] if rules.suits_break_ties else 0
    if low:
        values = sorted((1 if v == ACE and rules.aces_low else v for v in values), reverse=True)
        paired = len(set(values)) < len(values)
        return (-paired, *(-value for value in values), suit), "pair" if paired else "low card"
    made = _types_made(rules, values, faces[0][1] == faces[-1][1]) if len(values) == 2 else {}
    for place, name in enumerate(rules.order):
        if name in made:
            return (len(rules.order) - place, *made[name]), name
    return (0, *values, suit), "high card"


def _types_made(rules: DropRules, values: list[int], suited: bool) -> dict[str, Key]:
    """The types that two cards make, each with what orders hands of that type."""
    high, low = values
    if high == low:
        return {"pair": (high,)}
    made: dict[str, Key] = {"flush": (high, low)} if suited else {}
    top = 2 if (high, low) == (ACE, 2) else high if high - low == 1 else 0
    if top >= rank_value(rules.lowest_straight):
        made["straight"] = (top,)
    return made


def _multiple(rules: DropRules, key: Key, name: str) -> int:
    if name != "pair":
        return 1
    return max(rules.pair_multiple, rules.aces_multiple if key[1] == ACE else 1)
