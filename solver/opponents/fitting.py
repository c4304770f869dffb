"""A player's habits from the clues in a notebook, by Bayes' rule over a grid of all habits.

A player goes in with a share of hands, whose log odds are

    level + adjusts * (good play's, less its usual) + slope * (doublings of the usual pot)

blurred by wavering, and then bluffs and slips. One more candidate is good play itself.
`docs/notebook.md` gives the method and how well it does.
"""

from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats, Ints
from games.drop.ranking import hands
from solver.opponents.evidence import Clues
from solver.opponents.habits import LIKELY, Habits
from solver.opponents.yardstick import Yardstick, share_at
from solver.ranges import format_range


class Axis(NamedTuple):
    values: Floats
    prior: Floats


def _axis(weights: dict[float, float]) -> Axis:
    return Axis(np.array(list(weights)), np.array(list(weights.values())) / sum(weights.values()))


STEP = 0.035
LEVELS: Floats = STEP * np.arange(-200.0, 201.0)
ADJUSTS = _axis({0: 6, 0.25: 2, 0.5: 2, 0.75: 2, 1: 4, 1.3: 1})
SLOPES = _axis({-0.6: 1, -0.4: 1, -0.25: 2, -0.12: 3, 0: 18, 0.12: 2, 0.25: 1, 0.4: 1})
WAVERS = _axis({0: 5, 0.15: 2, 0.35: 2, 0.8: 1})
BLUFFS = _axis({0.001: 30, 0.01: 16, 0.025: 16, 0.05: 14, 0.1: 10, 0.16: 5, 0.25: 2, 0.45: 1})
SLIPS = _axis({0: 1, 1: 1})  # as a multiple of the bluffs: some never fold a good hand
LEVEL_SPREADS = {0.5: 0.35, 1.4: 0.55, 4.0: 0.1}  # about good play's level, and the prior of each
GOOD_PLAY = 0.25  # the prior that a player simply plays well
FREE_POTS = (1.9, 0.1)  # taken and left, that every player starts with
BIG_HAND = 0.025  # a share of all hands so large that a read says how often it goes in


class Posterior(NamedTuple):
    """The chances of each habit alone, along its own axis."""

    level: Floats
    adjusts: Floats
    slope: Floats
    wavers: Floats
    errors: Floats  # [bluffs, slips]
    good_play: float


def fit_habits(clues: Clues, yardstick: Yardstick) -> Habits:
    found = _posterior(clues.take(~clues.free), yardstick.usual_odds)
    tight, middle, loose = share_at(
        _levels_at(found.level, (1 - LIKELY) / 2, 0.5, (1 + LIKELY) / 2)
    )
    taken = FREE_POTS[0] + clues.went_in[clues.free].sum()
    can_be_free = yardstick.rules.declare == "in-turn" and yardstick.rules.dummy == "none"
    return Habits(
        plays=_range_text(middle, yardstick),
        likely=(threshold_name(loose, yardstick), threshold_name(tight, yardstick)),
        adjusts=_short(found.adjusts @ ADJUSTS.values),
        doubled_pot=_short(np.exp(found.slope @ SLOPES.values)),
        wavers=_short(np.exp(found.wavers @ WAVERS.values)),
        bluffs=_short(found.errors.sum(axis=1) @ BLUFFS.values),
        slips=_short(BLUFFS.values @ found.errors @ SLIPS.values),
        free_pots=round(taken / (sum(FREE_POTS) + clues.free.sum()), 2) if can_be_free else None,
        good_play=_short(found.good_play),
        hands_seen=len(clues.went_in),
    )


def _short(figure: float | Floats) -> float:
    return round(float(figure), 2)


def threshold_name(share: float, yardstick: Yardstick) -> str:
    if not yardstick.one_way:
        return f"{share:.0%}"
    weakest = yardstick.ladder.weakest(share)
    return "none" if weakest is None else hands(yardstick.rules).names[weakest]


def _range_text(share: float, yardstick: Yardstick) -> str:
    dealt, go_in = hands(yardstick.rules), yardstick.ladder.go_in(share)
    go_in = np.where(dealt.chances > BIG_HAND, (4 * go_in).round() / 4, go_in.round())
    whole, part = np.flatnonzero(go_in == 1), np.flatnonzero(go_in % 1)
    if not yardstick.one_way or len(whole) in (0, len(dealt)):
        return format_range(go_in, dealt)
    mixed = (f"{dealt.names[hand]}:{go_in[hand]:g}" for hand in part)
    return ", ".join([f"{dealt.names[whole[0]]} or better", *mixed])


def _levels_at(chances: Floats, *shares: float) -> Floats:
    return np.asarray(LEVELS[chances.cumsum().searchsorted(shares)])


