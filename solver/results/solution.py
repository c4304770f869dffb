"""What a solve gives back: frozen, and carrying how well it was solved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, groupby
from typing import Any, Literal

import numpy as np

from games.arrays import Bools, Floats
from games.errors import InputError
from games.families import listed_hands, new_table
from games.rules import Rules
from games.table import IN, OUT, Table
from solver.results.keeps import Keeps
from solver.results.threshold import Cut, cut, percent

Method = Literal["exact", "sampled", "lower-bound"]
Before = Sequence[str] | Sequence[int]

WHOLE_GAME_TARGET = 0.005  # of the pot: a game has several hands, and its later pots are larger
NORMAL_MARGIN = 1.96  # standard errors in half of a 95% interval
WIDEST_MARGIN = 0.008  # of the pot: a spot whose values may be further off is sampled


@dataclass(frozen=True)
class Accuracy:
    """The most that one seat gains by changing its play for a hand, as a share of the pot."""

    exploitability: float
    method: Method
    target: float
    interval: tuple[float, float] | None = None  # 95%, where deals were sampled
    whole_game: float | None = None  # what a best reply gains over the whole game, if measured
    whole_game_interval: tuple[float, float] | None = None  # 95%, where games were played
    upper_bound: float | None = None  # beside a lower one: the top of its own 95% interval

    @classmethod
    def of(cls, kept: Mapping[str, Any]) -> "Accuracy":
        """From its fields by way of JSON, which turns an interval into a list."""
        return cls(**{**kept, "interval": kept["interval"] and tuple(kept["interval"])})

    @property
    def converged(self) -> bool | None:
        """None for a lower bound that is within the target, unless an upper bound is too."""
        most = self.interval[1] if self.interval else self.exploitability
        if self.whole_game is not None:
            least = self.whole_game_interval[0] if self.whole_game_interval else self.whole_game
            if least > max(self.target, WHOLE_GAME_TARGET):
                return False
        within = most <= self.target
        capped = self.upper_bound is not None and self.upper_bound <= self.target
        return None if within and self.method == "lower-bound" and not capped else within

    @property
    def missed(self) -> bool:
        return self.converged is False


def margin_of_mean(samples: Floats) -> float:
    """Half the width of its 95% interval, for many independent samples."""
    return float(NORMAL_MARGIN * samples.std() / np.sqrt(len(samples)))


def worst(accuracies: Sequence[Accuracy]) -> Accuracy:
    """The weakest claim among several: one that missed its target, else the least sure."""
    return max(accuracies, key=lambda a: (a.missed, a.method != "exact", a.exploitability))


@dataclass(frozen=True, eq=False)
class Spot:
    """One decision. Arrays run over the solution's hands, with NaN for any not held here."""

    frequency: Floats  # [action, hand]
    values: Floats  # [action, hand]
    actions: tuple[str, ...] = Table.ACTIONS  # the first stands for out
    seat: int | None = None  # None where all seats play alike
    before: tuple[str, ...] = ()  # the earlier seats' actions
    situation: str = ""  # anything else that tells this spot from others, such as the round
    reach: float = 1.0  # how often good play gets here
    extra: Mapping[str, Floats] = field(default_factory=dict)  # more figures by hand

    def __post_init__(self) -> None:
        for array in (self.frequency, self.values, *self.extra.values()):
            array.flags.writeable = False

    @cached_property
    def go_in(self) -> Floats:
        """How often any action but the first is taken."""
        return _read_only(1 - self.frequency[OUT] if self.actions[2:] else self.frequency[IN])

    @cached_property
    def value_in(self) -> Floats:
        """Of the best action but the first."""
        return _read_only(np.fmax.reduce(self.values[IN:]))

    @property
    def value_out(self) -> Floats:
        return np.asarray(self.values[OUT])

    @property
    def gain(self) -> Floats:
        """What going in is worth over folding."""
        return self.value_in - self.value_out

    @property
    def held(self) -> Bools:
        """Which hands a player can hold here."""
        return np.asarray(~np.isnan(self.value_out))

    @property
    def more_figures(self) -> dict[str, Floats]:
        """For files: `extra`, and each action's own figures where there are over two."""
        figures = dict(self.extra)
        if len(self.actions) <= 2:
            return figures
        for action, name in enumerate(self.actions[IN:], IN):
            figures |= {f"go_{name}": self.frequency[action], f"value_{name}": self.values[action]}
        return figures

    def playing(self, go_in: Floats) -> "Spot":
        """The same choice of two actions, played otherwise."""
        return replace(self, frequency=out_and_in(go_in))

    def play(self, hand: int) -> str:
        """Such as "in", or "in 34%, out 66%"."""
        shares = self.frequency[:, hand].round(12)  # several may add up to a hair under one
        taken = [int(action) for action in np.argsort(-shares, kind="stable") if shares[action] > 0]
        if len(taken) == 1:
            return self.actions[taken[0]]
        return ", ".join(f"{self.actions[action]} {percent(shares[action])}" for action in taken)

    def alike(self) -> list[list[int]]:
        """The held hands, strongest first, in runs whose figures are all the same."""
        figures = np.vstack([self.frequency, self.values]).round(9)
        held = np.flatnonzero(self.held)[::-1].tolist()
        return [list(run) for _, run in groupby(held, key=lambda h: figures[:, h].tobytes())]


