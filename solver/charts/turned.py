"""A game with a public card, once that card is known: hands go by the player's own cards."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import cast

import numpy as np

from games.arrays import Ints
from games.cards import read_cards
from games.drop import DropRules
from games.drop.ranking import hands
from games.grouping import Groups
from games.hands import Hands
from solver.results.solution import Solution, Spot


@dataclass(frozen=True, eq=False)
class _OwnHands(Hands):
    own_names: tuple[str, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.own_names


@lru_cache(maxsize=32)
def hands_beside(rules: DropRules, turned: str) -> tuple[Ints, Hands]:
    """The hands that go with a typed card, and their places among all. With no card, all do."""
    dealt = hands(rules)
    if not turned:
        return np.arange(len(dealt)), dealt
    places, names = dealt.beside(turned)
    if dealt.split:  # then a name's suits mean something only beside the public card's
        names = tuple(dealt.names[place] for place in places)
    kept = {field.name: getattr(dealt, field.name) for field in fields(dealt)}
    kept["groups"] = Groups(dealt.groups.of, dealt.examples[places], dealt.counts[places])
    return places, _OwnHands(**kept, own_names=names)


def beside(solution: Solution, spot: Spot, turned: str) -> tuple[Solution, Spot]:
    """A solution and one of its spots, with only the hands that go with a typed card."""
    places, dealt = hands_beside(rules := cast(DropRules, solution.rules), turned)

    def narrowed(spot: Spot) -> Spot:
        extra = {name: figures[places] for name, figures in spot.extra.items()}
        if "reach" in extra:
            extra["reach"] /= hands(rules).chances[places].sum()
            spot = replace(spot, reach=min(float(extra["reach"].sum()), 1.0))
        frequency, values = spot.frequency[:, places], spot.values[:, places]
        return replace(spot, frequency=frequency, values=values, extra=extra)

    spots = tuple(map(narrowed, solution.spots))
    details = {**solution.details, "turned": "".join(read_cards(turned)[0])}
    own = replace(solution, hands=dealt.names, spots=spots, details=details, sharpen=None)
    return own, narrowed(spot)
