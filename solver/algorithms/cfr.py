"""Counterfactual regret minimisation: the one loop that every game is solved with.

It knows nothing of guts. A player's strategy is an array [action, ...], with any further axes for
what the player knows; a game is a function that gives the counterfactual value of each entry.
Players are updated in turn, each against the latest strategies of the others.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from math import isfinite
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from games.arrays import Floats
from games.errors import InputError

# (player, everyone's strategies) -> that player's counterfactual values, shaped as its strategy
Evaluator = Callable[[int, Sequence[Floats]], Floats]

MAX_STEPS = 1_000_000
_FAINT = 1e-100  # regrets this small set the first step's play, and weigh nothing after it


class _Variant(NamedTuple):
    gain_power: float | None  # positive regrets keep t^p / (t^p + 1) of their size at step t
    loss_kept: float  # negative regrets keep this much
    average_power: int  # step t counts in the average as t to this power
    predicts: bool  # play as if the latest regrets will come again


VARIANTS = {
    "cfr": _Variant(None, 1.0, 0, False),  # Zinkevich and others, 2007
    "cfr+": _Variant(None, 0.0, 1, False),  # Tammelin, 2014
    "discounted": _Variant(1.5, 0.5, 2, False),  # Brown and Sandholm, 2019
    "predictive": _Variant(1.5, 0.5, 2, True),  # that, predicting as Farina and others do, 2021
    "predictive-late": _Variant(2.3, 0.8, 5, True),  # after Xu and others, 2024
}


@dataclass(frozen=True)
class Settings:
    """How to solve. Whatever is None is left to the solver."""

    variant: str | None = None  # one of `VARIANTS`
    steps: int | None = None  # take just so many
    target: float | None = None  # the exploitability to reach, as a share of the pot
    finish: bool = True  # whether CFR's answer is then made exact, or tidied
    trace: bool = False  # whether to record exploitability by step
    seed: int | None = None  # start from random play, and solve every seat apart
    # Whether values are made sure of at once, or only when asked for. The play is the same.
    every_spot: bool = field(default=True, compare=False)

    def __post_init__(self) -> None:
        if self.variant is not None:
            variant = str(self.variant).strip().lower()
            if variant not in VARIANTS:
                known = ", ".join(VARIANTS)
                raise InputError(f"there is no CFR variant {self.variant!r}: choose from {known}")
            object.__setattr__(self, "variant", variant)
        self._check_whole("steps", 1, MAX_STEPS)
        self._check_whole("seed", 0, 2**63 - 1)
        if self.target is not None:
            if not (isinstance(self.target, Real) and isfinite(self.target) and self.target > 0):
                raise InputError(f"target must be a share of the pot, like 1e-4, not {self.target}")
            object.__setattr__(self, "target", float(self.target))

    @property
    def key(self) -> tuple[object, ...]:
        """All that the play depends on."""
        return tuple(getattr(self, each.name) for each in fields(self) if each.compare)

    def _check_whole(self, name: str, least: int, most: int) -> None:
        if (value := getattr(self, name)) is None:
            return
        if not (isinstance(value, Integral) and least <= int(value) <= most):
            raise InputError(f"{name} must be a whole number, {least} to {most:,}, not {value!r}")
        object.__setattr__(self, name, int(value))


USUAL = Settings()


class Cfr:
    """Regrets, and the strategies that follow from them. Run it for as long as it takes.

    Where a player's own earlier choices affect which entries it reaches, `own_reach` must say how
    often it does, to weigh the average.
    """

    def __init__(
        self,
        shapes: Sequence[tuple[int, ...]],
        variant: str | None = None,
        start: Sequence[Floats] | None = None,
        own_reach: Callable[[int, Floats], Floats] | None = None,
    ) -> None:
        """The first step plays `start`, or every action evenly."""
        self._variant = VARIANTS[variant or "discounted"]
        self._regrets = [np.zeros(shape) for shape in shapes]
        if start is not None:
            self._regrets = [_FAINT * np.array(strategy, float) for strategy in start]
        self._own_reach = own_reach or (lambda player, strategy: np.ones(1))
        self.restart_average()
        self.steps = 0
        self.current = [match_regrets(regrets) for regrets in self._regrets]
        self.average = [strategy.copy() for strategy in self.current]

    def run(self, evaluate: Evaluator, steps: int) -> None:
        for _ in range(steps):
            self.steps += 1
            weight = self.steps**self._variant.average_power
            for player in range(len(self.current)):
                self._update(player, evaluate(player, self.current))
                self._add_to_average(player, weight)

    def tidy_average(self, trace: float) -> list[Floats]:
        """Less any action that is no longer taken, and is down to a `trace` from early steps."""
        pairs = zip(self.average, self.current, strict=True)
        kept = [np.where((latest == 0) & (mean < trace), 0, mean) for mean, latest in pairs]
        return [often / often.sum(axis=0) for often in kept]

    def restart_average(self) -> None:
        """Forget the steps so far, as when the evaluator has been corrected."""
        self._weights = [np.zeros(1) for _ in self._regrets]

    def _add_to_average(self, player: int, step_weight: int) -> None:
        latest = self.current[player]
        weight = step_weight * self._own_reach(player, latest)
        self._weights[player] = self._weights[player] + weight
        self.average[player] += weight / self._weights[player] * (latest - self.average[player])

    def _update(self, player: int, values: Floats) -> None:
        power, loss_kept, _, predicts = self._variant
        gain_kept = 1.0 if power is None else self.steps**power / (self.steps**power + 1)
        latest = values - (values * self.current[player]).sum(axis=0)
        regrets = self._regrets[player]
        regrets += latest
        regrets *= np.where(regrets > 0, gain_kept, loss_kept)
        self.current[player] = match_regrets(regrets + latest if predicts else regrets)


def match_regrets(regrets: Floats) -> Floats:
    """Play each action in proportion to its positive regret, or evenly if none has any."""
    positive = np.maximum(regrets, 0)
    total = positive.sum(axis=0)
    strategy = np.full_like(positive, 1 / len(regrets))
    np.divide(positive, total, out=strategy, where=total > 0)
    return strategy


def regret(strategy: Floats, values: Floats) -> Floats:
    """What the best action gains over `strategy` at each entry."""
    return np.asarray(((values.max(axis=0) - values) * strategy).sum(axis=0))