def out_and_in(go_in: Floats) -> Floats:
    """[action, ...]: how often each of two actions is taken."""
    return np.array([1 - go_in, go_in])


def _read_only(array: Floats) -> Floats:
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False)
class Solution:
    """One table at one pot. A value is the money expected from now to the end of the game."""

    rules: Rules
    pot: float
    hands: tuple[str, ...]  # from weakest to strongest
    spots: tuple[Spot, ...]
    seat_values: tuple[float, ...]
    accuracy: Accuracy
    score: tuple[int, ...] = ()  # legs or lives by seat
    pot_growth: float | None = None  # the expected next pot over this one
    notes: tuple[str, ...] = ()  # sentences that a reader of the result should see
    details: Mapping[str, Any] = field(default_factory=dict)  # more results, as JSON values
    sharpen: Callable[[Spot], Spot] | None = None  # works out a rare spot's values more closely
    keeps: Keeps | None = None  # in a game with an exchange

    @property
    def exploitability(self) -> float:
        return self.accuracy.exploitability

    @property
    def method(self) -> Method:
        return self.accuracy.method

    @property
    def converged(self) -> bool | None:
        return self.accuracy.converged

    @property
    def threshold(self) -> str | None:
        """The first spot's weakest hand that goes in, or None if its play is no threshold."""
        first = self.cut(self.spots[0])
        return None if first.exceptions else first.weakest

    def cut(self, spot: Spot) -> Cut:
        """The threshold nearest to the spot's play, and the hands that depart from it."""
        held = ~np.isnan(spot.go_in)
        return cut(list(compress(self.hands, held)), spot.go_in[held])

    def spot(
        self, before: Before = (), seat: int | None = None, situation: str | None = None
    ) -> Spot:
        """The first spot after the actions `before`, for `seat` and `situation` if given."""
        return self.made_sure(self.listed_spot(self._action_names(before), seat, situation))

    def made_sure(self, spot: Spot) -> Spot:
        """A rare spot's values may be rough as listed. This takes the time to mend that."""
        margins = spot.extra.get("margin")
        if not self.sharpen or margins is None or margins.max() <= WIDEST_MARGIN * self.pot:
            return spot
        if spot not in self._made_sure:
            self._made_sure[spot] = self.sharpen(spot)
        return self._made_sure[spot]

    def listed(self, before: Sequence[str]) -> tuple[str, ...]:
        """The actions that stand for `before` in `spots`, where runs that play alike are merged."""
        same_as, listed = self.details.get("same_as", {}), tuple[str, ...]()
        for action in before if same_as else ():
            listed = (*listed, action)
            if other := same_as.get(",".join(listed)):
                listed = tuple(other.split(","))
        return listed or tuple(before)

    def listed_spot(
        self, before: Sequence[str] = (), seat: int | None = None, situation: str | None = None
    ) -> Spot:
        """As `spot`, but just as it is in `spots`."""
        for spot in self._spots_after.get(self.listed(before), ()):
            if (seat is None or spot.seat in (None, seat)) and situation in (None, spot.situation):
                return spot
        raise InputError(
            f"this table has no decision after [{','.join(before)}]"
            f"{'' if seat is None else f' for seat {seat}'}: give one action for each earlier "
            "seat, or none if all declare together"
        )

    def hand(self, text: str) -> int:
        """The place in `hands` of a typed hand."""
        if not isinstance(text, str):
            raise InputError(f"name a hand in text, like {self.hands[-1]!r}, not {text!r}")
        if text in self.hands:
            return self.hands.index(text)
        if dealt := listed_hands(self.rules):
            return dealt.parse(text)
        raise InputError(
            f"{text!r} is not a hand of this solution: use one like {self.hands[-1]!r}"
        )

    def go_in(self, hand: str, before: Before = (), seat: int | None = None) -> float:
        """How often the hand goes in."""
        return float(self.spot(before, seat).go_in[self.hand(hand)])

    def value_in(self, hand: str, before: Before = (), seat: int | None = None) -> float:
        return float(self.spot(before, seat).value_in[self.hand(hand)])

    def value_out(self, hand: str, before: Before = (), seat: int | None = None) -> float:
        return float(self.spot(before, seat).value_out[self.hand(hand)])

    def _action_names(self, before: Before) -> list[str]:
        """Actions may be given by number, as a view has them."""
        given = [before] if isinstance(before, str) else list(np.ravel(np.array(before, object)))
        if all(isinstance(action, str) for action in given):
            return [str(action).strip().lower() for action in given]
        names = new_table(self.rules).action_names()
        return [names[int(a)] if a in range(len(names)) else str(a) for a in given]

    @cached_property
    def _made_sure(self) -> dict[Spot, Spot]:
        return {}

    @cached_property
    def _spots_after(self) -> dict[tuple[str, ...], list[Spot]]:
        spots: dict[tuple[str, ...], list[Spot]] = {}
        for spot in self.spots:
            spots.setdefault(spot.before, []).append(spot)
        return spots
