"""The scores of a race for legs or lives, in the order that a page gives them room."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, combinations_with_replacement, islice, product

from games.drop import DropRules
from games.rounds import RoundsRules
from games.rules import Rules
from games.trade import TradeRules

Score = tuple[int, ...]

MOST_SCORES = 1200
FEW_SCORES = 100  # a table with no more than this gets them all before a larger one gets any


@dataclass(frozen=True)
class Scoring:
    """A score's key is what its play depends on. The page finds its figures by the same key."""

    name: str  # "legs" or "lives"
    steps: tuple[int, ...]  # a player's count, from the start to one step short of the end
    any_order: bool  # whether only the counts matter, and not who has them

    def key(self, score: Score) -> Score:
        if self.name == "lives":
            return tuple(filter(None, score))
        return tuple(sorted(score)) if self.any_order else score

    def keys(self, seats: int, opening: Score) -> list[Score]:
        """The opening score, level scores, small tables, who is near the end, and the rest."""
        sizes = range(2, seats + 1) if self.name == "lives" else [seats]
        level = ((count,) * size for size in sizes for count in self.steps)
        small = (self._all(size) for size in sizes if len(self.steps) ** size <= FEW_SCORES)
        near_the_end = (self._near_the_end(size) for size in sizes)
        ordered = chain([opening], level, *small, *near_the_end, *map(self._all, sizes))
        keys = dict.fromkeys(map(self.key, islice(ordered, 4 * MOST_SCORES)))
        spent = accumulate(map(self._cost, keys))
        return [key for key, total in zip(keys, spent, strict=True) if total <= MOST_SCORES]

    def _cost(self, key: Score) -> int:
        """A score of lives counts as several where many are left, since it is slow to solve."""
        if self.name == "legs" or len(key) < 5:
            return 1
        return 4 if len(key) == 5 else 20

    def _all(self, size: int) -> Iterator[Score]:
        if self.any_order:
            return combinations_with_replacement(self.steps, size)
        return product(self.steps, repeat=size)

    def _near_the_end(self, size: int) -> Iterator[Score]:
        """Each player is at the start or one step from the end, which is what changes play most."""
        start, end = self.steps[0], self.steps[-1]
        if not self.any_order:
            scores = islice(product((start, end), repeat=size), MOST_SCORES)
            yield from sorted(scores, key=lambda score: score.count(end))


def scoring(rules: Rules, named_players: bool = False) -> Scoring | None:
    """None where a game keeps no score."""
    if isinstance(rules, TradeRules):
        return Scoring("lives", tuple(range(rules.lives, 0, -1)), any_order=False)
    if not isinstance(rules, DropRules | RoundsRules) or not rules.legs:
        return None
    legs = rules.legs if isinstance(rules, DropRules) else rules.legs_to_win
    alike = rules.declare == "together" and not named_players
    return Scoring("legs", tuple(range(legs)), any_order=alike)
