"""How one person plays, in the few terms of a table file, and the bot that plays so."""

import re
from dataclasses import replace
from statistics import NormalDist
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from games.arrays import Floats
from games.drop import DropRules
from games.drop.ranking import hands
from games.errors import InputError
from solver.bots.built_in import PlaybookBot
from solver.opponents.yardstick import Ladder, Yardstick, free_pot, log_odds, share_at
from solver.ranges import parse_range
from solver.results.playbook import Playbook
from solver.results.solution import Solution

LIKELY = 0.9  # the chance that a threshold is within its likely range
_LIKELY_SPREADS = NormalDist().inv_cdf((1 + LIKELY) / 2)
_STEPS = np.array([NormalDist().inv_cdf(share) for share in np.arange(0.5, 25) / 25])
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


class HabitBot(PlaybookBot):
    """Plays the mean of all that the player may be, so a reply to it allows for the doubt."""

    def __init__(self, name: str, habits: Habits, yardstick: Yardstick, rules: DropRules) -> None:
        self.habits, self.yardstick = habits, yardstick
        self._ladder, self._odds = usual_odds(habits, yardstick)
        self._good = yardstick.playbook(rules)
        start = self._good.solution
        super().__init__(Playbook(self._play(start.pot, start.score), self._play), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return HabitBot, (self.name, self.habits, self.yardstick, self.rules)

    def _play(self, pot: float, score: tuple[int, ...]) -> Solution:
        """Good play's solution, with this player's frequencies in place of its own."""
        habits, yardstick, good = self.habits, self.yardstick, self._good.at(pot, score)
        sound = np.array([spot.go_in for spot in good.spots])
        shift = np.full(len(sound), np.log(habits.doubled_pot) * yardstick.doublings(pot))
        if habits.adjusts:
            shift += habits.adjusts * (yardstick.odds(sound) - yardstick.usual_odds)
        go_in = np.zeros(sound.shape)
        for odds in self._odds:
            go_in += self._ladder.go_in(share_at(odds + shift)) / len(self._odds)
        go_in = (1 - habits.good_play) * go_in + habits.good_play * sound
        go_in = go_in * (1 - habits.slips) + (1 - go_in) * habits.bluffs
        go_in = go_in.round(9)  # or a sum of equal parts falls just short of always
        self._take_free_pots(go_in, good)
        spots = (spot.playing(play) for spot, play in zip(good.spots, go_in, strict=True))
        return replace(good, pot=pot, spots=tuple(spots))

    def _take_free_pots(self, go_in: Floats, good: Solution) -> None:
        rules = good.rules
        assert isinstance(rules, DropRules)
        taken = 1.0 if rules.passes else self.habits.free_pots  # passed cards are not modelled
        if taken is not None:
            free = [free_pot(rules, rules.seats, spot.before) for spot in good.spots]
            go_in[free] = self._ladder.go_in(taken)


def usual_odds(habits: Habits, yardstick: Yardstick) -> tuple[Ladder, Floats]:
    """The player's order of the hands, and equally likely log odds of its going in."""
    dealt = hands(yardstick.rules)
    go_in = parse_range(habits.plays, dealt)
    ladder = Ladder(dealt.chances, np.lexsort((-yardstick.ladder.bottom, go_in)))
    share = float(go_in @ dealt.chances)
    ends = [share, *(threshold_share(end, ladder, yardstick) for end in habits.likely or ())]
    if not min(ends[1:], default=0) - 0.05 <= share <= max(ends[1:], default=1) + 0.05:
        raise InputError(f"plays is not within likely, {list(habits.likely or ())}: change one")
    middle, *_ = odds = log_odds(ends).clip(-_WIDEST_ODDS, _WIDEST_ODDS)
    doubt = np.where(_STEPS < 0, middle - odds.min(), odds.max() - middle) / _LIKELY_SPREADS
    spread = np.hypot(doubt, np.log(habits.wavers))
    return ladder, middle + spread * _STEPS if spread.any() else log_odds([share])


def threshold_share(text: str, ladder: Ladder, yardstick: Yardstick) -> float:
    """The share of hands that a threshold such as "K5", "30%" or "none" goes in with."""
    if percent := re.fullmatch(r"\s*(100|\d\d?(\.\d+)?)\s*%\s*", text):
        return float(percent[1]) / 100
    if text.strip().lower() in ("none", "all"):
        return float(text.strip().lower() == "all")
    return float(ladder.bottom[hands(yardstick.rules).parse(text)])