def _posterior(clues: Clues, usual_odds: float) -> Posterior:
    errors_prior = np.log(np.outer(BLUFFS.prior, SLIPS.prior))
    # [adjusts, slope, level, wavers, bluffs, slips]
    habit = _habit_likelihood(clues) + errors_prior + np.log(WAVERS.prior)[:, None, None]
    others = np.multiply.outer(np.outer(ADJUSTS.prior, SLOPES.prior), _level_prior(usual_odds))
    habit += np.log((1 - GOOD_PLAY) * others)[..., None, None, None]
    good = _log_chances(clues.good_chance, clues.went_in).sum(axis=0)
    good += errors_prior + np.log(GOOD_PLAY)

    most = max(habit.max(), good.max())
    habit, good = np.exp(habit - most), np.exp(good - most)
    total = habit.sum() + good.sum()
    habit, good = habit / total, good / total
    by_shift, by_noise = habit.sum(axis=(3, 4, 5)), habit.sum(axis=(0, 1, 2))

    def with_good_play(chances: Floats, values: Floats, its_own: float) -> Floats:
        chances[abs(values - its_own).argmin()] += good.sum()
        return chances

    return Posterior(
        level=with_good_play(by_shift.sum(axis=(0, 1)), LEVELS, usual_odds),
        adjusts=with_good_play(by_shift.sum(axis=(1, 2)), ADJUSTS.values, 1),
        slope=with_good_play(by_shift.sum(axis=(0, 2)), SLOPES.values, 0),
        wavers=with_good_play(by_noise.sum(axis=(1, 2)), WAVERS.values, 0),
        errors=by_noise.sum(axis=0) + good,
        good_play=float(good.sum()),
    )


def _level_prior(usual_odds: float) -> Floats:
    bells = (
        weight / spread * np.exp(-0.5 * ((LEVELS - usual_odds) / spread) ** 2)
        for spread, weight in LEVEL_SPREADS.items()
    )
    prior = np.sum(list(bells), axis=0)
    return np.asarray(prior / prior.sum())


def _habit_likelihood(clues: Clues) -> Floats:
    """[adjusts, slope, level, wavers, bluffs, slips]: the log chance of all the clues.

    The first two habits only move the level, by whole steps. So each different clue is weighed
    once at every level, and then the clues are counted by how far they are moved.
    """
    seen = np.column_stack([clues.went_in, clues.top, clues.bottom])
    different, kind = np.unique(seen, axis=0, return_inverse=True)
    weights = _clue_weights(different)
    flat = weights.reshape(len(different), np.prod(weights.shape[1:])).astype(np.float32)
    total = np.zeros((len(ADJUSTS.values), len(SLOPES.values), *weights.shape[1:]))
    for adjusts, slope in np.ndindex(total.shape[:2]):
        shift = ADJUSTS.values[adjusts] * clues.good_shift + SLOPES.values[slope] * clues.doublings
        moves, move = np.unique(np.round(shift / STEP).astype(int), return_inverse=True)
        counts = np.zeros((len(moves), len(different)), np.float32)
        np.add.at(counts, (move, kind.ravel()), 1)
        for steps, summed in zip(moves, counts @ flat, strict=True):
            total[adjusts, slope] += summed.reshape(weights.shape[1:])[_moved(steps)]
    return total


def _moved(steps: int) -> Ints:
    return np.clip(np.arange(len(LEVELS)) + steps, 0, len(LEVELS) - 1)


def _clue_weights(clues: Floats) -> Floats:
    """[clue, level, wavers, bluffs, slips], for clues that are (went in, top, bottom)."""
    went_in, top, bottom = clues.T[..., None]
    inside = ((share_at(LEVELS) - top) / (bottom - top)).clip(0, 1)  # [clue, level]
    blurred = np.stack([inside @ _blur(spread) for spread in WAVERS.values], axis=-1)
    return _log_chances(blurred, went_in[..., None] > 0)


def _blur(spread: float) -> Floats:
    """[level played, level meant]."""
    bell = np.exp(-0.5 * ((LEVELS[:, None] - LEVELS) / max(spread, STEP / 100)) ** 2)
    return np.asarray(bell / bell.sum(axis=0))


def _log_chances(inside: Floats, went_in: Bools) -> Floats:
    """[..., bluffs, slips]: of what was done, with a hand that is this often inside the range."""
    bluffs = BLUFFS.values[:, None]
    slips = np.maximum(bluffs * SLIPS.values, BLUFFS.values[0])
    goes_in = bluffs + inside[..., None, None] * (1 - slips - bluffs)
    return np.asarray(np.log(np.where(went_in[..., None, None], goes_in, 1 - goes_in)))
