"""What to keep in an exchange. A *throw* has a bit for each card thrown, in `keep_order`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from games.arrays import Floats, Ints
from games.cards import Cards
from games.drop import DropRules
from games.drop.deal import THROW, legal_throws, thrown_by
from games.drop.order import went_in
from games.drop.ranking import hands
from games.errors import InputError
from games.table import View

if TYPE_CHECKING:
    from games.envs import Views

WATCHED = 3  # with more players in, the keep does not go by what the others took
NOBODY = -1


class Situation(NamedTuple):
    """All that a keep goes by, besides the cards."""

    seat: int
    players: int  # who are in; any crowd counts as one over `WATCHED`
    rival: int  # the other's seat, with two in
    turn: int  # how many have exchanged
    fewest: int  # the fewest cards that any of them took


def situation(are_in: Sequence[bool], seat: int, took: Sequence[int]) -> Situation:
    others = [other for other, is_in in enumerate(are_in) if is_in and other != seat]
    if len(others) >= WATCHED:
        return Situation(seat, WATCHED + 1, NOBODY, 0, NOBODY)
    rival = others[0] if len(others) == 1 else NOBODY
    return Situation(seat, len(others) + 1, rival, len(took), min(took, default=NOBODY))


def keep_order(rules: DropRules, cards: Ints) -> Ints:
    """The places of `cards[..., card]` from the lowest rank up; within one, by length of suit."""
    ranks, suits = np.divmod(cards, rules.suits)
    natural = ~rules.wild_cards(cards, "high")
    length = ((suits[..., None] == suits[..., None, :]) & natural[..., None, :]).sum(axis=-1)
    return np.argsort(ranks * (rules.cards + 1) + length, axis=-1, kind="stable")


@lru_cache(maxsize=8)
def typical_cards(rules: DropRules) -> Ints:
    """[hand, card]: one way to hold each, with no more cards of a suit than its name promises."""
    dealt, suits = hands(rules), rules.suits
    cards = np.sort(dealt.examples)
    mixed = cards // suits * suits + np.arange(rules.cards) % suits
    mixed = np.where(cards < len(rules.deck) - rules.jokers, mixed, cards)
    cards = np.where((dealt.of_many(mixed) == np.arange(len(cards)))[:, None], mixed, cards)
    return np.take_along_axis(cards, keep_order(rules, cards), axis=-1)


class Keep(NamedTuple):
    """One way to play some cards."""

    kept: Cards
    often: float
    value: float  # as a share of the pot


@dataclass(frozen=True, eq=False)
class Keeps:
    """Each hand has a few throws, by *slot*. Hands of one group take the same slots as often."""

    rules: DropRules
    group: Ints  # [hand]
    throws: Ints  # [slot, hand]
    frequency: Floats  # [slot, situation, group]
    values: Floats  # the same, in pots; NaN for a slot that is not allowed, or was never valued
    reach: Floats  # [situation, group]: the chance of being there with such a hand
    situations: tuple[Situation, ...] = ()  # none, where one play serves for all

    @classmethod
    def fixed(cls, rules: DropRules, throws: Ints, often: Floats | None = None) -> "Keeps":
        """The same everywhere. Both are [slot, hand]; one hand may stand for all."""
        frequency = (np.ones(throws.shape) if often is None else often)[:, None]
        group, unknown = np.arange(throws.shape[1]), np.nan * frequency
        return cls(rules, group, throws, frequency, unknown, unknown[0])

    def place(self, here: Situation) -> int:
        if self.situations and here not in self.situations:
            raise InputError("this solution has no keeps for such an exchange: solve it again")
        return self.situations.index(here) if self.situations else 0

    def place_of(self, view: View) -> int:
        return self.place(situation(went_in(self.rules, view.before), view.seat, view.took))

    def options(self, cards: Sequence[int], place: int) -> list[Keep]:
        """Those taken most often first, and then the best. Keeps that come to the same are one."""
        hand = hands(self.rules).of(cards)
        ordered = np.take(cards, keep_order(self.rules, np.array(cards)))
        found: dict[object, Keep] = {}
        at = np.s_[:, place, self.group[hand]]
        figures = self.frequency[at].tolist(), self.values[at].tolist()
        for throw, often, value in zip(self.throws[:, hand], *figures, strict=True):
            if not np.isnan(value):
                kept = tuple(ordered[~thrown_by(THROW + throw, len(cards))].tolist())
                key = tuple(map(self.rules.deck.rank, kept)), round(value, 4)
                same = found.get(key, Keep(kept, 0.0, value))
                found[key] = same._replace(often=same.often + often)
        return sorted(found.values(), key=lambda keep: (-keep.often, -keep.value))

    def chances(self, view: View) -> Floats:
        """How often to take each of `view.legal`."""
        by_action = self._by_action(np.array([view.cards]), np.array([self.place_of(view)]))
        return np.asarray(by_action[0, list(view.legal)])

    def batch_chances(self, views: "Views") -> Floats:
        """[table, action]."""
        seen = np.hstack([views.before, views.took])
        codes = (seen + 1) @ np.random.default_rng(0).integers(2**56, size=seen.shape[1])
        _, first, alike = np.unique(codes, return_index=True, return_inverse=True)
        places = [self.place_of(views.at(table)) if self.situations else 0 for table in first]
        return self._by_action(views.cards, np.array(places)[alike])

    def _by_action(self, cards: Ints, places: Ints) -> Floats:
        size = self.rules.cards
        hand = hands(self.rules).of_many(cards) if len(self.group) > 1 else 0 * places
        thrown = thrown_by(THROW + self.throws[:, hand], size)
        actions = THROW + (thrown << keep_order(self.rules, cards)).sum(axis=-1)
        chances = np.zeros((len(cards), THROW + 2**size))
        for action, often in zip(actions, self.frequency[:, places, self.group[hand]], strict=True):
            chances[np.arange(len(cards)), action] += often
        return chances

    def arrays(self) -> dict[str, Any]:
        """All but the rules, as plain arrays."""
        names = "group", "throws", "frequency", "values", "reach", "situations"
        return {name: np.asarray(getattr(self, name)) for name in names}

    @classmethod
    def of_arrays(cls, rules: DropRules, arrays: Mapping[str, Any]) -> "Keeps":
        situations = tuple(Situation(*each) for each in arrays["situations"].tolist())
        return cls(rules, **{**arrays, "situations": situations})


def after_declaring(keeps: Keeps | None, view: View) -> Floats:
    """How often to take each of `view.legal`. With no exchange, that is to pass the worse card."""
    return keeps.chances(view) if keeps else np.array([1.0, 0.0])


@lru_cache(maxsize=4)
def random_keeps(rules: DropRules) -> Keeps | None:
    """Each throw that is allowed, equally often. None if a card is turned for all."""
    if rules.public_cards:
        return None
    legal = legal_throws(rules, typical_cards(rules)).T
    return Keeps.fixed(rules, np.indices(legal.shape)[0], legal / legal.sum(axis=0))


def own_seats(by_seat: Sequence[Keeps | None]) -> Keeps | None:
    """One player's keeps, from those of the tables at which it has each seat."""
    if not (tables := [keeps for keeps in by_seat if keeps]):
        return None
    seats = np.array([[each.seat] for each in tables[0].situations])
    arrays = ((each.frequency, each.values, each.reach) for each in tables)
    frequency, values, reach = (np.choose(seats, each) for each in zip(*arrays, strict=True))
    return replace(tables[0], frequency=frequency, values=values, reach=reach)
