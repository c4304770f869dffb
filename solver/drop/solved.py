"""A solved hand as arrays, which the cache keeps; and the same in dollars and words."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from games.arrays import Floats, Ints
from games.cards import numbered
from games.declaring import declaring
from games.drop import DropRules
from games.drop.ranking import hands
from games.money import dollars
from solver.results.keeps import Keeps
from solver.results.solution import Accuracy, Solution, Spot, out_and_in

ARRAYS = "go_in", "values", "reach", "margin"


@dataclass(frozen=True, eq=False)
class Solved:
    """Arrays are [spot, hand] over all the table's spots. Money is in units of the pot."""

    go_in: Floats
    values: Floats  # [action, spot, hand], once there with that hand
    reach: Floats  # the chance of being there with that hand
    margin: Floats  # about how far the values may be off
    shares: Floats  # [seat]
    accuracy: Accuracy
    doubt: float  # about how far the worth of later hands may be off
    next_pot: float  # expected, with any new antes; nothing if the game ends
    pot_left: float  # expected, before any new antes
    final_pot: float | None = None  # expected, where the last leg takes it
    details: Mapping[str, Any] = field(default_factory=dict)
    keeps: Keeps | None = None

    def copy(self) -> "Solved":
        return replace(self, **{name: getattr(self, name).copy() for name in ARRAYS})

    def packed(self) -> dict[str, Any]:
        keeps = self.keeps.arrays() if self.keeps else {}
        plain = vars(self) | {"accuracy": asdict(self.accuracy), "keeps": list(keeps)}
        return plain | {f"keeps.{name}": array for name, array in keeps.items()}

    @classmethod
    def unpacked(cls, rules: DropRules, kept: dict[str, Any]) -> "Solved":
        accuracy = Accuracy.of(kept["accuracy"])
        arrays = {name: kept.pop(f"keeps.{name}") for name in kept["keeps"]}
        keeps = Keeps.of_arrays(rules, arrays) if arrays else None
        return cls(**{**kept, "accuracy": accuracy, "keeps": keeps})

    def solution(
        self, rules: DropRules, pot: float, score: tuple[int, ...], places: Ints, alike: bool
    ) -> Solution:
        """`places` says where each seat is in the arrays, and `alike` that all play as one."""
        final = {} if self.final_pot is None else {"final_pot": pot * self.final_pot}
        return Solution(
            rules=rules,
            pot=pot,
            hands=hands(rules).names,
            spots=tuple(self._spots(rules, pot, score, places, alike)),
            seat_values=tuple((pot * self.shares[places]).tolist()),
            accuracy=self.accuracy,
            score=score,
            pot_growth=self.next_pot,
            notes=tuple(self._notes(rules, pot)),
            details={"pot_left": self.pot_left, **final, **self.details},
            keeps=self.keeps,
        )

    def spot(self, number: int, pot: float, **place: Any) -> Spot:
        return Spot(
            out_and_in(self.go_in[number]),
            pot * self.values[:, number],
            reach=min(float(self.reach[number].sum()), 1.0),
            extra={"reach": self.reach[number], "margin": pot * self.margin[number]},
            **place,
        )

    def _spots(
        self, rules: DropRules, pot: float, score: tuple[int, ...], places: Ints, alike: bool
    ) -> Iterator[Spot]:
        if not rules.together:
            for number, spot in enumerate(declaring(rules).spots):
                yield self.spot(number, pot, seat=spot.seat, before=spot.words)
            return
        for seat in range(1 if alike else rules.seats):
            legs = numbered(score[seat], "leg") if rules.legs_hold_pot else ""
            yield self.spot(int(places[seat]), pot, seat=None if alike else seat, situation=legs)

    def _notes(self, rules: DropRules, pot: float) -> Iterator[str]:
        if rules.cap is None and not rules.legs and self.pot_left >= 1:
            shared = "its pot" + " by what the seats are worth" * (not rules.together)
            yield (
                f"The expected pot grows {self.pot_left:.4f} times a hand, so the endless game has "
                f"no finite value. These values are for a game that is stopped and shares {shared}."
            )
        if self.final_pot is not None:
            final = dollars(pot * self.final_pot)
            yield f"The pot grows until the race is won, when it averages {final}."
        if (later := self.details.get("later_hands", {})).get("modelled"):
            yield (
                "This race has too many scores to solve, so later hands are valued as if all "
                f"declared together. That may put values off by about {later['error']:.1%} of the "
                "pot, going by what it misses in one hand."
            )
        elif grid := self.details.get("grid"):
            yield (
                f"Later hands are valued from {len(grid['pots'])} solved pots, which leaves the "
                f"values off by about {max(grid['error'], 1e-4):.2%} of the pot or less."
            )
        if rules.passes:
            yield "Nobody passes: the dealer does at least as well by taking an unwanted pot."
