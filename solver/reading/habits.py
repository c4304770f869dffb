"""How one person plays, in the few terms of a table file, and the play that follows from them."""

import re
from statistics import NormalDist
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from games.arrays import Floats
from games.errors import InputError
from solver.ranges import parse_range
from solver.reading.baseline import Baseline, Situations, log_odds, share_at
from solver.results.threshold import Ladder

LIKELY = 0.9  # the chance that a threshold is within its likely range
_LIKELY_SPREADS = NormalDist().inv_cdf((1 + LIKELY) / 2)
_STEPS = np.array([NormalDist().inv_cdf(share) for share in np.arange(0.5, 25) / 25])
_AT_ONCE = 40_000  # frequencies, times the steps
_WIDEST_ODDS = 6.0  # every hand, or none, as log odds

_Share = Annotated[float, Field(ge=0, le=1)]


class Habits(BaseModel):
    """With `plays` alone, any bot. With more, `plays` is a range that the rest vary."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    plays: str
    likely: tuple[str, str] | None = None  # the loosest and tightest that `plays` may really be
    adjusts: Annotated[float, Field(ge=0, le=2)] = 0.0  # how far it follows good play's changes
    doubled_pot: Annotated[float, Field(ge=0.1, le=10)] = 1.0  # multiplies its odds of going in
    wavers: Annotated[float, Field(ge=1, le=10)] = 1.0  # the factor that those odds wander by
    bluffs: _Share = 0.0  # how often it goes in with a hand outside its range
    slips: _Share = 0.0  # and folds one inside it
    free_pots: _Share | None = None  # how often it takes a pot that nobody can contest
    good_play: _Share = 0.0  # the chance that it simply plays the equilibrium
    hands_seen: Annotated[int, Field(ge=0)] = 0

    @property
    def plain(self) -> bool:
        """Whether `plays` says it all."""
        return self.model_dump(exclude_defaults=True).keys() <= {"plays", "hands_seen"}


class HabitualPlay:
    """The mean of all that the player may be, so that a reply to it allows for the doubt."""

    def __init__(self, habits: Habits, baseline: Baseline) -> None:
        self.habits, self.baseline, dealt = habits, baseline, baseline.hands
        go_in = parse_range(habits.plays, dealt)
        # The player's own order of the hands has those that it plays on top.
        own_order = np.lexsort((baseline.ladder.rungs, go_in))
        self._ladder = Ladder.ordered(dealt.names, np.argsort(own_order))
        self._odds = self._usual_odds(float(go_in @ dealt.chances))

    def go_in(self, situations: Situations) -> Floats:
        """[situation, hand]."""
        habits, baseline, chances = self.habits, self.baseline, self.baseline.hands.chances
        shift = np.log(habits.doubled_pot) * baseline.doublings(situations.pot)
        if habits.adjusts:
            shift += habits.adjusts * baseline.looser(situations)
        shares = share_at(self._odds[:, None] + shift)
        parts = np.array_split(shares, min(len(shares), 1 + situations.good_play.size // _AT_ONCE))
        plays = (self._ladder.taking(part, chances).sum(axis=0) for part in parts)
        go_in = sum(plays, np.zeros(1)) / len(self._odds)
        go_in = (1 - habits.good_play) * go_in + habits.good_play * situations.good_play
        go_in = go_in * (1 - habits.slips) + (1 - go_in) * habits.bluffs
        if habits.free_pots is not None:
            go_in[situations.free] = self._ladder.taking(habits.free_pots, chances)
        return np.asarray(go_in.round(9))  # or a sum of equal parts falls just short of always

    def share(self, threshold: str) -> float:
        """Of all hands, that a threshold such as "K5", "30%" or "none" goes in with."""
        if percent := re.fullmatch(r"\s*(100|\d\d?(\.\d+)?)\s*%\s*", threshold):
            return float(percent[1]) / 100
        if (word := threshold.strip().lower()) in ("none", "all"):
            return float(word == "all")
        dealt = self.baseline.hands
        return float(self._ladder.shares(dealt.chances)[self._ladder.rungs[dealt.parse(threshold)]])

    def _usual_odds(self, share: float) -> Floats:
        """Equally likely log odds of going in, at the usual spot."""
        likely = self.habits.likely or ()
        ends = list(map(self.share, likely))
        if not min(ends, default=0) - 0.05 <= share <= max(ends, default=1) + 0.05:
            raise InputError(f"plays is not within likely, {list(likely)}: change one")
        middle, *_ = odds = log_odds([share, *ends]).clip(-_WIDEST_ODDS, _WIDEST_ODDS)
        doubt = np.where(_STEPS < 0, middle - odds.min(), odds.max() - middle) / _LIKELY_SPREADS
        spread = np.hypot(doubt, np.log(self.habits.wavers))
        return middle + spread * _STEPS if spread.any() else log_odds([share])
